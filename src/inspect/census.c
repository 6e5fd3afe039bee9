#include "inspect/census.h"

#include "inspect/lookup.h"

static int by_types(const void *left, const void *right) {
    const CensusArchetype *a = left;
    const CensusArchetype *b = right;
    for (uint32_t i = 0; i < a->column_count && i < b->column_count; i++) {
        if (a->columns[i].type != b->columns[i].type) {
            return compare_u64(a->columns[i].type, b->columns[i].type);
        }
    }
    return compare_u64(a->column_count, b->column_count);
}

Census blob_census(const bake_blob *blob, Heap *heap) {
    Census totals = {0};
    for (uint32_t i = 0; i < blob->section_count; i++) {
        const bake_section *section = bake_blob_section(blob, i);
        totals.moving += (uint32_t)section->movers.count;
        for (uint64_t j = 0; j < section->tables.count; j++) {
            const bake_table *table = &bake_section_tables(section)[j];
            CensusArchetype archetype = {.columns = bake_table_columns(section, table),
                                         .column_count = table->column_count,
                                         .entities = table->row_count};
            for (uint32_t k = 0; k < table->column_count; k++) {
                uint64_t bytes = (uint64_t)archetype.columns[k].stride * table->row_count;
                archetype.bytes += bytes;
                totals.transform_bytes +=
                    transform_bit(blob_type_name(blob, archetype.columns[k].type)) ? bytes : 0;
            }
            array_push(heap, &totals.archetypes, archetype);
        }
    }
    // Each section has its own table for an archetype, so equal neighbours are merged.
    array_sort(&totals.archetypes, by_types);
    CensusArchetype *items = totals.archetypes.items;
    size_t kept = 0;
    for (size_t i = 0; i < totals.archetypes.count; i++) {
        if (kept && by_types(&items[kept - 1], &items[i]) == 0) {
            items[kept - 1].entities += items[i].entities;
            items[kept - 1].bytes += items[i].bytes;
        } else {
            items[kept++] = items[i];
        }
    }
    totals.archetypes.count = kept;
    return totals;
}

size_t census_find(const Census *census, const bake_column *columns, uint32_t column_count) {
    CensusArchetype wanted = {.columns = columns, .column_count = column_count};
    const CensusArchetype *found = bsearch(&wanted, census->archetypes.items,
                                           census->archetypes.count, sizeof wanted, by_types);
    assert(found);
    return (size_t)(found - census->archetypes.items);
}

// A counting sort, so that every entity is listed even if a damaged blob gives two the same rank.
// The first pass counts the entities of each rank, and the second places them.
bake_entity *blob_authored_order(const bake_blob *blob, Heap *heap) {
    uint32_t count = blob->header->entity_count;
    bake_entity *order = HEAP_NEW(heap, bake_entity, count);
    uint32_t *starts = HEAP_NEW(heap, uint32_t, (size_t)count + 1);
    for (int pass = 0; pass < 2; pass++) {
        bool placing = pass == 1;
        for (uint32_t i = 0; i < blob->section_count; i++) {
            const bake_section *section = bake_blob_section(blob, i);
            for (bake_entity entity = section->first_entity;
                 entity - section->first_entity < section->entity_count; entity++) {
                uint32_t rank = bake_section_authored_order(section, entity);
                assert(rank < count);
                if (placing) {
                    order[starts[rank]++] = entity;
                } else {
                    starts[rank + 1]++;
                }
            }
        }
        for (uint32_t i = 1; !placing && i < count; i++) {
            starts[i] += starts[i - 1];
        }
    }
    heap_free(heap, starts);
    return order;
}
