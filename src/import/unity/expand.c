// Instances are expanded from the inside out, so that an outer override has the last word.
#include "import/unity/importer.h"
#include "scene/scene.h"

// The index in UnityInstance.records of what an id names. NONE if it names nothing.
static uint32_t find_expanded(UnityFile *file, int64_t id) {
    uint32_t index = map_index(&file->by_id, (uint64_t)id);
    if (index != NONE || !file->source) { // any other id of a stand-in is its inside
        return index != NONE ? index : (uint32_t)file->records.count - 1;
    }
    const NestedId *nested = nested_id_find(file, id);
    return nested ? nested->expanded : NONE;
}

// `first` is where the inner instance's records start among the outer one's.
static void add_nested_id(UnityFile *file, uint32_t instance, uint32_t first, int64_t inner_id) {
    int64_t id = (file->records.items[instance].id ^ inner_id) & INT64_MAX;
    bool added = false;
    MapValue *entry = map_insert(&file->nested_by_id, (uint64_t)id, &added);
    if (added) {
        entry->index = file->nested_ids.count;
        uint32_t expanded = first + find_expanded(file->records.items[instance].inner, inner_id);
        array_push(file->by_id.heap, &file->nested_ids,
                   (NestedId){id, instance, expanded, inner_id});
    }
}

// Seen from outside a prefab, an object of a nested instance has the two ids combined.
static void list_nested_ids(UnityFile *file) {
    uint32_t first = (uint32_t)file->records.count;
    for (uint32_t i = 0; !file->has_nested_ids && i < file->records.count; i++) {
        UnityFile *inner = file->records.items[i].inner;
        if (!inner) {
            continue;
        }
        list_nested_ids(inner);
        for (size_t j = 0; j < inner->records.count; j++) {
            if (inner->records.items[j].id) {
                add_nested_id(file, i, first, inner->records.items[j].id);
            }
        }
        for (size_t j = 0; j < inner->nested_ids.count; j++) {
            add_nested_id(file, i, first, inner->nested_ids.items[j].id);
        }
        first += (uint32_t)inner->expanded_count;
    }
    file->has_nested_ids = true;
}

const NestedId *nested_id_find(UnityFile *file, int64_t id) {
    list_nested_ids(file);
    uint32_t index = map_index(&file->nested_by_id, (uint64_t)id);
    return index == NONE ? NULL : &file->nested_ids.items[index];
}

UnityInstance *instance_inner(const UnityInstance *instance, uint32_t record) {
    return record != NONE && instance->file->records.items[record].inner
               ? instance->records[record].inner
               : NULL;
}

// The record at an index or, if that is stripped, what it stands for.
static ExpandedRecord *unstripped(const UnityInstance *instance, uint32_t record) {
    assert(record < instance->file->expanded_count);
    ExpandedRecord *expanded = &instance->records[record];
    return expanded->record->kind == RECORD_STRIPPED ? expanded->original : expanded;
}

ExpandedRecord *instance_find(UnityInstance *instance, int64_t id) {
    uint32_t index = find_expanded(instance->file, id);
    return index == NONE ? NULL : unstripped(instance, index);
}

ExpandedRecord *game_object_of(ExpandedRecord *expanded) {
    return !expanded || expanded->record->kind == RECORD_OBJECT ? expanded : expanded->object;
}

// Where the last insertion at a position stopped. Unity lists an instance's additions in ascending
// order, so the next one can go on from there.
typedef struct ListCursor {
    const ExpandedList *list;
    ExpandedRecord **link;
    uint32_t passed; // the records before `link` that are not removed
} ListCursor;

// What putting one instance's records in their lists needs. Nothing is removed meanwhile.
typedef struct Attacher {
    Importer *importer;
    UnityInstance *instance;
    ListCursor of_children, of_components;
} Attacher;

static ExpandedRecord **link_at(ExpandedList *list, uint32_t position, ListCursor *cursor) {
    if (position == NONE) {
        return list->last ? &list->last->next : &list->first;
    }
    if (cursor->list != list || cursor->passed >= position) {
        *cursor = (ListCursor){list, &list->first, 0};
    }
    for (; *cursor->link && cursor->passed < position; cursor->link = &(*cursor->link)->next) {
        cursor->passed += !(*cursor->link)->removed;
    }
    return cursor->link;
}

static void list_insert(ExpandedList *list, ExpandedRecord *expanded, uint32_t position,
                        ListCursor *cursor) {
    ExpandedRecord **link = link_at(list, position, cursor);
    expanded->next = *link;
    *link = expanded;
    list->last = expanded->next ? list->last : expanded;
}

