// A run's outcome, in numbers and in words.
#include "sim/results/results.h"

#include "sim/recording/recording.h"

SimTotals results_totals(const Sim *sim, const Diags *diags) {
    SimTotals totals = {.failures = diags_count(diags, SEVERITY_ERROR),
                        .warnings = diags_count(diags, SEVERITY_WARNING)};
    for (size_t i = 0; sim && i < sim->replay->steps.count; i++) {
        if (!sim->step_statuses[i].ran) {
            totals.not_reached++;
        } else if (sim->step_statuses[i].skipped) {
            continue;
        } else if (sim->replay->steps.items[i].verb == DO_EXPECT) {
            totals.expectations++;
        } else {
            totals.actions++;
        }
    }
    totals.changes = sim && sim->recording ? (size_t)sim->recording->change_count : 0;
    return totals;
}

static void put_count(Text *text, size_t count, const char *noun, const char *after) {
    if (count) {
        text_format(text, ", %zu %s%s%s", count, noun, plural(count), after);
    }
}

void results_text(const Sim *sim, Text *text) {
    SimTotals totals = results_totals(sim, sim->diags);
    text_format(text, "%s: %u tick%s", totals.failures ? "FAILED" : "passed", sim->tick,
                plural(sim->tick));
    put_count(text, totals.changes, "recorded change", "");
    put_count(text, totals.actions, "action", "");
    put_count(text, totals.expectations, "expectation", "");
    put_count(text, totals.not_reached, "step", " not reached");
    put_count(text, totals.failures, "failure", "");
    put_count(text, totals.warnings, "warning", "");
    text_char(text, '\n');
}

static int compare_to_finding(const void *diag, const void *finding) {
    return compare_u64(*(const size_t *)diag, ((const SimFinding *)finding)->diag);
}

const SimFinding *results_finding(const Sim *sim, size_t diag) {
    return sim && sim->findings.count ? bsearch(&diag, sim->findings.items, sim->findings.count,
                                                sizeof(SimFinding), compare_to_finding)
                                      : NULL;
}
