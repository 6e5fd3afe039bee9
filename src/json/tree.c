#include "json/tree.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/utf8.h"
#include "json/print.h"

// cJSON prints a number with 15 significant digits, so a longer integer would be rounded.
#define LARGEST_EXACT_INTEGER INT64_C(999999999999999)

// cJSON escapes the control characters below U+0020. It passes on DEL, the C1 controls and invalid
// UTF-8 as they are.
static bool cjson_can_escape(const char *string) {
    for (const char *end = string + strlen(string); string < end;) {
        uint32_t point = (unsigned char)*string;
        size_t size = point < 0x80 ? 1 : utf8_decode(string, (size_t)(end - string), &point);
        if (size == 0 || (point >= 0x7F && point < 0xA0)) {
            return false;
        }
        string += size;
    }
    return true;
}

static void delete_document(void *document) {
    cJSON_Delete(document);
}

cJSON *json_parse(Heap *heap, const char *text, size_t size) {
    errno = 0;
    cJSON *document = cJSON_ParseWithLength(text, size);
    if (!document && errno == ENOMEM) {
        heap_exhausted();
    }
    heap_defer(heap, delete_document, document);
    return document;
}

cJSON *json_document(Heap *heap) {
    cJSON *document = cJSON_CreateObject();
    if (!document) {
        heap_exhausted();
    }
    heap_defer(heap, delete_document, document);
    return document;
}

// `item` is null if cJSON could not allocate it.
static cJSON *attach(cJSON *parent, const char *key, cJSON *item) {
    assert(key ? cJSON_IsObject(parent) && cjson_can_escape(key) : cJSON_IsArray(parent));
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

void json_add_null(cJSON *parent, const char *key) {
    attach(parent, key, cJSON_CreateNull());
}

void json_add_bool(cJSON *parent, const char *key, bool value) {
    attach(parent, key, cJSON_CreateBool(value));
}

void json_add_raw(cJSON *parent, const char *key, const char *json) {
    attach(parent, key, cJSON_CreateRaw(json));
}

void json_add_integer(cJSON *parent, const char *key, int64_t value) {
    if (value >= -LARGEST_EXACT_INTEGER && value <= LARGEST_EXACT_INTEGER) {
        attach(parent, key, cJSON_CreateNumber((double)value));
    } else {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRId64, value);
        json_add_raw(parent, key, digits);
    }
}

// cJSON would take the decimal point from the locale, and cannot round.
void json_add_fixed(Heap *heap, cJSON *parent, const char *key, double value, int decimals) {
    Text digits = {.heap = heap};
    json_fixed(&digits, value, decimals);
    json_add_raw(parent, key, text_string(&digits));
    text_free(&digits);
}

void json_add_string(Heap *heap, cJSON *parent, const char *key, const char *value) {
    if (!value) {
        json_add_null(parent, key);
    } else if (cjson_can_escape(value)) {
        attach(parent, key, cJSON_CreateString(value));
    } else {
        Text quoted = {.heap = heap};
        json_string(&quoted, value, strlen(value));
        json_add_raw(parent, key, text_string(&quoted));
        text_free(&quoted);
    }
}

void json_finish_line(Heap *heap, cJSON *array) {
    assert(cJSON_IsArray(array) && array->child);
    cJSON *last = array->child->prev; // cJSON links the first item back to the last
    if (last != array->child) {
        // The previous item's line end would come before the comma, so that item gives it up.
        assert(cJSON_IsRaw(last->prev));
        last->prev->valuestring[strlen(last->prev->valuestring) - 1] = '\0';
    }
    Text line = {.heap = heap};
    text_put(&line, "\n ");
    json_print(&line, last, JSON_ONE_LINE);
    cJSON_Delete(cJSON_DetachItemViaPointer(array, last));
    json_add_raw(array, NULL, text_string(&line));
    text_free(&line);
}

void json_print(Text *text, const cJSON *document, JsonStyle style) {
    Heap *scratch = heap_create(text->heap);
    char *printed =
        style == JSON_INDENTED ? cJSON_Print(document) : cJSON_PrintUnformatted(document);
    if (!printed) {
        heap_exhausted();
    }
    heap_defer(scratch, cJSON_free, printed);
    text_put(text, printed);
    text_char(text, '\n');
    heap_destroy(scratch);
}
