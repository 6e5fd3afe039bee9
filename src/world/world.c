#include "world/world.h"

enum { GROUPING_SLOTS = 2 * PAGE_ENTITIES };

// Sorts a page's entities into new tables.
typedef struct Grouping {
    Table tables[PAGE_ENTITIES];
    const Table *origins[PAGE_ENTITIES]; // the old table that had exactly the same entities, if any
    uint16_t table_count;
    uint16_t by_hash[GROUPING_SLOTS]; // a table's index plus one
    TableRow slots[PAGE_ENTITIES];
} Grouping;

void world_start(World *world, Heap *heap, uint32_t count) {
    assert(count <= MAX_ENTITIES);
    world->count = count;
    world->page_count = (count + PAGE_ENTITIES - 1) / PAGE_ENTITIES;
    world->pages = HEAP_NEW(heap, Page, world->page_count);
    world->slots = HEAP_NEW(heap, TableRow, count);
    world->usage = HEAP_NEW(heap, Usage, (size_t)count * 4);
    world->tags = world->usage + count;
    world->outcomes = world->tags + count;
    world->reasons = world->outcomes + count;
}

static void grouping_start(Grouping *grouping) {
    grouping->table_count = 0;
    memset(grouping->by_hash, 0, sizeof grouping->by_hash);
}

// The index of the table for an archetype, which is added if need be. A null
// archetype has NO_TABLE.
static uint16_t grouping_table(Grouping *grouping, const Archetype *archetype) {
    if (!archetype) {
        return NO_TABLE;
    }
    for (uint32_t at = archetype->id * 0x9E3779B1U >> 16;; at++) {
        uint16_t *entry = &grouping->by_hash[at % GROUPING_SLOTS];
        if (!*entry) {
            assert(grouping->table_count < PAGE_ENTITIES);
            grouping->origins[grouping->table_count] = NULL;
            grouping->tables[grouping->table_count] = (Table){.archetype = archetype};
            *entry = ++grouping->table_count;
        }
        const Table *table = &grouping->tables[*entry - 1];
        if (table->archetype == archetype) {
            return (uint16_t)(*entry - 1);
        }
    }
}

// With each slot's table chosen, gives out the rows in order of entity.
static void grouping_make_rows(Grouping *grouping, uint32_t first, uint32_t count, Arena *arena) {
    for (uint32_t i = 0; i < count; i++) {
        TableRow *slot = &grouping->slots[i];
        slot->row = slot->table < grouping->table_count
                        ? (uint16_t)grouping->tables[slot->table].count++
                        : 0;
    }
    bool any_new = false;
    for (uint32_t i = 0; i < grouping->table_count; i++) {
        Table *table = &grouping->tables[i];
        const Table *origin = grouping->origins[i];
        grouping->origins[i] = origin = origin && origin->count == table->count ? origin : NULL;
        table->entities =
            origin ? origin->entities : arena_alloc(arena, table->count * sizeof *table->entities);
        table->columns = NEW_ARRAY(arena, char *, table->archetype->count);
        any_new |= !origin;
    }
    for (uint32_t i = 0; any_new && i < count; i++) {
        TableRow slot = grouping->slots[i];
        if (slot.table < grouping->table_count) {
            grouping->tables[slot.table].entities[slot.row] = first + i;
        }
    }
}

static void grouping_install(const Grouping *grouping, World *world, size_t page, Arena *arena) {
    uint32_t first = page_first(page);
    world->pages[page] =
        (Page){arena_copy(arena, grouping->tables, grouping->table_count * sizeof(Table)),
               grouping->table_count};
    memcpy(&world->slots[first], grouping->slots,
           (page_end(world, page) - first) * sizeof(TableRow));
}

static char *new_column(const Table *table, const Type *type, Arena *arena) {
    return arena_alloc(arena, (size_t)table->count * type->size);
}

// The common sizes get a copy that the compiler can do in place.
static inline void copy_value(char *to, const void *from, size_t size) {
    if (size == 16) {
        memcpy(to, from, 16);
    } else if (size == 4) {
        memcpy(to, from, 4);
    } else {
        memcpy(to, from, size);
    }
}

void world_fill_page(World *world, size_t page, const InitialComponents *initial, Worker *worker) {
    assert(page < world->page_count);
    Grouping grouping;
    uint32_t first = page_first(page);
    uint32_t count = page_end(world, page) - first;
    grouping_start(&grouping);
    for (uint32_t i = 0; i < count; i++) {
        grouping.slots[i].table = grouping_table(&grouping, initial[i].archetype);
    }
    grouping_make_rows(&grouping, first, count, worker->arena);
    for (uint32_t i = 0; i < grouping.table_count; i++) {
        Table *table = &grouping.tables[i];
        for (uint32_t column = 0; column < table->archetype->count; column++) {
            size_t size = table->archetype->types[column]->size;
            char *values = new_column(table, table->archetype->types[column], worker->arena);
            for (uint32_t row = 0; size && row < table->count; row++) {
                copy_value(values + row * size,
                           initial[table->entities[row] - first].values[column], size);
            }
            table->columns[column] = values;
        }
    }
    grouping_install(&grouping, world, page, worker->arena);
}

