// An instance's overrides and removals: their targets, their order, and those that are stale.
#include "base/hash.h"
#include "import/unity/importer.h"

int64_t override_target_id(const Record *instance, const Yaml *target) {
    Link source;
    Link link;
    yaml_link(instance_source(instance), &source);
    yaml_link(target, &link);
    bool is_foreign = link.guid && source.guid && strcmp(link.guid, source.guid) != 0 &&
                      !keyword_is(link.guid, strlen(link.guid), source.guid);
    return is_foreign ? 0 : link.id;
}

// `id` is from override_target_id. Null if the target is gone, or is in some other prefab.
static ExpandedRecord *find_target(const ExpandedRecord *instance, int64_t id) {
    return id ? instance_find(instance->inner, id) : NULL;
}

// Whether there is a real record to change.
static bool can_change(Importer *importer, const ExpandedRecord *target, Place place) {
    if (target && target->record->kind == RECORD_INSIDE) {
        importer_omit(importer, place, "overrides inside a model or a missing prefab",
                      "only those of its root are applied");
    }
    return target && target->record->kind != RECORD_INSIDE;
}

// Sizes go first, outer lists before inner ones, so that every item has its place.
static int sizes_first(const void *left, const void *right) {
    const Modification *a = left;
    const Modification *b = right;
    int order = compare_u64(a->resize_depth, b->resize_depth);
    return order ? order : compare_u64(a->written->place.offset, b->written->place.offset);
}

Modification *modifications_in_order(const Record *instance, Heap *heap, uint32_t *count) {
    const Yaml *list = instance_changes(instance, "m_Modifications");
    *count = yaml_length(list);
    Modification *changes = HEAP_NEW(heap, Modification, *count + 1);
    for (uint32_t i = 0; i < *count; i++) {
        const char *path =
            instance->may_resize ? yaml_text(yaml_get(&list->items[i], "propertyPath")) : "";
        bool resizes = *path && file_has_extension(path, ".Array.size");
        changes[i] = (Modification){&list->items[i], resizes ? strlen(path) : SIZE_MAX};
    }
    if (instance->may_resize) {
        qsort(changes, *count, sizeof *changes, sizes_first);
    }
    return changes;
}

// The overrides that came to nothing.
typedef struct StaleOverrides {
    Place first;
    size_t count;
} StaleOverrides;

static void add_stale(StaleOverrides *stale, Place place) {
    stale->first = stale->count++ && stale->first.offset < place.offset ? stale->first : place;
}

// The GameObject with which to keep an override that may be for the inside of a model, and so has
// no record to apply to. `target` is what the override names, or null. Returns null for any other
// override, and whenever saved fields are not wanted.
static const ExpandedRecord *model_to_note(const Importer *importer, const ExpandedRecord *instance,
                                           const ExpandedRecord *target) {
    if (!importer->import->options.keep_saved) {
        return NULL;
    }
    if (target) {
        return target->record->kind == RECORD_INSIDE ? target->object : NULL;
    }
    return instance->inner->model_count ? instance->inner->roots.first : NULL;
}

static void note_modification(Importer *importer, const ExpandedRecord *model,
                              const Yaml *written) {
    const Yaml *reference = yaml_get(written, "objectReference");
    saved_note_override(importer, model, yaml_link_id(yaml_get(written, "target")),
                        yaml_text(yaml_get(written, "propertyPath")),
                        yaml_link_id(reference) ? reference : yaml_get(written, "value"));
}

static uint64_t digest_of_modification(const Yaml *written) {
    Link reference;
    yaml_link(yaml_get(written, "objectReference"), &reference);
    uint64_t digest = hash_text(reference.guid ? reference.guid : "",
                                (uint64_t)yaml_link_id(yaml_get(written, "target")));
    digest = hash_text(yaml_text(yaml_get(written, "propertyPath")), digest);
    return hash_text(yaml_text(yaml_get(written, "value")), digest);
}

// What an instance record's modifications do to one target.
typedef struct TargetChange {
    int64_t id;
    const Yaml *fields; // null for the inside of a model, which has the two below
    uint64_t digest;
    uint32_t count;
} TargetChange;

// A nested instance record is expanded once for each use of its file, always with the same result.
typedef struct AppliedChanges {
    const TargetChange *targets;
    size_t count;
    uint64_t values;
} AppliedChanges;

typedef ARRAY(TargetChange) TargetChanges;

static void change_inside(Importer *importer, ExpandedRecord *inside, int64_t id,
                          const Yaml *written, TargetChanges *done) {
    uint64_t digest = digest_of_modification(written);
    inside->object->parts->inside_digest += digest;
    if (!done->count || done->items[done->count - 1].id != id) {
        array_push(importer->scratch->heap, done, (TargetChange){.id = id});
    }
    done->items[done->count - 1].digest += digest;
    done->items[done->count - 1].count++;
}

