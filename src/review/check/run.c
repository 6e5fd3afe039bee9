// Finding the scenes, checking them on all threads, and keeping the baseline.
#include <stdatomic.h>

#include "base/hash.h"
#include "input/folders.h"
#include "review/check/runner.h"
#include "review/scene_search.h"
#include "review/skim.h"
#include "review/versions/affected.h"

// The scenes share one set of strings, so that they can share parsed files. Between batches the
// cache may start a new set, which bounds the memory that the names of finished scenes take. Each
// object of a Unity scene has an id of its own, so a batch ends early if there are many.
enum { SCENES_PER_THREAD_AND_BATCH = 64, SPARE_STRINGS = 1 << 15 };

typedef struct SceneLister {
    CheckRunner *runner;
    Map by_key;
} SceneLister;

typedef struct CheckBatch {
    const CheckRunner *runner;
    CheckedFile *files;
    Arena *arenas;
    atomic_size_t started, done;
} CheckBatch;

// Where the bakes of one scene go.
typedef struct SceneRecorder {
    const CheckRunner *runner;
    const SceneFile *scene;
    CheckedFile *checked;
    Arena *arena;
    EarlierFindings earlier;
} SceneRecorder;

// Each file is checked once, however many operands lead to it.
static void add_scene_file(void *context, const char *path, bool named) {
    SceneLister *lister = context;
    CheckRunner *runner = lister->runner;
    const char *key = baseline_file_key(runner->own->diags.arena, path);
    uint64_t hash = hash_text(key, 0);
    uint32_t earlier = map_index(&lister->by_key, hash);
    if (earlier < runner->scenes.count && strcmp(runner->scenes.items[earlier].key, key) == 0) {
        runner->scenes.items[earlier].named |= named;
        return;
    }
    map_insert(&lister->by_key, hash, NULL)->index = runner->scenes.count;
    array_push(runner->own->heap, &runner->scenes, (SceneFile){path, key, named, false});
    replays_find_beside(runner, path);
    if (format_by_extension(path) == &unity_format) {
        unity_root_index(runner, path);
    }
}

static void find_scenes(CheckRunner *runner) {
    Job *own = runner->own;
    SceneLister lister = {runner, {.heap = own->heap}};
    if (runner->operands.count) {
        scene_search(&own->input, runner->operands, add_scene_file, &lister, own->diags.arena,
                     &own->diags);
    } else {
        scene_search_project(&own->input, &own->project, add_scene_file, &lister, own->diags.arena,
                             &own->diags);
    }
}

// False if the file is not for baking. One that the user has named is, unless bake itself wrote it.
static bool bake_candidate(Job *job, const SceneFile *scene) {
    Worker main_worker = workers_main(&job->workers);
    Source *source = input_open(&job->input, scene->path, (Place){0}, &job->diags);
    JsonKind kind = !source ? JSON_BROKEN
                    : file_has_extension(scene->path, ".json")
                        ? skim_file(source, true, &main_worker)
                        : JSON_SCENE;
    bool is_scene = json_is_for_baking(kind, scene->named);
    if (is_scene) {
        job_bake_source(job, source);
    }
    return is_scene || kind == JSON_BROKEN;
}

static void record_bake(void *context, Job *job) {
    SceneRecorder *recorder = context;
    const CheckRunner *runner = recorder->runner;
    if (runner->has_earlier) {
        recorder->checked->counts.earlier += recorder->scene->is_added
                                                 ? earlier_excuse_moved(&runner->of_removed, job)
                                                 : earlier_excuse(&recorder->earlier, job);
    }
    checked_file_record(recorder->checked, job, runner, recorder->arena);
}

// Adds the findings of the scene's earlier side. The result lasts as long as `heap`.
static Job *bake_earlier(const CheckRunner *runner, const SceneFile *scene,
                         EarlierFindings *findings, Heap *heap) {
    Job *job = job_create(heap, &runner->earlier);
    if (!scene->is_added && bake_candidate(job, scene)) {
        check_simulate(runner, job, &(SimulatedCounts){0});
        visit_bakes_for_targets(job, earlier_add, findings);
    }
    return job;
}

