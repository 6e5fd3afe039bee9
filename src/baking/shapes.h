// The room that entities take in the world: their RenderBounds and their colliders.
#ifndef BAKE_BAKING_SHAPES_H
#define BAKE_BAKING_SHAPES_H

#include "baking/result.h"
#include "world/colliders.h"

// The built-in components that have a size. Each is null if the schema lacks it.
typedef struct ShapeTypes {
    const Assets *assets;
    const Type *local_to_world, *render_bounds, *box, *sphere, *capsule, *mesh;
} ShapeTypes;

// A table's columns of those types. Each is null if the table lacks it.
typedef struct ShapeColumns {
    const Assets *assets;
    const bake_matrix *local_to_world;
    const RenderBounds *render_bounds;
    const BoxCollider *boxes;
    const SphereCollider *spheres;
    const CapsuleCollider *capsules;
    const MeshCollider *meshes;
    bool any; // it has one besides LocalToWorld
} ShapeColumns;

ShapeTypes shape_types_find(const BakeResult *result);
ShapeColumns shape_columns_find(const ShapeTypes *types, const Table *table);
// For these two the row has a LocalToWorld.
Colliders shapes_colliders(const ShapeColumns *columns, uint32_t row);
// Grows `box` to hold the shapes of the row.
void shapes_add(const ShapeColumns *columns, uint32_t row, Box *box);

#endif