static void report_lost_object(Importer *importer, const Record *record, const char *message,
                               const char *hint) {
    if (importer_first_time(importer, &record->parent)) {
        diag_add(importer->worker.diags, CODE_STALE_OVERRIDE, record->place, "%s", message)->hint =
            hint;
    }
}

// The list that a transform's object, or an instance's root, goes in.
static ExpandedList *siblings_of(Importer *importer, UnityInstance *instance,
                                 const Record *record) {
    if (record->parent == NONE) {
        return &instance->roots;
    }
    ExpandedRecord *parent = game_object_of(unstripped(instance, record->parent));
    uint32_t holder = instance->file->records.items[record->parent].instance;
    const UnityInstance *inner = instance_inner(instance, holder);
    if (!parent && inner) {
        // What a prefab does not seem to have may be inside a model in it.
        parent = inner->model_count == 1 ? inner->first_model : inner->roots.first;
        report_lost_object(importer, record,
                           "an added object's parent is gone from the prefab, or is inside a model",
                           inner->model_count == 1 ? "it is put under the prefab's model"
                                                   : "it is put under the instance's root");
    }
    return parent ? &parent->parts->children : &instance->roots;
}

static void attach_component(Attacher *attacher, ExpandedRecord *expanded) {
    Importer *importer = attacher->importer;
    const Record *record = expanded->record;
    attacher->instance->has_joint |= class_is_joint(record->class_id);
    ExpandedRecord *object = unstripped(attacher->instance, record->object);
    if (object && object->record->kind == RECORD_OBJECT) {
        expanded->object = object;
        // Unity counts the transform as the first component.
        uint32_t at = record->insert_at;
        list_insert(&object->parts->components, expanded, at == NONE || at == 0 ? at : at - 1,
                    &attacher->of_components);
    } else if (object && object->record->kind == RECORD_INSIDE) {
        expanded->object = object->object;
        expanded->object->has_collider_inside |= class_is_collider(record->class_id);
        saved_note_component(importer, expanded);
        importer_omit(importer, record->place, "components added inside a model",
                      "the objects that they are on are unknown");
    } else {
        report_lost_object(
            importer, record,
            "an added component's object is gone from the prefab, or is inside a model",
            "the component is left out");
    }
}

// Which part of a model an object is under does not show in the tree.
static void note_parent_in_model(Importer *importer, const UnityInstance *instance,
                                 const Record *record, const ExpandedRecord *object) {
    const ExpandedRecord *parent =
        record->parent == NONE ? NULL : &instance->records[record->parent];
    if (parent && parent->record->kind == RECORD_STRIPPED &&
        (!parent->original || parent->original->record->kind == RECORD_INSIDE)) {
        saved_note_override(importer, object, 0, "parent",
                            yaml_get(record_original(parent->record), "fileID"));
    }
}

static void attach(Attacher *attacher, ExpandedRecord *expanded) {
    Importer *importer = attacher->importer;
    UnityInstance *instance = attacher->instance;
    const Record *record = expanded->record;
    if (record->kind == RECORD_COMPONENT) {
        attach_component(attacher, expanded);
        return;
    }
    ExpandedList *siblings = siblings_of(importer, instance, record);
    if (record->kind == RECORD_TRANSFORM) {
        list_insert(siblings, expanded->object, record->insert_at, &attacher->of_children);
        note_parent_in_model(importer, instance, record, expanded->object);
    } else if (expanded->inner) {
        for (ExpandedRecord *root = expanded->inner->roots.first, *next; root; root = next) {
            next = root->next;
            list_insert(siblings, root, record->insert_at, &attacher->of_children);
            note_parent_in_model(importer, instance, record, root);
        }
    }
}

// The instance's prefix and then the fileID, in the importer's `id_text`.
static Text *spell_id(Importer *importer, const UnityInstance *instance, int64_t id) {
    Text *text = &importer->id_text;
    text->length = 0;
    text_put(text, instance->id_prefix);
    text_add(text, "-", id < 0);
    text_unsigned(text, id < 0 ? 0 - (uint64_t)id : (uint64_t)id);
    return text;
}

static UnityInstance *expand(Importer *importer, UnityInstance outline);

