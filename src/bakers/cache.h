// Baker output that is kept from one pass of a live bake to the next.
//
// It is found by the content of an object's components, so it survives a file being read again.
// Each pass puts its definitions and new output in a heap of its own, a generation, which goes
// once nothing in it is in use.
#ifndef BAKE_BAKERS_CACHE_H
#define BAKE_BAKERS_CACHE_H

#include "bakers/output.h"

typedef struct BakerCache BakerCache;

// The latest pass before which a file changed. Called on many threads.
typedef uint32_t FileAge(const void *context, const char *path);

typedef struct BakerCacheCounts {
    uint32_t objects;   // that have components
    uint32_t baked;     // the rest were reused
    bool shared_places; // places in the reused output may be another object's, or out of date
} BakerCacheCounts;

// Every pass must use the same interned strings, and this many threads.
BakerCache *baker_cache_create(Heap *heap, unsigned thread_count, FileAge *file_age,
                               const void *context);
// Starts a pass, and returns the workers with which to read the definitions and make the
// archetypes. Output from other `definitions`, a digest, is dropped.
Workers baker_cache_begin(BakerCache *cache, uint32_t pass, uint64_t definitions,
                          const Workers *workers);
// As baker_run.
const Baked *baker_cache_run(BakerCache *cache, const World *world, bake_baker *baker,
                             uint32_t object, Worker *worker);
// Of the pass under way; zeros if there is none.
BakerCacheCounts baker_cache_counts(const BakerCache *cache);
// Once the pass's world is gone: keeps its new output, and frees what it did not use.
void baker_cache_end(BakerCache *cache);
// Between passes.
void baker_cache_forget(BakerCache *cache);

#endif
