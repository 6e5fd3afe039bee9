// What the simulator's suites share.
#ifndef BAKE_TESTS_SIM_FIXTURE_H
#define BAKE_TESTS_SIM_FIXTURE_H

#include "sim/sim.h"
#include "support/support.h"

#define CASES "$PROJECT/testdata/simulation/"
#define YARD "$PROJECT/testdata/replays/yard.json"

// These run `bake simulate` on a replay of the yard, or of the given scene. The JSON is written
// with ' in place of ".
Result simulate_yard(const char *replay);
Result simulate_scene(const char *scene, const char *replay);
// What a run with these arguments raises, each as "severity code path;". Its exit status must fit.
const char *sim_findings(const char *arguments);
#define assert_passes(result) assert_passes_at(result, __FILE__, __LINE__)
void assert_passes_at(Result result, const char *file, int line);

// Starts a simulation in this process. The paths are absolute, and both files must be sound.
Sim *sim_open(const char *scene, const char *replay, SimOptions options);
// Runs the remaining ticks, and returns the diagnostics, a line each: `CODE PATH: MESSAGE`.
const char *sim_run_to_end(Sim *sim);

#endif
