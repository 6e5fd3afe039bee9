// An audit as JSON.
#include "review/check/render.h"
#include "json/tree.h"

static void add_spot(Heap *heap, cJSON *object, Spot spot) {
    json_add_string(heap, object, "file", spot.file);
    if (spot.at.line) {
        json_add_integer(object, "line", spot.at.line);
        json_add_integer(object, "column", spot.at.column);
    } else {
        json_add_raw(object, "line", "null");
        json_add_raw(object, "column", "null");
    }
}

static void put_json_finding(const Verdict *verdict, const Finding *finding, Text *text) {
    Heap *heap = heap_create(text->heap);
    cJSON *entry = json_document(heap);
    json_add_string(heap, entry, "code", finding->name);
    json_add_string(heap, entry, "severity", severity_names[finding->severity]);
    json_add_string(heap, entry, "message", finding->message);
    add_spot(heap, entry, finding->spot);
    json_add_string(heap, entry, "path", finding->path);
    json_add_string(heap, entry, "scene", verdict->file);
    if (finding->hint) {
        json_add_string(heap, entry, "hint", finding->hint);
    }
    if (finding->related.file) {
        add_spot(heap, json_add_object(entry, "related"), finding->related);
    }
    json_print(text, entry, JSON_ONE_LINE);
    heap_destroy(heap);
}

void audit_json(const Audit *audit, Severity least, Text *text) {
    cJSON *summary = json_document(text->heap);
    json_add_integer(summary, "scenes", (int64_t)audit->scenes);
    json_add_integer(summary, "passedOver", (int64_t)audit->passed_over);
    json_add_integer(summary, "errors", (int64_t)audit->tally.errors);
    json_add_integer(summary, "warnings", (int64_t)audit->tally.warnings);
    json_add_integer(summary, "notes", (int64_t)audit->tally.notes);
    json_add_integer(summary, "known", (int64_t)audit->tally.known);
    json_add_integer(summary, "stale", (int64_t)audit->stale);
    cJSON *failed = json_add_array(summary, "failed");
    const char *separator = "\n ";
    text_put(text, "{\"diagnostics\": [");
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *verdict = &audit->verdicts.items[i];
        if (verdict->file && verdict->status != STATUS_DONE) {
            json_add_string(text->heap, failed, NULL, verdict->file);
        }
        for (size_t j = 0; j < verdict->findings.count; j++) {
            if (verdict->findings.items[j].severity >= least) {
                text_put(text, separator);
                put_json_finding(verdict, &verdict->findings.items[j], text);
                separator = ",\n ";
            }
        }
    }
    text_put(text, "\n],\n\"summary\": ");
    json_print(text, summary, JSON_ONE_LINE);
    text_put(text, "}\n");
}
