// The results of `bake check` as SARIF 2.1.0.
#include <inttypes.h>

#include "base/hash.h"
#include "base/version.h"
#include "review/check/render.h"
#include "json/tree.h"

#define SARIF_SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

typedef struct SarifWriter {
    Heap *heap;
    cJSON *rules, *results;
    Map rule_indices; // by the hash of a code's name
    Text scratch;
} SarifWriter;

// SARIF calls a diagnostic code a rule. One is added to `rules` when it is first used.
static uint64_t rule_index(SarifWriter *sarif, const Finding *finding) {
    bool added = false;
    MapValue *index = map_insert(&sarif->rule_indices, hash_text(finding->code_name, 0), &added);
    if (added) {
        const CodeInfo *info = code_info(finding->code);
        cJSON *rule = json_add_object(sarif->rules, NULL);
        index->index = sarif->rule_indices.count - 1;
        json_add_string(sarif->heap, rule, "id", finding->code_name);
        json_add_string(sarif->heap, json_add_object(rule, "shortDescription"), "text",
                        finding->code == CODE_RULE ? finding->message : info->name);
        json_add_string(sarif->heap, json_add_object(rule, "fullDescription"), "text",
                        info->explanation);
        json_add_string(sarif->heap, json_add_object(rule, "help"), "text", info->explanation);
    }
    return index->index;
}

static const char *uri_of(const char *path, Text *text) {
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    text->length = 0;
    text_put(text, path[0] == '/' ? "file://" : "");
    for (path += strncmp(path, "./", 2) == 0 ? 2 : 0; *path; path++) {
        text_format(text, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    }
    return text_string(text);
}

static cJSON *add_location(SarifWriter *sarif, cJSON *result, const char *key, FileLocation where) {
    cJSON *location = json_add_object(json_add_array(result, key), NULL);
    cJSON *physical = json_add_object(location, "physicalLocation");
    json_add_string(sarif->heap, json_add_object(physical, "artifactLocation"), "uri",
                    uri_of(where.file, &sarif->scratch));
    if (where.at.line) {
        cJSON *region = json_add_object(physical, "region");
        json_add_integer(region, "startLine", where.at.line);
        json_add_integer(region, "startColumn", where.at.column);
    }
    return location;
}

// In a SARIF message [a](b) is a link, so the brackets of what looks like one are escaped.
static void add_message(SarifWriter *sarif, cJSON *message, const Finding *finding) {
    sarif->scratch.length = 0;
    finding_describe(finding, &sarif->scratch);
    const char *plain = text_string(&sarif->scratch);
    if (!strstr(plain, "](")) {
        json_add_string(sarif->heap, message, "text", plain);
        return;
    }
    Text escaped = {.heap = sarif->heap};
    for (const char *at = plain; *at; at++) {
        if (strchr("[]\\", *at)) {
            text_char(&escaped, '\\');
        }
        text_char(&escaped, *at);
    }
    json_add_string(sarif->heap, message, "text", text_string(&escaped));
    text_free(&escaped);
}

// It goes by scene, code and object, so that a finding stays the same one when lines move.
static const char *fingerprint_of(const Finding *finding, Text *text) {
    uint64_t hash = finding->scene ? hash_text(uri_of(finding->scene, text), 0) : 0;
    hash = hash_text(finding->object, hash_text(finding->code_name, hash));
    text->length = 0;
    text_format(text, "%016" PRIx64, hash);
    return text_string(text);
}

static void add_result(SarifWriter *sarif, const Finding *finding) {
    Heap *heap = sarif->heap;
    cJSON *result = json_add_object(sarif->results, NULL);
    json_add_string(heap, result, "ruleId", finding->code_name);
    json_add_integer(result, "ruleIndex", (int64_t)rule_index(sarif, finding));
    json_add_string(heap, result, "level", severity_names[finding->severity]);
    add_message(sarif, json_add_object(result, "message"), finding);
    if (finding->location.file) {
        cJSON *location = add_location(sarif, result, "locations", finding->location);
        if (finding->path) {
            cJSON *logical = json_add_object(json_add_array(location, "logicalLocations"), NULL);
            json_add_string(heap, logical, "fullyQualifiedName", finding->path);
        }
    }
    if (finding->related.file) {
        add_location(sarif, result, "relatedLocations", finding->related);
    }
    json_add_string(heap, json_add_object(result, "partialFingerprints"), "bakeObject/v1",
                    fingerprint_of(finding, &sarif->scratch));
    json_finish_line(heap, sarif->results);
}

void check_print_sarif(const CheckRun *run, Severity least, Text *text) {
    Heap *heap = heap_create(text->heap);
    SarifWriter sarif = {.heap = heap, .rule_indices.heap = heap, .scratch.heap = heap};
    cJSON *document = json_document(heap);
    json_add_string(heap, document, "$schema", SARIF_SCHEMA);
    json_add_string(heap, document, "version", "2.1.0");
    cJSON *sarif_run = json_add_object(json_add_array(document, "runs"), NULL);
    json_add_string(heap, sarif_run, "columnKind", "unicodeCodePoints");
    sarif.results = json_add_array(sarif_run, "results");
    cJSON *invocation = json_add_object(json_add_array(sarif_run, "invocations"), NULL);
    json_add_bool(invocation, "executionSuccessful", run->status <= STATUS_CONTENT);
    cJSON *driver = json_add_object(json_add_object(sarif_run, "tool"), "driver");
    json_add_string(heap, driver, "name", "bake");
    json_add_string(heap, driver, "version", BAKE_VERSION);
    sarif.rules = json_add_array(driver, "rules");
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        for (size_t j = 0; j < checked->findings.count; j++) {
            if (checked->findings.items[j].severity >= least) {
                add_result(&sarif, &checked->findings.items[j]);
            }
        }
    }
    json_print(text, document, JSON_ONE_LINE);
    heap_destroy(heap);
}
