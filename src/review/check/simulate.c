// --simulate: running each scene as a level, and then with each replay that lies beside it.
#include "base/hash.h"
#include "review/check/runner.h"
#include "sim/run.h"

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
    PathList replays = replays_of(runner, job);
    Map told = {.heap = job->heap};
    fold_repeats(job, 0, NULL, &told);
    for (size_t i = 0; i <= replays.count; i++) {
        size_t first = job->diags.list.count;
        const char *replay = i ? replays.items[i - 1] : NULL;
        run_in_turn(runner, (SceneRun){.job = job, .replay = replay, .counts = counts});
        fold_repeats(job, first, replay, &told);
    }
}
