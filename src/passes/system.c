#include "passes/system.h"

const char *const group_names[] = {"Pre", "Transform", "Baking", "Post", "Finish", NULL};

typedef struct Tour {
    bake_system *system;
    void (*visit_page)(Visit *visit, void *context);
    void *context;
    uint32_t *changed; // by page
    uint8_t *choices;  // by entity, if the bake is traced
} Tour;

static void take_page(void *context, size_t page, Worker *worker) {
    const Tour *tour = context;
    Baking *baking = tour->system->baking;
    Visit visit = {tour->system,
                   baking,
                   &baking->world,
                   worker,
                   page,
                   page_first(page),
                   page_end(&baking->world, page),
                   {0}};
    tour->visit_page(&visit, tour->context);
    uint32_t changed = 0;
    for (size_t i = 0; i < PAGE_ENTITIES; i++) {
        changed += visit.choices[i] != 0;
    }
    tour->changed[page] = changed;
    if (tour->choices) {
        memcpy(tour->choices + visit.first, visit.choices, visit.end - visit.first);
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

void system_visit(bake_system *system, void (*visit_page)(Visit *visit, void *context),
                  void *context) {
    const Baking *baking = system->baking;
    Heap *heap = baking->workers->heap;
    Tour tour = {system, visit_page, context, HEAP_NEW(heap, uint32_t, baking->world.page_count),
                 baking->traced ? HEAP_NEW(heap, uint8_t, baking->world.count) : NULL};
    workers_run(baking->workers, baking->world.page_count, take_page, &tour);
    for (uint32_t page = 0; !tour.choices && page < baking->world.page_count; page++) {
        system->changed += tour.changed[page];
    }
    for (uint32_t entity = 0; tour.choices && entity < baking->world.count; entity++) {
        if (tour.choices[entity]) {
            system_note_change(system, entity);
        }
    }
    heap_free(heap, tour.changed);
    heap_free(heap, tour.choices);
}
