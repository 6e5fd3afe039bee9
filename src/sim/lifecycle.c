// The steps that spawn, despawn, enable and disable entities.
#include "sim/container_index.h"
#include "sim/level/level.h"
#include "sim/network.h"

// Gives a new instance the pose of its spawn step. Entities of the instance that do not follow the
// root through a Parent are moved by the same amount as the root.
static void pose_instance(Sim *sim, const ReplayStep *step, const SimInstance *instance) {
    SimWorld *world = sim->world;
    uint32_t root = instance->first;
    if (!entity_has(world, root, SIM_LOCAL_TRANSFORM)) {
        return;
    }
    Affine baked = entity_pose(world, root);
    entity_set_local_pose(world, root, step_pose(step, world->exact[root]));
    step_apply_scale(sim, step);
    Affine posed = entity_pose(world, root);
    Affine change;
    if (affine_invert(&baked, &change)) {
        change = affine_mul(&posed, &change);
    } else {
        change = (Affine){MAT3_IDENTITY, vec3_sub(posed.origin, baked.origin)};
    }
    for (uint32_t entity = root; entity < root + instance->count; entity++) {
        bool derived = entity_matrix_is_derived(world, entity);
        Affine pose = entity_matrix(world, entity);
        pose = affine_mul(&change, &pose);
        if (!derived || !entity_is_active(world, entity)) {
            affine_to_floats(&pose, world->matrices[entity].value);
        }
        if (!entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
            world->exact[entity].position = pose.origin;
        } else if (entity != root && world->entities[entity].parent == NONE) {
            entity_set_local_matrix(world, entity, &pose);
        }
    }
}

Refusal do_spawn(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    assert(world->entities[step->entity].instance < world->instances.count);
    SimInstance *instance = &world->instances.items[world->entities[step->entity].instance];
    uint32_t end = instance->first + instance->count;
    for (uint32_t entity = instance->first; entity < end; entity++) {
        if (entity_exists(world, entity)) {
            return "an entity of that name exists";
        }
    }
    instance->spawned_at = sim->tick;
    sim_world_instantiate(world, instance);
    pose_instance(sim, step, instance);
    Indices occupants = {0};
    for (uint32_t entity = instance->first; entity < end; entity++) {
        changes_note(sim, entity);
        if (sim_occupant(sim, entity)) {
            occupant_reset(sim, sim_occupant(sim, entity));
            level_reset(sim, sim_occupant(sim, entity));
            array_push(sim->heap, &occupants, entity);
        }
    }
    occupants_enter_world(sim, occupants.items, occupants.count);
    heap_free(sim->heap, occupants.items);
    return NULL;
}

// Whether an occupant began aboard a container of the group of `root`, and is now aboard none.
static bool has_left(Sim *sim, const Map *group, uint32_t root, const Occupant *occupant) {
    if (!map_find(group, occupant->first_container) ||
        occupant_carries(sim, root, occupant->entity, true)) {
        return false;
    }
    for (const Occupant *in = occupant->state.container; in; in = in->state.container) {
        if (map_find(group, in->entity)) {
            return has_left(sim, group, root, in);
        }
    }
    return true;
}

// The entity and those of its LinkedEntityGroup that exist, except for cargo that has left it. The
// caller frees the result.
static Indices group_aboard(Sim *sim, uint32_t root) {
    Indices group = {0};
    Map members = {.heap = sim->heap};
    entity_linked_group(sim->world, root, &group);
    for (size_t i = 0; i < group.count; i++) {
        map_insert(&members, group.items[i], NULL);
    }
    size_t kept = 0;
    for (size_t i = 0; i < group.count; i++) {
        uint32_t member = group.items[i];
        const Occupant *occupant = occupant_above(sim, member);
        if (entity_exists(sim->world, member) &&
            !(member != root && occupant && has_left(sim, &members, root, occupant))) {
            group.items[kept++] = member;
        }
    }
    group.count = kept;
    map_clear(&members);
    return group;
}

Refusal do_enable_or_disable(Sim *sim, const ReplayStep *step) {
    Indices group = group_aboard(sim, step->entity);
    for (size_t i = 0; i < group.count; i++) {
        entity_set_flag(sim->world, group.items[i], COMPONENT_BIT(SIM_DISABLED),
                        step->verb == DO_DISABLE);
        container_index_note(sim, sim_occupant(sim, group.items[i]));
        container_note_nesting(sim, sim_occupant(sim, group.items[i]));
        changes_note(sim, group.items[i]);
    }
    heap_free(sim->heap, group.items);
    return NULL;
}

