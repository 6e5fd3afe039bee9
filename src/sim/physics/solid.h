// Solids: colliders as shapes in a physics space, and the geometry that needs no solver.
#ifndef BAKE_SIM_PHYSICS_SOLID_H
#define BAKE_SIM_PHYSICS_SOLID_H

#include "base/box_tree.h"
#include "sim/rigid.h"

typedef enum SolidShape { SOLID_BOX, SOLID_SPHERE, SOLID_CAPSULE, SOLID_MESH } SolidShape;

// Triangles that are solid from both sides. All the solids of one asset share them.
typedef struct SolidMesh {
    const float *corners; // nine numbers for each triangle
    uint32_t count;
    Vec3 center;  // of their bounds
    BoxTree tree; // built when something first comes near
} SolidMesh;

// A collider, where it is at the start of the step.
typedef struct Solid {
    SolidShape shape;
    uint32_t entity;
    Rigid pose;        // of its centre
    Vec3 half;         // half sizes; if it is round x is the radius, and a capsule lies along z
    uint32_t body;     // the index of the dynamic body that it is part of, or NONE
    uint32_t carrier;  // a dynamic body that carries it and so never collides with it, or NONE
    Velocity velocity; // used only if `body` is NONE
    SolidMesh *mesh;   // or null. If the shape is a box, that is only the box around this mesh.
    Mat3 stretch;      // the scale and shear of `mesh`
} Solid;

typedef struct Triangle {
    Vec3 corners[3];
} Triangle;

typedef ARRAY(Triangle) TriangleList;

// Where a line enters and leaves a box, as fractions of the way between the two points that give
// it. It misses if `enters` is more than `leaves`.
typedef struct BoxCrossing {
    double enters, leaves;
    bool faces_are_opposite;
} BoxCrossing;

// The gap within which a solid counts as touching another.
double solid_skin(const Solid *solid);
// The bounds include the skin.
Aabb solid_bounds(const Solid *solid);
// Whether the solid's pose and size are finite, and small enough for ODE to handle.
bool solid_is_in_range(const Solid *solid);
// Sets `found` to those triangles of a mesh that may touch `bounds`. Both are in the solid's space.
void solid_find_triangles(const Solid *solid, const Aabb *bounds, Heap *heap, TriangleList *found);
// A mesh contains nothing, since it is only a surface.
bool solid_contains(const Solid *solid, Vec3 point);
// Whether the way between two points outside the solid goes right through it, and does not just
// cut a corner.
bool solid_is_crossed(const Solid *solid, Vec3 from, Vec3 to, Heap *heap);
// For a box about the origin, with these half sizes.
BoxCrossing box_crossing(Vec3 half, Vec3 from, Vec3 to);

#endif
