// The store: the saved state of Persistent entities, as bytes. An entry is the entity's record
// (state_record.h), then its Parent, scale, LocalTransform and world pose. World positions are
// saved less Sim.shift, so that they still mean the same place after a later shiftOrigin.
#include "sim/network.h"
#include "sim/state_record.h"

typedef struct StoreEntry {
    uint32_t entity;
    Text bytes;
} StoreEntry;

typedef struct Store {
    ARRAY(StoreEntry) entries;
    Map by_entity; // an index in `entries`
    Groups stowed; // by such an index: those that were stowed with each carrier
} Store;

// An entry, read back.
typedef struct SavedEntity {
    uint32_t entity;
    OccupantState state; // its pose is relative to its container, not to its space
    uint32_t parent;
    float scale;
    Rigid local_pose, world_pose;
    bool was_gone;  // it did not exist when the restore began
    bool is_placed; // restore_entity has reached it
} SavedEntity;

// The entities that one restore step brings back.
typedef struct RestoreSet {
    ARRAY(SavedEntity) list;
    Map by_entity; // an index in `list`
} RestoreSet;

static Store *store_of(Sim *sim) {
    if (!sim->store) {
        sim->store = HEAP_NEW(sim->heap, Store, 1);
        sim->store->by_entity.heap = sim->heap;
    }
    return sim->store;
}

bool store_accepts(const Sim *sim, uint32_t entity) {
    return entity_exists(sim->world, entity) && entity_has(sim->world, entity, SIM_PERSISTENT) &&
           !entity_has(sim->world, entity, SIM_PREFAB);
}

void store_save(Sim *sim, uint32_t entity, uint32_t stowed_with) {
    Store *store = store_of(sim);
    assert(stowed_with == NONE ? store_accepts(sim, entity)
                               : map_find(&store->by_entity, stowed_with) != NULL);
    const SimWorld *world = sim->world;
    if (!map_find(&store->by_entity, entity)) {
        map_insert(&store->by_entity, entity, NULL)->index = store->entries.count;
        array_push(sim->heap, &store->entries,
                   (StoreEntry){.entity = entity, .bytes = {.heap = sim->heap}});
    }
    uint32_t index = map_index(&store->by_entity, entity);
    StoreEntry *entry = &store->entries.items[index];
    const Occupant *occupant = sim_occupant(sim, entity);
    float scale = entity_has(world, entity, SIM_LOCAL_TRANSFORM) ? world->locals[entity].scale : 1;
    occupants_follow_above(sim, entity);
    OccupantState state = occupant ? occupant->state : (OccupantState){0};
    Rigid world_pose = entity_rigid_pose(world, entity);
    // The pose is saved relative to the container, so loose cargo comes back on its carrier.
    Affine container =
        state.container ? entity_pose(world, state.container->entity) : AFFINE_IDENTITY;
    state.pose = rigid_into(&container, world_pose);
    world_pose.position = vec3_sub(world_pose.position, sim->shift);
    groups_move(sim->heap, &store->stowed, index, map_index(&store->by_entity, stowed_with));
    entry->bytes.length = 0;
    record_put_state(sim, &state, &entry->bytes);
    text_add(&entry->bytes, (const char *)&world->entities[entity].parent, sizeof(uint32_t));
    text_add(&entry->bytes, (const char *)&scale, sizeof scale);
    record_put_rigid(&entry->bytes, world->exact[entity]);
    record_put_rigid(&entry->bytes, world_pose);
}

Refusal do_save(Sim *sim, const ReplayStep *step) {
    if (step->entity != NONE && !store_accepts(sim, step->entity)) {
        return "it is not Persistent";
    }
    if (step->entity != NONE) {
        store_save(sim, step->entity, NONE);
        return NULL;
    }
    for (EACH_INDEX(entity, &sim->world->present)) {
        if (store_accepts(sim, entity)) {
            store_save(sim, entity, NONE);
        }
    }
    return NULL;
}

static void read_entry(Sim *sim, const StoreEntry *entry, RestoreSet *set) {
    RecordReader bytes = {.at = entry->bytes.data, .end = entry->bytes.data + entry->bytes.length};
    SavedEntity saved = {.entity = entry->entity,
                         .was_gone = !entity_exists(sim->world, entry->entity)};
    bool is_valid = record_take_state(sim, &bytes, &saved.state);
    record_take(&bytes, &saved.parent, sizeof saved.parent);
    record_take(&bytes, &saved.scale, sizeof saved.scale);
    saved.local_pose = record_take_rigid(&bytes);
    saved.world_pose = record_take_rigid(&bytes);
    saved.world_pose.position = vec3_add(saved.world_pose.position, sim->shift);
    if (!is_valid || bytes.failed) {
        sim_raise(sim, (SimFault){.code = CODE_BROKEN_INVARIANT, .entity = entry->entity},
                  "its record in the store cannot be read");
        return;
    }
    map_insert(&set->by_entity, saved.entity, NULL)->index = set->list.count;
    array_push(sim->heap, &set->list, saved);
}

