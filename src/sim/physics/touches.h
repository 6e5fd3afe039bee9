// Which solids touch in one step, and the islands of bodies that this joins.
#ifndef BAKE_SIM_PHYSICS_TOUCHES_H
#define BAKE_SIM_PHYSICS_TOUCHES_H

#include "sim/physics/contacts.h"

// What the step keeps beside each body.
typedef struct Slot {
    Bounds extent; // of its solids, in its own space
    uint32_t solid_count;
    bool is_round, is_sane;
    Vec3 center;
    double least_inertia;
    dBodyID id;
    uint32_t island; // union-find. The two below are kept at the root.
    uint32_t contact_count;
    bool is_extreme;
} Slot;

typedef struct Touch {
    const Solid *a, *b;
    int count;
    dContactGeom points[MOST_CONTACTS];
} Touch;

struct Solver {
    Heap *heap;
    double dt;
    Vec3 gravity;
    Probes *probes;
    dJointGroupID joints;
    BoxTree tree;
    Indices found;
    ARRAY(Slot) slots;
    ARRAY(Touch) touches;
    ARRAY(dBodyID) made;
};

// Fills `touches`, and joins the islands of `slots`.
void touches_find(Solver *solver, const Space *space);
// The root of a body's island.
Slot *island_of(Solver *solver, uint32_t body);

#endif
