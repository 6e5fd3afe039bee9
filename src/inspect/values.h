// A blob's components as JSON, for the report, the dump and the like.
#ifndef BAKE_INSPECT_VALUES_H
#define BAKE_INSPECT_VALUES_H

#include "inspect/lookup.h"

typedef struct ValuePrinter {
    const bake_blob *blob;
    const bake_section *section; // the section that holds the value's strings and lists
    // Optional: replaces print_entity for each entity field that is not null.
    void (*put_entity)(void *context, bake_entity entity, Text *text);
    void *context;
    // Optional: printed in place of every string in the value.
    const char *string;
} ValuePrinter;

// Appends `{"field": value, ...}`.
void print_component(const ValuePrinter *printer, uint32_t type, const void *value, Text *text);
// Appends `"Type": {"field": value, ...}`.
void print_named_component(const ValuePrinter *printer, uint32_t type, const void *value,
                           Text *text);

// Appends the name that blob_add_name gives, as a JSON string.
void print_entity(const bake_blob *blob, bake_entity entity, Text *text);

// Replaces the end of `text`, from offset `start` on, with the same characters as a JSON string.
void quote_from(Text *text, size_t start);

#endif
