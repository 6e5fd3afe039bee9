// Threads for loops whose steps are independent.
#ifndef BAKE_THREADS_POOL_H
#define BAKE_THREADS_POOL_H

#include "base/heap.h"

#define MAX_THREADS 256

typedef struct Pool Pool;

// `thread` is below pool_size, and no two running tasks share one. The caller is thread 0.
typedef void Task(void *context, size_t index, unsigned thread);

// 0 threads means one for each core. They start on first use, and end with the heap.
Pool *pool_create(Heap *heap, unsigned thread_count);
unsigned pool_size(const Pool *pool);
// Runs `task` for each index below `count`, starting them in order, and waits for all. If memory
// runs out in one, it unwinds the caller. A task must not call this on the same pool,
// unless `count` is 1: a single task always runs on the calling thread, as thread 0.
void pool_run(Pool *pool, size_t count, Task *task, void *context);

// Has the threads fault in the huge pages of a large new block, one thread to a page. If that were
// left to first use, two threads that reached a page together would both clear it.
void pool_touch(Pool *pool, void *block, size_t size);

#endif
