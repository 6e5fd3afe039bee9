// The store: the saved state of Persistent entities, as bytes. An entry is the entity's record
// (record.h), then its Parent, scale, LocalTransform and world pose. World positions are kept less
// the origin's shift, so that they still mean the same place after another.
#include "sim/network.h"
#include "sim/record.h"

typedef struct Entry {
    uint32_t entity;
    uint32_t with; // the carrier that it was stowed with, or NONE
    Text bytes;
} Entry;

typedef struct Store {
    ARRAY(Entry) entries;
    Map by_entity;
} Store;

// An entry, read back.
typedef struct Saved {
    uint32_t entity;
    Hold hold;
    uint32_t parent;
    float scale;
    Rigid local, world;
    bool was_gone, is_placed;
} Saved;

typedef struct Restoring {
    ARRAY(Saved) list;
    Map by_entity;
} Restoring;

static Store *store_of(Sim *sim) {
    if (!sim->store) {
        sim->store = HEAP_NEW(sim->heap, Store, 1);
        sim->store->by_entity.heap = sim->heap;
    }
    return sim->store;
}

bool store_takes(const Sim *sim, uint32_t entity) {
    return stage_exists(sim->stage, entity) && stage_has(sim->stage, entity, PART_PERSISTENT) &&
           !stage_has(sim->stage, entity, PART_PREFAB);
}

void store_save(Sim *sim, uint32_t entity, uint32_t with) {
    Store *store = store_of(sim);
    const Stage *stage = sim->stage;
    if (!map_find(&store->by_entity, entity)) {
        map_insert(&store->by_entity, entity, NULL)->index = store->entries.count;
        array_push(sim->heap, &store->entries, (Entry){entity, NONE, {.heap = sim->heap}});
    }
    Entry *entry = &store->entries.items[map_index(&store->by_entity, entity)];
    const Rider *rider = sim_rider(sim, entity);
    float scale = stage_has(stage, entity, PART_LOCAL) ? stage->locals[entity].scale : 1;
    riders_catch_up(sim, entity);
    Hold hold = rider ? rider->hold : (Hold){0};
    Rigid world = stage_rigid(stage, entity);
    // Loose in a carrier, it is where it is on that carrier.
    Affine container = hold.container ? stage_pose(stage, hold.container->entity) : AFFINE_IDENTITY;
    hold.pose = rigid_into(&container, world);
    world.position = vec3_sub(world.position, sim->shift);
    entry->with = with;
    entry->bytes.length = 0;
    record_put_hold(sim, &hold, &entry->bytes);
    text_add(&entry->bytes, (const char *)&stage->entities[entity].parent, sizeof(uint32_t));
    text_add(&entry->bytes, (const char *)&scale, sizeof scale);
    record_put_rigid(&entry->bytes, stage->exact[entity]);
    record_put_rigid(&entry->bytes, world);
}

Refusal do_save(Sim *sim, const Step *step) {
    if (step->entity != NONE && !store_takes(sim, step->entity)) {
        return "it is not Persistent";
    }
    uint32_t first = step->entity == NONE ? 0 : step->entity;
    uint32_t end = step->entity == NONE ? sim->stage->count : first + 1;
    for (uint32_t entity = first; entity < end; entity++) {
        if (store_takes(sim, entity)) {
            store_save(sim, entity, NONE);
        }
    }
    return NULL;
}

static void read_entry(Sim *sim, const Entry *entry, Restoring *restoring) {
    Unread bytes = {entry->bytes.data, entry->bytes.data + entry->bytes.length, false};
    Saved saved = {.entity = entry->entity, .was_gone = !stage_exists(sim->stage, entry->entity)};
    bool sound = record_take_hold(sim, &bytes, &saved.hold);
    record_take(&bytes, &saved.parent, sizeof saved.parent);
    record_take(&bytes, &saved.scale, sizeof saved.scale);
    saved.local = record_take_rigid(&bytes);
    saved.world = record_take_rigid(&bytes);
    saved.world.position = vec3_add(saved.world.position, sim->shift);
    if (!sound || bytes.failed) {
        sim_raise(sim, (Fault){.code = CODE_BROKEN_INVARIANT, .entity = entry->entity},
                  "its record in the store cannot be read");
        return;
    }
    map_insert(&restoring->by_entity, saved.entity, NULL)->index = restoring->list.count;
    array_push(sim->heap, &restoring->list, saved);
}

