#include "input/input.h"

#include <errno.h>

#include "base/hash.h"
#include "input/disk.h"

// What a job lets go of when it ends.
typedef struct HeldEntries {
    InputCache *cache;
    CacheEntries entries;
} HeldEntries;

// What a file's entry holds.
typedef struct CachedFile {
    Source source;
    int error;
} CachedFile;

typedef struct OpenCall {
    const Input *input;
    const char *path;
    uint64_t max_size;
} OpenCall;

static void release_entries(void *resource) {
    HeldEntries *held = resource;
    cache_release(held->cache, &held->entries);
}

Input input_start(const FileSystem *files, InputCache *cache, Sources *sources) {
    assert(sources->all.count == 0);
    HeldEntries *held = HEAP_NEW(sources->heap, HeldEntries, 1);
    held->cache = cache;
    heap_defer(sources->heap, release_entries, held);
    sources->last_number = &cache_shared(cache)->last_source_number;
    return (Input){.files = files, .cache = cache, .sources = sources, .held = &held->entries};
}

static bool is_watched(const Input *input) {
    return cache_shared(input->cache)->watching;
}

static const char *copy_path(Heap *heap, const char *path) {
    size_t size = strlen(path) + 1;
    return memcpy(heap_alloc(heap, size), path, size);
}

static void add_dependency(Input *input, const char *path, DependencyKind kind) {
    Heap *heap = input->sources->heap;
    Dependency dependency = {copy_path(heap, path), kind};
    array_push(heap, &input->dependencies, dependency);
}

// ---- Observations. Only a watching cache has a use for them, so only then are they made.

static Observation start_observing(const Input *input, ObservationKind kind, const char *path) {
    return is_watched(input) ? observation_start(input->files, kind, path) : (Observation){0};
}

// The answer is part of the key, so that a file that changes during a round leaves two
// observations, of which one no longer holds.
static uint64_t observation_key(ObservationKind kind, const char *path, uint64_t answer) {
    return hash_text(path, hash_bytes(&answer, sizeof answer, kind));
}

static bool fill_with_observation(CacheEntry *entry, void *observation) {
    entry->observation = *(const Observation *)observation;
    entry->observation.path = copy_path(entry->heap, entry->observation.path);
    return true;
}

static void record(Input *input, Observation observation, uint64_t answer) {
    if (observation.path) {
        observation.answer = answer;
        cache_obtain(input->cache, observation_key(observation.kind, observation.path, answer),
                     RETAIN_NEVER, fill_with_observation, &observation, input->sources->heap,
                     input->held);
    }
}

// ---- Reading

static bool fill_with_file(CacheEntry *entry, void *context) {
    const OpenCall *call = context;
    const Input *input = call->input;
    CachedFile *cached = HEAP_NEW(entry->heap, CachedFile, 1);
    FileData *file = &cached->source.file;
    entry->value = cached;
    int64_t start = os_file_time();
    // A watched file is expected to change while the cache holds its bytes.
    ReadOptions options = {call->max_size, input->never_map || is_watched(input)};
    cached->error = input->files->read(input->files, call->path, options, entry->heap, file);
    if (cached->error) {
        return false;
    }
    cached->source.number = ++*input->sources->last_number;
    cached->source.cache_entry = entry;
    if (file->status.kind == FILE_REGULAR && (file->mapped || is_watched(input))) {
        bool status_suffices = status_time_to_settle(&file->status, start) == 0;
        bool needs_digest = is_watched(input) || !status_suffices;
        entry->observation =
            (Observation){.kind = OBSERVE_CONTENT,
                          .path = copy_path(entry->heap, call->path),
                          .status = file->status,
                          .status_suffices = status_suffices,
                          .answer = needs_digest ? answer_of_bytes(0, file->data, file->size) : 0};
    }
    return file->status.kind == FILE_REGULAR && strcmp(call->path, "-") != 0;
}

// A watching cache knows a file by its name, since it finds out for itself when the bytes change.
// Otherwise every name of one version of a file leads to one entry.
static uint64_t file_key(const Input *input, const char *path, const FileStatus *status) {
    uint64_t version[] = {status->id.device, status->id.inode, status->size,
                          (uint64_t)status->modified, (uint64_t)status->changed};
    return is_watched(input) || status->kind == FILE_MISSING
               ? hash_text(path, status->kind)
               : hash_bytes(version, sizeof version, 0);
}

static Source *open_file(Input *input, const char *path, uint64_t max_size, int *error) {
    bool is_piped = strcmp(path, "-") == 0;
    Observation before =
        is_piped ? (Observation){0} : observation_start(input->files, OBSERVE_CONTENT, path);
    const CacheEntry *entry = cache_obtain(
        input->cache, file_key(input, path, &before.status), RETAIN_NEVER, fill_with_file,
        &(OpenCall){input, path, max_size}, input->sources->heap, input->held);
    const CachedFile *cached = entry->value;
    *error = cached->error;
    if (!is_piped) {
        add_dependency(input, path, *error ? DEPENDENCY_MISSING : DEPENDENCY_USED);
    }
    if (*error) {
        // A failure such as EIO may pass with no change to the file's status.
        before.status_suffices &= *error == ENOENT || *error == EFBIG;
        record(input, is_watched(input) ? before : (Observation){0},
               answer_of_bytes(*error, "", 0));
        return NULL;
    }
    Source source = cached->source;
    source.path = is_piped ? "<stdin>" : path;
    if (before.status.kind == FILE_REGULAR) {
        source.file.status.id = before.status.id; // the same bytes may since be in a new file
    }
    return sources_add(input->sources, &source);
}

