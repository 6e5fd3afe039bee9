// Counts the values that a file's fields will expand to, before any instance is made.
//
// Each file is counted once: its own components, the totals of the prefabs in it, and the
// difference that its overrides make to the few records that they name. The result is a lower
// bound.
#include "import/unity/importer.h"

// A record of an inner prefab, as the overrides of one file and of those inside it leave it.
typedef struct ChangedRecord {
    const Record *record;
    Yaml fields;
    bool removed;
    uint64_t values_before; // without the overrides of the file that keeps this ChangedRecord
} ChangedRecord;

typedef struct FileValues {
    uint64_t estimate; // rough and high, to tell whether counting is worth its time
    bool is_counted;
    uint64_t resized;   // what the `Array.size` overrides take
    uint64_t converted; // what converting the components takes
    // Which components go with a removed GameObject shows only once the tree is made.
    bool removes_objects;
    // A position numbers the records of the expanded file: its own, and then each instance's.
    uint64_t *first_positions; // by the index of an instance record
    Map changed;               // from a position to a ChangedRecord
} FileValues;

// What an id names.
typedef struct NamedRecord {
    const Record *record;
    uint64_t position;
    const ChangedRecord *changed; // by the outermost file that changes it; may be null
} NamedRecord;

typedef struct ValueCounter {
    Importer *importer;
    Map files;                    // from a UnityFile's address to its FileValues
    Map attached_components;      // the addresses of the records whose values are counted
    Map counted_lists;            // for fields_count_values
    uint64_t estimate;            // for all the expansions so far
    uint64_t total;               // for those that have been counted
    ARRAY(UnityFile *) uncounted; // the other expansions
    // The trees that have lost GameObjects and are not yet in `total`, and the most that they add.
    ARRAY(const UnityInstance *) unwalked;
    uint64_t most_unwalked;
    ARRAY(ChangedRecord *) pending; // those that the instance being counted changes
} ValueCounter;

static uint64_t capped(uint64_t values) {
    return MIN(values, MAX_UNITY_VALUES + 1);
}

static uint64_t sum_of_sizes(const Record *instance) {
    if (!instance->may_resize) {
        return 0;
    }
    const Yaml *list = instance_changes(instance, "m_Modifications");
    uint64_t sum = 0;
    for (uint32_t i = 0; i < yaml_length(list); i++) {
        if (override_may_resize(&list->items[i])) {
            int64_t size = yaml_integer_or(yaml_get(&list->items[i], "value"), 0);
            sum += size > 0 ? capped((uint64_t)size) : 0;
        }
    }
    return capped(sum);
}

// The estimate covers the file's instances. A value takes at least two bytes of a prefab's text.
static FileValues *values_of(ValueCounter *counter, const UnityFile *file) {
    FileValues *values = map_pointer(&counter->files, (uintptr_t)file);
    if (values) {
        return values;
    }
    values = NEW(counter->importer->scratch, FileValues);
    for (size_t i = 0; i < file->records.count; i++) {
        const Record *record = &file->records.items[i];
        if (record->inner && record->inner->source) {
            uint64_t once = capped(values_of(counter, record->inner)->estimate +
                                   record->inner->source->file.size / 2);
            values->estimate = capped(values->estimate + once * (1 + sum_of_sizes(record)));
        }
    }
    map_insert(&counter->files, (uintptr_t)file, NULL)->pointer = values;
    return values;
}

// As instance_find, in a file that has been counted. The result has no record if there is none.
static NamedRecord find_record(ValueCounter *counter, UnityFile *file, int64_t id) {
    uint32_t index = map_index(&file->by_id, (uint64_t)id);
    NestedId nested = {.instance = NONE};
    if (index != NONE && file->records.items[index].kind != RECORD_STRIPPED) {
        return (NamedRecord){.record = &file->records.items[index], .position = index};
    }
    if (index != NONE) {
        nested.instance = file->records.items[index].instance;
        nested.inner_id = yaml_link_id(record_original(&file->records.items[index]));
    } else if (file->source && nested_id_find(file, id)) {
        nested = *nested_id_find(file, id);
    }
    if (nested.instance == NONE || !file->records.items[nested.instance].inner) {
        return (NamedRecord){0};
    }
    const FileValues *values = values_of(counter, file);
    NamedRecord found =
        find_record(counter, file->records.items[nested.instance].inner, nested.inner_id);
    found.position += values->first_positions[nested.instance];
    const ChangedRecord *changed =
        found.record ? map_pointer(&values->changed, found.position) : NULL;
    found.changed = changed ? changed : found.changed;
    return found;
}

