// The threads of one job, each with its own memory, whose diagnostics come out in the same order
// however many of them there are.
#ifndef BAKE_DIAG_CREW_H
#define BAKE_DIAG_CREW_H

#include "base/pool.h"
#include "diag/diag.h"

typedef struct Crew {
    Heap *heap;
    Pool *pool;
    Strings *strings;
    Diags *diags;
    Arena *arenas; // one a thread, in `heap`
} Crew;

// What one thread may use without a lock.
typedef struct Worker {
    unsigned thread;
    Arena *arena;
    Interner *interner;
    Diags *diags;
} Worker;

typedef void CrewTask(void *context, size_t index, Worker *worker);

Crew crew_create(Heap *heap, Pool *pool, Strings *strings, Diags *diags);
// The calling thread, outside crew_run.
Worker crew_leader(const Crew *crew);
// As pool_run. The tasks' diagnostics are added to the crew's in the order of their indices.
void crew_run(const Crew *crew, size_t count, CrewTask *task, void *context);

#endif
