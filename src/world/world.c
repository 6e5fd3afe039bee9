#include "world/world.h"

enum { GROUPING_SLOTS = 2 * PAGE_ENTITIES };
// A change to at most this many entities rebuilds only the tables that they leave and join.
enum { FEW_ENTITIES = 64 };

// Sorts some or all of a page's entities into new tables.
typedef struct Grouping {
    Page *page;
    uint32_t first; // the page's first entity
    Arena *arena;
    uint16_t members[PAGE_ENTITIES]; // the entities being sorted, less `first`, in rising order
    uint32_t member_count;
    TableRow slots[PAGE_ENTITIES]; // by entity, less `first`; set only for the members

    Table tables[PAGE_ENTITIES];
    Table *origins[PAGE_ENTITIES]; // the old table that had exactly the same entities, if any
    uint16_t table_count;
    uint16_t by_hash[GROUPING_SLOTS]; // a table's index plus one
} Grouping;

// The old tables that a change rebuilds.
typedef struct AffectedTables {
    uint16_t indices[PAGE_ENTITIES]; // in rising order
    uint32_t count;
    // For each: the Grouping's table_count once its entities were sorted. The new tables that it
    // was the first to need take its place in the page.
    uint16_t new_ends[PAGE_ENTITIES];
} AffectedTables;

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

static void grouping_start(Grouping *grouping, World *world, size_t page, Arena *arena) {
    assert(page < world->page_count);
    grouping->page = &world->pages[page];
    grouping->first = page_first(page);
    grouping->arena = arena;
    grouping->member_count = page_end(world, page) - grouping->first;
    grouping->table_count = 0;
    memset(grouping->by_hash, 0, sizeof grouping->by_hash);
}

