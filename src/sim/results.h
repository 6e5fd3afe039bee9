// What a simulation has to show.
#ifndef BAKE_SIM_RESULTS_H
#define BAKE_SIM_RESULTS_H

#include "sim/sim.h"

// Each of these appends the outcome of a finished run. `name` is the replay's or the scene's.
void results_text(const Sim *sim, Text *text);
// For these two, `sim` is null if errors kept it from starting.
void results_json(const Sim *sim, const Diags *diags, Sources *sources, Text *text);
void results_junit(const Sim *sim, const Diags *diags, Sources *sources, const char *name,
                   Text *text);

// Appends the line of the tick that has just run: its events and a hash of its state.
void trace_tick(const Sim *sim, Text *text);
// Every entity as it now is, in the form of `bake inspect --format json`. False if the sink
// stopped.
bool dump_stage(const Sim *sim, Sink sink);

#endif
