// Finding entities by what a person types.
#ifndef BAKE_REVIEW_EXPLAIN_SEARCH_H
#define BAKE_REVIEW_EXPLAIN_SEARCH_H

#include "baking/result.h"

// The one entity that `name` is a reference to. Failing that, in order, each whose id it is, or
// whose path holds it, in any letter case, and reaches into the entity's own name with it.
Indices search_entities(const BakeResult *result, const char *name, Interner *interner, Heap *heap);
// Reports that `name` matches nothing, with the nearest name that would.
void report_no_match(const BakeResult *result, const char *name, Interner *interner, Diags *diags);

#endif
