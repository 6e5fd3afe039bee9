// Finding the replays that lie beside scenes. A folder is listed once, however many scenes it has.
#include "base/hash.h"
#include "input/observation.h"
#include "review/check/runner.h"

#define REPLAY_ENDING ".replay.json"

static uint64_t folder_key(const FileSystem *files, const char *folder) {
    return hash_text(folder, (uintptr_t)files);
}

// The set of the names of a folder's scenes, whatever their formats, without their extensions.
static Map find_scene_stems(const FolderEntries *entries, Heap *heap) {
    Map stems = {.heap = heap};
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = entries->items[i].name;
        const char *dot = strrchr(name, '.');
        if (dot && format_by_extension(name)) {
            map_insert(&stems, hash_bytes(name, (size_t)(dot - name), 0), NULL);
        }
    }
    return stems;
}

static void add_replay(CheckRunner *runner, uint64_t scene_key, const char *path) {
    Arena *arena = runner->own->diags.arena;
    MapValue *list = map_insert(&runner->replays, scene_key, NULL);
    list->pointer = list->pointer ? list->pointer : NEW(arena, PathList);
    array_push(arena->heap, (PathList *)list->pointer, path);
}

// A scene NAME has NAME.replay.json and NAME.*.replay.json. The latter is left to a scene NAME.*,
// if there is one.
static void list_replays(CheckRunner *runner, const FileSystem *files, const char *folder) {
    uint64_t key = folder_key(files, folder);
    if (map_insert(&runner->replay_folders, key, NULL)->index++) {
        return;
    }
    Arena scratch = {.heap = heap_create(runner->own->heap)};
    FolderEntries entries = {0};
    list_folder(files, *folder ? folder : ".", "", &scratch, &entries);
    Map scenes = find_scene_stems(&entries, scratch.heap);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        if (!file_has_extension(name, REPLAY_ENDING)) {
            continue;
        }
        const char *path = arena_format(runner->own->diags.arena, "%s%s", folder, name);
        size_t whole = strlen(name) - strlen(REPLAY_ENDING);
        bool has_own_scene = map_find(&scenes, hash_bytes(name, whole, 0)) != NULL;
        for (size_t stem = has_own_scene ? whole : 0; stem <= whole; stem++) {
            if (name[stem] == '.') {
                add_replay(runner, hash_bytes(name, stem, key), path);
            }
        }
    }
    heap_destroy(scratch.heap);
}

void replays_find_beside(CheckRunner *runner, const char *scene) {
    if (!runner->options->simulates) {
        return;
    }
    const char *folder = file_beside(runner->own->diags.arena, scene, "");
    runner->replays.heap = runner->replay_folders.heap = runner->own->heap;
    list_replays(runner, runner->each.files ? runner->each.files : runner->own->input.files,
                 folder);
    if (runner->has_earlier) {
        list_replays(runner, runner->earlier.files, folder);
    }
}

PathList replays_of(const CheckRunner *runner, const Job *job) {
    Arena *arena = job->diags.arena;
    const char *scene = job->source->path;
    const char *stem = file_with_extension(arena, file_base_name(scene), "");
    uint64_t key = folder_key(job->input.files, file_beside(arena, scene, ""));
    assert(map_find(&runner->replay_folders, key));
    const PathList *replays = map_pointer(&runner->replays, hash_bytes(stem, strlen(stem), key));
    return replays ? *replays : (PathList){0};
}
