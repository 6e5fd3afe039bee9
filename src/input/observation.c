#include "input/observation.h"

#include "base/hash.h"
#include "input/disk.h"

Observation observation_start(const FileSystem *files, ObservationKind kind, const char *path) {
    Observation observation = {.kind = kind, .path = path};
    int64_t now = os_file_time();
    files->status(files, path, &observation.status);
    observation.status_suffices = status_time_to_settle(&observation.status, now) == 0;
    return observation;
}

uint64_t answer_of_bytes(int error, const char *data, size_t size) {
    return error ? (uint64_t)error : hash_bytes(data, size, 0);
}

uint64_t answer_of_listing(int error, const FolderEntries *entries) {
    uint64_t answer = (uint64_t)error;
    for (size_t i = 0; i < entries->count; i++) {
        answer = hash_text(entries->items[i].name, answer + entries->items[i].kind);
    }
    return answer;
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const FolderEntry *)a)->name, ((const FolderEntry *)b)->name);
}

int list_folder(const FileSystem *files, const char *path, const char *ending, Arena *arena,
                FolderEntries *entries) {
    *entries = (FolderEntries){0};
    int error = files->list(files, path, arena, entries);
    size_t kept = 0;
    for (size_t i = 0; i < entries->count; i++) {
        FolderEntry entry = entries->items[i];
        if (entry.kind == FILE_FOLDER || file_has_extension(entry.name, ending)) {
            entries->items[kept++] = entry;
        }
    }
    entries->count = kept;
    array_sort(entries, by_name);
    return error;
}

static uint64_t ask_again(const Observation *observation, const FileSystem *files, Heap *heap) {
    const char *path = observation->path;
    if (observation->kind == OBSERVE_KIND) {
        return observation->status.kind;
    }
    if (observation->kind == OBSERVE_LISTING) {
        FolderEntries entries;
        int error = list_folder(files, path, observation->ending, &(Arena){.heap = heap}, &entries);
        return answer_of_listing(error, &entries);
    }
    if (observation->kind == OBSERVE_START) {
        char start[FILE_START_BYTES];
        size_t size = sizeof start;
        int error = files->read_start(files, path, start, &size);
        return answer_of_bytes(error, start, size);
    }
    assert(observation->kind == OBSERVE_CONTENT);
    FileData file = {0};
    ReadOptions options = {.max_size = MAX_INPUT_BYTES, .never_map = true};
    int error = files->read(files, path, options, heap, &file);
    return answer_of_bytes(error, file.data, file.size);
}

bool observation_holds(Observation *observation, const FileSystem *files, Heap *heap) {
    Observation now = observation_start(files, observation->kind, observation->path);
    bool same_status = status_same(&now.status, &observation->status);
    if (same_status && observation->status_suffices) {
        return true;
    }
    observation->status = now.status;
    observation->status_suffices = now.status_suffices;
    if (observation->kind == OBSERVE_STATUS) {
        return false;
    }
    if (now.status.kind == FILE_SPECIAL && observation->kind != OBSERVE_KIND) {
        return same_status; // reading a pipe might never end
    }
    Heap *scratch = heap_create(heap);
    uint64_t answer = ask_again(observation, files, scratch);
    heap_destroy(scratch);
    return answer == observation->answer;
}