// What converting a component that is on an object certainly takes.
static uint64_t component_values(ValueCounter *counter, const Record *record, const Yaml *fields) {
    const Yaml *enabled = yaml_get(fields, "m_Enabled");
    if (enabled && strcmp(yaml_text(enabled), "1") != 0) {
        return 0;
    }
    if (record->class_id == CLASS_MESH_RENDERER ||
        record->class_id == CLASS_SKINNED_MESH_RENDERER) {
        return property_list_length(yaml_get(fields, "m_Materials"));
    }
    return record->class_id == CLASS_MONO_BEHAVIOUR && script_is_converted(fields)
               ? fields_count_values(fields, &counter->counted_lists)
               : 0;
}

// Whether a record is a component that is certainly on an object of the expanded file.
static bool is_attached(ValueCounter *counter, UnityFile *file, const Record *record) {
    if (record->kind != RECORD_COMPONENT || record->object == NONE) {
        return false;
    }
    const Record *object =
        find_record(counter, file, file->records.items[record->object].id).record;
    return object && object->kind == RECORD_OBJECT;
}

static uint64_t changed_values(ValueCounter *counter, const ChangedRecord *changed) {
    bool counts =
        !changed->removed && map_find(&counter->attached_components, (uintptr_t)changed->record);
    return counts ? component_values(counter, changed->record, &changed->fields) : 0;
}

// The file's own copy of what an override or a removal names. Null if that is gone.
static ChangedRecord *edit_target(ValueCounter *counter, FileValues *values, const Record *instance,
                                  uint64_t first_position, const Yaml *link) {
    Importer *importer = counter->importer;
    int64_t id = override_target_id(instance, link);
    NamedRecord target = id ? find_record(counter, instance->inner, id) : (NamedRecord){0};
    if (!target.record || target.record->kind == RECORD_INSIDE) {
        return NULL;
    }
    MapValue *entry = map_insert(&values->changed, first_position + target.position, NULL);
    if (!entry->pointer) {
        ChangedRecord *changed = entry->pointer = NEW(importer->scratch, ChangedRecord);
        *changed = target.changed
                       ? *target.changed
                       : (ChangedRecord){.record = target.record, .fields = target.record->fields};
        changed->values_before = changed_values(counter, changed);
        array_push(importer->scratch->heap, &counter->pending, changed);
    }
    return entry->pointer;
}

static void count_overrides(ValueCounter *counter, FileValues *values, const Record *instance,
                            uint64_t first_position) {
    static const char *const removals[] = {"m_RemovedComponents", "m_RemovedGameObjects"};
    Importer *importer = counter->importer;
    uint64_t values_left = importer->values_left;
    uint32_t count = 0;
    Modification *changes = modifications_in_order(instance, importer->scratch->heap, &count);
    counter->pending.count = 0;
    property_begin_edits(importer);
    for (uint32_t i = 0; i < count; i++) {
        ChangedRecord *target = edit_target(counter, values, instance, first_position,
                                            yaml_get(changes[i].written, "target"));
        if (target && target->record->fields_kept) {
            property_set(importer, &target->fields, changes[i].written);
        }
    }
    heap_free(importer->scratch->heap, changes);
    values->resized += values_left - importer->values_left;
    importer->values_left = values_left; // the expansion takes them in its turn
    for (size_t i = 0; i < COUNT_OF(removals); i++) {
        const Yaml *list = instance_changes(instance, removals[i]);
        for (uint32_t j = 0; j < yaml_length(list); j++) {
            ChangedRecord *target =
                edit_target(counter, values, instance, first_position, &list->items[j]);
            if (target) {
                target->removed = true;
                values->removes_objects |= target->record->kind == RECORD_OBJECT;
            }
        }
    }
    for (size_t i = 0; i < counter->pending.count; i++) {
        const ChangedRecord *changed = counter->pending.items[i];
        assert(values->converted >= changed->values_before);
        values->converted += changed_values(counter, changed) - changed->values_before;
    }
}