// What one despawn removes.
typedef struct Removal {
    Indices entities; // the first is the one that the step names
    Map members;      // the same entities, as a set
    bool has_containers;
    // For a stow: how many of `entities` have been searched for cargo, and the set of the
    // containers that this has reached, by occupant index.
    size_t searched;
    Map opened;
} Removal;

// Adds the entity and what is aboard of its LinkedEntityGroup.
static void add_to_removal(Sim *sim, Removal *removal, uint32_t entity) {
    Indices group = group_aboard(sim, entity);
    for (size_t i = 0; i < group.count; i++) {
        uint32_t member = group.items[i];
        if (!map_find(&removal->members, member)) {
            const Occupant *occupant = sim_occupant(sim, member);
            map_insert(&removal->members, member, NULL);
            array_push(sim->heap, &removal->entities, member);
            removal->has_containers |= occupant && occupant->as_container;
        }
    }
    heap_free(sim->heap, group.items);
}

static bool is_removed(const Removal *removal, const Occupant *occupant) {
    return occupant && map_find(&removal->members, occupant->entity);
}

// Adds what is in a container to Sim.stowed_cargo, unless the container is in the set `opened`. A
// fixed container, such as a cabin, counts as part of the container that it is in.
static void find_cargo(Sim *sim, uint32_t container, Map *opened) {
    if (group_first(&sim->contents, container) == NONE ||
        map_insert(opened, container, NULL)->index++) {
        return;
    }
    for (EACH_IN_GROUP(cargo, &sim->contents, container)) {
        const ContainerBox *box = sim->occupants[cargo].as_container;
        index_set_add(sim->heap, &sim->stowed_cargo, cargo);
        if (box && box->component->kind == CONTAINER_FIXED) {
            find_cargo(sim, cargo, opened);
        }
    }
}

// Like add_to_removal, but also finds the cargo of what it adds.
static void add_to_stow(Sim *sim, Removal *removal, uint32_t entity) {
    add_to_removal(sim, removal, entity);
    for (; removal->searched < removal->entities.count; removal->searched++) {
        find_cargo(sim, sim->world->entities[removal->entities.items[removal->searched]].occupant,
                   &removal->opened);
    }
}

// Adds the children and the Persistent cargo to the removal, and saves what a restore will need.
// Those may have children and cargo of their own, so the search repeats until it adds nothing.
static void stow(Sim *sim, Removal *removal, uint32_t carrier) {
    const SimEntity *entities = sim->world->entities;
    add_to_stow(sim, removal, carrier);
    for (size_t known = 0; known < removal->entities.count;) {
        for (; known < removal->entities.count; known++) {
            for (uint32_t child = entities[removal->entities.items[known]].first_child;
                 child != NONE; child = entities[child].next_sibling) {
                add_to_stow(sim, removal, child);
            }
        }
        for (EACH_INDEX(cargo, &sim->stowed_cargo)) {
            index_set_remove(&sim->stowed_cargo, cargo);
            if (store_accepts(sim, sim->occupants[cargo].entity)) {
                add_to_stow(sim, removal, sim->occupants[cargo].entity);
            }
        }
    }
    assert(index_set_next(&sim->stowed_cargo, 0) == NONE);
    for (size_t i = 0; i < removal->entities.count; i++) {
        uint32_t entity = removal->entities.items[i];
        if (store_accepts(sim, entity) || sim_occupant(sim, entity)) {
            store_save(sim, entity, i ? carrier : NONE);
        }
    }
}

// Detaches what is left in each removed container, and moves it to the nearest one around that
// which stays.
static void set_down(Sim *sim, const Removal *removal) {
    Indices left = {0};
    for (size_t i = 0; i < removal->entities.count; i++) {
        uint32_t container = sim->world->entities[removal->entities.items[i]].occupant;
        for (EACH_IN_GROUP(cargo, &sim->contents, container)) {
            if (!is_removed(removal, &sim->occupants[cargo])) {
                array_push(sim->heap, &left, cargo);
            }
        }
    }
    array_sort(&left, compare_indices);
    for (size_t i = 0; i < left.count; i++) {
        Occupant *occupant = &sim->occupants[left.items[i]];
        attachment_release(sim, occupant);
        Occupant *outer = occupant->state.container;
        while (is_removed(removal, outer)) {
            outer = outer->state.container;
        }
        container_enter(sim, occupant, outer);
    }
    heap_free(sim->heap, left.items);
    changes_update_spaces(sim, &removal->members);
}

