// A schema's types in the form that a blob has them, with no world to go with them.
#ifndef BAKE_EMIT_SCHEMA_TYPES_H
#define BAKE_EMIT_SCHEMA_TYPES_H

#include "world/schema.h"

// All of a finished schema's types, each at its Type.index. Only the calls of bake/blob.h that are
// about types work on the result.
bake_blob schema_describe(const Schema *schema, Heap *heap);

#endif
