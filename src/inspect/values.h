// A blob's components as JSON, for the report, the dump and the like.
#ifndef BAKE_INSPECT_VALUES_H
#define BAKE_INSPECT_VALUES_H

#include "inspect/lookup.h"

typedef struct ValuePrinter {
    const bake_blob *blob;
    const bake_section *section; // that holds the value's strings and lists
    // Appends an entity, which is not null, as a JSON string. By default, print_entity.
    void (*put_entity)(void *context, bake_entity entity, Text *text);
    void *context;
    const char *string; // if given, it stands for each of the value's own strings
} ValuePrinter;

// `{"field": value, ...}`
void print_component(const ValuePrinter *printer, uint32_t type, const void *value, Text *text);
// `"Type": {...}`
void print_named_component(const ValuePrinter *printer, uint32_t type, const void *value,
                           Text *text);

// As blob_add_name, in a JSON string.
void print_entity(const bake_blob *blob, bake_entity entity, Text *text);

// Turns what was appended from `start` on into a JSON string.
void quote_from(Text *text, size_t start);

#endif
