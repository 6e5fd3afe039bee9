// Every serialised field of an object, for ImportOptions.keep_saved.
#include <inttypes.h>

#include "base/hash.h"
#include "import/unity/importer.h"

// What a record has for the editor's own use, or to tie it to other records.
static const char *const bookkeeping_keys[] = {"m_ObjectHideFlags",
                                               "m_EditorHideFlags",
                                               "m_EditorClassIdentifier",
                                               "m_CorrespondingSourceObject",
                                               "m_PrefabParentObject",
                                               "m_PrefabInstance",
                                               "m_PrefabInternal",
                                               "m_PrefabAsset",
                                               "m_GameObject",
                                               "m_Component",
                                               "m_Children",
                                               "m_Father",
                                               "m_RootOrder",
                                               "m_LocalEulerAnglesHint",
                                               "serializedVersion",
                                               NULL};

// What becomes a node's own name, pose or flag, and is compared as that.
static const char *const node_keys[] = {"m_Name",
                                        "m_IsActive",
                                        "m_LocalPosition",
                                        "m_LocalRotation",
                                        "m_LocalScale",
                                        "m_AnchoredPosition",
                                        NULL};

// Something that an instance does to the inside of a model, which has no records to apply it to.
struct ModelEdit {
    ModelEdit *next;
    const ExpandedRecord *component; // that is added; if it is null, a property is set
    int64_t target;
    const char *property;
    const Yaml *value; // null for a removal
};

typedef struct SavedConverter {
    Importer *importer;
    const ExpandedRecord *holder;
    bool met_local_link; // so the value depends on the instance that it is in
} SavedConverter;

typedef ARRAY(Value) Fields;
typedef ARRAY(SavedComponent) ComponentList;

static bool starts_with_key(const char *path, const char *const *keys) {
    size_t length = strcspn(path, ".");
    // Most keys start with "m_", so the third letter is the quickest way to tell them apart.
    while (*keys && !(length > 2 && (*keys)[2] == path[2] && strncmp(*keys, path, length) == 0 &&
                      !(*keys)[length])) {
        keys++;
    }
    return *keys != NULL;
}

static const Str *name_of(const Importer *importer, const char *text) {
    return intern_text(importer->worker.interner, text);
}

static const char *class_of(const Record *record) {
    return record->fields.key              ? record->fields.key
           : record->kind == RECORD_OBJECT ? "GameObject"
                                           : "Transform";
}

// A script's class, or else Unity's.
static const char *component_name(Importer *importer, const ExpandedRecord *component) {
    const char *script =
        component->record->class_id == CLASS_MONO_BEHAVIOUR ? script_name(importer, component) : "";
    return *script ? script : class_of(component->record);
}

// ---- Values

// Unlike link_convert, this loads no prefab, and tells one component of an object from another.
static const char *spell_link(SavedConverter *converter, Link link, Place place) {
    Importer *importer = converter->importer;
    Arena *arena = importer->scratch;
    if (link.guid) {
        const Str *path = asset_find(importer, link.guid)->path;
        return arena_format(arena, "%s#%" PRId64, path ? path->text : link.guid, link.id);
    }
    converter->met_local_link = true;
    ExpandedRecord *target = link_local_target(converter->holder->instance, link.id, place);
    const ExpandedRecord *object = game_object_of(target);
    if (!object || !object->parts->id) {
        bool is_asset = target && target->record->kind == RECORD_OTHER;
        return arena_format(arena, "%s#%" PRId64, is_asset ? class_of(target->record) : "missing",
                            link.id);
    }
    bool is_inside = target->record->kind == RECORD_INSIDE;
    return target == object ? arena_format(arena, "#%s", object->parts->id->text)
                            : arena_format(arena, "#%s %s %" PRId64, object->parts->id->text,
                                           is_inside ? "part" : component_name(importer, target),
                                           is_inside ? link.id : target->record->id);
}

// `{x: 1, y: 2, z: 3}` and `{r: 1, g: 0, b: 0, a: 1}` read better as one value than as several.
static bool is_vector(const Yaml *map) {
    const char *axes = map->count && map->items[0].key[0] == 'r' ? "rgba" : "xyzw";
    bool matches = map->count >= 2 && map->count <= 4;
    for (uint32_t i = 0; matches && i < map->count; i++) {
        const Yaml *part = &map->items[i];
        matches = part->kind == SHAPE_TEXT && part->key[0] == axes[i] && !part->key[1];
    }
    return matches;
}

