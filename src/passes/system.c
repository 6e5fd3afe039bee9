#include "passes/system.h"

const char *const group_names[] = {"Pre", "Transform", "Baking", "Post", "Finish", NULL};

// What one visit of a page has changed.
typedef struct PageChanges {
    uint32_t count;
    uint32_t *entities; // if the bake is traced
} PageChanges;

// One call of system_visit_pages.
typedef struct PageVisits {
    bake_system *system;
    const Indices *pages;
    PageVisitor *visit_page;
    void *context;
    PageChanges *changes; // for each of `pages`
} PageVisits;

static uint32_t *list_changed(const PageVisit *visit, uint32_t count) {
    uint32_t *entities = HEAP_NEW(visit->baking->workers->heap, uint32_t, count);
    for (uint32_t i = 0, listed = 0; listed < count; i++) {
        entities[listed] = visit->first + i;
        listed += visit->choices[i] != 0;
    }
    return entities;
}

static void visit_one_page(void *context, size_t index, Worker *worker) {
    const PageVisits *visits = context;
    Baking *baking = visits->system->baking;
    size_t page = visits->pages ? visits->pages->items[index] : index;
    PageVisit visit = {.system = visits->system,
                       .baking = baking,
                       .world = &baking->world,
                       .worker = worker,
                       .page = page,
                       .first = page_first(page),
                       .end = page_end(&baking->world, page)};
    visits->visit_page(&visit, visits->context);
    uint16_t changed = 0;
    for (size_t i = 0; i < PAGE_ENTITIES; i++) {
        changed = (uint16_t)(changed + (visit.choices[i] != 0));
    }
    visits->changes[index] =
        (PageChanges){changed, baking->traced ? list_changed(&visit, changed) : NULL};
}

void system_note_change(bake_system *system, uint32_t entity) {
    Baking *baking = system->baking;
    system->changed++;
    if (baking->traced) {
        array_push(baking->workers->heap, &baking->result.entity_changes,
                   (EntityChange){entity, (uint32_t)baking->result.passes.count});
    }
}

void system_visit_pages(bake_system *system, const Indices *pages, PageVisitor *visit_page,
                        void *context) {
    const Baking *baking = system->baking;
    Heap *heap = baking->workers->heap;
    size_t count = pages ? pages->count : baking->world.page_count;
    PageVisits visits = {system, pages, visit_page, context, HEAP_NEW(heap, PageChanges, count)};
    workers_run(baking->workers, count, visit_one_page, &visits);
    for (const PageChanges *changes = visits.changes; changes < visits.changes + count; changes++) {
        system->changed += changes->entities ? 0 : changes->count;
        for (uint32_t i = 0; changes->entities && i < changes->count; i++) {
            system_note_change(system, changes->entities[i]);
        }
        heap_free(heap, changes->entities);
    }
    heap_free(heap, visits.changes);
}
