// Finding entities by what a person types.
#ifndef BAKE_REVIEW_EXPLAIN_SEARCH_H
#define BAKE_REVIEW_EXPLAIN_SEARCH_H

#include "baking/result.h"

// If `name` is a reference to an entity, that entity alone. Otherwise, in order, each entity whose
// name or id is `name`, or whose path contains `name` in any letter case. A match in a path must
// overlap the entity's own name, so that an entity's descendants do not all match with it.
Indices search_entities(const BakeResult *result, const char *name, Interner *interner, Heap *heap);
// Reports that `name` matches nothing, with the nearest name that would.
void report_no_match(const BakeResult *result, const char *name, Interner *interner, Diags *diags);
// The entity that a reference from outside the scene names, or NONE.
uint32_t search_exactly(const BakeResult *result, const char *name, Interner *interner, Heap *heap);

#endif
