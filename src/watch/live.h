// A scene that is baked again and again, each time reusing what has not changed. Every pass gives
// the bytes that a clean bake would. Call these under a heap_guard.
#ifndef BAKE_WATCH_LIVE_H
#define BAKE_WATCH_LIVE_H

#include "bakers/cache.h"
#include "pipeline/job.h"
#include "watch/inputs.h"

typedef struct Live Live;

typedef struct LivePass {
    Job *job; // until live_rest
    Status status;
    uint32_t files, files_read;
    uint32_t objects, objects_baked; // of those that have components
} LivePass;

// It lasts as long as `heap`, and so must the strings.
Live *live_create(Heap *heap, const char *scene, const JobOptions *options);
// Changes that live_poll has not seen may be left for the next pass.
LivePass live_bake(Live *live);
// Ends the pass's job, and frees whatever is no longer needed.
void live_rest(Live *live);
// After live_rest: whether another pass is due.
bool live_poll(Live *live);
const Inputs *live_inputs(const Live *live);

// For a job with JobOptions.live.
Strings *live_strings(Live *live, unsigned thread_count);
const Document *live_load(Job *job, const char *path, Place named_at, bool is_main);
// The workers for the definitions of the job's library, which bakers' output points into.
Workers live_begin_bakers(Job *job, BakerCache **reuse);

#endif
