// Laying out the sections: their entities, tables, strings and lists.
#include "emit/plan.h"

// Adds up the strings and lists that a section's values refer to.
typedef struct SectionSizer {
    BlobPlan *plan;
    SectionPlan *section;
    uint64_t stamp; // in BlobPlan.string_at, marks a string that this section has already
    uint64_t string_bytes, list_bytes;
} SectionSizer;

static int by_section_then_archetype(const void *left, const void *right) {
    const Table *a = ((const RowRange *)left)->table;
    const Table *b = ((const RowRange *)right)->table;
    int order = compare_u64(a->section, b->section);
    if (order == 0 && a->archetype != b->archetype) {
        order = archetype_compare(a->archetype, b->archetype);
    }
    return order ? order : compare_u64(a->entities[0], b->entities[0]);
}

static void find_sections(BlobPlan *plan) {
    const World *world = plan->world;
    ARRAY(RowRange) ranges = {0};
    for (uint32_t page = 0; page < world->page_count; page++) {
        for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
            array_push(plan->scratch, &ranges, (RowRange){.table = &world->pages[page].tables[i]});
        }
    }
    array_sort(&ranges, by_section_then_archetype);
    array_push(plan->scratch, &plan->sections, (SectionPlan){.ranges = ranges.items});
    for (size_t i = 0; i < ranges.count; i++) {
        const Table *table = ranges.items[i].table;
        if (table->section != plan->sections.items[plan->sections.count - 1].header.id) {
            SectionPlan next = {
                .header = {.id = table->section, .first_entity = plan->entity_count},
                .ranges = &ranges.items[i]};
            array_push(plan->scratch, &plan->sections, next);
        }
        SectionPlan *section = &plan->sections.items[plan->sections.count - 1];
        section->range_count++;
        section->header.entity_count += table->count;
        plan->entity_count += table->count;
    }
}

static void number_entities(BlobPlan *plan) {
    const World *world = plan->world;
    plan->by_number =
        heap_alloc(plan->scratch, ((size_t)plan->entity_count + 1) * sizeof(uint32_t));
    uint32_t kept = 0;
    for (uint32_t entity = 0; entity < world->count; entity++) {
        bool stays = world->slots[entity].table != NO_TABLE;
        plan->numbers[entity] = stays ? kept : NONE;
        plan->by_number[kept] = entity;
        kept += stays;
    }
    assert(kept == plan->entity_count);
    if (plan->sections.count == 1) {
        return;
    }
    Map next = {.heap = plan->scratch}; // by section id: the number of its next entity
    for (size_t i = 0; i < plan->sections.count; i++) {
        map_insert(&next, plan->sections.items[i].header.id, NULL)->index =
            plan->sections.items[i].header.first_entity;
    }
    plan->order = HEAP_NEW(plan->scratch, uint32_t, plan->entity_count);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        const Table *table = world_table(world, entity);
        if (table) {
            uint32_t number = (uint32_t)map_insert(&next, table->section, NULL)->index++;
            plan->order[number] = plan->numbers[entity];
            plan->numbers[entity] = number;
            plan->by_number[number] = entity;
        }
    }
}

static void measure_records(SectionSizer *sizer, const Type *type, const char *first,
                            uint64_t count, size_t stride);

static void measure_elements(SectionSizer *sizer, const Field *field, const char *first,
                             uint64_t count, size_t stride) {
    if (field->record) {
        measure_records(sizer, field->record, first, count, stride);
    }
    for (uint64_t i = 0; field->kind == BAKE_KIND_STRING && i < count; i++) {
        const Str *string = field_pointer_read(first + i * stride);
        if (string && sizer->plan->string_at[string->id] != sizer->stamp) {
            sizer->plan->string_at[string->id] = sizer->stamp;
            sizer->string_bytes += string_size(string);
            array_push(sizer->plan->scratch, &sizer->section->strings, string);
        }
    }
}

static void measure_records(SectionSizer *sizer, const Type *type, const char *first,
                            uint64_t count, size_t stride) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        if (!field->is_list && (field->holds & (HOLDS_STRING | HOLDS_LIST))) {
            measure_elements(sizer, field, first + field->offset, count, stride);
        }
        for (uint64_t row = 0; field->is_list && row < count; row++) {
            const List *list = field_pointer_read(first + field->offset + row * stride);
            if (list && (sizer->plan->list_elements += list->count) <= MAX_LIST_ELEMENTS) {
                sizer->list_bytes += list_size(list, field);
                measure_elements(sizer, field, (const char *)list->elements, list->count,
                                 field->element_size);
            }
        }
    }
}

static void add_table(BlobPlan *plan, SectionPlan *section, const Archetype *archetype) {
    bake_table table = {.first_column = (uint32_t)section->columns.count,
                        .column_count = archetype->count};
    array_push(plan->scratch, &section->tables, table);
    for (uint32_t i = 0; i < archetype->count; i++) {
        bake_column column = {.type = plan->type_numbers[archetype->types[i]->index],
                              .stride = archetype->types[i]->size};
        array_push(plan->scratch, &section->columns, column);
    }
}

static void plan_section(BlobPlan *plan, SectionPlan *section) {
    SectionSizer sizer = {
        .plan = plan, .section = section, .stamp = (uint64_t)section->header.id + 1};
    uint64_t movers = 0;
    for (size_t i = 0; i < section->range_count; i++) {
        RowRange *range = &section->ranges[i];
        const Table *table = range->table;
        if (i == 0 || range[-1].table->archetype != table->archetype) {
            add_table(plan, section, table->archetype);
        }
        range->blob_table = (uint32_t)section->tables.count - 1;
        range->first_row = section->tables.items[range->blob_table].row_count;
        range->first_list = sizer.list_bytes;
        section->tables.items[range->blob_table].row_count += table->count;
        movers += archetype_moves(table->archetype) ? table->count : 0;
        for (uint32_t column = 0; column < table->archetype->count; column++) {
            const Type *type = table->archetype->types[column];
            measure_records(&sizer, type, table->columns[column], table->count, type->size);
        }
    }
    bake_section *header = &section->header;
    uint64_t end = sizeof *header;
    header->tables = plan_span(&end, section->tables.count, sizeof(bake_table));
    header->columns = plan_span(&end, section->columns.count, sizeof(bake_column));
    for (size_t i = 0; i < section->tables.count; i++) {
        bake_table *table = &section->tables.items[i];
        table->entities = plan_span(&end, table->row_count, sizeof(bake_entity)).offset;
        for (uint32_t j = 0; j < table->column_count; j++) {
            bake_column *column = &section->columns.items[table->first_column + j];
            column->data =
                column->stride ? plan_span(&end, table->row_count, column->stride).offset : 0;
        }
    }
    header->strings = plan_span(&end, sizer.string_bytes, 1);
    header->lists = plan_span(&end, sizer.list_bytes, 1);
    header->entities = plan_span(&end, header->entity_count, sizeof(bake_entity_record));
    header->key_order = plan_span(&end, header->entity_count, sizeof(bake_entity));
    header->movers = plan_span(&end, movers, sizeof(bake_mover));
    header->authored_order =
        plan_span(&end, plan->order ? header->entity_count : 0, sizeof(uint32_t));
    section->size = align_up(end, BLOB_ALIGNMENT);
}

void plan_sections(BlobPlan *plan) {
    find_sections(plan);
    number_entities(plan);
    plan->string_at = HEAP_NEW(plan->scratch, uint64_t, strings_id_limit(plan->workers->strings));
    for (size_t i = 0; i < plan->sections.count; i++) {
        plan_section(plan, &plan->sections.items[i]);
    }
}
