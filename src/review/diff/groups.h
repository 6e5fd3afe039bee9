// A diff arranged for reading: causes in the scene's order, each with its effects sorted into
// kinds.
#ifndef BAKE_REVIEW_DIFF_GROUPS_H
#define BAKE_REVIEW_DIFF_GROUPS_H

#include "review/diff/diff.h"

// Members of one of the diff's lists, chained through an array of the same length.
typedef struct Chain {
    uint32_t first, last, count;
} Chain;

typedef struct EffectGroup {
    Consequence what;
    bool on_itself;
    Chain effects;
    uint32_t next; // of the same heading
} EffectGroup;

// One cause, or many that are alike.
typedef struct Heading {
    Chain causes;
    uint32_t first_group; // the largest comes first
} Heading;

typedef struct Outline {
    ARRAY(Heading) headings;
    ARRAY(EffectGroup) groups;
    uint32_t *next_cause, *next_effect;
} Outline;

Outline diff_outline(const Diff *diff, bool fold, Heap *heap);

// The side whose path names the cause's object.
Side cause_side(const Cause *cause);
// Appends "loses Parent" for one object and "lose Parent" for more.
void consequence_describe(Consequence what, bool many, Text *text);
// Appends the names of some CORE_BITs, with `last` before the last and `between` before others.
void put_core_names(unsigned bits, const char *between, const char *last, Text *text);

#endif
