// Resolves the links between the records of one Unity file: each record's parent, its GameObject,
// and its order among its siblings.
#include <inttypes.h>

#include "import/unity/file.h"

// A record's sort key. Siblings are ordered by the list that names them, failing that by
// m_RootOrder, and failing that as they come in the file.
typedef struct SiblingRank {
    enum { RANK_LISTED, RANK_NUMBERED, RANK_NEITHER } basis;
    int64_t number;
    uint32_t record;
} SiblingRank;

typedef struct RecordLinker {
    UnityFile *file;
    Record *records;
    Diags *diags;
    SiblingRank *ranks; // one for each record
    int64_t listed;     // how many records have been ranked by a list
    bool has_roots;     // a SceneRoots record has been read
} RecordLinker;

static void report_broken(const RecordLinker *linker, Place place, const char *message) {
    diag_add(linker->diags, CODE_BROKEN_LINK, place, "%s", message)->hint = DAMAGE_HINT;
}

// The record that a link names. Returns NONE for a null link and, after a diagnostic, for a broken
// one.
static uint32_t follow(const RecordLinker *linker, const Yaml *value, const char *what) {
    Link link = {0};
    if (value && !yaml_link(value, &link)) {
        diag_add(linker->diags, CODE_BAD_UNITY, value->place, "%s must be a reference", what)
            ->hint = "one reads {fileID: 400000}";
    }
    uint32_t record = link.id ? map_index(&linker->file->by_id, (uint64_t)link.id) : NONE;
    assert(record == NONE || record < linker->file->records.count);
    if (link.id && record == NONE) {
        report_broken(
            linker, value->place,
            arena_format(linker->diags->arena, "%s names an object that is not in the file", what));
    }
    return record;
}

// As follow, and reports a record of any class but `wanted`. A RectTransform counts as a Transform.
static uint32_t follow_to(const RecordLinker *linker, const Yaml *value, UnityClass wanted) {
    uint32_t record = value ? follow(linker, value, value->key) : NONE;
    int64_t found = record == NONE ? wanted : linker->records[record].class_id;
    if ((found == CLASS_RECT_TRANSFORM ? CLASS_TRANSFORM : found) == wanted) {
        return record;
    }
    report_broken(
        linker, value->place,
        arena_format(linker->diags->arena, "%s names an object of the wrong class", value->key));
    return NONE;
}

static const Yaml *instance_link(const Record *record) {
    return yaml_get_either(&record->fields, "m_PrefabInstance", "m_PrefabInternal");
}

// Unity 4 writes out every object of a prefab instance, as later versions do for an instance that
// has lost its prefab. The instance's own record must then not be expanded as well.
static void ignore_written_out_instance(const RecordLinker *linker, const Record *transform) {
    int64_t id = yaml_link_id(instance_link(transform));
    uint32_t instance = id ? map_index(&linker->file->by_id, (uint64_t)id) : NONE;
    if (instance != NONE && linker->records[instance].kind == RECORD_INSTANCE &&
        yaml_link_id(record_original(transform))) {
        linker->records[instance].kind = RECORD_BOOKKEEPING;
    }
}

static void link_record(const RecordLinker *linker, Record *record) {
    if (record->kind == RECORD_STRIPPED) {
        record->instance = follow_to(linker, instance_link(record), CLASS_PREFAB_INSTANCE);
    } else if (record->kind == RECORD_INSTANCE) {
        record->parent =
            follow_to(linker, instance_changes(record, "m_TransformParent"), CLASS_TRANSFORM);
        const Yaml *overrides = instance_changes(record, "m_Modifications");
        for (uint32_t i = 0; i < yaml_length(overrides); i++) {
            record->may_resize |= override_may_resize(&overrides->items[i]);
        }
    } else if (record->kind == RECORD_TRANSFORM || record->kind == RECORD_COMPONENT) {
        const Yaml *owner = yaml_get(&record->fields, "m_GameObject");
        record->object = follow_to(linker, owner, CLASS_GAME_OBJECT);
        if (!yaml_link_id(owner)) {
            report_broken(linker, record->place, "the transform is on no GameObject");
        }
    }
    if (record->kind == RECORD_TRANSFORM) {
        record->parent = follow_to(linker, yaml_get(&record->fields, "m_Father"), CLASS_TRANSFORM);
        ignore_written_out_instance(linker, record);
    }
}

