// Turns glTF's list of nodes into a tree of objects. The tree is checked and counted before any
// object is made.
#include "import/gltf/gltf.h"
#include "world/world.h"

typedef struct TreeBuilder {
    Gltf *gltf;
    Tree *tree;        // parents and labels by node index, for the paths in diagnostics
    Indices *children; // of each node, without those that were refused
    uint64_t object_count;
    bool over_limit;
    Map labels_seen;
} TreeBuilder;

static const char tree_hint[] = "glTF's nodes must form trees; export the file again";

static void link_children(TreeBuilder *builder, uint32_t parent) {
    Gltf *gltf = builder->gltf;
    uint32_t *parents = builder->tree->parents;
    Value listed = gltf_list(gltf, &gltf->nodes.items[parent], "children");
    Indices *children = &builder->children[parent];
    children->items = NEW_ARRAY(&gltf->scratch, uint32_t, listed.count);
    for (uint32_t i = 0; i < listed.count; i++) {
        uint32_t child = gltf_index(gltf, &listed.items[i], &gltf->nodes);
        if (child == NONE) {
            continue;
        }
        if (parents[child] == NONE) {
            parents[child] = parent;
            children->items[children->count++] = child;
        } else if (parents[child] == parent) {
            gltf_fault(gltf, listed.items[i].place, tree_hint, "node %u is listed twice", child);
        } else {
            gltf_fault(gltf, listed.items[i].place, tree_hint,
                       "node %u has two parents, nodes %u and %u", child, parents[child], parent);
        }
    }
}

// Walks up from every node. A walk stops at a node that an earlier walk has passed, so the total
// cost is linear. A walk that comes back to one of its own nodes has found a cycle.
static void report_cycles(const TreeBuilder *builder) {
    Gltf *gltf = builder->gltf;
    uint32_t *walk_of = NEW_ARRAY(&gltf->scratch, uint32_t, gltf->nodes.count);
    for (uint32_t start = 0; start < gltf->nodes.count; start++) {
        uint32_t at = start;
        for (; at != NONE && !walk_of[at]; at = builder->tree->parents[at]) {
            walk_of[at] = start + 1;
        }
        if (at != NONE && walk_of[at] == start + 1) {
            gltf_fault(gltf, gltf->nodes.items[at].place, tree_hint,
                       "node %u is its own ancestor: the nodes form a cycle", at);
        }
    }
}

// Some exporters list a node in the scene although it has a parent outside the scene. Such a node
// is made a root.
static Indices find_roots(const TreeBuilder *builder, const Value *scene) {
    Gltf *gltf = builder->gltf;
    uint32_t *parents = builder->tree->parents;
    Indices roots = {0};
    for (uint32_t node = 0; !scene && node < gltf->nodes.count; node++) {
        if (parents[node] == NONE) {
            array_push(gltf->scratch.heap, &roots, node);
        }
    }
    Value listed = gltf_list(gltf, scene, "nodes");
    for (uint32_t i = 0; i < listed.count; i++) {
        uint32_t node = gltf_index(gltf, &listed.items[i], &gltf->nodes);
        if (node == NONE) {
            continue;
        }
        if (gltf->facts[node].in_scene) {
            gltf_fault(gltf, listed.items[i].place, tree_hint, "node %u is listed twice", node);
        } else {
            gltf->facts[node].in_scene = true;
            parents[node] = NONE;
            array_push(gltf->scratch.heap, &roots, node);
        }
    }
    return roots;
}

static void label_siblings(TreeBuilder *builder, Indices siblings) {
    Gltf *gltf = builder->gltf;
    Label *labels = NEW_ARRAY(&gltf->scratch, Label, siblings.count);
    for (size_t i = 0; i < siblings.count; i++) {
        labels[i].name = gltf_name(gltf, &gltf->nodes, siblings.items[i]);
    }
    labels_number(labels, siblings.count, &builder->labels_seen);
    for (size_t i = 0; i < siblings.count; i++) {
        builder->tree->labels[siblings.items[i]] = labels[i];
    }
}

static void check_limits(TreeBuilder *builder, Place place, uint32_t depth) {
    Diags *diags = builder->gltf->diags;
    if (depth > MAX_TREE_DEPTH) {
        report_too_deep(place, diags);
        builder->over_limit = true;
    } else if (builder->object_count > MAX_ENTITIES) {
        diag_add(diags, CODE_LIMIT, place, "the nodes and their instances are more than %d objects",
                 MAX_ENTITIES)
            ->hint = "split the scene";
        builder->over_limit = true;
    }
}

// Reports and drops each child that find_roots has made a root.
static void refuse_roots_as_children(TreeBuilder *builder, uint32_t parent) {
    Indices *children = &builder->children[parent];
    size_t kept = 0;
    for (size_t i = 0; i < children->count; i++) {
        uint32_t child = children->items[i];
        if (builder->tree->parents[child] == parent) {
            children->items[kept++] = child;
        } else {
            gltf_fault(builder->gltf, builder->gltf->nodes.items[child].place, tree_hint,
                       "node %u has two parents, node %u and the scene", child, parent);
        }
    }
    children->count = kept;
}

// Labels and counts a list of siblings and their descendants, until a limit is passed.
static void check_subtrees(TreeBuilder *builder, Indices siblings, uint32_t depth) {
    Gltf *gltf = builder->gltf;
    label_siblings(builder, siblings);
    for (size_t i = 0; i < siblings.count && !builder->over_limit; i++) {
        uint32_t index = siblings.items[i];
        const Value *node = &gltf->nodes.items[index];
        gltf->diags->subject = (Subject){.tree = builder->tree, .index = index};
        uint32_t instances = gltf_count_instances(gltf, node);
        gltf->diags->subject = (Subject){0};
        gltf->facts[index].in_scene = true;
        gltf->facts[index].instance_count = instances;
        builder->object_count += 1 + (uint64_t)instances;
        check_limits(builder, node->place, depth + (instances > 0));
        refuse_roots_as_children(builder, index);
        if (builder->children[index].count && !builder->over_limit) {
            check_subtrees(builder, builder->children[index], depth + 1);
        }
    }
}

