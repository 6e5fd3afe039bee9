// World poses of objects, in double precision. Only the chain above the current object is kept, so
// visiting objects in order costs one product each and no memory.
#ifndef BAKE_SCENE_POSE_WALK_H
#define BAKE_SCENE_POSE_WALK_H

#include "scene/scene.h"

typedef struct PoseLevel {
    uint32_t index;
    const Node *node;
    Affine world;
    Quat rotation; // these two only once asked for
    Vec3 signs;    // of the product of the scales down to here: -1, 0 or 1
} PoseLevel;

// For one thread.
typedef struct PoseWalk {
    const Scene *scene;
    const Tree *tree;        // the scene's or a world's
    const uint32_t *objects; // for a world's tree: each entity's object
    uint32_t depth, rotations_known;
    PoseLevel levels[MAX_TREE_DEPTH + 1]; // one more, for an additional entity
} PoseWalk;

PoseWalk *pose_walk_create(const Scene *scene, const Tree *tree, const uint32_t *objects,
                           Heap *heap);
// Moves to any object, and returns its level, which is `levels[depth - 1]`.
const PoseLevel *pose_walk_to(PoseWalk *walk, uint32_t index);
// The current object's rotation in the world, built down the chain so that mirrors add no shear.
Quat pose_walk_rotation(PoseWalk *walk);

// For a loop that goes in order: asks for a node that it will soon need.
static inline void pose_walk_prefetch(const PoseWalk *walk, uint32_t index) {
    uint32_t ahead = MIN(index + 12, walk->tree->count - 1);
    node_prefetch(walk->scene->nodes[walk->objects ? walk->objects[ahead] : ahead]);
}

#endif
