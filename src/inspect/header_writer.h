// What the parts of a C header share while it is written.
#ifndef BAKE_INSPECT_HEADER_WRITER_H
#define BAKE_INSPECT_HEADER_WRITER_H

#include "inspect/header_names.h"
#include "world/schema.h"

// What a type is called in C.
typedef struct CType {
    const char *name, *name_macro, *layout_macro;
    const char **fields;
} CType;

typedef struct HeaderWriter {
    const bake_blob *blob;
    const char *prefix;
    Arena *arena;
    CNames globals;  // every name that is declared outside a struct
    CNames macros;   // the globals that are macros, whose names a field cannot have either
    CType *types;    // indexed as in the blob
    uint32_t *order; // indices of types, with each record before the types that hold it
    Text *text;
} HeaderWriter;

// How a field of one kind is declared: `type name dimensions;`.
typedef struct CKind {
    const char *type, *dimensions;
    const char *constant; // its bake_kind
} CKind;

// By bake_kind.
extern const CKind c_kinds[];

// Appends what bake/runtime.h needs for each type: a struct to copy into, defaults, and a table of
// members. The schema's types are those of the header's blob.
void header_write_tables(HeaderWriter *header, const Schema *schema);

#endif
