// The results of `bake check` as SARIF 2.1.0.
#include <inttypes.h>

#include "base/hash.h"
#include "base/version.h"
#include "input/folders.h"
#include "review/check/render.h"
#include "json/tree.h"

#define SARIF_SCHEMA \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// GitHub's code scanning rejects a run with more.
#define MAX_RESULTS 25000

typedef struct SarifWriter {
    Heap *heap;
    cJSON *rules, *results;
    Map rule_indices; // by the hash of a code's name
    Map uris;         // by the hash of a path
    Arena arena;
    Map occurrences;           // by fingerprint
    const char *fallback_file; // for a finding that is in none, since code scanning needs one
    Text scratch;
} SarifWriter;

// In a message {0} is a placeholder, so braces are doubled. [a](b) is a link, so the brackets of
// what looks like one are escaped.
static void add_text(SarifWriter *sarif, cJSON *parent, const char *key, const char *plain) {
    bool has_link = strstr(plain, "](") != NULL;
    Text escaped = {.heap = sarif->heap};
    for (const char *at = plain; *at; at++) {
        if (*at == '{' || *at == '}') {
            text_char(&escaped, *at);
        } else if (has_link && strchr("[]\\", *at)) {
            text_char(&escaped, '\\');
        }
        text_char(&escaped, *at);
    }
    json_add_string(sarif->heap, json_add_object(parent, key), "text", text_string(&escaped));
    text_free(&escaped);
}

// SARIF calls a diagnostic code a rule. One is added to `rules` when it is first used.
static uint64_t rule_index(SarifWriter *sarif, const Finding *finding) {
    bool added = false;
    MapValue *index = map_insert(&sarif->rule_indices, hash_text(finding->code_name, 0), &added);
    if (added) {
        const CodeInfo *info = code_info(finding->code);
        cJSON *rule = json_add_object(sarif->rules, NULL);
        index->index = sarif->rule_indices.count - 1;
        json_add_string(sarif->heap, rule, "id", finding->code_name);
        add_text(sarif, rule, "shortDescription",
                 finding->code == CODE_RULE ? finding->message : finding->code_name);
        add_text(sarif, rule, "fullDescription", info->explanation);
        add_text(sarif, rule, "help", info->explanation);
    }
    return index->index;
}

// A URI may have no ".." in it, so a file outside the current folder gets its absolute path.
static const char *without_steps_up(const char *path, Arena *arena) {
    if (!strstr(path, "./")) {
        return path;
    }
    const char *from_here = path_from_folder("", path, arena);
    return strncmp(from_here, "../", 3) == 0 ? baseline_file_key(arena, path) : from_here;
}

