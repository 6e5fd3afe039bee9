#include "pipeline/loader.h"

#include "base/hash.h"
#include "diag/input.h"

typedef struct Loaded {
    Job *job;
    Map by_file; // null for a file that could not be read
} Loaded;

static uint64_t file_key(FileId id) {
    return hash_bytes(&id, sizeof id, 0);
}

static const Document *read_source(Loaded *loaded, Source *source, bool is_main) {
    Job *job = loaded->job;
    Import import = {&job->sources, &job->crew, job->options.import};
    import.options.has_scene &= is_main;
    const Document *document = NULL;
    if (source_is_blob(source)) {
        diag_add(&job->diags, CODE_SYNTAX, source_whole(source), "this is a blob, not a scene")
            ->hint = "`bake inspect` shows what is in it";
    } else {
        document = import_document(source, &import);
    }
    if (source->on_disk) {
        map_insert(&loaded->by_file, file_key(source->file.id), NULL)->constant = document;
    }
    return document;
}

static const Document *load(void *context, const char *path, Place named_at) {
    Loaded *loaded = context;
    const MapValue *known = map_find(&loaded->by_file, file_key(file_id(path)));
    if (known) {
        return known->constant;
    }
    Source *source = input_open(&loaded->job->sources, path, named_at, &loaded->job->diags);
    return source ? read_source(loaded, source, false) : NULL;
}

Loader loader_create(Job *job) {
    Loaded *loaded = HEAP_NEW(job->heap, Loaded, 1);
    *loaded = (Loaded){job, {.heap = job->heap}};
    return (Loader){load, loaded};
}

const Document *loader_read_main(Loader loader, Source *source) {
    return read_source(loader.context, source, true);
}