// The sums cannot overflow: the limit on records has been checked, and each record's count is
// capped.
static const FileValues *count_file(ValueCounter *counter, UnityFile *file) {
    Importer *importer = counter->importer;
    FileValues *values = values_of(counter, file);
    if (values->is_counted) {
        return values;
    }
    values->is_counted = true;
    values->changed.heap = importer->scratch->heap;
    values->first_positions = NEW_ARRAY(importer->scratch, uint64_t, file->records.count);
    uint64_t position = file->records.count;
    for (size_t i = 0; i < file->records.count; i++) {
        const Record *record = &file->records.items[i];
        if (record->inner) {
            const FileValues *inner = count_file(counter, record->inner);
            values->resized += inner->resized;
            values->converted += inner->converted;
            values->removes_objects |= inner->removes_objects;
            values->first_positions[i] = position;
            count_overrides(counter, values, record, position);
            position += record->inner->record_count;
        }
    }
    for (size_t i = 0; i < file->attach_order.count; i++) {
        const Record *record = &file->records.items[file->attach_order.items[i]];
        if (is_attached(counter, file, record)) {
            map_insert(&counter->attached_components, (uintptr_t)record, NULL);
            values->converted += component_values(counter, record, &record->fields);
        }
    }
    return values;
}

// The instance that is likely to bring the most values, or else the start of the file.
static Place place_of_largest(ValueCounter *counter, const UnityFile *file) {
    Place place = source_place(file->source, 0);
    uint64_t most = 0;
    for (size_t i = 0; i < file->records.count; i++) {
        const Record *record = &file->records.items[i];
        uint64_t estimate = record->inner ? (1 + values_of(counter, record->inner)->estimate) *
                                                (1 + sum_of_sizes(record))
                                          : 0;
        if (estimate > most) {
            most = estimate;
            place = record->place;
        }
    }
    return place;
}

static void count_objects(ValueCounter *counter, const ExpandedList *objects) {
    for (const ExpandedRecord *object = objects->first; object; object = object->next) {
        if (object->removed || counter->total > MAX_UNITY_VALUES) {
            continue;
        }
        for (const ExpandedRecord *at = object->parts->components.first; at; at = at->next) {
            counter->total += at->removed ? 0 : component_values(counter, at->record, at->fields);
        }
        count_objects(counter, &object->parts->children);
    }
}

static bool check_total(ValueCounter *counter, const UnityFile *file) {
    if (counter->total + counter->most_unwalked > MAX_UNITY_VALUES) {
        while (counter->unwalked.count) {
            count_objects(counter, &counter->unwalked.items[--counter->unwalked.count]->roots);
        }
        counter->most_unwalked = 0;
    }
    if (counter->total > MAX_UNITY_VALUES) {
        importer_take_values(counter->importer, UINT64_MAX, place_of_largest(counter, file));
    }
    return !counter->importer->failed;
}

bool values_foresee(Importer *importer, UnityFile *file) {
    Heap *heap = importer->scratch->heap;
    if (!importer->value_counter) {
        importer->value_counter = NEW(importer->scratch, ValueCounter);
        *importer->value_counter = (ValueCounter){.importer = importer,
                                                  .files.heap = heap,
                                                  .attached_components.heap = heap,
                                                  .counted_lists.heap = heap};
    }
    ValueCounter *counter = importer->value_counter;
    array_push(heap, &counter->uncounted, file);
    counter->estimate += values_of(counter, file)->estimate;
    while (counter->estimate > MAX_UNITY_VALUES && counter->uncounted.count) {
        const FileValues *values =
            count_file(counter, counter->uncounted.items[--counter->uncounted.count]);
        counter->total += values->resized + (values->removes_objects ? 0 : values->converted);
    }
    return check_total(counter, file);
}

bool values_foresee_expanded(Importer *importer, const UnityInstance *top) {
    ValueCounter *counter = importer->value_counter;
    assert(counter);
    const FileValues *values = values_of(counter, top->file);
    if (values->removes_objects) {
        array_push(importer->scratch->heap, &counter->unwalked, top);
        counter->most_unwalked += values->converted;
    }
    return check_total(counter, top->file);
}
