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
    Census census = {0};
    for (uint32_t i = 0; i < blob->section_count; i++) {
        const bake_section *section = bake_blob_section(blob, i);
        census.moving += (uint32_t)section->movers.count;
        for (uint64_t j = 0; j < section->tables.count; j++) {
            const bake_table *table = &bake_section_tables(section)[j];
            CensusArchetype archetype = {bake_table_columns(section, table), table->column_count,
                                         table->row_count, 0};
            for (uint32_t k = 0; k < table->column_count; k++) {
                uint64_t bytes = (uint64_t)archetype.columns[k].stride * table->row_count;
                archetype.bytes += bytes;
                census.transform_bytes +=
                    type_is_transform(blob, archetype.columns[k].type) ? bytes : 0;
            }
            array_push(heap, &census.archetypes, archetype);
        }
    }
    array_sort(&census.archetypes, by_types);
    CensusArchetype *items = census.archetypes.items;
    size_t kept = 0;
    for (size_t i = 0; i < census.archetypes.count; i++) {
        if (kept && by_types(&items[kept - 1], &items[i]) == 0) {
            items[kept - 1].entities += items[i].entities;
            items[kept - 1].bytes += items[i].bytes;
        } else {
            items[kept++] = items[i];
        }
    }
    census.archetypes.count = kept;
    return census;
}

// A counting sort, which gives every entity a place even if a damaged blob gives two the same.
bake_entity *blob_authored_order(const bake_blob *blob, Heap *heap) {
    uint32_t count = blob->header->entity_count;
    bake_entity *order = HEAP_NEW(heap, bake_entity, count);
    uint32_t *starts = HEAP_NEW(heap, uint32_t, (size_t)count + 1);
    for (int placing = 0; placing < 2; placing++) {
        for (uint32_t i = 0; i < blob->section_count; i++) {
            const bake_section *section = bake_blob_section(blob, i);
            for (bake_entity entity = section->first_entity;
                 entity - section->first_entity < section->entity_count; entity++) {
                uint32_t place = bake_section_authored_order(section, entity);
                if (placing) {
                    order[starts[place]++] = entity;
                } else {
                    starts[place + 1]++;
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
