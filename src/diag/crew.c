#include "diag/crew.h"

typedef struct Round {
    const Crew *crew;
    CrewTask *task;
    void *context;
    Diags *diags; // one for each task
} Round;

Crew crew_create(Heap *heap, Pool *pool, Strings *strings, Diags *diags) {
    return (Crew){heap, pool, strings, diags, arenas_create(heap, pool_size(pool))};
}

Worker crew_leader(const Crew *crew) {
    return (Worker){0, &crew->arenas[0], strings_interner(crew->strings, 0), crew->diags};
}

static void run_task(void *context, size_t index, unsigned thread) {
    const Round *round = context;
    Diags diags = {.arena = &round->crew->arenas[thread]};
    Worker worker = {thread, diags.arena, strings_interner(round->crew->strings, thread), &diags};
    round->task(round->context, index, &worker);
    round->diags[index] = diags;
}

void crew_run(const Crew *crew, size_t count, CrewTask *task, void *context) {
    Round round = {crew, task, context, HEAP_NEW(crew->heap, Diags, count)};
    pool_run(crew->pool, count, run_task, &round);
    for (size_t i = 0; i < count; i++) {
        diags_move(crew->diags, &round.diags[i]);
    }
    heap_free(crew->heap, round.diags);
}
