// The steps that attach, detach and place entities, and that give a container another worker.
#include "sim/network.h"

void attachment_set(Sim *sim, Occupant *occupant, Occupant *container, Rigid pose) {
    assert(occupant->frame_attachment && container);
    OccupantState *state = &occupant->state;
    container_enter(sim, occupant, container);
    state->attached = true;
    state->rests_in_frame = false;
    state->attached_pose = pose;
    state->settled_at = 0;
    occupant->expected_attachment = (Attachment){container->entity, pose};
}

void attachment_check_inside(Sim *sim, const Occupant *occupant, const ReplayStep *step) {
    const Occupant *container = occupant->state.container;
    Vec3 at = occupant->state.attached_pose.position;
    double distance = container_distance(container->as_container, at);
    if (distance > sim->world->blob->header->pose_tolerance) {
        sim_raise(sim,
                  (SimFault){.code = CODE_ATTACHED_OUTSIDE,
                             .step = step,
                             .entity = occupant->entity,
                             .hint = "move it aboard, or make the Container's box larger"},
                  "it is attached at %s, which is %s m outside the box of \"%s\"",
                  sim_vector(sim, at), sim_numbers(sim, &distance, 1),
                  entity_name(sim->world, container->entity));
    }
}

// The velocity that the attached pose had in its space over the last tick.
static Velocity attached_velocity(const Sim *sim, const OccupantState *state) {
    assert(state->attached);
    if (state->space == state->container) {
        return (Velocity){0};
    }
    const ContainerBox *box = state->container->as_container;
    Rigid before = rigid_out_of(&box->before, state->attached_pose);
    Rigid now = rigid_out_of(&box->now, state->attached_pose);
    if (state->space) {
        before = rigid_relative(rigid_from_affine(&state->space->as_container->before), before);
        now = rigid_relative(rigid_from_affine(&state->space->as_container->now), now);
    }
    return rigid_velocity(before, now, sim->replay->dt);
}

void attachment_release(Sim *sim, Occupant *occupant) {
    OccupantState *state = &occupant->state;
    if (!state->attached) {
        return;
    }
    occupants_follow_above(sim, occupant->entity);
    occupant_update_space(sim, occupant);
    occupant_capture_pose(sim, occupant);
    state->velocity = attached_velocity(sim, state);
    state->attached = false;
    state->rests_in_frame = state->space && !sim->job->edition->frames_carry_all &&
                            (!occupant->body || occupant->body->kinematic) &&
                            !entity_has(sim->world, occupant->entity, SIM_MOTION);
    state->settled_at =
        sim->tick + (uint32_t)MAX(occupant->frame_attachment->detach_settle_ticks, 0);
    occupant->expected_attachment.container = NONE;
    network_attached_changed(sim, occupant, false);
}

// Why a step may not put its entity in the container `target`, or null if it may. `occupant` is
// null if the entity is not one.
static Refusal refuse_container(Sim *sim, const Occupant *occupant, uint32_t target) {
    const Occupant *container = sim_occupant(sim, target);
    Refusal reason = occupant ? container_refusal(sim, occupant, container) : NULL;
    if (!reason &&
        !(container && container->as_container && entity_is_active(sim->world, target))) {
        reason = "that is not an active container";
    }
    return reason ? arena_format(&sim->world->arena, "it cannot go in \"%s\": %s",
                                 entity_name(sim->world, target), reason)
                  : NULL;
}

// An occupant that a step has put somewhere has no velocity from that move.
static void start_from_rest(Sim *sim, Occupant *occupant) {
    occupant->state.space = space_of_contents(sim, occupant->state.container);
    occupant->state.velocity = (Velocity){0};
    occupant_capture_pose(sim, occupant);
}

Refusal do_attach(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    Occupant *occupant = sim_occupant(sim, step->entity);
    if (!occupant || !occupant->frame_attachment) {
        return "it has no FrameAttachment";
    }
    if (!entity_is_active(world, step->entity)) {
        return "it is disabled";
    }
    uint32_t target = step_index(step, STEP_KEY_CONTAINER);
    target = target == NONE ? occupant_entity(occupant->state.container) : target;
    Refusal refusal =
        target == NONE ? "it is in no container" : refuse_container(sim, occupant, target);
    if (refusal || !step_require_movable(sim, step)) {
        return refusal;
    }
    occupants_follow_above(sim, target);
    Affine container = entity_pose(world, target);
    Rigid from = entity_rigid_pose(world, step->entity);
    bool was_attached = occupant->state.attached;
    attachment_set(sim, occupant, sim_occupant(sim, target),
                   step_pose(step, rigid_into(&container, from)));
    attachment_check_inside(sim, occupant, step);
    occupants_follow_above(sim, step->entity);
    start_from_rest(sim, occupant);
    network_note_jump(sim, occupant, from, step_flag(step, STEP_KEY_TELEPORT, false));
    if (!was_attached) {
        network_attached_changed(sim, occupant, true);
    }
    return NULL;
}

Refusal do_detach(Sim *sim, const ReplayStep *step) {
    Occupant *occupant = sim_occupant(sim, step->entity);
    if (!occupant || !occupant->state.attached) {
        return "it is not attached";
    }
    attachment_release(sim, occupant);
    return NULL;
}

Refusal do_place(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    Occupant *occupant = sim_occupant(sim, step->entity);
    uint32_t target = step_index(step, STEP_KEY_CONTAINER);
    Refusal refusal = target == NONE ? NULL : refuse_container(sim, occupant, target);
    if (refusal || !step_require_movable(sim, step)) {
        return refusal;
    }
    occupants_follow_above(sim, target);
    Affine space = target == NONE ? AFFINE_IDENTITY : entity_pose(world, target);
    Rigid pose = step_pose(step, rigid_into(&space, entity_rigid_pose(world, step->entity)));
    Occupant *container = sim_occupant(sim, target);
    if (occupant && occupant->state.container != container) {
        attachment_release(sim, occupant);
        container_enter(sim, occupant, container);
    } else if (occupant && occupant->state.attached) {
        attachment_set(sim, occupant, container, pose);
        attachment_check_inside(sim, occupant, step);
    }
    entity_set_world_pose(world, step->entity, rigid_out_of(&space, pose));
    step_apply_scale(sim, step);
    if (occupant) {
        start_from_rest(sim, occupant);
        occupant->state.rests_in_frame &= occupant->state.space != NULL;
        container_reset(sim, occupant);
    }
    return NULL;
}

Refusal do_redeal(Sim *sim, const ReplayStep *step) {
    const Occupant *container = sim_occupant(sim, step->entity);
    if (!container || !container->as_container) {
        return "it has no Container";
    }
    container->as_container->worker = step_index(step, STEP_KEY_WORKER);
    container_note_nesting(sim, container);
    return NULL;
}
