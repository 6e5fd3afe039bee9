// Putting an instance's or an override's keys over a prefab's object.
#ifndef BAKE_SCENE_MERGE_H
#define BAKE_SCENE_MERGE_H

#include "scene/node.h"

// Changes `node`, a fresh copy, by all that `patch` gives except its children and overrides.
void node_merge(Node *node, const Node *patch, Arena *arena);

#endif
