// A diff arranged for reading: the causes in the order of the scene, each with its effects grouped
// by consequence.
#ifndef BAKE_REVIEW_DIFF_GROUPS_H
#define BAKE_REVIEW_DIFF_GROUPS_H

#include "review/diff/diff.h"

// A linked list of causes or of effects, by index. The links are in Outline.next_cause or
// Outline.next_effect.
typedef struct IndexList {
    uint32_t first, last, count;
} IndexList;

// The effects under one heading that have the same consequence.
typedef struct EffectGroup {
    Consequence what;
    bool on_itself; // each effect is on the same object as its cause
    IndexList effects;
    uint32_t next; // the next group of the same heading, or NONE
} EffectGroup;

// One cause, or many that are alike.
typedef struct Heading {
    IndexList causes;
    // The groups come largest first, and those that are `on_itself` last.
    uint32_t first_group;
} Heading;

typedef struct Outline {
    ARRAY(Heading) headings;
    ARRAY(EffectGroup) groups;
    uint32_t *next_cause, *next_effect;
} Outline;

// With `fold`, causes that read the same share one heading, if there are enough of them.
Outline diff_outline(const Diff *diff, bool fold, Heap *heap);

// The side whose path names the cause's object.
Side cause_side(const Cause *cause);
// Appends "loses Parent" for one object and "lose Parent" for more.
void consequence_describe(Consequence what, bool many, Text *text);
// Appends the names of the components in a set of CORE_BITs. The last two are separated by `last`,
// and any others by `between`.
void put_core_names(unsigned bits, const char *between, const char *last, Text *text);

#endif
