// Comparing the two versions of one scene.
#include "base/hash.h"
#include "review/project_diff/project_diff.h"

// How a changed file came into a bake, as bits.
enum {
    INPUT_NAMED_BY_OLD = 1,
    INPUT_NAMED_BY_NEW = 2,
    INPUT_READ = 4,
    INPUT_LFS_POINTER = 8,
    INPUT_ASSET_OF_OLD = 16,
    INPUT_ASSET_OF_NEW = 32,
};

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void sort_names(PathList *names) {
    array_sort(names, by_text);
}

bool has_name(const PathList *sorted, const char *name) {
    return sorted->count && bsearch((const void *)&name, (const void *)sorted->items, sorted->count,
                                    sizeof name, by_text);
}

static void add_input(SceneComparer *comparer, Side side, const char *path, unsigned use, Map *uses,
                      SceneDiff *scene) {
    if (!file_has_changed(&comparer->changed, side, path)) {
        return;
    }
    const char *name = versions_name(comparer->changed.versions, side, path, comparer->arena);
    // A renamed scene is listed once, by its new name.
    name = scene->names[OLD] && strcmp(name, scene->names[OLD]) == 0 ? scene_name(scene) : name;
    bool added = false;
    map_insert(uses, hash_text(name, 0), &added)->index |= use;
    if (added) {
        array_push(comparer->arena->heap, &scene->inputs, name);
    }
}

static void add_inputs(SceneComparer *comparer, Side side, const Job *job, Map *uses,
                       SceneDiff *scene) {
    for (size_t i = 0; i < job->input.dependencies.count; i++) {
        const Dependency *dependency = &job->input.dependencies.items[i];
        // A JSON or Lua file is DEPENDENCY_NAMED only as a second path to a file that was read.
        bool is_asset = dependency->kind == DEPENDENCY_NAMED && !path_is_script(dependency->path) &&
                        format_by_extension(dependency->path) != &json_format;
        unsigned use = dependency->kind == DEPENDENCY_ASSET ? (unsigned)INPUT_ASSET_OF_OLD << side
                       : is_asset                           ? (unsigned)INPUT_NAMED_BY_OLD << side
                                                            : INPUT_READ;
        add_input(comparer, side, dependency->path, use, uses, scene);
    }
    for (size_t i = 0; i < job->sources.all.count; i++) {
        const Source *source = job->sources.all.items[i];
        if (source->cache_entry && source->file.data && is_lfs_pointer(source->file.data)) {
            add_input(comparer, side, source->path, INPUT_LFS_POINTER, uses, scene);
        }
    }
}

static void add_asset_cause(Arena *arena, const char *name, bool is_pointer, SceneDiff *scene) {
    Text phrase = {.heap = arena->heap};
    phrase_quote(&phrase, name);
    text_put(&phrase, is_pointer ? " changed in Git LFS" : " changed");
    array_push(arena->heap, &scene->diff.causes,
               (Cause){.kind = CAUSE_ASSET,
                       .baked = is_pointer, // a file that cannot be read is assumed to matter
                       .items = {NONE, NONE},
                       .phrase = text_keep(&phrase, arena),
                       .field = name});
}

// A model's inside, a buffer and a texture are part of what the scene shows, and a bake does not
// look into them.
static void tell_assets(SceneComparer *comparer, const Map *uses, SceneDiff *scene) {
    for (size_t i = 0; !comparer->options.baked_only && i < scene->inputs.count; i++) {
        const char *name = scene->inputs.items[i];
        uint32_t use = map_index(uses, hash_text(name, 0));
        if (use == (INPUT_NAMED_BY_OLD | INPUT_NAMED_BY_NEW) ||
            ((use & INPUT_ASSET_OF_OLD) && (use & INPUT_ASSET_OF_NEW))) {
            add_asset_cause(comparer->arena, name, false, scene);
        }
    }
}

static bool is_lfs_input(const Map *uses, const char *name) {
    const MapValue *use = map_find(uses, hash_text(name, 0));
    return use && (use->index & INPUT_LFS_POINTER);
}

