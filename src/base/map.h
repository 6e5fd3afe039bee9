// A hash map from 64-bit keys to an index or a pointer. Start one with `(Map){.heap = heap}`. A map
// cannot be iterated, so the order of its entries never reaches an output.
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
    size_t count, capacity; // the capacity is 0 or a power of two
    // The key UINT64_MAX would be stored as 0, so it is kept outside the entries.
    bool has_max_key;
    MapValue max_key_value;
} Map;

// The key's value, or null if the key is absent. The pointer lasts until the next map_insert.
MapValue *map_find(const Map *map, uint64_t key);
// The key's value. An absent key is first added, with a value of zero. `added`, which may be null,
// is set to whether that happened.
MapValue *map_insert(Map *map, uint64_t key, bool *added);
// Starts to fetch the memory that a search for the key will read.
void map_prefetch(const Map *map, uint64_t key);
// Makes room for `count` keys in all.
void map_reserve(Map *map, size_t count);
// Removes every key and frees the entries. The map can be used again.
void map_clear(Map *map);

// The pointer stored for the key, or null if the key is absent.
static inline void *map_pointer(const Map *map, uint64_t key) {
    const MapValue *value = map_find(map, key);
    return value ? value->pointer : NULL;
}

// The index stored for the key, or NONE if the key is absent.
static inline uint32_t map_index(const Map *map, uint64_t key) {
    const MapValue *value = map_find(map, key);
    return value ? (uint32_t)value->index : NONE;
}

// Makes one key from two numbers.
static inline uint64_t map_pair(uint32_t high, uint32_t low) {
    return (uint64_t)high << 32 | low;
}

#endif
