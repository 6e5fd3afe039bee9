#include "sim/box_tree.h"

// Below this depth, lists are cut in half whatever their shape.
enum { MOST_SPATIAL_SPLITS = 48 };

Bounds bounds_around(Vec3 center, const Mat3 *axes, Vec3 half, double margin) {
    Vec3 x = vec3_scale(axes->x, half.x);
    Vec3 y = vec3_scale(axes->y, half.y);
    Vec3 z = vec3_scale(axes->z, half.z);
    Vec3 reach = {fabs(x.x) + fabs(y.x) + fabs(z.x) + margin,
                  fabs(x.y) + fabs(y.y) + fabs(z.y) + margin,
                  fabs(x.z) + fabs(y.z) + fabs(z.z) + margin};
    return (Bounds){{center.x - reach.x, center.y - reach.y, center.z - reach.z},
                    {center.x + reach.x, center.y + reach.y, center.z + reach.z}};
}

void bounds_include(Bounds *bounds, const Bounds *other) {
    for (size_t axis = 0; axis < 3; axis++) {
        bounds->least[axis] = MIN(bounds->least[axis], other->least[axis]);
        bounds->most[axis] = MAX(bounds->most[axis], other->most[axis]);
    }
}

static bool bounds_touch(const Bounds *a, const Bounds *b) {
    return a->least[0] <= b->most[0] && b->least[0] <= a->most[0] && a->least[1] <= b->most[1] &&
           b->least[1] <= a->most[1] && a->least[2] <= b->most[2] && b->least[2] <= a->most[2];
}

void box_tree_clear(BoxTree *tree) {
    tree->leaves.count = tree->nodes.count = 0;
}

void box_tree_add(BoxTree *tree, Bounds bounds, uint32_t item) {
    for (size_t axis = 0; axis < 3; axis++) {
        if (!isfinite(bounds.least[axis] + bounds.most[axis])) {
            return;
        }
    }
    array_push(tree->heap, &tree->leaves, (BoxNode){bounds, item, 0});
}

static double middle(const Bounds *bounds, size_t axis) {
    return (bounds->least[axis] + bounds->most[axis]) / 2;
}

// Parts the leaves across the widest spread of their centres, and returns how many come first.
static size_t partition(BoxNode *leaves, size_t count) {
    Bounds spread = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t i = 0; i < count; i++) {
        for (size_t axis = 0; axis < 3; axis++) {
            spread.least[axis] = MIN(spread.least[axis], middle(&leaves[i].bounds, axis));
            spread.most[axis] = MAX(spread.most[axis], middle(&leaves[i].bounds, axis));
        }
    }
    size_t widest = 0;
    for (size_t axis = 1; axis < 3; axis++) {
        if (spread.most[axis] - spread.least[axis] > spread.most[widest] - spread.least[widest]) {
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
    BoxNode *node = &tree->nodes.items[tree->nodes.count++];
    *node = leaves[0];
    if (count > 1) {
        size_t before = depth < MOST_SPATIAL_SPLITS ? partition(leaves, count) : 0;
        before = before == 0 || before == count ? count / 2 : before;
        build(tree, leaves, before, depth + 1);
        build(tree, leaves + before, count - before, depth + 1);
        node->item = NONE;
        node->bounds = node[1].bounds;
        bounds_include(&node->bounds, &tree->nodes.items[node[1].end].bounds);
    }
    node->end = (uint32_t)tree->nodes.count;
}

void box_tree_build(BoxTree *tree) {
    if (tree->leaves.count) {
        array_reserve(tree->heap, &tree->nodes, 2 * tree->leaves.count);
        build(tree, tree->leaves.items, tree->leaves.count, 0);
    }
}

void box_tree_query(const BoxTree *tree, const Bounds *bounds, Indices *found) {
    for (size_t i = 0; i < tree->nodes.count;) {
        const BoxNode *node = &tree->nodes.items[i];
        bool touches = bounds_touch(&node->bounds, bounds);
        if (touches && node->item != NONE) {
            array_push(tree->heap, found, node->item);
        }
        i = touches ? i + 1 : node->end;
    }
}
