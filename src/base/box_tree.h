// A tree of bounding boxes, for finding what is near. It is cheap enough to build on every tick.
#ifndef BAKE_BASE_BOX_TREE_H
#define BAKE_BASE_BOX_TREE_H

#include "base/array.h"
#include "base/pose.h"

// An axis-aligned bounding box.
typedef struct Aabb {
    double min[3], max[3];
} Aabb;

// Nodes are stored depth first, so a branch is followed by its first child.
typedef struct BoxNode {
    Aabb bounds;
    uint32_t item; // NONE for a branch
    uint32_t end;  // the index of the first node after this one's subtree
} BoxNode;

// Start with `(BoxTree){.heap = heap}`. To fill it: clear, add each item, and then build.
typedef struct BoxTree {
    Heap *heap;
    ARRAY(BoxNode) leaves, nodes;
} BoxTree;

// The bounds of a box with these half sizes along the columns of `axes`, grown by `margin`.
Aabb aabb_around(Vec3 center, const Mat3 *axes, Vec3 half, double margin);
// The bounds of two points, grown by `margin`.
Aabb aabb_between(Vec3 a, Vec3 b, double margin);
// Boxes that only touch overlap too.
bool aabb_overlap(const Aabb *a, const Aabb *b);
// Grows `bounds` to contain `other`.
void aabb_include(Aabb *bounds, const Aabb *other);

void box_tree_clear(BoxTree *tree);
// Bounds that are not finite are left out.
void box_tree_add(BoxTree *tree, Aabb bounds, uint32_t item);
void box_tree_build(BoxTree *tree);
// Appends to `found` the items whose bounds overlap or touch `bounds`.
void box_tree_query(const BoxTree *tree, const Aabb *bounds, Heap *heap, Indices *found);

#endif
