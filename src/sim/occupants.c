// Setting up occupants, and keeping each one with its container and its space.
#include "diag/suggest.h"
#include "sim/network.h"

// Whether nothing else decides where it is: no attachment, no move step, no matrix of its own.
static bool is_unconstrained(const SimWorld *world, const Occupant *occupant) {
    return !occupant->state.attached && entity_is_active(world, occupant->entity) &&
           !entity_is_in_move(world, occupant->entity) &&
           entity_matrix_is_derived(world, occupant->entity);
}

bool occupant_is_dynamic(const Sim *sim, const Occupant *occupant) {
    return occupant->body && !occupant->body->kinematic && !occupant->is_held &&
           is_unconstrained(sim->world, occupant);
}

bool occupant_is_carried(const Sim *sim, const Occupant *occupant) {
    return occupant->state.rests_in_frame ||
           (occupant->state.space && sim->job->edition->frames_carry_all &&
            sim->world->entities[occupant->entity].parent == NONE &&
            is_unconstrained(sim->world, occupant) && !occupant_is_dynamic(sim, occupant));
}

double occupant_depenetration_cap(const Sim *sim, const Occupant *occupant) {
    if (occupant->frame_attachment && sim->tick < occupant->state.settled_at) {
        return occupant->frame_attachment->detach_depenetration_velocity;
    }
    return occupant->body ? occupant->body->max_depenetration_velocity : 0;
}

Rigid space_pose(const Sim *sim, const Occupant *space) {
    if (!space) {
        return RIGID_IDENTITY;
    }
    assert(space->as_container);
    Affine pose = entity_pose(sim->world, space->entity);
    return rigid_from_affine(&pose);
}

void occupant_capture_pose(Sim *sim, Occupant *occupant) {
    if (occupant) {
        occupant->state.pose = rigid_relative(space_pose(sim, occupant->state.space),
                                              entity_rigid_pose(sim->world, occupant->entity));
        changes_note(sim, occupant->entity);
    }
}

// The world velocity of the point of a space that is now at `position`.
static Velocity space_velocity(const Sim *sim, const Occupant *space, Vec3 position) {
    if (!space) {
        return (Velocity){0};
    }
    Rigid now = rigid_from_affine(&space->as_container->now);
    Rigid point = {position, QUAT_IDENTITY};
    Rigid earlier =
        rigid_mul(rigid_from_affine(&space->as_container->tick_start), rigid_relative(now, point));
    return rigid_velocity(earlier, point, sim->replay->dt);
}

void occupant_update_space(Sim *sim, Occupant *occupant) {
    OccupantState *state = &occupant->state;
    Occupant *space = space_of_contents(sim, state->container);
    if (space == state->space) {
        return;
    }
    Vec3 at = entity_rigid_pose(sim->world, occupant->entity).position;
    Velocity velocity = velocity_rotated(space_pose(sim, state->space).rotation, state->velocity);
    velocity = velocity_add(velocity, 1, space_velocity(sim, state->space, at));
    velocity = velocity_add(velocity, -1, space_velocity(sim, space, at));
    state->velocity = velocity_rotated(quat_conjugate(space_pose(sim, space).rotation), velocity);
    state->space = space;
    state->rests_in_frame = false;
    occupant_capture_pose(sim, occupant);
}

Occupant *occupant_above(const Sim *sim, uint32_t entity) {
    while (entity != NONE && !sim_occupant(sim, entity)) {
        entity = sim->world->entities[entity].parent;
    }
    return sim_occupant(sim, entity);
}

static void follow(Sim *sim, Occupant *occupant);

// Follows the container, frame or space that an occupant takes its pose from. That may be null.
static void follow_source(Sim *sim, const Occupant *occupant, Occupant *source) {
    groups_move(sim->heap, &sim->followers, occupant_index(sim, occupant),
                occupant_index(sim, source));
    follow(sim, source);
}

static void write_pose(Sim *sim, const Occupant *occupant) {
    SimWorld *world = sim->world;
    const OccupantState *state = &occupant->state;
    Rigid moved_to;
    Occupant *frame = move_frame(sim, occupant->entity, &moved_to);
    if (frame) {
        follow_source(sim, occupant, frame);
        entity_set_world_pose(world, occupant->entity, rigid_mul(space_pose(sim, frame), moved_to));
    } else if (state->attached) {
        assert(state->container);
        follow_source(sim, occupant, state->container);
        Affine container = entity_pose(world, state->container->entity);
        entity_set_world_pose(world, occupant->entity,
                              rigid_out_of(&container, state->attached_pose));
    } else if (occupant_is_carried(sim, occupant) || occupant_is_dynamic(sim, occupant)) {
        follow_source(sim, occupant, state->space);
        entity_set_world_pose(world, occupant->entity,
                              rigid_mul(space_pose(sim, state->space), state->pose));
    }
}