static int by_index(const void *a, const void *b) {
    return compare_u64((*(const Type *const *)a)->index, (*(const Type *const *)b)->index);
}

static bool list_has(TypeList list, const Type *type) {
    for (uint32_t i = 0; i < list.count; i++) {
        if (list.types[i] == type) {
            return true;
        }
    }
    return false;
}

static const Archetype *changed_archetype(const World *world, const Archetype *from,
                                          const ArchetypeChange *change, Worker *worker) {
    if (!from || change->strip) {
        return NULL;
    }
    const Type *few[64];
    uint32_t total = from->count + change->add.count;
    const Type **types =
        total <= COUNT_OF(few) ? few : NEW_ARRAY(worker->arena, const Type *, total);
    for (uint32_t i = 0; i < total; i++) {
        types[i] = i < from->count ? from->types[i] : change->add.types[i - from->count];
    }
    qsort((void *)types, total, sizeof *types, by_index);
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        bool removed = list_has(change->remove, types[i]) ||
                       (change->drop_baking_only && types[i]->baking_only);
        if (!removed && (count == 0 || types[count - 1] != types[i])) {
            types[count++] = types[i];
        }
    }
    return archetype_of(world->archetypes, worker->thread, types, count);
}

// Chooses a new table for each entity of an old one. False if none of them changes its archetype.
static bool regroup_table(Grouping *grouping, const World *world, const Table *table,
                          const uint8_t *choices, const ArchetypeChange *changes, Worker *worker) {
    uint16_t by_choice[UINT8_MAX + 1];
    bool known[UINT8_MAX + 1] = {false};
    unsigned choice_count = 0;
    uint16_t target = NO_TABLE;
    bool differs = false;
    for (uint32_t row = 0; row < table->count; row++) {
        uint32_t index = table->entities[row] % PAGE_ENTITIES;
        uint8_t choice = choices[index];
        if (!known[choice]) {
            const Archetype *archetype =
                choice ? changed_archetype(world, table->archetype, &changes[choice], worker)
                       : table->archetype;
            differs |= archetype != table->archetype;
            by_choice[choice] = target = grouping_table(grouping, archetype);
            known[choice] = true;
            choice_count++;
        }
        grouping->slots[index].table = by_choice[choice];
    }
    // The new table can keep the columns, unless other entities join it. grouping_make_rows checks
    // that.
    if (choice_count == 1 && target != NO_TABLE) {
        grouping->origins[target] = table;
    }
    return differs;
}

static char *gather_column(const World *world, const Table *table, const Type *type, bool fill,
                           Arena *arena) {
    char *values = new_column(table, type, arena);
    uint16_t origin = NO_TABLE;
    const char *from = NULL;
    size_t size = type->size;
    for (uint32_t row = 0; size && row < table->count; row++) {
        TableRow slot = world->slots[table->entities[row]];
        if (slot.table != origin) {
            origin = slot.table;
            const Table *old = world_table(world, table->entities[row]);
            from = old ? table_column(old, type) : NULL;
        }
        if (from || fill) {
            copy_value(values + row * size, from ? from + slot.row * size : type->defaults, size);
        }
    }
    return values;
}

void world_change_page(World *world, size_t page, const uint8_t *choices,
                       const ArchetypeChange *changes, Worker *worker) {
    assert(page < world->page_count);
    uint32_t first = page_first(page);
    uint32_t count = page_end(world, page) - first;
    Grouping grouping;
    bool differs = false;
    grouping_start(&grouping);
    memcpy(grouping.slots, &world->slots[first], count * sizeof(TableRow));
    for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
        differs |= regroup_table(&grouping, world, &world->pages[page].tables[i], choices, changes,
                                 worker);
    }
    if (!differs) {
        return;
    }
    bool fill = false;
    for (uint32_t i = 0; i < count; i++) {
        fill |= (choices[i] != 0) & !changes[choices[i]].filled_by_caller;
    }
    grouping_make_rows(&grouping, first, count, worker->arena);
    for (uint32_t i = 0; i < grouping.table_count; i++) {
        Table *table = &grouping.tables[i];
        const Table *origin = grouping.origins[i];
        for (uint32_t column = 0; column < table->archetype->count; column++) {
            const Type *type = table->archetype->types[column];
            char *kept = origin ? table_column(origin, type) : NULL;
            table->columns[column] =
                kept ? kept : gather_column(world, table, type, fill, worker->arena);
        }
    }
    grouping_install(&grouping, world, page, worker->arena);
}
