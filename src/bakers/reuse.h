// Baker output that is kept from one pass of a live bake to the next.
//
// It is found by the content of an object's components, so it survives a file being read again.
// Each pass puts its definitions and new output in a heap of its own, a generation, which goes
// once nothing in it is in use.
#ifndef BAKE_BAKERS_REUSE_H
#define BAKE_BAKERS_REUSE_H

#include "bakers/output.h"

typedef struct Reuse Reuse;

// The latest pass before which a file changed. Called on many threads.
typedef uint32_t FileAge(const void *context, const char *path);

typedef struct ReuseCounts {
    uint32_t objects;   // that have components
    uint32_t baked;     // the rest were reused
    bool shared_places; // places in the reused output may be another object's, or out of date
} ReuseCounts;

// Every pass must use the same interned strings, and this many threads.
Reuse *reuse_create(Heap *heap, unsigned thread_count, FileAge *file_age, const void *context);
// Starts a pass, and returns the crew with which to read the definitions and make the archetypes.
// Output from other `definitions`, a digest, is dropped.
Crew reuse_begin(Reuse *reuse, uint32_t pass, uint64_t definitions, const Crew *crew);
// As baker_run.
const Baked *reuse_run(Reuse *reuse, const World *world, bake_baker *baker, uint32_t object,
                       Worker *worker);
// Of the pass under way; zeros if there is none.
ReuseCounts reuse_counts(const Reuse *reuse);
// Once the pass's world is gone: keeps its new output, and frees what it did not use.
void reuse_end(Reuse *reuse);
// Between passes.
void reuse_forget(Reuse *reuse);

#endif
