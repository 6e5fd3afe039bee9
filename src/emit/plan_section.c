// Laying out one section: its tables, strings and lists.
#include "emit/plan.h"

// Adds up the strings and lists that a section's values refer to, and notes its assets.
typedef struct SectionSizer {
    BlobPlan *plan;
    SectionPlan *section;
    PlanThread *thread;
    uint32_t stamp; // in the thread's tables, marks what this section has already
    uint64_t string_bytes, list_bytes;
} SectionSizer;

// Values that are `stride` bytes apart.
typedef struct SpacedValues {
    const char *first;
    const uint16_t *chosen; // the indices of those that count; null for the first `count`
    uint64_t count;
    size_t stride;
} SpacedValues;

static const void *pointer_at(SpacedValues values, uint64_t index) {
    return field_pointer_read(values.first +
                              (values.chosen ? values.chosen[index] : index) * values.stride);
}

static void note_asset(SectionSizer *sizer, const Str *text) {
    const AssetFile *file = assets_get(sizer->plan->result->assets, text)->file;
    if (file && sizer->thread->asset_stamps[file->index] != sizer->stamp) {
        sizer->thread->asset_stamps[file->index] = sizer->stamp;
        array_push(sizer->thread->arena.heap, &sizer->thread->lists.assets, file->index);
    }
}

static void measure_records(SectionSizer *sizer, const Type *type, SpacedValues values);

static void measure_elements(SectionSizer *sizer, const Field *field, SpacedValues values) {
    if (field->record) {
        measure_records(sizer, field->record, values);
    }
    for (uint64_t i = 0; field->kind == BAKE_KIND_STRING && i < values.count; i++) {
        const Str *string = pointer_at(values, i);
        if (string && sizer->thread->string_at[string->id] != sizer->stamp) {
            sizer->thread->string_at[string->id] = sizer->stamp;
            sizer->string_bytes += string_size(string);
            array_push(sizer->thread->arena.heap, &sizer->thread->lists.strings, string);
        }
        if (string && field->is_asset) {
            note_asset(sizer, string);
        }
    }
}

static void measure_lists(SectionSizer *sizer, const Field *field, SpacedValues handles) {
    uint64_t elements = 0;
    for (uint64_t i = 0; i < handles.count; i++) {
        const List *list = pointer_at(handles, i);
        elements += list ? list->count : 0;
    }
    if (elements == 0 ||
        atomic_fetch_add(&sizer->plan->list_elements, elements) + elements > MAX_LIST_ELEMENTS) {
        return;
    }
    for (uint64_t i = 0; i < handles.count; i++) {
        const List *list = pointer_at(handles, i);
        if (list) {
            sizer->list_bytes += list_size(list, field);
            measure_elements(sizer, field,
                             (SpacedValues){(const char *)list->elements, NULL, list->count,
                                            field->element_size});
        }
    }
}

static void measure_records(SectionSizer *sizer, const Type *type, SpacedValues values) {
    for (uint32_t i = 0; i < type->field_count; i++) {
        const Field *field = &type->fields[i];
        SpacedValues own = values;
        own.first += field->offset;
        if (field->is_list) {
            measure_lists(sizer, field, own);
        } else if (field->holds & (HOLDS_STRING | HOLDS_LIST)) {
            measure_elements(sizer, field, own);
        }
    }
}

static int by_archetype(const void *left, const void *right) {
    const RowRange *a = left;
    const RowRange *b = right;
    return a->table->archetype == b->table->archetype
               ? compare_u64(a->first_entity, b->first_entity)
               : archetype_compare(a->table->archetype, b->table->archetype);
}

static void add_table(const BlobPlan *plan, PlanThread *thread, const Archetype *archetype) {
    bake_table table = {.first_column = (uint32_t)thread->lists.columns.count,
                        .column_count = archetype->count};
    array_push(thread->arena.heap, &thread->lists.tables, table);
    for (uint32_t i = 0; i < archetype->count; i++) {
        bake_column column = {.type = plan->type_numbers[archetype->types[i]->index],
                              .stride = archetype->types[i]->size};
        array_push(thread->arena.heap, &thread->lists.columns, column);
    }
}

// Puts the ranges in their tables, and returns how many of their entities move.
static uint64_t place_ranges(SectionSizer *sizer) {
    SectionLists *lists = &sizer->thread->lists;
    SectionPlan *section = sizer->section;
    uint64_t movers = 0;
    qsort(section->ranges, section->range_count, sizeof *section->ranges, by_archetype);
    for (size_t i = 0; i < section->range_count; i++) {
        RowRange *range = &section->ranges[i];
        const Table *table = range->table;
        if (i == 0 || range[-1].table->archetype != table->archetype) {
            add_table(sizer->plan, sizer->thread, table->archetype);
        }
        range->blob_table = (uint32_t)lists->tables.count - 1;
        range->first_row = lists->tables.items[range->blob_table].row_count;
        range->first_list = sizer->list_bytes;
        lists->tables.items[range->blob_table].row_count += range->count;
        movers += archetype_moves(table->archetype) ? range->count : 0;
        for (uint32_t column = 0; column < table->archetype->count; column++) {
            const Type *type = table->archetype->types[column];
            if (type->holds & (HOLDS_STRING | HOLDS_LIST)) {
                measure_records(
                    sizer, type,
                    (SpacedValues){table->columns[column], range->rows, range->count, type->size});
            }
        }
    }
    return movers;
}

// Moves the thread's lists to its arena.
static SectionLists keep_lists(PlanThread *thread) {
    SectionLists kept = thread->lists;
    Arena *arena = &thread->arena;
    kept.tables.items =
        arena_copy(arena, kept.tables.items, kept.tables.count * sizeof(bake_table));
    kept.columns.items =
        arena_copy(arena, kept.columns.items, kept.columns.count * sizeof(bake_column));
    kept.strings.items =
        arena_copy(arena, (const void *)kept.strings.items, kept.strings.count * sizeof(Str *));
    kept.assets.items = arena_copy(arena, kept.assets.items, kept.assets.count * sizeof(uint32_t));
    thread->lists.tables.count = thread->lists.columns.count = 0;
    thread->lists.strings.count = thread->lists.assets.count = 0;
    return kept;
}

void plan_section(BlobPlan *plan, SectionPlan *section, unsigned thread) {
    SectionSizer sizer = {.plan = plan,
                          .section = section,
                          .thread = &plan->threads[thread],
                          .stamp = (uint32_t)(section - plan->sections.items) + 1};
    thread_string_at(plan, thread);
    if (plan->result->assets && !sizer.thread->asset_stamps) {
        sizer.thread->asset_stamps =
            HEAP_NEW(plan->scratch, uint32_t, plan->result->assets->files.count);
    }
    uint64_t movers = place_ranges(&sizer);
    SectionLists *lists = &section->lists;
    *lists = keep_lists(sizer.thread);
    bake_section *header = &section->header;
    uint64_t end = sizeof *header;
    header->tables = plan_span(&end, lists->tables.count, sizeof(bake_table));
    header->columns = plan_span(&end, lists->columns.count, sizeof(bake_column));
    for (size_t i = 0; i < lists->tables.count; i++) {
        bake_table *table = &lists->tables.items[i];
        table->entities = plan_span(&end, table->row_count, sizeof(bake_entity)).offset;
        for (uint32_t j = 0; j < table->column_count; j++) {
            bake_column *column = &lists->columns.items[table->first_column + j];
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
        plan_span(&end, plan->sections.count > 1 ? header->entity_count : 0, sizeof(uint32_t));
    section->size = align_up(end, BLOB_ALIGNMENT);
}
