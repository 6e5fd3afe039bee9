// Blender's collection instances. An export repeats a collection's objects under each instance, ids
// and all, and marks none of them. But no two of Blender's objects have one name, so a name that is
// found under different parents is at the top of a collection.
#include "import/gltf/gltf.h"

static uint64_t parent_label(const Tree *tree, uint32_t node) {
    uint32_t parent = tree->parents[node];
    return parent == NONE ? UINT64_MAX
                          : map_pair(tree->labels[parent].name->id, tree->labels[parent].ordinal);
}

static void mark_tops(Gltf *gltf) {
    Map first_parents = {.heap = gltf->scratch.heap};
    Map tops = {.heap = gltf->scratch.heap};
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        if (!gltf->facts[i].in_scene) {
            continue;
        }
        uint32_t name = gltf->tree->labels[i].name->id;
        bool is_first = false;
        MapValue *parent = map_insert(&first_parents, name, &is_first);
        if (is_first) {
            parent->index = parent_label(gltf->tree, i);
        } else if (parent->index != parent_label(gltf->tree, i)) {
            map_insert(&tops, name, NULL);
        }
    }
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        gltf->facts[i].tops_collection =
            gltf->facts[i].in_scene && map_find(&tops, gltf->tree->labels[i].name->id);
    }
}

static void mark_repeated_id(Gltf *gltf, uint32_t node) {
    for (; node != NONE && !gltf->facts[node].holds_repeated_id; node = gltf->tree->parents[node]) {
        gltf->facts[node].holds_repeated_id = true;
    }
}

// Two objects that share an id but not a name are a copy and its original, and that stays an error.
void gltf_find_collections(Gltf *gltf) {
    Map first_nodes = {.heap = gltf->scratch.heap};
    bool any = false;
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        const Str *id = gltf->facts[i].in_scene ? gltf_node_id(gltf, i) : NULL;
        if (!id) {
            continue;
        }
        bool is_first = false;
        MapValue *first =
            map_insert(&first_nodes, map_pair(gltf->tree->labels[i].name->id, id->id), &is_first);
        if (is_first) {
            first->index = i;
        } else {
            mark_repeated_id(gltf, (uint32_t)first->index);
            mark_repeated_id(gltf, i);
            any = true;
        }
    }
    if (any) {
        mark_tops(gltf);
    }
}

// A prefab instance is the scope for ids that a scene has, so the collection becomes a prefab. If
// the object is an instance already, the new prefab is a variant of that one.
void gltf_scope_collection(Gltf *gltf, uint32_t index, Indices children, Node *object) {
    assert(children.count == object->child_count);
    bool is_needed = false;
    for (size_t i = 0; i < children.count; i++) {
        const NodeFacts *child = &gltf->facts[children.items[i]];
        is_needed |= child->tops_collection && child->holds_repeated_id;
    }
    if (!is_needed) {
        return;
    }
    Node *root = node_create(gltf->arena, object->place);
    root->children = NEW_ARRAY(gltf->arena, const Node *, children.count);
    object->child_count = 0;
    for (size_t i = 0; i < children.count; i++) {
        Node *parent = gltf->facts[children.items[i]].tops_collection ? root : object;
        parent->children[parent->child_count++] = object->children[i];
    }
    NodeExtra *extra = node_edit_extra(object, gltf->arena);
    node_edit_extra(root, gltf->arena)->prefab = extra->prefab;
    root->extra->prefab_place = extra->prefab_place;
    node_total(root);
    extra->prefab =
        intern_text(gltf->interner, arena_format(&gltf->scratch, "%s#%s", gltf->asset_name,
                                                 gltf_path(gltf, index)->text));
    extra->prefab_place = object->place;
    array_push(gltf->arena->heap, &gltf->document->prefabs,
               (PrefabDefinition){extra->prefab, object->place, root, .imported = true});
}
