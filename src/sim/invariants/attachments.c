// The invariants about attachments and authority.
#include "sim/invariants/checker.h"
#include "sim/network.h"

static void check_attached_pose(Sim *sim, uint32_t entity, const Attachment *attachment) {
    const SimWorld *world = sim->world;
    if (attachment->container == NONE || sim->tick == 0 ||
        !entity_is_active(world, attachment->container) ||
        entity_has(world, entity, SIM_CUSTOM_LOCAL_TO_WORLD)) {
        return;
    }
    Affine container = entity_matrix(sim->world, attachment->container);
    Affine found = entity_matrix(sim->world, entity);
    ChainPose own = chain_of(sim, entity);
    ChainPose expected = chain_of(sim, attachment->container);
    expected.reach = MAX(expected.reach, own.reach);
    expected.levels += own.levels;
    expected.matrix = (Affine){found.basis, affine_apply(&container, attachment->pose.position)};
    if (has_chain(world, entity) && world->entities[entity].parent == NONE) {
        Quat rotation = quat_mul(quat_from_basis(&container.basis), attachment->pose.rotation);
        expected.matrix = local_matrix_at(world, entity, expected.matrix.origin, rotation);
    }
    if (!chain_agrees(sim, &expected, &found) && is_first_report(sim, entity, OFF_ATTACHMENT)) {
        const char *hint = !entity_has(world, entity, SIM_LOCAL_TRANSFORM)
                               ? "it has no LocalTransform, so it cannot follow"
                           : sim->recording ? cause_off_attachment(sim, entity, &expected.matrix,
                                                                   chain_tolerance(sim, &expected))
                                            : NULL;
        sim_raise(sim, broken_invariant(entity, hint),
                  "it is not at its attached pose in \"%s\": %s",
                  entity_name(sim->world, attachment->container),
                  pose_difference(sim, &expected.matrix, &found));
    }
}

// Checks where one process shows an occupant that, as far as it has heard, is attached.
static void check_attached_on(Sim *sim, const Occupant *occupant, uint32_t process) {
    const OccupantCopy *copy = &network_channel(sim, occupant)->copies[process];
    const Attachment *attachment = &copy->update.expected_attachment;
    uint32_t entity = occupant->entity;
    if (!copy->update.exists || sim->tick < copy->blend_end ||
        !process_has(sim, process, attachment->container)) {
        return;
    }
    Affine container = process_matrix(sim, process, attachment->container);
    Affine found = process_matrix(sim, process, entity);
    ChainPose expected = {
        .matrix = {found.basis, affine_apply(&container, attachment->pose.position)},
        .reach = MAX(reach_of(&container), reach_of(&found)),
        .levels = 2};
    if (!chain_agrees(sim, &expected, &found) && is_first_report(sim, entity, OFF_ATTACHMENT)) {
        sim_raise(sim, broken_invariant(entity, NULL),
                  "on \"%s\" it is not at its attached pose in \"%s\": %s",
                  sim->replay->processes[process], entity_name(sim->world, attachment->container),
                  pose_difference(sim, &expected.matrix, &found));
    }
}

static void check_occupant(Sim *sim, const Occupant *occupant) {
    SimWorld *world = sim->world;
    uint32_t owners = 0;
    for (uint32_t process = 0; process < sim->replay->process_count; process++) {
        owners += network_channel(sim, occupant)->copies[process].owns;
    }
    if (owners != 1 && is_first_report(sim, occupant->entity, NOT_ONE_AUTHORITY)) {
        sim_raise(sim, broken_invariant(occupant->entity, NULL), "expected one authority, found %u",
                  owners);
    }
    uint32_t expected = occupant->expected_attachment.container;
    uint32_t actual = occupant->state.attached ? occupant_entity(occupant->state.container) : NONE;
    if (expected != actual) {
        if (is_first_report(sim, occupant->entity, OFF_ATTACHMENT)) {
            sim_raise(sim, broken_invariant(occupant->entity, NULL),
                      "expected it attached to %s, found it attached to %s",
                      entity_name(world, expected), entity_name(world, actual));
        }
    } else {
        check_attached_pose(sim, occupant->entity, &occupant->expected_attachment);
    }
    if (entity_has(world, occupant->entity, SIM_CUSTOM_LOCAL_TO_WORLD)) {
        return;
    }
    for (uint32_t process = 0; process < sim->replay->process_count; process++) {
        check_attached_on(sim, occupant, process);
    }
}

// A matrix that is off its chain has been reported for that, and says nothing about an attachment.
static void check_recorded_attachment(Sim *sim, uint32_t entity) {
    const SimWorld *world = sim->world;
    Attachment attachment = entity_attachment(sim, entity);
    if (attachment.container == NONE || !entity_is_active(world, entity)) {
        return;
    }
    if (!entity_exists(world, attachment.container) &&
        is_first_report(sim, entity, OFF_ATTACHMENT)) {
        sim_raise(sim, broken_invariant(entity, "detach it when its container goes"),
                  "expected its container \"%s\" to exist, found it gone",
                  entity_name(sim->world, attachment.container));
    } else if (!is_off_chain(sim, entity) && !is_off_chain(sim, attachment.container)) {
        check_attached_pose(sim, entity, &attachment);
    }
}

void verify_attachments(Sim *sim) {
    const SimWorld *world = sim->world;
    const Recording *recording = sim->recording;
    for (EACH_OCCUPANT(occupant, sim)) {
        if (entity_is_active(world, occupant->entity)) {
            check_occupant(sim, occupant);
        }
    }
    if (!recording) {
        return;
    }
    for (EACH_INDEX(i, &recording->attachable.present)) {
        check_recorded_attachment(sim, recording->attachable.entities.items[i]);
    }
}
