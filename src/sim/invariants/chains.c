// Working out where an entity should be, and comparing a matrix with that.
#include "sim/invariants/checker.h"

// How far the last row of a LocalToWorld may be from 0, 0, 0, 1.
#define LAST_ROW_TOLERANCE 1e-4

static Chain *chain_slot(const Sim *sim, uint32_t entity) {
    return &sim->checker->chains.items[sim->checker->entities.items[entity].chain];
}

const char *pose_difference(Sim *sim, const Affine *expected, const Affine *found) {
    double distance = affine_distance(expected, found);
    return arena_format(&sim->world->arena, "expected it at %s, found it at %s, off by %s m",
                        sim_vector(sim, expected->origin), sim_vector(sim, found->origin),
                        sim_numbers(sim, &distance, 1));
}

double chain_tolerance(const Sim *sim, const ChainPose *expected) {
    return pose_tolerance(sim->world->blob->header->pose_tolerance, expected->reach,
                          expected->levels);
}

bool chain_agrees(const Sim *sim, const ChainPose *expected, const Affine *found) {
    double distance = affine_distance(&expected->matrix, found);
    return distance <= sim->world->blob->header->pose_tolerance ||
           distance <= chain_tolerance(sim, expected);
}

bool has_affine_last_row(const Sim *sim, uint32_t entity) {
    const float *m = sim->world->matrices[entity].value;
    return fabsf(m[3]) + fabsf(m[7]) + fabsf(m[11]) + fabsf(m[15] - 1) <= LAST_ROW_TOLERANCE;
}

Affine local_matrix_at(const SimWorld *world, uint32_t entity, Vec3 position, Quat rotation) {
    Affine local = affine_of_pose((Rigid){position, rotation}, world->locals[entity].scale);
    if (entity_has(world, entity, SIM_POST_TRANSFORM)) {
        Affine post = entity_post_matrix(world, entity);
        local = affine_mul(&local, &post);
    }
    return local;
}

bool has_chain(const SimWorld *world, uint32_t entity) {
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
ChainPose chain_of(const Sim *sim, uint32_t entity) {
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
        chain = (ChainPose){.matrix = entity_matrix(sim->world, at),
                            .levels = 1,
                            .has_cause = has_own_cause(sim, at)};
        chain.reach = reach_of(&chain.matrix);
    }
    while (checker->path.count) {
        at = checker->path.items[--checker->path.count];
        const bake_local_transform *transform = &world->locals[at];
        Affine local =
            local_matrix_at(world, at, vec3_of(transform->position), quat_of(transform->rotation));
        chain.matrix = chain.levels++ ? affine_mul(&chain.matrix, &local) : local;
        chain.reach = MAX(chain.reach, reach_of(&chain.matrix));
        chain.has_cause |= sim->tick == 1 && has_own_cause(sim, at);
        chain_slot(sim, at)->pose = chain;
        chain_slot(sim, at)->computed_at = sim->tick + 1;
    }
    return chain;
}

bool is_off_chain(const Sim *sim, uint32_t entity) {
    ChainPose chain = chain_of(sim, entity);
    Affine found = entity_matrix(sim->world, entity);
    return !chain_agrees(sim, &chain, &found) || !has_affine_last_row(sim, entity);
}
