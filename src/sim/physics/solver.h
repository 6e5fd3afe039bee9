// One step of one physics space, on ODE. All state is the caller's: ODE finds the contacts and
// solves them, and keeps nothing from one step to the next.
#ifndef BAKE_SIM_PHYSICS_SOLVER_H
#define BAKE_SIM_PHYSICS_SOLVER_H

#include "sim/box_tree.h"
#include "sim/rigid.h"

typedef enum Shape { SHAPE_BOX, SHAPE_SPHERE, SHAPE_CAPSULE } Shape;

// A collider, where it is at the start of the step.
typedef struct Solid {
    Shape shape;
    Rigid pose;
    Vec3 half;         // its half sizes; x is a radius, and a capsule lies along z
    uint32_t body;     // the dynamic body that it is part of, or NONE
    uint32_t carrier;  // one that it is carried by and so never touches, or NONE
    Velocity velocity; // if it has no body
} Solid;

typedef struct DynamicBody {
    Rigid pose;
    Velocity velocity; // of its centre of mass, which is the middle of its solids
    double mass, depenetration_cap;
    bool feels_gravity;
} DynamicBody;

typedef ARRAY(Solid) Solids;

// Solids that never move, with their broad phase.
typedef struct Scenery {
    Solids solids;
    BoxTree tree;
} Scenery;

// All zeros is an empty one.
typedef struct Space {
    ARRAY(DynamicBody) bodies;
    Solids solids;
    const Scenery *scenery; // may be null
    struct dxWorld *world;
} Space;

typedef struct Solver Solver;

// It silences ODE's messages, for the whole program.
Solver *solver_create(Heap *heap, double dt, Vec3 gravity);
// Updates each body's pose and velocity. One that is out of any sane range stays as it is.
void solver_step(Solver *solver, Space *space);
Bounds solid_bounds(const Solid *solid);

#endif
