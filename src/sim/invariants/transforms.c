// The invariants about LocalToWorld and Parent, and the checker's list of entities.
#include "sim/invariants/checker.h"

static bool is_fixed(const SimWorld *world, uint32_t entity) {
    return !entity_can_move(world, entity) && entity_has(world, entity, SIM_LOCAL_TO_WORLD);
}

void verify_restart_entity(Sim *sim, uint32_t entity) {
    InvariantChecker *checker = sim->checker;
    while (checker->entities.count <= entity) {
        array_push(sim->heap, &checker->entities,
                   (CheckedEntity){.chain = NONE, .fixed_matrix = NONE});
    }
    CheckedEntity *checked = &checker->entities.items[entity];
    checked->reported = 0;
    if (checked->chain == NONE && entity_has(sim->world, entity, SIM_LOCAL_TRANSFORM)) {
        checked->chain = (uint32_t)checker->chains.count;
        array_push(sim->heap, &checker->chains, (Chain){0});
    }
    if (checked->fixed_matrix != NONE) {
        checker->fixed_matrices.items[checked->fixed_matrix].is_known = false;
    } else if (is_fixed(sim->world, entity)) {
        checked->fixed_matrix = (uint32_t)checker->fixed_matrices.count;
        array_push(sim->heap, &checker->fixed_matrices, (FixedMatrix){0});
        entity_list_add(sim->world, &checker->fixed, entity);
    }
}

static void create_checker(Sim *sim) {
    const SimWorld *world = sim->world;
    InvariantChecker *checker = sim->checker = HEAP_NEW(sim->heap, InvariantChecker, 1);
    array_reserve(sim->heap, &checker->entities, world->count);
    array_reserve(sim->heap, &checker->chains, world->movable.entities.count);
    array_reserve(sim->heap, &checker->fixed_matrices,
                  world->count - world->movable.entities.count);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        verify_restart_entity(sim, entity);
    }
}

// Reports that an entity's LocalToWorld is not as expected, and in a recording the likely bug.
static void report_matrix(Sim *sim, uint32_t entity, const ChainPose *expected, const char *what) {
    const float *m = sim->world->matrices[entity].value;
    Affine found = entity_matrix(sim->world, entity);
    const char *cause = sim->recording ? cause_off_chain(sim, entity, &expected->matrix,
                                                         chain_tolerance(sim, expected))
                                       : NULL;
    if (has_affine_last_row(sim, entity)) {
        sim_raise(sim, broken_invariant(entity, cause), "%s: %s", what,
                  pose_difference(sim, &expected->matrix, &found));
    } else {
        sim_raise(sim, broken_invariant(entity, cause),
                  "the last row of LocalToWorld is %s, and not [0, 0, 0, 1]",
                  sim_numbers(sim, (const double[]){m[3], m[7], m[11], m[15]}, 4));
    }
}

static bool check_finite(Sim *sim, uint32_t entity) {
    double sum = 0;
    for (size_t i = 0; i < 16; i++) {
        sum += sim->world->matrices[entity].value[i];
    }
    if (!isfinite(sum) && is_first_report(sim, entity, NOT_FINITE)) {
        sim_raise(sim,
                  broken_invariant(entity, "check the sizes of its velocity, position and scale"),
                  "expected a finite LocalToWorld, found NaN or infinity");
    }
    return isfinite(sum);
}

// Whether an entity that is off its chain has nothing wrong of its own. Either it rightly follows a
// parent that is off, or a game has left alone the baked matrix that pose-drift was raised for.
static bool is_excused(const Sim *sim, uint32_t entity, const ChainPose *chain,
                       const Affine *found) {
    const SimWorld *world = sim->world;
    if (!sim->recording || !has_affine_last_row(sim, entity)) {
        return false;
    }
    const void *baked = entity_baked_component(world, entity, SIM_LOCAL_TO_WORLD);
    if (*reported(sim, entity) & MOVED && baked &&
        memcmp(baked, (const char *)&world->matrices[entity], sizeof(bake_matrix)) == 0) {
        return true;
    }
    uint32_t parent = world->entities[entity].parent;
    if (parent == NONE) {
        return false;
    }
    const bake_local_transform *local = &world->locals[entity];
    Affine above = entity_matrix(world, parent);
    ChainPose from_parent = *chain;
    from_parent.matrix =
        local_matrix_at(world, entity, vec3_of(local->position), quat_of(local->rotation));
    from_parent.matrix = affine_mul(&above, &from_parent.matrix);
    return chain_agrees(sim, &from_parent, found) && is_off_chain(sim, parent);
}

// On tick 0 under the unity rules, a mismatch is shear that those rules dropped. That is only the
// warning pose-drift.
static void report_off_chain(Sim *sim, uint32_t entity, const ChainPose *chain,
                             const Affine *found) {
    if (sim->tick == 0 && sim->world->blob->header->flags & BAKE_BLOB_UNITY_RULES) {
        *reported(sim, entity) |= MOVED;
        sim_raise(sim,
                  (SimFault){.code = CODE_POSE_DRIFT,
                             .entity = entity,
                             .hint = pose_difference(sim, found, &chain->matrix)},
                  "the unity rules dropped its shear, so the first tick moves it");
    } else if (!is_excused(sim, entity, chain, found) && is_first_report(sim, entity, OFF_CHAIN)) {
        report_matrix(sim, entity, chain, "LocalToWorld is not its chain");
    }
}

