#include "threads/workers.h"

typedef struct Round {
    const Workers *workers;
    WorkerTask *task;
    void *context;
    Diags *diags; // one for each task
} Round;

Workers workers_create(Heap *heap, Pool *pool, Strings *strings, Diags *diags) {
    return (Workers){heap, pool, strings, diags, arenas_create(heap, pool_size(pool))};
}

Worker workers_main(const Workers *workers) {
    return (Worker){0, &workers->arenas[0], strings_interner(workers->strings, 0), workers->diags};
}

static void run_task(void *context, size_t index, unsigned thread) {
    const Round *round = context;
    Diags diags = {.arena = &round->workers->arenas[thread]};
    Worker worker = {thread, diags.arena, strings_interner(round->workers->strings, thread),
                     &diags};
    round->task(round->context, index, &worker);
    round->diags[index] = diags;
}

void workers_run(const Workers *workers, size_t count, WorkerTask *task, void *context) {
    Round round = {workers, task, context, HEAP_NEW(workers->heap, Diags, count)};
    pool_run(workers->pool, count, run_task, &round);
    for (size_t i = 0; i < count; i++) {
        diags_move(workers->diags, &round.diags[i]);
    }
    heap_free(workers->heap, round.diags);
}
