#include "import/loader.h"

#include "base/hash.h"
#include "scene/library_index.h"

typedef struct LoaderState {
    Import import;
    // The documents so far; null for a file that has errors.
    Map by_path, by_file;
} LoaderState;

typedef struct ImportCall {
    const SceneFormat *format;
    ImportOptions options;
} ImportCall;

static uint64_t file_key(FileId id) {
    return hash_bytes(&id, sizeof id, 0);
}

static const void *parse_document(Source *source, Input *input, const Workers *workers,
                                  const void *arguments) {
    const ImportCall *call = arguments;
    return call->format->import(source, &(Import){input, workers, call->options});
}

static uint64_t digest_of_options(ImportOptions options) {
    uint64_t scene = options.has_scene ? (uint64_t)options.scene + 1 : 0;
    uint64_t digest = ((scene << 1 | options.keep_saved) << 1 | options.is_for_check) << 8 |
                      edition_get(options.edition)->number;
    if (edition_get(options.edition)->meshes_are_assets) {
        digest = hash_text(options.assets_folder, digest);
    }
    return options.project ? hash_text(options.project, digest) : digest;
}

static const Document *import_source(const Import *import, Source *source, bool is_main) {
    if (source_is_blob(source)) {
        diag_add(import->workers->diags, CODE_SYNTAX, source_whole(source),
                 "this is a blob, not a scene")
            ->hint = "`bake inspect` shows what is in it";
        return NULL;
    }
    if (is_main && path_is_script(source->path)) {
        report_script_as_scene(source_whole(source), import->workers->diags);
        return NULL;
    }
    const SceneFormat *format = source_is_project(source, import->workers->heap)
                                    ? &project_format
                                    : format_of_source(source);
    ImportCall call = {format, import->options};
    call.options.has_scene &= is_main;
    ParseRequest request = {
        .parse = parse_document,
        .arguments = &call,
        .variant =
            (uintptr_t)format + (format->reads_other_files ? digest_of_options(call.options) : 0),
        .reads_other_files = format->reads_other_files,
        .interns = true,
        // A file that one scene names is likely to be named by more. A scene itself seldom is.
        .retention = !is_main                  ? RETAIN_ALWAYS
                     : format->expands_prefabs ? RETAIN_NEVER
                                               : RETAIN_IF_ROOM};
    const Document *shared = input_parse(import->input, source, &request, import->workers);
    if (!shared) {
        return NULL;
    }
    // Another job may have reached the file by another path, and the names in it are relative.
    Document *own = arena_copy(workers_main(import->workers).arena, shared, sizeof *own);
    own->source = source;
    own->is_unity = format == &unity_format;
    return own;
}

static const Document *import_and_remember(LoaderState *state, Source *source, bool is_main) {
    const Document *document = import_source(&state->import, source, is_main);
    if (source->file.status.kind != FILE_MISSING) {
        map_insert(&state->by_file, file_key(source->file.status.id), NULL)->constant = document;
        map_insert(&state->by_path, hash_text(source->path, 0), NULL)->constant = document;
    }
    return document;
}

static const Document *load(void *context, const char *path, Place named_at) {
    LoaderState *state = context;
    Input *input = state->import.input;
    const MapValue *known = map_find(&state->by_path, hash_text(path, 0));
    if (known) {
        return known->constant;
    }
    FileStatus status = input_status(input, path);
    known = status.kind == FILE_MISSING ? NULL : map_find(&state->by_file, file_key(status.id));
    if (known) {
        input_name(input, path); // this second name may come to mean another file
        return known->constant;
    }
    Source *source = input_open(input, path, named_at, state->import.workers->diags);
    return source ? import_and_remember(state, source, false) : NULL;
}

static const void *parse_index(Source *source, Input *input, const Workers *workers,
                               const void *arguments) {
    const ImportOptions *options = arguments;
    Loader loader = loader_create((Import){input, workers, *options});
    const Document *included = import_and_remember(loader.context, source, false);
    const LibraryIndex *index =
        included ? library_index_create(included, edition_get(options->edition), loader, workers)
                 : NULL;
    return input_verify(input, workers->diags) ? index : NULL;
}

// Scenes in different folders spell the file's path differently, so the key has no path in it.
static const LibraryIndex *find_index(void *context, const Document *included) {
    const Import *import = &((const LoaderState *)context)->import;
    Arena *arena = workers_main(import->workers).arena;
    ImportOptions options = import->options;
    options.assets_folder = "";
    uint64_t parts[] = {
        input_identity(import->input, file_beside(arena, included->source->path, ".")),
        digest_of_options(options)};
    ParseRequest request = {.parse = parse_index,
                            .arguments = &import->options,
                            .variant = hash_bytes(parts, sizeof parts, 0),
                            .interns = true,
                            .is_private = true,
                            .retention = RETAIN_ALWAYS};
    Source *source = sources_at(import->input->sources, source_whole(included->source));
    return input_parse(import->input, source, &request, import->workers);
}

Loader loader_with_indices(Loader loader) {
    loader.index = find_index;
    return loader;
}

Loader loader_create(Import import) {
    Heap *heap = import.workers->heap;
    LoaderState *state = HEAP_NEW(heap, LoaderState, 1);
    *state = (LoaderState){.import = import, .by_path.heap = heap, .by_file.heap = heap};
    return (Loader){.load = load, .context = state};
}

const Document *loader_read_main(Loader loader, Source *source) {
    LoaderState *state = loader.context;
    const MapValue *known = map_find(&state->by_file, file_key(source->file.status.id));
    return known ? known->constant : import_and_remember(state, source, true);
}

ImportOptions *loader_options(Loader loader) {
    return &((LoaderState *)loader.context)->import.options;
}
