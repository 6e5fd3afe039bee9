// The steps that act on transforms. They enforce one rule: gameplay writes LocalTransform, and only
// reads LocalToWorld.
#include "sim/level/level.h"
#include "sim/network.h"

bool step_require_movable(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    if (entity_has(world, step->entity, SIM_LOCAL_TRANSFORM)) {
        world->entities[step->entity].flags |= ENTITY_TOUCHED;
        move_end(sim, step->entity);
        changes_note(sim, step->entity);
        return true;
    }
    bool is_static = entity_has(world, step->entity, SIM_STATIC);
    sim_raise(sim,
              (SimFault){.code = CODE_NOT_MOVABLE,
                         .step = step,
                         .entity = step->entity,
                         .hint = is_static ? "take \"static\" off it and its ancestors"
                                           : "add \"usage\": [\"Dynamic\"] to the object"},
              "\"%s\" needs a LocalTransform, and the entity has none: %s", verb_names[step->verb],
              is_static ? "it is static, so the flag Dynamic does not apply"
                        : "it lacks the flag Dynamic");
    return false;
}

void step_apply_scale(Sim *sim, const ReplayStep *step) {
    const StepArgument *scale = step_get(step, STEP_KEY_SCALE);
    if (scale) {
        assert(entity_has(sim->world, step->entity, SIM_LOCAL_TRANSFORM));
        sim->world->locals[step->entity].scale = (float)scale->vector.x;
    }
}

static bool has_matrix(const SimWorld *world, uint32_t entity) {
    return entity_exists(world, entity) && entity_has(world, entity, SIM_LOCAL_TO_WORLD);
}

Refusal do_set(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    uint32_t source = step_index(step, STEP_KEY_POSITION_OF);
    if (!step_require_movable(sim, step)) {
        return NULL;
    }
    if (source != NONE && !has_matrix(world, source)) {
        return "the entity in \"positionOf\" is gone, or has no LocalToWorld";
    }
    Rigid pose = step_pose(step, world->exact[step->entity]);
    uint32_t parent = world->entities[step->entity].parent;
    if (source != NONE) {
        pose.position = vec3_of(&world->matrices[source].value[12]);
    }
    if (source != NONE && parent != NONE) {
        sim_raise(
            sim,
            (SimFault){.code = CODE_WORLD_AS_LOCAL,
                       .step = step,
                       .entity = step->entity,
                       .hint = "bring it into the parent's space first, or reparent the entity"},
            "a world position was written as a place inside \"%s\"", entity_name(world, parent));
    }
    entity_set_local_pose(world, step->entity, pose);
    step_apply_scale(sim, step);
    occupant_capture_pose(sim, sim_occupant(sim, step->entity));
    return NULL;
}

Refusal do_motion(Sim *sim, const ReplayStep *step) {
    const StepArgument *velocity = step_get(step, STEP_KEY_VELOCITY);
    const StepArgument *angular_degrees = step_get(step, STEP_KEY_ANGULAR_VELOCITY);
    Occupant *occupant = sim_occupant(sim, step->entity);
    if (!step_require_movable(sim, step)) {
        return NULL;
    }
    SimMotion *motion = entity_ensure_motion(sim->world, step->entity);
    motion->velocity = velocity ? velocity->vector : motion->velocity;
    motion->angular_degrees = angular_degrees ? angular_degrees->vector : motion->angular_degrees;
    if (occupant) {
        occupant->state.rests_in_frame = false;
    }
    return NULL;
}

static void add_once(Sim *sim, Occupant *occupant, Indices *list) {
    if (occupant && occupant->walk_mark != sim->walk_mark) {
        occupant->walk_mark = sim->walk_mark;
        array_push(sim->heap, list, occupant_index(sim, occupant));
    }
}

// The indices of the occupants that carry an entity, even loose, and its own, in order. The caller
// frees the result.
static Indices carriers_of(Sim *sim, uint32_t entity) {
    Indices carriers = {0};
    sim->walk_mark++;
    add_once(sim, occupant_above(sim, entity), &carriers);
    for (size_t i = 0; i < carriers.count; i++) {
        const Occupant *carrier = &sim->occupants[carriers.items[i]];
        add_once(sim, carrier->state.container, &carriers);
        add_once(sim, occupant_above(sim, sim->world->entities[carrier->entity].parent), &carriers);
    }
    array_sort(&carriers, compare_indices);
    return carriers;
}

// A new Parent can make a loose occupant carry the container that it is in. Such an occupant has to
// leave that container. The loop goes through the entity that was reparented.
static void evict_carriers(Sim *sim, uint32_t reparented) {
    Indices carriers = carriers_of(sim, reparented);
    for (size_t i = 0; i < carriers.count; i++) {
        Occupant *occupant = &sim->occupants[carriers.items[i]];
        const Occupant *container = occupant->state.container;
        if (container && !occupant->state.attached &&
            occupant_carries(sim, occupant->entity, container->entity, true)) {
            container_enter(sim, occupant, NULL);
            occupant_update_space(sim, occupant);
        }
    }
    heap_free(sim->heap, carriers.items);
}

