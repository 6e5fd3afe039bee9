// Checks the values in a section's columns: entities, strings, lists, bools and enums.
#include "verify.h"

typedef struct ValueCheck {
    const PartVerifier *verifier;
    const bake_section *section;
    uint32_t shared_entities; // how many section 0 has; any section may refer to them
    uint64_t list_bytes_left; // no two fields share a list, so the work is bounded
} ValueCheck;

// `count` values, `stride` bytes apart.
typedef struct StridedValues {
    const char *first;
    uint64_t count, stride;
} StridedValues;

static bool check_records(ValueCheck *check, const bake_blob_type *type, StridedValues values);

// Whether `handle` is a multiple of `header`, and leads to at least that many bytes inside the
// pool. If so, `*left` is the number of the pool's bytes that follow those.
static bool in_pool(const bake_span *pool, uint64_t handle, uint64_t header, uint64_t *left) {
    uint64_t offset = handle - pool->offset;
    *left = pool->count - offset - header;
    return handle % header == 0 && offset < pool->count && pool->count - offset >= header;
}

static bool string_is_sound(const bake_section *section, uint64_t handle) {
    uint64_t left = 0;
    if (!in_pool(&section->strings, handle, sizeof(uint32_t), &left)) {
        return false;
    }
    uint32_t length = *BLOB_AT(uint32_t, section, handle);
    return length < left && *BLOB_AT(char, section, handle + sizeof length + length) == '\0';
}

// The message for a faulty string, entity, bool or enum. Null if the value is sound.
static const char *fault_in(const ValueCheck *check, const bake_blob_field *field,
                            const char *value) {
    if (field->kind == BAKE_KIND_STRING) {
        uint64_t handle = *BLOB_AT(uint64_t, value, 0);
        return !handle || string_is_sound(check->section, handle)
                   ? NULL
                   : "a string is outside the section's strings";
    }
    if (field->kind == BAKE_KIND_ENTITY) {
        bake_entity entity = *BLOB_AT(bake_entity, value, 0);
        bool reachable = entity == BAKE_NONE || entity < check->shared_entities ||
                         entity - check->section->first_entity < check->section->entity_count;
        return reachable ? NULL : "an entity reference is in neither its own section nor section 0";
    }
    uint64_t limit = field->kind == BAKE_KIND_BOOL ? 2 : field->enum_count;
    return blob_read_integer(value, field->kind) < limit ? NULL
                                                         : "a bool or an enum is out of range";
}

static bool check_elements(ValueCheck *check, const bake_blob_field *field, StridedValues values) {
    const bake_blob_type *record = bake_blob_type_at(check->verifier->blob, field->record);
    if (record) {
        return check_records(check, record, values);
    }
    if (field->kind != BAKE_KIND_STRING && field->kind != BAKE_KIND_ENTITY &&
        field->kind != BAKE_KIND_BOOL && !field->enum_count) {
        return true;
    }
    for (uint64_t i = 0; i < values.count; i++) {
        const char *value = values.first + i * values.stride;
        const char *fault = fault_in(check, field, value);
        if (!verify_that(check->verifier, !fault, value, fault)) {
            return false;
        }
    }
    return true;
}

static bool check_lists(ValueCheck *check, const bake_blob_field *field, StridedValues values) {
    uint64_t element_size = bake_blob_element_size(check->verifier->blob, field);
    for (uint64_t i = 0; i < values.count; i++) {
        const uint64_t *handle = BLOB_AT(uint64_t, values.first, i * values.stride);
        uint64_t left = 0;
        if (!*handle) {
            continue;
        }
        bool placed = in_pool(&check->section->lists, *handle, sizeof(uint64_t), &left);
        uint64_t count = placed ? *BLOB_AT(uint64_t, check->section, *handle) : 0;
        left = left < check->list_bytes_left ? left : check->list_bytes_left;
        if (!verify_that(check->verifier,
                         count > 0 && element_size > 0 && count <= left / element_size, handle,
                         "a list is outside the section's lists")) {
            return false;
        }
        check->list_bytes_left -= count * element_size;
        StridedValues elements = {BLOB_AT(char, check->section, *handle + sizeof count), count,
                                  element_size};
        if (!check_elements(check, field, elements)) {
            return false;
        }
    }
    return true;
}

static bool check_records(ValueCheck *check, const bake_blob_type *type, StridedValues values) {
    const bake_blob_field *fields = bake_blob_fields(check->verifier->blob, type);
    for (uint32_t i = 0; i < type->field_count; i++) {
        StridedValues field_values = {values.first + fields[i].offset, values.count, values.stride};
        if (!(fields[i].is_list ? check_lists(check, &fields[i], field_values)
                                : check_elements(check, &fields[i], field_values))) {
            return false;
        }
    }
    return true;
}

bool blob_verify_values(const PartVerifier *verifier) {
    const bake_section *section = BLOB_AT(bake_section, verifier->part, 0);
    ValueCheck check = {verifier, section, verifier->blob->section_parts[0].entity_count,
                        section->lists.count};
    for (uint32_t i = 0; i < section->tables.count; i++) {
        const bake_table *table = &bake_section_tables(section)[i];
        const bake_column *columns = bake_table_columns(section, table);
        for (uint32_t j = 0; j < table->column_count; j++) {
            StridedValues rows = {BLOB_AT(char, section, columns[j].data), table->row_count,
                                  columns[j].stride};
            if (!check_records(&check, bake_blob_type_at(verifier->blob, columns[j].type), rows)) {
                return false;
            }
        }
    }
    return true;
}