static void expand_inner(Importer *importer, UnityInstance *outer, ExpandedRecord *expanded,
                         ExpandedRecord *inner_records) {
    const Record *record = expanded->record;
    const InstanceChain *instance_chain = outer->instance_chain;
    if (record->inner->source) {
        instance_chain =
            arena_copy(importer->worker.arena,
                       &(InstanceChain){instance_chain, record->inner->path, record->place},
                       sizeof(InstanceChain));
    }
    Text *prefix = spell_id(importer, outer, record->id);
    text_char(prefix, ':');
    expanded->inner = expand(
        importer,
        (UnityInstance){.file = record->inner,
                        .outer = outer,
                        .records = inner_records,
                        .id_prefix = arena_text(importer->scratch, prefix->data, prefix->length),
                        .instance_chain = instance_chain});
    outer->has_joint |= expanded->inner->has_joint;
    outer->has_stand_in |= expanded->inner->has_stand_in;
    outer->model_count += expanded->inner->model_count;
    outer->first_model = outer->first_model ? outer->first_model : expanded->inner->first_model;
    importer->worker.diags->subject.instance_chain = outer->instance_chain;
    overrides_apply(importer, expanded);
}

static void resolve(UnityInstance *instance, ExpandedRecord *expanded) {
    const Record *record = expanded->record;
    if (record->kind == RECORD_STRIPPED && record->instance != NONE) {
        UnityInstance *inner = instance_inner(instance, record->instance);
        expanded->original =
            inner ? instance_find(inner, yaml_link_id(record_original(record))) : NULL;
    } else if (record->kind != RECORD_COMPONENT && record->object != NONE) {
        expanded->object = &instance->records[record->object];
        if (record->kind == RECORD_TRANSFORM) {
            expanded->object->transform = expanded;
        }
    }
}

static UnityInstance *expand(Importer *importer, UnityInstance outline) {
    UnityInstance *instance = arena_copy(importer->scratch, &outline, sizeof outline);
    const UnityFile *file = instance->file;
    ExpandedRecord *records = instance->records;
    ExpandedRecord *inner_records = records + file->records.count;
    instance->has_stand_in = !file->source;
    instance->model_count = file->is_model;
    instance->first_model = file->is_model ? records : NULL;
    for (size_t i = 0; i < file->records.count; i++) {
        records[i].record = &file->records.items[i];
        records[i].instance = instance;
        records[i].fields = &records[i].record->fields;
        if (records[i].record->kind == RECORD_OBJECT) {
            records[i].parts = NEW(importer->scratch, ObjectParts);
        }
        if (records[i].record->inner) {
            expand_inner(importer, instance, &records[i], inner_records);
            inner_records += records[i].record->inner->expanded_count;
        }
    }
    for (size_t i = 0; i < file->records.count; i++) {
        resolve(instance, &records[i]);
    }
    importer->worker.diags->subject.instance_chain = instance->instance_chain;
    Attacher attacher = {.importer = importer, .instance = instance};
    for (size_t i = 0; i < file->attach_order.count; i++) {
        attach(&attacher, &records[file->attach_order.items[i]]);
    }
    return instance;
}

static bool give_ids(Importer *importer, const ExpandedList *objects, uint32_t depth) {
    for (ExpandedRecord *object = objects->first; object; object = object->next) {
        const Yaml *tag = yaml_get(object->fields, "m_TagString");
        if (!object->removed && strcmp(yaml_text(tag), "EditorOnly") == 0 &&
            importer_edition_would(importer, tag->place, "leave out objects tagged EditorOnly")) {
            importer_omit(importer, tag->place, "objects tagged EditorOnly, with their descendants",
                          "Unity leaves them out of a build");
            object->removed = true;
        }
        if (object->removed) {
            continue;
        }
        if (depth > MAX_TREE_DEPTH) {
            report_too_deep(object->record->place, importer->worker.diags);
            return false;
        }
        const Text *id = spell_id(importer, object->instance, object->record->id);
        object->parts->id = intern(importer->worker.interner, id->data, id->length);
        if (!give_ids(importer, &object->parts->children, depth + 1)) {
            return false;
        }
    }
    return true;
}

UnityInstance *instance_expand(Importer *importer, UnityFile *file) {
    if (file->object_count > importer->objects_left ||
        file->record_count > importer->records_left) {
        const Record *largest = file->records.items;
        for (size_t i = 0; i < file->records.count; i++) {
            const UnityFile *inner = file->records.items[i].inner;
            if (inner && (!largest->inner || inner->record_count > largest->inner->record_count)) {
                largest = &file->records.items[i];
            }
        }
        report_too_many_entities(largest->place, importer->worker.diags);
        return NULL;
    }
    if (!values_foresee(importer, file)) {
        return NULL;
    }
    importer->objects_left -= file->object_count;
    importer->records_left -= file->record_count;
    ExpandedRecord *records = NEW_ARRAY(importer->scratch, ExpandedRecord, file->expanded_count);
    UnityInstance *top =
        expand(importer, (UnityInstance){.file = file, .id_prefix = "", .records = records});
    return give_ids(importer, &top->roots, 1) && values_foresee_expanded(importer, top) ? top
                                                                                        : NULL;
}
