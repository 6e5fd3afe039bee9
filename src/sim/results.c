// A run's outcome, for people and for CI.
#include "sim/results.h"

#include "base/xml.h"
#include "diag/render.h"
#include "json/tree.h"

typedef struct Totals {
    size_t actions, expectations, not_reached, failures, warnings;
} Totals;

static Totals add_up(const Sim *sim, const Diags *diags) {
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
    Totals totals = add_up(sim, sim->diags);
    text_format(text, "%s: %u tick%s", totals.failures ? "FAILED" : "passed", sim->tick,
                plural(sim->tick));
    put_count(text, totals.actions, "action", "");
    put_count(text, totals.expectations, "expectation", "");
    put_count(text, totals.not_reached, "step", " not reached");
    put_count(text, totals.failures, "failure", "");
    put_count(text, totals.warnings, "warning", "");
    text_char(text, '\n');
}

// The run's own diagnostics come after those of loading, one for each finding. Null for the others.
static const SimFinding *finding_of(const Sim *sim, size_t diag) {
    bool is_ours = sim && sim->findings.count && diag >= sim->findings.items[0].diag &&
                   diag - sim->findings.items[0].diag < sim->findings.count;
    return is_ours ? &sim->findings.items[diag - sim->findings.items[0].diag] : NULL;
}

static void add_number_or_null(cJSON *object, const char *key, bool is_known, uint32_t number) {
    if (is_known) {
        json_add_integer(object, key, number);
    } else {
        json_add_raw(object, key, "null");
    }
}

static void put_json_diag(const Diag *diag, const SimFinding *finding, Sources *sources,
                          Text *text) {
    Heap *heap = heap_create(text->heap);
    cJSON *entry = json_document(heap);
    Text path = {.heap = heap};
    const Source *source = sources_at(sources, diag->place);
    LineColumn at = sources_locate(sources, diag->place);
    json_add_string(heap, entry, "code", diag_code_name(diag));
    json_add_string(heap, entry, "severity", severity_names[diag->severity]);
    json_add_string(heap, entry, "message", diag->message);
    json_add_string(heap, entry, "file", source ? source->path : NULL);
    add_number_or_null(entry, "line", at.line, at.line);
    add_number_or_null(entry, "column", at.line, at.column);
    json_add_string(heap, entry, "path", diag_add_path(diag, &path) ? text_string(&path) : NULL);
    add_number_or_null(entry, "tick", finding, finding ? finding->tick : 0);
    if (diag->hint) {
        json_add_string(heap, entry, "hint", diag->hint);
    }
    json_print(text, entry, JSON_ONE_LINE);
    heap_destroy(heap);
}

void results_json(const Sim *sim, const Diags *diags, Sources *sources, Text *text) {
    Totals totals = add_up(sim, diags);
    const char *separator = "\n ";
    text_put(text, "{\"diagnostics\": [");
    for (size_t i = 0; i < diags->list.count; i++) {
        if (diags->list.items[i].severity != SEVERITY_OFF) {
            text_put(text, separator);
            put_json_diag(&diags->list.items[i], finding_of(sim, i), sources, text);
            separator = ",\n ";
        }
    }
    cJSON *summary = json_document(text->heap);
    json_add_bool(summary, "passed", totals.failures == 0);
    json_add_integer(summary, "ticks", sim ? sim->tick : 0);
    json_add_integer(summary, "actions", (int64_t)totals.actions);
    json_add_integer(summary, "expectations", (int64_t)totals.expectations);
    json_add_integer(summary, "notReached", (int64_t)totals.not_reached);
    json_add_integer(summary, "errors", (int64_t)totals.failures);
    json_add_integer(summary, "warnings", (int64_t)totals.warnings);
    text_put(text, "\n],\n\"summary\": ");
    json_print(text, summary, JSON_ONE_LINE);
    text_put(text, "}\n");
}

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
        const SimFinding *finding = finding_of(sim, i);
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
                failed, add_up(sim, diags).not_reached);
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
