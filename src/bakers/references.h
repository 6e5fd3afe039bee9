// References from one entity to another, once the world exists.
#ifndef BAKE_BAKERS_REFERENCES_H
#define BAKE_BAKERS_REFERENCES_H

#include "baking/baking.h"
#include "baking/keys.h"
#include "scene/reference.h"

// Finds the entities that references name. Each thread needs its own.
typedef struct EntityFinder {
    const BakeResult *result;
    Finder objects;
    ChildFinder entities;
    KeyWalk *keys; // null until it is first needed
} EntityFinder;

EntityFinder entity_finder_start(const BakeResult *result, Interner *interner, Heap *heap);
// The entity that `reference`, a string, names as seen from `from`, which may be NONE. If it names
// nothing, the result is NONE after an error. It is NONE with no error for a prefab that is defined
// but has no entity. `file` is from reference_file.
uint32_t entity_find(EntityFinder *finder, uint32_t from, const Value *reference, uint64_t file,
                     Diags *diags);
// The same with no diagnostic. `found` says how far the search came.
uint32_t entity_look_up(EntityFinder *finder, uint32_t from, const char *reference, uint64_t file,
                        Found *found);
uint64_t entity_key(EntityFinder *finder, uint32_t entity);

#endif
