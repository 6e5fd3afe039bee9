// Where two solids touch, by ODE's narrow phase.
#ifndef BAKE_SIM_PHYSICS_CONTACTS_H
#define BAKE_SIM_PHYSICS_CONTACTS_H

#include <ode/ode.h>

#include "sim/physics/solver.h"

enum { MAX_PAIR_CONTACTS = 4 };

// Two ODE geoms of each shape, which are sized and placed anew for each pair of solids.
typedef struct ScratchGeoms {
    dGeomID geoms[2][SOLID_CAPSULE + 1];
} ScratchGeoms;

// ODE must be running, and must stay so until the heap is destroyed.
ScratchGeoms *scratch_geoms_create(Heap *heap);
// Whether the solid's pose and size are finite, and small enough for ODE to handle.
bool solid_is_in_range(const Solid *solid);
// Returns how many contacts it found. Normals point from `b` to `a`. Solids that nearly touch get
// contacts too, with a negative depth.
int contacts_find(const ScratchGeoms *scratch, const Solid *a, const Solid *b,
                  dContactGeom found[MAX_PAIR_CONTACTS]);

#endif
