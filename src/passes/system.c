#include "passes/system.h"

const char *const group_names[] = {"Pre", "Transform", "Baking", "Post", "Finish", NULL};

// One call of system_visit.
typedef struct PageVisits {
    bake_system *system;
    void (*visit_page)(PageVisit *visit, void *context);
    void *context;
    uint32_t *changed; // by page
    uint8_t *choices;  // by entity, if the bake is traced
} PageVisits;

static void visit_one_page(void *context, size_t page, Worker *worker) {
    const PageVisits *visits = context;
    Baking *baking = visits->system->baking;
    PageVisit visit = {.system = visits->system,
                       .baking = baking,
                       .world = &baking->world,
                       .worker = worker,
                       .page = page,
                       .first = page_first(page),
                       .end = page_end(&baking->world, page)};
    visits->visit_page(&visit, visits->context);
    uint32_t changed = 0;
    for (size_t i = 0; i < PAGE_ENTITIES; i++) {
        changed += visit.choices[i] != 0;
    }
    visits->changed[page] = changed;
    if (visits->choices) {
        memcpy(visits->choices + visit.first, visit.choices, visit.end - visit.first);
    }
}

void system_note_change(bake_system *system, uint32_t entity) {
    Baking *baking = system->baking;
    system->changed++;
    if (baking->traced) {
        array_push(baking->workers->heap, &baking->result.entity_changes,
                   (EntityChange){entity, (uint32_t)baking->result.passes.count});
    }
}

void system_visit(bake_system *system, void (*visit_page)(PageVisit *visit, void *context),
                  void *context) {
    const Baking *baking = system->baking;
    Heap *heap = baking->workers->heap;
    PageVisits visits = {.system = system,
                         .visit_page = visit_page,
                         .context = context,
                         .changed = HEAP_NEW(heap, uint32_t, baking->world.page_count),
                         .choices =
                             baking->traced ? HEAP_NEW(heap, uint8_t, baking->world.count) : NULL};
    workers_run(baking->workers, baking->world.page_count, visit_one_page, &visits);
    for (uint32_t page = 0; !visits.choices && page < baking->world.page_count; page++) {
        system->changed += visits.changed[page];
    }
    for (uint32_t entity = 0; visits.choices && entity < baking->world.count; entity++) {
        if (visits.choices[entity]) {
            system_note_change(system, entity);
        }
    }
    heap_free(heap, visits.changed);
    heap_free(heap, visits.choices);
}