Refusal do_reparent(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    uint32_t entity = step->entity;
    uint32_t parent = step_index(step, STEP_KEY_PARENT);
    if (!step_require_movable(sim, step)) {
        return NULL;
    }
    if (parent != NONE && (!has_matrix(world, parent) || entity_has(world, parent, SIM_PREFAB))) {
        return "the parent is gone, is a prefab, or has no LocalToWorld";
    }
    if (occupant_carries(sim, entity, parent, false)) {
        sim_raise(sim,
                  (SimFault){.code = CODE_PARENT_CYCLE,
                             .step = step,
                             .entity = entity,
                             .hint = "take that one off it first"},
                  "\"%s\" cannot be its parent, since it carries that", entity_name(world, parent));
        return NULL;
    }
    occupants_follow_above(sim, parent);
    bool makes_loop = occupant_carries(sim, entity, parent, true);
    if (step_flag(step, STEP_KEY_KEEP_WORLD, true)) {
        Affine above = parent == NONE ? AFFINE_IDENTITY : entity_pose(world, parent);
        Affine pose = entity_pose(world, entity);
        Affine inverse;
        if (!affine_invert(&above, &inverse)) {
            return "the parent has a scale of zero, so no pose under it keeps the world pose";
        }
        pose = affine_mul(&inverse, &pose);
        entity_set_local_matrix(world, entity, &pose);
    }
    entity_set_parent(world, entity, parent);
    if (makes_loop) {
        evict_carriers(sim, entity);
    }
    occupant_capture_pose(sim, sim_occupant(sim, entity));
    map_insert(&sim->reparented, entity, NULL);
    return NULL;
}

static Affine written_matrix(const ReplayStep *step) {
    const StepArgument *matrix = step_get(step, STEP_KEY_MATRIX);
    const StepArgument *scale = step_get(step, STEP_KEY_SCALE);
    Rigid pose = step_pose(step, RIGID_IDENTITY);
    Mat3 rotation = quat_matrix(pose.rotation);
    Mat3 stretch = scale ? mat3_diagonal(scale->vector) : MAT3_IDENTITY;
    return matrix ? *matrix->matrix : (Affine){mat3_mul(&rotation, &stretch), pose.position};
}

Refusal do_write_matrix(Sim *sim, const ReplayStep *step) {
    SimWorld *world = sim->world;
    uint32_t entity = step->entity;
    if (!entity_has(world, entity, SIM_LOCAL_TO_WORLD)) {
        return "it has no LocalToWorld";
    }
    bool is_its_own = entity_has(world, entity, SIM_CUSTOM_LOCAL_TO_WORLD);
    if (!is_its_own) {
        sim_raise(
            sim,
            (SimFault){.code = CODE_LOCAL_TO_WORLD_WRITE,
                       .step = step,
                       .entity = entity,
                       .hint = "write LocalTransform with \"set\", or give it CustomLocalToWorld"},
            "LocalToWorld belongs to the transform system, so the write is lost");
    }
    // A forbidden write is made only if the transform system will overwrite it on this tick.
    if (is_its_own ||
        (entity_matrix_is_derived(world, entity) && entity_is_active(world, entity))) {
        Affine matrix = written_matrix(step);
        affine_to_floats(&matrix, world->matrices[entity].value);
        world->entities[entity].flags |= ENTITY_TOUCHED;
        changes_note(sim, entity);
        if (!entity_has(world, entity, SIM_LOCAL_TRANSFORM)) {
            world->exact[entity].position = matrix.origin;
        }
    }
    return NULL;
}

Refusal do_read_matrix(Sim *sim, const ReplayStep *step) {
    if (!entity_has(sim->world, step->entity, SIM_LOCAL_TO_WORLD)) {
        return "it has no LocalToWorld";
    }
    if (!step_flag(step, STEP_KEY_ACCEPT_STALE, false)) {
        array_push(sim->heap, &sim->reads, (MatrixRead){step, sim->world->matrices[step->entity]});
    }
    return NULL;
}

void check_matrix_reads(Sim *sim) {
    for (size_t i = 0; i < sim->reads.count; i++) {
        const ReplayStep *step = sim->reads.items[i].step;
        Affine seen = affine_from_floats(sim->reads.items[i].seen.value);
        Affine now = entity_matrix(sim->world, step->entity);
        SimFault fault = {.code = CODE_STALE_LOCAL_TO_WORLD,
                          .step = step,
                          .entity = step->entity,
                          .hint = "if a tick of lag does no harm, add \"acceptStale\": true"};
        // The first tick recomputes each baked matrix, which may round it differently.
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

Refusal do_shift_origin(Sim *sim, const ReplayStep *step) {
    Vec3 delta = step_get(step, STEP_KEY_DELTA)->vector;
    sim->shift = vec3_add(sim->shift, delta);
    sim_world_shift(sim->world, delta);
    containers_shift(sim, delta);
    level_shift(sim, delta);
    changes_note_all(sim);
    network_open_all_channels(sim);
    return NULL;
}
