// ColumnWriter a section's tables: pointers become offsets, and entities get their numbers.
#include <cglm/cglm.h>

#include "emit/plan.h"

typedef struct ColumnWriter {
    const BlobPlan *plan;
    const SectionPlan *section;
    uint64_t next_list; // the offset in the section at which the next list goes
} ColumnWriter;

static void relocate_records(ColumnWriter *writer, const Type *type, char *first, uint64_t count,
                             size_t stride);

static void relocate_elements(ColumnWriter *writer, const Field *field, char *first, uint64_t count,
                              size_t stride) {
    if (field->record) {
        relocate_records(writer, field->record, first, count, stride);
    }
    for (uint64_t i = 0; field->kind == BAKE_KIND_STRING && i < count; i++) {
        const Str *string = field_pointer_read(first + i * stride);
        uint64_t offset = string ? writer->plan->string_at[string->id] : 0;
        memcpy(first + i * stride, &offset, sizeof offset);
    }
    for (uint64_t i = 0; field->kind == BAKE_KIND_ENTITY && i < count; i++) {
        uint32_t *entity = (void *)(first + i * stride);
        *entity = *entity == NONE ? NONE : writer->plan->numbers[*entity];
    }
}

static void relocate_records(ColumnWriter *writer, const Type *type, char *first, uint64_t count,
                             size_t stride) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        if (!field->is_list && field->holds) {
            relocate_elements(writer, field, first + field->offset, count, stride);
        }
        for (uint64_t row = 0; field->is_list && row < count; row++) {
            char *handle = first + field->offset + row * stride;
            const List *list = field_pointer_read(handle);
            if (list) {
                char *copy = section_at(writer->plan, writer->section, writer->next_list);
                memcpy(handle, &writer->next_list, sizeof writer->next_list);
                memcpy(copy, list, sizeof *list + list->count * field->element_size);
                writer->next_list += list_size(list, field);
                relocate_elements(writer, field, copy + sizeof *list, list->count,
                                  field->element_size);
            }
        }
    }
}

static void measure_bounds(RowRange *range, const World *world) {
    const Table *table = range->table;
    bake_matrix *matrices = table_column(table, world->schema->core[CORE_LOCAL_TO_WORLD]);
    range->has_bounds = matrices && !(table->archetype->core_bits & CORE_BIT(CORE_PREFAB));
    vec3 box[2];
    glm_aabb_invalidate(box);
    for (uint32_t row = 0; range->has_bounds && row < table->count; row++) {
        glm_vec3_minv(box[0], &matrices[row].value[12], box[0]);
        glm_vec3_maxv(box[1], &matrices[row].value[12], box[1]);
    }
    memcpy(range->bounds, box, sizeof box);
}

static void write_range(void *context, size_t index, unsigned thread) {
    ColumnWriter writer = *(const ColumnWriter *)context;
    const BlobPlan *plan = writer.plan;
    const SectionPlan *section = writer.section;
    RowRange *range = &section->ranges[index];
    const Table *table = range->table;
    const bake_table *to = &section->tables.items[range->blob_table];
    (void)thread;
    assert(range->first_row + table->count <= to->row_count);
    bake_entity *entities =
        (bake_entity *)section_at(plan, section, to->entities) + range->first_row;
    bake_entity_record *records = section_at(plan, section, section->header.entities.offset);
    for (uint32_t row = 0; row < table->count; row++) {
        entities[row] = plan->numbers[table->entities[row]];
        bake_entity_record *record = &records[entities[row] - section->header.first_entity];
        record->table = range->blob_table;
        record->row = range->first_row + row;
    }
    writer.next_list = section->header.lists.offset + range->first_list;
    for (uint32_t i = 0; i < to->column_count; i++) {
        const Type *type = table->archetype->types[i];
        char *column = section_at(plan, section,
                                  section->columns.items[to->first_column + i].data +
                                      (uint64_t)range->first_row * type->size);
        if (type->size) {
            memcpy(column, table->columns[i], (size_t)table->count * type->size);
            relocate_records(&writer, type, column, table->count, type->size);
        }
    }
    measure_bounds(range, plan->world);
}

static void write_strings(BlobPlan *plan, const SectionPlan *section) {
    uint64_t offset = section->header.strings.offset;
    for (size_t i = 0; i < section->strings.count; i++) {
        const Str *string = section->strings.items[i];
        char *copy = section_at(plan, section, offset);
        memcpy(copy, &string->length, sizeof string->length);
        memcpy(copy + sizeof string->length, string->text, string->length);
        plan->string_at[string->id] = offset;
        offset += string_size(string);
    }
    assert(offset == section->header.strings.offset + section->header.strings.count);
}

static void join_bounds(SectionPlan *section) {
    vec3 box[2];
    bool any = false;
    glm_aabb_invalidate(box);
    for (size_t i = 0; i < section->range_count; i++) {
        glm_aabb_merge(box, section->ranges[i].bounds, box);
        any |= section->ranges[i].has_bounds;
    }
    if (any) {
        glm_vec3_copy(box[0], section->header.bounds_min);
        glm_vec3_copy(box[1], section->header.bounds_max);
    }
}

static void put_records(const BlobPlan *plan, const SectionPlan *section, bake_span span,
                        const void *records, size_t record_size) {
    if (records && span.count) {
        memcpy(section_at(plan, section, span.offset), records, span.count * record_size);
    }
}

void write_columns(BlobPlan *plan, SectionPlan *section) {
    const bake_section *header = &section->header;
    write_strings(plan, section);
    pool_run(plan->workers->pool, section->range_count, write_range,
             &(ColumnWriter){.plan = plan, .section = section});
    join_bounds(section);
    memcpy(section_at(plan, section, 0), header, sizeof *header);
    put_records(plan, section, header->tables, section->tables.items, sizeof(bake_table));
    put_records(plan, section, header->columns, section->columns.items, sizeof(bake_column));
    put_records(plan, section, header->authored_order,
                plan->order ? plan->order + header->first_entity : NULL, sizeof(uint32_t));
}
