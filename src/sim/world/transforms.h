// The transform system: one pass over flat arrays, parents first. It knows nothing of entities.
#ifndef BAKE_SIM_WORLD_TRANSFORMS_H
#define BAKE_SIM_WORLD_TRANSFORMS_H

#include "bake/blob.h"
#include "base/array.h"
#include "threads/pool.h"

// One matrix to compute.
typedef struct TransformNode {
    uint32_t self;   // in `locals` and `matrices`
    uint32_t parent; // in `matrices`, or NONE
    uint32_t post;   // in `posts`, or NONE
} TransformNode;

typedef struct TransformArrays {
    const bake_local_transform *locals;
    const bake_matrix *posts;
    bake_matrix *matrices;
} TransformArrays;

// The matrices to compute, parents first. All zeros is an empty order.
typedef struct TransformOrder {
    ARRAY(TransformNode) nodes;
    Indices batches; // the first node of each; no batch reads a matrix that another writes
} TransformOrder;

// Appends a node. `starts_tree` says that neither this node nor a later one depends on an earlier
// one, so a new batch may start here.
void transform_order_add(TransformOrder *order, Heap *heap, TransformNode node, bool starts_tree);
// Computes every matrix. It uses the pool, which may be null, if there are enough batches.
void transforms_run(const TransformOrder *order, TransformArrays arrays, Pool *pool);

// The kernels, which give the same bits. Without vector instructions they are the same code.
void transforms_portable(const TransformNode *nodes, size_t count, TransformArrays arrays);
void transforms_vector(const TransformNode *nodes, size_t count, TransformArrays arrays);

#endif
