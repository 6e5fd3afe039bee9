// Writes the C header of `bake header`, which has a struct for each of a blob's component types.
#ifndef BAKE_INSPECT_HEADER_H
#define BAKE_INSPECT_HEADER_H

#include "bake/blob.h"
#include "base/text.h"
#include "world/schema.h"

// Appends a header for the blob's types. Every name that the header defines starts with `prefix`,
// which is empty or a C identifier. A blob has no defaults, so the tables for bake/runtime.h need
// the `schema` that its types were made from, and are left out if that is null.
void header_write(const bake_blob *types, const Schema *schema, const char *prefix, Text *text);

#endif
