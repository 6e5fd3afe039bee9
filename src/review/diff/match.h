// Which object of one snapshot is which of another.
#ifndef BAKE_REVIEW_DIFF_MATCH_H
#define BAKE_REVIEW_DIFF_MATCH_H

#include "review/diff/snapshot.h"

typedef enum Side { OLD, NEW } Side;

typedef struct Matching {
    const Snapshot *sides[2];
    uint32_t *partners[2]; // for each item of a side, the other side's, or NONE
} Matching;

// By id, then by path, then by likeness, in linear time.
Matching match_snapshots(const Snapshot *old, const Snapshot *new, Heap *heap);

static inline const Item *matching_item(const Matching *matching, Side side, uint32_t index) {
    return &matching->sides[side]->items.items[index];
}

// The length of a label without its "#2".
size_t label_name_length(const char *label);

#endif
