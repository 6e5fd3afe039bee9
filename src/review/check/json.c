// The results of `bake check` as JSON.
#include "findings/json.h"
#include "review/check/render.h"

static void add_summary(Heap *heap, cJSON *summary, const Audit *audit) {
    json_add_integer(summary, "scenes", (int64_t)audit->scenes);
    json_add_integer(summary, "passedOver", (int64_t)audit->passed_over);
    json_add_integer(summary, "errors", (int64_t)audit->tally.errors);
    json_add_integer(summary, "warnings", (int64_t)audit->tally.warnings);
    json_add_integer(summary, "notes", (int64_t)audit->tally.notes);
    json_add_integer(summary, "known", (int64_t)audit->tally.known);
    json_add_integer(summary, "stale", (int64_t)audit->stale);
    cJSON *failed = json_add_array(summary, "failed");
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *checked = &audit->verdicts.items[i];
        if (checked->file && checked->status != STATUS_DONE) {
            json_add_string(heap, failed, NULL, checked->file);
        }
    }
}

void audit_json(const Audit *audit, Severity least, Text *text) {
    const FindingKeys keys = {.location = true,
                              .path = true,
                              .scene = true,
                              .hint = true,
                              .related = true,
                              .nulls = true};
    Heap *heap = heap_create(text->heap);
    cJSON *document = json_document(heap);
    cJSON *diagnostics = json_add_array(document, "diagnostics");
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *checked = &audit->verdicts.items[i];
        for (size_t j = 0; j < checked->findings.count; j++) {
            const Finding *finding = &checked->findings.items[j];
            if (finding->severity >= least) {
                json_add_finding(heap, json_add_object(diagnostics, NULL), finding, keys);
                json_finish_line(heap, diagnostics);
            }
        }
    }
    add_summary(heap, json_add_object(document, "summary"), audit);
    json_print(text, document, JSON_ONE_LINE);
    heap_destroy(heap);
}