// Checks that the first tick left an entity at its baked pose.
static void check_first_move(Sim *sim, uint32_t entity, ChainPose chain, const Affine *found) {
    const bake_matrix *baked = entity_baked_component(sim->world, entity, SIM_LOCAL_TO_WORLD);
    chain.matrix = affine_from_floats(baked->value);
    chain.reach = MAX(chain.reach, reach_of(&chain.matrix));
    chain.matrix.origin = vec3_add(chain.matrix.origin, sim->shift);
    if (!chain_agrees(sim, &chain, found) && is_first_report(sim, entity, MOVED)) {
        sim_raise(sim, broken_invariant(entity, NULL), "the first tick moved it with no cause: %s",
                  pose_difference(sim, &chain.matrix, found));
    }
}

static void check_movable(Sim *sim, uint32_t entity) {
    const SimWorld *world = sim->world;
    uint32_t parent = world->entities[entity].parent;
    if (parent != NONE && !entity_exists(world, parent) &&
        is_first_report(sim, entity, PARENT_GONE)) {
        sim_raise(sim, broken_invariant(entity, NULL),
                  "expected its Parent \"%s\" to exist, found it gone",
                  entity_name(sim->world, parent));
    }
    if (!check_finite(sim, entity) || !has_chain(world, entity)) {
        return;
    }
    ChainPose chain = chain_of(sim, entity);
    Affine found = entity_matrix(sim->world, entity);
    if (!chain_agrees(sim, &chain, &found) ||
        (sim->recording && !has_affine_last_row(sim, entity))) {
        report_off_chain(sim, entity, &chain, &found);
    } else if (sim->tick == 1 && !chain.has_cause) {
        check_first_move(sim, entity, chain, &found);
    }
}

// `delta` is how far the origin has been shifted since the last check, and `shifted` whether it
// has.
static inline void check_fixed_matrix(Sim *sim, uint32_t index, Vec3 delta, bool shifted) {
    FixedMatrix *fixed = &sim->checker->fixed_matrices.items[index];
    uint32_t entity = sim->checker->fixed.entities.items[index];
    const SimEntity *it = &sim->world->entities[entity];
    const bake_matrix *now = &sim->world->matrices[entity];
    if ((fixed->is_known && !shifted &&
         memcmp((const char *)now, (const char *)&fixed->matrix, sizeof *now) == 0) ||
        !is_fixed(sim->world, entity)) {
        return;
    }
    // A spawn may put the entity anywhere, even if it was despawned earlier on this tick.
    bool is_new =
        !fixed->is_known ||
        (it->instance != NONE && sim->world->instances.items[it->instance].spawned_at == sim->tick);
    ChainPose expected = {.matrix = affine_from_floats(fixed->matrix.value), .levels = 1};
    expected.reach = reach_of(&expected.matrix) + vec3_reach(delta);
    expected.matrix.origin = vec3_add(expected.matrix.origin, delta);
    Affine found = entity_matrix(sim->world, entity);
    if (entity_is_active(sim->world, entity) && check_finite(sim, entity) && !is_new &&
        (!chain_agrees(sim, &expected, &found) || !has_affine_last_row(sim, entity)) &&
        is_first_report(sim, entity, MOVED)) {
        report_matrix(sim, entity, &expected, "it moved with no LocalTransform");
    }
    // Unless the origin shifted, the first matrix is kept, so that slow creep adds up and is
    // caught.
    fixed->matrix = is_new || shifted ? *now : fixed->matrix;
    fixed->is_known = true;
}

// The matrices of entities that are gone are recorded too when they change, since those may be
// restored.
static void check_fixed_matrices(Sim *sim) {
    InvariantChecker *checker = sim->checker;
    Vec3 delta = vec3_sub(sim->shift, checker->shift);
    bool shifted = vec3_reach(delta) > 0;
    checker->shift = sim->shift;
    if (shifted || sim->tick == 0) {
        for (uint32_t i = 0; i < checker->fixed_matrices.count; i++) {
            check_fixed_matrix(sim, i, delta, shifted);
        }
        return;
    }
    for (EACH_INDEX(i, &checker->fixed.present)) {
        check_fixed_matrix(sim, i, delta, false);
    }
}

void verify_tick(Sim *sim) {
    const SimWorld *world = sim->world;
    const Recording *recording = sim->recording;
    if (!sim->checker) {
        create_checker(sim);
    }
    for (EACH_INDEX(i, &world->movable.present)) {
        if (entity_is_active(world, world->movable.entities.items[i])) {
            check_movable(sim, world->movable.entities.items[i]);
        }
    }
    if (!recording || recording->changed_fixed) {
        check_fixed_matrices(sim);
    }
    verify_attachments(sim);
}
