#include "scene/pose_walk.h"

static const Node identity = {.rotation = {0, 0, 0, 1}};

PoseWalk *pose_walk_create(const Scene *scene, const Tree *tree, const uint32_t *objects,
                           Heap *heap) {
    PoseWalk *walk = heap_alloc(heap, sizeof *walk);
    walk->scene = scene;
    walk->tree = tree;
    walk->objects = objects;
    walk->depth = walk->rotations_known = 0;
    return walk;
}

// An additional entity has its parent's object and no pose of its own, so it gets the identity.
static const Node *node_at(const PoseWalk *walk, uint32_t index) {
    uint32_t parent = walk->tree->parents[index];
    if (!walk->objects) {
        return walk->scene->nodes[index];
    }
    bool additional = parent != NONE && walk->objects[parent] == walk->objects[index];
    return additional ? &identity : walk->scene->nodes[walk->objects[index]];
}

const PoseLevel *pose_walk_to(PoseWalk *walk, uint32_t index) {
    assert(index < walk->tree->count);
    uint32_t parent = walk->tree->parents[index];
    // Keeps the levels down to the parent. An ancestor always has a lower index than its
    // descendants.
    uint32_t depth = parent == NONE ? 0 : walk->depth;
    while (depth > 0 && walk->levels[depth - 1].index > parent) {
        depth--;
    }
    walk->depth = depth;
    if (parent != NONE && (depth == 0 || walk->levels[depth - 1].index != parent)) {
        pose_walk_to(walk, parent);
    }
    walk->rotations_known = MIN(walk->rotations_known, walk->depth);
    assert(walk->depth < COUNT_OF(walk->levels));
    PoseLevel *level = &walk->levels[walk->depth++];
    level->index = index;
    level->node = node_at(walk, index);
    Affine local = node_matrix(level->node);
    level->world = parent == NONE ? local : affine_mul(&level[-1].world, &local);
    return level;
}

static double sign_of(double number) {
    return (number > 0) - (number < 0);
}

Quat pose_walk_rotation(PoseWalk *walk) {
    assert(walk->depth > 0);
    for (; walk->rotations_known < walk->depth; walk->rotations_known++) {
        PoseLevel *level = &walk->levels[walk->rotations_known];
        bool at_top = walk->rotations_known == 0;
        Vec3 above = at_top ? (Vec3){1, 1, 1} : level[-1].signs;
        Vec3 d = {above.x < 0 ? -1 : 1, above.y < 0 ? -1 : 1, above.z < 0 ? -1 : 1};
        Quat own = level->node->rotation;
        // The node's rotation R as seen through the mirrors above it: D R D, where D = diag(d).
        Quat mirrored = {own.x * d.y * d.z, own.y * d.x * d.z, own.z * d.x * d.y, own.w};
        level->rotation = quat_normalize(at_top ? own : quat_mul(level[-1].rotation, mirrored));
        Vec3 scale = node_scale(level->node);
        level->signs = (Vec3){above.x * sign_of(scale.x), above.y * sign_of(scale.y),
                              above.z * sign_of(scale.z)};
    }
    return walk->levels[walk->depth - 1].rotation;
}
