#include "pipeline/loader.h"

#include "base/hash.h"
#include "input/decode.h"
#include "watch/live.h"

typedef struct Loaded {
    Job *job;
    Map by_file; // null for a file that could not be read
} Loaded;

static uint64_t file_key(FileId id) {
    return hash_bytes(&id, sizeof id, 0);
}

const Document *loader_import(Source *source, Import import, bool is_main) {
    if (source_is_blob(source)) {
        diag_add(import.workers->diags, CODE_SYNTAX, source_whole(source),
                 "this is a blob, not a scene")
            ->hint = "`bake inspect` shows what is in it";
        return NULL;
    }
    import.options.has_scene &= is_main;
    return import_document(source, &import);
}

static const Document *read_source(Loaded *loaded, Source *source, bool is_main) {
    Job *job = loaded->job;
    const Document *document =
        loader_import(source, (Import){&job->sources, &job->workers, job->options.import}, is_main);
    if (source->on_disk) {
        map_insert(&loaded->by_file, file_key(source->file.id), NULL)->constant = document;
    }
    return document;
}

static const Document *read_path(Loaded *loaded, const char *path, Place named_at, bool is_main) {
    Job *job = loaded->job;
    FileId id = file_id(path);
    const MapValue *known = map_find(&loaded->by_file, file_key(id));
    if (known && job->options.live) {
        sources_protect(&job->sources, path); // this name may come to mean another file
    }
    if (known) {
        return known->constant;
    }
    if (!job->options.live) {
        Source *source = input_open(&job->sources, path, named_at, &job->diags);
        return source ? read_source(loaded, source, is_main) : NULL;
    }
    const Document *document = live_load(job, path, named_at, is_main);
    if (id.inode) {
        map_insert(&loaded->by_file, file_key(id), NULL)->constant = document;
    }
    return document;
}

static const Document *load(void *loaded, const char *path, Place named_at) {
    return read_path(loaded, path, named_at, false);
}

Loader loader_create(Job *job) {
    Loaded *loaded = HEAP_NEW(job->heap, Loaded, 1);
    *loaded = (Loaded){job, {.heap = job->heap}};
    return (Loader){load, loaded};
}

const Document *loader_read_main(Loader loader, Source *source) {
    return read_source(loader.context, source, true);
}

const Document *loader_load_main(Loader loader, const char *path) {
    return read_path(loader.context, path, (Place){0}, true);
}
