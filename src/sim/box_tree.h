// The broad phase: a tree of bounding boxes, cheap enough to build on every tick.
#ifndef BAKE_SIM_BOX_TREE_H
#define BAKE_SIM_BOX_TREE_H

#include "base/array.h"
#include "base/pose.h"

typedef struct Bounds {
    double least[3], most[3];
} Bounds;

typedef struct BoxNode {
    Bounds bounds;
    uint32_t item; // NONE for a branch
    uint32_t end;  // the first node that is not below this one
} BoxNode;

// Start with `(BoxTree){.heap = heap}`.
typedef struct BoxTree {
    Heap *heap;
    ARRAY(BoxNode) leaves, nodes;
} BoxTree;

// Around a box with these half sizes along the columns of `axes`, and `margin` more.
Bounds bounds_around(Vec3 center, const Mat3 *axes, Vec3 half, double margin);
void bounds_include(Bounds *bounds, const Bounds *other);

void box_tree_clear(BoxTree *tree);
// Bounds that are not finite are left out.
void box_tree_add(BoxTree *tree, Bounds bounds, uint32_t item);
void box_tree_build(BoxTree *tree);
// Appends the items that touch `bounds`.
void box_tree_query(const BoxTree *tree, const Bounds *bounds, Indices *found);

#endif
