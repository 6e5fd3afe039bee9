// The components of a GameObject: which are imported, and as what.
#include "base/hash.h"
#include "import/unity/importer.h"
#include "world/edition.h"

typedef ARRAY(Value) Values;

// What one component needs to know of the others on its object.
typedef struct Neighbours {
    ExpandedRecord *filter;
    bool has_renderer;
    bool may_make_mesh; // a script or a TextMesh, which may give a renderer its mesh
    bool is_active;
    bool has_camera, has_body, has_animator; // among those so far
} Neighbours;

// `holder` has the mesh, and may be null.
static void check_slots(Importer *importer, const ExpandedRecord *renderer,
                        const ExpandedRecord *holder, const Neighbours *neighbours) {
    const Yaml *mesh = holder ? yaml_get(holder->fields, "m_Mesh") : NULL;
    const Yaml *materials = yaml_get(renderer->fields, "m_Materials");
    const Yaml *empty = NULL;
    for (uint32_t i = 0; !empty && i < yaml_length(materials); i++) {
        empty = yaml_link_id(property_list_item(materials, i)) ? NULL
                                                               : property_list_item(materials, i);
    }
    bool lacks_mesh = !yaml_link_id(mesh);
    const Yaml *at = lacks_mesh ? mesh : empty;
    Place place = at && at->place.source ? at->place : renderer->record->place;
    // What makes a mesh at run time often gives it its materials too.
    if (neighbours->is_active && (lacks_mesh ? !neighbours->may_make_mesh : empty != NULL) &&
        importer_first_time_at(importer, place)) {
        report_empty_slot(lacks_mesh, place, importer->worker.diags);
    }
}

// A prefab may gain a component that an instance had already added.
static bool is_surplus(int64_t class_id, Neighbours *neighbours) {
    bool *has = class_id == CLASS_CAMERA      ? &neighbours->has_camera
                : class_id == CLASS_RIGIDBODY ? &neighbours->has_body
                : class_id == CLASS_ANIMATOR  ? &neighbours->has_animator
                                              : &(bool){false};
    bool had = *has;
    *has = true;
    return had;
}

// The class that the component is imported as.
static int64_t class_in_effect(Importer *importer, const Record *record) {
    return record->class_id == CLASS_ANIMATION &&
                   importer_edition_would(importer, record->place,
                                          "make an object with an Animation Animated")
               ? CLASS_ANIMATOR
               : record->class_id;
}

// The result has no key if there is nothing to bake.
static Value convert_component(Importer *importer, const ExpandedRecord *expanded,
                               Neighbours *neighbours) {
    const Record *record = expanded->record;
    int64_t class_id = class_in_effect(importer, record);
    bool is_imported = class_is_imported(class_id, importer->import);
    if (is_imported && !field_flag(importer, yaml_get(expanded->fields, "m_Enabled"), true)) {
        importer_omit(importer, record->place, "disabled components", "Unity does not bake them");
        return (Value){0};
    }
    if (record->class_id == CLASS_MONO_BEHAVIOUR) {
        return script_convert(importer, expanded);
    }
    if (record->class_id == CLASS_MESH_RENDERER ||
        record->class_id == CLASS_SKINNED_MESH_RENDERER) {
        const ExpandedRecord *holder =
            record->class_id == CLASS_MESH_RENDERER ? neighbours->filter : expanded;
        check_slots(importer, expanded, holder, neighbours);
        return renderer_convert(importer, expanded, holder);
    }
    if (is_imported && class_is_built_in(class_id)) {
        if (!is_surplus(class_id, neighbours)) {
            return built_in_convert(importer, expanded, class_id);
        }
        importer_omit(importer, record->place, "second Cameras, Rigidbodies and Animators",
                      "an object has only one of each");
        return (Value){0};
    }
    if (!importer->imports_editor_meaning &&
        (expanded != neighbours->filter || !neighbours->has_renderer)) {
        const char *type = record->fields.key;
        importer_omit(importer, record->place,
                      arena_format(importer->scratch, "%s components", BRIEF_TEXT(type)),
                      expanded == neighbours->filter ? "they have no MeshRenderer"
                                                     : "there is no such built-in one");
    }
    return (Value){0};
}

