// The results of `bake check` as JSON.
#include "findings/json.h"
#include "review/check/render.h"

static void add_summary(Heap *heap, cJSON *summary, const CheckRun *run) {
    json_add_integer(summary, "scenes", (int64_t)run->scenes);
    json_add_integer(summary, "passedOver", (int64_t)run->passed_over);
    json_add_integer(summary, "errors", (int64_t)run->counts.errors);
    json_add_integer(summary, "warnings", (int64_t)run->counts.warnings);
    json_add_integer(summary, "notes", (int64_t)run->counts.notes);
    json_add_integer(summary, "known", (int64_t)run->counts.known);
    json_add_integer(summary, "stale", (int64_t)run->stale);
    if (run->is_of_change) {
        json_add_integer(summary, "earlier", (int64_t)run->counts.earlier);
        json_add_integer(summary, "unaffected", (int64_t)run->unaffected);
    }
    if (run->simulates) {
        json_add_integer(summary, "simulated", (int64_t)run->simulated.scenes);
        json_add_integer(summary, "bodies", (int64_t)run->simulated.bodies);
        json_add_integer(summary, "replays", (int64_t)run->simulated.replays);
    }
    cJSON *failed = json_add_array(summary, "failed");
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        if (checked->file && checked->status != STATUS_DONE) {
            json_add_string(heap, failed, NULL, checked->file);
        }
    }
}

void check_print_json(const CheckRun *run, Severity least, Text *text) {
    const FindingKeys keys = {.location = true,
                              .path = true,
                              .scene = true,
                              .hint = true,
                              .related = true,
                              .nulls = true};
    Heap *heap = heap_create(text->heap);
    cJSON *document = json_document(heap);
    cJSON *diagnostics = json_add_array(document, "diagnostics");
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        for (size_t j = 0; j < checked->findings.count; j++) {
            const Finding *finding = &checked->findings.items[j];
            if (finding->severity >= least) {
                json_add_finding(heap, json_add_object(diagnostics, NULL), finding, keys);
                json_finish_line(heap, diagnostics);
            }
        }
    }
    add_summary(heap, json_add_object(document, "summary"), run);
    json_print(text, document, JSON_ONE_LINE);
    heap_destroy(heap);
}
