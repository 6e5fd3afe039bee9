#include "sim/stage/transforms.h"

#include "base/transform.h"

// Waking a thread costs about as much as a few thousand links.
enum { BATCH_LINKS = 8192, LEAST_SHARED_BATCHES = 4 };

void transform_order_add(TransformOrder *order, Heap *heap, Link link, bool starts_tree) {
    size_t count = order->links.count;
    Indices *batches = &order->batches;
    if (count == 0 || (starts_tree && count - batches->items[batches->count - 1] >= BATCH_LINKS)) {
        array_push(heap, batches, (uint32_t)count);
    }
    array_push(heap, &order->links, link);
}

void transforms_portable(const Link *links, size_t count, TransformArrays arrays) {
    for (const Link *link = links; link < links + count; link++) {
        arrays.matrices[link->self] = transform_to_world(
            link->parent == NONE ? NULL : &arrays.matrices[link->parent],
            &arrays.locals[link->self], link->post == NONE ? NULL : &arrays.posts[link->post]);
    }
}

typedef struct Pass {
    const TransformOrder *order;
    TransformArrays arrays;
} Pass;

static void run_batch(void *context, size_t index, unsigned thread) {
    const Pass *pass = context;
    const Indices *batches = &pass->order->batches;
    size_t first = batches->items[index];
    size_t end = index + 1 < batches->count ? batches->items[index + 1] : pass->order->links.count;
    (void)thread;
    transforms_vector(pass->order->links.items + first, end - first, pass->arrays);
}

void transforms_run(const TransformOrder *order, TransformArrays arrays, Pool *pool) {
    if (pool && order->batches.count >= LEAST_SHARED_BATCHES) {
        pool_run(pool, order->batches.count, run_batch, &(Pass){order, arrays});
    } else if (order->links.count) {
        transforms_vector(order->links.items, order->links.count, arrays);
    }
}
