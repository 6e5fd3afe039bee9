// Keeping track of the entities that are present, in the world and in each EntityList.
#include "sim/world/world.h"

void entity_list_add(SimWorld *world, EntityList *list, uint32_t entity) {
    uint32_t position = (uint32_t)list->entities.count;
    if (position == 0) {
        array_push(world->heap, &world->lists, list);
    }
    while (list->positions.count <= entity) {
        array_push(world->heap, &list->positions, NONE);
    }
    assert(list->positions.items[entity] == NONE || list->entities.items[position - 1] == entity);
    list->positions.items[entity] = MIN(list->positions.items[entity], position);
    array_push(world->heap, &list->entities, entity);
    if (index_set_has(&world->present, entity)) {
        index_set_add(world->heap, &list->present, position);
    }
}

static void set_present(SimWorld *world, uint32_t entity, bool is_present) {
    index_set_put(world->heap, &world->present, entity, is_present);
    for (size_t i = 0; i < world->lists.count; i++) {
        EntityList *list = world->lists.items[i];
        for (uint32_t at = entity < list->positions.count ? list->positions.items[entity] : NONE;
             at < list->entities.count && list->entities.items[at] == entity; at++) {
            index_set_put(world->heap, &list->present, at, is_present);
        }
    }
}

void entity_note_existence(SimWorld *world, uint32_t entity) {
    if (entity_exists(world, entity)) {
        set_present(world, entity, true);
    } else {
        array_push(world->heap, &world->removed, entity);
    }
}

#ifndef NDEBUG
static bool only_existing_are_present(const SimWorld *world) {
    bool agrees = true;
    for (uint32_t entity = 0; entity < world->count; entity++) {
        agrees &= index_set_has(&world->present, entity) == entity_exists(world, entity);
    }
    for (size_t i = 0; i < world->lists.count; i++) {
        const EntityList *list = world->lists.items[i];
        for (uint32_t at = 0; at < list->entities.count; at++) {
            agrees &=
                index_set_has(&list->present, at) == entity_exists(world, list->entities.items[at]);
        }
    }
    return agrees;
}
#endif

void sim_world_drop_removed(SimWorld *world) {
    for (size_t i = 0; i < world->removed.count; i++) {
        uint32_t entity = world->removed.items[i];
        set_present(world, entity, entity_exists(world, entity));
    }
    assert(world->removed.count == 0 || only_existing_are_present(world));
    world->removed.count = 0;
}