// A stripped record takes its place in the tree through its instance.
static uint32_t placed_as(const RecordLinker *linker, uint32_t record) {
    return record != NONE && linker->records[record].kind == RECORD_STRIPPED
               ? linker->records[record].instance
               : record;
}

static void rank_as_listed(RecordLinker *linker, uint32_t record) {
    if (record != NONE) {
        linker->ranks[record] =
            (SiblingRank){.basis = RANK_LISTED, .number = linker->listed++, .record = record};
    }
}

static void rank_children(RecordLinker *linker, const Yaml *list, uint32_t parent) {
    for (uint32_t i = 0; i < yaml_length(list); i++) {
        uint32_t child = placed_as(linker, follow(linker, &list->items[i], list->key));
        if (child == NONE || linker->records[child].parent == parent) {
            rank_as_listed(linker, child);
            continue;
        }
        Diag *diag = diag_add(linker->diags, CODE_BROKEN_LINK, list->items[i].place,
                              "%s lists an object that has another parent", list->key);
        diag->severity = SEVERITY_WARNING;
        diag->related = linker->records[child].place;
        diag->hint = "the parent that the object itself names is taken";
    }
}

// Each item of the list is `component: {fileID: 1}`. Before Unity 5.5, the key is the number of the
// component's class.
static void rank_components(RecordLinker *linker, const Yaml *list) {
    for (uint32_t i = 0; i < yaml_length(list); i++) {
        const Yaml *item = &list->items[i];
        bool wrapped = item->kind == SHAPE_MAP && item->count == 1 && !yaml_get(item, "fileID");
        uint32_t component = follow(linker, wrapped ? item->items : item, list->key);
        RecordKind kind = component == NONE ? RECORD_BOOKKEEPING : linker->records[component].kind;
        if (kind == RECORD_COMPONENT) {
            rank_as_listed(linker, component);
        } else if (kind == RECORD_OTHER) {
            report_broken(linker, linker->records[component].place,
                          "the component is on no GameObject");
        }
    }
}

static void rank_additions(RecordLinker *linker, const Yaml *list) {
    for (uint32_t i = 0; i < yaml_length(list); i++) {
        const Yaml *item = &list->items[i];
        uint32_t added =
            placed_as(linker, follow(linker, yaml_get(item, "addedObject"), list->key));
        int64_t at = yaml_integer_or(yaml_get(item, "insertIndex"), -1);
        rank_as_listed(linker, added);
        if (added != NONE && at >= 0 && at < NONE) {
            linker->records[added].insert_at = (uint32_t)at;
        }
    }
}

// Warns of a top-level object that SceneRoots leaves out. That record is the last in a file, so
// this is the only sign of a file that was cut between its lines.
static void check_roots_listed(const RecordLinker *linker, const Record *roots) {
    for (size_t i = 0; i < linker->file->records.count; i++) {
        const Record *record = &linker->records[i];
        if ((record->kind == RECORD_TRANSFORM || record->kind == RECORD_INSTANCE) &&
            record->parent == NONE && linker->ranks[i].basis != RANK_LISTED) {
            Diag *diag = diag_add(linker->diags, CODE_BROKEN_LINK, roots->place,
                                  "SceneRoots does not list every top-level object");
            diag->severity = SEVERITY_WARNING;
            diag->related = record->place;
            diag->hint = "the others go last; was the file cut short or merged?";
            return;
        }
    }
}

static void rank_members(RecordLinker *linker, uint32_t index) {
    const Record *record = &linker->records[index];
    if (record->kind == RECORD_OBJECT) {
        rank_components(linker, yaml_get(&record->fields, "m_Component"));
    } else if (record->kind == RECORD_TRANSFORM) {
        rank_children(linker, yaml_get(&record->fields, "m_Children"), index);
    } else if (record->kind == RECORD_INSTANCE) {
        rank_additions(linker, instance_changes(record, "m_AddedGameObjects"));
        rank_additions(linker, instance_changes(record, "m_AddedComponents"));
    } else if (record->class_id == CLASS_SCENE_ROOTS && !linker->has_roots) {
        linker->has_roots = true;
        rank_children(linker, yaml_get(&record->fields, "m_Roots"), NONE);
        check_roots_listed(linker, record);
    }
}

