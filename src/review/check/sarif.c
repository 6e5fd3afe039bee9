// An audit as SARIF 2.1.0.
#include <inttypes.h>

#include "base/hash.h"
#include "base/version.h"
#include "review/check/render.h"
#include "json/tree.h"

#define SARIF_SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

typedef struct Sarif {
    Heap *heap;
    cJSON *rules;
    Map rule_indices;
    Text scratch;
} Sarif;

static uint64_t rule_index(Sarif *sarif, const Finding *finding) {
    bool added = false;
    MapValue *index = map_insert(&sarif->rule_indices, hash_text(finding->name, 0), &added);
    if (added) {
        const CodeInfo *info = code_info(finding->code);
        cJSON *rule = json_add_object(sarif->rules, NULL);
        index->index = sarif->rule_indices.count - 1;
        json_add_string(sarif->heap, rule, "id", finding->name);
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

static cJSON *add_location(Sarif *sarif, cJSON *result, const char *key, Spot spot) {
    cJSON *location = json_add_object(json_add_array(result, key), NULL);
    cJSON *physical = json_add_object(location, "physicalLocation");
    json_add_string(sarif->heap, json_add_object(physical, "artifactLocation"), "uri",
                    uri_of(spot.file, &sarif->scratch));
    if (spot.at.line) {
        cJSON *region = json_add_object(physical, "region");
        json_add_integer(region, "startLine", spot.at.line);
        json_add_integer(region, "startColumn", spot.at.column);
    }
    return location;
}

// In a message, [a](b) is a link, so the brackets of what looks like one are escaped.
static const char *message_of(const Verdict *verdict, const Finding *finding, Heap *heap) {
    Text plain = {.heap = heap};
    Text escaped = {.heap = heap};
    finding_describe(verdict, finding, &plain);
    if (!strstr(text_string(&plain), "](")) {
        return plain.data;
    }
    for (const char *at = plain.data; *at; at++) {
        text_add(&escaped, "\\", strchr("[]\\", *at) != NULL);
        text_char(&escaped, *at);
    }
    return text_string(&escaped);
}

static void put_result(Sarif *sarif, const Verdict *verdict, const Finding *finding, Text *text) {
    Heap *heap = heap_create(sarif->heap);
    cJSON *result = json_document(heap);
    json_add_string(heap, result, "ruleId", finding->name);
    json_add_integer(result, "ruleIndex", (int64_t)rule_index(sarif, finding));
    json_add_string(heap, result, "level", severity_names[finding->severity]);
    json_add_string(heap, json_add_object(result, "message"), "text",
                    message_of(verdict, finding, heap));
    cJSON *location =
        finding->spot.file ? add_location(sarif, result, "locations", finding->spot) : NULL;
    if (location && finding->path) {
        json_add_string(heap, json_add_object(json_add_array(location, "logicalLocations"), NULL),
                        "fullyQualifiedName", finding->path);
    }
    if (finding->related.file) {
        add_location(sarif, result, "relatedLocations", finding->related);
    }
    // As in a baseline, a finding stays the same one when lines move.
    uint64_t scene = verdict->file ? hash_text(uri_of(verdict->file, &sarif->scratch), 0) : 0;
    sarif->scratch.length = 0;
    text_format(&sarif->scratch, "%016" PRIx64,
                hash_text(finding->object, hash_text(finding->name, scene)));
    json_add_string(heap, json_add_object(result, "partialFingerprints"), "bakeObject/v1",
                    text_string(&sarif->scratch));
    json_print(text, result, JSON_ONE_LINE);
    heap_destroy(heap);
}

void audit_sarif(const Audit *audit, Severity least, Text *text) {
    Heap *heap = heap_create(text->heap);
    cJSON *tool = json_document(heap);
    cJSON *driver = json_add_object(tool, "driver");
    json_add_string(heap, driver, "name", "bake");
    json_add_string(heap, driver, "version", BAKE_VERSION);
    Sarif sarif = {heap, json_add_array(driver, "rules"), {.heap = heap}, {.heap = heap}};
    const char *separator = "\n ";
    text_put(text, "{\"$schema\": \"" SARIF_SCHEMA "\",\n\"version\": \"2.1.0\",\n"
                   "\"runs\": [{\"columnKind\": \"unicodeCodePoints\", \"results\": [");
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *verdict = &audit->verdicts.items[i];
        for (size_t j = 0; j < verdict->findings.count; j++) {
            if (verdict->findings.items[j].severity >= least) {
                text_put(text, separator);
                put_result(&sarif, verdict, &verdict->findings.items[j], text);
                separator = ",\n ";
            }
        }
    }
    text_format(text, "\n],\n\"invocations\": [{\"executionSuccessful\": %s}],\n\"tool\": ",
                audit->status <= STATUS_CONTENT ? "true" : "false");
    json_print(text, tool, JSON_ONE_LINE);
    text_put(text, "}]}\n");
    heap_destroy(heap);
}
