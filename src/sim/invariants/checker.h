// The invariants. This folder reads only the components that a game would have, works in double
// precision, and walks each chain of Parents itself. It shares neither code nor order with the
// transform system, so a fault there cannot hide itself.
#ifndef BAKE_SIM_INVARIANTS_CHECKER_H
#define BAKE_SIM_INVARIANTS_CHECKER_H

#include "sim/recording/recording.h"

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
    EntityList fixed; // the entity of each of those
    Indices path;     // scratch space for chain_of
    Vec3 shift;       // Sim.shift when `fixed_matrices` were last checked
} InvariantChecker;

static inline uint8_t *reported(const Sim *sim, uint32_t entity) {
    return &sim->checker->entities.items[entity].reported;
}

// Marks the fault as reported for this entity, and returns whether it had not been before.
static inline bool is_first_report(const Sim *sim, uint32_t entity, uint8_t fault) {
    bool fresh = !(*reported(sim, entity) & fault);
    *reported(sim, entity) |= fault;
    return fresh;
}

static inline SimFault broken_invariant(uint32_t entity, const char *hint) {
    return (SimFault){.code = CODE_BROKEN_INVARIANT, .entity = entity, .hint = hint};
}

static inline double reach_of(const Affine *m) {
    return MAX(MAX(vec3_reach(m->basis.x), vec3_reach(m->basis.y)),
               MAX(vec3_reach(m->basis.z), vec3_reach(m->origin)));
}

// ---- chains.c

// Whether the entity's LocalToWorld should follow from its LocalTransform and its Parent.
bool has_chain(const SimWorld *world, uint32_t entity);
// For an entity that has no chain, that is its LocalToWorld.
ChainPose chain_of(const Sim *sim, uint32_t entity);
// The entity's local matrix if it had this position and rotation, with its own scale and
// PostTransformMatrix.
Affine local_matrix_at(const SimWorld *world, uint32_t entity, Vec3 position, Quat rotation);
// How far a matrix may be from `expected`, and whether `found` is that near.
double chain_tolerance(const Sim *sim, const ChainPose *expected);
bool chain_agrees(const Sim *sim, const ChainPose *expected, const Affine *found);
bool has_affine_last_row(const Sim *sim, uint32_t entity);
bool is_off_chain(const Sim *sim, uint32_t entity);
// "expected it at ..., found it at ...", for a message.
const char *pose_difference(Sim *sim, const Affine *expected, const Affine *found);

// ---- attachments.c

// Checks the attached poses, and that each occupant has one authority.
void verify_attachments(Sim *sim);

#endif
