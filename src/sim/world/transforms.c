#include "sim/world/transforms.h"

// Waking a thread costs about as much as a few thousand nodes.
enum { BATCH_NODES = 8192, MIN_PARALLEL_BATCHES = 4 };

void transform_order_add(TransformOrder *order, Heap *heap, bake_transform_node node,
                         bool starts_tree) {
    assert(node.self != NONE && node.self != node.parent);
    assert(order->nodes.count > 0 || starts_tree);
    size_t count = order->nodes.count;
    Indices *batches = &order->batches;
    if (count == 0 || (starts_tree && count - batches->items[batches->count - 1] >= BATCH_NODES)) {
        array_push(heap, batches, (uint32_t)count);
    }
    array_push(heap, &order->nodes, node);
}

static void run_nodes(const bake_transform_node *nodes, size_t count, TransformArrays arrays) {
    bake_update_transforms(nodes, count, arrays.locals, arrays.posts, arrays.matrices);
}

typedef struct BatchContext {
    const TransformOrder *order;
    TransformArrays arrays;
} BatchContext;

static void run_batch(void *context, size_t index, unsigned thread) {
    const BatchContext *pass = context;
    const Indices *batches = &pass->order->batches;
    size_t first = batches->items[index];
    size_t end = index + 1 < batches->count ? batches->items[index + 1] : pass->order->nodes.count;
    (void)thread;
    run_nodes(pass->order->nodes.items + first, end - first, pass->arrays);
}

void transforms_run(const TransformOrder *order, TransformArrays arrays, Pool *pool) {
    if (pool && order->batches.count >= MIN_PARALLEL_BATCHES) {
        pool_run(pool, order->batches.count, run_batch, &(BatchContext){order, arrays});
    } else if (order->nodes.count) {
        run_nodes(order->nodes.items, order->nodes.count, arrays);
    }
}