// False if the property is gone.
static bool change_fields(Importer *importer, ExpandedRecord *target, int64_t id,
                          const Yaml *written, TargetChanges *done) {
    if (!property_may_change(importer, target->fields)) {
        target->fields = arena_copy(importer->scratch, target->fields, sizeof(Yaml));
        array_push(importer->scratch->heap, done,
                   (TargetChange){.id = id, .fields = target->fields});
    }
    return property_set(importer, (Yaml *)target->fields, written);
}

static void apply_changes(Importer *importer, const ExpandedRecord *instance, StaleOverrides *stale,
                          TargetChanges *done) {
    uint32_t count = 0;
    Modification *changes =
        modifications_in_order(instance->record, importer->scratch->heap, &count);
    property_begin_edits(importer);
    for (uint32_t i = 0; i < count; i++) {
        const Yaml *written = changes[i].written;
        int64_t id = override_target_id(instance->record, yaml_get(written, "target"));
        ExpandedRecord *target = find_target(instance, id);
        if (target && target->record->kind == RECORD_INSIDE) {
            change_inside(importer, target, id, written, done);
        }
        const ExpandedRecord *model = model_to_note(importer, instance, target);
        if (model) {
            note_modification(importer, model, written);
        }
        if (!target ||
            (can_change(importer, target, written->place) && target->record->fields_kept &&
             !change_fields(importer, target, id, written, done))) {
            add_stale(stale, written->place);
        }
    }
    heap_free(importer->scratch->heap, changes);
}

static void repeat_changes(Importer *importer, const ExpandedRecord *instance,
                           const AppliedChanges *applied) {
    importer->values_left -= applied->values;
    for (size_t i = 0; i < applied->count; i++) {
        const TargetChange *change = &applied->targets[i];
        ExpandedRecord *target = find_target(instance, change->id);
        assert(target);
        if (change->fields) {
            target->fields = change->fields;
            continue;
        }
        target->object->parts->inside_digest += change->digest;
        for (uint32_t j = 0; j < change->count; j++) {
            can_change(importer, target, instance->record->place);
        }
    }
}

// Stale overrides are reported only once, so a repeat need not find them.
static void apply_or_repeat_changes(Importer *importer, const ExpandedRecord *instance,
                                    StaleOverrides *stale) {
    uint64_t key = (uintptr_t)instance->record;
    uint64_t values_left = importer->values_left;
    const AppliedChanges *known = map_pointer(&importer->applied_changes, key);
    if (known && !importer->failed && known->values <= values_left) {
        repeat_changes(importer, instance, known);
        return;
    }
    Arena *arena = importer->scratch;
    TargetChanges done = {0};
    apply_changes(importer, instance, stale, &done);
    // With saved fields, each instance has its own notes of what was done inside a model.
    if (instance->instance->outer && !importer->import->options.keep_saved) {
        AppliedChanges applied = {arena_copy(arena, done.items, done.count * sizeof *done.items),
                                  done.count, values_left - importer->values_left};
        map_insert(&importer->applied_changes, key, NULL)->constant =
            arena_copy(arena, &applied, sizeof applied);
    }
    heap_free(arena->heap, done.items);
}

static void apply_removals(Importer *importer, const ExpandedRecord *instance, const char *name,
                           StaleOverrides *stale) {
    const Yaml *list = instance_changes(instance->record, name);
    for (uint32_t i = 0; i < yaml_length(list); i++) {
        ExpandedRecord *target =
            find_target(instance, override_target_id(instance->record, &list->items[i]));
        const ExpandedRecord *model = model_to_note(importer, instance, target);
        if (model) {
            saved_note_override(importer, model, yaml_link_id(&list->items[i]), "removal", NULL);
        }
        if (can_change(importer, target, list->items[i].place)) {
            target->removed = true;
        } else if (!target) {
            add_stale(stale, list->items[i].place);
        }
    }
}

void overrides_apply(Importer *importer, const ExpandedRecord *instance) {
    StaleOverrides stale = {0};
    apply_or_repeat_changes(importer, instance, &stale);
    apply_removals(importer, instance, "m_RemovedComponents", &stale);
    apply_removals(importer, instance, "m_RemovedGameObjects", &stale);
    if (stale.count && importer_first_time(importer, instance->record)) {
        diag_add(importer->worker.diags, CODE_STALE_OVERRIDE, stale.first,
                 "an instance has overrides whose target is gone");
        diag_hint(importer->worker.diags, "%zu here, which Unity ignores too%s", stale.count,
                  instance->inner->model_count ? ", unless they are for the inside of a model"
                                               : "");
    }
}
