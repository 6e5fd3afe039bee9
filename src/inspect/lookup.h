// Finding an entity, its row and its types in a blob that has all of its sections loaded.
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
    assert(entity < blob->header->entity_count);
    const bake_section *section = bake_blob_section(blob, bake_blob_section_of(blob, entity));
    const bake_entity_record *record = bake_section_entity(section, entity);
    const bake_table *table = &bake_section_tables(section)[record->table];
    return (BlobRow){.section = section,
                     .record = record,
                     .columns = bake_table_columns(section, table),
                     .column_count = table->column_count};
}

// The entity's component in one of its columns.
static inline const void *row_value(const BlobRow *row, uint32_t column) {
    assert(column < row->column_count);
    const bake_column *at = &row->columns[column];
    return (const char *)row->section + at->data + (size_t)row->record->row * at->stride;
}

static inline const char *blob_type_name(const bake_blob *blob, uint32_t type) {
    assert(type < blob->type_count);
    return bake_blob_text(blob, bake_blob_type_at(blob, type)->name);
}

// The CORE_BIT of Parent, LocalTransform, LocalToWorld or PostTransformMatrix. 0 for any other
// type.
unsigned transform_bit(const char *type_name);

// Appends an entity's path or, if the blob has no names, `#` and its key in hexadecimal.
void blob_add_name(const bake_blob *blob, bake_entity entity, Text *text);
// The entity whose key `name` spells in 16 hexadecimal digits, with or without a `#` before them.
// BAKE_NONE if there is no such entity.
bake_entity blob_find_spelled_key(const bake_blob *blob, const char *name);
// Appends "section 3" or, for the id of a streaming cell, "section 2684370944 (cell 0, 0)".
void section_add_name(uint32_t id, Text *text);

#endif