// Checks the next scene. The first task of a batch always does, so that the check goes on.
static void check_file(void *context, size_t task, unsigned thread) {
    CheckBatch *batch = context;
    const CheckRunner *runner = batch->runner;
    if (task && input_cache_has_many_strings(runner->each.input_cache)) {
        return;
    }
    size_t index = batch->started++;
    const SceneFile *scene = &runner->scenes.items[index];
    CheckedFile *checked = &batch->files[index];
    Job *job = job_create(runner->own->heap, &runner->each);
    SceneRecorder recorder = {
        runner, scene, checked, &batch->arenas[thread], {.counts.heap = job->heap}};
    *checked =
        (CheckedFile){.kind = bake_candidate(job, scene) ? CHECKED_SCENE : CHECKED_OTHER_FILE,
                      .file = scene->path,
                      .key = scene->key,
                      .is_partial = runner->each.target != NULL};
    check_simulate(runner, job, &checked->simulated);
    if (runner->has_earlier) {
        Job *earlier = bake_earlier(runner, scene, &recorder.earlier, job->heap);
        unity_judge_unknown_guids(runner, earlier, job);
        heap_destroy(earlier->heap);
    } else {
        unity_keep_unknown_guids(checked, job, recorder.arena);
    }
    visit_bakes_for_targets(job, record_bake, &recorder);
    heap_destroy(job->heap);
    size_t done = ++batch->done;
    if (thread == 0 && runner->options->on_progress) {
        runner->options->on_progress(done, runner->scenes.count);
    }
}

static void begin_round(const CheckRunner *runner) {
    input_cache_begin_round(runner->each.input_cache);
    if (runner->has_earlier) {
        input_cache_begin_round(runner->earlier.input_cache);
    }
}

// Many scenes get a thread each, and one scene gets them all.
static void check_files(CheckRunner *runner, CheckRun *run, Heap *heap) {
    Pool *pool = runner->own->workers.pool;
    size_t count = runner->scenes.count;
    runner->earlier.threads = runner->each.threads = count > 1 ? 1 : runner->options->job.threads;
    runner->earlier.import.is_one_of_many = runner->each.import.is_one_of_many = count > 1;
    array_reserve(heap, &run->files, count);
    run->files.count = count;
    CheckBatch batch = {runner, run->files.items, arenas_create(heap, pool_size(pool)), 0, 0};
    size_t batch_size = SCENES_PER_THREAD_AND_BATCH * (size_t)pool_size(pool);
    while (batch.started < count) {
        begin_round(runner);
        pool_run(pool, MIN(batch_size, count - batch.started), check_file, &batch);
    }
}

// Each side has its own cache, since a file that is the same on both may name ones that differ.
static JobOptions options_for_scenes(JobOptions options, Heap *heap) {
    options.threads = 1;
    options.import.is_for_check = true;
    options.input_cache =
        input_cache_create(heap, (InputCacheOptions){.spare_strings = SPARE_STRINGS});
    return options;
}

// False after a diagnostic. No release had --rev, so no edition need lower what it finds.
static bool open_revisions(CheckRunner *runner) {
    Job *own = runner->own;
    Versions *versions = &runner->versions;
    JobOptions options = runner->options->job;
    options.full_severities = true;
    if (!versions_of_revisions(runner->options->range, &options, own->diags.arena, &own->diags,
                               versions)) {
        return false;
    }
    for (Side side = OLD; side <= NEW; side++) {
        versions->sides[side].job = options_for_scenes(versions->sides[side].job, own->heap);
    }
    versions->every_asset_matters = runner->has_earlier = true;
    runner->earlier = versions->sides[OLD].job;
    runner->each = versions->sides[NEW].job;
    return true;
}

