// The lists and strings that components own, which lie outside their columns.
#ifndef BAKE_INSPECT_OWNED_BYTES_H
#define BAKE_INSPECT_OWNED_BYTES_H

#include "inspect/census.h"

// For each archetype of the census, the bytes that each of its columns owns. A section stores a
// string once, so it counts for the first column that has it.
uint64_t *const *census_owned_bytes(const Census *census, const bake_blob *blob, Heap *heap);

#endif
