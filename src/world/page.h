// The tables of one page of entities: their memory, and what a search for a type can skip.
#ifndef BAKE_WORLD_PAGE_H
#define BAKE_WORLD_PAGE_H

#include "world/archetype.h"

#define PAGE_ENTITIES 2048

// The entities of one page that share an archetype.
typedef struct Table {
    const Archetype *archetype;
    uint32_t count;
    uint32_t *entities; // in rising order
    char **columns;     // one for each of the archetype's types
} Table;

typedef struct Page {
    Table *tables;
    uint64_t *signatures; // of the tables' archetypes, side by side for a quick search
    uint32_t table_count;
    uint32_t change_count;
    uint64_t *types_seen; // a bit for each Type.index that a table has, or once had
    Heap *heap;           // of its blocks; null while they are in the workers' arenas
} Page;

// Null if the table lacks the type, which may itself be null.
static inline void *table_column(const Table *table, const Type *type) {
    uint32_t column = type ? archetype_column(table->archetype, type) : NONE;
    return column == NONE ? NULL : table->columns[column];
}

// False only if no table has the type.
static inline bool page_may_have(const Page *page, const Type *type) {
    return page->types_seen[type->index / 64] >> type->index % 64 & 1;
}

// The first table from `from` on whose signature has all these bits, or else `table_count`.
uint32_t page_next_with_bits(const Page *page, uint64_t bits, uint32_t from);
// The index of the table for an archetype, or NONE.
uint32_t page_find_table(const Page *page, const Archetype *archetype);

// A set of a page's tables, or of its entities less the first. All zeros is empty.
typedef struct PageSet {
    uint64_t words[PAGE_ENTITIES / 64];
} PageSet;

static inline void page_set_add(PageSet *set, uint32_t member) {
    set->words[member / 64] |= (uint64_t)1 << member % 64;
}

void page_set_add_rows(PageSet *set, const Table *table);
// Lists the members in rising order, and returns how many there are.
uint32_t page_set_list(const PageSet *set, uint16_t members[PAGE_ENTITIES]);

// ---- For world.c

// A page with no tables, for a schema of `type_count` types.
Page page_create(size_t type_count, Arena *arena);
// Memory for a part of the page. It is never null, even if `size` is 0.
void *page_alloc(const Page *page, size_t size, Arena *arena);
// Replaces the list of tables with one of `count`, for page_put_table to fill. The old list stays
// until page_free_list is given a copy of the page as it was.
void page_new_list(Page *page, uint32_t count, Arena *arena);
void page_free_list(const Page *page);
void page_put_table(Page *page, uint32_t index, const Table *table);
// Frees a table's blocks. Those that another table has taken over must have been set to null.
void page_free_table(const Page *page, const Table *table);
// Call it after each change. It may move every block.
void page_count_change(Page *page, Arena *arena);

#endif
