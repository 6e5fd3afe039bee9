#include "review/versions/affected.h"

#include "base/hash.h"
#include "review/skim.h"
#include "review/versions/changed_names.h"

// ---- What each file names

// What a search finds from one file on, through all that it names at any remove.
typedef struct FileReach {
    bool changed;
    bool is_too_deep;                    // the search gave up, which counts as `changed`
    bool names_by_guid, may_have_assets; // as in ScannedFile; of no use if `changed`
    uint32_t height;                     // how many steps the longest way down has
    uint32_t first_open;                 // the lowest `open_at` that a cycle leads back to, or NONE
} FileReach;

// A file on one side, as a look at its text shows it.
typedef struct ScannedFile {
    JsonKind kind;
    bool has_objects_key;
    bool is_unfetched;       // a Unity file that is only a Git LFS pointer
    bool names_changed_file; // it names a changed file that is not in `scenes`, or hides what it
                             // names
    bool names_by_guid;      // it names files by GUID, so the other side may resolve them otherwise
    bool may_have_assets;    // as in Mentions
    PathList scenes;         // the files that it names and that may name more
    uint32_t open_at;        // its index in FileScanner.open, or NONE
    bool has_reach;
    FileReach reach;
} ScannedFile;

// One thread's own. A file that many scenes name is scanned once by each thread.
typedef struct FileScanner {
    Job *jobs[2];
    Arena arena;
    ChangedFiles changed;
    Map files;    // by their FileIds and folders
    Map projects; // the path of each folder's project file, or null
    // The files that the search is in, and those that lead back to one of them. The files of a
    // cycle have one reach, which is known only when the search leaves the first of them.
    ARRAY(ScannedFile *) open;
    // Assets take a second search, which is made only for a scene that may have some.
    bool may_have_assets, looks_for_assets;
    const ChangedNames *changed_names; // null until they are first needed
} FileScanner;

typedef struct SceneSearch {
    const Versions *versions;
    VersionedScene *scenes;
    FileScanner *threads;
    Heap *heap;
} SceneSearch;

static bool names_changed_asset(FileScanner *scanner, Side side, const Source *source,
                                const Mentions *mentions) {
    bool names = false;
    for (size_t i = 0; i < mentions->assets.count && !names; i++) {
        names = file_has_changed(&scanner->changed, side, mentions->assets.items[i]);
    }
    if (!scanner->changed_names) {
        scanner->changed_names = changed_names_find(&scanner->changed, &scanner->arena);
    }
    return names ||
           (!mentions->names_by_guid && changed_names_occur_in(scanner->changed_names, source));
}

static void scan_text(FileScanner *scanner, Side side, Source *source, Heap *heap,
                      ScannedFile *file) {
    Job *job = scanner->jobs[side];
    Arena arena = {.heap = heap};
    Worker worker = {.arena = &arena,
                     .interner = workers_main(&job->workers).interner,
                     .diags = &(Diags){.arena = &arena}};
    const SceneFormat *format = format_of_source(source);
    file->kind = format == &json_format ? skim_file(source, false, &worker) : JSON_SCENE;
    if (!source->text && !input_decode(source, heap, worker.diags)) {
        source->text = source->file.data;
        source->size = source->file.size;
    }
    file->has_objects_key = file->kind == JSON_BROKEN && strstr(source->text, "\"objects\"");
    file->is_unfetched = format->expands_prefabs && is_lfs_pointer(source->file.data);
    Mentions mentions = {.arena = &arena};
    Import import = job_import(job);
    format->find_mentions(source, &import, &mentions);
    file->names_changed_file |= mentions.may_read_more;
    file->names_changed_file |=
        scanner->looks_for_assets && names_changed_asset(scanner, side, source, &mentions);
    file->names_by_guid = mentions.names_by_guid;
    file->may_have_assets = mentions.may_have_assets;
    for (size_t i = 0; i < mentions.others.count && !file->names_changed_file; i++) {
        file->names_changed_file =
            file_has_changed(&scanner->changed, side, mentions.others.items[i]);
    }
    for (size_t i = 0; i < mentions.scenes.count; i++) {
        array_push(scanner->arena.heap, &file->scenes,
                   arena_string(&scanner->arena, mentions.scenes.items[i]));
    }
}

