// Building JSON documents with cJSON. The tree belongs to a heap, and running out of memory unwinds
// as it does there. `key` is null when `parent` is an array.
#ifndef BAKE_JSON_TREE_H
#define BAKE_JSON_TREE_H

#include <cJSON.h>

#include "base/text.h"

// An empty object.
cJSON *json_document(Heap *heap);

cJSON *json_add_object(cJSON *parent, const char *key);
cJSON *json_add_array(cJSON *parent, const char *key);
void json_add_bool(cJSON *parent, const char *key, bool value);
// A null `value` is JSON's null. cJSON would pass on invalid UTF-8, and print numbers inexactly and
// by locale, so these go through json/print.h with `heap` for scratch space.
void json_add_string(Heap *heap, cJSON *parent, const char *key, const char *value);
void json_add_integer(cJSON *parent, const char *key, int64_t value);
// Text that is JSON already.
void json_add_raw(cJSON *parent, const char *key, const char *json);

typedef enum JsonStyle {
    JSON_ONE_LINE, // with a space after each colon and comma, as json/print.h has
    JSON_INDENTED, // and with a line end
} JsonStyle;

void json_print(Text *text, const cJSON *tree, JsonStyle style);

#endif
