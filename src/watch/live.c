#include "watch/live.h"

#include "bakers/cache.h"
#include "base/hash.h"
#include "watch/shelf.h"

// Interned strings and the numbers of sources only grow. When there are this many more than twice
// what a clean bake needs, everything starts afresh.
enum { SPARE_NAMES = 16384 };

struct Live {
    Heap *heap;
    const char *scene;
    JobOptions options;
    Inputs inputs;
    Job *job;

    Heap *memory; // of everything below; null before a clean pass
    Strings *strings;
    Shelf shelf;
    BakerCache *reuse;
    uint64_t clean_names;
};

Live *live_create(Heap *heap, const char *scene, const JobOptions *options) {
    Live *live = HEAP_NEW(heap, Live, 1);
    *live = (Live){.heap = heap,
                   .scene = scene,
                   .options = *options,
                   .inputs = {.heap = heap, .by_path.heap = heap}};
    live->options.live = live;
    live->options.import.cache = NULL; // each job gets its own, since it cannot see files change
    return live;
}

Strings *live_strings(Live *live, unsigned thread_count) {
    if (!live->strings) {
        live->strings = strings_create(live->memory, thread_count);
        live->reuse = baker_cache_create(live->memory, thread_count, inputs_age, &live->inputs);
    }
    return live->strings;
}

const Document *live_load(Job *job, const char *path, Place named_at, bool is_main) {
    return shelf_load(&job->options.live->shelf, job, path, named_at, is_main);
}

Workers live_begin_bakers(Job *job, BakerCache **reuse) {
    Live *live = job->options.live;
    Text bytes = {.heap = job->heap};
    for (size_t i = 0; i < job->library.documents.count; i++) {
        const Document *document = job->library.documents.items[i];
        if (document->types || document->bakers) {
            const Value none = {0};
            values_add_digest(document->types ? document->types : &none, 1, NULL, &bytes);
            values_add_digest(document->bakers ? document->bakers : &none, 1, NULL, &bytes);
        }
    }
    for (size_t i = 0; i < job->options.plugins.count; i++) {
        text_format(&bytes, "%u ", inputs_age(&live->inputs, job->options.plugins.items[i]));
    }
    *reuse = live->reuse;
    uint64_t definitions = hash_bytes(text_string(&bytes), bytes.length, 0);
    return baker_cache_begin(live->reuse, live->inputs.pass, definitions, &job->workers);
}

static LivePass run_job(Live *live) {
    if (!live->memory) {
        live->memory = heap_create(live->heap);
        live->shelf =
            (Shelf){.heap = live->memory, .inputs = &live->inputs, .by_path.heap = live->memory};
        live->strings = NULL;
        live->clean_names = 0;
    }
    Job *job = live->job = job_create(live->heap, &live->options);
    shelf_begin(&live->shelf, job);
    Status status = job_bake(job, live->scene);
    for (size_t i = 0; i < job->sources.all.count; i++) {
        if (job->sources.all.items[i]->on_disk) {
            inputs_note_use(&live->inputs, job->sources.all.items[i]->path);
        }
    }
    for (size_t i = 0; i < job->sources.named.count; i++) {
        inputs_note_use(&live->inputs, job->sources.named.items[i]);
    }
    BakerCacheCounts counts = baker_cache_counts(live->reuse);
    return (LivePass){
        job, status, live->shelf.files, live->shelf.files_read, counts.objects, counts.baked};
}

static void end_job(Live *live) {
    heap_destroy(live->job->heap);
    live->job = NULL;
    baker_cache_end(live->reuse);
}

LivePass live_bake(Live *live) {
    inputs_start_pass(&live->inputs);
    LivePass pass = run_job(live);
    // A fault in a reference is reported at the place that its baker's output has.
    if (pass.job->references_faulty && baker_cache_counts(live->reuse).shared_places) {
        uint32_t files_read = pass.files_read;
        end_job(live);
        baker_cache_forget(live->reuse);
        pass = run_job(live);
        pass.files_read = MAX(pass.files_read, files_read);
    }
    return pass;
}

void live_rest(Live *live) {
    // A pass that stopped early says nothing of which files are still wanted.
    bool complete = live->job->has_world;
    end_job(live);
    if (complete) {
        shelf_sweep(&live->shelf);
    }
    uint64_t names = (uint64_t)strings_id_limit(live->strings) + live->shelf.source_count;
    live->clean_names = live->clean_names || !complete ? live->clean_names : names;
    if (live->clean_names && names > 2 * live->clean_names + SPARE_NAMES) {
        heap_destroy(live->memory);
        live->memory = NULL;
    }
}

bool live_poll(Live *live) {
    return inputs_poll(&live->inputs);
}

const Inputs *live_inputs(const Live *live) {
    return &live->inputs;
}