// The m_RootOrder of a record, or null. An instance may have overrides of that property left over
// for inner objects too. Unity writes the whole pose of every root as overrides, so the root is
// taken to be the target with the longest run of them.
static const Yaml *root_order(const Record *record) {
    const Yaml *overrides = instance_changes(record, "m_Modifications");
    const Yaml *found = NULL;
    uint32_t longest = 0;
    for (uint32_t i = 0, end = 0; i < yaml_length(overrides); i = end) {
        int64_t target = yaml_link_id(yaml_get(&overrides->items[i], "target"));
        const Yaml *order = NULL;
        for (; end < overrides->count &&
               yaml_link_id(yaml_get(&overrides->items[end], "target")) == target;
             end++) {
            const Yaml *override = &overrides->items[end];
            if (strcmp(yaml_text(yaml_get(override, "propertyPath")), "m_RootOrder") == 0) {
                order = yaml_get(override, "value");
            }
        }
        if (order && end - i > longest) {
            found = order;
            longest = end - i;
        }
    }
    return found ? found : yaml_get(&record->fields, "m_RootOrder");
}

static int by_rank(const void *left, const void *right) {
    const SiblingRank *a = left;
    const SiblingRank *b = right;
    int order = compare_u64(a->basis, b->basis);
    order = order ? order : (a->number > b->number) - (a->number < b->number);
    return order ? order : compare_u64(a->record, b->record);
}

// Checks that every GameObject has exactly one transform. `has_transform` starts as zeros, one for
// each record.
static void check_transforms(const RecordLinker *linker, bool *has_transform) {
    size_t count = linker->file->records.count;
    for (size_t i = 0; i < count; i++) {
        Record *record = &linker->records[i];
        if (record->kind != RECORD_TRANSFORM || record->object == NONE) {
            continue;
        }
        if (has_transform[record->object] ||
            linker->records[record->object].kind != RECORD_OBJECT) {
            report_broken(linker, record->place, "the GameObject already has a transform");
            record->object = NONE;
        } else {
            has_transform[record->object] = true;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (linker->records[i].kind == RECORD_OBJECT && !has_transform[i]) {
            report_broken(linker, linker->records[i].place, "the GameObject has no transform");
        }
    }
}

// Walks up from every record, stopping where an earlier walk has been. `reached_from` starts as
// zeros, one for each record.
static void check_cycles(const RecordLinker *linker, uint32_t *reached_from) {
    for (uint32_t start = 0; start < linker->file->records.count; start++) {
        uint32_t at = start;
        for (; at != NONE && !reached_from[at];
             at = placed_as(linker, linker->records[at].parent)) {
            reached_from[at] = start + 1;
        }
        if (at != NONE && reached_from[at] == start + 1) {
            const Record *record = &linker->records[at];
            Diag *diag =
                diag_add(linker->diags, CODE_PARENT_CYCLE, record->place,
                         "the object with fileID %" PRId64 " is its own ancestor", record->id);
            diag->related = linker->records[record->parent].place;
            diag->hint = "give it, or one above it, another m_Father";
        }
    }
}

void unity_file_link(UnityFile *file, Diags *diags) {
    Heap *heap = file->by_id.heap;
    uint32_t count = (uint32_t)file->records.count;
    RecordLinker linker = {.file = file,
                           .records = file->records.items,
                           .diags = diags,
                           .ranks = HEAP_NEW(heap, SiblingRank, count)};
    for (uint32_t i = 0; i < count; i++) {
        link_record(&linker, &linker.records[i]);
        int64_t order = yaml_integer_or(root_order(&linker.records[i]), -1);
        linker.ranks[i] = (SiblingRank){.basis = order < 0 ? RANK_NEITHER : RANK_NUMBERED,
                                        .number = MAX(order, 0),
                                        .record = i};
    }
    for (uint32_t i = 0; i < count; i++) {
        rank_members(&linker, i);
    }
    check_transforms(&linker, HEAP_NEW(heap, bool, count));
    check_cycles(&linker, HEAP_NEW(heap, uint32_t, count));
    qsort(linker.ranks, count, sizeof(SiblingRank), by_rank);
    for (uint32_t i = 0; i < count; i++) {
        const Record *record = &linker.records[linker.ranks[i].record];
        if (record->kind == RECORD_INSTANCE || record->object != NONE) {
            array_push(heap, &file->attach_order, linker.ranks[i].record);
        }
    }
    heap_free(heap, linker.ranks);
}
