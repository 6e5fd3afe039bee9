// The invariants. This file reads only the components that a game would have, works in double
// precision, and walks each chain of Parents itself. It shares neither code nor order with the
// transform system, so a fault there cannot hide itself.
#include "sim/network.h"
#include "sim/recording/recording.h"

// How far the last row of a LocalToWorld may be from 0, 0, 0, 1.
#define LAST_ROW_TOLERANCE 1e-4

// What an entity has been reported for, so that a fault that lasts is reported once.
enum {
    OFF_CHAIN = 1,
    MOVED = 2,
    NOT_FINITE = 4,
    PARENT_GONE = 8,
    OFF_ATTACHMENT = 16,
    NOT_ONE_AUTHORITY = 32
};

// An entity's LocalToWorld, as its chain of Parents and LocalTransforms implies it.
typedef struct ChainPose {
    Affine matrix;
    double reach; // the largest coordinate along the chain, which scales the tolerance
    uint32_t levels;
    bool has_cause; // something in the chain may move on the first tick
} ChainPose;

// A LocalToWorld that should never change.
typedef struct FixedMatrix {
    uint32_t entity;
    bool is_known; // `matrix` has been recorded
    bake_matrix matrix;
} FixedMatrix;

typedef struct Chain {
    ChainPose pose;
    uint32_t computed_at; // one more than the tick that `pose` is for
} Chain;

typedef struct CheckedEntity {
    uint8_t reported; // OFF_CHAIN and the other bits
    // Indices in `chains` and `fixed_matrices`. Each is NONE until the entity has needed one.
    uint32_t chain, fixed_matrix;
} CheckedEntity;

typedef struct InvariantChecker {
    ARRAY(CheckedEntity) entities;
    ARRAY(Chain) chains;
    ARRAY(FixedMatrix) fixed_matrices;
    Indices path; // scratch space for chain_of
    Vec3 shift;   // Sim.shift when `fixed_matrices` were last checked
} InvariantChecker;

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
        array_push(sim->heap, &checker->fixed_matrices, (FixedMatrix){.entity = entity});
    }
}

static void create_checker(Sim *sim) {
    const SimWorld *world = sim->world;
    InvariantChecker *checker = sim->checker = HEAP_NEW(sim->heap, InvariantChecker, 1);
    array_reserve(sim->heap, &checker->entities, world->count);
    array_reserve(sim->heap, &checker->chains, world->movable.count);
    array_reserve(sim->heap, &checker->fixed_matrices, world->count - world->movable.count);
    for (uint32_t entity = 0; entity < world->count; entity++) {
        verify_restart_entity(sim, entity);
    }
}

static uint8_t *reported(const Sim *sim, uint32_t entity) {
    return &sim->checker->entities.items[entity].reported;
}

static Chain *chain_slot(const Sim *sim, uint32_t entity) {
    return &sim->checker->chains.items[sim->checker->entities.items[entity].chain];
}

// Marks the fault as reported for this entity, and returns whether it had not been before.
static bool is_first_report(const Sim *sim, uint32_t entity, uint8_t fault) {
    bool fresh = !(*reported(sim, entity) & fault);
    *reported(sim, entity) |= fault;
    return fresh;
}

static SimFault broken_invariant(uint32_t entity, const char *hint) {
    return (SimFault){.code = CODE_BROKEN_INVARIANT, .entity = entity, .hint = hint};
}

static const char *difference(Sim *sim, const Affine *expected, const Affine *found) {
    double distance = affine_distance(expected, found);
    return arena_format(&sim->world->arena, "expected it at %s, found it at %s, off by %s m",
                        sim_vector(sim, expected->origin), sim_vector(sim, found->origin),
                        sim_numbers(sim, &distance, 1));
}

static Affine matrix_of(const Sim *sim, uint32_t entity) {
    return affine_from_floats(sim->world->matrices[entity].value);
}

static double reach_of(const Affine *m) {
    return MAX(MAX(vec3_reach(m->basis.x), vec3_reach(m->basis.y)),
               MAX(vec3_reach(m->basis.z), vec3_reach(m->origin)));
}

