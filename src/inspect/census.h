// What a blob holds, added up over its sections, and the order in which its entities were authored.
#ifndef BAKE_INSPECT_CENSUS_H
#define BAKE_INSPECT_CENSUS_H

#include "bake/blob.h"
#include "base/array.h"

typedef struct CensusArchetype {
    // The columns of one of the archetype's tables. Only their `type` and `stride` hold for its
    // other tables too.
    const bake_column *columns;
    uint32_t column_count;
    uint32_t entities;
    uint64_t bytes; // of its components, without their strings and lists
} CensusArchetype;

typedef struct Census {
    ARRAY(CensusArchetype) archetypes; // sorted by their lists of types
    uint32_t moving;                   // how many entities can move
    uint64_t transform_bytes;          // of all transform components
} Census;

Census blob_census(const bake_blob *blob, Heap *heap);
// The index of the archetype of one of the blob's tables.
size_t census_find(const Census *census, const bake_column *columns, uint32_t column_count);
// Every entity of the blob in authored order, which is the order of a report.
bake_entity *blob_authored_order(const bake_blob *blob, Heap *heap);

#endif
