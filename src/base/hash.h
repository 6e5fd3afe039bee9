// XXH3, compiled in place: most inputs are short names, for which a call would be half the cost.
#ifndef BAKE_BASE_HASH_H
#define BAKE_BASE_HASH_H

#include <string.h>

#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

#include "base/common.h"

static inline uint64_t hash_bytes(const void *data, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(data, size, seed);
}

static inline uint64_t hash_text(const char *text, uint64_t seed) {
    return hash_bytes(text, strlen(text), seed);
}

#endif
