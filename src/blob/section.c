// Finding sections, and reading the tables, entities and values of one that has been checked.
#include "format.h"

const bake_part *bake_blob_section_part(const bake_blob *blob, uint32_t index) {
    return index < blob->section_count ? &blob->section_parts[index] : NULL;
}

const bake_section *bake_blob_section(const bake_blob *blob, uint32_t index) {
    const bake_part *part = bake_blob_section_part(blob, index);
    return part && blob->whole ? BLOB_AT(bake_section, blob->header, part->offset) : NULL;
}

// The last section whose id, or whose first entity, is at most `wanted`.
static uint32_t search_sections(const bake_blob *blob, uint32_t wanted, bool by_id) {
    uint32_t low = 0;
    for (uint32_t high = blob->section_count; high - low > 1;) {
        uint32_t middle = low + (high - low) / 2;
        const bake_part *part = &blob->section_parts[middle];
        if ((by_id ? part->section_id : part->first_entity) <= wanted) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t bake_blob_find_section(const bake_blob *blob, uint32_t id) {
    uint32_t index = search_sections(blob, id, true);
    return blob->section_parts[index].section_id == id ? index : BAKE_NONE;
}

uint32_t bake_blob_section_of(const bake_blob *blob, bake_entity entity) {
    return entity < blob->header->entity_count ? search_sections(blob, entity, false) : BAKE_NONE;
}

const bake_table *bake_section_tables(const bake_section *section) {
    return BLOB_AT(bake_table, section, section->tables.offset);
}

const bake_column *bake_table_columns(const bake_section *section, const bake_table *table) {
    return BLOB_AT(bake_column, section, section->columns.offset) + table->first_column;
}

const bake_entity *bake_table_entities(const bake_section *section, const bake_table *table) {
    return BLOB_AT(bake_entity, section, table->entities);
}

static const bake_column *find_column(const bake_section *section, const bake_table *table,
                                      uint32_t type) {
    const bake_column *columns = bake_table_columns(section, table);
    for (uint32_t i = 0; i < table->column_count && columns[i].type <= type; i++) {
        if (columns[i].type == type) {
            return &columns[i];
        }
    }
    return NULL;
}

const void *bake_table_column(const bake_section *section, const bake_table *table, uint32_t type) {
    const bake_column *column = find_column(section, table, type);
    return column ? BLOB_AT(char, section, column->data) : NULL;
}

const bake_mover *bake_section_movers(const bake_section *section) {
    return BLOB_AT(bake_mover, section, section->movers.offset);
}

const bake_entity_record *bake_section_entity(const bake_section *section, bake_entity entity) {
    uint32_t index = entity - section->first_entity; // an earlier entity wraps to a large index
    return index < section->entity_count
               ? BLOB_AT(bake_entity_record, section, section->entities.offset) + index
               : NULL;
}

const void *bake_section_component(const bake_section *section, bake_entity entity, uint32_t type) {
    const bake_entity_record *record = bake_section_entity(section, entity);
    const bake_column *column =
        record ? find_column(section, &bake_section_tables(section)[record->table], type) : NULL;
    return column ? BLOB_AT(char, section, column->data + (uint64_t)record->row * column->stride)
                  : NULL;
}

uint32_t bake_section_authored_order(const bake_section *section, bake_entity entity) {
    uint32_t index = entity - section->first_entity;
    if (index >= section->entity_count) {
        return BAKE_NONE;
    }
    return section->authored_order.count
               ? BLOB_AT(uint32_t, section, section->authored_order.offset)[index]
               : entity;
}

const char *bake_section_string(const bake_section *section, bake_string string, size_t *length) {
    if (length) {
        *length = string.handle ? *BLOB_AT(uint32_t, section, string.handle) : 0;
    }
    return string.handle ? BLOB_AT(char, section, string.handle + sizeof(uint32_t)) : "";
}

const void *bake_section_list(const bake_section *section, bake_list list, size_t *count) {
    *count = list.handle ? (size_t)*BLOB_AT(uint64_t, section, list.handle) : 0;
    return BLOB_AT(char, section, list.handle + sizeof(uint64_t));
}

bake_entity bake_section_find_key(const bake_section *section, uint64_t key) {
    const bake_entity *order = BLOB_AT(bake_entity, section, section->key_order.offset);
    const bake_entity_record *records =
        BLOB_AT(bake_entity_record, section, section->entities.offset);
    for (uint32_t low = 0, high = section->entity_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint64_t found = records[order[middle] - section->first_entity].key;
        if (found == key) {
            return order[middle];
        }
        if (found < key) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return BAKE_NONE;
}

bake_entity bake_blob_find_key(const bake_blob *blob, uint64_t key) {
    bake_entity entity = BAKE_NONE;
    for (uint32_t i = 0; blob->whole && i < blob->section_count && entity == BAKE_NONE; i++) {
        entity = bake_section_find_key(
            BLOB_AT(bake_section, blob->header, blob->section_parts[i].offset), key);
    }
    return entity;
}
