// Finding entities by what a person types.
#ifndef BAKE_REVIEW_EXPLAIN_SEARCH_H
#define BAKE_REVIEW_EXPLAIN_SEARCH_H

#include "bakers/baking.h"

// The one entity that `name` is a reference to. Failing that, in order, each whose id it is, or
// whose path holds it, in any letter case, and reaches into the entity's own name with it.
Indices search_entities(const Baking *baking, const char *name, Heap *heap);
// Reports that `name` matches nothing, with the nearest name that would.
void report_no_match(const Baking *baking, const char *name, Diags *diags);

#endif
