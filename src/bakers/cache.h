// Baker output that is kept from one pass of a live bake to the next.
//
// It is found by the content of an object's components, so it survives a file being read again.
// Each pass puts its definitions and new output in a heap of its own, a generation, which goes
// once nothing in it is in use.
#ifndef BAKE_BAKERS_CACHE_H
#define BAKE_BAKERS_CACHE_H

#include "bakers/output.h"

typedef struct BakerCache BakerCache;

typedef struct BakerCacheCounts {
    uint32_t objects;   // that have components
    uint32_t baked;     // the rest were reused
    bool shared_places; // places in the reused output may be another object's, or out of date
} BakerCacheCounts;

// It lasts as long as `heap`.
BakerCache *baker_cache_create(Heap *heap);
// Starts a pass, and returns the workers with which to read the definitions and make the
// archetypes. If the library's edition, types, bakers or targets or one of the plugins have
// changed, all the output so far is dropped. The passes must share a watching input cache.
Workers baker_cache_begin(BakerCache *cache, const Library *library, const Input *input,
                          const char *const *plugins, size_t plugin_count, const Workers *workers);
// As baker_run, but with output from an earlier pass where that still holds.
const ObjectOutput *baker_cache_run(BakerCache *cache, const World *world, bake_baker *baker,
                                    uint32_t object, Worker *worker);
// Of the pass under way; zeros if there is none.
BakerCacheCounts baker_cache_counts(const BakerCache *cache);
// Once the pass's world is gone: keeps its new output, and frees what it did not use.
void baker_cache_end(BakerCache *cache);
// Drops all output. Call it between passes.
void baker_cache_forget(BakerCache *cache);

#endif
