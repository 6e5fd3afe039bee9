#include "watch/live.h"

#include "bakers/cache.h"
#include "input/disk.h"

enum { SPARE_STRINGS = 16384 };

struct Live {
    Heap *heap;
    const char *scene;
    JobOptions options; // with the two caches
    Job *job;           // null between passes
};

Live *live_create(Heap *heap, const char *scene, const JobOptions *options) {
    Live *live = HEAP_NEW(heap, Live, 1);
    *live = (Live){.heap = heap, .scene = scene, .options = *options};
    live->options.input_cache = input_cache_create(
        heap, (InputCacheOptions){.watching = true, .spare_strings = SPARE_STRINGS});
    live->options.baker_cache = baker_cache_create(heap);
    return live;
}

static LivePass run_job(Live *live) {
    Job *job = live->job = job_create(live->heap, &live->options);
    LivePass pass = {.job = job, .status = job_bake(job, live->scene)};
    BakerCacheCounts counts = baker_cache_counts(live->options.baker_cache);
    pass.objects = counts.objects;
    pass.objects_baked = counts.baked;
    uint32_t round = cache_shared(live->options.input_cache)->round;
    for (size_t i = 0; i < job->sources.all.count; i++) {
        const CacheEntry *file = job->sources.all.items[i]->cache_entry;
        pass.files += file != NULL;
        pass.files_read += file && file->round_made == round;
    }
    return pass;
}

static void end_job(Live *live) {
    heap_destroy(live->job->heap);
    live->job = NULL;
    baker_cache_end(live->options.baker_cache);
}

LivePass live_bake(Live *live) {
    assert(!live->job);
    BakerCache *bakers = live->options.baker_cache;
    if (input_cache_begin_round(live->options.input_cache)) {
        baker_cache_forget(bakers); // its output holds the old strings
    }
    LivePass pass = run_job(live);
    // A fault in a reference is reported at the place that the baker's output holds. In reused
    // output that place may be out of date, so bake everything again to get the right one.
    if (pass.job->references_faulty && baker_cache_counts(bakers).shared_places) {
        end_job(live);
        baker_cache_forget(bakers);
        pass = run_job(live);
    }
    return pass;
}

void live_end_pass(Live *live) {
    bool complete = live->job->has_world;
    end_job(live);
    input_cache_end_round(live->options.input_cache, complete);
}

InputChange live_poll(Live *live) {
    assert(!live->job);
    return input_cache_refresh(live->options.input_cache, &disk);
}

const InputCache *live_inputs(const Live *live) {
    return live->options.input_cache;
}
