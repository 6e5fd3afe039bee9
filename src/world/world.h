// The entities of one bake, in archetype tables.
//
// Entities are numbered in the report's order and cut into pages. Each page has tables of its own,
// so threads that take a page each can add and remove components without a lock.
#ifndef BAKE_WORLD_WORLD_H
#define BAKE_WORLD_WORLD_H

#include "world/page.h"
#include "world/schema.h"

#define MAX_ENTITIES 16000000
#define NO_TABLE UINT16_MAX

typedef struct TableRow {
    uint16_t table; // NO_TABLE once the entity has been stripped
    uint16_t row;
} TableRow;

typedef struct World {
    const Schema *schema;
    Archetypes *archetypes;
    uint32_t count, page_count;
    Page *pages;
    TableRow *slots;

    Tree tree;
    uint32_t *objects;  // the authored object; for an additional entity, the one that it is under
    uint32_t *entities; // by object
    Usage *usage;       // all requests, ORed
    uint8_t *tags;      // CORE_BITs that are inherited; see passes/inherit_tags.c
    uint8_t *outcomes, *reasons;
    uint32_t *sections; // null if every entity is in section 0
} World;

// In World.tags, beside the inherited tags: a system has destroyed the entity.
#define TAG_DESTROYED 1U
// Likewise: the target leaves the entity out, so it has never had a table.
#define TAG_DROPPED 2U

// Allocates for `count` entities, all without a table. The caller sets the tree, `objects` and
// `entities`.
void world_start(World *world, Heap *heap, uint32_t count);

static inline uint32_t page_first(size_t page) {
    return (uint32_t)page * PAGE_ENTITIES;
}

static inline uint32_t page_end(const World *world, size_t page) {
    return MIN(page_first(page) + PAGE_ENTITIES, world->count);
}

// The entity's table. Null once the entity has been stripped.
static inline const Table *world_table(const World *world, uint32_t entity) {
    assert(entity < world->count);
    uint16_t table = world->slots[entity].table;
    return table == NO_TABLE ? NULL : &world->pages[entity / PAGE_ENTITIES].tables[table];
}

static inline uint32_t world_section(const World *world, uint32_t entity) {
    return world->sections ? world->sections[entity] : 0;
}

// The entity's component, or null if it has none of the type. The pointer lasts until the entity's
// page next changes.
static inline void *world_get(const World *world, uint32_t entity, const Type *type) {
    const Table *table = world_table(world, entity);
    char *column = table ? table_column(table, type) : NULL;
    return column ? column + (size_t)world->slots[entity].row * type->size : NULL;
}

static inline unsigned world_core_bits(const World *world, uint32_t entity) {
    const Table *table = world_table(world, entity);
    return table ? table->archetype->core_bits : 0;
}

// An entity's first components: a value for each of the archetype's types.
typedef struct InitialComponents {
    const Archetype *archetype;
    void *const *values;
} InitialComponents;

// Makes a page's tables, from one item of `initial` for each of its entities.
void world_fill_page(World *world, size_t page, const InitialComponents *initial, Worker *worker);

typedef struct TypeList {
    const Type *const *types;
    uint32_t count;
} TypeList;

typedef struct ArchetypeChange {
    TypeList add, remove;  // in any order; a type in both is removed
    bool drop_baking_only; // also removes the types that the blob must not see
    bool strip;            // takes the entity out of the tables
    bool filled_by_caller; // added components need not get their defaults first
} ArchetypeChange;

// Applies `changes[choices[i]]` to the page's entity i. Choice 0 leaves an entity alone. A table
// whose entities all change alike keeps its columns, so adding a tag copies nothing. Any pointer
// into the page is invalid afterwards.
void world_change_page(World *world, size_t page, const uint8_t *choices,
                       const ArchetypeChange *changes, Worker *worker);

#endif
