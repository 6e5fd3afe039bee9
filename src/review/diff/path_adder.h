// Adds items to a snapshot by their whole paths, as a report gives them.
#ifndef BAKE_REVIEW_DIFF_PATH_ADDER_H
#define BAKE_REVIEW_DIFF_PATH_ADDER_H

#include "review/diff/snapshot.h"

typedef struct AdderStep {
    uint64_t key;
    uint32_t item; // NONE until it has been looked up
    const char *text;
    size_t length;
} AdderStep;

// Start one with `(PathAdder){.snapshot = snapshot}`.
typedef struct PathAdder {
    Snapshot *snapshot;
    // The steps of the last path. Most of the next path is the same, and need not be looked up.
    AdderStep steps[MOST_PATH_STEPS];
    size_t depth;
    bool is_too_deep;
} PathAdder;

// Names the path for path_adder_reach, and starts to fetch the memory that it will need. The text
// must last until then.
void path_adder_set(PathAdder *adder, const char *path);
// The item with that path, which is added with its ancestors if need be. Returns NONE if the path
// is too deep.
uint32_t path_adder_reach(PathAdder *adder);

#endif
