// Where two solids touch, by ODE's narrow phase.
#ifndef BAKE_SIM_PHYSICS_CONTACTS_H
#define BAKE_SIM_PHYSICS_CONTACTS_H

#include <ode/ode.h>

#include "sim/physics/solver.h"

#ifndef dDOUBLE
#error "bake needs an ODE of double precision: build it with --enable-double-precision"
#endif

// Two convex solids need four. A solid may touch a mesh on several sides at once.
enum { MAX_CONVEX_CONTACTS = 4, MAX_PAIR_CONTACTS = 8 };

// Two ODE geoms of each convex shape, which are sized and placed anew for each pair of solids.
typedef struct ScratchGeoms {
    dGeomID geoms[2][SOLID_CAPSULE + 1];
    Heap *heap;
    TriangleList triangles;   // those of a mesh that are near the other solid
    ARRAY(dTriIndex) indices; // 0, 1, 2 and so on, for ODE
} ScratchGeoms;

// ODE must be running, and must stay so until the heap is destroyed.
ScratchGeoms *scratch_geoms_create(Heap *heap);
// Returns how many contacts it found. Normals point from `b` to `a`. Solids that nearly touch get
// contacts too, with a negative depth. Only `b` may be a mesh.
int contacts_find(ScratchGeoms *scratch, const Solid *a, const Solid *b,
                  dContactGeom found[MAX_PAIR_CONTACTS]);

#endif
