// What a blob holds, added up over its sections.
#ifndef BAKE_INSPECT_CENSUS_H
#define BAKE_INSPECT_CENSUS_H

#include "bake/blob.h"
#include "base/array.h"

typedef struct CensusArchetype {
    const bake_column *columns; // of one of its tables: only `type` and `stride` are for all
    uint32_t column_count;
    uint32_t entities;
    uint64_t bytes; // of its components, without their strings and lists
} CensusArchetype;

typedef struct Census {
    ARRAY(CensusArchetype) archetypes; // in order of their types
    uint32_t moving;                   // entities
    uint64_t transform_bytes;
} Census;

Census blob_census(const bake_blob *blob, Heap *heap);
// All of its entities in authored order, which is the report's.
bake_entity *blob_authored_order(const bake_blob *blob, Heap *heap);

#endif