// Updates the LocalTransform of an occupant, after those of the occupants that its pose depends on.
static void follow(Sim *sim, Occupant *occupant) {
    // A frame can be made the child of what still moves in it. Then each walk moves them further.
    if (occupant && occupant->is_following) {
        changes_note_all(sim);
    }
    if (!occupant || occupant->walk_mark == sim->walk_mark) {
        return;
    }
    const SimWorld *world = sim->world;
    occupant->walk_mark = sim->walk_mark;
    occupant->is_following = true;
    follow(sim, occupant_above(sim, world->entities[occupant->entity].parent));
    if (entity_is_active(world, occupant->entity) &&
        entity_has(world, occupant->entity, SIM_LOCAL_TRANSFORM)) {
        write_pose(sim, occupant);
    }
    occupant->is_following = false;
}

void occupants_follow(Sim *sim) {
    sim->walk_mark++;
    for (EACH_OCCUPANT(occupant, sim)) {
        follow(sim, occupant);
    }
}

void occupants_follow_listed(Sim *sim, const Indices *occupants) {
    sim->walk_mark++;
    for (size_t i = 0; i < occupants->count; i++) {
        follow(sim, &sim->occupants[occupants->items[i]]);
    }
}

void occupants_follow_above(Sim *sim, uint32_t entity) {
    sim->walk_mark++;
    follow(sim, occupant_above(sim, entity));
}

// Walks up from `carried` in search of `entity`, and visits each occupant at most once.
static bool depends_on(Sim *sim, uint32_t entity, uint32_t carried, bool even_loose) {
    for (; carried != NONE && carried != entity; carried = sim->world->entities[carried].parent) {
        Occupant *occupant = sim_occupant(sim, carried);
        if (!occupant) {
            continue;
        }
        if (occupant->walk_mark == sim->walk_mark) {
            return false;
        }
        occupant->walk_mark = sim->walk_mark;
        if ((even_loose || occupant->state.attached) &&
            depends_on(sim, entity, occupant_entity(occupant->state.container), even_loose)) {
            return true;
        }
    }
    return carried != NONE;
}

static bool carries_nothing(const Sim *sim, uint32_t entity) {
    const SimEntity *it = &sim->world->entities[entity];
    return it->first_child == NONE && group_first(&sim->contents, it->occupant) == NONE;
}

bool occupant_carries(Sim *sim, uint32_t entity, uint32_t carried, bool even_loose) {
    sim->walk_mark++;
    return carries_nothing(sim, entity) ? carried == entity
                                        : depends_on(sim, entity, carried, even_loose);
}

// What a search has passed in vain need not be passed again, so a new walk starts only after a
// find.
void occupants_drop_carried(Sim *sim, uint32_t entity, Indices *occupants) {
    size_t kept = 0;
    sim->walk_mark++;
    for (size_t i = 0; i < occupants->count; i++) {
        if (depends_on(sim, entity, sim->occupants[occupants->items[i]].entity, true)) {
            sim->walk_mark++;
        } else {
            occupants->items[kept++] = occupants->items[i];
        }
    }
    occupants->count = kept;
}

// The worker that a container's `worker` field names, or NONE.
static uint32_t named_worker(Sim *sim, const Occupant *container) {
    const Replay *replay = sim->replay;
    const char *name = bake_section_string(entity_section(sim->world, container->entity),
                                           container->as_container->component->worker, NULL);
    Suggestion suggestion = {.wanted = name};
    for (uint32_t i = 0; i < replay->worker_count; i++) {
        if (strcmp(name, replay->processes[i]) == 0) {
            return i;
        }
        suggest_offer(&suggestion, replay->processes[i]);
    }
    if (*name && replay->names_workers &&
        map_insert(&sim->unknown_workers, bake_key(name), NULL)->index++ == 0) {
        const char *hint = suggestion.best ? arena_format(&sim->world->arena,
                                                          "did you mean \"%s\"?", suggestion.best)
                                           : "add it to the replay's \"workers\"";
        sim_raise(
            sim, (SimFault){.code = CODE_UNKNOWN_WORKER, .entity = container->entity, .hint = hint},
            "the replay has no worker \"%s\", so nothing was handed over to it", BRIEF_TEXT(name));
    }
    return NONE;
}

