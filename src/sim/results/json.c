// The results of `bake simulate` as JSON.
#include "findings/json.h"
#include "sim/results/results.h"

static void add_summary(cJSON *summary, const Sim *sim, const Diags *diags) {
    SimTotals totals = results_totals(sim, diags);
    json_add_bool(summary, "passed", totals.failures == 0);
    json_add_integer(summary, "ticks", sim ? sim->tick : 0);
    if (sim && sim->recording) {
        json_add_integer(summary, "changes", (int64_t)totals.changes);
    }
    json_add_integer(summary, "actions", (int64_t)totals.actions);
    json_add_integer(summary, "expectations", (int64_t)totals.expectations);
    json_add_integer(summary, "notReached", (int64_t)totals.not_reached);
    json_add_integer(summary, "errors", (int64_t)totals.failures);
    json_add_integer(summary, "warnings", (int64_t)totals.warnings);
}

void results_json(const Sim *sim, const Diags *diags, Sources *sources, Text *text) {
    const FindingKeys keys = {
        .location = true, .path = true, .tick = true, .hint = true, .nulls = true};
    Heap *heap = heap_create(text->heap);
    Text path = {.heap = heap};
    cJSON *document = json_document(heap);
    cJSON *diagnostics = json_add_array(document, "diagnostics");
    for (size_t i = 0; i < diags->list.count; i++) {
        if (diags->list.items[i].severity != SEVERITY_OFF) {
            const SimFinding *in_run = results_finding(sim, i);
            Finding finding = finding_from_diag(&diags->list.items[i], sources, &path);
            finding.tick = in_run ? in_run->tick : NONE;
            json_add_finding(heap, json_add_object(diagnostics, NULL), &finding, keys);
            json_finish_line(heap, diagnostics);
        }
    }
    add_summary(json_add_object(document, "summary"), sim, diags);
    json_print(text, document, JSON_ONE_LINE);
    heap_destroy(heap);
}
