// Finds the scenes that a change reaches, and compares them on all threads.
#include <stdatomic.h>

#include "base/hash.h"
#include "review/project_diff/project_diff.h"
#include "review/scene_search.h"

// Between batches of scenes an input cache may start a new set of strings, which bounds the memory
// that the names of finished scenes take.
enum { SCENES_PER_THREAD_AND_BATCH = 32, SPARE_STRINGS = 1 << 19, MOST_NAMES_IN_NOTE = 3 };

const char *const scene_status_names[] = {"same", "changed", "added", "removed", "failed"};

typedef struct ProjectRunner {
    Versions *versions;
    const ProjectDiffOptions *options;
    Job *own;
    SceneComparer *comparers; // one a thread
    ARRAY(SceneDiff) scenes;
    bool has_unfetched_scene;

    // During compare_scenes.
    Indices chosen;
    size_t batch_start;
    atomic_size_t done;
} ProjectRunner;

static void compare_one(void *context, size_t index, unsigned thread) {
    ProjectRunner *runner = context;
    scene_compare(&runner->comparers[thread],
                  &runner->scenes.items[runner->chosen.items[runner->batch_start + index]]);
    size_t done = ++runner->done;
    if (thread == 0 && runner->options->on_progress) {
        runner->options->on_progress(done, runner->chosen.count);
    }
}

// Many scenes get a thread each, and one scene gets them all.
static void compare_scenes(ProjectRunner *runner, Indices chosen) {
    Pool *pool = runner->own->workers.pool;
    size_t batch_size = SCENES_PER_THREAD_AND_BATCH * (size_t)pool_size(pool);
    runner->chosen = chosen;
    runner->done = 0;
    for (runner->batch_start = 0; runner->batch_start < chosen.count;
         runner->batch_start += batch_size) {
        for (Side side = OLD; side <= NEW; side++) {
            JobOptions *job = &runner->versions->sides[side].job;
            job->threads = chosen.count > 1 ? 1 : pool_size(pool);
            input_cache_begin_round(job->input_cache);
        }
        pool_run(pool, MIN(batch_size, chosen.count - runner->batch_start), compare_one, runner);
    }
}

static void prepare_comparers(ProjectRunner *runner) {
    Heap *heap = runner->own->heap;
    unsigned count = pool_size(runner->own->workers.pool);
    DiffOptions options = runner->options->diff;
    options.with_findings = true;
    runner->comparers = HEAP_NEW(heap, SceneComparer, count);
    for (unsigned i = 0; i < count; i++) {
        runner->comparers[i] = (SceneComparer){.changed = {runner->versions, {.heap = heap}},
                                               .options = options,
                                               .arena = &runner->own->workers.arenas[i]};
    }
    // Each side has its own cache, since a file that is the same on both may name ones that differ.
    for (Side side = OLD; side <= NEW; side++) {
        JobOptions *job = &runner->versions->sides[side].job;
        *job = snapshot_job_options(*job, options.baked_only);
        job->input_cache =
            input_cache_create(heap, (InputCacheOptions){.spare_strings = SPARE_STRINGS});
    }
}

// ---- Notes

static void put_names(const PathList *names, Text *text) {
    for (size_t i = 0; i < MIN(names->count, MOST_NAMES_IN_NOTE); i++) {
        text_put(text, i ? ", " : "");
        phrase_quote(text, names->items[i]);
    }
    if (names->count > MOST_NAMES_IN_NOTE) {
        text_format(text, " and %zu more", names->count - MOST_NAMES_IN_NOTE);
    }
}

static void add_note(ProjectDiff *result, const char *words, const PathList *names, Arena *arena) {
    if (names->count) {
        Text note = {.heap = arena->heap};
        text_put(&note, words);
        put_names(names, &note);
        array_push(arena->heap, &result->notes, text_keep(&note, arena));
    }
}

// By the hashes of their names: the changed files that the differing scenes read.
static Map inputs_of_differing_scenes(const ProjectDiff *result, Heap *heap) {
    Map inputs = {.heap = heap};
    for (size_t i = 0; i < result->scenes.count; i++) {
        const PathList *names = &result->scenes.items[i].inputs;
        for (size_t j = 0; j < names->count; j++) {
            map_insert(&inputs, hash_text(names->items[j], 0), NULL);
        }
    }
    return inputs;
}

