// Bringing every occupant up to date between two steps of a tick. The first time, that takes a look
// at each. After that it takes only those that the steps since then can have affected, so that many
// despawns in one tick do not each cost the whole world.
#include "sim/sim.h"

static void add_change(Sim *sim, ChangedEntities *changed, uint32_t entity) {
    if (changed->is_listed) {
        array_push(sim->heap, &changed->entities, entity);
    }
}

void changes_note(Sim *sim, uint32_t entity) {
    add_change(sim, &sim->changed_since_follow, entity);
    add_change(sim, &sim->changed_since_spaces, entity);
}

void changes_note_all(Sim *sim) {
    sim->changed_since_follow.is_listed = sim->changed_since_spaces.is_listed = false;
}

static void add_group(Sim *sim, const Groups *groups, uint32_t owner, Indices *entities) {
    for (EACH_IN_GROUP(member, groups, owner)) {
        array_push(sim->heap, entities, sim->occupants[member].entity);
    }
}

// Adds to `occupants` those among `entities`, and those that are below them, lie in them or follow
// them. It empties `entities`.
static void add_dependents(Sim *sim, Indices *entities, Indices *occupants) {
    const SimEntity *all = sim->world->entities;
    Map reached = {.heap = sim->heap};
    while (entities->count) {
        uint32_t entity = entities->items[--entities->count];
        if (map_insert(&reached, entity, NULL)->index++) {
            continue;
        }
        for (uint32_t child = all[entity].first_child; child != NONE;
             child = all[child].next_sibling) {
            array_push(sim->heap, entities, child);
        }
        if (all[entity].occupant != NONE) {
            array_push(sim->heap, occupants, all[entity].occupant);
            add_group(sim, &sim->contents, all[entity].occupant, entities);
            add_group(sim, &sim->followers, all[entity].occupant, entities);
        }
    }
    map_clear(&reached);
}

// The indices of the occupants that the changes can have affected, in order. The list of changes
// starts anew. The caller frees the result.
static Indices take_affected(Sim *sim, ChangedEntities *changed) {
    Indices occupants = {0};
    if (changed->is_listed) {
        add_dependents(sim, &changed->entities, &occupants);
        array_sort(&occupants, compare_indices);
    } else {
        for (EACH_INDEX(i, &sim->occupant_list.present)) {
            array_push(sim->heap, &occupants, i);
        }
    }
    changed->entities.count = 0;
    changed->is_listed = true;
    return occupants;
}

#ifndef NDEBUG
static bool following_all_changes_nothing(Sim *sim) {
    size_t size = sim->world->count * sizeof(Rigid);
    char *before = memcpy(heap_alloc(sim->heap, size), sim->world->exact, size);
    occupants_follow(sim);
    bool is_same = memcmp(before, (const char *)sim->world->exact, size) == 0;
    heap_free(sim->heap, before);
    return is_same;
}
#endif

void changes_follow(Sim *sim) {
    Indices affected = take_affected(sim, &sim->changed_since_follow);
    occupants_follow_listed(sim, &affected);
    heap_free(sim->heap, affected.items);
    assert(!sim->changed_since_follow.is_listed || following_all_changes_nothing(sim));
}

static bool stays(const Sim *sim, const Occupant *occupant, const Map *leaving) {
    return entity_exists(sim->world, occupant->entity) && !map_find(leaving, occupant->entity);
}

void changes_update_spaces(Sim *sim, const Map *leaving) {
    Indices affected = take_affected(sim, &sim->changed_since_spaces);
    for (size_t i = 0; i < affected.count; i++) {
        if (stays(sim, &sim->occupants[affected.items[i]], leaving)) {
            occupant_update_space(sim, &sim->occupants[affected.items[i]]);
        }
    }
    heap_free(sim->heap, affected.items);
#ifndef NDEBUG
    for (EACH_OCCUPANT(occupant, sim)) {
        assert(!stays(sim, occupant, leaving) ||
               occupant->state.space == space_of_contents(sim, occupant->state.container));
    }
#endif
}
