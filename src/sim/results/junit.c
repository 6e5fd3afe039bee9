// A run's outcome as JUnit XML: a test case for each step.
#include "base/xml.h"
#include "diag/render.h"
#include "sim/results/results.h"

// A test case: one step, or else everything that no step is to blame for.
typedef struct Case {
    const Diag *first_failure;
    Text failures, warnings;
} Case;

static void describe(const Diag *diag, Sources *sources, Text *text) {
    place_render(sources, diag->place, text);
    text_format(text, ": %s [%s]\n", diag->message, diag_code_name(diag));
    size_t before = text->length;
    text_put(text, "  in ");
    if (diag_add_path(diag, text)) {
        text_char(text, '\n');
    } else {
        text->length = before;
    }
    if (diag->hint) {
        text_format(text, "  %s\n", diag->hint);
    }
}

static void put_case(Case *test, const char *suite, const char *name, bool ran, Text *text) {
    text_put(text, "    <testcase");
    xml_attribute(text, "classname", suite);
    xml_attribute(text, "name", name);
    text_put(text, ran ? ">" : "><skipped/>");
    if (test->first_failure) {
        text_put(text, "<failure");
        xml_attribute(text, "type", diag_code_name(test->first_failure));
        xml_attribute(text, "message", test->first_failure->message);
        text_char(text, '>');
        xml_escape(text, text_string(&test->failures));
        text_put(text, "</failure>");
    }
    if (test->warnings.length) {
        text_put(text, "<system-out>");
        xml_escape(text, text_string(&test->warnings));
        text_put(text, "</system-out>");
    }
    text_put(text, "</testcase>\n");
}

void results_junit(const Sim *sim, const Diags *diags, Sources *sources, const char *name,
                   Text *text) {
    Arena arena = {.heap = heap_create(text->heap)};
    size_t count = sim ? sim->replay->steps.count : 0;
    size_t failed = 0;
    Case *cases = HEAP_NEW(arena.heap, Case, count + 1);
    for (size_t i = 0; i < diags->list.count; i++) {
        const Diag *diag = &diags->list.items[i];
        const SimFinding *finding = sim ? results_finding(sim, i) : NULL;
        Case *test = finding && finding->step ? &cases[finding->step - sim->replay->steps.items]
                                              : cases + count;
        test->failures.heap = test->warnings.heap = arena.heap;
        if (diag->severity == SEVERITY_ERROR && !test->first_failure) {
            test->first_failure = diag;
            failed++;
        }
        if (diag->severity >= SEVERITY_WARNING) {
            describe(diag, sources,
                     diag->severity == SEVERITY_ERROR ? &test->failures : &test->warnings);
        }
    }
    text_put(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    xml_attribute(text, "name", name);
    text_format(text, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n", count + 1,
                failed, results_totals(sim, diags).not_reached);
    for (size_t i = 0; i < count; i++) {
        const Step *step = &sim->replay->steps.items[i];
        put_case(&cases[i], name,
                 arena_format(&arena, "step %u, tick %u: %s%s%s", step->index + 1, step->tick,
                              step->verb == DO_EXPECT ? "expect" : verb_names[step->verb],
                              step->name ? " " : "", step->name ? step->name : ""),
                 sim->verdicts[i].ran, text);
    }
    put_case(&cases[count], name, sim ? "invariants" : "loading", true, text);
    text_put(text, "  </testsuite>\n</testsuites>\n");
    heap_destroy(arena.heap);
}
