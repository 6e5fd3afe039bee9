#include "base/map.h"

// Where the search for a key starts, before it is cut down to the capacity.
static size_t first_position(uint64_t stored_key) {
    uint64_t mixed = (stored_key ^ stored_key >> 32) * 0x9E3779B97F4A7C15U;
    mixed = (mixed ^ mixed >> 29) * 0xBF58476D1CE4E5B9U;
    return mixed >> 32;
}

// The entry that holds the key, or else the free entry where the key belongs. The search ends
// because the table is never more than two thirds full.
static MapEntry *probe(const Map *map, uint64_t stored_key) {
    assert(stored_key != 0);
    assert(map->capacity > 0 && (map->capacity & (map->capacity - 1)) == 0);
    for (size_t at = first_position(stored_key);; at++) {
        MapEntry *entry = &map->entries[at & (map->capacity - 1)];
        if (entry->key == stored_key || entry->key == 0) {
            return entry;
        }
    }
}

MapValue *map_find(const Map *map, uint64_t key) {
    if (key == UINT64_MAX) {
        return map->has_max_key ? (MapValue *)&map->max_key_value : NULL;
    }
    MapEntry *entry = map->entries ? probe(map, key + 1) : NULL;
    return entry && entry->key ? &entry->value : NULL;
}

void map_prefetch(const Map *map, uint64_t key) {
    if (map->entries) {
        __builtin_prefetch(&map->entries[first_position(key + 1) & (map->capacity - 1)]);
    }
}

void map_reserve(Map *map, size_t count) {
    if (map->entries && count * 3 <= map->capacity * 2) {
        return;
    }
    Map grown = *map;
    grown.capacity = MAX(map->capacity, 16);
    while (count * 3 > grown.capacity * 2) {
        grown.capacity *= 2;
    }
    grown.entries = HEAP_NEW(map->heap, MapEntry, grown.capacity);
    for (size_t i = 0; map->entries && i < map->capacity; i++) {
        if (map->entries[i].key) {
            *probe(&grown, map->entries[i].key) = map->entries[i];
        }
    }
    heap_free(map->heap, map->entries);
    *map = grown;
}

MapValue *map_insert(Map *map, uint64_t key, bool *added) {
    bool is_new = !map->has_max_key;
    MapValue *value = &map->max_key_value;
    if (key == UINT64_MAX) {
        map->has_max_key = true;
    } else {
        map_reserve(map, map->count + 1);
        MapEntry *entry = probe(map, key + 1);
        is_new = entry->key == 0;
        entry->key = key + 1;
        value = &entry->value;
    }
    map->count += is_new;
    if (added) {
        *added = is_new;
    }
    return value;
}

void map_clear(Map *map) {
    heap_free(map->heap, map->entries);
    *map = (Map){.heap = map->heap};
}