// Returns how many scenes the two sides have.
static size_t find_affected_scenes(CheckRunner *runner, CheckRun *run) {
    Job *own = runner->own;
    VersionedScenes found = versions_find_scenes(&runner->versions, runner->operands, own);
    Map scanned_roots = {.heap = own->heap};
    bool has_added = false;
    for (size_t i = 0; i < found.count; i++) {
        has_added |= !found.items[i].exists[OLD];
    }
    for (size_t i = 0; i < found.count; i++) {
        const VersionedScene *listed = &found.items[i];
        // Replays and the triangles of colliders are not among what a bake reads.
        bool is_affected = listed->affected || runner->options->simulates;
        const char *path = versions_path(&runner->versions, NEW, listed->name, own->diags.arena);
        path = path_from_folder("", path, own->diags.arena);
        SceneFile scene = {path, baseline_file_key(own->diags.arena, path), true,
                           !listed->exists[OLD]};
        uint32_t root = listed->exists[NEW] && format_by_extension(path) == &unity_format
                            ? unity_root_index(runner, path)
                            : NONE;
        replays_find_beside(runner, path);
        if (!listed->exists[NEW] && has_added) {
            heap_destroy(bake_earlier(runner, &scene, &runner->of_removed, own->heap)->heap);
        } else if (listed->exists[NEW] && is_affected) {
            array_push(own->heap, &runner->scenes, scene);
        }
        run->unaffected += listed->exists[NEW] && !is_affected;
        if (is_affected && root != NONE && map_insert(&scanned_roots, root, NULL)->index++ == 0) {
            unity_list_earlier_guids(runner, runner->unity_roots.items[root]);
        }
    }
    return found.count;
}

// Reports the entries that no longer apply, and returns those about scenes that were not looked at.
static Baseline review_baseline(CheckRunner *runner, CheckRun *run) {
    Job *own = runner->own;
    Map files = {.heap = own->heap};
    for (size_t i = 0; i < run->files.count; i++) {
        map_insert(&files, hash_text(run->files.items[i].key, 0), NULL)->pointer =
            &run->files.items[i];
    }
    Baseline unseen = {0};
    for (size_t i = 0; i < runner->baseline.count; i++) {
        const BaselineEntry *entry = &runner->baseline.items[i];
        const CheckedFile *checked = map_pointer(&files, hash_text(entry->file, 0));
        bool was_not_sought = !runner->options->simulates && simulation_made(entry->message);
        if (checked
                ? checked->cut_short || was_not_sought || (checked->is_partial && !entry->matched)
                : input_status(&own->input, entry->file).kind != FILE_MISSING) {
            array_push(own->heap, &unseen, *entry);
        } else if (!entry->matched && !runner->options->new_baseline) {
            Diag *diag = diag_add(&own->diags, CODE_STALE_BASELINE, entry->place,
                                  checked ? "the baseline's %s finding no longer applies"
                                          : "the scene of the baseline's %s finding is gone",
                                  BRIEF_TEXT(entry->code));
            diag->subject.path = entry->object[0] ? entry->object : NULL;
            diag->hint = "remove the entry, or use --write-baseline";
            run->stale++;
        }
    }
    return unseen;
}

// Only a baseline may be replaced by one: the name is often next to the scenes on a command line.
// It may well be one with merge conflicts, so it is not parsed.
static bool holds_something_else(Job *own, const char *path) {
    static const char mark[] = "\"" BASELINE_FORMAT "\"";
    enum { HEAD = 256 };
    char start[FILE_START_BYTES + 1];
    size_t size =
        output_is_stream(own->heap, path) ? 0 : input_read_start(&own->input, path, start);
    return size && !memmem(start, MIN(size, HEAD), mark, sizeof mark - 1);
}

static void write_baseline(CheckRunner *runner, CheckRun *run, Baseline *entries,
                           Outputs *outputs) {
    Job *own = runner->own;
    const char *path = runner->options->new_baseline;
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        if (checked->cut_short) {
            return;
        }
        for (size_t j = 0; j < checked->entries.count; j++) {
            array_push(own->heap, entries, checked->entries.items[j]);
        }
    }
    Text text = {.heap = own->heap};
    baseline_write(entries, path, &text);
    text_flush(&text, outputs_open(outputs, path));
    run->wrote_baseline = job_commit(own, outputs) == STATUS_DONE;
    run->written = entries->count;
}

// Null for none. A project may name its baseline before the first one is written.
static const char *choose_baseline(const CheckRunner *runner) {
    const char *of_project = runner->own->project.baseline;
    if (runner->options->baseline || runner->options->new_baseline || !of_project) {
        return runner->options->baseline;
    }
    return input_status(&runner->own->input, of_project).kind == FILE_MISSING ? NULL : of_project;
}

