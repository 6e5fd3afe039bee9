#include "world/archetype.h"

#include "os/os.h"

enum { RECENT_COUNT = 256 };

struct Archetypes {
    OsMutex lock;
    Arena arena;
    Map by_hash;
    const Archetype *(*recent)[RECENT_COUNT]; // for each thread, to spare it the lock
};

typedef struct Search {
    Archetypes *archetypes;
    const Type *const *types;
    uint32_t count;
    uint64_t hash;
    const Archetype *found;
} Search;

Archetypes *archetypes_create(Heap *heap, unsigned thread_count) {
    Archetypes *archetypes = HEAP_NEW(heap, Archetypes, 1);
    os_mutex_create(&archetypes->lock);
    archetypes->arena.heap = archetypes->by_hash.heap = heap;
    archetypes->recent = heap_zeroed(heap, thread_count, sizeof *archetypes->recent);
    return archetypes;
}

static bool is_sought(const Archetype *archetype, const Search *search) {
    if (!archetype || archetype->count != search->count) {
        return false;
    }
    for (uint32_t i = 0; i < search->count; i++) {
        if (archetype->types[i] != search->types[i]) {
            return false;
        }
    }
    return true;
}

static void find_or_make(void *context) {
    Search *search = context;
    Archetypes *archetypes = search->archetypes;
    uint64_t key = search->hash;
    for (; (search->found = map_pointer(&archetypes->by_hash, key)) != NULL; key++) {
        if (is_sought(search->found, search)) {
            return;
        }
    }
    Archetype *made =
        arena_zeroed(&archetypes->arena, sizeof *made + search->count * sizeof(Type *));
    made->id = (uint32_t)archetypes->by_hash.count;
    made->count = search->count;
    for (uint32_t i = 0; i < search->count; i++) {
        made->types[i] = search->types[i];
        made->core_bits |= search->types[i]->core_bit;
        made->holds |= search->types[i]->holds;
        made->signature |= type_signature(search->types[i]);
    }
    map_insert(&archetypes->by_hash, key, NULL)->pointer = made;
    search->found = made;
}

const Archetype *archetype_of(Archetypes *archetypes, unsigned thread, const Type *const *types,
                              uint32_t count) {
    Search search = {.archetypes = archetypes, .types = types, .count = count};
    for (uint32_t i = 0; i < count; i++) {
        assert(i == 0 || types[i - 1]->index < types[i]->index);
        search.hash = (search.hash + types[i]->index + 1) * 0x9E3779B97F4A7C15U;
        search.hash ^= search.hash >> 32;
    }
    const Archetype **recent = &archetypes->recent[thread][search.hash % RECENT_COUNT];
    if (is_sought(*recent, &search)) {
        return *recent;
    }
    os_lock(&archetypes->lock);
    heap_guard(find_or_make, &search);
    os_unlock(&archetypes->lock);
    if (!search.found || !is_sought(search.found, &search)) {
        heap_exhausted();
    }
    *recent = search.found;
    return search.found;
}

int archetype_compare(const Archetype *a, const Archetype *b) {
    for (uint32_t i = 0; i < a->count && i < b->count; i++) {
        if (a->types[i] != b->types[i]) {
            return compare_u64(a->types[i]->index, b->types[i]->index);
        }
    }
    return compare_u64(a->count, b->count);
}
