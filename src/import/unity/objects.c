// GameObjects as nodes.
#include "base/hash.h"
#include "import/unity/importer.h"

// A RectTransform's rectangle. Any other transform's is all zeros.
typedef struct Rect {
    double size[2], pivot[2];
} Rect;

typedef struct Converter {
    Importer *importer;
    Tree *tree; // the paths of diagnostics
    Indices parents;
    ARRAY(Label) labels;
    Map seen;
    // How many of the current object and its ancestors are inactive, and have a LODGroup.
    uint32_t inactive_above, lod_groups_above;
} Converter;

// Unity does not keep a RectTransform's own x and y up to date in the file.
static Rect lay_out(Importer *importer, const Yaml *fields, const Rect *parent,
                    double position[2]) {
    double low[2] = {0.5, 0.5};
    double high[2] = {0.5, 0.5};
    double offset[2] = {0};
    Rect rect = {{100, 100}, {0.5, 0.5}};
    field_vector(importer, yaml_get(fields, "m_AnchorMin"), "xy", low);
    field_vector(importer, yaml_get(fields, "m_AnchorMax"), "xy", high);
    field_vector(importer, yaml_get(fields, "m_AnchoredPosition"), "xy", offset);
    field_vector(importer, yaml_get(fields, "m_SizeDelta"), "xy", rect.size);
    field_vector(importer, yaml_get(fields, "m_Pivot"), "xy", rect.pivot);
    for (size_t i = 0; i < 2; i++) {
        double span = high[i] - low[i];
        double anchor = low[i] + span * rect.pivot[i];
        position[i] = (anchor - parent->pivot[i]) * parent->size[i] + offset[i] + 0.0;
        rect.size[i] += span * parent->size[i];
    }
    return rect;
}

static Place place_or(const Yaml *value, Place fallback) {
    return value ? value->place : fallback;
}

// The root of a missing prefab is known only by its overrides.
static bool is_rectangle(const ExpandedRecord *transform) {
    return transform->record->class_id == CLASS_RECT_TRANSFORM ||
           (!transform->instance->file->source &&
            yaml_get(transform->fields, "m_AnchoredPosition"));
}

static Rect convert_pose(Importer *importer, const ExpandedRecord *transform, const Rect *parent,
                         Node *node) {
    const Yaml *fields = transform->fields;
    const Yaml *position = yaml_get(fields, "m_LocalPosition");
    const Yaml *rotation = yaml_get(fields, "m_LocalRotation");
    const Yaml *scale = yaml_get(fields, "m_LocalScale");
    Diags *diags = importer->worker.diags;
    double at[3] = {0};
    double quaternion[4] = {0, 0, 0, 1};
    double size[3] = {1, 1, 1};
    Rect rect = {0};
    if (is_rectangle(transform)) {
        rect = lay_out(importer, fields, parent, at);
        field_vector(importer, position, "z", &at[2]);
    } else {
        field_vector(importer, position, "xyz", at);
    }
    field_vector(importer, rotation, "xyzw", quaternion);
    field_vector(importer, scale, "xyz", size);
    if (quaternion[0] == 0 && quaternion[1] == 0 && quaternion[2] == 0 && quaternion[3] == 0) {
        importer_omit(importer, place_or(rotation, node->place), "rotations that are all zeros",
                      "they become no rotation");
        quaternion[3] = 1;
    }
    node_set_position(node, at, place_or(position, node->place), diags);
    node_set_rotation(node, quaternion, place_or(rotation, node->place), diags);
    node_set_scale(node, size, importer->worker.arena, place_or(scale, node->place), diags);
    return rect;
}

static Rect convert_or_share_pose(Importer *importer, const ExpandedRecord *transform,
                                  const Rect *parent, Node *node) {
    enum { GIVEN_POSE = GIVEN_POSITION | GIVEN_ROTATION | GIVEN_SCALE };
    // A rectangle depends on its parent's.
    if (!transform->instance->outer || is_rectangle(transform)) {
        return convert_pose(importer, transform, parent, node);
    }
    const Node *const *known = reuse_find(importer, (uintptr_t)transform->fields);
    if (known) {
        node->position = (*known)->position;
        node->rotation = (*known)->rotation;
        node->scale = (*known)->scale;
        node->given |= (*known)->given & GIVEN_POSE;
        return (Rect){0};
    }
    ConversionStart start = reuse_start(importer);
    convert_pose(importer, transform, parent, node);
    const Node **kept = reuse_keep(importer, &start, (uintptr_t)transform->fields, sizeof *kept);
    if (kept) {
        *kept = node;
    }
    return (Rect){0};
}

static void convert_children(Converter *converter, const ExpandedList *list, const Rect *rect,
                             uint32_t index, const InstanceChain *instance_chain, Node *parent);

// Hashes a component's top-level scalars and asset GUIDs. Links within the file are left out, since
// they differ from copy to copy.
static uint64_t digest_fields(const Yaml *fields, uint64_t digest) {
    for (uint32_t i = 0; fields->kind == SHAPE_MAP && i < fields->count; i++) {
        const Yaml *field = &fields->items[i];
        const Yaml *text = field->kind == SHAPE_MAP ? yaml_get(field, "guid") : field;
        digest = is_engine_field(field->key) ? digest : hash_text(yaml_text(text), digest);
    }
    return digest;
}

