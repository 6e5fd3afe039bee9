// What the parts of diff_snapshots share.
#ifndef BAKE_REVIEW_DIFF_DIFFER_H
#define BAKE_REVIEW_DIFF_DIFFER_H

#include "review/diff/diff.h"

// What is inherited, so that a change in it has its cause at the top. The tags are in Core's order.
typedef enum InheritedTags {
    HERITAGE_STATIC,
    HERITAGE_DISABLED,
    HERITAGE_PREFAB,
    HERITAGE_SECTION,
    HERITAGE_COUNT
} InheritedTags;

// For each new item, the causes that its descendants' changes may come from. NONE for none.
typedef struct Blame {
    uint32_t anchor; // the nearest item at or above it that has a pose on both sides
    uint32_t pose;
    uint32_t carriage; // the nearest that bears on who is carried
    uint32_t heritage[HERITAGE_COUNT];
    uint32_t own;   // one on itself that bears on its outcome
    uint32_t below; // one on a descendant, which may promote it or cease to
} Blame;

// The nearest items below one that have a pose on both sides.
typedef struct Witnesses {
    uint32_t first, last;
    uint32_t count; // of its children that have any
    bool any_still;
} Witnesses;

typedef struct Differ {
    Diff diff;
    Arena arena;
    double tolerance;
    Blame *blames;
    Witnesses *witnesses; // null unless a side is a blob
    uint32_t pair[2];     // the items being compared
    Text phrase, field, scratch;

    Heap *values_heap; // for parsed components, and emptied now and then
    Arena values_arena;
    Interner *interner;
    size_t parsed;
} Differ;

static inline const Item *differ_item(const Differ *differ, Side side) {
    return matching_item(&differ->diff.matching, side, differ->pair[side]);
}

static inline Blame *differ_blame(const Differ *differ) {
    return &differ->blames[differ->pair[NEW]];
}

// Adds a cause about the pair, taking and emptying `phrase`. Returns its index.
uint32_t differ_add_cause(Differ *differ, CauseKind kind);
// Adds an effect on the pair.
void differ_add_effect(Differ *differ, uint32_t cause, Consequence what);
// Keeps a copy of the text, and empties it.
const char *differ_keep(Differ *differ, Text *text);

void find_witnesses(Differ *differ);
void compare_poses(Differ *differ, bool reparented);
void compare_components(Differ *differ, bool in_both_blobs);
// For all pairs, once the other causes are known. `rules` is the cause for those, or NONE.
void compare_outcomes(Differ *differ, uint32_t rules);

#endif
