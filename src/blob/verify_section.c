// Checks a section's tables and indexes.
#include "verify.h"

static const bake_section *section_of(const PartVerifier *verifier) {
    return BLOB_AT(bake_section, verifier->part, 0);
}

static bool verify_header(const PartVerifier *verifier, const bake_part *entry) {
    const bake_section *section = section_of(verifier);
    if (!verify_that(verifier, verifier->part_size >= sizeof *section, section,
                     "a section is smaller than its header")) {
        return false;
    }
    uint32_t count = section->entity_count;
    bool agrees = section->id == entry->section_id &&
                  section->first_entity == entry->first_entity && count == entry->entity_count;
    bool counts = section->entities.count == count && section->key_order.count == count &&
                  section->movers.count <= count && section->tables.count <= count &&
                  section->authored_order.count == (verifier->blob->section_count > 1 ? count : 0);
    return verify_that(verifier, agrees, section, "a section disagrees with the directory") &&
           verify_that(verifier, counts, section, "a section's counts disagree") &&
           verify_span(verifier, &section->tables, sizeof(bake_table)) &&
           verify_span(verifier, &section->columns, sizeof(bake_column)) &&
           verify_span(verifier, &section->entities, sizeof(bake_entity_record)) &&
           verify_span(verifier, &section->key_order, sizeof(bake_entity)) &&
           verify_span(verifier, &section->movers, sizeof(bake_mover)) &&
           verify_span(verifier, &section->authored_order, sizeof(uint32_t)) &&
           verify_span(verifier, &section->strings, 1) && verify_span(verifier, &section->lists, 1);
}

// Columns may not overlap, which bounds the work of checking them by the size of the file.
static bool verify_columns(const PartVerifier *verifier, const bake_table *table, uint64_t *end) {
    const bake_column *columns = bake_table_columns(section_of(verifier), table);
    for (uint32_t i = 0; i < table->column_count; i++) {
        const bake_column *column = &columns[i];
        const bake_blob_type *type = bake_blob_type_at(verifier->blob, column->type);
        bool typed =
            type && column->stride == type->size && (i == 0 || columns[i - 1].type < column->type);
        if (!verify_that(verifier, typed, column, "a column has the wrong type or stride") ||
            !verify_that(verifier, column->stride ? column->data >= *end : column->data == 0,
                         column, "a column overlaps another")) {
            return false;
        }
        if (column->stride) {
            if (!verify_range(verifier, column, column->data, table->row_count, column->stride)) {
                return false;
            }
            *end = column->data + (uint64_t)table->row_count * column->stride;
        }
    }
    return true;
}

static bool verify_tables(const PartVerifier *verifier) {
    const bake_section *section = section_of(verifier);
    uint64_t rows = 0;
    uint64_t columns = 0;
    uint64_t end = sizeof *section;
    for (uint32_t i = 0; i < section->tables.count; i++) {
        const bake_table *table = &bake_section_tables(section)[i];
        bool listed = table->first_column == columns &&
                      columns + table->column_count <= section->columns.count;
        if (!verify_that(verifier, listed && table->row_count > 0, table,
                         "a table's rows or columns are out of range") ||
            !verify_range(verifier, table, table->entities, table->row_count,
                          sizeof(bake_entity)) ||
            !verify_columns(verifier, table, &end)) {
            return false;
        }
        columns += table->column_count;
        rows += table->row_count;
    }
    return verify_that(verifier, rows == section->entity_count, section,
                       "the tables do not add up to the section's entities");
}

// verify_tables has shown that there are as many rows as entities. So if each entity's row names
// that entity, no row is left over.
static bool verify_entities(const PartVerifier *verifier) {
    const bake_section *section = section_of(verifier);
    const bake_table *tables = bake_section_tables(section);
    const bake_entity_record *records =
        BLOB_AT(bake_entity_record, section, section->entities.offset);
    for (uint32_t i = 0; i < section->entity_count; i++) {
        const bake_entity_record *record = &records[i];
        bool owns_row =
            record->table < section->tables.count &&
            record->row < tables[record->table].row_count &&
            BLOB_AT(bake_entity, section, tables[record->table].entities)[record->row] ==
                section->first_entity + i;
        if (!verify_that(verifier, owns_row, record, "an entity and its row disagree")) {
            return false;
        }
    }
    return true;
}

