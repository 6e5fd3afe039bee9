// Hashing an entity by what its values mean. Entity numbers, type indices and handles shift when
// something else is edited, so none of them goes in.
#include "runtime/loader.h"

typedef struct ContentHasher {
    const bake_loader *loader;
    const bake_section *section;
    uint64_t hash;
} ContentHasher;

static void add_bytes(ContentHasher *hasher, const void *bytes, size_t size) {
    hasher->hash = XXH3_64bits_withSeed(bytes, size, hasher->hash);
}

static void add_number(ContentHasher *hasher, uint64_t number) {
    add_bytes(hasher, &number, sizeof number);
}

static void add_record(ContentHasher *hasher, const bake_blob_type *type, const char *record);

static void add_elements(ContentHasher *hasher, const bake_blob_field *field, const char *first,
                         size_t count) {
    const bake_blob *blob = hasher->loader->blob;
    size_t size = bake_blob_element_size(blob, field);
    if (field->kind < BAKE_KIND_STRING) {
        add_bytes(hasher, first, count * size);
        return;
    }
    for (const char *at = first; at < first + count * size; at += size) {
        if (field->kind == BAKE_KIND_STRING) {
            size_t length = 0;
            const char *text =
                bake_section_string(hasher->section, *BLOB_AT(bake_string, at, 0), &length);
            add_bytes(hasher, text, length);
        } else if (field->kind == BAKE_KIND_ENTITY) {
            add_number(hasher, loader_key_of(hasher->loader, *BLOB_AT(bake_entity, at, 0)));
        } else {
            add_record(hasher, bake_blob_type_at(blob, field->record), at);
        }
    }
}

static void add_record(ContentHasher *hasher, const bake_blob_type *type, const char *record) {
    const bake_blob_field *fields = bake_blob_fields(hasher->loader->blob, type);
    for (const bake_blob_field *field = fields; field < fields + type->field_count; field++) {
        const char *first = record + field->offset;
        size_t count = 1;
        if (field->is_list) {
            first = (const char *)bake_section_list(hasher->section, *BLOB_AT(bake_list, first, 0),
                                                    &count);
            add_number(hasher, count);
        }
        add_elements(hasher, field, first, count);
    }
}

uint64_t bake_content_hash(const bake_loader *loader, bake_entity entity) {
    const bake_section *section = loader_section_of(loader, entity);
    if (!section) {
        return 0;
    }
    const bake_entity_record *record = bake_section_entity(section, entity);
    const bake_table *table = &bake_section_tables(section)[record->table];
    const bake_column *columns = bake_table_columns(section, table);
    ContentHasher hasher = {loader, section, 0};
    add_number(&hasher, table->column_count);
    // Columns are in the order of their types' names, whatever other types the blob has.
    for (const bake_column *column = columns; column < columns + table->column_count; column++) {
        const bake_blob_type *type = bake_blob_type_at(loader->blob, column->type);
        const char *name = bake_blob_text(loader->blob, type->name);
        add_bytes(&hasher, name, strlen(name));
        add_number(&hasher, type->layout_hash);
        add_record(&hasher, type,
                   BLOB_AT(char, section, column->data + (uint64_t)record->row * column->stride));
    }
    return hasher.hash;
}
