#include "threads/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/pages.h"

// Enough for the recursion that the depth limits allow, under a sanitizer too.
#define STACK_SIZE ((size_t)8 << 20)

typedef struct Member {
    Pool *pool;
    unsigned thread;
    uint64_t round; // the last one it took part in
    pthread_t handle;
} Member;

struct Pool {
    pthread_mutex_t lock;
    pthread_cond_t work_posted, work_done;
    Member *members;
    unsigned size, started, busy;
    uint64_t round;
    bool open, stopping;

    Task *task;
    void *context;
    size_t count;
    atomic_size_t next;
    atomic_bool exhausted;
};

static void take_tasks(void *context) {
    const Member *member = context;
    Pool *pool = member->pool;
    for (size_t index; !pool->exhausted && (index = pool->next++) < pool->count;) {
        pool->task(pool->context, index, member->thread);
    }
}

static void take_part(Member *member) {
    if (!heap_guard(take_tasks, member)) {
        member->pool->exhausted = true;
    }
}

static void *serve(void *context) {
    Member *member = context;
    Pool *pool = member->pool;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopping) {
        if (!pool->open || member->round == pool->round) {
            pthread_cond_wait(&pool->work_posted, &pool->lock);
            continue;
        }
        member->round = pool->round;
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        take_part(member);
        pthread_mutex_lock(&pool->lock);
        if (--pool->busy == 0) {
            pthread_cond_signal(&pool->work_done);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

// A thread that cannot start is done without. Signals stay with the program's own threads.
static void start_threads(Pool *pool, size_t wanted) {
    pthread_attr_t attributes;
    if (pool->started >= wanted || pthread_attr_init(&attributes) != 0) {
        return;
    }
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    sigdelset(&all, SIGBUS);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    for (; pool->started < wanted; pool->started++) {
        Member *member = &pool->members[pool->started];
        if (pthread_create(&member->handle, &attributes, serve, member) != 0) {
            break;
        }
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

static void stop_threads(void *context) {
    Pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
    for (unsigned i = 1; i < pool->started; i++) {
        pthread_join(pool->members[i].handle, NULL);
    }
    pthread_cond_destroy(&pool->work_posted);
    pthread_cond_destroy(&pool->work_done);
    pthread_mutex_destroy(&pool->lock);
}

static unsigned core_count(void) {
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (unsigned)CPU_COUNT(&allowed);
    }
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

Pool *pool_create(Heap *heap, unsigned thread_count) {
    unsigned wanted = thread_count ? thread_count : core_count();
    Pool *pool = HEAP_NEW(heap, Pool, 1);
    pool->size = MIN(wanted, MAX_THREADS);
    pool->started = 1;
    pool->members = HEAP_NEW(heap, Member, pool->size);
    for (unsigned i = 0; i < pool->size; i++) {
        pool->members[i] = (Member){.pool = pool, .thread = i};
    }
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->work_posted, NULL);
    pthread_cond_init(&pool->work_done, NULL);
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
    pthread_mutex_lock(&pool->lock);
    pool->task = task;
    pool->context = context;
    pool->count = count;
    pool->next = 0;
    pool->exhausted = false;
    pool->round++;
    pool->open = true;
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);

    take_part(&pool->members[0]);

    // Closing the round spares a wait for threads that have not even woken.
    pthread_mutex_lock(&pool->lock);
    pool->open = false;
    while (pool->busy) {
        pthread_cond_wait(&pool->work_done, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    if (pool->exhausted) {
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
