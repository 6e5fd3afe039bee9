// Keeping riders with what they ride.
#include "sim/network.h"

bool rider_is_dynamic(const Sim *sim, const Rider *rider) {
    return rider->body && !rider->body->kinematic && !rider->hold.attached &&
           stage_is_active(sim->stage, rider->entity) &&
           stage_is_derived(sim->stage, rider->entity);
}

double rider_depenetration_cap(const Sim *sim, const Rider *rider) {
    if (rider->fastener && sim->tick < rider->hold.settled_at) {
        return rider->fastener->detach_depenetration_velocity;
    }
    return rider->body ? rider->body->max_depenetration_velocity : 0;
}

Rigid space_pose(const Sim *sim, const Rider *space) {
    if (!space) {
        return RIGID_IDENTITY;
    }
    Affine pose = stage_pose(sim->stage, space->entity);
    return rigid_from_affine(&pose);
}

Rider *space_inside(const Sim *sim, Rider *container) {
    while (container && !(container->zone->shape->kind == CONTAINER_FRAME &&
                          stage_is_active(sim->stage, container->entity))) {
        container = container->hold.container;
    }
    return container;
}

void rider_note_pose(Sim *sim, Rider *rider) {
    if (rider) {
        rider->hold.pose = rigid_relative(space_pose(sim, rider->hold.space),
                                          stage_rigid(sim->stage, rider->entity));
    }
}

// The world velocity of the point of a space that is now at `position`.
static Velocity space_velocity(const Sim *sim, const Rider *space, Vec3 position) {
    if (!space) {
        return (Velocity){0};
    }
    Rigid now = rigid_from_affine(&space->zone->now);
    Rigid point = {position, QUAT_IDENTITY};
    Rigid earlier =
        rigid_mul(rigid_from_affine(&space->zone->after_steps), rigid_relative(now, point));
    return rigid_velocity(earlier, point, sim->replay->dt);
}

void rider_update_space(Sim *sim, Rider *rider) {
    Hold *hold = &rider->hold;
    Rider *space = space_inside(sim, hold->container);
    if (space == hold->space) {
        return;
    }
    Vec3 at = stage_rigid(sim->stage, rider->entity).position;
    Velocity velocity = velocity_turned(space_pose(sim, hold->space).rotation, hold->velocity);
    velocity = velocity_add(velocity, 1, space_velocity(sim, hold->space, at));
    velocity = velocity_add(velocity, -1, space_velocity(sim, space, at));
    hold->velocity = velocity_turned(quat_conjugate(space_pose(sim, space).rotation), velocity);
    hold->space = space;
    hold->rests = false;
    rider_note_pose(sim, rider);
}

Rider *rider_above(const Sim *sim, uint32_t entity) {
    while (entity != NONE && !sim_rider(sim, entity)) {
        entity = sim->stage->entities[entity].parent;
    }
    return sim_rider(sim, entity);
}

static void follow(Sim *sim, Rider *rider) {
    if (!rider || rider->visit == sim->visit) {
        return;
    }
    Stage *stage = sim->stage;
    const Hold *hold = &rider->hold;
    rider->visit = sim->visit;
    follow(sim, rider_above(sim, stage->entities[rider->entity].parent));
    if (!stage_is_active(stage, rider->entity) || !stage_has(stage, rider->entity, PART_LOCAL)) {
        return;
    }
    if (hold->attached) {
        follow(sim, hold->container);
        Affine container = stage_pose(stage, hold->container->entity);
        stage_set_rigid(stage, rider->entity, rigid_out_of(&container, hold->attachment));
    } else if (hold->rests || rider_is_dynamic(sim, rider)) {
        follow(sim, hold->space);
        stage_set_rigid(stage, rider->entity, rigid_mul(space_pose(sim, hold->space), hold->pose));
    }
}

void riders_follow(Sim *sim) {
    sim->visit++;
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        follow(sim, &sim->riders[i]);
    }
}

void riders_catch_up(Sim *sim, uint32_t entity) {
    sim->visit++;
    follow(sim, rider_above(sim, entity));
}

