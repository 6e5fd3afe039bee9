// A scene that is baked again and again, each time reusing what has not changed. Every pass gives
// the bytes that a clean bake would. Call these under a heap_guard.
#ifndef BAKE_WATCH_LIVE_H
#define BAKE_WATCH_LIVE_H

#include "pipeline/job.h"

typedef struct Live Live;

typedef struct LivePass {
    Job *job; // until live_end_pass
    Status status;
    uint32_t files, files_read;      // the rest were reused
    uint32_t objects, objects_baked; // of those that have components
} LivePass;

// It lasts as long as `heap`, and so must `scene` and the strings in `options`.
Live *live_create(Heap *heap, const char *scene, const JobOptions *options);
// Changes that live_poll has not seen may be left for the next pass.
LivePass live_bake(Live *live);
// Ends the pass's job, and frees whatever is no longer needed.
void live_end_pass(Live *live);
// Between passes: looks at everything that the last pass read or looked for.
InputChange live_poll(Live *live);
const InputCache *live_inputs(const Live *live);

#endif