static double tolerance_of(const Sim *sim, const ChainPose *expected) {
    return pose_tolerance(sim->world->blob->header->pose_tolerance, expected->reach,
                          expected->levels);
}

static bool agree(const Sim *sim, const ChainPose *expected, const Affine *found) {
    double distance = affine_distance(&expected->matrix, found);
    return distance <= sim->world->blob->header->pose_tolerance ||
           distance <= tolerance_of(sim, expected);
}

static bool has_affine_last_row(const Sim *sim, uint32_t entity) {
    const float *m = sim->world->matrices[entity].value;
    return fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) <= LAST_ROW_TOLERANCE;
}

// Reports that an entity's LocalToWorld is not as expected, and in a recording the likely bug.
static void report_matrix(Sim *sim, uint32_t entity, const ChainPose *expected, const char *what) {
    const float *m = sim->world->matrices[entity].value;
    Affine found = matrix_of(sim, entity);
    const char *cause = sim->recording ? cause_off_chain(sim, entity, &expected->matrix,
                                                         tolerance_of(sim, expected))
                                       : NULL;
    if (has_affine_last_row(sim, entity)) {
        sim_raise(sim, broken_invariant(entity, cause), "%s: %s", what,
                  difference(sim, &expected->matrix, &found));
    } else {
        sim_raise(sim, broken_invariant(entity, cause),
                  "the last row of LocalToWorld is %s, and not [0, 0, 0, 1]",
                  sim_numbers(sim, (const double[]){m[3], m[7], m[11], m[15]}, 4));
    }
}

// The entity's local matrix if it had this position and rotation, with its own scale and
// PostTransformMatrix.
static Affine compose(const SimWorld *world, uint32_t entity, Vec3 position, Quat rotation) {
    Affine local = affine_of_pose((Rigid){position, rotation}, world->locals[entity].scale);
    if (entity_has(world, entity, SIM_POST_TRANSFORM)) {
        Affine post = affine_from_floats(world->posts.items[world->entities[entity].post].value);
        local = affine_mul(&local, &post);
    }
    return local;
}

// Whether the entity's LocalToWorld should follow from its LocalTransform and its Parent.
static bool has_chain(const SimWorld *world, uint32_t entity) {
    uint32_t parent = world->entities[entity].parent;
    return entity_is_active(world, entity) && entity_has(world, entity, SIM_LOCAL_TRANSFORM) &&
           entity_has(world, entity, SIM_LOCAL_TO_WORLD) &&
           !entity_has(world, entity, SIM_CUSTOM_LOCAL_TO_WORLD) &&
           (parent == NONE || entity_has(world, parent, SIM_LOCAL_TO_WORLD));
}

// Whether the entity, apart from its ancestors, has a reason to move on the first tick.
static bool has_own_cause(const Sim *sim, uint32_t entity) {
    const Occupant *occupant = sim_occupant(sim, entity);
    return sim->recording ||
           sim->world->entities[entity].flags & (ENTITY_TOUCHED | COMPONENT_BIT(SIM_MOTION) |
                                                 COMPONENT_BIT(SIM_CUSTOM_LOCAL_TO_WORLD)) ||
           *reported(sim, entity) ||
           (occupant && (occupant->state.attached || occupant_is_carried(sim, occupant) ||
                         (occupant->body && !occupant->body->kinematic)));
}

