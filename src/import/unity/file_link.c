// Who is whose parent and owner within one file, and in what order.
#include <inttypes.h>

#include "import/unity/file.h"

// Siblings go by the list that names them, else by m_RootOrder, else as they come in the file.
typedef struct Rank {
    enum { RANK_LISTED, RANK_NUMBERED, RANK_NEITHER } basis;
    int64_t number;
    uint32_t record;
} Rank;

typedef struct Linker {
    UnityFile *file;
    Record *records;
    Diags *diags;
    Rank *ranks;
    int64_t listed;
    bool has_roots;
} Linker;

static void report_broken(const Linker *linker, Place place, const char *message) {
    diag_add(linker->diags, CODE_BROKEN_LINK, place, "%s", message)->hint = DAMAGE_HINT;
}

// The record that a link names. NONE if it is null or, after a diagnostic, broken.
static uint32_t follow(const Linker *linker, const Yaml *value, const char *what) {
    Link link = {0};
    if (value && !yaml_link(value, &link)) {
        diag_add(linker->diags, CODE_BAD_UNITY, value->place, "%s must be a reference", what)
            ->hint = "one reads {fileID: 400000}";
    }
    uint32_t record = link.id ? map_index(&linker->file->by_id, (uint64_t)link.id) : NONE;
    if (link.id && record == NONE) {
        report_broken(
            linker, value->place,
            arena_format(linker->diags->arena, "%s names an object that is not in the file", what));
    }
    return record;
}

static uint32_t follow_to(const Linker *linker, const Yaml *value, UnityClass wanted) {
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

// Unity 4, and later ones for an instance that has lost its prefab, write all of its objects out.
static void retire_written_out_instance(const Linker *linker, const Record *transform) {
    int64_t id = yaml_link_id(instance_link(transform));
    uint32_t instance = id ? map_index(&linker->file->by_id, (uint64_t)id) : NONE;
    if (instance != NONE && linker->records[instance].kind == RECORD_INSTANCE &&
        yaml_link_id(record_original(transform))) {
        linker->records[instance].kind = RECORD_BOOKKEEPING;
    }
}

static void link_record(const Linker *linker, Record *record) {
    if (record->kind == RECORD_STRIPPED) {
        record->instance = follow_to(linker, instance_link(record), CLASS_PREFAB_INSTANCE);
    } else if (record->kind == RECORD_INSTANCE) {
        record->parent =
            follow_to(linker, instance_changes(record, "m_TransformParent"), CLASS_TRANSFORM);
    } else if (record->kind == RECORD_TRANSFORM || record->kind == RECORD_COMPONENT) {
        const Yaml *owner = yaml_get(&record->fields, "m_GameObject");
        record->object = follow_to(linker, owner, CLASS_GAME_OBJECT);
        if (!yaml_link_id(owner)) {
            report_broken(linker, record->place, "the transform is on no GameObject");
        }
    }
    if (record->kind == RECORD_TRANSFORM) {
        record->parent = follow_to(linker, yaml_get(&record->fields, "m_Father"), CLASS_TRANSFORM);
        retire_written_out_instance(linker, record);
    }
}

// A stripped record takes its place in the tree through its instance.
static uint32_t placed_as(const Linker *linker, uint32_t record) {
    return record != NONE && linker->records[record].kind == RECORD_STRIPPED
               ? linker->records[record].instance
               : record;
}

static void rank_as_listed(Linker *linker, uint32_t record) {
    if (record != NONE) {
        linker->ranks[record] = (Rank){RANK_LISTED, linker->listed++, record};
    }
}

static void rank_children(Linker *linker, const Yaml *list, uint32_t parent) {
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

// An item is `component: {fileID: 1}`, with the class's number as its key before Unity 5.5.
static void rank_components(Linker *linker, const Yaml *list) {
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

static void rank_additions(Linker *linker, const Yaml *list) {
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

// SceneRoots comes last, so this is all that shows of a cut between its lines.
static void check_roots_listed(const Linker *linker, const Record *roots) {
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

static void rank_members(Linker *linker, uint32_t index) {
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

// An instance may also have leftover m_RootOrders for inner objects. Its root's is told by its
// place among the pose overrides that Unity writes for every root.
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
    const Rank *a = left;
    const Rank *b = right;
    int order = compare_u64(a->basis, b->basis);
    order = order ? order : (a->number > b->number) - (a->number < b->number);
    return order ? order : compare_u64(a->record, b->record);
}

static void check_transforms(const Linker *linker, uint8_t *counts) {
    size_t count = linker->file->records.count;
    for (size_t i = 0; i < count; i++) {
        Record *record = &linker->records[i];
        if (record->kind != RECORD_TRANSFORM || record->object == NONE) {
            continue;
        }
        if (counts[record->object] || linker->records[record->object].kind != RECORD_OBJECT) {
            report_broken(linker, record->place, "the GameObject already has a transform");
            record->object = NONE;
        } else {
            counts[record->object] = 1;
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (linker->records[i].kind == RECORD_OBJECT && !counts[i]) {
            report_broken(linker, linker->records[i].place, "the GameObject has no transform");
        }
    }
}

static void check_cycles(const Linker *linker, uint32_t *reached_from) {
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
    Linker linker = {file, file->records.items, diags, HEAP_NEW(heap, Rank, count), 0, false};
    for (uint32_t i = 0; i < count; i++) {
        link_record(&linker, &linker.records[i]);
        int64_t order = yaml_integer_or(root_order(&linker.records[i]), -1);
        linker.ranks[i] = (Rank){order < 0 ? RANK_NEITHER : RANK_NUMBERED, MAX(order, 0), i};
    }
    for (uint32_t i = 0; i < count; i++) {
        rank_members(&linker, i);
    }
    check_transforms(&linker, HEAP_NEW(heap, uint8_t, count));
    check_cycles(&linker, HEAP_NEW(heap, uint32_t, count));
    qsort(linker.ranks, count, sizeof(Rank), by_rank);
    for (uint32_t i = 0; i < count; i++) {
        const Record *record = &linker.records[linker.ranks[i].record];
        if (record->kind == RECORD_INSTANCE || record->object != NONE) {
            array_push(heap, &file->attach_order, linker.ranks[i].record);
        }
    }
    heap_free(heap, linker.ranks);
}