// Checks the index by key, and the authored order.
static bool verify_orders(const PartVerifier *verifier) {
    const bake_section *section = section_of(verifier);
    const bake_entity_record *records =
        BLOB_AT(bake_entity_record, section, section->entities.offset);
    const bake_entity *by_key = BLOB_AT(bake_entity, section, section->key_order.offset);
    uint64_t previous = 0;
    for (uint32_t i = 0; i < section->entity_count; i++) {
        uint32_t index = by_key[i] - section->first_entity;
#ifdef __GNUC__
        // The records are read in the order of their keys, which is random in memory.
        uint32_t ahead =
            by_key[i + 32 < section->entity_count ? i + 32 : i] - section->first_entity;
        __builtin_prefetch(&records[ahead < section->entity_count ? ahead : 0]);
#endif
        if (!verify_that(verifier,
                         index < section->entity_count && (i == 0 || records[index].key > previous),
                         &by_key[i], "the keys are out of order")) {
            return false;
        }
        previous = records[index].key;
    }
    const uint32_t *authored = BLOB_AT(uint32_t, section, section->authored_order.offset);
    for (uint64_t i = 0; i < section->authored_order.count; i++) {
        bool rises = authored[i] < verifier->blob->header->entity_count &&
                     (i == 0 || authored[i] > authored[i - 1]);
        if (!verify_that(verifier, rises, &authored[i], "the authored order is out of range")) {
            return false;
        }
    }
    return true;
}

// Indices of types in the blob. Each is BAKE_NONE if the blob lacks the type.
typedef struct TransformTypes {
    uint32_t local_to_world, local_transform, parent;
} TransformTypes;

static bool table_moves(const bake_section *section, const bake_table *table,
                        const TransformTypes *types) {
    return bake_table_column(section, table, types->local_transform) &&
           bake_table_column(section, table, types->local_to_world);
}

static bool entity_moves(const bake_section *section, bake_entity entity,
                         const TransformTypes *types) {
    const bake_entity_record *record = bake_section_entity(section, entity);
    return record && table_moves(section, &bake_section_tables(section)[record->table], types);
}

static bool verify_movers(const PartVerifier *verifier) {
    const bake_section *section = section_of(verifier);
    const bake_mover *movers = bake_section_movers(section);
    TransformTypes types = {bake_blob_find_type(verifier->blob, "LocalToWorld"),
                            bake_blob_find_type(verifier->blob, "LocalTransform"),
                            bake_blob_find_type(verifier->blob, "Parent")};
    // There is no memory in which to mark the entities seen. Instead, the movers' count and the sum
    // of their keys must match those of the tables' moving entities. Keys are hashes, so an entity
    // that is listed twice changes the sum.
    uint64_t missing = 0;
    uint64_t missing_keys = 0;
    const bake_entity_record *records =
        BLOB_AT(bake_entity_record, section, section->entities.offset);
    for (uint32_t i = 0; i < section->tables.count; i++) {
        const bake_table *table = &bake_section_tables(section)[i];
        uint32_t rows = table_moves(section, table, &types) ? table->row_count : 0;
        for (uint32_t row = 0; row < rows; row++) {
            missing_keys +=
                records[bake_table_entities(section, table)[row] - section->first_entity].key;
        }
        missing += rows;
    }
    for (uint32_t i = 0; i < section->movers.count; i++) {
        const bake_mover *mover = &movers[i];
        if (!verify_that(verifier, entity_moves(section, mover->entity, &types), mover,
                         "the index lists an entity that does not move")) {
            return false;
        }
        const bake_entity *parent =
            (const bake_entity *)bake_section_component(section, mover->entity, types.parent);
        bool after_parent =
            mover->parent_mover == BAKE_NONE
                ? !entity_moves(section, mover->parent, &types)
                : mover->parent_mover < i && movers[mover->parent_mover].entity == mover->parent;
        if (!verify_that(verifier, mover->parent == (parent ? *parent : BAKE_NONE) && after_parent,
                         mover, "a moving entity does not follow its Parent in the index")) {
            return false;
        }
        missing--;
        missing_keys -= records[mover->entity - section->first_entity].key;
    }
    return verify_that(verifier, missing == 0 && missing_keys == 0, &section->movers,
                       "the index does not list each moving entity once");
}

bool blob_verify_section(const PartVerifier *verifier, const bake_part *entry) {
    return verify_header(verifier, entry) && verify_tables(verifier) && verify_entities(verifier) &&
           verify_orders(verifier) && verify_movers(verifier);
}