// Walks up to the first ancestor whose pose is known on this tick, and then multiplies back down,
// keeping each result.
static ChainPose chain_of(const Sim *sim, uint32_t entity) {
    const SimWorld *world = sim->world;
    InvariantChecker *checker = sim->checker;
    uint32_t at = entity;
    assert(checker->path.count == 0);
    while (at != NONE && has_chain(world, at) && chain_slot(sim, at)->computed_at <= sim->tick) {
        array_push(sim->heap, &checker->path, at);
        at = world->entities[at].parent;
    }
    ChainPose chain = {.matrix = AFFINE_IDENTITY};
    if (at != NONE && has_chain(world, at)) {
        chain = chain_slot(sim, at)->pose;
    } else if (at != NONE) {
        chain = (ChainPose){
            .matrix = matrix_of(sim, at), .levels = 1, .has_cause = has_own_cause(sim, at)};
        chain.reach = reach_of(&chain.matrix);
    }
    while (checker->path.count) {
        at = checker->path.items[--checker->path.count];
        const bake_local_transform *transform = &world->locals[at];
        Affine local =
            compose(world, at, vec3_of(transform->position), quat_of(transform->rotation));
        chain.matrix = chain.levels++ ? affine_mul(&chain.matrix, &local) : local;
        chain.reach = MAX(chain.reach, reach_of(&chain.matrix));
        chain.has_cause |= sim->tick == 1 && has_own_cause(sim, at);
        chain_slot(sim, at)->pose = chain;
        chain_slot(sim, at)->computed_at = sim->tick + 1;
    }
    return chain;
}

static bool is_off_chain(const Sim *sim, uint32_t entity) {
    ChainPose chain = chain_of(sim, entity);
    Affine found = matrix_of(sim, entity);
    return !agree(sim, &chain, &found) || !has_affine_last_row(sim, entity);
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
    const bake_local_transform *local = &world->locals[entity];
    Affine above = parent == NONE ? AFFINE_IDENTITY : matrix_of(sim, parent);
    ChainPose from_parent = *chain;
    from_parent.matrix = compose(world, entity, vec3_of(local->position), quat_of(local->rotation));
    from_parent.matrix = affine_mul(&above, &from_parent.matrix);
    return agree(sim, &from_parent, found) && parent != NONE && is_off_chain(sim, parent);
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
                             .hint = difference(sim, found, &chain->matrix)},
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
    if (!agree(sim, &chain, found) && is_first_report(sim, entity, MOVED)) {
        sim_raise(sim, broken_invariant(entity, NULL), "the first tick moved it with no cause: %s",
                  difference(sim, &chain.matrix, found));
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
    Affine found = matrix_of(sim, entity);
    if (!agree(sim, &chain, &found) || (sim->recording && !has_affine_last_row(sim, entity))) {
        report_off_chain(sim, entity, &chain, &found);
    } else if (sim->tick == 1 && !chain.has_cause) {
        check_first_move(sim, entity, chain, &found);
    }
}

static void check_fixed_matrices(Sim *sim) {
    InvariantChecker *checker = sim->checker;
    Vec3 delta = vec3_sub(sim->shift, checker->shift);
    bool shifted = vec3_reach(delta) > 0;
    checker->shift = sim->shift;
    for (size_t i = 0; i < checker->fixed_matrices.count; i++) {
        FixedMatrix *fixed = &checker->fixed_matrices.items[i];
        const SimEntity *it = &sim->world->entities[fixed->entity];
        const bake_matrix *now = &sim->world->matrices[fixed->entity];
        if ((fixed->is_known && !shifted &&
             memcmp((const char *)now, (const char *)&fixed->matrix, sizeof *now) == 0) ||
            !is_fixed(sim->world, fixed->entity)) {
            continue;
        }
        // A spawn may put the entity anywhere, even if it was despawned earlier on this tick.
        bool is_new =
            !fixed->is_known || (it->instance != NONE &&
                                 sim->world->instances.items[it->instance].spawned_at == sim->tick);
        ChainPose expected = {.matrix = affine_from_floats(fixed->matrix.value), .levels = 1};
        expected.reach = reach_of(&expected.matrix) + vec3_reach(delta);
        expected.matrix.origin = vec3_add(expected.matrix.origin, delta);
        Affine found = matrix_of(sim, fixed->entity);
        if (entity_is_active(sim->world, fixed->entity) && check_finite(sim, fixed->entity) &&
            !is_new &&
            (!agree(sim, &expected, &found) || !has_affine_last_row(sim, fixed->entity)) &&
            is_first_report(sim, fixed->entity, MOVED)) {
            report_matrix(sim, fixed->entity, &expected, "it moved with no LocalTransform");
        }
        // Unless the origin shifted, the first matrix is kept, so that slow creep adds up and is
        // caught.
        fixed->matrix = is_new || shifted ? *now : fixed->matrix;
        fixed->is_known = true;
    }
}

