#include "watch/shelf.h"

#include "base/hash.h"
#include "input/decode.h"
#include "pipeline/loader.h"

typedef struct Shelved {
    Heap *heap; // null when there is nothing in it
    const Document *document;
    Diags diags;
    Source **sources;
    const char **named;
    size_t source_count, named_count;
    uint32_t read_in; // a pass
    uint32_t used_in; // a Shelf.job_count
    bool reusable;
} Shelved;

void shelf_begin(Shelf *shelf, Job *job) {
    Source *vacant = HEAP_NEW(job->heap, Source, 1);
    vacant->path = "";
    for (uint32_t i = 0; i < shelf->source_count; i++) {
        array_push(job->heap, &job->sources.all, vacant);
    }
    shelf->job_count++;
    shelf->files = shelf->files_read = 0;
}

static bool is_current(const Shelf *shelf, const Shelved *shelved) {
    bool current = shelved->heap && shelved->reusable;
    for (size_t i = 0; current && i < shelved->source_count; i++) {
        const Source *source = shelved->sources[i];
        current = !source->on_disk || inputs_age(shelf->inputs, source->path) <= shelved->read_in;
    }
    for (size_t i = 0; current && i < shelved->named_count; i++) {
        current = inputs_age(shelf->inputs, shelved->named[i]) <= shelved->read_in;
    }
    return current;
}

static void import_apart(Shelved *shelved, const Job *job, Sources *sources, const char *path,
                         Place named_at, bool is_main) {
    Workers workers =
        workers_create(shelved->heap, job->workers.pool, job->workers.strings, &shelved->diags);
    shelved->diags = (Diags){.arena = &workers.arenas[0]};
    Source *source = input_open(sources, path, named_at, &shelved->diags);
    Import import = {sources, &workers, job->options.import};
    shelved->document = source ? loader_import(source, import, is_main) : NULL;
    // A Unity file's warnings may be about an asset that is not there, and has no path to watch.
    bool complete =
        import_format(path) != FORMAT_UNITY || diags_count(&shelved->diags, SEVERITY_WARNING) == 0;
    shelved->reusable =
        shelved->document && complete && !diags_reach(&shelved->diags, 0, KIND_ERROR);
}

static void read_again(Shelf *shelf, Shelved *shelved, Job *job, const char *path, Place named_at,
                       bool is_main) {
    heap_destroy(shelved->heap);
    *shelved = (Shelved){.heap = heap_create(shelf->heap), .read_in = shelf->inputs->pass};
    // The importer gets a list of its own, in which the numbers so far are taken.
    size_t first = job->sources.all.count;
    Sources sources = {.heap = shelved->heap, .never_map = true};
    array_reserve(sources.heap, &sources.all, first + 1);
    for (; sources.all.count < first; sources.all.count++) {
        sources.all.items[sources.all.count] = job->sources.all.items[sources.all.count];
    }
    import_apart(shelved, job, &sources, path, named_at, is_main);
    shelf->source_count = (uint32_t)sources.all.count;
    Arena *arena = shelved->diags.arena;
    shelved->source_count = sources.all.count - first;
    shelved->sources = arena_copy(arena, (void *)(sources.all.items + first),
                                  shelved->source_count * sizeof(Source *));
    heap_free(sources.heap, (void *)sources.all.items);
    shelved->named = sources.named.items;
    shelved->named_count = sources.named.count;
    for (size_t i = 0; i < shelved->source_count; i++) {
        array_push(job->heap, &job->sources.all, shelved->sources[i]);
        if (shelved->sources[i]->on_disk && shelved->sources[i]->file.data) {
            inputs_note_read(shelf->inputs, shelved->sources[i]);
            shelf->files_read++;
        }
    }
}

// The job gets copies of the sources, since it may add to them from its own heap.
static void lend(Shelf *shelf, const Shelved *shelved, Job *job) {
    for (size_t i = 0; i < shelved->source_count; i++) {
        Source *source = arena_copy(job->diags.arena, shelved->sources[i], sizeof *source);
        source->checkpoints = NULL;
        if (source->on_disk) {
            source->file.id = file_id(source->path); // the same bytes may be a new file
            shelf->files += source->file.data != NULL;
        }
        job->sources.all.items[source->number - 1] = source;
    }
    for (size_t i = 0; i < shelved->named_count; i++) {
        array_push(job->heap, &job->sources.named, shelved->named[i]);
    }
    for (size_t i = 0; i < shelved->diags.list.count; i++) {
        array_push(job->heap, &job->diags.list, shelved->diags.list.items[i]);
    }
}

static void destroy_heap(void *heap) {
    heap_destroy(heap);
}

const Document *shelf_load(Shelf *shelf, Job *job, const char *path, Place named_at, bool is_main) {
    uint64_t key = hash_text(path, is_main);
    Shelved *shelved = map_pointer(&shelf->by_path, key);
    if (!shelved) {
        shelved = HEAP_NEW(shelf->heap, Shelved, 1);
        array_push(shelf->heap, &shelf->all, shelved);
        map_insert(&shelf->by_path, key, NULL)->pointer = shelved;
    }
    if (!is_current(shelf, shelved)) {
        // A missing file is asked for at each place that names it, and this job has its last fault.
        if (shelved->heap && shelved->used_in == shelf->job_count) {
            heap_defer(job->heap, destroy_heap, shelved->heap);
            shelved->heap = NULL;
        }
        read_again(shelf, shelved, job, path, named_at, is_main);
    }
    shelved->used_in = shelf->job_count;
    lend(shelf, shelved, job);
    return shelved->document;
}

void shelf_sweep(Shelf *shelf) {
    for (size_t i = 0; i < shelf->all.count; i++) {
        Shelved *shelved = shelf->all.items[i];
        if (shelved->used_in != shelf->job_count) {
            heap_destroy(shelved->heap);
            shelved->heap = NULL;
        }
    }
}
