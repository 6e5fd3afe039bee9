#include "threads/pool.h"

#include <stdatomic.h>

#include "os/os.h"

// Enough for the recursion that the depth limits allow, under a sanitizer too.
#define STACK_SIZE ((size_t)8 << 20)

typedef struct Member {
    Pool *pool;
    unsigned thread;
    uint64_t round; // the last call of pool_run that it took part in
    OsThread handle;
} Member;

struct Pool {
    OsMutex lock;
    OsCondition work_posted, work_done;
    Member *members;
    unsigned size, started, busy;
    uint64_t round;
    bool open; // threads may still join this round
    bool stopping;

    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool out_of_memory;
};

static void run_tasks(void *context) {
    const Member *member = context;
    Pool *pool = member->pool;
    for (size_t index; !pool->out_of_memory && (index = pool->next++) < pool->count;) {
        pool->task(pool->context, index, member->thread);
    }
}

static void run_tasks_guarded(Member *member) {
    if (!heap_guard(run_tasks, member)) {
        member->pool->out_of_memory = true;
    }
}

static void serve(void *context) {
    Member *member = context;
    Pool *pool = member->pool;
    os_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->open || member->round == pool->round) {
            os_condition_wait(&pool->work_posted, &pool->lock);
            continue;
        }
        member->round = pool->round;
        pool->busy++;
        os_unlock(&pool->lock);
        run_tasks_guarded(member);
        os_lock(&pool->lock);
        if (--pool->busy == 0) {
            os_condition_wake_all(&pool->work_done);
        }
    }
    os_unlock(&pool->lock);
}

// A thread that cannot start is done without: the others take its tasks.
static void start_threads(Pool *pool, size_t wanted) {
    for (; pool->started < wanted; pool->started++) {
        Member *member = &pool->members[pool->started];
        member->handle = (OsThread){.run = serve, .context = member};
        if (os_thread_start(&member->handle, STACK_SIZE) != 0) {
            break;
        }
    }
}

static void stop_threads(void *context) {
    Pool *pool = context;
    os_lock(&pool->lock);
    pool->stopping = true;
    os_condition_wake_all(&pool->work_posted);
    os_unlock(&pool->lock);
    for (unsigned i = 1; i < pool->started; i++) {
        os_thread_join(&pool->members[i].handle);
    }
    os_condition_destroy(&pool->work_posted);
    os_condition_destroy(&pool->work_done);
    os_mutex_destroy(&pool->lock);
}

Pool *pool_create(Heap *heap, unsigned thread_count) {
    unsigned wanted = thread_count ? thread_count : os_core_count();
    Pool *pool = HEAP_NEW(heap, Pool, 1);
    pool->size = MIN(wanted, MAX_THREADS);
    pool->started = 1;
    pool->members = HEAP_NEW(heap, Member, pool->size);
    for (unsigned i = 0; i < pool->size; i++) {
        pool->members[i] = (Member){.pool = pool, .thread = i};
    }
    os_mutex_create(&pool->lock);
    os_condition_create(&pool->work_posted);
    os_condition_create(&pool->work_done);
    heap_defer(heap, stop_threads, pool);
    return pool;
}

unsigned pool_size(const Pool *pool) {
    return pool->size;
}

void pool_run(Pool *pool, size_t count, Task *task, void *context) {
    if (count < 2 || pool->size == 1) {
        for (size_t index = 0; index < count; index++) {
            task(context, index, 0);
        }
        return;
    }
    start_threads(pool, MIN(count, pool->size));
    os_lock(&pool->lock);
    assert(!pool->open); // a task has called pool_run on its own pool
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    pool->out_of_memory = false;
    pool->round++;
    pool->open = true;
    os_condition_wake_all(&pool->work_posted);
    os_unlock(&pool->lock);

    run_tasks_guarded(&pool->members[0]);

    // Closing the round spares a wait for threads that have not even woken.
    os_lock(&pool->lock);
    pool->open = false;
    while (pool->busy) {
        os_condition_wait(&pool->work_done, &pool->lock);
    }
    os_unlock(&pool->lock);
    if (pool->out_of_memory) {
        heap_exhausted();
    }
}

static void touch_page(void *block, size_t index, unsigned thread) {
    (void)thread;
    ((volatile char *)block)[index * HUGE_PAGE_SIZE] = 0;
}

void pool_touch(Pool *pool, void *block, size_t size) {
    pool_run(pool, size / HUGE_PAGE_SIZE, touch_page, block);
}
