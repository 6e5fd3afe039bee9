// Where everything goes in a blob, worked out first so that threads can then fill it in any order.
#ifndef BAKE_EMIT_PLAN_H
#define BAKE_EMIT_PLAN_H

#include "blob/format.h"
#include "emit/blob.h"

// One of the world's tables, which is a run of rows in one of the blob's.
typedef struct RowRange {
    const Table *table;
    uint32_t blob_table, first_row;
    uint64_t first_list; // from the start of the section's lists
    bool has_bounds;
    float bounds[2][3]; // the minimum and the maximum of the rows' positions
} RowRange;

typedef struct SectionPlan {
    bake_section header;
    uint64_t offset, size;
    RowRange *ranges; // by archetype, then by entity
    size_t range_count;
    ARRAY(bake_table) tables;
    ARRAY(bake_column) columns;
    ARRAY(const Str *) strings; // in order of first use
} SectionPlan;

typedef struct NamesPlan {
    NamesPart header;
    uint64_t offset, size;
    uint32_t *nodes; // by world entity: the index of its NameNode, or NONE
    uint32_t *texts; // by node: the offset of its name in `text`
    Text text;
} NamesPlan;

// An entity's index in the world is not its number in the blob, which leaves out what is stripped
// and goes section by section.
typedef struct BlobPlan {
    const BakeResult *result;
    const Workers *workers;
    const World *world;
    Heap *scratch;
    char *data; // the blob; null until planning is done

    uint32_t entity_count;
    bake_entity *numbers;   // by world entity
    uint32_t *by_number;    // the world entity
    uint32_t *order;        // by number: its place in authored order; null with one section
    uint32_t *type_numbers; // by Type.index, or NONE if the blob does not use it
    uint64_t *string_at;    // by Str.id; scratch space for the section at hand
    uint64_t list_elements;

    Text types; // the bytes of the types part
    ARRAY(SectionPlan) sections;
    NamesPlan names;
} BlobPlan;

// Gives a span the next aligned place in its part, and moves `*end` past it.
static inline bake_span plan_span(uint64_t *end, uint64_t count, size_t record_size) {
    bake_span span = {align_up(*end, BLOB_ALIGNMENT), count};
    *end = span.offset + count * record_size;
    return span;
}

static inline void *section_at(const BlobPlan *plan, const SectionPlan *section, uint64_t offset) {
    assert(plan->data && offset <= section->size);
    return plan->data + section->offset + offset;
}

// The bytes that a string takes in the blob, with its length before it and padding after it.
static inline uint64_t string_size(const Str *string) {
    return align_up(sizeof(uint32_t) + (uint64_t)string->length + 1, sizeof(uint32_t));
}

static inline uint64_t list_size(const List *list, const Field *field) {
    return align_up(sizeof list->count + list->count * field->element_size, sizeof list->count);
}

static inline bool archetype_moves(const Archetype *archetype) {
    const unsigned both = CORE_BIT(CORE_LOCAL_TO_WORLD) | CORE_BIT(CORE_LOCAL_TRANSFORM);
    return (archetype->core_bits & both) == both;
}

// ---- Planning. plan_types comes first. plan_sections and plan_names may then run at the same
// time.

void plan_types(BlobPlan *plan);
void plan_sections(BlobPlan *plan);
void plan_names(BlobPlan *plan);

// ---- Writing the indices. Calls of write_movers, write_page_keys and write_page_names may all run
// at the same time.

void write_movers(const BlobPlan *plan, const SectionPlan *section);
void write_page_keys(const BlobPlan *plan, size_t page);
void write_page_names(const BlobPlan *plan, size_t page);

// ---- Writing the rest, one call at a time. write_key_order needs the keys of write_page_keys.

void write_columns(BlobPlan *plan, SectionPlan *section);
void write_key_order(const BlobPlan *plan, const SectionPlan *section);
void write_names_text(const BlobPlan *plan);

#endif
