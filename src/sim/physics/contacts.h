// Where two solids touch, by ODE's narrow phase.
#ifndef BAKE_SIM_PHYSICS_CONTACTS_H
#define BAKE_SIM_PHYSICS_CONTACTS_H

#include <ode/ode.h>

#include "sim/physics/solver.h"

enum { MOST_CONTACTS = 4 };

// Two geoms of each shape, which stand in for whichever pair is being tested.
typedef struct Probes {
    dGeomID geoms[2][3];
} Probes;

// ODE must have been started, and must outlast the heap's use of them.
Probes *probes_create(Heap *heap);
// Whether its numbers are ones that ODE can be trusted with.
bool solid_is_sane(const Solid *solid);
// Returns how many it found. Normals point from `b` to `a`. Those that nearly touch are found too,
// with a negative depth.
int contacts_find(const Probes *probes, const Solid *a, const Solid *b,
                  dContactGeom found[MOST_CONTACTS]);

#endif
