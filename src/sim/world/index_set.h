// A set of small numbers that is read in rising order. Going through it costs what it holds,
// however large the numbers are, and it may be changed on the way. All zeros is an empty set.
#ifndef BAKE_SIM_WORLD_INDEX_SET_H
#define BAKE_SIM_WORLD_INDEX_SET_H

#include "base/array.h"

enum { INDEX_SET_LEVELS = 6 }; // enough for the last to be one word

// The first level has a bit for each number. Each other has a bit for each word of the level before
// it that is not zero.
typedef struct IndexSet {
    ARRAY(uint64_t) levels[INDEX_SET_LEVELS];
} IndexSet;

void index_set_add(Heap *heap, IndexSet *set, uint32_t index);
// Does nothing if the set lacks it.
void index_set_remove(IndexSet *set, uint32_t index);
// The slow path of index_set_next.
uint32_t index_set_search(const IndexSet *set, uint32_t from);

static inline void index_set_put(Heap *heap, IndexSet *set, uint32_t index, bool is_member) {
    if (is_member) {
        index_set_add(heap, set, index);
    } else {
        index_set_remove(set, index);
    }
}

static inline bool index_set_has(const IndexSet *set, uint32_t index) {
    return index / 64 < set->levels[0].count && set->levels[0].items[index / 64] >> index % 64 & 1;
}

// The least member that is `from` or more. NONE if there is none.
static inline uint32_t index_set_next(const IndexSet *set, uint32_t from) {
    return index_set_has(set, from) ? from : index_set_search(set, from);
}

// For the head of a `for` loop, in which `index` is each member in turn.
#define EACH_INDEX(index, set)               \
    uint32_t index = index_set_next(set, 0); \
    (index) != NONE;                         \
    (index) = index_set_next(set, (index) + 1)

#endif