// False if the scenes are not worth baking.
static bool prepare(CheckRunner *runner, Status *status) {
    Job *own = runner->own;
    const CheckOptions *options = runner->options;
    Worker main_worker = workers_main(&own->workers);
    if (options->new_baseline && holds_something_else(own, options->new_baseline)) {
        diag_add(&own->diags, CODE_WOULD_OVERWRITE, (Place){0}, "%s exists and is not a baseline",
                 options->new_baseline)
            ->hint = "choose another name for --write-baseline";
        *status = STATUS_USAGE;
        return false;
    }
    const char *baseline = choose_baseline(runner);
    Source *source = baseline ? input_open(&own->input, baseline, (Place){0}, &own->diags) : NULL;
    runner->baseline = source ? baseline_read(source, &main_worker) : (Baseline){0};
    return job_status(own) == STATUS_DONE && (!options->range || open_revisions(runner));
}

static void add_up(CheckRun *run, const CheckedFile *checked) {
    run->passed_over += checked->kind == CHECKED_OTHER_FILE;
    run->scenes += checked->kind == CHECKED_SCENE;
    run->failed += checked->kind == CHECKED_SCENE && checked->status != STATUS_DONE;
    run->counts.errors += checked->counts.errors;
    run->counts.warnings += checked->counts.warnings;
    run->counts.notes += checked->counts.notes;
    run->counts.known += checked->counts.known;
    run->counts.earlier += checked->counts.earlier;
    run->simulated.scenes += checked->simulated.scenes;
    run->simulated.bodies += checked->simulated.bodies;
    run->simulated.replays += checked->simulated.replays;
    run->status = MAX(run->status, checked->status);
}

static void destroy_mutex(void *mutex) {
    os_mutex_destroy(mutex);
}

CheckRun check_run(Paths operands, const CheckOptions *options, Outputs *outputs, Heap *heap) {
    CheckRun run = {.is_of_change = options->range != NULL, .simulates = options->simulates};
    Job *own = job_create(heap, &options->job);
    if (operands.count == 0) {
        job_read_project(own, job_loader(own), "");
        if (!own->project.path && !own->project.broken && !options->range) {
            return (CheckRun){.lacks_project = true};
        }
    }
    CheckRunner runner = {.options = options,
                          .operands = operands,
                          .own = own,
                          .each = options_for_scenes(options->job, own->heap),
                          .roots_by_folder.heap = own->heap,
                          .physics_lock = HEAP_NEW(own->heap, OsMutex, 1),
                          .earlier_guids.heap = own->heap,
                          .of_removed.counts.heap = own->heap};
    os_mutex_create(runner.physics_lock);
    heap_defer(own->heap, destroy_mutex, runner.physics_lock);
    bool ready = prepare(&runner, &run.status);
    size_t in_revisions = ready && options->range ? find_affected_scenes(&runner, &run) : 0;
    if (ready && !options->range) {
        find_scenes(&runner);
    }
    check_files(&runner, &run, heap);
    unity_check_projects(&runner, &run, heap);
    for (size_t i = 0; i < run.files.count; i++) {
        add_up(&run, &run.files.items[i]);
    }
    if (ready && run.scenes + in_revisions == 0) {
        diag_add(&own->diags, CODE_NO_SCENE, (Place){0}, "there is no scene in %s%s",
                 operands.count ? operands.items[0] : "the project",
                 operands.count > 1 ? " or the others" : "")
            ->hint = NO_SCENE_HINT;
    }
    // Under --rev an entry may well match nothing, since the earlier side has excused its finding.
    Baseline entries = ready && !options->range ? review_baseline(&runner, &run) : (Baseline){0};
    if (options->new_baseline && job_status(own) == STATUS_DONE) {
        write_baseline(&runner, &run, &entries, outputs);
    }
    run.fallback_file = own->project.path     ? own->project.path
                        : runner.scenes.count ? runner.scenes.items[0].path
                        : operands.count      ? operands.items[0]
                                              : PROJECT_FILE_NAME;
    CheckedFile whole = {.kind = CHECKED_RUN};
    checked_file_record(&whole, own, &runner, own->diags.arena);
    array_push(heap, &run.files, whole);
    add_up(&run, &whole);
    return run;
}
