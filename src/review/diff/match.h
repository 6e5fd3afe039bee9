// Finds which object of the old snapshot is which object of the new one.
#ifndef BAKE_REVIEW_DIFF_MATCH_H
#define BAKE_REVIEW_DIFF_MATCH_H

#include "compare/compare.h"
#include "review/diff/snapshot.h"

typedef struct Matching {
    const Snapshot *sides[2];
    uint32_t *partners[2]; // for each item of a side, the matching item of the other side, or NONE
} Matching;

// Matches objects by id, then by path, then by likeness, in linear time.
Matching match_snapshots(const Snapshot *old, const Snapshot *new, Heap *heap);

static inline const Item *matching_item(const Matching *matching, Side side, uint32_t index) {
    assert(index < matching->sides[side]->items.count);
    return &matching->sides[side]->items.items[index];
}

// The length of a label without its ordinal, such as "#2".
size_t label_name_length(const char *label);

#endif
