// The solver's private state, and the search for the pairs of solids that touch in one step. Bodies
// that touch, directly or through other bodies, form an island.
#ifndef BAKE_SIM_PHYSICS_CONTACT_PAIRS_H
#define BAKE_SIM_PHYSICS_CONTACT_PAIRS_H

#include "sim/physics/contacts.h"

// What the solver keeps for each dynamic body during a step.
typedef struct SolverBody {
    Aabb extent; // of its solids, relative to the body
    uint32_t solid_count;
    bool is_round;    // its only solid is a sphere
    bool is_in_range; // ODE can handle its pose; if not, the step leaves it out
    Vec3 center;      // of mass, relative to the body
    double min_inertia;
    dBodyID id;
    uint32_t island; // its parent in a union-find forest
    // These describe a whole island, and are valid only at the island's root.
    uint32_t contact_count;
    bool is_extreme; // it has numbers that could defeat the exact stepper
    // For a check of the exact stepper's result: the sum of the masses, twice the kinetic energy
    // before and after, and the highest speed that one contact can give.
    double mass, energy_before, energy_after, max_push;
} SolverBody;

// Two solids that touch. `a` always belongs to a dynamic body.
typedef struct ContactPair {
    const Solid *a, *b;
    int count;
    dContactGeom points[MAX_PAIR_CONTACTS];
} ContactPair;

struct PhysicsSolver {
    Heap *heap;
    double dt;
    Vec3 gravity;
    ScratchGeoms *scratch;
    dWorldID world; // empty between steps, so every space uses it
    dJointGroupID joints;
    FoundSolids found;        // scratch space for a query
    ARRAY(SolverBody) bodies; // parallel to the space's bodies
    ARRAY(ContactPair) pairs;
    ARRAY(dBodyID) ode_bodies; // to be destroyed when the stepper has run
};

// Fills the solver's `pairs` and the space's `tree` and `overlaps`, and joins the islands of the
// solver's `bodies`.
void contact_pairs_find(PhysicsSolver *solver, PhysicsSpace *space);
// The root of a body's island.
SolverBody *island_of(PhysicsSolver *solver, uint32_t body);

#endif
