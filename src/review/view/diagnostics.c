// The diagnostics, each tied to its object if it has one, and the files that places are in.
#include "review/view/view.h"

// NONE if no object has this path.
static uint32_t find_by_path(View *view, const char *path, ChildFinder *finder) {
    const BakeResult *result = &view->job->result;
    uint32_t entity = NONE;
    PathStep step;
    while (path_next(&path, workers_main(&view->job->workers).interner, &view->words, &step)) {
        entity = step.kind == STEP_LABEL
                     ? tree_find_child(&result->world->tree, finder, entity, step.label)
                     : NONE;
        if (entity == NONE) {
            break;
        }
    }
    view->words.length = 0;
    return entity;
}

// What is found while a file is being read has no entity yet, but may have a path.
static void attach_by_path(View *view) {
    const Diags *diags = &view->job->diags;
    ChildFinder finder = {.index.heap = view->heap};
    Text path = {.heap = view->heap};
    for (size_t i = 0; i < diags->list.count; i++) {
        DiagnosticTarget *target = view_diagnostic_target(view, i);
        path.length = 0;
        if (target->object == NONE && diag_add_path(&diags->list.items[i], &path)) {
            target->object = find_by_path(view, text_string(&path), &finder);
        }
    }
}

typedef struct PlacedEntity {
    uint64_t place; // the source and the offset
    uint32_t entity;
} PlacedEntity;

// Among entities at one place the first sorts last, so that find_by_place picks it.
static int by_place(const void *left, const void *right) {
    const PlacedEntity *a = left;
    const PlacedEntity *b = right;
    return a->place != b->place ? compare_u64(a->place, b->place)
                                : compare_u64(b->entity, a->entity);
}

static PlacedEntity *sort_by_place(const BakeResult *result, Heap *heap) {
    PlacedEntity *placed = HEAP_NEW(heap, PlacedEntity, result->world->count + 1);
    for (uint32_t entity = 0; entity < result->world->count; entity++) {
        Place place = result_node(result, entity)->place;
        placed[entity] = (PlacedEntity){map_pair(place.source, place.offset), entity};
    }
    qsort(placed, result->world->count, sizeof *placed, by_place);
    return placed;
}

// The object that starts last in the same file, but not after `place`. NONE if there is none.
static uint32_t find_by_place(const PlacedEntity *placed, size_t count, Place place) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = (low + high) / 2;
        if (placed[middle].place <= map_pair(place.source, place.offset)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low && placed[low - 1].place >> 32 == place.source ? placed[low - 1].entity : NONE;
}

// A Unity instance that cannot be expanded is reported before it has a path, and becomes one
// object.
static void attach_to_unexpanded_instances(View *view) {
    const Job *job = view->job;
    const PlacedEntity *placed = NULL;
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        if ((diag->code == CODE_MISSING_PREFAB || diag->code == CODE_MODEL_INSTANCE) &&
            view_diagnostic_target(view, i)->object == NONE) {
            placed = placed ? placed : sort_by_place(&job->result, view->heap);
            view_diagnostic_target(view, i)->object =
                find_by_place(placed, job->result.world->count, diag->place);
        }
    }
}

// Stores the parts that repeats of a diagnostic have in common, once, and returns their index.
static uint32_t intern_wording(View *view, const Diag *diag) {
    text_char(&view->draft, '[');
    item_string(&view->draft, severity_names[diag->severity]);
    item_string(&view->draft, diag_code_name(diag));
    item_string(&view->draft, diag->message);
    item_string(&view->draft, diag->hint);
    list_close(&view->draft, ']');
    return view_intern(view);
}

void view_add_diagnostics(View *view) {
    const Job *job = view->job;
    Text items = {.heap = view->heap};
    attach_by_path(view);
    attach_to_unexpanded_instances(view);
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        if (diag->severity != SEVERITY_OFF) {
            item_index(&items, intern_wording(view, diag));
            item_index(&items, view_diagnostic_target(view, i)->object);
            item_index(&items, view_diagnostic_target(view, i)->tick);
            item_place(view, &items, diag->place);
        }
    }
    view_add_column(view, "diagnostics", &items);
    item_string(&items, NULL); // sources are numbered from 1
    for (uint32_t number = 1; number <= *job->sources.last_number; number++) {
        const Source *source = sources_at(&job->sources, (Place){.source = number});
        item_string(&items, source ? source->path : NULL);
    }
    view_add_column(view, "files", &items);
}