// One file can have many paths, and what it names depends on the folder that it is reached in.
static uint64_t file_key(FileScanner *scanner, Side side, const char *path) {
    const FileSystem *files = scanner->jobs[side]->input.files;
    FileStatus statuses[2];
    files->status(files, path, &statuses[0]);
    files->status(files, file_beside(&scanner->arena, path, "."), &statuses[1]);
    FileId ids[] = {statuses[0].id, statuses[1].id};
    return statuses[0].kind == FILE_REGULAR
               ? hash_bytes(ids, sizeof ids, 2U * side + scanner->looks_for_assets)
               : 0;
}

// Null if there is no file.
static ScannedFile *scan_file(FileScanner *scanner, Side side, const char *path) {
    uint64_t key = file_key(scanner, side, path);
    ScannedFile *file = key ? map_pointer(&scanner->files, key) : NULL;
    if (file || !key) {
        return file;
    }
    file = map_insert(&scanner->files, key, NULL)->pointer = NEW(&scanner->arena, ScannedFile);
    const FileSystem *files = scanner->jobs[side]->input.files;
    Heap *heap = heap_create(scanner->arena.heap);
    Source source = {.path = path};
    ReadOptions options = {.max_size = MAX_INPUT_BYTES, .never_map = true};
    if (files->read(files, path, options, heap, &source.file) == 0) {
        scan_text(scanner, side, &source, heap, file);
    } else { // a bake will say why
        *file = (ScannedFile){.kind = JSON_SCENE, .names_changed_file = true};
    }
    heap_destroy(heap);
    file->open_at = NONE;
    return file;
}

static void close_files(FileScanner *scanner, size_t first, FileReach *reach) {
    reach->first_open = NONE;
    while (scanner->open.count > first) {
        ScannedFile *file = scanner->open.items[--scanner->open.count];
        file->open_at = NONE;
        file->has_reach = !reach->is_too_deep; // it may not be so from another start
        file->reach = *reach;
    }
}

// Each file's reach is kept, so that a library that many scenes name is gone through once.
static FileReach find_reach(FileScanner *scanner, Side side, const char *path, uint32_t depth) {
    enum { DEEPEST = 256 }; // far past the nesting that a bake allows
    static const FileReach too_deep = {.changed = true, .is_too_deep = true, .first_open = NONE};
    if (depth > DEEPEST) {
        return too_deep;
    }
    if (file_has_changed(&scanner->changed, side, path)) {
        return (FileReach){.changed = true, .first_open = NONE};
    }
    ScannedFile *file = scan_file(scanner, side, path);
    if (!file || file->open_at != NONE) {
        return (FileReach){.first_open = file ? file->open_at : NONE};
    }
    if (file->has_reach) {
        return depth + file->reach.height > DEEPEST ? too_deep : file->reach;
    }
    file->open_at = (uint32_t)scanner->open.count;
    array_push(scanner->arena.heap, &scanner->open, file);
    FileReach reach = {.changed = file->names_changed_file,
                       .names_by_guid = file->names_by_guid,
                       .may_have_assets = file->may_have_assets,
                       .first_open = NONE};
    for (size_t i = 0; !reach.changed && i < file->scenes.count; i++) {
        FileReach below = find_reach(scanner, side, file->scenes.items[i], depth + 1);
        reach.changed = below.changed;
        reach.is_too_deep = below.is_too_deep;
        reach.names_by_guid |= below.names_by_guid;
        reach.may_have_assets |= below.may_have_assets;
        reach.height = MAX(reach.height, below.height + 1);
        reach.first_open = MIN(reach.first_open, below.first_open);
    }
    if (reach.changed || reach.first_open >= file->open_at) {
        close_files(scanner, file->open_at, &reach);
    }
    return reach;
}

// Whether the file has changed, or names one that has, at any remove. `*look_at_other_side` is set
// if the same files may name others there.
static bool reaches_change(FileScanner *scanner, Side side, const char *path,
                           bool *look_at_other_side) {
    FileReach reach = find_reach(scanner, side, path, 0);
    *look_at_other_side |= reach.names_by_guid;
    scanner->may_have_assets |= reach.may_have_assets;
    return reach.changed;
}

// Null if the scene has none.
static const char *project_of(FileScanner *scanner, Side side, const char *scene) {
    Job *job = scanner->jobs[side];
    bool added = false;
    MapValue *known =
        map_insert(&scanner->projects,
                   hash_bytes(scene, (size_t)(file_base_name(scene) - scene), side), &added);
    if (added) {
        Worker worker = workers_main(&job->workers);
        known->constant = project_locate(
            (ProjectSearch){scene, job->options.import.project, job->options.no_project},
            &job->input, &worker);
    }
    return known->constant;
}

