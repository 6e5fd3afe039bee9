#include "sim/run.h"

#include "sim/physics/solver.h"
#include "sim/recording/recording.h"

static bool read_replay(Job *job, const char *path, SimWorld *world, Replay *replay) {
    Source *source = input_open(&job->input, path, (Place){0}, &job->diags);
    return source && replay_read(replay, source, world, job->scripts, workers_main(&job->workers));
}

Sim *run_start(Job *job, const RunRequest *request, Heap *heap) {
    if (!request->recording && !solver_is_usable()) {
        diag_add(&job->diags, CODE_BAD_LIBRARY, (Place){0}, "the ODE library has single precision")
            ->hint = "install one that was built with --enable-double-precision";
        return NULL;
    }
    if (!job->edition) {
        uint32_t number =
            job->options.edition ? job->options.edition : bake_blob_edition(request->blob);
        job->edition = edition_get(MIN(number, NEWEST_EDITION));
    }
    SimWorld *world = sim_world_load(request->blob, heap);
    Replay *replay = HEAP_NEW(heap, Replay, 1);
    *replay = replay_default(job->edition);
    replay->awaits_names = request->recording != NULL;
    if (request->replay && !read_replay(job, request->replay, world, replay)) {
        return NULL;
    }
    replay->ticks = request->has_ticks ? request->ticks : replay->ticks;
    Recording *recording =
        request->recording ? recording_open(job, request->recording, heap) : NULL;
    if (request->recording && !recording) {
        return NULL;
    }
    if (recording) {
        replay->dt = recording->reader->dt > 0 ? recording->reader->dt : replay->dt;
        recording->tick_limit = request->has_ticks ? request->ticks : NONE;
        recording->keeps_instances = request->keeps_spawned;
    }
    SimOptions options = {
        .scene = request->scene,
        .recording = recording,
        .full_severities = request->checks_level || recording || job->options.full_severities,
        .until_rest = !request->replay && !request->has_ticks &&
                      (request->checks_level || job->edition->simulates_until_rest)};
    return sim_start(job, world, replay, options);
}
