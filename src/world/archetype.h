// Archetypes: sets of types. Two are equal exactly when their pointers are.
#ifndef BAKE_WORLD_ARCHETYPE_H
#define BAKE_WORLD_ARCHETYPE_H

#include "world/type.h"

typedef struct Archetype {
    uint32_t id; // depends on thread timing, so never sort by it
    uint32_t count;
    unsigned core_bits;
    unsigned holds;
    uint64_t signature;  // its types' type_signature, ORed
    const Type *types[]; // by index
} Archetype;

// Three bits of 64. An archetype whose signature lacks one of them cannot have the type.
static inline uint64_t type_signature(const Type *type) {
    uint64_t mixed = (type->index + 1) * 0x9E3779B97F4A7C15U;
    return (uint64_t)1 << (mixed >> 58) | (uint64_t)1 << (mixed >> 52 & 63) |
           (uint64_t)1 << (mixed >> 46 & 63);
}

// The archetypes of one schema, shared by all threads.
typedef struct Archetypes Archetypes;

Archetypes *archetypes_create(Heap *heap, unsigned thread_count);
// `types` is in order of index, with no repeats.
__attribute__((returns_nonnull)) const Archetype *
archetype_of(Archetypes *archetypes, unsigned thread, const Type *const *types, uint32_t count);
// An order that depends only on the types.
int archetype_compare(const Archetype *a, const Archetype *b);

// Where the type is among `types`, or NONE.
static inline uint32_t archetype_column(const Archetype *archetype, const Type *type) {
    uint32_t low = 0;
    for (uint32_t high = archetype->count; high - low > 8;) {
        uint32_t middle = (low + high) / 2;
        if (archetype->types[middle]->index <= type->index) {
            low = middle;
        } else {
            high = middle;
        }
    }
    for (uint32_t i = low; i < archetype->count && i <= low + 8; i++) {
        if (archetype->types[i] == type) {
            return i;
        }
    }
    return NONE;
}

static inline bool archetype_has(const Archetype *archetype, const Type *type) {
    return archetype_column(archetype, type) != NONE;
}

#endif
