// A hash map from 64-bit keys to an index or a pointer. Start one with `(Map){.heap = heap}`.
// It cannot be iterated, so its order never reaches an output.
#ifndef BAKE_BASE_MAP_H
#define BAKE_BASE_MAP_H

#include "base/heap.h"

typedef union MapValue {
    uint64_t index;
    void *pointer;
    const void *constant;
} MapValue;

typedef struct MapEntry {
    uint64_t key; // stored plus one, so that 0 marks a free entry
    MapValue value;
} MapEntry;

typedef struct Map {
    Heap *heap;
    MapEntry *entries;
    size_t count, capacity;
    bool has_last_key; // UINT64_MAX, which the entries cannot hold
    MapValue last_value;
} Map;

// Null if absent. The result lasts until the next map_insert.
MapValue *map_find(const Map *map, uint64_t key);
// The key's value, which is zero if `*added` (optional) comes back true.
MapValue *map_insert(Map *map, uint64_t key, bool *added);
// Makes room for `count` keys in all.
void map_reserve(Map *map, size_t count);
// Empties it and gives its memory back.
void map_clear(Map *map);

static inline void *map_pointer(const Map *map, uint64_t key) {
    const MapValue *value = map_find(map, key);
    return value ? value->pointer : NULL;
}

// NONE if absent.
static inline uint32_t map_index(const Map *map, uint64_t key) {
    const MapValue *value = map_find(map, key);
    return value ? (uint32_t)value->index : NONE;
}

static inline uint64_t map_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

#endif