static void read_pose(Gltf *gltf, const Value *node, Node *object) {
    const Value *matrix = gltf_get(node, "matrix");
    const Value *translation = matrix ? NULL : gltf_get(node, "translation");
    const Value *rotation = matrix ? NULL : gltf_get(node, "rotation");
    const Value *scale = matrix ? NULL : gltf_get(node, "scale");
    Diags *diags = gltf->diags;
    double numbers[16];
    if (matrix && expect_vector(matrix, "matrix", 16, numbers, diags)) {
        node_set_matrix(object, numbers, gltf->arena, matrix->place, diags);
    }
    if (translation && expect_vector(translation, "translation", 3, numbers, diags)) {
        node_set_position(object, numbers, translation->place, diags);
    }
    if (rotation && expect_vector(rotation, "rotation", 4, numbers, diags)) {
        node_set_rotation(object, numbers, rotation->place, diags);
    }
    if (scale && expect_vector(scale, "scale", 3, numbers, diags)) {
        node_set_scale(object, numbers, gltf->arena, scale->place, diags);
    }
}

// KHR_node_visibility. A node that an animation may show needs its meshes and lights later, so it
// starts inactive instead of losing them.
static void read_visibility(Gltf *gltf, uint32_t index, Node *object) {
    const Value *given =
        gltf_get(gltf_extension(&gltf->nodes.items[index], "KHR_node_visibility"), "visible");
    uint32_t parent = gltf->tree->parents[index];
    NodeFacts *facts = &gltf->facts[index];
    bool visible = !given || (given->kind == VALUE_BOOL && given->boolean);
    facts->hidden = parent != NONE && gltf->facts[parent].hidden;
    if (visible || gltf->meshes_only ||
        !gltf_edition_would(gltf, given->place, "give a hidden node no mesh or light") ||
        !expect_bool(given, "visible", &visible, gltf->diags) || visible) {
        return;
    }
    if (facts->visibility_animated) {
        object->inactive = true;
        object->given |= GIVEN_ACTIVE;
    } else {
        facts->hidden = true;
    }
}

static void add_children(TreeBuilder *builder, Node *parent, Indices siblings, uint32_t spare);

static const Node *make_object(TreeBuilder *builder, uint32_t index) {
    Gltf *gltf = builder->gltf;
    const Value *node = &gltf->nodes.items[index];
    Subject subject = {.tree = builder->tree, .index = index};
    uint32_t instances = gltf->facts[index].instance_count;
    Node *object = node_create(gltf->arena, node->place);
    object->name = builder->tree->labels[index].name;
    object->given = GIVEN_NAME;
    gltf->diags->subject = subject;
    read_pose(gltf, node, object);
    read_visibility(gltf, index, object);
    Value instanced = gltf_add_components(gltf, index, object);
    add_children(builder, object, builder->children[index], instances);
    gltf_scope_collection(gltf, index, builder->children[index], object);
    if (node_extra(object)->prefab) {
        // A part of the pose that glTF leaves out is the identity, and not the prefab's.
        object->given |= GIVEN_POSITION | GIVEN_ROTATION | GIVEN_SCALE;
    }
    if (instances) {
        gltf->diags->subject = subject;
        gltf_add_instances(gltf, node, instances, &instanced, object);
    }
    gltf->diags->subject = (Subject){0};
    node_total(object);
    return object;
}

// Gives `parent` an object for each node, and room for `spare` more children.
static void add_children(TreeBuilder *builder, Node *parent, Indices siblings, uint32_t spare) {
    parent->children = NEW_ARRAY(builder->gltf->arena, const Node *, siblings.count + spare);
    for (size_t i = 0; i < siblings.count; i++) {
        parent->children[parent->child_count++] = make_object(builder, siblings.items[i]);
    }
}

const Node *gltf_build_tree(Gltf *gltf, const Value *scene) {
    uint32_t count = gltf->nodes.count;
    Tree *tree = NEW(gltf->arena, Tree);
    gltf->tree = tree;
    *tree = (Tree){.count = count,
                   .parents = NEW_ARRAY(gltf->arena, uint32_t, count),
                   .labels = NEW_ARRAY(gltf->arena, Label, count)};
    memset(tree->parents, 0xFF, count * sizeof *tree->parents); // all NONE
    TreeBuilder builder = {.gltf = gltf,
                           .tree = tree,
                           .children = NEW_ARRAY(&gltf->scratch, Indices, count),
                           .labels_seen.heap = gltf->scratch.heap};
    for (uint32_t node = 0; node < count; node++) {
        link_children(&builder, node);
    }
    report_cycles(&builder);
    // A root is no node's child and no other node has two parents, so a walk down from the roots
    // cannot enter a cycle.
    Indices roots = find_roots(&builder, scene);
    check_subtrees(&builder, roots, 1);
    if (builder.over_limit) {
        return NULL;
    }
    if (gltf->imports_editor_meaning && !gltf->meshes_only) {
        gltf_find_collections(gltf);
    }
    Node *top = node_create(gltf->arena, (scene ? scene : gltf->root)->place);
    add_children(&builder, top, roots, 0);
    node_total(top);
    return top;
}
