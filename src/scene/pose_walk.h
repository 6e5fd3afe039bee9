// World poses of objects, in double precision. Only the poses of the current object and its
// ancestors are kept, so a visit to every object in order costs one matrix product each and no more
// memory.
#ifndef BAKE_SCENE_POSE_WALK_H
#define BAKE_SCENE_POSE_WALK_H

#include "scene/scene.h"

// The current object or one of its ancestors.
typedef struct PoseLevel {
    uint32_t index;
    const Node *node;
    Affine world;
    // `rotation` and `signs` are valid only after pose_walk_rotation.
    Quat rotation;
    Vec3 signs; // of the product of the scales down to here: -1, 0 or 1
} PoseLevel;

// A position in a tree. Each thread needs its own.
typedef struct PoseWalk {
    const Scene *scene;
    const Tree *tree;                     // the scene's or a world's
    const uint32_t *objects;              // for a world's tree: each entity's object
    uint32_t depth;                       // how many levels are in use
    uint32_t rotations_known;             // how many of those have a valid `rotation`
    PoseLevel levels[MAX_TREE_DEPTH + 1]; // one more, for an additional entity
} PoseWalk;

PoseWalk *pose_walk_create(const Scene *scene, const Tree *tree, const uint32_t *objects,
                           Heap *heap);
// Moves to any object, and returns its level, which is `levels[depth - 1]`.
const PoseLevel *pose_walk_to(PoseWalk *walk, uint32_t index);
// The current object's rotation in the world. It is composed from the rotations of the ancestors,
// and not taken from the matrix, so that mirrors add no shear.
Quat pose_walk_rotation(PoseWalk *walk);

// Prefetches a node that a loop which is at `index`, and goes in order, will soon need.
static inline void pose_walk_prefetch(const PoseWalk *walk, uint32_t index) {
    uint32_t ahead = MIN(index + 12, walk->tree->count - 1);
    node_prefetch(walk->scene->nodes[walk->objects ? walk->objects[ahead] : ahead]);
}

#endif
