// Finding an entity, its row and its types in a blob that is whole.
#ifndef BAKE_INSPECT_LOOKUP_H
#define BAKE_INSPECT_LOOKUP_H

#include "bake/blob.h"
#include "base/text.h"

// Where an entity's components are.
typedef struct BlobRow {
    const bake_section *section;
    const bake_entity_record *record;
    const bake_column *columns;
    uint32_t column_count;
} BlobRow;

static inline BlobRow blob_row(const bake_blob *blob, bake_entity entity) {
    const bake_section *section = bake_blob_section(blob, bake_blob_section_of(blob, entity));
    const bake_entity_record *record = bake_section_entity(section, entity);
    const bake_table *table = &bake_section_tables(section)[record->table];
    return (BlobRow){section, record, bake_table_columns(section, table), table->column_count};
}

static inline const void *row_value(const BlobRow *row, uint32_t column) {
    const bake_column *at = &row->columns[column];
    return (const char *)row->section + at->data + (size_t)row->record->row * at->stride;
}

static inline const char *blob_type_name(const bake_blob *blob, uint32_t type) {
    return bake_blob_text(blob, bake_blob_type_at(blob, type)->name);
}

bool type_is_transform(const bake_blob *blob, uint32_t type);

// Appends an entity's path or, if the blob has no names, `#` and its key in hexadecimal.
void blob_add_name(const bake_blob *blob, bake_entity entity, Text *text);
// The entity whose key `name` spells in that way, with or without the `#`. BAKE_NONE if none.
bake_entity blob_find_spelled_key(const bake_blob *blob, const char *name);

#endif