// Removes the entity's Parent, and keeps its world pose.
static void unparent(SimWorld *world, uint32_t entity) {
    if (entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
        Affine pose = entity_pose(world, entity);
        entity_set_local_matrix(world, entity, &pose);
    }
    entity_set_parent(world, entity, NONE);
    world->entities[entity].flags |= ENTITY_TOUCHED;
}

// Cuts the Parent links between a removed entity and those that stay. Links between two removed
// entities are kept, so that a restore brings the group back whole.
static void unlink_from_survivors(Sim *sim, const Removal *removal, uint32_t entity) {
    SimWorld *world = sim->world;
    for (uint32_t child = world->entities[entity].first_child; child != NONE;) {
        uint32_t next = world->entities[child].next_sibling;
        if (entity_exists(world, child) && !map_find(&removal->members, child)) {
            unparent(world, child);
            map_insert(&sim->reparented, child, NULL);
            changes_note(sim, child);
        }
        child = next;
    }
    uint32_t parent = world->entities[entity].parent;
    if (parent != NONE && !map_find(&removal->members, parent)) {
        unparent(world, entity);
    }
}

Refusal do_despawn(Sim *sim, const ReplayStep *step) {
    Removal removal = {.members.heap = sim->heap, .opened.heap = sim->heap};
    add_to_removal(sim, &removal, step->entity);
    bool stows = step_index(step, STEP_KEY_CARGO) == CARGO_STOW;
    if (removal.has_containers || stows) {
        changes_follow(sim);
    }
    if (stows && store_accepts(sim, step->entity)) {
        stow(sim, &removal, step->entity);
    } else if (stows) {
        sim_raise(sim,
                  (SimFault){.code = CODE_CANNOT_STOW,
                             .step = step,
                             .entity = step->entity,
                             .hint = "give it Persistent"},
                  "it is not Persistent, so it cannot be stowed, and its cargo is set down");
    }
    if (removal.has_containers) {
        set_down(sim, &removal);
    }
    for (size_t i = 0; i < removal.entities.count; i++) {
        unlink_from_survivors(sim, &removal, removal.entities.items[i]);
    }
    sim->despawn_count++;
    for (size_t i = 0; i < removal.entities.count; i++) {
        map_insert(&sim->removed_by, removal.entities.items[i], NULL)->index = sim->despawn_count;
        move_end(sim, removal.entities.items[i]);
        Occupant *occupant = sim_occupant(sim, removal.entities.items[i]);
        entity_set_flag(sim->world, removal.entities.items[i], ENTITY_EXISTS, false);
        if (occupant) {
            occupant_set_state(sim, occupant, &OCCUPANT_STATE_EMPTY);
            container_index_note(sim, occupant);
            occupant->expected_attachment.container = NONE;
        }
    }
    map_clear(&removal.members);
    map_clear(&removal.opened);
    heap_free(sim->heap, removal.entities.items);
    return NULL;
}

// Makes the entity exist again, with all that belongs to it and went in the same despawn. The
// caller frees the list of them.
static Indices revive_group(Sim *sim, uint32_t entity) {
    SimWorld *world = sim->world;
    uint32_t despawn = map_index(&sim->removed_by, entity);
    Indices revived = {0};
    Indices candidates = {0};
    array_push(sim->heap, &candidates, entity);
    for (size_t i = 0; i < candidates.count; i++) {
        uint32_t at = candidates.items[i];
        if (entity_exists(world, at) || map_index(&sim->removed_by, at) != despawn) {
            continue;
        }
        entity_set_flag(world, at, ENTITY_EXISTS, true);
        changes_note(sim, at);
        array_push(sim->heap, &revived, at);
        entity_linked_group(world, at, &candidates);
        for (uint32_t child = world->entities[at].first_child; child != NONE;
             child = world->entities[child].next_sibling) {
            array_push(sim->heap, &candidates, child);
        }
    }
    heap_free(sim->heap, candidates.items);
    return revived;
}

void revive_entity(Sim *sim, uint32_t entity) {
    SimWorld *world = sim->world;
    Indices group = revive_group(sim, entity);
    for (size_t i = 0; i < group.count; i++) {
        uint32_t parent = world->entities[group.items[i]].parent;
        if (parent != NONE && !entity_exists(world, parent)) {
            unparent(world, group.items[i]);
        }
    }
    for (size_t i = 0; i < group.count; i++) {
        Occupant *occupant = sim_occupant(sim, group.items[i]);
        if (occupant) {
            occupant_capture_pose(sim, occupant);
            container_reset(sim, occupant);
            network_open_channel(sim, occupant);
        }
    }
    heap_free(sim->heap, group.items);
}
