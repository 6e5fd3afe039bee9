// The LocalToWorld contract: gameplay writes LocalTransform, and only reads LocalToWorld.
#include "sim/sim.h"

bool contract_allows_moving(Sim *sim, const Step *step) {
    Stage *stage = sim->stage;
    if (stage_has(stage, step->entity, PART_LOCAL)) {
        stage->entities[step->entity].flags |= TOUCHED;
        return true;
    }
    bool is_static = stage_has(stage, step->entity, PART_STATIC);
    sim_raise(sim,
              (Fault){CODE_NOT_MOVABLE, step, step->entity,
                      is_static ? "take \"static\" off it and its ancestors"
                                : "add \"usage\": [\"Dynamic\"] to the object"},
              "\"%s\" needs a LocalTransform, and the entity has none: %s", verb_names[step->verb],
              is_static ? "it is static, so the flag Dynamic does not apply"
                        : "it lacks the flag Dynamic");
    return false;
}

void contract_set_scale(Sim *sim, const Step *step) {
    const Argument *scale = step_get(step, WORD_SCALE);
    if (scale) {
        sim->stage->locals[step->entity].scale = (float)scale->vector.x;
    }
}

static bool has_matrix(const Stage *stage, uint32_t entity) {
    return stage_exists(stage, entity) && stage_has(stage, entity, PART_MATRIX);
}

Refusal do_set(Sim *sim, const Step *step) {
    Stage *stage = sim->stage;
    uint32_t model = step_index(step, WORD_POSITION_OF);
    if (!contract_allows_moving(sim, step)) {
        return NULL;
    }
    if (model != NONE && !has_matrix(stage, model)) {
        return "the entity in \"positionOf\" is gone, or has no LocalToWorld";
    }
    Rigid pose = step_pose(step, stage->exact[step->entity]);
    uint32_t parent = stage->entities[step->entity].parent;
    if (model != NONE) {
        pose.position = vec3_of(&stage->matrices[model].value[12]);
    }
    if (model != NONE && parent != NONE) {
        sim_raise(sim,
                  (Fault){CODE_WORLD_AS_LOCAL, step, step->entity,
                          "bring it into the parent's space first, or reparent the entity"},
                  "a world position was written as a place inside \"%s\"",
                  stage_name(stage, parent));
    }
    stage_set_local(stage, step->entity, pose);
    contract_set_scale(sim, step);
    rider_note_pose(sim, sim_rider(sim, step->entity));
    return NULL;
}

Refusal do_motion(Sim *sim, const Step *step) {
    const Argument *velocity = step_get(step, WORD_VELOCITY);
    const Argument *degrees = step_get(step, WORD_ANGULAR_VELOCITY);
    Rider *rider = sim_rider(sim, step->entity);
    if (!contract_allows_moving(sim, step)) {
        return NULL;
    }
    Drive *drive = stage_drive(sim->stage, step->entity);
    drive->velocity = velocity ? velocity->vector : drive->velocity;
    drive->degrees = degrees ? degrees->vector : drive->degrees;
    if (rider) {
        rider->hold.rests = false;
    }
    return NULL;
}

// A new Parent can make a loose rider the carrier of the container that it is in.
static void evict_carriers(Sim *sim) {
    for (Rider *rider = sim->riders; rider < sim->riders + sim->rider_count; rider++) {
        const Rider *container = rider->hold.container;
        if (container && !rider->hold.attached &&
            rider_carries(sim, rider->entity, container->entity, true)) {
            container_enter(sim, rider, NULL);
            rider_update_space(sim, rider);
        }
    }
}

