// Bodies and colliders: sorting them into physics spaces, and moving them.
#ifndef BAKE_SIM_BODIES_H
#define BAKE_SIM_BODIES_H

#include "sim/physics/solver.h"
#include "sim/sim.h"

// Sets Sim.bodies. Call it after occupants_load.
void bodies_create(Sim *sim);
// Records every body's and collider's pose once the tick's steps have run. What moves after this
// call gets a velocity from that move; what a step put somewhere gets none.
void bodies_capture_start(Sim *sim);
// Steps every space that has a dynamic body, and writes every occupant's new pose to its entity.
void bodies_step(Sim *sim);
// The physics space inside a frame or, for null, the outer one.
PhysicsSpace *bodies_space(const Sim *sim, const Occupant *frame);
// The space after `space`, or the first for null, of those that have a dynamic body on this tick.
// Null after the last.
const PhysicsSpace *bodies_next_space(const Sim *sim, const PhysicsSpace *space);
// An occupant's body in this tick's step, by its index. Null if it is not dynamic. Valid until the
// occupant changes its space.
DynamicBody *dynamic_body(const Sim *sim, uint32_t occupant);
// Raises sheared-body, once for each body whose world axes are not at right angles.
void bodies_check_shear(Sim *sim);

#endif
