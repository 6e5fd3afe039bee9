#include "sweep_faults.h"

#include <cJSON.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/mman.h>

void *__real_malloc(size_t size);
void *__real_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size);
void __real_free(void *block);
void *__real_mmap(void *at, size_t size, int protection, int flags, int descriptor, long offset);
int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument);

static atomic_long requests, live;
static long first_failing;
static bool keeps_failing;

static bool fails(void) {
    long request = ++requests;
    bool failing =
        first_failing && (keeps_failing ? request >= first_failing : request == first_failing);
    errno = failing ? ENOMEM : errno;
    return failing;
}

static void *counted(void *block) {
    live += block != NULL;
    return block;
}

void *__wrap_malloc(size_t size) {
    return fails() ? NULL : counted(__real_malloc(size));
}

void *__wrap_calloc(size_t count, size_t size) {
    return fails() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *block, size_t size) {
    return !block ? __wrap_malloc(size) : fails() ? NULL : __real_realloc(block, size);
}

char *__wrap_strdup(const char *text) {
    char *copy = __wrap_malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

void __wrap_free(void *block) {
    live -= block != NULL;
    __real_free(block);
}

void *__wrap_mmap(void *at, size_t size, int protection, int flags, int descriptor, long offset) {
    return fails() ? MAP_FAILED : __real_mmap(at, size, protection, flags, descriptor, offset);
}

void *__wrap_mmap64(void *at, size_t size, int protection, int flags, int descriptor,
                    off_t offset) {
    return __wrap_mmap(at, size, protection, flags, descriptor, (long)offset);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *argument) {
    return fails() ? EAGAIN : __real_pthread_create(thread, attributes, start, argument);
}

// Nothing here has to outlast a power cut.
int __wrap_fsync(int descriptor) {
    (void)descriptor;
    return 0;
}

void faults_start(long failing, bool lasting) {
    cJSON_InitHooks(&(cJSON_Hooks){__wrap_malloc, __wrap_free});
    requests = live = 0;
    first_failing = failing;
    keeps_failing = lasting;
}

long faults_stop(long *leaked) {
    first_failing = 0;
    *leaked = live;
    return requests;
}