static const char *uri_of(SarifWriter *sarif, const char *path) {
    static const char plain[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    MapValue *known = map_insert(&sarif->uris, hash_text(path, 0), NULL);
    if (known->constant) {
        return known->constant;
    }
    Text *text = &(Text){.heap = sarif->heap};
    path = without_steps_up(path, &sarif->arena);
    size_t volume = os_volume_length(path);
    if (volume && path[0] != '/') {
        text_format(text, "file:///%.*s", (int)volume, path); // a drive keeps its colon
        path += volume;
    } else if (path[0] == '/') {
        text_put(text, volume ? "file:" : "file://"); // a share's server is the URI's host
    }
    for (; *path; path++) {
        text_format(text, strchr(plain, *path) ? "%c" : "%%%02X", (unsigned char)*path);
    }
    return known->constant = text_keep(text, &sarif->arena);
}

static cJSON *add_location(SarifWriter *sarif, cJSON *result, const char *key, FileLocation where) {
    cJSON *location = json_add_object(json_add_array(result, key), NULL);
    cJSON *physical = json_add_object(location, "physicalLocation");
    json_add_string(sarif->heap, json_add_object(physical, "artifactLocation"), "uri",
                    uri_of(sarif, where.file));
    if (where.at.line) {
        cJSON *region = json_add_object(physical, "region");
        json_add_integer(region, "startLine", where.at.line);
        json_add_integer(region, "startColumn", where.at.column);
    }
    return location;
}

// It goes by scene, code and object, so that a finding stays the same one when lines move. Code
// scanning looks only at primaryLocationLineHash, which must also tell alike findings apart.
static void add_fingerprints(SarifWriter *sarif, cJSON *result, const Finding *finding) {
    cJSON *fingerprints = json_add_object(result, "partialFingerprints");
    Text *text = &sarif->scratch;
    uint64_t hash = finding->scene ? hash_text(uri_of(sarif, finding->scene), 0) : 0;
    hash = hash_text(finding->object, hash_text(finding->code_name, hash));
    text->length = 0;
    text_format(text, "%016" PRIx64, hash);
    json_add_string(sarif->heap, fingerprints, "bakeObject/v1", text_string(text));
    text_format(text, ":%" PRIu64, ++map_insert(&sarif->occurrences, hash, NULL)->index);
    json_add_string(sarif->heap, fingerprints, "primaryLocationLineHash", text_string(text));
}

static void add_result(SarifWriter *sarif, const Finding *finding) {
    Heap *heap = sarif->heap;
    cJSON *result = json_add_object(sarif->results, NULL);
    json_add_string(heap, result, "ruleId", finding->code_name);
    json_add_integer(result, "ruleIndex", (int64_t)rule_index(sarif, finding));
    json_add_string(heap, result, "level", severity_names[finding->severity]);
    sarif->scratch.length = 0;
    finding_describe(finding, &sarif->scratch);
    add_text(sarif, result, "message", text_string(&sarif->scratch));
    cJSON *location = add_location(
        sarif, result, "locations",
        finding->location.file ? finding->location : (FileLocation){.file = sarif->fallback_file});
    if (finding->path) {
        cJSON *logical = json_add_object(json_add_array(location, "logicalLocations"), NULL);
        json_add_string(heap, logical, "fullyQualifiedName", finding->path);
    }
    if (finding->related.file) {
        add_location(sarif, result, "relatedLocations", finding->related);
    }
    add_fingerprints(sarif, result, finding);
    json_finish_line(heap, sarif->results);
}

// Adds the gravest results that there is room for, and returns how many are left out.
static size_t add_results(SarifWriter *sarif, const CheckRun *run, Severity least) {
    size_t room[] = {[SEVERITY_NOTE] = run->counts.notes,
                     [SEVERITY_WARNING] = run->counts.warnings,
                     [SEVERITY_ERROR] = run->counts.errors};
    size_t left_out = 0;
    size_t unused = MAX_RESULTS;
    for (Severity severity = SEVERITY_ERROR; severity >= least; severity--) {
        left_out += room[severity] - MIN(room[severity], unused);
        room[severity] = MIN(room[severity], unused);
        unused -= room[severity];
    }
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        for (size_t j = 0; j < checked->findings.count; j++) {
            const Finding *finding = &checked->findings.items[j];
            if (finding->severity >= least && room[finding->severity]) {
                room[finding->severity]--;
                add_result(sarif, finding);
            }
        }
    }
    return left_out;
}

static void add_notification(SarifWriter *sarif, cJSON *invocation, size_t left_out) {
    cJSON *notification =
        json_add_object(json_add_array(invocation, "toolExecutionNotifications"), NULL);
    json_add_string(sarif->heap, notification, "level", "warning");
    add_text(
        sarif, notification, "message",
        arena_format(
            &sarif->arena,
            "%zu of the least severe findings are left out, since code scanning takes at most %d results",
            left_out, MAX_RESULTS));
}

void check_print_sarif(const CheckRun *run, Severity least, Text *text) {
    Heap *heap = heap_create(text->heap);
    SarifWriter sarif = {.heap = heap,
                         .rule_indices.heap = heap,
                         .uris.heap = heap,
                         .arena.heap = heap,
                         .occurrences.heap = heap,
                         .fallback_file = run->fallback_file,
                         .scratch.heap = heap};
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
    size_t left_out = add_results(&sarif, run, least);
    if (left_out) {
        add_notification(&sarif, invocation, left_out);
    }
    json_print(text, document, JSON_ONE_LINE);
    heap_destroy(heap);
}