static Value convert(SavedConverter *converter, const Yaml *value, uint32_t depth) {
    Importer *importer = converter->importer;
    Link link;
    if (value->kind == SHAPE_TEXT) {
        return scalar_convert(importer, value);
    }
    if (yaml_link(value, &link)) {
        return link.id
                   ? value_from_string(name_of(importer, spell_link(converter, link, value->place)),
                                       value->place)
                   : (Value){.place = value->place};
    }
    bool is_list = value->kind == SHAPE_LIST;
    uint32_t length = is_list ? property_list_length(value) : value->count;
    if (value->kind == SHAPE_ABSENT ||
        !importer_take_values(importer, depth < MAX_YAML_DEPTH ? length : UINT64_MAX,
                              value->place)) {
        return (Value){.place = value->place};
    }
    bool has_keys = !is_list && !is_vector(value);
    Value *items = NEW_ARRAY(importer->worker.arena, Value, length);
    uint32_t count = 0;
    for (uint32_t i = 0; i < length; i++) {
        const Yaml *item = is_list ? property_list_item(value, i) : &value->items[i];
        if (!has_keys || strcmp(item->key, "serializedVersion") != 0) {
            items[count] = value_with_key(has_keys ? name_of(importer, item->key) : NULL,
                                          convert(converter, item, depth + 1));
            items[count++].key_gap = item->key_gap;
        }
    }
    return value_from_items(has_keys ? VALUE_OBJECT : VALUE_ARRAY, items, count, value->place);
}

// The instances of a prefab share the fields that they do not override, and a particle system has
// thousands of values. So a field that holds nothing of its instance is converted once.
static Value convert_field(Importer *importer, const ExpandedRecord *holder, const char *key,
                           const Yaml *field) {
    bool is_shared = field->kind >= SHAPE_LIST && field->count && !field->is_edited;
    uint64_t identity = is_shared ? (uintptr_t)field->items : 0;
    const Value *known = is_shared ? map_pointer(&importer->saved_values, identity) : NULL;
    SavedConverter converter = {importer, holder, false};
    Value value = known ? *known : convert(&converter, field, 1);
    if (is_shared && !known && !converter.met_local_link) {
        map_insert(&importer->saved_values, identity, NULL)->pointer =
            arena_copy(importer->scratch, &value, sizeof value);
    }
    value.key = name_of(importer, key);
    value.key_gap = field->key_gap;
    return value;
}

// ---- Records

static bool is_left_out(const Record *record, const char *key) {
    bool is_of_node = record->kind == RECORD_OBJECT || record->kind == RECORD_TRANSFORM;
    return starts_with_key(key, bookkeeping_keys) ||
           (is_of_node && starts_with_key(key, node_keys));
}

static Value convert_member(Importer *importer, const ExpandedRecord *expanded, const Yaml *field) {
    Link script;
    // By its GUID, so that moving a script to another folder changes no component.
    if (strcmp(field->key, "m_Script") == 0 && yaml_link(field, &script) && script.guid) {
        return value_with_key(name_of(importer, field->key),
                              value_from_string(name_of(importer, script.guid), field->place));
    }
    const char *key = expanded->record->kind != RECORD_OBJECT  ? field->key
                      : strcmp(field->key, "m_Layer") == 0     ? "layer"
                      : strcmp(field->key, "m_TagString") == 0 ? "tag"
                                                               : field->key;
    return convert_field(importer, expanded, key, field);
}

static Value keep_fields(Importer *importer, Fields *fields, Place place) {
    Value kept =
        value_keep_items(VALUE_OBJECT, fields->items, fields->count, place, importer->worker.arena);
    heap_free(importer->scratch->heap, fields->items);
    return kept;
}

static SavedComponent convert_record(Importer *importer, const ExpandedRecord *expanded,
                                     const char *name, const Str *authoring) {
    const Record *record = expanded->record;
    SavedComponent saved = {.name = name_of(importer, name), .authoring = authoring};
    Fields fields = {0};
    for (uint32_t i = 0; i < expanded->fields->count; i++) {
        const Yaml *field = &expanded->fields->items[i];
        if (is_left_out(record, field->key)) {
            continue;
        }
        Value value = convert_member(importer, expanded, field);
        array_push(importer->scratch->heap, &fields, value);
        // The imported fields go before the others.
        if (field_is_imported(importer, record, field->key, authoring != NULL)) {
            Value *place = &fields.items[saved.imported++];
            memmove(place + 1, place, (fields.count - saved.imported) * sizeof value);
            *place = value;
        }
    }
    saved.fields = keep_fields(importer, &fields, record->place);
    return saved;
}