static bool files_reach_change(FileScanner *scanner, const char *const paths[2]) {
    bool look_at_old = false;
    bool reaches = false;
    for (int side = NEW; !reaches && (side == NEW || (side == OLD && look_at_old)); side--) {
        Paths with = scanner->jobs[side]->options.with;
        const char *project = project_of(scanner, (Side)side, paths[side]);
        reaches = project && reaches_change(scanner, (Side)side, project, &look_at_old);
        for (size_t i = 0; !reaches && i <= with.count; i++) {
            reaches = reaches_change(scanner, (Side)side, i ? with.items[i - 1] : paths[side],
                                     &look_at_old);
        }
    }
    return reaches;
}

static bool is_affected(FileScanner *scanner, const char *const paths[2]) {
    const JobOptions *options = &scanner->jobs[NEW]->options;
    const char *old_project = project_of(scanner, OLD, paths[OLD]);
    scanner->may_have_assets = scanner->changed.versions->every_asset_matters ||
                               edition_get(options->edition)->meshes_are_assets ||
                               options->plugins.count;
    if ((old_project && file_has_changed(&scanner->changed, OLD, old_project)) ||
        files_reach_change(scanner, paths)) {
        return true;
    }
    scanner->looks_for_assets = true;
    bool reaches = scanner->may_have_assets && files_reach_change(scanner, paths);
    scanner->looks_for_assets = false;
    return reaches;
}

// ---- Scenes

// Settles which of a file's versions are scenes. JSON that does not parse is taken for one if there
// is any sign that it is, so that the fault is reported.
static void keep_scenes(FileScanner *scanner, VersionedScene *scene, const char *const paths[2]) {
    const ScannedFile *files[] = {NULL, NULL};
    files[NEW] = scene->exists[NEW] ? scan_file(scanner, NEW, paths[NEW]) : NULL;
    files[OLD] = !scene->exists[OLD] ? NULL
                 : file_has_changed(&scanner->changed, OLD, paths[OLD])
                     ? scan_file(scanner, OLD, paths[OLD])
                     : files[NEW];
    scene->is_unfetched = files[NEW] && files[NEW]->is_unfetched;
    for (Side side = OLD; side <= NEW; side++) {
        const ScannedFile *file = files[side];
        bool other_is_scene = files[!side] && files[!side]->kind == JSON_SCENE;
        scene->exists[side] = file && (json_is_for_baking(file->kind, scene->named) ||
                                       (file->kind == JSON_BROKEN &&
                                        (scene->named || file->has_objects_key || other_is_scene)));
    }
}

static void examine_scene(void *context, size_t index, unsigned thread) {
    const SceneSearch *search = context;
    FileScanner *scanner = &search->threads[thread];
    VersionedScene *scene = &search->scenes[index];
    const char *paths[2];
    for (Side side = OLD; side <= NEW; side++) {
        if (!scanner->jobs[side]) {
            JobOptions options = search->versions->sides[side].job;
            options.threads = 1;
            scanner->jobs[side] = job_create(search->heap, &options);
        }
        paths[side] = versions_path(search->versions, side, scene->name, &scanner->arena);
    }
    keep_scenes(scanner, scene, paths);
    scene->affected = scene->exists[OLD] != scene->exists[NEW] ||
                      (scene->exists[NEW] && is_affected(scanner, paths));
}

VersionedScenes versions_find_scenes(const Versions *versions, Paths paths, Job *own) {
    VersionedScenes scenes = versions_list_files(versions, paths, own);
    Pool *pool = own->workers.pool;
    Heap *heap = heap_create(own->heap);
    SceneSearch search = {versions, scenes.items, HEAP_NEW(heap, FileScanner, pool_size(pool)),
                          heap};
    for (unsigned i = 0; i < pool_size(pool); i++) {
        Heap *own_heap = heap_create(heap);
        search.threads[i] = (FileScanner){.arena.heap = own_heap,
                                          .changed = {versions, {.heap = own_heap}},
                                          .files.heap = own_heap,
                                          .projects.heap = own_heap};
    }
    pool_run(pool, scenes.count, examine_scene, &search);
    heap_destroy(heap);
    size_t kept = 0;
    for (size_t i = 0; i < scenes.count; i++) {
        if (scenes.items[i].exists[OLD] || scenes.items[i].exists[NEW]) {
            scenes.items[kept++] = scenes.items[i];
        }
    }
    scenes.count = kept;
    return scenes;
}
