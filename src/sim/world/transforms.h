// The transform system: bake_update_transforms, in batches that threads can share. It knows
// nothing of entities.
#ifndef BAKE_SIM_WORLD_TRANSFORMS_H
#define BAKE_SIM_WORLD_TRANSFORMS_H

#include "bake/runtime.h"
#include "base/array.h"
#include "threads/pool.h"

typedef struct TransformArrays {
    const bake_local_transform *locals;
    const bake_matrix *posts;
    bake_matrix *matrices;
} TransformArrays;

// The matrices to compute, parents first. All zeros is an empty order.
typedef struct TransformOrder {
    ARRAY(bake_transform_node) nodes;
    Indices batches; // the first node of each; no batch reads a matrix that another writes
} TransformOrder;

// Appends a node. `starts_tree` says that neither this node nor a later one depends on an earlier
// one, so a new batch may start here.
void transform_order_add(TransformOrder *order, Heap *heap, bake_transform_node node,
                         bool starts_tree);
// Computes every matrix. It uses the pool, which may be null, if there are enough batches.
void transforms_run(const TransformOrder *order, TransformArrays arrays, Pool *pool);

#endif