static SavedComponent convert_component(Importer *importer, const ExpandedRecord *component) {
    const Str *authoring =
        component->record->kind == RECORD_COMPONENT ? component->authoring : NULL;
    return convert_record(importer, component, component_name(importer, component), authoring);
}

// ---- The insides of models

static void add_model_edit(Importer *importer, const ExpandedRecord *object, ModelEdit edit) {
    if (importer->import->options.keep_saved && object) {
        MapValue *latest = map_insert(&importer->model_edits, (uintptr_t)object, NULL);
        edit.next = latest->pointer;
        latest->pointer = arena_copy(importer->scratch, &edit, sizeof edit);
    }
}

void saved_note_override(Importer *importer, const ExpandedRecord *object, int64_t target,
                         const char *property, const Yaml *value) {
    add_model_edit(importer, object,
                   (ModelEdit){.target = target, .property = property, .value = value});
}

void saved_note_component(Importer *importer, const ExpandedRecord *component) {
    add_model_edit(importer, component->object, (ModelEdit){.component = component});
}

// `m_Materials.Array.data[0]` on the object 2300000 is "m_Materials[0] of 2300000".
static const char *spell_property(Arena *arena, const ModelEdit *edit) {
    static const char item[] = ".Array.data";
    Text text = {.heap = arena->heap};
    const char *rest = edit->property;
    for (const char *at; (at = strstr(rest, item)); rest = at + sizeof item - 1) {
        text_add(&text, rest, (size_t)(at - rest));
    }
    text_put(&text, rest);
    if (edit->target) {
        text_format(&text, " of %" PRId64, edit->target);
    }
    return text_keep(&text, arena);
}

// The latest edit comes first, and that is the outermost, which has the last word.
static void add_model_edits(Importer *importer, const ExpandedRecord *object, ComponentList *all) {
    Heap *heap = importer->scratch->heap;
    Fields fields = {0};
    Map seen = {.heap = heap};
    for (const ModelEdit *edit = map_pointer(&importer->model_edits, (uintptr_t)object); edit;
         edit = edit->next) {
        if (edit->component) {
            if (!edit->component->removed) {
                array_push(heap, all, convert_component(importer, edit->component));
            }
            continue;
        }
        const char *key = spell_property(importer->scratch, edit);
        if (!starts_with_key(edit->property, bookkeeping_keys) &&
            !map_insert(&seen, hash_text(key, 0), NULL)->index++) {
            array_push(heap, &fields,
                       edit->value ? convert_field(importer, object, key, edit->value)
                                   : value_with_key(name_of(importer, key),
                                                    value_from_bool(true, object->record->place)));
        }
    }
    map_clear(&seen);
    if (fields.count) {
        array_push(heap, all,
                   (SavedComponent){.name = name_of(importer, "Model"),
                                    .fields = keep_fields(importer, &fields, object->record->place),
                                    .is_overrides = true});
    }
}

// ---- Objects and settings

static const SavedComponents *keep_components(Importer *importer, ComponentList *all) {
    Arena *arena = importer->worker.arena;
    SavedComponents kept = {arena_copy(arena, all->items, all->count * sizeof *all->items),
                            (uint32_t)all->count};
    heap_free(importer->scratch->heap, all->items);
    return arena_copy(arena, &kept, sizeof kept);
}

const SavedComponents *saved_of_object(Importer *importer, const ExpandedRecord *object) {
    Heap *heap = importer->scratch->heap;
    ComponentList all = {0};
    array_push(heap, &all, convert_component(importer, object));
    array_push(heap, &all, convert_component(importer, object->transform));
    for (const ExpandedRecord *component = object->parts->components.first; component;
         component = component->next) {
        if (!component->removed) {
            array_push(heap, &all, convert_component(importer, component));
        }
    }
    add_model_edits(importer, object, &all);
    return keep_components(importer, &all);
}

const SavedComponents *saved_settings(Importer *importer, const UnityInstance *top) {
    ComponentList all = {0};
    for (size_t i = 0; i < top->file->records.count; i++) {
        const Record *record = top->records[i].record;
        if (record->kind != RECORD_OTHER) {
            continue;
        }
        // A scene has one of each class of settings, but may hold many meshes and materials.
        const char *name =
            file_has_extension(class_of(record), "Settings")
                ? class_of(record)
                : arena_format(importer->scratch, "%s#%" PRId64, class_of(record), record->id);
        array_push(importer->scratch->heap, &all,
                   convert_record(importer, &top->records[i], name, NULL));
    }
    return keep_components(importer, &all);
}
