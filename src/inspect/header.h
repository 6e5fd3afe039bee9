// C structs for components.
#ifndef BAKE_INSPECT_HEADER_H
#define BAKE_INSPECT_HEADER_H

#include "bake/blob.h"
#include "base/text.h"

// Appends a header for the blob's types. `prefix` starts each name that it defines: it is empty or
// a C identifier.
void header_write(const bake_blob *types, const char *prefix, Text *text);

#endif
