// The outputs of a simulation: its outcome as text, JSON or JUnit, the trace and the dump.
#ifndef BAKE_SIM_RESULTS_RESULTS_H
#define BAKE_SIM_RESULTS_RESULTS_H

#include "sim/sim.h"

typedef struct SimTotals {
    size_t changes, actions, expectations, not_reached, failures, warnings;
} SimTotals;

// `sim` is null if errors kept the run from starting. results_finding, results_json and
// results_junit accept that too.
SimTotals results_totals(const Sim *sim, const Diags *diags);
// The finding for an index in the diagnostics. Null if that diagnostic was not raised by the run.
const SimFinding *results_finding(const Sim *sim, size_t diag);

// Each of these appends the outcome of a finished run. `name` is the replay's or the scene's.
void results_text(const Sim *sim, Text *text);
void results_json(const Sim *sim, const Diags *diags, Sources *sources, Text *text);
void results_junit(const Sim *sim, const Diags *diags, Sources *sources, const char *name,
                   Text *text);

// Appends the line of the tick that has just run: its events and a hash of its state.
void trace_tick(const Sim *sim, Text *text);
// Appends `"Name": {...}` for a component that a run can change, and that the entity has.
void dump_live_component(const Sim *sim, uint32_t entity, SimComponent component, Text *text);
// Appends one entity's components as they now are, as a JSON object.
void dump_components(const Sim *sim, uint32_t entity, Text *text);
// Writes every entity as it now is, in the form of `bake inspect --format json`. False if the sink
// failed.
bool dump_world(const Sim *sim, Sink sink);

#endif