static bool reaches(Sim *sim, uint32_t entity, uint32_t load, bool even_loose) {
    for (; load != NONE && load != entity; load = sim->stage->entities[load].parent) {
        Rider *rider = sim_rider(sim, load);
        if (!rider) {
            continue;
        }
        if (rider->visit == sim->visit) {
            return false;
        }
        rider->visit = sim->visit;
        if ((even_loose || rider->hold.attached) &&
            reaches(sim, entity, rider_entity(rider->hold.container), even_loose)) {
            return true;
        }
    }
    return load != NONE;
}

bool rider_carries(Sim *sim, uint32_t entity, uint32_t load, bool even_loose) {
    sim->visit++;
    return reaches(sim, entity, load, even_loose);
}

void rider_reset(Sim *sim, Rider *rider) {
    rider->hold = HOLD_EMPTY;
    rider->promise = (Promise){NONE, RIGID_IDENTITY};
    if (rider->zone) {
        const char *name = bake_section_string(stage_section(sim->stage, rider->entity),
                                               rider->zone->shape->worker, NULL);
        rider->zone->worker = NONE;
        for (uint32_t i = 0; i < sim->replay->worker_count; i++) {
            if (strcmp(name, sim->replay->processes[i]) == 0) {
                rider->zone->worker = i;
            }
        }
        zone_reset(sim, rider);
    }
}

static void attach_as_baked(Sim *sim, Rider *rider) {
    const FrameAttachment *baked = rider->fastener;
    uint32_t target = baked ? stage_resolve(sim->stage, rider->entity, baked->container) : NONE;
    if (target == NONE) {
        return;
    }
    Rider *container = sim_rider(sim, target);
    const char *objection = container_objection(sim, rider, container);
    if (objection) {
        sim_raise(sim, (Fault){CODE_BROKEN_INVARIANT, NULL, rider->entity, "it starts loose"},
                  "it cannot start attached to \"%s\": %s", stage_name(sim->stage, target),
                  objection);
    } else {
        attachment_fix(sim, rider, container,
                       (Rigid){vec3_of(baked->position), quat_of(baked->rotation)});
    }
}

// Attachments come first, since they limit which container may hold which.
void riders_arrive(Sim *sim, const uint32_t *entities, size_t count) {
    for (size_t i = 0; i < count; i++) {
        attach_as_baked(sim, sim_rider(sim, entities[i]));
    }
    for (size_t i = 0; i < count; i++) {
        container_assign(sim, sim_rider(sim, entities[i]));
    }
    for (size_t i = 0; i < count; i++) {
        Rider *rider = sim_rider(sim, entities[i]);
        rider->hold.space = space_inside(sim, rider->hold.container);
        rider_note_pose(sim, rider);
        if (rider->body && !rider->body->kinematic && !rider->hold.attached) {
            rider->hold.velocity.linear = vec3_of(rider->body->velocity);
        }
        network_admit(sim, rider);
    }
}

static bool can_ride(const Stage *stage, uint32_t entity) {
    uint32_t reasons = HAS(PART_BODY) | HAS(PART_ATTACHMENT) | HAS(PART_CONTAINER);
    return stage->entities[entity].flags & reasons && stage_has(stage, entity, PART_MATRIX) &&
           !stage_has(stage, entity, PART_PREFAB);
}

void riders_load(Sim *sim) {
    Stage *stage = sim->stage;
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        stage->entities[entity].rider = can_ride(stage, entity) ? sim->rider_count++ : NONE;
    }
    sim->riders = HEAP_NEW(sim->heap, Rider, sim->rider_count + 1);
    for (uint32_t entity = 0; entity < stage->count; entity++) {
        Rider *rider = sim_rider(sim, entity);
        if (!rider) {
            continue;
        }
        *rider = (Rider){.entity = entity,
                         .body = stage_part(stage, entity, PART_BODY),
                         .fastener = stage_part(stage, entity, PART_ATTACHMENT),
                         .promise = {NONE, RIGID_IDENTITY}};
        if (stage_has(stage, entity, PART_CONTAINER)) {
            rider->zone = NEW(&stage->arena, Zone);
            rider->zone->shape = stage_part(stage, entity, PART_CONTAINER);
        }
        if (stage_exists(stage, entity)) {
            rider_reset(sim, rider);
        }
    }
}
