// Bodies and colliders: sorting them into physics spaces, and moving them.
#ifndef BAKE_SIM_BODIES_H
#define BAKE_SIM_BODIES_H

#include "sim/sim.h"

void bodies_create(Sim *sim);
// Notes where everything is once the steps have run. What moves after this has a velocity; what a
// step put somewhere has none.
void bodies_begin(Sim *sim);
// Steps every space that has a dynamic body, and leaves every rider at its pose.
void bodies_step(Sim *sim);
// Raises sheared-body, once for each.
void bodies_check_shear(Sim *sim);

#endif
