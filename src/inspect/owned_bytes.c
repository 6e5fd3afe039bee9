#include "inspect/owned_bytes.h"

#include "base/map.h"
#include "blob/format.h"

typedef struct OwnedCounter {
    const bake_blob *blob;
    const bake_section *section;
    Map strings; // the section's that have been counted, by handle
} OwnedCounter;

static uint64_t count_records(OwnedCounter *counter, uint32_t type, const char *first, size_t count,
                              size_t stride);

static uint64_t count_elements(OwnedCounter *counter, const bake_blob_field *field,
                               const char *first, size_t count, size_t stride) {
    if (field->kind == BAKE_KIND_RECORD) {
        return count_records(counter, field->record, first, count, stride);
    }
    uint64_t bytes = 0;
    for (size_t i = 0; field->kind == BAKE_KIND_STRING && i < count; i++) {
        bake_string string = *(const bake_string *)(const void *)(first + i * stride);
        size_t length = 0;
        bake_section_string(counter->section, string, &length);
        if (string.handle && map_insert(&counter->strings, string.handle, NULL)->index++ == 0) {
            bytes += blob_string_size(length);
        }
    }
    return bytes;
}

static uint64_t count_records(OwnedCounter *counter, uint32_t type, const char *first, size_t count,
                              size_t stride) {
    const bake_blob_type *record = bake_blob_type_at(counter->blob, type);
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < record->field_count && count; i++) {
        const bake_blob_field *field = &bake_blob_fields(counter->blob, record)[i];
        if (!field->is_list) {
            bytes += count_elements(counter, field, first + field->offset, count, stride);
        }
        for (size_t row = 0; field->is_list && row < count; row++) {
            bake_list list =
                *(const bake_list *)(const void *)(first + field->offset + row * stride);
            size_t length = 0;
            const char *elements = bake_section_list(counter->section, list, &length);
            size_t size = bake_blob_element_size(counter->blob, field);
            bytes += list.handle ? blob_list_size(length, size) : 0;
            bytes += count_elements(counter, field, elements, length, size);
        }
    }
    return bytes;
}

uint64_t *const *census_owned_bytes(const Census *census, const bake_blob *blob, Heap *heap) {
    uint64_t **owned = HEAP_NEW(heap, uint64_t *, census->archetypes.count);
    for (size_t i = 0; i < census->archetypes.count; i++) {
        owned[i] = HEAP_NEW(heap, uint64_t, census->archetypes.items[i].column_count);
    }
    for (uint32_t i = 0; i < blob->section_count; i++) {
        const bake_section *section = bake_blob_section(blob, i);
        OwnedCounter counter = {blob, section, {.heap = heap}};
        for (uint64_t j = 0; j < section->tables.count; j++) {
            const bake_table *table = &bake_section_tables(section)[j];
            const bake_column *columns = bake_table_columns(section, table);
            uint64_t *bytes = owned[census_find(census, columns, table->column_count)];
            for (uint32_t k = 0; k < table->column_count; k++) {
                bytes[k] += count_records(&counter, columns[k].type,
                                          (const char *)section + columns[k].data, table->row_count,
                                          columns[k].stride);
            }
        }
        map_clear(&counter.strings);
    }
    return owned;
}
