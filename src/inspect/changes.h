// What differs between two blobs, in brief. Entities are matched by key.
#ifndef BAKE_INSPECT_CHANGES_H
#define BAKE_INSPECT_CHANGES_H

#include "bake/blob.h"
#include "base/text.h"

typedef struct Changes {
    uint32_t added, removed, changed; // entities
} Changes;

// Appends a line, safe for a terminal, for each of the first `most_lines` entities that differ.
Changes changes_list(const bake_blob *old, const bake_blob *new, uint32_t most_lines, Text *lines);

#endif
