// Where everything goes in a blob, worked out first so that threads can then fill it in any order.
#ifndef BAKE_EMIT_PLAN_H
#define BAKE_EMIT_PLAN_H

#include <stdatomic.h>

#include "baking/keys.h"
#include "blob/format.h"
#include "emit/blob.h"

// The rows of one of the world's tables that are in one section. They are a run of rows in one of
// the blob's tables.
typedef struct RowRange {
    const Table *table;
    uint16_t *rows; // in the world's table, rising; null if it is all of them
    uint32_t count;
    uint32_t section, first_entity;
    uint32_t blob_table, first_row;
    uint64_t first_list; // from the start of the section's lists
} RowRange;

typedef ARRAY(RowRange) RowRanges;

static inline uint32_t range_row(const RowRange *range, uint32_t index) {
    return range->rows ? range->rows[index] : index;
}

typedef struct SectionLists {
    ARRAY(bake_table) tables;
    ARRAY(bake_column) columns;
    ARRAY(const Str *) strings; // in order of first use
    Indices assets;             // the files that it uses, as indices into Assets.files
} SectionLists;

typedef struct SectionPlan {
    bake_section header;
    uint64_t offset, size;
    RowRange *ranges; // by archetype, then by entity
    size_t range_count;
    SectionLists lists; // in an arena, so they cannot grow
} SectionPlan;

typedef struct NamesPlan {
    NamesPart header;
    uint64_t offset, size;
    uint32_t *nodes; // by world entity: the index of its NameNode, or NONE
    uint32_t *texts; // by node: the offset of its name in `text`
    Text text;
} NamesPlan;

// One thread's working memory. There may be thousands of sections, so it has a heap of its own, and
// lists that it uses again for each. A pointer is null until it is first needed.
typedef struct PlanThread {
    Arena arena;
    SectionLists lists;
    RowRanges ranges;
    uint64_t *string_at;             // by Str.id, for the section at hand
    uint32_t *asset_stamps;          // by AssetFile.index: the last section that used it, plus one
    const SectionPlan *string_owner; // while columns are written: whose offsets `string_at` has
    KeyWalk *keys;
} PlanThread;

// An entity's index in the world is not its number in the blob, which leaves out what is stripped
// and goes section by section.
typedef struct BlobPlan {
    const BakeResult *result;
    const Workers *workers;
    const World *world;
    Heap *scratch;
    bool with_names;
    char *data; // the blob; null until planning is done

    uint32_t entity_count;
    bake_entity *numbers;   // by world entity
    uint32_t *by_number;    // the world entity
    uint32_t *order;        // by number: its place in authored order; null with one section
    uint32_t *type_numbers; // by Type.index, or NONE if the blob does not use it
    PlanThread *threads;
    atomic_uint_fast64_t list_elements;

    Text types, assets; // the bytes of those parts; `assets` is empty if the blob has none
    ARRAY(SectionPlan) sections;
    Map section_indices; // by id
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
    return blob_string_size(string->length);
}

static inline uint64_t list_size(const List *list, const Field *field) {
    return blob_list_size(list->count, field->element_size);
}

static inline bool archetype_moves(const Archetype *archetype) {
    const unsigned both = CORE_BIT(CORE_LOCAL_TO_WORLD) | CORE_BIT(CORE_LOCAL_TRANSFORM);
    return (archetype->core_bits & both) == both;
}

// Copies records to their span in a part that is built as a Text.
static inline void put_span(Text *part, bake_span span, const void *records, size_t record_size) {
    if (span.count) {
        memcpy(part->data + span.offset, records, span.count * record_size);
    }
}

// Makes `part` a header and then zeros, up to `end` and its padding.
static inline void start_part(Text *part, const void *header, size_t header_size, uint64_t end) {
    end = align_up(end, BLOB_ALIGNMENT);
    memset(text_room(part, end), 0, end);
    part->length = end;
    memcpy(part->data, header, header_size);
}

static inline uint64_t *thread_string_at(const BlobPlan *plan, unsigned thread) {
    PlanThread *own = &plan->threads[thread];
    if (!own->string_at) {
        own->string_at =
            HEAP_NEW(plan->scratch, uint64_t, strings_id_limit(plan->workers->strings));
    }
    return own->string_at;
}

// ---- Planning. plan_types and plan_rows come first, and plan_assets last. The calls between them
// may all run at the same time.

void plan_types(BlobPlan *plan);
// Lists the sections, each with its entity count and its ranges.
void plan_rows(BlobPlan *plan);
void plan_numbers(BlobPlan *plan);
void plan_names(BlobPlan *plan);
void plan_section(BlobPlan *plan, SectionPlan *section, unsigned thread);
void plan_assets(BlobPlan *plan);

// ---- Writing the indices. Calls of write_movers, write_page_keys and write_page_names may all run
// at the same time.

void write_movers(const BlobPlan *plan, const SectionPlan *section, unsigned thread);
void write_page_keys(const BlobPlan *plan, size_t page, unsigned thread);
void write_page_names(const BlobPlan *plan, size_t page);

// ---- Writing the rest, one call at a time. write_key_orders needs the keys of write_page_keys.

void write_columns(BlobPlan *plan);
void write_key_orders(const BlobPlan *plan);
void write_names_text(const BlobPlan *plan);

#endif
