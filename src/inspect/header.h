// Writes the C header of `bake header`, which has a struct for each of a blob's component types.
#ifndef BAKE_INSPECT_HEADER_H
#define BAKE_INSPECT_HEADER_H

#include "bake/blob.h"
#include "base/text.h"

// Appends a header for the blob's types. Every name that the header defines starts with `prefix`,
// which is empty or a C identifier.
void header_write(const bake_blob *types, const char *prefix, Text *text);

#endif
