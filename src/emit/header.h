// C structs for components.
#ifndef BAKE_EMIT_HEADER_H
#define BAKE_EMIT_HEADER_H

#include "world/schema.h"

// All of a finished schema's types as a blob would describe them, each at its Type.index. Only the
// calls of bake/blob.h that are about types work on the result.
bake_blob schema_describe(const Schema *schema, Heap *heap);

// Appends a header for the blob's types. `prefix` starts each name that it defines: it is empty or
// a C identifier.
void header_write(const bake_blob *types, const char *prefix, Text *text);

#endif