// Two objects in one place are often meant to differ only in their layer or their shadows.
static uint64_t digest_unimported(const Importer *importer, const ExpandedRecord *object,
                                  bool *has_lod_group) {
    uint64_t digest =
        hash_text(yaml_text(yaml_get(object->fields, "m_Layer")), object->parts->inside_digest);
    digest = hash_text(yaml_text(yaml_get(object->fields, "m_TagString")), digest);
    for (const ExpandedRecord *part = object->parts->components.first; part; part = part->next) {
        if (!part->removed) {
            *has_lod_group |= part->record->class_id == CLASS_LOD_GROUP;
            digest += (uint64_t)part->record->class_id;
            digest = class_is_imported(part->record->class_id, importer->import)
                         ? hash_text(yaml_text(yaml_get(part->fields, "m_CastShadows")), digest)
                         : digest_fields(part->fields, digest);
        }
    }
    return digest;
}

// `outer` is the instance_chain of its parent.
static Node *convert_object(Converter *converter, const ExpandedRecord *object, const Rect *within,
                            uint32_t index, const InstanceChain *outer) {
    Importer *importer = converter->importer;
    Diags *diags = importer->worker.diags;
    const InstanceChain *instance_chain = object->instance->instance_chain;
    Node *node = node_create(importer->worker.arena, object->record->place);
    NodeExtra *extra = node_edit_extra(node, importer->worker.arena);
    importer->omission_log.count = 0;
    extra->id = object->parts->id;
    extra->id_place = node->place;
    if (instance_chain != outer) {
        extra->expansion = EXPANSION_BY_IMPORTER;
        extra->instance_chain = instance_chain;
    }
    diags->subject = (Subject){.tree = converter->tree,
                               .index = index,
                               .id = object->parts->id,
                               .instance_chain = instance_chain};

    const Yaml *name = yaml_get(object->fields, "m_Name");
    if (yaml_is(name, SHAPE_TEXT) && strlen(name->text) < name->count) {
        diag_add(diags, CODE_NUL_IN_TEXT, name->place, "the name holds a NUL")->hint = "remove it";
    }
    node->name = *yaml_text(name) ? converter->labels.items[index].name : NULL;
    node->inactive = !field_flag(importer, yaml_get(object->fields, "m_IsActive"), true);
    node->is_static = field_flag(importer, yaml_get(object->fields, "m_StaticEditorFlags"), false);
    node->given = (uint8_t)((node->name ? GIVEN_NAME : 0) | (node->inactive ? GIVEN_ACTIVE : 0) |
                            (node->is_static ? GIVEN_STATIC : 0));
    Rect rect = convert_or_share_pose(importer, object->transform, within, node);
    converter->inactive_above += node->inactive;
    components_convert(importer, object, converter->inactive_above == 0, node);
    extra->saved = importer->import->options.keep_saved ? saved_of_object(importer, object) : NULL;
    extra->unimported_physics =
        converter->inactive_above ? NULL : physics_left_out(importer, object);
    bool has_lod_group = false;
    extra->unimported_digest = digest_unimported(importer, object, &has_lod_group);
    converter->lod_groups_above += has_lod_group;
    convert_children(converter, &object->parts->children, &rect, index, instance_chain, node);
    converter->inactive_above -= node->inactive;
    converter->lod_groups_above -= has_lod_group;
    return node;
}

static void convert_children(Converter *converter, const ExpandedList *list, const Rect *rect,
                             uint32_t index, const InstanceChain *instance_chain, Node *parent) {
    Worker *worker = &converter->importer->worker;
    uint32_t first = (uint32_t)converter->labels.count;
    for (const ExpandedRecord *child = list->first; child; child = child->next) {
        const char *name = yaml_text(yaml_get(child->fields, "m_Name"));
        if (!child->removed) {
            array_push(worker->arena->heap, &converter->parents, index);
            array_push(worker->arena->heap, &converter->labels,
                       (Label){.name = intern_text(worker->interner, *name ? name : "Object")});
        }
    }
    size_t count = converter->labels.count - first;
    labels_number(converter->labels.items + first, count, &converter->seen);
    parent->children = count ? NEW_ARRAY(worker->arena, const Node *, count) : NULL;
    for (const ExpandedRecord *child = list->first; child && count; child = child->next) {
        if (!child->removed) {
            Node *node =
                convert_object(converter, child, rect, first + parent->child_count, instance_chain);
            // The levels of a LODGroup may be alike, and are never drawn together.
            node->extra->unimported_digest += converter->lod_groups_above ? parent->child_count : 0;
            parent->children[parent->child_count++] = node;
        }
    }
    node_total(parent);
}

Node *objects_convert(Importer *importer, const UnityInstance *top, const Str *prefab_name) {
    Arena *arena = importer->worker.arena;
    Converter converter = {
        .importer = importer, .tree = NEW(arena, Tree), .seen.heap = importer->scratch->heap};
    array_reserve(arena->heap, &converter.labels, 1);
    Node *node = node_create(arena, source_place(top->file->source, 0));
    if (top->has_joint) {
        physics_mark_joined(&top->roots);
    }
    convert_children(&converter, &top->roots, &(Rect){0}, NONE, NULL, node);
    if (prefab_name && node->child_count == 1) {
        converter.labels.items[0] = (Label){prefab_name, 1, MARK_PREFAB};
    }
    *converter.tree = (Tree){.count = (uint32_t)converter.labels.count,
                             .parents = converter.parents.items,
                             .labels = converter.labels.items};
    importer->worker.diags->subject = (Subject){0};
    return node;
}
