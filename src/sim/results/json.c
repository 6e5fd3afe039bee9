// A run's outcome as JSON.
#include "diag/render.h"
#include "sim/results/results.h"
#include "json/tree.h"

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
    Totals totals = results_totals(sim, diags);
    const char *separator = "\n ";
    text_put(text, "{\"diagnostics\": [");
    for (size_t i = 0; i < diags->list.count; i++) {
        if (diags->list.items[i].severity != SEVERITY_OFF) {
            text_put(text, separator);
            put_json_diag(&diags->list.items[i], results_finding(sim, i), sources, text);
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
