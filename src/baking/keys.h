// Each entity's key: a hash of its id if it has one, or else of the way to it. bake-blob(5) has the
// rule.
#ifndef BAKE_BAKING_KEYS_H
#define BAKE_BAKING_KEYS_H

#include "baking/result.h"

typedef struct KeyLevel {
    uint32_t entity;
    uint64_t key;
    uint64_t below; // what the keys of its children with no id start from
} KeyLevel;

// The keys of one entity and its ancestors. For one thread, and fastest if entities come in order.
typedef struct KeyWalk {
    const BakeResult *result;
    bool starts_at_ids; // as in the Edition
    Text step;
    uint32_t depth;
    KeyLevel levels[MAX_TREE_DEPTH + 1];
} KeyWalk;

KeyWalk *key_walk_create(const BakeResult *result, Heap *heap);
uint64_t key_walk_to(KeyWalk *walk, uint32_t entity);

// The key of an object with this id. `instance` is the key of the instance that the id is local to,
// or 0 if there is none.
uint64_t key_of_id(uint64_t instance, const char *id, Text *scratch);

// The entity or ancestor that the key tells from its siblings only by its place among those of one
// name. NONE if there is none.
uint32_t key_find_numbered_step(const BakeResult *result, ChildFinder *finder, uint32_t entity);

#endif
