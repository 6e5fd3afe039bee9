// What a simulation has to show.
#ifndef BAKE_SIM_RESULTS_RESULTS_H
#define BAKE_SIM_RESULTS_RESULTS_H

#include "sim/sim.h"

typedef struct Totals {
    size_t actions, expectations, not_reached, failures, warnings;
} Totals;

// For these two and the JSON and JUnit forms, `sim` is null if errors kept it from starting.
Totals results_totals(const Sim *sim, const Diags *diags);
// What the diagnostic of this index stands for. Null if it is not the run's own.
const SimFinding *results_finding(const Sim *sim, size_t diag);

// Each of these appends the outcome of a finished run. `name` is the replay's or the scene's.
void results_text(const Sim *sim, Text *text);
void results_json(const Sim *sim, const Diags *diags, Sources *sources, Text *text);
void results_junit(const Sim *sim, const Diags *diags, Sources *sources, const char *name,
                   Text *text);

// Appends the line of the tick that has just run: its events and a hash of its state.
void trace_tick(const Sim *sim, Text *text);
// Every entity as it now is, in the form of `bake inspect --format json`. False if the sink
// stopped.
bool dump_stage(const Sim *sim, Sink sink);

#endif
