// The one comparison of component values, for `bake diff` and `bake watch`. Members are paired by
// name and numbers compared by value, so the two sides need not have the same layout or format.
#ifndef BAKE_COMPARE_COMPARE_H
#define BAKE_COMPARE_COMPARE_H

#include "compare/datum.h"

typedef enum Side { OLD, NEW } Side;

// The two values of one component, field or item, and the way to them. One value may be absent.
typedef struct DatumPair {
    const struct DatumPair *outer; // null for a component
    const char *key;               // null for an item of a list
    uint32_t index;                // of an item
    Datum sides[2];
} DatumPair;

typedef void PairVisitor(void *context, const DatumPair *pair);

typedef struct Comparer {
    double tolerance; // for numbers, unless both are whole
    // Whether two references name the same object. It is also asked about two untyped strings that
    // differ, since those may be references.
    bool (*same_target)(void *context, const DatumPair *pair);
    void *context;
    Heap *heap; // for working memory
} Comparer;

bool pair_is_same(const Comparer *comparer, const DatumPair *pair);
// Visits each innermost value that differs. A vector counts as one value, as does a list whose
// length has changed.
void pair_find_differences(const Comparer *comparer, const DatumPair *pair, PairVisitor *visit);
// Visits each key that either of two objects has: the old one's in order, and then those that are
// new. An absent object counts as empty.
void pair_members(const DatumPair *objects, Heap *heap, PairVisitor *visit, void *context);

static inline bool pair_is_one_sided(const DatumPair *pair) {
    return datum_is_absent(pair->sides[OLD]) || datum_is_absent(pair->sides[NEW]);
}

// Appends the way to the pair, such as `Gun.muzzles[2].offset`. Without `indices` that would be
// `Gun.muzzles[].offset`.
void pair_add_name(const DatumPair *pair, bool indices, Text *text);

#endif