static void restore_transform(Sim *sim, const SavedEntity *saved) {
    SimWorld *world = sim->world;
    uint32_t entity = saved->entity;
    uint32_t parent = saved->parent;
    if (!entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
        return;
    }
    move_end(sim, entity);
    changes_note(sim, entity);
    bool has_parent = parent != NONE && entity_exists(world, parent) &&
                      !occupant_carries(sim, entity, parent, true);
    entity_set_parent(world, entity, has_parent ? parent : NONE);
    entity_set_local_pose(world, entity, has_parent ? saved->local_pose : saved->world_pose);
    world->locals[entity].scale = saved->scale;
    world->entities[entity].flags |= ENTITY_TOUCHED;
}

// If the saved container is gone, the occupant comes back loose where it was in the world.
static void restore_occupant(Sim *sim, Occupant *occupant, const SavedEntity *saved) {
    SimWorld *world = sim->world;
    OccupantState *state = &occupant->state;
    bool was_attached = state->attached;
    Occupant *container = saved->state.container;
    container_reset(sim, occupant);
    container = container && !container_refusal(sim, occupant, container) ? container : NULL;
    state->attached = false;
    occupant->expected_attachment.container = NONE;
    container_enter(sim, occupant, container);
    if (container && saved->state.attached) {
        attachment_set(sim, occupant, container, saved->state.attached_pose);
        occupants_follow_above(sim, occupant->entity);
    } else if (container && entity_has(world, occupant->entity, SIM_LOCAL_TRANSFORM)) {
        occupants_follow_above(sim, container->entity);
        Affine space = entity_pose(world, container->entity);
        entity_set_world_pose(world, occupant->entity, rigid_out_of(&space, saved->state.pose));
    }
    state->space = space_of_contents(sim, container);
    state->rests_in_frame = saved->state.rests_in_frame && state->space;
    state->velocity = state->space == saved->state.space ? saved->state.velocity : (Velocity){0};
    state->settled_at = saved->state.settled_at;
    occupant_capture_pose(sim, occupant);
    container_reset(sim, occupant);
    if (saved->was_gone) {
        network_add_occupant(sim, occupant);
    } else if (state->attached || was_attached) {
        network_attached_changed(sim, occupant, state->attached);
    }
}

// Restores the nearest entity of the set at or above `entity`. Its saved Parent and container are
// restored first, because its pose is relative to them.
static void restore_entity(Sim *sim, RestoreSet *set, uint32_t entity) {
    while (entity != NONE && !map_find(&set->by_entity, entity)) {
        entity = sim->world->entities[entity].parent;
    }
    SavedEntity *saved =
        entity == NONE ? NULL : &set->list.items[map_index(&set->by_entity, entity)];
    if (!saved || saved->is_placed) {
        return;
    }
    saved->is_placed = true;
    restore_entity(sim, set, saved->parent);
    restore_entity(sim, set, occupant_entity(saved->state.container));
    restore_transform(sim, saved);
    if (sim_occupant(sim, entity)) {
        restore_occupant(sim, sim_occupant(sim, entity), saved);
    }
}

static bool is_stowed(const Sim *sim, uint32_t entry) {
    return group_of(&sim->store->stowed, entry) != NONE &&
           !entity_exists(sim->world, sim->store->entries.items[entry].entity);
}

// The entries that a restore of the entity `only`, or of everything if that is NONE, takes in, in
// order. The caller frees the result.
static Indices restored_entries(Sim *sim, uint32_t only) {
    const Store *store = sim->store;
    Indices entries = {0};
    if (only == NONE) {
        for (uint32_t i = 0; i < store->entries.count; i++) {
            if (is_stowed(sim, i) ||
                entity_has(sim->world, store->entries.items[i].entity, SIM_PERSISTENT)) {
                array_push(sim->heap, &entries, i);
            }
        }
        return entries;
    }
    uint32_t own = map_index(&store->by_entity, only);
    array_push(sim->heap, &entries, own);
    for (EACH_IN_GROUP(i, &store->stowed, own)) {
        if (is_stowed(sim, i)) {
            array_push(sim->heap, &entries, i);
        }
    }
    array_sort(&entries, compare_indices);
    return entries;
}

Refusal do_restore(Sim *sim, const ReplayStep *step) {
    Store *store = store_of(sim);
    uint32_t only = step->entity;
    if (only != NONE && !entity_has(sim->world, only, SIM_PERSISTENT)) {
        return "it is not Persistent";
    }
    if (only != NONE && !map_find(&store->by_entity, only)) {
        return "it has not been saved";
    }
    RestoreSet set = {.by_entity = {.heap = sim->heap}};
    Indices entries = restored_entries(sim, only);
    for (size_t i = 0; i < entries.count; i++) {
        read_entry(sim, &store->entries.items[entries.items[i]], &set);
        groups_move(sim->heap, &store->stowed, entries.items[i], NONE);
    }
    heap_free(sim->heap, entries.items);
    for (size_t i = 0; i < set.list.count; i++) {
        if (!entity_exists(sim->world, set.list.items[i].entity)) {
            revive_entity(sim, set.list.items[i].entity);
        }
    }
    for (size_t i = 0; i < set.list.count; i++) {
        restore_entity(sim, &set, set.list.items[i].entity);
    }
    map_clear(&set.by_entity);
    heap_free(sim->heap, set.list.items);
    return NULL;
}
