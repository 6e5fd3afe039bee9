// Putting an instance's or an override's keys over a prefab's object.
#ifndef BAKE_SCENE_MERGE_H
#define BAKE_SCENE_MERGE_H

#include "scene/node.h"

// Applies everything that `patch` gives to `node`, except children and overrides. `node` must be
// the caller's own copy, from node_copy.
void node_merge(Node *node, const Node *patch, Arena *arena);

#endif
