// Causes arranged for reading, each with its effects grouped by consequence.
#ifndef BAKE_REVIEW_DIFF_GROUPS_H
#define BAKE_REVIEW_DIFF_GROUPS_H

#include "review/diff/diff.h"

typedef ARRAY(const ObjectPath *) ObjectPaths;

// The effects under one heading that have the same consequence.
typedef struct EffectGroup {
    Consequence what;
    ObjectPaths objects;
    uint32_t order; // in which the groups were met
} EffectGroup;

// One cause, or many that are alike.
typedef struct Heading {
    const Cause *cause;        // the first
    ObjectPaths objects;       // one for each cause; null for one that is about no object
    ARRAY(EffectGroup) groups; // the largest first, and those that are `on_itself` last
} Heading;

typedef ARRAY(Heading) Headings;

// With `fold`, causes that read the same share one heading, if there are enough of them.
Headings causes_outline(const Causes *causes, bool fold, Heap *heap);

// Appends what follows the object's path in the cause's sentence, with quote marks.
void cause_add_predicate(const Cause *cause, Text *text);
// Appends "loses Parent" for one object and "lose Parent" for more.
void consequence_describe(Consequence what, bool many, Text *text);
// Appends the names of the components in a set of CORE_BITs. The last two are separated by `last`,
// and any others by `between`.
void put_core_names(unsigned bits, const char *between, const char *last, Text *text);

#endif
