// A run's outcome, in numbers and in words.
#include "sim/results/results.h"

Totals results_totals(const Sim *sim, const Diags *diags) {
    Totals totals = {.failures = diags_count(diags, SEVERITY_ERROR),
                     .warnings = diags_count(diags, SEVERITY_WARNING)};
    for (size_t i = 0; sim && i < sim->replay->steps.count; i++) {
        bool expects = sim->replay->steps.items[i].verb == DO_EXPECT;
        ++*(!sim->verdicts[i].ran ? &totals.not_reached
            : expects             ? &totals.expectations
                                  : &totals.actions);
    }
    return totals;
}

static void put_count(Text *text, size_t count, const char *noun, const char *after) {
    if (count) {
        text_format(text, ", %zu %s%s%s", count, noun, plural(count), after);
    }
}

void results_text(const Sim *sim, Text *text) {
    Totals totals = results_totals(sim, sim->diags);
    text_format(text, "%s: %u tick%s", totals.failures ? "FAILED" : "passed", sim->tick,
                plural(sim->tick));
    put_count(text, totals.actions, "action", "");
    put_count(text, totals.expectations, "expectation", "");
    put_count(text, totals.not_reached, "step", " not reached");
    put_count(text, totals.failures, "failure", "");
    put_count(text, totals.warnings, "warning", "");
    text_char(text, '\n');
}

// The run's own diagnostics come after those of loading, one for each finding.
const SimFinding *results_finding(const Sim *sim, size_t diag) {
    bool is_ours = sim && sim->findings.count && diag >= sim->findings.items[0].diag &&
                   diag - sim->findings.items[0].diag < sim->findings.count;
    return is_ours ? &sim->findings.items[diag - sim->findings.items[0].diag] : NULL;
}