static void grouping_take_all(Grouping *grouping) {
    for (uint32_t i = 0; i < grouping->member_count; i++) {
        grouping->members[i] = (uint16_t)i;
    }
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

// With each member's table chosen, gives out the rows in order of entity.
static void grouping_make_rows(Grouping *grouping) {
    for (uint32_t i = 0; i < grouping->member_count; i++) {
        TableRow *slot = &grouping->slots[grouping->members[i]];
        slot->row = slot->table < grouping->table_count
                        ? (uint16_t)grouping->tables[slot->table].count++
                        : 0;
    }
    bool any_new = false;
    for (uint32_t i = 0; i < grouping->table_count; i++) {
        Table *table = &grouping->tables[i];
        Table *origin = grouping->origins[i];
        grouping->origins[i] = origin = origin && origin->count == table->count ? origin : NULL;
        if (origin) {
            table->entities = origin->entities;
            origin->entities = NULL;
        } else {
            table->entities =
                page_alloc(grouping->page, table->count * sizeof(uint32_t), grouping->arena);
        }
        table->columns =
            page_alloc(grouping->page, table->archetype->count * sizeof(char *), grouping->arena);
        any_new |= !origin;
    }
    for (uint32_t i = 0; any_new && i < grouping->member_count; i++) {
        TableRow slot = grouping->slots[grouping->members[i]];
        if (slot.table < grouping->table_count) {
            grouping->tables[slot.table].entities[slot.row] =
                grouping->first + grouping->members[i];
        }
    }
}

// For a grouping of all the page's entities.
static void grouping_install_all(const Grouping *grouping, World *world) {
    page_new_list(grouping->page, grouping->table_count, grouping->arena);
    for (uint32_t i = 0; i < grouping->table_count; i++) {
        page_put_table(grouping->page, i, &grouping->tables[i]);
    }
    memcpy(&world->slots[grouping->first], grouping->slots,
           grouping->member_count * sizeof(TableRow));
}

static char *new_column(const Grouping *grouping, const Table *table, const Type *type) {
    return page_alloc(grouping->page, (size_t)table->count * type->size, grouping->arena);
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
    Grouping grouping;
    grouping_start(&grouping, world, page, worker->arena);
    grouping_take_all(&grouping);
    *grouping.page = page_create(world->schema->types.count, worker->arena);
    for (uint32_t i = 0; i < grouping.member_count; i++) {
        grouping.slots[i].table = grouping_table(&grouping, initial[i].archetype);
    }
    grouping_make_rows(&grouping);
    for (uint32_t i = 0; i < grouping.table_count; i++) {
        Table *table = &grouping.tables[i];
        for (uint32_t column = 0; column < table->archetype->count; column++) {
            size_t size = table->archetype->types[column]->size;
            char *values = new_column(&grouping, table, table->archetype->types[column]);
            for (uint32_t row = 0; size && row < table->count; row++) {
                copy_value(values + row * size,
                           initial[table->entities[row] - grouping.first].values[column], size);
            }
            table->columns[column] = values;
        }
    }
    grouping_install_all(&grouping, world);
}

static int by_index(const void *a, const void *b) {
    return compare_u64((*(const Type *const *)a)->index, (*(const Type *const *)b)->index);
}

static const Archetype *changed_archetype(const World *world, const Archetype *from,
                                          const ArchetypeChange *change, Worker *worker) {
    if (!from || change->strip) {
        return NULL;
    }
    // `types` has the old and the added types, and after them those to remove. Each part is sorted.
    const Type *few[64];
    uint32_t total = from->count + change->add.count;
    uint32_t room = total + change->remove.count;
    const Type **types = room <= COUNT_OF(few) ? few : NEW_ARRAY(worker->arena, const Type *, room);
    for (uint32_t i = 0; i < room; i++) {
        types[i] = i < from->count ? from->types[i]
                   : i < total     ? change->add.types[i - from->count]
                                   : change->remove.types[i - total];
    }
    qsort((void *)types, total, sizeof *types, by_index);
    qsort((void *)(types + total), change->remove.count, sizeof *types, by_index);
    uint32_t count = 0;
    for (uint32_t i = 0; i < total; i++) {
        bool removed = bsearch((const void *)&types[i], (const void *)(types + total),
                               change->remove.count, sizeof *types, by_index) ||
                       (change->drop_baking_only && types[i]->baking_only);
        if (!removed && (count == 0 || types[count - 1] != types[i])) {
            types[count++] = types[i];
        }
    }
    return archetype_of(world->archetypes, worker->thread, types, count);
}

// Chooses a new table for each entity of an old one. False if none of them changes its archetype.
static bool regroup_table(Grouping *grouping, const World *world, Table *table,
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

static char *gather_column(const Grouping *grouping, const World *world, const Table *table,
                           const Type *type, bool fill) {
    char *values = new_column(grouping, table, type);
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

// A new table takes over the columns of its origin, and copies any others.
static void make_columns(Grouping *grouping, const World *world, bool fill) {
    for (uint32_t i = 0; i < grouping->table_count; i++) {
        Table *table = &grouping->tables[i];
        Table *origin = grouping->origins[i];
        for (uint32_t column = 0; column < table->archetype->count; column++) {
            const Type *type = table->archetype->types[column];
            uint32_t kept = origin ? archetype_column(origin->archetype, type) : NONE;
            if (kept != NONE) {
                table->columns[column] = origin->columns[kept];
                origin->columns[kept] = NULL;
            } else {
                table->columns[column] = gather_column(grouping, world, table, type, fill);
            }
        }
    }
}

// Lists the entities whose choice is not 0, and stops at one more than FEW_ENTITIES.
static uint32_t list_chosen(const uint8_t *choices, uint32_t count,
                            uint16_t chosen[FEW_ENTITIES + 1]) {
    static const uint8_t zeros[16];
    uint32_t found = 0;
    for (uint32_t i = 0; i < count && found <= FEW_ENTITIES; i++) {
        while (i + sizeof zeros < count && memcmp(choices + i, zeros, sizeof zeros) == 0) {
            i += sizeof zeros;
        }
        chosen[found] = (uint16_t)i;
        found += choices[i] != 0;
    }
    return found;
}

// Finds the tables that entities leave or join, and makes their entities the grouping's members.
static void find_affected(AffectedTables *affected, Grouping *grouping, const World *world,
                          const uint8_t *choices, const ArchetypeChange *changes, Worker *worker) {
    const Page *page = grouping->page;
    uint16_t chosen[FEW_ENTITIES + 1];
    uint32_t chosen_count = list_chosen(choices, grouping->member_count, chosen);
    if (chosen_count > FEW_ENTITIES) {
        for (affected->count = 0; affected->count < page->table_count; affected->count++) {
            affected->indices[affected->count] = (uint16_t)affected->count;
        }
        grouping_take_all(grouping);
        memcpy(grouping->slots, &world->slots[grouping->first],
               grouping->member_count * sizeof(TableRow));
        return;
    }
    PageSet tables = {0};
    for (uint32_t i = 0; i < chosen_count; i++) {
        uint16_t left = world->slots[grouping->first + chosen[i]].table;
        if (left == NO_TABLE) {
            continue;
        }
        page_set_add(&tables, left);
        const Archetype *target = changed_archetype(world, page->tables[left].archetype,
                                                    &changes[choices[chosen[i]]], worker);
        uint32_t joined = target ? page_find_table(page, target) : NONE;
        if (joined != NONE) {
            page_set_add(&tables, joined);
        }
    }
    affected->count = page_set_list(&tables, affected->indices);
    PageSet members = {0};
    for (uint32_t i = 0; i < affected->count; i++) {
        page_set_add_rows(&members, &page->tables[affected->indices[i]]);
    }
    grouping->member_count = page_set_list(&members, grouping->members);
}

// Puts the new tables in the place of the affected ones, in the order that rebuilding the whole
// page would give. Plugins see that order.
static void install_among_others(const Grouping *grouping, const AffectedTables *affected,
                                 World *world, size_t page) {
    const Page old = *grouping->page;
    uint16_t new_indices[PAGE_ENTITIES];
    bool one_for_one = true;
    for (uint32_t i = 0; i < affected->count; i++) {
        one_for_one &= affected->new_ends[i] == i + 1;
        new_indices[i] = affected->indices[i];
    }
    if (!one_for_one) {
        uint16_t old_indices[PAGE_ENTITIES] = {0};
        page_new_list(grouping->page, old.table_count - affected->count + grouping->table_count,
                      grouping->arena);
        for (uint16_t i = 0, next = 0, replaced = 0, placed = 0; i < old.table_count; i++) {
            if (replaced < affected->count && affected->indices[replaced] == i) {
                for (uint16_t end = affected->new_ends[replaced++]; placed < end;) {
                    new_indices[placed++] = next++;
                }
            } else {
                grouping->page->tables[next] = old.tables[i];
                grouping->page->signatures[next] = old.signatures[i];
                old_indices[i] = next++;
            }
        }
        for (uint32_t entity = grouping->first, end = page_end(world, page); entity < end;
             entity++) {
            uint16_t *table = &world->slots[entity].table;
            *table = *table == NO_TABLE ? NO_TABLE : old_indices[*table];
        }
        page_free_list(&old);
    }
    for (uint32_t i = 0; i < grouping->table_count; i++) {
        page_put_table(grouping->page, new_indices[i], &grouping->tables[i]);
    }
    for (uint32_t i = 0; i < grouping->member_count; i++) {
        TableRow slot = grouping->slots[grouping->members[i]];
        slot.table = slot.table == NO_TABLE ? NO_TABLE : new_indices[slot.table];
        world->slots[grouping->first + grouping->members[i]] = slot;
    }
}

void world_change_page(World *world, size_t page, const uint8_t *choices,
                       const ArchetypeChange *changes, Worker *worker) {
    Grouping grouping;
    AffectedTables affected;
    grouping_start(&grouping, world, page, worker->arena);
    find_affected(&affected, &grouping, world, choices, changes, worker);
    const Page old = *grouping.page;
    bool differs = false;
    for (uint32_t i = 0; i < affected.count; i++) {
        differs |= regroup_table(&grouping, world, &old.tables[affected.indices[i]], choices,
                                 changes, worker);
        affected.new_ends[i] = grouping.table_count;
    }
    if (!differs) {
        return;
    }
    bool fill = false;
    for (uint32_t i = 0; i < grouping.member_count; i++) {
        uint8_t choice = choices[grouping.members[i]];
        fill |= (choice != 0) & !changes[choice].filled_by_caller;
    }
    grouping_make_rows(&grouping);
    make_columns(&grouping, world, fill);
    for (uint32_t i = 0; i < affected.count; i++) {
        page_free_table(&old, &old.tables[affected.indices[i]]);
    }
    if (grouping.member_count == page_end(world, page) - grouping.first) {
        grouping_install_all(&grouping, world);
        page_free_list(&old);
    } else {
        install_among_others(&grouping, &affected, world, page);
    }
    page_count_change(grouping.page, worker->arena);
}
