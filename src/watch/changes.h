// What differs between two blobs, in brief. Entities are matched by key.
#ifndef BAKE_WATCH_CHANGES_H
#define BAKE_WATCH_CHANGES_H

#include "bake/blob.h"
#include "base/text.h"

typedef struct Changes {
    uint32_t added, removed, changed; // counts of entities
} Changes;

// Counts the entities that differ, and appends a line for each of the first `most_lines` of them.
// The lines are safe to print on a terminal.
Changes changes_list(const bake_blob *old, const bake_blob *new, uint32_t most_lines, Text *lines);

#endif
