// One step of one physics space, on ODE. All state is the caller's: ODE finds the contacts and
// solves them, and keeps nothing from one step to the next.
#ifndef BAKE_SIM_PHYSICS_SOLVER_H
#define BAKE_SIM_PHYSICS_SOLVER_H

#include "sim/physics/solid.h"

typedef struct DynamicBody {
    uint32_t occupant, largest_solid; // indices for the caller; the latter may be NONE
    Rigid start, pose;                // before and after the step
    Velocity velocity;                // of its centre of mass, which is the middle of its solids
    double mass, depenetration_cap;
    bool uses_gravity;
} DynamicBody;

typedef ARRAY(Solid) Solids;

// The result of a search for solids. Its memory is used again by the next search.
typedef struct FoundSolids {
    ARRAY(const Solid *) solids;
    Indices near; // scratch space for the search
} FoundSolids;

// Two solids that lay in each other at the start of a step. `a` belongs to a dynamic body.
typedef struct Overlap {
    const Solid *a, *b;
    double depth;
} Overlap;

// The least depth that is listed as an Overlap.
#define MIN_OVERLAP 0.01

// Solids that never move, with their broad phase.
typedef struct StaticSolids {
    Solids solids;
    BoxTree tree;
} StaticSolids;

// Bodies and solids that collide with each other. All zeros is an empty space.
typedef struct PhysicsSpace {
    ARRAY(DynamicBody) bodies;
    Solids solids;
    const StaticSolids *statics; // may be null

    // The steps set these.
    BoxTree tree; // of `solids`
    ARRAY(Overlap) overlaps;
} PhysicsSpace;

typedef struct PhysicsSolver PhysicsSolver;

// Whether the ODE that the program runs with has double precision, like the one it was built for.
bool solver_is_usable(void);
// Starts ODE, and silences its messages for the whole program.
PhysicsSolver *solver_create(Heap *heap, double dt, Vec3 gravity);
// Updates each body's pose and velocity. A body whose pose is not finite, or is too far away for
// ODE, stays as it is.
void solver_step(PhysicsSolver *solver, PhysicsSpace *space);
// Sets `found` to the solids, static ones too, whose bounds touched `bounds` in the latest step.
void space_find_solids(const PhysicsSpace *space, const Aabb *bounds, Heap *heap,
                       FoundSolids *found);

#endif
