// --simulate: running each scene as a level, and then with each replay that lies beside it.
#include "base/hash.h"
#include "review/check/runner.h"
#include "sim/run.h"

#define REPLAY_ENDING ".replay.json"

typedef struct SceneRun {
    Job *job;
    const char *replay; // or null
    SimulatedCounts *counts;
    Heap *heap;
} SceneRun;

static void run_to_end(void *context) {
    SceneRun *run = context;
    Job *job = run->job;
    RunRequest request = {.blob = &job->blob.view,
                          .scene = source_whole(job->source),
                          .replay = run->replay,
                          .checks_level = true};
    Sim *sim = run_start(job, &request, run->heap);
    if (!sim) {
        return;
    }
    run->counts->scenes += !run->replay;
    run->counts->replays += run->replay != NULL;
    for (uint32_t i = 0; !run->replay && i < sim->occupant_count; i++) {
        run->counts->bodies += occupant_is_dynamic(sim, &sim->occupants[i]);
    }
    while (!sim_is_over(sim)) {
        sim_tick(sim);
    }
    sim_finish(sim);
}

// ODE keeps state for the whole program, so scenes that have bodies take turns. The guard keeps a
// failed allocation from unwinding past the lock.
static void run_in_turn(const CheckRunner *runner, SceneRun run) {
    bool has_bodies = sim_component_type(&run.job->blob.view, SIM_RIGIDBODY) != BAKE_NONE;
    run.heap = heap_create(run.job->heap);
    if (has_bodies) {
        os_lock(runner->physics_lock);
    }
    bool finished = heap_guard(run_to_end, &run);
    heap_destroy(run.heap);
    if (has_bodies) {
        os_unlock(runner->physics_lock);
    }
    if (!finished) {
        heap_exhausted();
    }
}

// Whether the folder has a scene of this name, whatever its format.
static bool has_scene(const FolderEntries *entries, const char *name, size_t length) {
    bool has = false;
    for (size_t i = 0; i < entries->count; i++) {
        const char *entry = entries->items[i].name;
        has |= strncmp(entry, name, length) == 0 && strrchr(entry, '.') == entry + length &&
               format_by_extension(entry);
    }
    return has;
}

// NAME.replay.json and NAME.*.replay.json, by name. The latter is left to a scene NAME.*, if there
// is one.
static PathList find_replays(Job *job, const char *scene) {
    Arena *arena = job->diags.arena;
    const char *folder = file_beside(arena, scene, "");
    const char *stem = file_with_extension(arena, file_base_name(scene), ".");
    FolderEntries entries = {0};
    PathList replays = {0};
    input_list(&job->input, *folder ? folder : ".", "", arena, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        if (strncmp(name, stem, strlen(stem)) != 0 || !file_has_extension(name, REPLAY_ENDING)) {
            continue;
        }
        size_t length = strlen(name) - strlen(REPLAY_ENDING);
        if (length + 1 == strlen(stem) ||
            (length >= strlen(stem) && !has_scene(&entries, name, length))) {
            array_push(job->heap, &replays, arena_format(arena, "%s%s", folder, name));
        }
    }
    return replays;
}

bool simulation_made(const char *message) {
    return strncmp(message, "tick ", strlen("tick ")) == 0;
}

// What is wrong with the level itself shows in every run, and is told once. A finding that only a
// replay brings out says which.
static void fold_repeats(Job *job, size_t first, const char *replay, Map *told) {
    Text scratch = {.heap = job->heap};
    for (size_t i = first; i < job->diags.list.count; i++) {
        Diag *diag = &job->diags.list.items[i];
        const Source *source = sources_at(&job->sources, diag->place);
        if (replay && source && strcmp(source->path, replay) == 0) {
            continue;
        }
        MapValue *told_in =
            map_insert(told, hash_text(diag_object(job, diag, &scratch), diag->code), NULL);
        if (told_in->index && told_in->index != first + 1) {
            diag->severity = SEVERITY_OFF;
            continue;
        }
        told_in->index = first + 1;
        if (replay) {
            diag->hint = arena_format(job->diags.arena, "with %s%s%s", replay,
                                      diag->hint ? "; " : "", diag->hint ? diag->hint : "");
        }
    }
}

void check_simulate(const CheckRunner *runner, Job *job, SimulatedCounts *counts) {
    if (!runner->options->simulates || !job->blob.data) {
        return;
    }
    PathList replays = find_replays(job, job->source->path);
    Map told = {.heap = job->heap};
    fold_repeats(job, 0, NULL, &told);
    for (size_t i = 0; i <= replays.count; i++) {
        size_t first = job->diags.list.count;
        const char *replay = i ? replays.items[i - 1] : NULL;
        run_in_turn(runner, (SceneRun){.job = job, .replay = replay, .counts = counts});
        fold_repeats(job, first, replay, &told);
    }
}
