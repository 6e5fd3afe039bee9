// Writing the sections' tables: pointers become offsets, and entities get their numbers.
#include "baking/shapes.h"
#include "emit/plan.h"

enum { MOST_PREFETCHED_ROWS = 32 };

// Some ranges of one section, with about a page of rows between them, for one thread to write.
typedef struct RowBatch {
    SectionPlan *section;
    const RowRange *first, *end;
    Box bounds;
} RowBatch;

typedef struct ColumnBatches {
    BlobPlan *plan;
    ShapeTypes shapes; // all but LocalToWorld are null if only origins count
    ARRAY(RowBatch) all;
} ColumnBatches;

typedef struct ColumnWriter {
    const BlobPlan *plan;
    const SectionPlan *section;
    const uint64_t *string_at; // by Str.id
    uint64_t next_list;        // the offset in the section at which the next list goes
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
        uint64_t offset = string ? writer->string_at[string->id] : 0;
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

static void add_bounds(const RowRange *range, const ShapeTypes *types, Box *bounds) {
    ShapeColumns shapes = shape_columns_find(types, range->table);
    bool has_place =
        shapes.local_to_world && !(range->table->archetype->core_bits & CORE_BIT(CORE_PREFAB));
    for (uint32_t i = 0; has_place && i < range->count; i++) {
        const float *origin = &shapes.local_to_world[range_row(range, i)].value[12];
        box_add(bounds, origin, origin);
    }
    for (uint32_t i = 0; has_place && shapes.any && i < range->count; i++) {
        shapes_add(&shapes, range_row(range, i), bounds);
    }
}

static inline void gather_rows(char *to, const char *column, const RowRange *range, size_t size) {
    for (uint32_t i = 0; i < range->count; i++) {
        memcpy(to + i * size, column + range->rows[i] * size, size);
    }
}

// The common sizes get a copy that the compiler can do in place.
static void copy_rows(char *to, const char *column, const RowRange *range, size_t size) {
    if (!range->rows) {
        memcpy(to, column, range->count * size);
    } else if (size == sizeof(bake_matrix)) {
        gather_rows(to, column, range, sizeof(bake_matrix));
    } else if (size == sizeof(RenderBounds)) {
        gather_rows(to, column, range, sizeof(RenderBounds));
    } else if (size == sizeof(MeshRenderer)) {
        gather_rows(to, column, range, sizeof(MeshRenderer));
    } else {
        gather_rows(to, column, range, size);
    }
}

// A cell's rows lie all over the world's tables, so each would be waited for.
static void prefetch_rows(const BlobPlan *plan, const RowRange *range) {
    const Table *table = range->table;
    uint32_t count = range->rows ? MIN(range->count, MOST_PREFETCHED_ROWS) : 0;
    __builtin_prefetch(&plan->numbers[range->first_entity]);
    for (uint32_t i = 0; i < count; i++) {
        __builtin_prefetch(&table->entities[range->rows[i]]);
    }
    for (uint32_t column = 0; column < table->archetype->count; column++) {
        size_t size = table->archetype->types[column]->size;
        for (uint32_t i = 0; size && i < count; i++) {
            const char *value = table->columns[column] + range->rows[i] * size;
            __builtin_prefetch(value);
            __builtin_prefetch(value + size - 1);
        }
    }
}

static void write_range(ColumnWriter *writer, const RowRange *range) {
    const BlobPlan *plan = writer->plan;
    const SectionPlan *section = writer->section;
    const Table *table = range->table;
    const bake_table *to = &section->lists.tables.items[range->blob_table];
    assert(range->first_row + range->count <= to->row_count);
    bake_entity *entities =
        (bake_entity *)section_at(plan, section, to->entities) + range->first_row;
    bake_entity_record *records = section_at(plan, section, section->header.entities.offset);
    for (uint32_t i = 0; i < range->count; i++) {
        entities[i] = plan->numbers[table->entities[range_row(range, i)]];
        bake_entity_record *record = &records[entities[i] - section->header.first_entity];
        record->table = range->blob_table;
        record->row = range->first_row + i;
    }
    writer->next_list = section->header.lists.offset + range->first_list;
    for (uint32_t i = 0; i < to->column_count; i++) {
        const Type *type = table->archetype->types[i];
        char *column = section_at(plan, section,
                                  section->lists.columns.items[to->first_column + i].data +
                                      (uint64_t)range->first_row * type->size);
        if (type->size) {
            copy_rows(column, table->columns[i], range, type->size);
        }
        if (type->holds) {
            relocate_records(writer, type, column, range->count, type->size);
        }
    }
}

// Where each of the section's strings goes, by Str.id.
static const uint64_t *locate_strings(const BlobPlan *plan, const SectionPlan *section,
                                      unsigned thread) {
    uint64_t *string_at = thread_string_at(plan, thread);
    uint64_t offset = section->header.strings.offset;
    for (size_t i = 0;
         plan->threads[thread].string_owner != section && i < section->lists.strings.count; i++) {
        string_at[section->lists.strings.items[i]->id] = offset;
        offset += string_size(section->lists.strings.items[i]);
    }
    plan->threads[thread].string_owner = section;
    return string_at;
}

static void write_batch(void *context, size_t index, unsigned thread) {
    const ColumnBatches *batches = context;
    RowBatch *batch = &batches->all.items[index];
    ColumnWriter writer = {.plan = batches->plan,
                           .section = batch->section,
                           .string_at = locate_strings(batches->plan, batch->section, thread)};
    Box bounds = BOX_EMPTY;
    for (const RowRange *range = batch->first; range < batch->end; range++) {
        prefetch_rows(batches->plan, MIN(range + 1, batch->end - 1));
        write_range(&writer, range);
        add_bounds(range, &batches->shapes, &bounds);
    }
    batch->bounds = bounds;
}

static void put_records(const BlobPlan *plan, const SectionPlan *section, bake_span span,
                        const void *records, size_t record_size) {
    if (records && span.count) {
        memcpy(section_at(plan, section, span.offset), records, span.count * record_size);
    }
}

// Writes all of a section that is not a row or an index.
static void write_frame(void *context, size_t index, unsigned thread) {
    const BlobPlan *plan = context;
    const SectionPlan *section = &plan->sections.items[index];
    const bake_section *header = &section->header;
    (void)thread;
    memcpy(section_at(plan, section, 0), header, sizeof *header);
    put_records(plan, section, header->tables, section->lists.tables.items, sizeof(bake_table));
    put_records(plan, section, header->columns, section->lists.columns.items, sizeof(bake_column));
    put_records(plan, section, header->authored_order,
                plan->order ? plan->order + header->first_entity : NULL, sizeof(uint32_t));
    char *copy = section_at(plan, section, header->strings.offset);
    for (size_t i = 0; i < section->lists.strings.count; i++) {
        const Str *string = section->lists.strings.items[i];
        memcpy(copy, &string->length, sizeof string->length);
        memcpy(copy + sizeof string->length, string->text, string->length);
        copy += string_size(string);
    }
}

static void add_batches(ColumnBatches *batches, SectionPlan *section) {
    const RowRange *end = section->ranges + section->range_count;
    for (const RowRange *range = section->ranges; range < end;) {
        RowBatch batch = {.section = section, .first = range};
        for (uint32_t rows = 0; range < end && rows < PAGE_ENTITIES; range++) {
            rows += range->count;
        }
        batch.end = range;
        array_push(batches->plan->scratch, &batches->all, batch);
    }
}

static void join_bounds(const ColumnBatches *batches) {
    Box bounds = BOX_EMPTY;
    for (size_t i = 0; i < batches->all.count; i++) {
        const RowBatch *batch = &batches->all.items[i];
        bounds = batch->first == batch->section->ranges ? BOX_EMPTY : bounds;
        box_add(&bounds, batch->bounds.min, batch->bounds.max);
        if (!box_is_empty(&bounds)) {
            memcpy(batch->section->header.bounds_min, bounds.min, sizeof bounds.min);
            memcpy(batch->section->header.bounds_max, bounds.max, sizeof bounds.max);
        }
    }
}

void write_columns(BlobPlan *plan) {
    ColumnBatches batches = {.plan = plan, .shapes = shape_types_find(plan->result)};
    if (!result_edition(plan->result)->section_bounds_enclose_shapes) {
        batches.shapes = (ShapeTypes){.local_to_world = batches.shapes.local_to_world};
    }
    for (size_t i = 0; i < plan->sections.count; i++) {
        add_batches(&batches, &plan->sections.items[i]);
    }
    pool_run(plan->workers->pool, batches.all.count, write_batch, &batches);
    join_bounds(&batches);
    pool_run(plan->workers->pool, plan->sections.count, write_frame, plan);
}
