// Sorting the world's rows into sections, and numbering the entities.
#include "emit/plan.h"

enum { SECTION_SLOTS = 2 * PAGE_ENTITIES };

typedef struct RowSorter {
    const BlobPlan *plan;
    RowRanges *pages;
} RowSorter;

// Adds a range for each section that the table has rows of. `slots` is a hash table from a section
// to an index in `ranges`, plus one; what earlier tables left there counts as free.
static void split_table(const BlobPlan *plan, const Table *table, uint16_t *slots,
                        RowRanges *ranges, Arena *arena) {
    size_t first = ranges->count;
    uint32_t row_count = table->count;
    uint16_t range_of[PAGE_ENTITIES];
    for (uint32_t row = 0; row < row_count; row++) {
        uint32_t section = plan->world->sections[table->entities[row]];
        uint32_t at = section * 0x9E3779B1U >> 20;
        while (slots[at] > first && ranges->items[slots[at] - 1].section != section) {
            at = (at + 1) % SECTION_SLOTS;
        }
        if (slots[at] <= first) {
            array_push(arena->heap, ranges,
                       (RowRange){.table = table,
                                  .section = section,
                                  .first_entity = table->entities[row]});
            slots[at] = (uint16_t)ranges->count;
        }
        range_of[row] = (uint16_t)(slots[at] - 1);
        ranges->items[range_of[row]].count++;
    }
    if (ranges->count == first + 1) {
        return;
    }
    uint16_t *rows = arena_alloc(arena, row_count * sizeof *rows);
    for (size_t i = first; i < ranges->count; i++) {
        ranges->items[i].rows = rows;
        rows += ranges->items[i].count;
        ranges->items[i].count = 0; // counted again as its rows are filled in
    }
    for (uint32_t row = 0; row < row_count; row++) {
        RowRange *range = &ranges->items[range_of[row]];
        range->rows[range->count++] = (uint16_t)row;
    }
}

static void split_page(void *context, size_t page, unsigned thread) {
    static_assert(SECTION_SLOTS == 1 << (32 - 20), "the hash has as many bits as the slots need");
    const RowSorter *sorter = context;
    const BlobPlan *plan = sorter->plan;
    uint16_t slots[SECTION_SLOTS] = {0};
    Arena *arena = &plan->threads[thread].arena;
    RowRanges *ranges = &plan->threads[thread].ranges;
    ranges->count = 0;
    for (uint32_t i = 0; i < plan->world->pages[page].table_count; i++) {
        const Table *table = &plan->world->pages[page].tables[i];
        if (plan->world->sections) {
            split_table(plan, table, slots, ranges, arena);
        } else {
            array_push(arena->heap, ranges,
                       (RowRange){.table = table,
                                  .count = table->count,
                                  .first_entity = table->entities[0]});
        }
    }
    sorter->pages[page] =
        (RowRanges){.items = arena_copy(arena, ranges->items, ranges->count * sizeof(RowRange)),
                    .count = ranges->count};
}

static int by_id(const void *a, const void *b) {
    return compare_u64(((const SectionPlan *)a)->header.id, ((const SectionPlan *)b)->header.id);
}

static SectionPlan *section_with_id(BlobPlan *plan, uint32_t id) {
    bool added = false;
    MapValue *index = map_insert(&plan->section_indices, id, &added);
    if (added) {
        index->index = plan->sections.count;
        array_push(plan->scratch, &plan->sections, (SectionPlan){.header.id = id});
    }
    return &plan->sections.items[index->index];
}

void plan_rows(BlobPlan *plan) {
    uint32_t page_count = plan->world->page_count;
    RowSorter sorter = {plan, HEAP_NEW(plan->scratch, RowRanges, page_count)};
    pool_run(plan->workers->pool, page_count, split_page, &sorter);
    plan->section_indices.heap = plan->scratch;
    section_with_id(plan, 0);
    size_t range_count = 0;
    for (const RowRanges *page = sorter.pages; page < sorter.pages + page_count; page++) {
        for (size_t i = 0; i < page->count; i++, range_count++) {
            SectionPlan *section = section_with_id(plan, page->items[i].section);
            section->range_count++;
            section->header.entity_count += page->items[i].count;
        }
    }
    array_sort(&plan->sections, by_id);
    RowRange *ranges = heap_alloc(plan->scratch, range_count * sizeof *ranges);
    for (size_t i = 0; i < plan->sections.count; i++) {
        SectionPlan *section = &plan->sections.items[i];
        map_find(&plan->section_indices, section->header.id)->index = i;
        section->header.first_entity = plan->entity_count;
        plan->entity_count += section->header.entity_count;
        section->ranges = ranges;
        ranges += section->range_count;
        section->range_count = 0;
    }
    for (const RowRanges *page = sorter.pages; page < sorter.pages + page_count; page++) {
        for (size_t i = 0; i < page->count; i++) {
            uint32_t index = map_index(&plan->section_indices, page->items[i].section);
            SectionPlan *section = &plan->sections.items[index];
            section->ranges[section->range_count++] = page->items[i];
        }
    }
}

void plan_numbers(BlobPlan *plan) {
    const World *world = plan->world;
    size_t size = plan->entity_count * sizeof(uint32_t);
    uint32_t *taken = HEAP_NEW(plan->scratch, uint32_t, plan->sections.count);
    plan->by_number = heap_alloc(plan->scratch, size);
    plan->order = plan->sections.count > 1 ? heap_alloc(plan->scratch, size) : NULL;
    uint32_t kept = 0;
    uint32_t id = 0;
    uint32_t index = 0;
    for (uint32_t entity = 0; entity < world->count; entity++) {
        if (world->slots[entity].table == NO_TABLE) {
            plan->numbers[entity] = NONE;
            continue;
        }
        uint32_t number = kept++;
        if (plan->order) {
            index = world->sections[entity] == id
                        ? index
                        : map_index(&plan->section_indices, world->sections[entity]);
            id = world->sections[entity];
            number = plan->sections.items[index].header.first_entity + taken[index]++;
            plan->order[number] = kept - 1;
        }
        plan->numbers[entity] = number;
        plan->by_number[number] = entity;
    }
    assert(kept == plan->entity_count);
}