static void check_attached_pose(Sim *sim, uint32_t entity, const ExpectedAttachment *attachment) {
    const SimWorld *world = sim->world;
    if (attachment->container == NONE || sim->tick == 0 ||
        !entity_is_active(world, attachment->container) ||
        entity_has(world, entity, SIM_CUSTOM_LOCAL_TO_WORLD)) {
        return;
    }
    Affine container = matrix_of(sim, attachment->container);
    Affine found = matrix_of(sim, entity);
    ChainPose own = chain_of(sim, entity);
    ChainPose expected = chain_of(sim, attachment->container);
    expected.reach = MAX(expected.reach, own.reach);
    expected.levels += own.levels;
    expected.matrix = (Affine){found.basis, affine_apply(&container, attachment->pose.position)};
    if (has_chain(world, entity) && world->entities[entity].parent == NONE) {
        Quat rotation = quat_mul(quat_from_basis(&container.basis), attachment->pose.rotation);
        expected.matrix = compose(world, entity, expected.matrix.origin, rotation);
    }
    if (!agree(sim, &expected, &found) && is_first_report(sim, entity, OFF_ATTACHMENT)) {
        const char *hint = !entity_has(world, entity, SIM_LOCAL_TRANSFORM)
                               ? "it has no LocalTransform, so it cannot follow"
                           : sim->recording ? cause_off_attachment(sim, entity, &expected.matrix,
                                                                   tolerance_of(sim, &expected))
                                            : NULL;
        sim_raise(sim, broken_invariant(entity, hint),
                  "it is not at its attached pose in \"%s\": %s",
                  entity_name(sim->world, attachment->container),
                  difference(sim, &expected.matrix, &found));
    }
}

// Checks where one process shows an occupant that, as far as it has heard, is attached.
static void check_attached_on(Sim *sim, const Occupant *occupant, uint32_t process) {
    const OccupantCopy *copy = &network_channel(sim, occupant)->copies[process];
    const ExpectedAttachment *attachment = &copy->update.expected_attachment;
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
    if (!agree(sim, &expected, &found) && is_first_report(sim, entity, OFF_ATTACHMENT)) {
        sim_raise(sim, broken_invariant(entity, NULL),
                  "on \"%s\" it is not at its attached pose in \"%s\": %s",
                  sim->replay->processes[process], entity_name(sim->world, attachment->container),
                  difference(sim, &expected.matrix, &found));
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
    for (uint32_t process = 0; process < sim->replay->process_count &&
                               !entity_has(world, occupant->entity, SIM_CUSTOM_LOCAL_TO_WORLD);
         process++) {
        check_attached_on(sim, occupant, process);
    }
}

// A matrix that is off its chain has been reported for that, and says nothing about an attachment.
static void check_recorded_attachment(Sim *sim, uint32_t entity) {
    const SimWorld *world = sim->world;
    ExpectedAttachment attachment = entity_attachment(sim, entity);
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

void verify_tick(Sim *sim) {
    const SimWorld *world = sim->world;
    const Recording *recording = sim->recording;
    if (!sim->checker) {
        create_checker(sim);
    }
    for (size_t i = 0; i < world->movable.count; i++) {
        if (entity_is_active(world, world->movable.items[i])) {
            check_movable(sim, world->movable.items[i]);
        }
    }
    if (!recording || recording->changed_fixed) {
        check_fixed_matrices(sim);
    }
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        if (entity_is_active(world, sim->occupants[i].entity)) {
            check_occupant(sim, &sim->occupants[i]);
        }
    }
    for (size_t i = 0; recording && i < recording->attachable.count; i++) {
        check_recorded_attachment(sim, recording->attachable.items[i]);
    }
}