// Says what became of the changed files that scenes read and that made none differ, so that a
// reader need not wonder whether they were looked at.
static void note_same_scenes(const ProjectRunner *runner, ProjectDiff *result) {
    Arena *arena = runner->own->diags.arena;
    Map listed = inputs_of_differing_scenes(result, arena->heap);
    PathList renamed = {0};
    PathList reordered = {0};
    PathList without_effect = {0};
    for (size_t i = 0; i < runner->scenes.count; i++) {
        const SceneDiff *scene = &runner->scenes.items[i];
        for (size_t j = 0; scene->status == SCENE_SAME && j < scene->inputs.count; j++) {
            const char *name = scene->inputs.items[j];
            bool is_own = strcmp(name, scene_name(scene)) == 0;
            bool is_unlisted = false;
            map_insert(&listed, hash_text(name, 0), &is_unlisted);
            if (is_own && scene_is_renamed(scene)) {
                array_push(arena->heap, &renamed,
                           arena_format(arena, "%s -> %s", scene->names[OLD], name));
            } else if (is_own && scene->diff.notes.count) {
                array_push(arena->heap, &reordered, name);
            } else if (is_unlisted) {
                array_push(arena->heap, &without_effect, name);
            }
        }
    }
    add_note(result, "Renamed, with no differences: ", &renamed, arena);
    add_note(result, "Only the order of siblings changed: ", &reordered, arena);
    add_note(result, "Changed, with no effect on a scene: ", &without_effect, arena);
}

static PathList changed_submodules(const Versions *versions, Heap *heap) {
    PathList changed = {0};
    if (!versions->sides[NEW].revision) {
        return changed;
    }
    const FileTree *before = &versions->sides[OLD].revision->tree;
    const FileTree *after = &versions->sides[NEW].revision->tree;
    for (size_t i = 0; i < after->entries.count; i++) {
        const TreeEntry *is = &after->entries.items[i];
        if (is->kind != ENTRY_SUBMODULE) {
            continue;
        }
        const TreeEntry *was = file_tree_find(before, is->path, strlen(is->path));
        if (!was || !was->id || strcmp(was->id, is->id) != 0) {
            array_push(heap, &changed, is->path);
        }
    }
    return changed;
}

static const char *find_not_compared(const ProjectRunner *runner, const ProjectDiff *result) {
    Arena *arena = runner->own->diags.arena;
    Text text = {.heap = arena->heap};
    text_put(&text, runner->has_unfetched_scene ? LFS_NOT_COMPARED : "");
    for (size_t i = 0; !text.length && i < result->scenes.count; i++) {
        const char *gap = result->scenes.items[i].diff.not_compared;
        text_put(&text, gap ? gap : "");
    }
    PathList submodules = changed_submodules(runner->versions, arena->heap);
    if (submodules.count) {
        text_format(&text, "%sthe files of the submodule%s ", text.length ? "; " : "",
                    plural(submodules.count));
        put_names(&submodules, &text);
    }
    return text.length ? text_keep(&text, arena) : NULL;
}

// ---- The whole

static void add_up(const ProjectRunner *runner, ProjectDiff *result) {
    for (size_t i = 0; i < runner->scenes.count; i++) {
        const SceneDiff *scene = &runner->scenes.items[i];
        if (scene->status == SCENE_SAME) {
            continue;
        }
        array_push(runner->own->heap, &result->scenes, *scene);
        result->counts[scene->status]++;
        for (Side side = OLD; side <= NEW; side++) {
            result->entities[side] += scene->diff.entities[side];
            result->bytes[side] += scene->diff.bytes[side];
        }
    }
}

bool project_diff_run(Versions *versions, const ProjectDiffOptions *options, Job *own,
                      ProjectDiff *result) {
    ProjectRunner runner = {.versions = versions, .options = options, .own = own};
    prepare_comparers(&runner);
    VersionedScenes found = versions_find_scenes(versions, options->paths, own);
    if (found.count == 0 && job_status(own) == STATUS_DONE) {
        diag_add(&own->diags, CODE_NO_SCENE, (Place){0}, "neither side has a scene%s%s",
                 options->paths.count ? " in " : "",
                 options->paths.count ? options->paths.items[0] : "")
            ->hint = NO_SCENE_HINT;
    }
    if (job_status(own) != STATUS_DONE) {
        return false;
    }
    Indices affected = {0};
    for (size_t i = 0; i < found.count; i++) {
        const VersionedScene *scene = &found.items[i];
        runner.has_unfetched_scene |= scene->is_unfetched;
        if (scene->affected) {
            array_push(own->heap, &affected, (uint32_t)runner.scenes.count);
            array_push(own->heap, &runner.scenes,
                       (SceneDiff){.names = {scene->exists[OLD] ? scene->name : NULL,
                                             scene->exists[NEW] ? scene->name : NULL}});
        }
    }
    compare_scenes(&runner, affected);
    Indices renamed = scenes_pair_renamed(runner.scenes.items, runner.scenes.count, own->heap);
    compare_scenes(&runner, renamed);
    *result = (ProjectDiff){.scene_count = found.count - renamed.count};
    add_up(&runner, result);
    note_same_scenes(&runner, result);
    result->not_compared = find_not_compared(&runner, result);
    return true;
}