// If the scene itself is a Git LFS pointer that has changed, or all its changed inputs are, that is
// all there is to tell without their content. Returns whether it was so.
static bool tell_lfs_pointers(SceneComparer *comparer, const Map *uses, SceneDiff *scene) {
    for (size_t i = 0; i < scene->inputs.count; i++) {
        if (!is_lfs_input(uses, scene->inputs.items[i]) && !is_lfs_input(uses, scene_name(scene))) {
            return false;
        }
    }
    for (size_t i = 0; i < scene->inputs.count; i++) {
        if (is_lfs_input(uses, scene->inputs.items[i])) {
            add_asset_cause(comparer->arena, scene->inputs.items[i], true, scene);
        }
    }
    scene->diff.not_compared = LFS_NOT_COMPARED;
    return true;
}

static void keep_first_error(SceneComparer *comparer, Side side, Job *job, SceneDiff *scene) {
    const Diag *first = NULL;
    for (size_t i = 0; i < job->diags.list.count; i++) {
        const Diag *diag = &job->diags.list.items[i];
        bool is_fatal = code_info(diag->code)->kind >= KIND_FATAL;
        if (is_fatal || (!first && diag->severity == SEVERITY_ERROR)) {
            first = diag;
        }
        if (is_fatal) {
            break;
        }
    }
    assert(first);
    Arena *arena = comparer->arena;
    Finding error = finding_from_diag(first, &job->sources, &(Text){.heap = job->heap});
    const char *file = error.location.file;
    scene->status = SCENE_FAILED;
    scene->failed_side = side;
    scene->error = (Finding){
        .code = error.code,
        .severity = SEVERITY_ERROR,
        .code_name = arena_string(arena, error.code_name),
        .message = arena_string(arena, error.message),
        .path = arena_string(arena, error.path),
        .location = {file ? versions_name(comparer->changed.versions, side, file, arena) : NULL,
                     error.location.at},
        .tick = NONE};
}

// An edit may leave the blob as it was and still stop it from being written, as deleting an asset
// does.
static bool is_worth_listing(const Diff *diff) {
    bool has_new_error = false;
    for (size_t i = 0; i < diff->findings.count; i++) {
        has_new_error |= diff->findings.items[i].kind == CAUSE_ERROR;
    }
    return diff->causes.count || has_new_error;
}

void scene_compare_loaded(SceneComparer *comparer, Job *const jobs[2],
                          const Snapshot *const snapshots[2], SceneDiff *scene) {
    Map uses = {.heap = jobs[NEW]->heap};
    *scene = (SceneDiff){.names = {scene->names[OLD], scene->names[NEW]}};
    for (Side side = OLD; side <= NEW; side++) {
        add_inputs(comparer, side, jobs[side], &uses, scene);
    }
    sort_names(&scene->inputs);
    scene->status = !scene->names[OLD]   ? SCENE_ADDED
                    : !scene->names[NEW] ? SCENE_REMOVED
                                         : SCENE_CHANGED;
    bool has_baked = snapshots[OLD] && snapshots[NEW];
    // A bake that fails may have stopped before it came to the changed file.
    if (has_baked && scene->inputs.count == 0 && scene->status == SCENE_CHANGED) {
        scene->status = SCENE_SAME; // it only seemed to name a changed file
    } else if (has_baked) {
        scene->diff =
            diff_snapshots(snapshots[OLD], snapshots[NEW], comparer->options, comparer->arena);
        if (scene->status == SCENE_CHANGED) {
            tell_assets(comparer, &uses, scene);
            scene_find_origins(comparer, snapshots, scene);
            scene->status = is_worth_listing(&scene->diff) ? SCENE_CHANGED : SCENE_SAME;
        } else {
            scene_sample_keys(snapshots[scene->names[NEW] ? NEW : OLD], scene, comparer->arena);
        }
    } else if (!scene->inputs.count || !tell_lfs_pointers(comparer, &uses, scene)) {
        Side side = snapshots[NEW] ? OLD : NEW;
        keep_first_error(comparer, side, jobs[side], scene);
    }
}

void scene_compare(SceneComparer *comparer, SceneDiff *scene) {
    const Versions *versions = comparer->changed.versions;
    Heap *heap = heap_create(comparer->arena->heap);
    Job *jobs[2];
    const Snapshot *snapshots[2];
    for (Side side = OLD; side <= NEW; side++) {
        const char *name = scene->names[side];
        jobs[side] = job_create(heap, &versions->sides[side].job);
        snapshots[side] = snapshot_load(
            jobs[side],
            name ? versions_path(versions, side, name, jobs[side]->diags.arena) : NO_FILE, NULL);
    }
    scene_compare_loaded(comparer, jobs, snapshots, scene);
    heap_destroy(heap);
}
