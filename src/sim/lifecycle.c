// Entities coming and going.
#include "sim/network.h"

enum { CARGO_STOW = 1 };

// Members with no Parent to carry them are moved as the root was.
static void pose_instance(Sim *sim, const Step *step, const Instance *instance) {
    Stage *stage = sim->stage;
    uint32_t root = instance->first;
    if (!stage_has(stage, root, PART_LOCAL)) {
        return;
    }
    Affine baked = stage_pose(stage, root);
    stage_set_local(stage, root, step_pose(step, stage->exact[root]));
    contract_set_scale(sim, step);
    Affine posed = stage_pose(stage, root);
    Affine change;
    if (affine_invert(&baked, &change)) {
        change = affine_mul(&posed, &change);
    } else {
        change = (Affine){MAT3_IDENTITY, vec3_sub(posed.origin, baked.origin)};
    }
    for (uint32_t entity = root; entity < root + instance->count; entity++) {
        bool derived = stage_is_derived(stage, entity);
        Affine pose = affine_from_floats(stage->matrices[entity].value);
        pose = affine_mul(&change, &pose);
        if (!derived || !stage_is_active(stage, entity)) {
            affine_to_floats(&pose, stage->matrices[entity].value);
        }
        if (!stage_has(stage, entity, PART_LOCAL)) {
            stage->exact[entity].position = pose.origin;
        } else if (entity != root && stage->entities[entity].parent == NONE) {
            stage_set_affine(stage, entity, &pose);
        }
    }
}

Refusal do_spawn(Sim *sim, const Step *step) {
    Stage *stage = sim->stage;
    Instance *instance = &stage->instances.items[stage->entities[step->entity].instance];
    uint32_t end = instance->first + instance->count;
    for (uint32_t entity = instance->first; entity < end; entity++) {
        if (stage_exists(stage, entity)) {
            return "an entity of that name exists";
        }
    }
    instance->spawned_at = sim->tick;
    stage_instantiate(stage, instance);
    pose_instance(sim, step, instance);
    Indices riders = {0};
    for (uint32_t entity = instance->first; entity < end; entity++) {
        if (sim_rider(sim, entity)) {
            rider_reset(sim, sim_rider(sim, entity));
            array_push(sim->heap, &riders, entity);
        }
    }
    riders_arrive(sim, riders.items, riders.count);
    heap_free(sim->heap, riders.items);
    return NULL;
}

Refusal do_enable_or_disable(Sim *sim, const Step *step) {
    Indices group = {0};
    stage_group(sim->stage, step->entity, &group);
    for (size_t i = 0; i < group.count; i++) {
        if (stage_exists(sim->stage, group.items[i])) {
            stage_set_flag(sim->stage, group.items[i], HAS(PART_DISABLED),
                           step->verb == DO_DISABLE);
        }
    }
    containers_invalidate(sim);
    heap_free(sim->heap, group.items);
    return NULL;
}

// What one despawn removes.
typedef struct Removal {
    Indices entities;
    Map members;
    bool has_containers;
} Removal;

static void condemn(Sim *sim, Removal *removal, uint32_t entity) {
    Indices group = {0};
    stage_group(sim->stage, entity, &group);
    for (size_t i = 0; i < group.count; i++) {
        uint32_t member = group.items[i];
        if (stage_exists(sim->stage, member) && !map_find(&removal->members, member)) {
            const Rider *rider = sim_rider(sim, member);
            map_insert(&removal->members, member, NULL);
            array_push(sim->heap, &removal->entities, member);
            removal->has_containers |= rider && rider->zone;
        }
    }
    heap_free(sim->heap, group.items);
}

static bool is_condemned(const Removal *removal, const Rider *rider) {
    return rider && map_find(&removal->members, rider->entity);
}

// A fixed container, such as a cabin, is part of what it is in.
static bool is_cargo(const Removal *removal, const Rider *rider) {
    const Rider *container = rider->hold.container;
    while (container && !is_condemned(removal, container) &&
           container->zone->shape->kind == CONTAINER_FIXED) {
        container = container->hold.container;
    }
    return is_condemned(removal, container);
}

