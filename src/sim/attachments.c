// Attaching, detaching, and putting things in containers.
#include "sim/network.h"

void attachment_fix(Sim *sim, Rider *rider, Rider *container, Rigid pose) {
    Hold *hold = &rider->hold;
    container_enter(sim, rider, container);
    hold->attached = true;
    hold->rests = false;
    hold->attachment = pose;
    hold->settled_at = 0;
    rider->promise = (Promise){container->entity, pose};
}

// How the attached pose moved in its space over the last tick.
static Velocity attached_velocity(const Sim *sim, const Hold *hold) {
    const Zone *zone = hold->container->zone;
    Rigid before = rigid_out_of(&zone->before, hold->attachment);
    Rigid now = rigid_out_of(&zone->now, hold->attachment);
    if (hold->space) {
        before = rigid_relative(rigid_from_affine(&hold->space->zone->before), before);
        now = rigid_relative(rigid_from_affine(&hold->space->zone->now), now);
    }
    return hold->space == hold->container ? (Velocity){0}
                                          : rigid_velocity(before, now, sim->replay->dt);
}

void attachment_release(Sim *sim, Rider *rider) {
    Hold *hold = &rider->hold;
    if (!hold->attached) {
        return;
    }
    riders_catch_up(sim, rider->entity);
    rider_update_space(sim, rider);
    rider_note_pose(sim, rider);
    hold->velocity = attached_velocity(sim, hold);
    hold->attached = false;
    hold->rests = hold->space && (!rider->body || rider->body->kinematic) &&
                  !stage_has(sim->stage, rider->entity, PART_MOTION);
    hold->settled_at = sim->tick + (uint32_t)MAX(rider->fastener->detach_settle_ticks, 0);
    rider->promise.container = NONE;
    network_announce(sim, rider, false);
}

static Refusal refuse_container(Sim *sim, const Rider *rider, uint32_t target) {
    const Rider *container = sim_rider(sim, target);
    Refusal reason = rider ? container_objection(sim, rider, container) : NULL;
    if (!reason && !(container && container->zone && stage_is_active(sim->stage, target))) {
        reason = "that is not an active container";
    }
    return reason ? arena_format(&sim->stage->arena, "it cannot go in \"%s\": %s",
                                 stage_name(sim->stage, target), reason)
                  : NULL;
}

// For a rider that has been put somewhere, which is not the same as moving there.
static void start_from_rest(Sim *sim, Rider *rider) {
    rider->hold.space = space_inside(sim, rider->hold.container);
    rider->hold.velocity = (Velocity){0};
    rider_note_pose(sim, rider);
}

Refusal do_attach(Sim *sim, const Step *step) {
    Stage *stage = sim->stage;
    Rider *rider = sim_rider(sim, step->entity);
    if (!rider || !rider->fastener) {
        return "it has no FrameAttachment";
    }
    if (!stage_is_active(stage, step->entity)) {
        return "it is disabled";
    }
    uint32_t target = step_index(step, WORD_CONTAINER);
    target = target == NONE ? rider_entity(rider->hold.container) : target;
    Refusal refusal =
        target == NONE ? "it is in no container" : refuse_container(sim, rider, target);
    if (refusal || !contract_allows_moving(sim, step)) {
        return refusal;
    }
    riders_catch_up(sim, target);
    Affine container = stage_pose(stage, target);
    Rigid from = stage_rigid(stage, step->entity);
    bool was_attached = rider->hold.attached;
    attachment_fix(sim, rider, sim_rider(sim, target),
                   step_pose(step, rigid_into(&container, from)));
    riders_catch_up(sim, step->entity);
    start_from_rest(sim, rider);
    network_note_jump(sim, rider, from, step_flag(step, WORD_TELEPORT, false));
    if (!was_attached) {
        network_announce(sim, rider, true);
    }
    return NULL;
}

Refusal do_detach(Sim *sim, const Step *step) {
    Rider *rider = sim_rider(sim, step->entity);
    if (!rider || !rider->hold.attached) {
        return "it is not attached";
    }
    attachment_release(sim, rider);
    return NULL;
}

Refusal do_place(Sim *sim, const Step *step) {
    Stage *stage = sim->stage;
    Rider *rider = sim_rider(sim, step->entity);
    uint32_t target = step_index(step, WORD_CONTAINER);
    Refusal refusal = target == NONE ? NULL : refuse_container(sim, rider, target);
    if (refusal || !contract_allows_moving(sim, step)) {
        return refusal;
    }
    riders_catch_up(sim, target);
    Affine space = target == NONE ? AFFINE_IDENTITY : stage_pose(stage, target);
    Rigid pose = step_pose(step, rigid_into(&space, stage_rigid(stage, step->entity)));
    Rider *container = sim_rider(sim, target);
    if (rider && rider->hold.container != container) {
        attachment_release(sim, rider);
        container_enter(sim, rider, container);
    } else if (rider && rider->hold.attached) {
        attachment_fix(sim, rider, container, pose);
    }
    stage_set_rigid(stage, step->entity, rigid_out_of(&space, pose));
    contract_set_scale(sim, step);
    if (rider) {
        start_from_rest(sim, rider);
        rider->hold.rests &= rider->hold.space != NULL;
        zone_reset(sim, rider);
    }
    return NULL;
}

Refusal do_redeal(Sim *sim, const Step *step) {
    const Rider *container = sim_rider(sim, step->entity);
    if (!container || !container->zone) {
        return "it has no Container";
    }
    container->zone->worker = step_index(step, WORD_WORKER);
    return NULL;
}
