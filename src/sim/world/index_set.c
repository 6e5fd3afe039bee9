#include "sim/world/index_set.h"

void index_set_add(Heap *heap, IndexSet *set, uint32_t index) {
    assert(index != NONE);
    for (size_t level = 0; level < INDEX_SET_LEVELS; level++, index /= 64) {
        while (set->levels[level].count <= index / 64) {
            array_push(heap, &set->levels[level], 0);
        }
        uint64_t before = set->levels[level].items[index / 64];
        set->levels[level].items[index / 64] = before | (uint64_t)1 << index % 64;
        if (before) {
            return;
        }
    }
}

void index_set_remove(IndexSet *set, uint32_t index) {
    if (!index_set_has(set, index)) {
        return;
    }
    for (size_t level = 0; level < INDEX_SET_LEVELS; level++, index /= 64) {
        uint64_t *word = &set->levels[level].items[index / 64];
        *word &= ~((uint64_t)1 << index % 64);
        if (*word) {
            return;
        }
    }
}

// Goes up to the first level that has a later bit in the same word, and then down from that bit.
uint32_t index_set_search(const IndexSet *set, uint32_t from) {
    for (size_t level = 0; level < INDEX_SET_LEVELS && from / 64 < set->levels[level].count;
         level++, from = from / 64 + 1) {
        uint64_t later = set->levels[level].items[from / 64] >> from % 64;
        if (later) {
            uint32_t index = from + (uint32_t)__builtin_ctzll(later);
            while (level-- > 0) {
                index = index * 64 + (uint32_t)__builtin_ctzll(set->levels[level].items[index]);
            }
            return index;
        }
    }
    return NONE;
}
