#include "review/check/run.h"

#include <stdatomic.h>

#include "base/hash.h"
#include "review/scene_search.h"
#include "review/skim.h"

// The scenes share one set of strings, so that they can share parsed files. Between batches the
// cache may start a new set, which bounds the memory that the names of finished scenes take.
enum { SCENES_PER_THREAD_AND_BATCH = 64, SPARE_STRINGS = 1 << 19 };

typedef struct SceneFile {
    const char *path;
    const char *key; // from baseline_file_key
    bool named;      // by the user, not found in a folder
} SceneFile;

typedef struct CheckRunner {
    const CheckOptions *options;
    Job *own; // for what is about the run as a whole
    JobOptions each;
    ARRAY(SceneFile) scenes;
    Map scenes_by_key;
    Baseline baseline;
    CheckedFile *files;
    Arena *arenas;
    size_t batch_start;
    atomic_size_t done;
} CheckRunner;

// Each file is checked once, however many operands lead to it.
static void add_scene_file(void *context, const char *path, bool named) {
    CheckRunner *runner = context;
    const char *key = baseline_file_key(runner->own->diags.arena, path);
    uint64_t hash = hash_text(key, 0);
    uint32_t earlier = map_index(&runner->scenes_by_key, hash);
    if (earlier < runner->scenes.count && strcmp(runner->scenes.items[earlier].key, key) == 0) {
        runner->scenes.items[earlier].named |= named;
        return;
    }
    map_insert(&runner->scenes_by_key, hash, NULL)->index = runner->scenes.count;
    array_push(runner->own->heap, &runner->scenes, (SceneFile){path, key, named});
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

static void check_file(void *context, size_t index, unsigned thread) {
    CheckRunner *runner = context;
    index += runner->batch_start;
    const CheckOptions *options = runner->options;
    const SceneFile *scene = &runner->scenes.items[index];
    CheckedFile *checked = &runner->files[index];
    Job *job = job_create(runner->own->heap, &runner->each);
    *checked = (CheckedFile){
        .file = scene->path, .key = scene->key, .passed_over = !bake_candidate(job, scene)};
    checked_file_record_with_targets(checked, job, &runner->baseline, options,
                                     &runner->arenas[thread]);
    heap_destroy(job->heap);
    size_t done = ++runner->done;
    if (thread == 0 && options->on_progress) {
        options->on_progress(done, runner->scenes.count);
    }
}

// Many scenes get a thread each, and one scene gets them all.
static void check_files(CheckRunner *runner, Heap *heap) {
    Pool *pool = runner->own->workers.pool;
    runner->each = runner->options->job;
    runner->each.threads = runner->scenes.count > 1 ? 1 : runner->each.threads;
    runner->each.input_cache =
        input_cache_create(runner->own->heap, (InputCacheOptions){.spare_strings = SPARE_STRINGS});
    runner->arenas = arenas_create(heap, pool_size(pool));
    size_t batch_size = SCENES_PER_THREAD_AND_BATCH * (size_t)pool_size(pool);
    for (; runner->batch_start < runner->scenes.count; runner->batch_start += batch_size) {
        input_cache_begin_round(runner->each.input_cache);
        pool_run(pool, MIN(batch_size, runner->scenes.count - runner->batch_start), check_file,
                 runner);
    }
}

// With --target, an entry that matches nothing may belong to a bake that was not made.
static bool is_for_another_target(const CheckRunner *runner, const BaselineEntry *entry) {
    return runner->options->job.target && !entry->matched;
}

// Reports the entries that no longer apply, and returns those about scenes that were not looked at.
static Baseline review_baseline(CheckRunner *runner, CheckRun *run) {
    Job *own = runner->own;
    Map files = {.heap = own->heap};
    for (size_t i = 0; i < runner->scenes.count; i++) {
        const char *key = runner->files[i].key;
        map_insert(&files, hash_text(key, 0), NULL)->pointer = &runner->files[i];
    }
    Baseline unseen = {0};
    for (size_t i = 0; i < runner->baseline.count; i++) {
        const BaselineEntry *entry = &runner->baseline.items[i];
        const CheckedFile *checked = map_pointer(&files, hash_text(entry->file, 0));
        if (checked ? checked->cut_short || is_for_another_target(runner, entry)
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
    for (size_t i = 0; i < runner->scenes.count; i++) {
        const CheckedFile *checked = &runner->files[i];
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
    return job_status(own) == STATUS_DONE;
}

static void add_up(CheckRun *run, const CheckedFile *checked) {
    run->passed_over += checked->passed_over;
    run->scenes += checked->file && !checked->passed_over;
    run->failed += checked->file && checked->status != STATUS_DONE;
    run->counts.errors += checked->counts.errors;
    run->counts.warnings += checked->counts.warnings;
    run->counts.notes += checked->counts.notes;
    run->counts.known += checked->counts.known;
    run->status = MAX(run->status, checked->status);
}

CheckRun check_run(Paths operands, const CheckOptions *options, Outputs *outputs, Heap *heap) {
    CheckRun run = {0};
    Job *own = job_create(heap, &options->job);
    if (operands.count == 0) {
        job_read_project(own, job_loader(own), "");
        if (!own->project.path && !own->project.broken) {
            return (CheckRun){.lacks_project = true};
        }
    }
    CheckRunner runner = {.options = options, .own = own, .scenes_by_key.heap = own->heap};
    bool ready = prepare(&runner, &run.status);
    if (ready && operands.count == 0) {
        scene_search_project(&own->input, &own->project, add_scene_file, &runner, own->diags.arena,
                             &own->diags);
    } else if (ready) {
        scene_search(&own->input, operands, add_scene_file, &runner, own->diags.arena, &own->diags);
    }
    run.files.count = run.files.capacity = runner.scenes.count + 1;
    run.files.items = runner.files = HEAP_NEW(heap, CheckedFile, run.files.count);
    check_files(&runner, heap);
    for (size_t i = 0; i < runner.scenes.count; i++) {
        add_up(&run, &runner.files[i]);
    }
    if (ready && run.scenes == 0) {
        diag_add(&own->diags, CODE_NO_SCENE, (Place){0}, "there is no scene in %s%s",
                 operands.count ? operands.items[0] : "the project",
                 operands.count > 1 ? " or the others" : "")
            ->hint = NO_SCENE_HINT;
    }
    Baseline entries = ready ? review_baseline(&runner, &run) : (Baseline){0};
    if (options->new_baseline && job_status(own) == STATUS_DONE) {
        write_baseline(&runner, &run, &entries, outputs);
    }
    CheckedFile *whole = &runner.files[runner.scenes.count];
    checked_file_record(whole, own, &runner.baseline, options, own->diags.arena);
    add_up(&run, whole);
    return run;
}
