// One step of one physics space, on ODE. All state is the caller's: ODE finds the contacts and
// solves them, and keeps nothing from one step to the next.
#ifndef BAKE_SIM_PHYSICS_SOLVER_H
#define BAKE_SIM_PHYSICS_SOLVER_H

#include "base/box_tree.h"
#include "sim/rigid.h"

typedef enum SolidShape { SOLID_BOX, SOLID_SPHERE, SOLID_CAPSULE } SolidShape;

// A collider, where it is at the start of the step.
typedef struct Solid {
    SolidShape shape;
    Rigid pose;
    Vec3 half;         // half sizes; if it is round x is the radius, and a capsule lies along z
    uint32_t body;     // the index of the dynamic body that it is part of, or NONE
    uint32_t carrier;  // a dynamic body that carries it and so never collides with it, or NONE
    Velocity velocity; // used only if `body` is NONE
} Solid;

typedef struct DynamicBody {
    Rigid pose;
    Velocity velocity; // of its centre of mass, which is the middle of its solids
    double mass, depenetration_cap;
    bool uses_gravity;
} DynamicBody;

typedef ARRAY(Solid) Solids;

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
    struct dxWorld *world;       // ODE's, made by the first step
} PhysicsSpace;

typedef struct PhysicsSolver PhysicsSolver;

// Starts ODE, and silences its messages for the whole program.
PhysicsSolver *solver_create(Heap *heap, double dt, Vec3 gravity);
// Updates each body's pose and velocity. A body whose pose is not finite, or is too far away for
// ODE, stays as it is.
void solver_step(PhysicsSolver *solver, PhysicsSpace *space);
// The bounds include the small gap within which solids count as touching.
Aabb solid_bounds(const Solid *solid);

#endif
