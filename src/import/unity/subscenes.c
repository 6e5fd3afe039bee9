#include "import/unity/subscenes.h"

#include "base/hash.h"
#include "import/unity/project.h"

typedef struct SubSceneSearch {
    Input *input;
    const char *root;
    const UnityProject *project;
    Arena arena;
    Map *baked;       // by input_identity
    PathList pending; // the files in `baked`, in the order found
} SubSceneSearch;

static void add_baked(SubSceneSearch *search, const char *guid, const char *extension) {
    const char *asset = unity_project_find(search->project, guid);
    if (asset && file_has_extension(asset, extension)) {
        const char *path = arena_format(&search->arena, "%s%s", search->root, asset);
        if (!map_insert(search->baked, input_identity(search->input, path), NULL)->index++) {
            array_push(search->arena.heap, &search->pending, path);
        }
    }
}

// A SubScene names its scene in the one field, which an instance may also override.
static void add_subscenes_in(void *context, const Source *source) {
    static const char key[] = "_SceneAsset";
    const char *end = source->text + source->size;
    for (const char *at = source->text;
         (at = memmem(at, (size_t)(end - at), key, sizeof key - 1)) &&
         (at = unity_next_guid(source, at));) {
        add_baked(context, at, ".unity");
    }
}

static void add_prefabs_in(void *context, const Source *source) {
    for (const char *at = source->text; (at = unity_next_guid(source, at));) {
        add_baked(context, at, ".prefab");
    }
}

static void search_file(void *context, const char *name) {
    SubSceneSearch *search = context;
    if (file_has_extension(name, ".unity") || file_has_extension(name, ".prefab")) {
        unity_skim_file(search->input, arena_format(&search->arena, "%s%s", search->root, name),
                        add_subscenes_in, search);
    }
}

static const void *find_baked(Source *no_source, Input *input, const Workers *workers,
                              const void *root) {
    (void)no_source;
    Arena *arena = workers_main(workers).arena;
    SubSceneSearch search = {
        .input = input,
        .root = root,
        .project = unity_project_open(&(Import){.input = input, .workers = workers}, root),
        .arena.heap = heap_create(workers->heap),
        .baked = NEW(arena, Map)};
    search.baked->heap = arena->heap;
    unity_project_walk(input, root, "", search_file, &search);
    for (size_t i = 0; i < search.pending.count; i++) {
        unity_skim_file(input, search.pending.items[i], add_prefabs_in, &search);
    }
    heap_destroy(search.arena.heap);
    return search.baked;
}

bool subscenes_leave_out(const Import *import, const char *root, const Source *file) {
    const Map *baked = unity_project_compute(import, root, find_baked);
    return baked->count && !map_find(baked, input_identity(import->input, file->path));
}
