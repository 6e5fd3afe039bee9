// The transform system: one pass over flat arrays, parents first. It knows nothing of entities.
#ifndef BAKE_SIM_STAGE_TRANSFORMS_H
#define BAKE_SIM_STAGE_TRANSFORMS_H

#include "bake/blob.h"
#include "base/array.h"
#include "threads/pool.h"

// One matrix to compute.
typedef struct Link {
    uint32_t self;   // in `locals` and `matrices`
    uint32_t parent; // in `matrices`, or NONE
    uint32_t post;   // in `posts`, or NONE
} Link;

typedef struct TransformArrays {
    const bake_local_transform *locals;
    const bake_matrix *posts;
    bake_matrix *matrices;
} TransformArrays;

// What moves, in the order of computing it. All zeros is empty.
typedef struct TransformOrder {
    ARRAY(Link) links;
    Indices batches; // where each starts; none reads a matrix that another writes
} TransformOrder;

// `starts_tree` says that neither this link nor a later one depends on an earlier one.
void transform_order_add(TransformOrder *order, Heap *heap, Link link, bool starts_tree);
// Uses the pool, which may be null, if there is enough to share out.
void transforms_run(const TransformOrder *order, TransformArrays arrays, Pool *pool);

// The kernels, which give the same bits. Without vector instructions they are the same code.
void transforms_portable(const Link *links, size_t count, TransformArrays arrays);
void transforms_vector(const Link *links, size_t count, TransformArrays arrays);

#endif
