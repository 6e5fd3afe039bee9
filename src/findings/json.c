#include "findings/json.h"

static void add_optional_string(Heap *heap, cJSON *object, const char *key, const char *value,
                                bool nulls) {
    if (value || nulls) {
        json_add_string(heap, object, key, value);
    }
}

// NONE is no value.
static void add_optional_number(cJSON *object, const char *key, uint32_t value, bool nulls) {
    if (value != NONE) {
        json_add_integer(object, key, value);
    } else if (nulls) {
        json_add_null(object, key);
    }
}

void json_add_location(Heap *heap, cJSON *object, FileLocation location, bool nulls) {
    add_optional_string(heap, object, "file", location.file, nulls);
    add_optional_number(object, "line", location.at.line ? location.at.line : NONE, nulls);
    add_optional_number(object, "column", location.at.line ? location.at.column : NONE, nulls);
}

void json_add_finding(Heap *heap, cJSON *object, const Finding *finding, FindingKeys keys) {
    assert(finding->severity != SEVERITY_OFF);
    json_add_string(heap, object, "code", finding->code_name);
    json_add_string(heap, object, "severity", severity_names[finding->severity]);
    json_add_string(heap, object, "message", finding->message);
    if (keys.location) {
        json_add_location(heap, object, finding->location, keys.nulls);
    }
    if (keys.path) {
        add_optional_string(heap, object, "path", finding->path, keys.nulls);
    }
    if (keys.scene) {
        add_optional_string(heap, object, "scene", finding->scene, keys.nulls);
        add_optional_string(heap, object, "target", finding->target, false);
    }
    if (keys.tick) {
        add_optional_number(object, "tick", finding->tick, keys.nulls);
    }
    if (keys.hint && finding->hint) {
        json_add_string(heap, object, "hint", finding->hint);
    }
    if (keys.related && finding->related.file) {
        json_add_location(heap, json_add_object(object, "related"), finding->related, keys.nulls);
    }
}
