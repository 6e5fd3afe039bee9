#include "world/page.h"

// An arena is the quickest memory, but frees nothing. That suits the few changes that the built-in
// passes make. A page that changes more often than this gets a heap, which takes old columns back.
enum { MOST_CHANGES_IN_ARENAS = 6 };

// The column of every tag.
static uint64_t no_bytes[1];

uint32_t page_next_with_bits(const Page *page, uint64_t bits, uint32_t from) {
    const uint64_t *signature = page->signatures + from;
    const uint64_t *end = page->signatures + page->table_count;
    // Four at a time, since a page may have two thousand tables and few will match.
    while (end - signature >= 4 && (bits & ~signature[0]) && (bits & ~signature[1]) &&
           (bits & ~signature[2]) && (bits & ~signature[3])) {
        signature += 4;
    }
    while (signature < end && (bits & ~*signature)) {
        signature++;
    }
    return (uint32_t)(signature - page->signatures);
}

uint32_t page_find_table(const Page *page, const Archetype *archetype) {
    for (uint32_t i = 0; i < archetype->count; i++) {
        if (!page_may_have(page, archetype->types[i])) {
            return NONE;
        }
    }
    for (uint32_t i = 0;
         (i = page_next_with_bits(page, archetype->signature, i)) < page->table_count; i++) {
        if (page->tables[i].archetype == archetype) {
            return i;
        }
    }
    return NONE;
}

void page_set_add_rows(PageSet *set, const Table *table) {
    for (uint32_t row = 0; row < table->count; row++) {
        page_set_add(set, table->entities[row] % PAGE_ENTITIES);
    }
}

uint32_t page_set_list(const PageSet *set, uint16_t members[PAGE_ENTITIES]) {
    uint32_t count = 0;
    for (int i = 0; i < (int)COUNT_OF(set->words); i++) {
        for (uint64_t word = set->words[i]; word; word &= word - 1) {
            members[count++] = (uint16_t)(i * 64 + __builtin_ctzll(word));
        }
    }
    return count;
}

Page page_create(size_t type_count, Arena *arena) {
    return (Page){.types_seen = NEW_ARRAY(arena, uint64_t, type_count / 64 + 1)};
}

void *page_alloc(const Page *page, size_t size, Arena *arena) {
    return size == 0    ? (void *)no_bytes
           : page->heap ? heap_alloc(page->heap, size)
                        : arena_alloc(arena, size);
}

static void free_block(const Page *page, void *block) {
    if (page->heap && block != no_bytes) {
        heap_free(page->heap, block);
    }
}

void page_new_list(Page *page, uint32_t count, Arena *arena) {
    page->tables = page_alloc(page, count * sizeof *page->tables, arena);
    page->signatures = page_alloc(page, count * sizeof *page->signatures, arena);
    page->table_count = count;
}

void page_free_list(const Page *page) {
    free_block(page, page->tables);
    free_block(page, page->signatures);
}

void page_put_table(Page *page, uint32_t index, const Table *table) {
    assert(index < page->table_count);
    page->tables[index] = *table;
    page->signatures[index] = table->archetype->signature;
    for (uint32_t i = 0; i < table->archetype->count; i++) {
        uint32_t type = table->archetype->types[i]->index;
        page->types_seen[type / 64] |= (uint64_t)1 << type % 64;
    }
}

void page_free_table(const Page *page, const Table *table) {
    for (uint32_t i = 0; i < table->archetype->count; i++) {
        free_block(page, table->columns[i]);
    }
    free_block(page, (void *)table->columns);
    free_block(page, table->entities);
}

static void *copy_to_heap(const Page *page, const void *block, size_t size) {
    return memcpy(page_alloc(page, size, NULL), block, size);
}

void page_count_change(Page *page, Arena *arena) {
    if (page->change_count++ != MOST_CHANGES_IN_ARENAS) {
        return;
    }
    page->heap = heap_create(arena->heap);
    page->tables = copy_to_heap(page, page->tables, page->table_count * sizeof(Table));
    page->signatures = copy_to_heap(page, page->signatures, page->table_count * sizeof(uint64_t));
    for (Table *table = page->tables; table < page->tables + page->table_count; table++) {
        const Archetype *archetype = table->archetype;
        table->entities = copy_to_heap(page, table->entities, table->count * sizeof(uint32_t));
        table->columns =
            copy_to_heap(page, (const void *)table->columns, archetype->count * sizeof(char *));
        for (uint32_t i = 0; i < archetype->count; i++) {
            table->columns[i] = copy_to_heap(page, table->columns[i],
                                             (size_t)table->count * archetype->types[i]->size);
        }
    }
}
