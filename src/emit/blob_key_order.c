// Sorting a section's entities by key. Keys are evenly spread, so two counting sorts on their top
// bits leave next to nothing for an insertion sort to do. The first is shared among the threads,
// and makes buckets that fit the cache. The second sorts one bucket. A small section is sorted by
// one thread, beside other sections.
#include "emit/plan.h"

// An item of the sort is a key whose low INDEX_BITS are replaced by the entity's index in the
// section. A run is the entities that one task of the first counting sort takes.
enum { INDEX_BITS = 24, RUN_ENTITIES = 32768, BUCKET_ENTITIES = 4096, FINE_BITS = 13 };
static_assert(MAX_ENTITIES <= 1 << INDEX_BITS, "an index fits an item");

typedef struct KeySort {
    const BlobPlan *plan;
    const bake_section *section;
    const bake_entity_record *records;
    bake_entity *order;
    unsigned bucket_bits;
    size_t run_count;
    uint32_t *places; // by run, then by bucket: a count, then where its next item goes
    uint64_t *items;
} KeySort;

// Two shifts, so that `count` may be 0.
static size_t top_bits(uint64_t key, unsigned count) {
    return key >> 1 >> (63 - count);
}

static uint32_t index_of(uint64_t item) {
    return (uint32_t)(item & ((1U << INDEX_BITS) - 1));
}

static uint32_t run_end(const KeySort *sort, size_t run) {
    return (uint32_t)MIN((run + 1) * RUN_ENTITIES, sort->section->entity_count);
}

static void count_run(void *context, size_t run, unsigned thread) {
    const KeySort *sort = context;
    uint32_t *counts = sort->places + (run << sort->bucket_bits);
    (void)thread;
    for (size_t i = run * RUN_ENTITIES, end = run_end(sort, run); i < end; i++) {
        counts[top_bits(sort->records[i].key, sort->bucket_bits)]++;
    }
}

static void scatter_run(void *context, size_t run, unsigned thread) {
    const KeySort *sort = context;
    uint32_t *places = sort->places + (run << sort->bucket_bits);
    (void)thread;
    for (size_t i = run * RUN_ENTITIES, end = run_end(sort, run); i < end; i++) {
        uint64_t key = sort->records[i].key;
        sort->items[places[top_bits(key, sort->bucket_bits)]++] =
            key >> INDEX_BITS << INDEX_BITS | i;
    }
}

static bool goes_after(const KeySort *sort, uint64_t a, uint64_t b) {
    return (a ^ b) >> INDEX_BITS ? a > b
                                 : sort->records[index_of(a)].key > sort->records[index_of(b)].key;
}

static void check_distinct(const KeySort *sort, uint64_t a, uint64_t b, Diags *diags) {
    if ((a ^ b) >> INDEX_BITS || sort->records[index_of(a)].key != sort->records[index_of(b)].key) {
        return;
    }
    const BlobPlan *plan = sort->plan;
    const uint32_t *entities = plan->by_number + sort->section->first_entity;
    result_report(plan->result, diags, CODE_KEY_COLLISION, entities[index_of(b)],
                  "its key is the same as that of %s",
                  result_path(plan->result, entities[index_of(a)], diags->arena))
        ->hint = "rename one, or give it an id";
}

static void sort_bucket(void *context, size_t bucket, Worker *worker) {
    const KeySort *sort = context;
    Heap *heap = sort->plan->threads[worker->thread].arena.heap;
    const uint32_t *ends = sort->places + ((sort->run_count - 1) << sort->bucket_bits);
    uint32_t first = bucket ? ends[bucket - 1] : 0;
    uint32_t count = ends[bucket] - first;
    const uint64_t *items = sort->items + first;
    unsigned bits = MIN(FINE_BITS, 33 - (unsigned)__builtin_clz(count | 1));
    uint32_t *starts = HEAP_NEW(heap, uint32_t, ((size_t)1 << bits) + 1);
    uint64_t *sorted = heap_alloc(heap, count * sizeof *sorted);
    for (uint32_t i = 0; i < count; i++) {
        starts[top_bits(items[i] << sort->bucket_bits, bits) + 1]++;
    }
    for (size_t i = 1; i < (size_t)1 << bits; i++) {
        starts[i] += starts[i - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        sorted[starts[top_bits(items[i] << sort->bucket_bits, bits)]++] = items[i];
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t item = sorted[i];
        uint32_t at = i;
        for (; at > 0 && goes_after(sort, sorted[at - 1], item); at--) {
            sorted[at] = sorted[at - 1];
        }
        sorted[at] = item;
        if (at > 0) {
            check_distinct(sort, sorted[at - 1], item, worker->diags);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        sort->order[first + i] = sort->section->first_entity + index_of(sorted[i]);
    }
    heap_free(heap, starts);
    heap_free(heap, sorted);
}

// With a `worker`, the section must be one run, and that thread does it all.
static void sort_section(const BlobPlan *plan, const SectionPlan *section, Worker *worker) {
    const Workers *workers = plan->workers;
    const bake_section *header = &section->header;
    if (header->entity_count == 0) {
        return;
    }
    Heap *heap = plan->threads[worker ? worker->thread : 0].arena.heap;
    KeySort sort = {.plan = plan,
                    .section = header,
                    .records = section_at(plan, section, header->entities.offset),
                    .order = section_at(plan, section, header->key_order.offset),
                    .run_count = (header->entity_count + RUN_ENTITIES - 1) / RUN_ENTITIES,
                    .items = heap_alloc(heap, header->entity_count * sizeof(uint64_t))};
    while (header->entity_count >> sort.bucket_bits > BUCKET_ENTITIES) {
        sort.bucket_bits++;
    }
    size_t bucket_count = (size_t)1 << sort.bucket_bits;
    sort.places = HEAP_NEW(heap, uint32_t, sort.run_count * bucket_count);
    pool_run(workers->pool, sort.run_count, count_run, &sort);
    uint32_t next = 0;
    for (size_t bucket = 0; bucket < bucket_count; bucket++) {
        for (size_t run = 0; run < sort.run_count; run++) {
            uint32_t count = sort.places[run * bucket_count + bucket];
            sort.places[run * bucket_count + bucket] = next;
            next += count;
        }
    }
    assert(next == header->entity_count);
    pool_run(workers->pool, sort.run_count, scatter_run, &sort);
    for (size_t bucket = 0; worker && bucket < bucket_count; bucket++) {
        sort_bucket(&sort, bucket, worker);
    }
    if (!worker) {
        workers_run(workers, bucket_count, sort_bucket, &sort);
    }
    heap_free(heap, sort.places);
    heap_free(heap, sort.items);
}

static void sort_if_small(void *context, size_t index, Worker *worker) {
    const BlobPlan *plan = context;
    if (plan->sections.items[index].header.entity_count <= RUN_ENTITIES) {
        sort_section(plan, &plan->sections.items[index], worker);
    }
}

void write_key_orders(const BlobPlan *plan) {
    workers_run(plan->workers, plan->sections.count, sort_if_small, (void *)plan);
    for (size_t i = 0; i < plan->sections.count; i++) {
        if (plan->sections.items[i].header.entity_count > RUN_ENTITIES) {
            sort_section(plan, &plan->sections.items[i], NULL);
        }
    }
}
