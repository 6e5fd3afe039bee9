// Threads and their locks.
#include <assert.h>
#include <process.h>

#include "os/windows/win32.h"

static_assert(sizeof(SRWLOCK) <= sizeof(OsMutex), "OsMutex is too small");
static_assert(sizeof(CONDITION_VARIABLE) <= sizeof(OsCondition), "OsCondition is too small");
static_assert(sizeof(HANDLE) <= sizeof((OsThread){0}.storage), "OsThread is too small");

void os_mutex_create(OsMutex *mutex) {
    InitializeSRWLock((void *)mutex->storage);
}

// Neither a lock nor a condition holds anything of the system's.
void os_mutex_destroy(OsMutex *mutex) {
    (void)mutex;
}

void os_lock(OsMutex *mutex) {
    AcquireSRWLockExclusive((void *)mutex->storage);
}

void os_unlock(OsMutex *mutex) {
    ReleaseSRWLockExclusive((void *)mutex->storage);
}

void os_condition_create(OsCondition *condition) {
    InitializeConditionVariable((void *)condition->storage);
}

void os_condition_destroy(OsCondition *condition) {
    (void)condition;
}

void os_condition_wait(OsCondition *condition, OsMutex *mutex) {
    SleepConditionVariableSRW((void *)condition->storage, (void *)mutex->storage, INFINITE, 0);
}

void os_condition_wake_all(OsCondition *condition) {
    WakeAllConditionVariable((void *)condition->storage);
}

static unsigned __stdcall run_thread(void *argument) {
    const OsThread *thread = argument;
    thread->run(thread->context);
    return 0;
}

int os_thread_start(OsThread *thread, size_t stack_size) {
    uintptr_t handle = _beginthreadex(NULL, (unsigned)stack_size, run_thread, thread,
                                      STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    memcpy(thread->storage, &handle, sizeof handle);
    return handle ? 0 : errno;
}

void os_thread_join(OsThread *thread) {
    HANDLE handle = NULL;
    memcpy(&handle, thread->storage, sizeof handle);
    WaitForSingleObject(handle, INFINITE);
    CloseHandle(handle);
}

void os_thread_yield(void) {
    SwitchToThread();
}

unsigned os_core_count(void) {
    DWORD_PTR allowed = 0;
    GetProcessAffinityMask(GetCurrentProcess(), &allowed, &(DWORD_PTR){0});
    // The mask is empty for a process that spans several groups of 64 cores.
    return allowed ? (unsigned)__builtin_popcountll(allowed)
                   : GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}