// From edition 2, a class that no built-in component stands for keeps its own name and fields. So
// does a SkinnedMeshRenderer, whose MeshRenderer does not say that it is skinned.
static bool keeps_class_name(Importer *importer, const ExpandedRecord *expanded,
                             const Neighbours *neighbours) {
    int64_t class_id = expanded->record->class_id;
    bool keeps =
        class_id == CLASS_MESH_FILTER
            ? !neighbours->has_renderer
            : class_id == CLASS_SKINNED_MESH_RENDERER ||
                  (class_id != CLASS_ANIMATION && !class_is_imported(class_id, importer->import));
    return keeps && importer->imports_editor_meaning &&
           yaml_integer_or(yaml_get(expanded->fields, "m_Enabled"), 1);
}

// The result has no key if both the layer and the tag are Unity's defaults.
static Value convert_layer_and_tag(Importer *importer, const ExpandedRecord *object) {
    Place place = object->record->place;
    int64_t layer = yaml_integer_or(yaml_get(object->fields, "m_Layer"), 0);
    const char *tag = yaml_text(yaml_get(object->fields, "m_TagString"));
    tag = *tag ? tag : "Untagged";
    if (layer == 0 && strcmp(tag, "Untagged") == 0) {
        return (Value){0};
    }
    Value fields[] = {
        value_named(importer, "layer", value_from_integer(layer, place)),
        value_named(importer, "tag",
                    value_from_string(intern_text(importer->worker.interner, tag), place))};
    return value_named(
        importer, "GameObject",
        value_keep_items(VALUE_OBJECT, fields, COUNT_OF(fields), place, importer->worker.arena));
}

// Several components of one name become a list, where the first was.
static void group_by_name(Importer *importer, Values *all, Node *node) {
    Heap *heap = importer->scratch->heap;
    Map index_of = {.heap = heap};
    Values *groups = HEAP_NEW(heap, Values, all->count);
    uint32_t count = 0;
    for (size_t i = 0; i < all->count; i++) {
        bool added = false;
        MapValue *index = map_insert(&index_of, all->items[i].key->id, &added);
        index->index = added ? count++ : index->index;
        array_push(heap, &groups[index->index], all->items[i]);
    }
    Value *components = NEW_ARRAY(importer->worker.arena, Value, count);
    for (uint32_t i = 0; i < count; i++) {
        assert(groups[i].count > 0);
        Value first = groups[i].items[0];
        for (size_t j = 0; j < groups[i].count; j++) {
            groups[i].items[j].key = NULL;
        }
        components[i] =
            groups[i].count == 1
                ? first
                : value_with_key(first.key,
                                 value_keep_items(VALUE_ARRAY, groups[i].items, groups[i].count,
                                                  first.place, importer->worker.arena));
        heap_free(heap, groups[i].items);
    }
    node->components = components;
    node->component_count = count;
    heap_free(heap, groups);
    map_clear(&index_of);
}

static void add_component(Importer *importer, ExpandedRecord *expanded, Neighbours *neighbours,
                          Node *node, Values *all) {
    Heap *heap = importer->scratch->heap;
    Value component = {0};
    if (marker_convert(importer, expanded, node, &component)) {
        importer->unshareable++; // it may have changed the node
        Value so_far = value_from_items(VALUE_OBJECT, all->items, all->count, node->place);
        if (component.key && !value_member(&so_far, component.key)) {
            array_push(heap, all, component);
        }
        return;
    }
    component = convert_component(importer, expanded, neighbours);
    if (component.key) {
        array_push(heap, all, component);
        expanded->authoring = component.key;
    }
    if (component.key && expanded->record->class_id == CLASS_MESH_RENDERER && neighbours->filter) {
        neighbours->filter->authoring = component.key;
    }
    if (keeps_class_name(importer, expanded, neighbours)) {
        Value whole =
            value_named(importer, expanded->record->fields.key, fields_convert(importer, expanded));
        array_push(heap, all, whole);
    }
}