void occupant_set_state(Sim *sim, Occupant *occupant, const OccupantState *state) {
    uint32_t index = occupant_index(sim, occupant);
    occupant->state = *state;
    groups_move(sim->heap, &sim->contents, index, occupant_index(sim, state->container));
    groups_move(sim->heap, &sim->followers, index, NONE);
    container_note_nesting(sim, occupant);
    changes_note(sim, occupant->entity);
}

void occupant_reset(Sim *sim, Occupant *occupant) {
    occupant_set_state(sim, occupant, &OCCUPANT_STATE_EMPTY);
    occupant->expected_attachment = ATTACHMENT_NONE;
    if (occupant->as_container) {
        occupant->as_container->worker = named_worker(sim, occupant);
        container_reset(sim, occupant);
    }
}

static void attach_as_baked(Sim *sim, Occupant *occupant) {
    Attachment baked = entity_baked_attachment(sim->world, occupant->entity);
    if (baked.container == NONE) {
        return;
    }
    Occupant *container = sim_occupant(sim, baked.container);
    const char *refusal = container_refusal(sim, occupant, container);
    if (refusal) {
        sim_raise(sim,
                  (SimFault){.code = CODE_BROKEN_INVARIANT,
                             .entity = occupant->entity,
                             .hint = "it starts loose"},
                  "it cannot start attached to \"%s\": %s",
                  entity_name(sim->world, baked.container), refusal);
    } else {
        attachment_set(sim, occupant, container, baked.pose);
        attachment_check_inside(sim, occupant, NULL);
    }
}

// Attachments are made first, since they limit which container may be in which.
void occupants_enter_world(Sim *sim, const uint32_t *entities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        attach_as_baked(sim, sim_occupant(sim, entities[i]));
    }
    for (size_t i = 0; i < count; i++) {
        container_assign(sim, sim_occupant(sim, entities[i]));
    }
    for (size_t i = 0; i < count; i++) {
        Occupant *occupant = sim_occupant(sim, entities[i]);
        occupant->first_container = occupant_entity(occupant->state.container);
        occupant->state.space = space_of_contents(sim, occupant->state.container);
        occupant_capture_pose(sim, occupant);
        if (occupant->body && !occupant->body->kinematic && !occupant->state.attached) {
            occupant->state.velocity.linear = vec3_of(occupant->body->velocity);
        }
        network_add_occupant(sim, occupant);
    }
}

static bool can_be_contained(const SimWorld *world, uint32_t entity) {
    uint32_t reasons = COMPONENT_BIT(SIM_RIGIDBODY) | COMPONENT_BIT(SIM_FRAME_ATTACHMENT) |
                       COMPONENT_BIT(SIM_CONTAINER);
    return world->entities[entity].flags & reasons &&
           entity_has(world, entity, SIM_LOCAL_TO_WORLD) && !entity_has(world, entity, SIM_PREFAB);
}

void occupants_load(Sim *sim) {
    SimWorld *world = sim->world;
    for (uint32_t entity = 0; entity < world->count; entity++) {
        world->entities[entity].occupant =
            can_be_contained(world, entity) ? sim->occupant_count++ : NONE;
    }
    sim->occupants = HEAP_NEW(sim->heap, Occupant, sim->occupant_count + 1);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        Occupant *occupant = sim_occupant(sim, entity);
        if (!occupant) {
            continue;
        }
        entity_list_add(world, &sim->occupant_list, entity);
        *occupant = (Occupant){.entity = entity,
                               .body = entity_baked_component(world, entity, SIM_RIGIDBODY),
                               .frame_attachment =
                                   entity_baked_component(world, entity, SIM_FRAME_ATTACHMENT),
                               .expected_attachment = ATTACHMENT_NONE};
        if (entity_has(world, entity, SIM_CONTAINER)) {
            occupant->as_container = NEW(&world->arena, ContainerBox);
            occupant->as_container->component =
                entity_baked_component(world, entity, SIM_CONTAINER);
        }
        if (entity_exists(world, entity)) {
            occupant_reset(sim, occupant);
        }
    }
}
