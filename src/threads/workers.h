// The threads of one job, each with its own memory, whose diagnostics come out in the same order
// however many of them there are.
#ifndef BAKE_THREADS_WORKERS_H
#define BAKE_THREADS_WORKERS_H

#include "diag/diag.h"
#include "threads/pool.h"

typedef struct Workers {
    Heap *heap;
    Pool *pool;
    Strings *strings;
    Diags *diags;
    Arena *arenas; // one a thread, in `heap`
} Workers;

// What one thread may use without a lock.
typedef struct Worker {
    unsigned thread;
    Arena *arena;
    Interner *interner;
    Diags *diags;
} Worker;

typedef void WorkerTask(void *context, size_t index, Worker *worker);

Workers workers_create(Heap *heap, Pool *pool, Strings *strings, Diags *diags);
// The calling thread, outside workers_run.
Worker workers_main(const Workers *workers);
// As pool_run. The tasks' diagnostics are added to the workers' in the order of their indices.
void workers_run(const Workers *workers, size_t count, WorkerTask *task, void *context);

#endif