// Cargo may have cargo of its own.
static void stow(Sim *sim, Removal *removal, uint32_t carrier) {
    for (size_t known = 0; removal->has_containers && known < removal->entities.count;) {
        known = removal->entities.count;
        for (const Rider *rider = sim->riders; rider < sim->riders + sim->rider_count; rider++) {
            if (store_takes(sim, rider->entity) && is_cargo(removal, rider)) {
                condemn(sim, removal, rider->entity);
            }
        }
    }
    for (size_t i = 0; i < removal->entities.count; i++) {
        if (store_takes(sim, removal->entities.items[i])) {
            store_save(sim, removal->entities.items[i], i ? carrier : NONE);
        }
    }
}

static void set_down(Sim *sim, const Removal *removal) {
    Rider *end = sim->riders + sim->rider_count;
    for (Rider *rider = sim->riders; rider < end; rider++) {
        if (!is_condemned(removal, rider) && is_condemned(removal, rider->hold.container)) {
            attachment_release(sim, rider);
            Rider *outer = rider->hold.container;
            while (is_condemned(removal, outer)) {
                outer = outer->hold.container;
            }
            container_enter(sim, rider, outer);
        }
    }
    for (Rider *rider = sim->riders; rider < end; rider++) {
        if (!is_condemned(removal, rider) && stage_exists(sim->stage, rider->entity)) {
            rider_update_space(sim, rider);
        }
    }
}

static void unparent(Stage *stage, uint32_t entity) {
    if (stage_has(stage, entity, PART_LOCAL)) {
        Affine pose = stage_pose(stage, entity);
        stage_set_affine(stage, entity, &pose);
    }
    stage_link(stage, entity, NONE);
    stage->entities[entity].flags |= TOUCHED;
}

// Links between two that are removed stay, so that a restore brings the group back whole.
static void cut_loose(Sim *sim, const Removal *removal, uint32_t entity) {
    Stage *stage = sim->stage;
    for (uint32_t child = stage->entities[entity].first_child; child != NONE;) {
        uint32_t next = stage->entities[child].next_sibling;
        if (stage_exists(stage, child) && !map_find(&removal->members, child)) {
            unparent(stage, child);
            map_insert(&sim->reparented, child, NULL);
        }
        child = next;
    }
    uint32_t parent = stage->entities[entity].parent;
    if (parent != NONE && !map_find(&removal->members, parent)) {
        unparent(stage, entity);
    }
}

Refusal do_despawn(Sim *sim, const Step *step) {
    Removal removal = {.members = {.heap = sim->heap}};
    condemn(sim, &removal, step->entity);
    if (removal.has_containers) {
        riders_follow(sim);
    }
    if (step_index(step, WORD_CARGO) == CARGO_STOW) {
        stow(sim, &removal, step->entity);
    }
    if (removal.has_containers) {
        set_down(sim, &removal);
        containers_invalidate(sim);
    }
    for (size_t i = 0; i < removal.entities.count; i++) {
        cut_loose(sim, &removal, removal.entities.items[i]);
    }
    for (size_t i = 0; i < removal.entities.count; i++) {
        Rider *rider = sim_rider(sim, removal.entities.items[i]);
        stage_set_flag(sim->stage, removal.entities.items[i], EXISTS, false);
        if (rider) {
            rider->hold = HOLD_EMPTY;
            rider->promise.container = NONE;
        }
    }
    map_clear(&removal.members);
    heap_free(sim->heap, removal.entities.items);
    return NULL;
}

void lifecycle_revive(Sim *sim, uint32_t entity) {
    Stage *stage = sim->stage;
    Indices group = {0};
    stage_group(stage, entity, &group);
    for (size_t i = 0; i < group.count; i++) {
        stage_set_flag(stage, group.items[i], EXISTS, true);
    }
    for (size_t i = 0; i < group.count; i++) {
        uint32_t parent = stage->entities[group.items[i]].parent;
        if (parent != NONE && !stage_exists(stage, parent)) {
            unparent(stage, group.items[i]);
        }
    }
    for (size_t i = 0; i < group.count; i++) {
        rider_note_pose(sim, sim_rider(sim, group.items[i]));
        zone_reset(sim, sim_rider(sim, group.items[i]));
    }
    heap_free(sim->heap, group.items);
}