static void convert_all(Importer *importer, const ExpandedRecord *object, bool is_active,
                        Node *node) {
    Heap *heap = importer->scratch->heap;
    Values all = {0};
    const UnityFile *file = object->instance->file;
    if (file->is_model) {
        Value mesh = value_named(importer, "mesh", value_from_string(file->path, node->place));
        mesh.names_asset = true;
        array_push(heap, &all,
                   value_named(importer, "MeshRenderer",
                               value_keep_items(VALUE_OBJECT, &mesh, 1, node->place,
                                                importer->worker.arena)));
    }
    Neighbours neighbours = {.is_active = is_active};
    for (ExpandedRecord *expanded = object->parts->components.first; expanded;
         expanded = expanded->next) {
        int64_t class_id = expanded->removed ? 0 : expanded->record->class_id;
        neighbours.filter = class_id == CLASS_MESH_FILTER ? expanded : neighbours.filter;
        neighbours.has_renderer |= class_id == CLASS_MESH_RENDERER;
        neighbours.may_make_mesh |= class_id == CLASS_MONO_BEHAVIOUR || class_id == CLASS_TEXT_MESH;
    }
    for (ExpandedRecord *expanded = object->parts->components.first; expanded;
         expanded = expanded->next) {
        importer->worker.diags->subject.instance_chain = expanded->instance->instance_chain;
        if (!expanded->removed) {
            add_component(importer, expanded, &neighbours, node, &all);
            links_check(importer, expanded);
        }
    }
    Value own =
        importer->imports_editor_meaning ? convert_layer_and_tag(importer, object) : (Value){0};
    if (own.key) {
        array_push(heap, &all, own);
    }
    if (all.count) {
        group_by_name(importer, &all, node);
    }
    heap_free(heap, all.items);
}

// What the instances of an object share, if their components are the same.
typedef struct SharedComponents {
    const Value *components;
    uint32_t count;
    const Str *authoring[]; // for each of the object's records that is not removed
} SharedComponents;

// A key for all that convert_all depends on. It also counts the records.
static uint64_t key_of_components(const Importer *importer, const ExpandedRecord *object,
                                  bool is_active, size_t *count) {
    uint64_t parts[] = {(uintptr_t)object->record, is_active,
                        (uintptr_t)yaml_text(yaml_get(object->fields, "m_Layer")),
                        (uintptr_t)yaml_text(yaml_get(object->fields, "m_TagString"))};
    uint64_t key = hash_bytes(parts, sizeof parts, 0);
    for (const ExpandedRecord *at = object->parts->components.first; at; at = at->next) {
        if (!at->removed) {
            // links_check looks at overridden fields again, against the prefabs read by then.
            uint64_t more[] = {key, (uintptr_t)at->fields,
                               at->fields->is_edited ? importer->definitions.count : 0};
            key = hash_bytes(more, sizeof more, 0);
            ++*count;
        }
    }
    return key;
}

static void convert_or_share(Importer *importer, const ExpandedRecord *object, bool is_active,
                             Node *node) {
    size_t count = 0;
    uint64_t key = key_of_components(importer, object, is_active, &count);
    ExpandedRecord *first = object->parts->components.first;
    const SharedComponents *known = reuse_find(importer, key);
    if (known) {
        node->components = known->components;
        node->component_count = known->count;
        const Str *const *authoring = known->authoring;
        for (ExpandedRecord *at = first; at; at = at->next) {
            at->authoring = at->removed ? NULL : *authoring++;
        }
        return;
    }
    ConversionStart start = reuse_start(importer);
    convert_all(importer, object, is_active, node);
    SharedComponents *kept =
        reuse_keep(importer, &start, key, sizeof *kept + count * sizeof(Str *));
    if (kept) {
        kept->components = node->components;
        kept->count = node->component_count;
        const Str **authoring = kept->authoring;
        for (const ExpandedRecord *at = first; at; at = at->next) {
            if (!at->removed) {
                *authoring++ = at->authoring;
            }
        }
    }
}

void components_convert(Importer *importer, const ExpandedRecord *object, bool is_active,
                        Node *node) {
    const UnityFile *file = object->instance->file;
    // Where meshes are assets the renderer alone requests it, so that a target can do without it.
    if (file->is_model && !edition_get(importer->import->options.edition)->meshes_are_assets) {
        node->usage = USAGE_RENDERABLE;
        node->given |= GIVEN_USAGE;
        node->extra->usage_place = node->place;
    }
    if (object->instance->outer && !importer->import->options.keep_saved) {
        convert_or_share(importer, object, is_active, node);
    } else {
        convert_all(importer, object, is_active, node);
    }
}
