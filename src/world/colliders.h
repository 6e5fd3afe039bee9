// The room that box, sphere and capsule colliders take in the world.
#ifndef BAKE_WORLD_COLLIDERS_H
#define BAKE_WORLD_COLLIDERS_H

#include "base/box.h"
#include "base/pose.h"
#include "world/components.h"

// Those of one entity. Each may be null.
typedef struct Colliders {
    const float *matrix; // its LocalToWorld
    const BoxCollider *box;
    const SphereCollider *sphere;
    const CapsuleCollider *capsule;
} Colliders;

// Grows `bounds` to hold them.
void colliders_add_bounds(const Colliders *colliders, Box *bounds);
// Whether the point is inside one that is no trigger. A point on the surface is not.
bool colliders_hold(const Colliders *colliders, Vec3 point);

#endif
