// The results of `bake simulate` as JUnit XML: a test case for each step, and a last one for the
// findings that no step has caused.
#include "findings/junit.h"
#include "diag/render.h"
#include "sim/results/results.h"

static const char *describe(const Finding *finding, Sources *sources, Place place, Text *lines) {
    lines->length = 0;
    place_render(sources, place, lines);
    text_format(lines, ": %s [%s]", finding->message, finding->code_name);
    if (finding->path) {
        text_format(lines, "\n  in %s", finding->path);
    }
    if (finding->hint) {
        text_format(lines, "\n  %s", finding->hint);
    }
    return text_string(lines);
}

static const char *case_name(const ReplayStep *step, Arena *arena) {
    return arena_format(arena, "step %u, tick %u: %s%s%s", step->index + 1, step->tick,
                        step->verb == DO_EXPECT ? "expect" : verb_names[step->verb],
                        step->name ? " " : "", step->name ? step->name : "");
}

void results_junit(const Sim *sim, const Diags *diags, Sources *sources, const char *name,
                   Text *text) {
    Arena arena = {.heap = heap_create(text->heap)};
    JunitSuite suite = {
        .heap = arena.heap, .name = name, .class_name = name, .counts_skipped = true};
    size_t step_count = sim ? sim->replay->steps.count : 0;
    for (size_t i = 0; i < step_count; i++) {
        JunitCase *test = junit_add_case(&suite, case_name(&sim->replay->steps.items[i], &arena));
        test->skipped = !sim->step_statuses[i].ran || sim->step_statuses[i].skipped;
    }
    junit_add_case(&suite, sim ? "invariants" : "loading");
    Text path = {.heap = arena.heap};
    Text lines = {.heap = arena.heap};
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diag *diag = &diags->list.items[i];
        if (diag->severity < SEVERITY_WARNING) {
            continue;
        }
        const SimFinding *in_run = sim ? results_finding(sim, i) : NULL;
        size_t index =
            in_run && in_run->step ? (size_t)(in_run->step - sim->replay->steps.items) : step_count;
        assert(index < suite.cases.count);
        Finding finding = finding_from_diag(diag, NULL, &path);
        junit_add_finding(&suite.cases.items[index], &finding,
                          describe(&finding, sources, diag->place, &lines));
    }
    junit_print(&suite, text);
    heap_destroy(arena.heap);
}