Refusal do_reparent(Sim *sim, const Step *step) {
    Stage *stage = sim->stage;
    uint32_t entity = step->entity;
    uint32_t parent = step_index(step, WORD_PARENT);
    if (!contract_allows_moving(sim, step)) {
        return NULL;
    }
    if (parent != NONE && (!has_matrix(stage, parent) || stage_has(stage, parent, PART_PREFAB))) {
        return "the parent is gone, is a prefab, or has no LocalToWorld";
    }
    if (rider_carries(sim, entity, parent, false)) {
        sim_raise(sim, (Fault){CODE_PARENT_CYCLE, step, entity, "take that one off it first"},
                  "\"%s\" cannot be its parent, since it carries that", stage_name(stage, parent));
        return NULL;
    }
    riders_catch_up(sim, parent);
    bool makes_loop = rider_carries(sim, entity, parent, true);
    if (step_flag(step, WORD_KEEP_WORLD, true)) {
        Affine above = parent == NONE ? AFFINE_IDENTITY : stage_pose(stage, parent);
        Affine pose = stage_pose(stage, entity);
        Affine inverse;
        if (!affine_invert(&above, &inverse)) {
            return "the parent has a scale of zero, so no pose under it keeps the world pose";
        }
        pose = affine_mul(&inverse, &pose);
        stage_set_affine(stage, entity, &pose);
    }
    stage_link(stage, entity, parent);
    if (makes_loop) {
        evict_carriers(sim);
    }
    rider_note_pose(sim, sim_rider(sim, entity));
    map_insert(&sim->reparented, entity, NULL);
    return NULL;
}

static Affine written_matrix(const Step *step) {
    const Argument *matrix = step_get(step, WORD_MATRIX);
    const Argument *scale = step_get(step, WORD_SCALE);
    Rigid pose = step_pose(step, RIGID_IDENTITY);
    Mat3 turn = quat_matrix(pose.rotation);
    Mat3 stretch = scale ? mat3_diagonal(scale->vector) : MAT3_IDENTITY;
    return matrix ? *matrix->matrix : (Affine){mat3_mul(&turn, &stretch), pose.position};
}

Refusal do_write_matrix(Sim *sim, const Step *step) {
    Stage *stage = sim->stage;
    uint32_t entity = step->entity;
    if (!stage_has(stage, entity, PART_MATRIX)) {
        return "it has no LocalToWorld";
    }
    bool is_its_own = stage_has(stage, entity, PART_CUSTOM);
    if (!is_its_own) {
        sim_raise(sim,
                  (Fault){CODE_LOCAL_TO_WORLD_WRITE, step, entity,
                          "write LocalTransform with \"set\", or give it CustomLocalToWorld"},
                  "LocalToWorld belongs to the transform system, so the write is lost");
    }
    // Nothing would come to overwrite the matrix of an entity that the system passes over.
    if (is_its_own || (stage_is_derived(stage, entity) && stage_is_active(stage, entity))) {
        Affine matrix = written_matrix(step);
        affine_to_floats(&matrix, stage->matrices[entity].value);
        stage->entities[entity].flags |= TOUCHED;
        if (!stage_has(stage, entity, PART_LOCAL)) {
            stage->exact[entity].position = matrix.origin;
        }
    }
    return NULL;
}

Refusal do_read_matrix(Sim *sim, const Step *step) {
    if (!stage_has(sim->stage, step->entity, PART_MATRIX)) {
        return "it has no LocalToWorld";
    }
    if (!step_flag(step, WORD_ACCEPT_STALE, false)) {
        array_push(sim->heap, &sim->reads, (Read){step, sim->stage->matrices[step->entity]});
    }
    return NULL;
}

void contract_check_reads(Sim *sim) {
    for (size_t i = 0; i < sim->reads.count; i++) {
        const Step *step = sim->reads.items[i].step;
        Affine seen = affine_from_floats(sim->reads.items[i].seen.value);
        Affine now = affine_from_floats(sim->stage->matrices[step->entity].value);
        Fault fault = {CODE_STALE_LOCAL_TO_WORLD, step, step->entity,
                       "if a tick of lag does no harm, add \"acceptStale\": true"};
        // The first tick rounds a baked matrix anew, which is no change.
        double rounding = sim->tick > 1 ? 0 : pose_tolerance(0, MAX(vec3_reach(now.origin), 1), 2);
        double moved = affine_distance(&seen, &now);
        if (map_find(&sim->reparented, step->entity)) {
            sim_raise(sim, fault, "LocalToWorld was read on the tick of a change of Parent");
        } else if (!(moved <= rounding)) {
            sim_raise(sim, fault,
                      "LocalToWorld was read, and then changed by %s m in the same tick",
                      sim_numbers(sim, &moved, 1));
        }
    }
    sim->reads.count = 0;
    map_clear(&sim->reparented);
}

Refusal do_shift_origin(Sim *sim, const Step *step) {
    Vec3 delta = step_get(step, WORD_DELTA)->vector;
    sim->shift = vec3_add(sim->shift, delta);
    stage_shift(sim->stage, delta);
    containers_shift(sim, delta);
    return NULL;
}
