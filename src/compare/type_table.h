// The component types of a blob or of a report, in one form.
#ifndef BAKE_COMPARE_TYPE_TABLE_H
#define BAKE_COMPARE_TYPE_TABLE_H

#include "bake/blob.h"
#include "base/text.h"
#include "diag/diag.h"
#include "json/value.h"

typedef struct TypeLayout TypeLayout;

typedef struct FieldLayout {
    const char *name;
    bake_kind kind; // of an element, for a list
    bool is_list;
    const TypeLayout *record; // for BAKE_KIND_RECORD
    const char **enum_names;
    uint32_t enum_count;
    uint32_t offset, element_size; // only a blob's fields have these
} FieldLayout;

struct TypeLayout {
    const char *name;
    FieldLayout *fields; // in the order that they lie in memory
    uint32_t field_count;
    Map fields_by_name; // empty unless there are many
    uint32_t entities;  // how many have it, as a component or as a record in one
    bool built_in;
    bool is_plain; // a blob's type with no string, list or entity in it: equal bytes are equal
                   // values
    uint32_t size;
    uint64_t layout_hash;
};

typedef struct TypeTable {
    TypeLayout *types; // a blob's are at their indices in it
    uint32_t count;
    Map by_name;
} TypeTable;

// The table points into the blob.
TypeTable type_table_of_blob(const bake_blob *blob, Arena *arena);
// Reads a report's "types". Faults are reported, and leave out the type or field that has them.
TypeTable type_table_read(const Value *list, Arena *arena, Diags *diags);
// Null if there is none of this name.
const TypeLayout *type_table_find(const TypeTable *table, const char *name);
// Null if there is none of this name. It is quickest if that is the field at index `likely`.
const FieldLayout *type_layout_field(const TypeLayout *type, const char *name, uint32_t likely);

// Appends the type as an item of a report's "types".
void type_layout_add_json(const TypeLayout *type, Text *text);
// Appends the value of that item's "fields".
void type_layout_add_fields_json(const TypeLayout *type, Text *text);

#endif