static void put_back_transform(Sim *sim, const Saved *saved) {
    Stage *stage = sim->stage;
    uint32_t entity = saved->entity;
    uint32_t parent = saved->parent;
    if (!stage_has(stage, entity, PART_LOCAL)) {
        return;
    }
    bool has_parent =
        parent != NONE && stage_exists(stage, parent) && !rider_carries(sim, entity, parent, true);
    stage_link(stage, entity, has_parent ? parent : NONE);
    stage_set_local(stage, entity, has_parent ? saved->local : saved->world);
    stage->locals[entity].scale = saved->scale;
    stage->entities[entity].flags |= TOUCHED;
}

// With its container gone, it comes back loose where it was in the world.
static void put_back_rider(Sim *sim, Rider *rider, const Saved *saved) {
    Stage *stage = sim->stage;
    Hold *hold = &rider->hold;
    bool was_attached = hold->attached;
    Rider *container = saved->hold.container;
    zone_reset(sim, rider);
    container = container && !container_objection(sim, rider, container) ? container : NULL;
    hold->attached = false;
    rider->promise.container = NONE;
    container_enter(sim, rider, container);
    if (container && saved->hold.attached) {
        attachment_fix(sim, rider, container, saved->hold.attachment);
        riders_catch_up(sim, rider->entity);
    } else if (container && stage_has(stage, rider->entity, PART_LOCAL)) {
        riders_catch_up(sim, container->entity);
        Affine space = stage_pose(stage, container->entity);
        stage_set_rigid(stage, rider->entity, rigid_out_of(&space, saved->hold.pose));
    }
    hold->space = space_inside(sim, container);
    hold->rests = saved->hold.rests && hold->space;
    hold->velocity = hold->space == saved->hold.space ? saved->hold.velocity : (Velocity){0};
    hold->settled_at = saved->hold.settled_at;
    rider_note_pose(sim, rider);
    zone_reset(sim, rider);
    if (saved->was_gone) {
        network_admit(sim, rider);
    } else if (hold->attached || was_attached) {
        network_announce(sim, rider, hold->attached);
    }
}

// Whatever its pose is relative to goes first.
static void put_back(Sim *sim, Restoring *restoring, uint32_t entity) {
    while (entity != NONE && !map_find(&restoring->by_entity, entity)) {
        entity = sim->stage->entities[entity].parent;
    }
    Saved *saved =
        entity == NONE ? NULL : &restoring->list.items[map_index(&restoring->by_entity, entity)];
    if (!saved || saved->is_placed) {
        return;
    }
    saved->is_placed = true;
    put_back(sim, restoring, saved->parent);
    put_back(sim, restoring, rider_entity(saved->hold.container));
    put_back_transform(sim, saved);
    if (sim_rider(sim, entity)) {
        put_back_rider(sim, sim_rider(sim, entity), saved);
    }
}

Refusal do_restore(Sim *sim, const Step *step) {
    Store *store = store_of(sim);
    uint32_t only = step->entity;
    if (only != NONE && !map_find(&store->by_entity, only)) {
        return stage_has(sim->stage, only, PART_PERSISTENT) ? "it has not been saved"
                                                            : "it is not Persistent";
    }
    Restoring restoring = {.by_entity = {.heap = sim->heap}};
    for (size_t i = 0; i < store->entries.count; i++) {
        Entry *entry = &store->entries.items[i];
        if (only == NONE || entry->entity == only ||
            (entry->with == only && !stage_exists(sim->stage, entry->entity))) {
            read_entry(sim, entry, &restoring);
            entry->with = NONE; // it is no longer stowed
        }
    }
    for (size_t i = 0; i < restoring.list.count; i++) {
        if (!stage_exists(sim->stage, restoring.list.items[i].entity)) {
            lifecycle_revive(sim, restoring.list.items[i].entity);
        }
    }
    for (size_t i = 0; i < restoring.list.count; i++) {
        put_back(sim, &restoring, restoring.list.items[i].entity);
    }
    map_clear(&restoring.by_entity);
    heap_free(sim->heap, restoring.list.items);
    return NULL;
}
