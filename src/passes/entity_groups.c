// A union-find in which each link leads to an earlier entity, or to itself at the root.
#include "passes/entity_groups.h"

static uint32_t find_root(uint32_t *links, uint32_t entity) {
    links[entity] = MIN(links[entity], entity); // one that was alone has NONE
    while (links[entity] != entity) {
        links[entity] = links[links[entity]];
        entity = links[entity];
    }
    return entity;
}

static void join(const World *world, uint32_t *links, uint32_t a, uint32_t b) {
    if (a != b && b < world->count && outcome_in_blob(world->outcomes[a]) &&
        outcome_in_blob(world->outcomes[b])) {
        uint32_t roots[] = {find_root(links, a), find_root(links, b)};
        links[MAX(roots[0], roots[1])] = MIN(roots[0], roots[1]);
    }
}

static void join_table(const World *world, uint32_t *links, const Table *table) {
    const uint32_t *parents = table_column(table, world->schema->core[CORE_PARENT]);
    const bake_list *lists = table_column(table, world->schema->core[CORE_LINKED_ENTITY_GROUP]);
    for (uint32_t row = 0; parents && row < table->count; row++) {
        join(world, links, table->entities[row], parents[row]);
    }
    for (uint32_t row = 0; lists && row < table->count; row++) {
        const List *list = field_pointer_read(&lists[row]);
        for (uint64_t i = 0; list && i < list->count; i++) {
            join(world, links, table->entities[row],
                 ((const uint32_t *)(const void *)list->elements)[i]);
        }
    }
}

EntityGroups entity_groups_find(const World *world, Heap *heap) {
    size_t size = world->count * sizeof(uint32_t);
    uint32_t *links = memset(heap_alloc(heap, size), 0xFF, size);
    for (uint32_t page = 0; page < world->page_count; page++) {
        for (uint32_t i = 0; i < world->pages[page].table_count; i++) {
            join_table(world, links, &world->pages[page].tables[i]);
        }
    }
    // In this order, each link leads to an entity that already has its group's number.
    EntityGroups groups = {.group_of = links};
    for (uint32_t entity = 0; entity < world->count; entity++) {
        if (links[entity] == entity) {
            links[entity] = (uint32_t)groups.firsts.count;
            array_push(heap, &groups.firsts, entity);
        } else if (links[entity] != NONE) {
            links[entity] = links[links[entity]];
        }
    }
    return groups;
}
