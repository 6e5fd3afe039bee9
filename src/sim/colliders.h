// The colliders of a world, and the solids that they stand for.
#ifndef BAKE_SIM_COLLIDERS_H
#define BAKE_SIM_COLLIDERS_H

#include "assets/assets.h"
#include "sim/physics/solid.h"
#include "sim/sim.h"

typedef struct SimCollider {
    uint32_t entity;
    SolidShape shape;
    const void *component; // a BoxCollider, SphereCollider or CapsuleCollider
    SolidMesh *mesh;       // for SOLID_MESH, whose `component` is the box around this
} SimCollider;

typedef struct ColliderList {
    SimCollider *items;
    size_t count, capacity;
    EntityList list; // the entity of each
} ColliderList;

// Triggers are left out.
typedef struct SimColliders {
    ColliderList moving, immobile;
    Assets *assets; // null until a MeshCollider needs it
    Map meshes;     // by AssetValue.number
} SimColliders;

// Sets Sim.colliders. It needs the occupants to be loaded, and finds none if no body can touch
// them.
void colliders_gather(Sim *sim);
// The collider as a solid in `space`, at its current pose.
Solid collider_solid(const Sim *sim, const SimCollider *collider, const Occupant *space);
// The nearest occupant at or above an entity that has a Rigidbody. Null if there is none.
Occupant *collider_owner(const Sim *sim, uint32_t entity);

#endif
