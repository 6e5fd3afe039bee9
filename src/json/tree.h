// Building and printing JSON documents with cJSON. A document belongs to a heap, and running out of
// memory unwinds as it does there.
//
// Each json_add_ function appends a value to `parent`. `key` is null when `parent` is an array.
// cJSON cannot escape every key, so a key is always one of bake's own words. An object whose keys
// are users' text is printed with json/print.h, and added with json_add_raw.
#ifndef BAKE_JSON_TREE_H
#define BAKE_JSON_TREE_H

#include <cJSON.h>

#include "base/text.h"

// An empty object.
cJSON *json_document(Heap *heap);
// Parses what a program has written, where no error needs a place. Null if it is not JSON.
cJSON *json_parse(Heap *heap, const char *text, size_t size);

cJSON *json_add_object(cJSON *parent, const char *key);
cJSON *json_add_array(cJSON *parent, const char *key);
void json_add_null(cJSON *parent, const char *key);
void json_add_bool(cJSON *parent, const char *key, bool value);
void json_add_integer(cJSON *parent, const char *key, int64_t value);
// Rounded as json_fixed does it. `heap` is for scratch space, here and below.
void json_add_fixed(Heap *heap, cJSON *parent, const char *key, double value, int decimals);
// A null `value` is JSON's null. Control characters are escaped, and invalid UTF-8 becomes U+FFFD.
void json_add_string(Heap *heap, cJSON *parent, const char *key, const char *value);
// Text that is JSON already.
void json_add_raw(cJSON *parent, const char *key, const char *json);

// Prints the last item of `array` now, on a line of its own, and frees the item's nodes. Called
// after each item, it keeps a long array fit for grep and diff, and hardly larger than its text.
void json_finish_line(Heap *heap, cJSON *array);

typedef enum JsonStyle {
    JSON_ONE_LINE, // no white space, apart from the lines that json_finish_line has made
    JSON_INDENTED, // a line for each member of an object, indented with tabs
} JsonStyle;

// Appends the document and a line end.
void json_print(Text *text, const cJSON *document, JsonStyle style);

#endif
