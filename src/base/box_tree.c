#include "base/box_tree.h"

// Deeper than this, a list of leaves is cut in half wherever they lie, which bounds the recursion.
enum { MAX_SPATIAL_SPLITS = 48 };

Aabb aabb_around(Vec3 center, const Mat3 *axes, Vec3 half, double margin) {
    Vec3 x = vec3_scale(axes->x, half.x);
    Vec3 y = vec3_scale(axes->y, half.y);
    Vec3 z = vec3_scale(axes->z, half.z);
    Vec3 reach = {fabs(x.x) + fabs(y.x) + fabs(z.x) + margin,
                  fabs(x.y) + fabs(y.y) + fabs(z.y) + margin,
                  fabs(x.z) + fabs(y.z) + fabs(z.z) + margin};
    return (Aabb){{center.x - reach.x, center.y - reach.y, center.z - reach.z},
                  {center.x + reach.x, center.y + reach.y, center.z + reach.z}};
}

Aabb aabb_between(Vec3 a, Vec3 b, double margin) {
    return aabb_around(vec3_scale(vec3_add(a, b), 0.5), &MAT3_IDENTITY,
                       vec3_scale(vec3_sub(a, b), 0.5), margin);
}

void aabb_include(Aabb *bounds, const Aabb *other) {
    for (size_t axis = 0; axis < 3; axis++) {
        bounds->min[axis] = MIN(bounds->min[axis], other->min[axis]);
        bounds->max[axis] = MAX(bounds->max[axis], other->max[axis]);
    }
}

bool aabb_overlap(const Aabb *a, const Aabb *b) {
    return a->min[0] <= b->max[0] && b->min[0] <= a->max[0] && a->min[1] <= b->max[1] &&
           b->min[1] <= a->max[1] && a->min[2] <= b->max[2] && b->min[2] <= a->max[2];
}

void box_tree_clear(BoxTree *tree) {
    tree->leaves.count = tree->nodes.count = 0;
}

void box_tree_add(BoxTree *tree, Aabb bounds, uint32_t item) {
    assert(item != NONE);
    for (size_t axis = 0; axis < 3; axis++) {
        if (!isfinite(bounds.min[axis] + bounds.max[axis])) {
            return;
        }
    }
    array_push(tree->heap, &tree->leaves, (BoxNode){.bounds = bounds, .item = item});
}

static double middle(const Aabb *bounds, size_t axis) {
    return (bounds->min[axis] + bounds->max[axis]) / 2;
}

// Reorders the leaves about the middle of the axis on which their centres spread widest. Returns
// how many lie below that middle.
static size_t partition(BoxNode *leaves, size_t count) {
    Aabb spread = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            spread.min[axis] = MIN(spread.min[axis], middle(&leaves[i].bounds, axis));
            spread.max[axis] = MAX(spread.max[axis], middle(&leaves[i].bounds, axis));
        }
    }
    size_t widest = 0;
    for (size_t axis = 1; axis < 3; axis++) {
        if (spread.max[axis] - spread.min[axis] > spread.max[widest] - spread.min[widest]) {
            widest = axis;
        }
    }
    size_t before = 0;
    for (size_t i = 0; i < count; i++) {
        if (middle(&leaves[i].bounds, widest) < middle(&spread, widest)) {
            BoxNode leaf = leaves[i];
            leaves[i] = leaves[before];
            leaves[before++] = leaf;
        }
    }
    return before;
}

static void build(BoxTree *tree, BoxNode *leaves, size_t count, unsigned depth) {
    assert(count > 0);
    BoxNode *node = &tree->nodes.items[tree->nodes.count++];
    *node = leaves[0];
    if (count > 1) {
        size_t before = depth < MAX_SPATIAL_SPLITS ? partition(leaves, count) : 0;
        if (before == 0 || before == count) {
            before = count / 2;
        }
        build(tree, leaves, before, depth + 1);
        build(tree, leaves + before, count - before, depth + 1);
        node->item = NONE;
        const BoxNode *left = node + 1;
        const BoxNode *right = &tree->nodes.items[left->end];
        node->bounds = left->bounds;
        aabb_include(&node->bounds, &right->bounds);
    }
    node->end = (uint32_t)tree->nodes.count;
}

void box_tree_build(BoxTree *tree) {
    assert(tree->nodes.count == 0);
    if (tree->leaves.count) {
        array_reserve(tree->heap, &tree->nodes, 2 * tree->leaves.count);
        build(tree, tree->leaves.items, tree->leaves.count, 0);
    }
}

void box_tree_query(const BoxTree *tree, const Aabb *bounds, Heap *heap, Indices *found) {
    assert(tree->nodes.count >= tree->leaves.count); // the tree has been built
    for (size_t i = 0; i < tree->nodes.count;) {
        const BoxNode *node = &tree->nodes.items[i];
        bool touches = aabb_overlap(&node->bounds, bounds);
        if (touches && node->item != NONE) {
            array_push(heap, found, node->item);
        }
        i = touches ? i + 1 : node->end;
    }
}
