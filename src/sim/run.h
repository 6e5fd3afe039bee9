// Starting a simulation for a job, from the files that a command was given.
#ifndef BAKE_SIM_RUN_H
#define BAKE_SIM_RUN_H

#include "sim/sim.h"

typedef struct RunRequest {
    const bake_blob *blob; // which the job has baked or opened
    Place scene;           // the file that the blob came from
    const char *replay;    // a path, or null
    const char *recording; // the path of one to verify in place of simulating, or null
    bool keeps_spawned; // what a recording spawns never takes the place of an entity that is gone
    bool has_ticks;
    uint32_t ticks; // in place of the replay's
    // The user asked for the checks of a level by name, so they are made in full in any edition.
    bool checks_level;
} RunRequest;

// Reads the replay, and sets up tick 0 in `heap`. Null after a diagnostic.
Sim *run_start(Job *job, const RunRequest *request, Heap *heap);

#endif