void input_report_too_large(const char *path, Place named_at, Diags *diags) {
    diag_add(diags, CODE_LIMIT, named_at, "%s is larger than 2 GiB", path);
    diag_hint(diags, "split it into prefab files");
}

static void report_changed(const char *path, Place named_at, Diags *diags) {
    diag_add(diags, CODE_CANNOT_READ, named_at, "%s changed while it was being read", path);
    diag_hint(diags, "try again once it has been saved");
}

void input_report_failure(int error, const char *path, Place named_at, Diags *diags) {
    bool is_absent =
        error == ENOENT || error == ENOTDIR || error == EISDIR || error == ENAMETOOLONG;
    if (error == EFBIG) {
        input_report_too_large(path, named_at, diags);
    } else if (error == ERROR_FILE_CHANGED) {
        report_changed(path, named_at, diags);
    } else if (named_at.source && is_absent) {
        diag_add(diags, CODE_MISSING_FILE, named_at, "there is no file %s", path);
        diag_hint(diags, strchr(path, '\\') ? "write / between folders"
                                            : "a name is relative to the file that holds it");
    } else if (error) {
        diag_add(diags, CODE_CANNOT_READ, named_at, "cannot read %s: %s", path,
                 os_error_text(error));
    }
}

Source *input_open(Input *input, const char *path, Place named_at, Diags *diags) {
    int error = 0;
    Source *source = open_file(input, path, MAX_INPUT_BYTES, &error);
    input_report_failure(error, path, named_at, diags);
    return source;
}

Source *input_open_any_size(Input *input, const char *path, Diags *diags) {
    int error = 0;
    Source *source = open_file(input, path, 0, &error);
    input_report_failure(error, path, (Place){0}, diags);
    return source;
}

Source *input_try_open(Input *input, const char *path) {
    return open_file(input, path, MAX_INPUT_BYTES, &(int){0});
}

size_t input_read_start(Input *input, const char *path, char start[FILE_START_BYTES + 1]) {
    Observation observation = start_observing(input, OBSERVE_START, path);
    size_t size = FILE_START_BYTES;
    int error = input->files->read_start(input->files, path, start, &size);
    start[size] = '\0';
    record(input, observation, answer_of_bytes(error, start, size));
    return size;
}

FileStatus input_status(Input *input, const char *path) {
    Observation observation = observation_start(input->files, OBSERVE_KIND, path);
    record(input, is_watched(input) ? observation : (Observation){0}, observation.status.kind);
    return observation.status;
}

uint64_t input_identity(Input *input, const char *path) {
    FileId id = input_status(input, path).id;
    return hash_bytes(&id, sizeof id, 0);
}

int input_list(Input *input, const char *path, const char *ending, Arena *arena,
               FolderEntries *entries) {
    Observation observation = start_observing(input, OBSERVE_LISTING, path);
    observation.ending = ending;
    int error = list_folder(input->files, path, ending, arena, entries);
    record(input, observation, answer_of_listing(error, entries));
    return error;
}

static void observe_status(Input *input, const char *path) {
    Observation observation = start_observing(input, OBSERVE_STATUS, path);
    // Whoever read the file may have done so at any time since the round began. So if it has been
    // written since then, this status may be of a later version than was read.
    int64_t round_start = cache_shared(input->cache)->round_start;
    int64_t changed = observation.status.changed;
    observation.status_suffices = status_time_to_settle(&observation.status, round_start) == 0 &&
                                  (changed < round_start || changed > os_file_time());
    record(input, observation, 0);
}

void input_declare(Input *input, const char *path) {
    add_dependency(input, path, DEPENDENCY_USED);
    observe_status(input, path);
}

uint32_t input_unchanged_since(const Input *input, const char *path) {
    return cache_round_made(input->cache, observation_key(OBSERVE_STATUS, path, 0));
}

void input_name(Input *input, const char *path) {
    add_dependency(input, path, DEPENDENCY_NAMED);
    observe_status(input, path);
}

void input_declare_asset(Input *input, const char *path, bool exists) {
    add_dependency(input, path, exists ? DEPENDENCY_ASSET : DEPENDENCY_MISSING);
    observe_status(input, path);
}

// ---- Afterwards

static bool mapping_is_intact(const Input *input, const Source *source) {
    const Observation *opened = &source->cache_entry->observation;
    FileStatus now;
    input->files->status(input->files, source->path, &now);
    // If another file has taken the name, the one that is mapped was replaced, not written to.
    if (file_same(now.id, opened->status.id) && !status_same(&now, &opened->status)) {
        return false;
    }
    return opened->status_suffices ||
           answer_of_bytes(0, source->file.data, source->file.size) == opened->answer;
}

bool input_verify(Input *input, Diags *diags) {
    return input_verify_from(input, 0, diags);
}

bool input_verify_from(Input *input, size_t first, Diags *diags) {
    for (size_t i = first; i < input->sources->all.count; i++) {
        const Source *source = input->sources->all.items[i];
        if (source->file.mapped && !mapping_is_intact(input, source)) {
            diags->list.count = 0;
            report_changed(source->path, (Place){0}, diags);
            return false;
        }
        file_done_with(&source->file, 0, source->file.size);
    }
    return true;
}

PathList input_files_used(const Input *input, Heap *heap) {
    Map listed = {.heap = heap};
    PathList paths = {0};
    for (size_t i = 0; i < input->dependencies.count; i++) {
        const Dependency *dependency = &input->dependencies.items[i];
        if ((dependency->kind == DEPENDENCY_USED || dependency->kind == DEPENDENCY_ASSET) &&
            !map_insert(&listed, hash_text(dependency->path, 0), NULL)->index++) {
            array_push(heap, &paths, dependency->path);
        }
    }
    map_clear(&listed);
    return paths;
}
