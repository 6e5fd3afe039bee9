// The world as one process sees it. A process knows an occupant from its copy, whose pose is in the
// space of its container, and any other entity through the nearest occupant above it.
#include "sim/network.h"

// Copies of different ages could put two containers in each other.
enum { MAX_NESTING = 64 };

static const OccupantCopy *copy_of(const Sim *sim, uint32_t process, const Occupant *occupant) {
    return &network_channel(sim, occupant)->copies[process];
}

Rigid copy_blend_offset(const OccupantCopy *copy, uint32_t tick) {
    if (tick >= copy->blend_end) {
        return RIGID_IDENTITY;
    }
    double left = (double)(copy->blend_end - tick) / BLEND_TICKS;
    Quat q = copy->offset.rotation;
    return (Rigid){
        vec3_scale(copy->offset.position, left),
        quat_normalize((Quat){q.x * left, q.y * left, q.z * left, 1 + (q.w - 1) * left})};
}

bool process_has(const Sim *sim, uint32_t process, uint32_t entity) {
    if (entity == NONE || sim->network->joined_at[process] == NONE) {
        return false;
    }
    const Occupant *occupant = occupant_above(sim, entity);
    const OccupantCopy *copy = occupant ? copy_of(sim, process, occupant) : NULL;
    if (copy && !copy->owns && (occupant->entity == entity || !copy->update.exists)) {
        return copy->update.exists;
    }
    return entity_exists(sim->world, entity);
}

static Affine occupant_matrix(const Sim *sim, uint32_t process, const Occupant *occupant,
                              unsigned depth) {
    const OccupantCopy *copy = copy_of(sim, process, occupant);
    const OccupantUpdate *update = &copy->update;
    Affine pose = update->world_pose;
    pose.origin = vec3_add(pose.origin, sim->shift);
    if (update->has_pose && depth < MAX_NESTING && process_has(sim, process, update->container)) {
        Affine container =
            occupant_matrix(sim, process, sim_occupant(sim, update->container), depth + 1);
        pose = affine_mul(&container, &update->pose);
    }
    if (sim->tick < copy->blend_end) {
        Rigid target = rigid_from_affine(&pose);
        Rigid shown = rigid_mul(target, copy_blend_offset(copy, sim->tick));
        Mat3 rotation = quat_matrix(quat_mul(shown.rotation, quat_conjugate(target.rotation)));
        pose = (Affine){mat3_mul(&rotation, &pose.basis), shown.position};
    }
    return pose;
}

Affine process_matrix(const Sim *sim, uint32_t process, uint32_t entity) {
    Affine matrix = entity_matrix(sim->world, entity);
    const Occupant *occupant = occupant_above(sim, entity);
    if (!occupant || sim->replay->process_count == 1) {
        return matrix;
    }
    Affine shown = occupant_matrix(sim, process, occupant, 0);
    Affine actual = entity_matrix(sim->world, occupant->entity);
    Affine inverse;
    if (occupant->entity != entity && affine_invert(&actual, &inverse)) {
        matrix = affine_mul(&inverse, &matrix);
        return affine_mul(&shown, &matrix);
    }
    return shown;
}
