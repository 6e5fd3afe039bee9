#include "json/tree.h"

#include <inttypes.h>
#include <stdio.h>

#include "json/print.h"

static void delete_tree(void *tree) {
    cJSON_Delete(tree);
}

cJSON *json_document(Heap *heap) {
    cJSON *document = cJSON_CreateObject();
    if (!document) {
        heap_exhausted();
    }
    heap_defer(heap, delete_tree, document);
    return document;
}

static cJSON *attach(cJSON *parent, const char *key, cJSON *item) {
    if (!(key ? cJSON_AddItemToObject(parent, key, item) : cJSON_AddItemToArray(parent, item))) {
        cJSON_Delete(item);
        heap_exhausted();
    }
    return item;
}

cJSON *json_add_object(cJSON *parent, const char *key) {
    return attach(parent, key, cJSON_CreateObject());
}

cJSON *json_add_array(cJSON *parent, const char *key) {
    return attach(parent, key, cJSON_CreateArray());
}

void json_add_bool(cJSON *parent, const char *key, bool value) {
    attach(parent, key, cJSON_CreateBool(value));
}

void json_add_raw(cJSON *parent, const char *key, const char *json) {
    attach(parent, key, cJSON_CreateRaw(json));
}

void json_add_string(Heap *heap, cJSON *parent, const char *key, const char *value) {
    Text text = {.heap = heap};
    if (value) {
        json_string(&text, value, strlen(value));
    }
    json_add_raw(parent, key, value ? text_string(&text) : "null");
    text_free(&text);
}

void json_add_integer(cJSON *parent, const char *key, int64_t value) {
    char digits[24];
    snprintf(digits, sizeof digits, "%" PRId64, value);
    json_add_raw(parent, key, digits);
}

static void put_line_break(Text *text, int depth) {
    text_format(text, "\n%*s", 2 * depth, "");
}

// cJSON's own layouts have tabs or no spaces at all, so its compact text is spaced out here.
static void space_out(Text *text, const char *compact, JsonStyle style) {
    bool quoted = false;
    int depth = 0;
    for (const char *at = compact; *at; at++) {
        // Only in a key, where cJSON has left these control characters as they are.
        bool two_bytes = *at == '\xC2' && (unsigned char)at[1] < 0xA0;
        if (two_bytes || *at == '\x7F') {
            at += two_bytes;
            text_format(text, "\\u%04x", (unsigned char)*at);
            continue;
        }
        bool closes = !quoted && (*at == '}' || *at == ']');
        bool opens = !quoted && (*at == '{' || *at == '[');
        depth += opens - closes;
        if (style == JSON_INDENTED && closes && at[-1] != '{' && at[-1] != '[') {
            put_line_break(text, depth);
        }
        text_char(text, *at);
        if (quoted && *at == '\\') {
            text_char(text, *++at);
        } else if (*at == '"') {
            quoted = !quoted;
        } else if (style == JSON_INDENTED &&
                   ((opens && at[1] != '}' && at[1] != ']') || (!quoted && *at == ','))) {
            put_line_break(text, depth);
        } else if (!quoted && (*at == ':' || *at == ',') && at[1] != ' ') {
            text_char(text, ' ');
        }
    }
}

void json_print(Text *text, const cJSON *tree, JsonStyle style) {
    Heap *scratch = heap_create(text->heap);
    char *compact = cJSON_PrintUnformatted(tree);
    if (!compact) {
        heap_exhausted();
    }
    heap_defer(scratch, cJSON_free, compact);
    space_out(text, compact, style);
    text_put(text, style == JSON_INDENTED ? "\n" : "");
    heap_destroy(scratch);
}
