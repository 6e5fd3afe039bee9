// Clocks.
#include "os/windows/win32.h"

#define NANOSECONDS_PER_TICK 100
#define TICKS_BEFORE_1970 UINT64_C(116444736000000000)

static int64_t ticks_of(FILETIME time) {
    return (int64_t)((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime);
}

// It wraps, rather than overflows, for a file that is dated centuries away.
int64_t file_time_of(int64_t ticks) {
    return (int64_t)(((uint64_t)ticks - TICKS_BEFORE_1970) * NANOSECONDS_PER_TICK);
}

double os_seconds(void) {
    LARGE_INTEGER count;
    LARGE_INTEGER frequency;
    QueryPerformanceCounter(&count);
    QueryPerformanceFrequency(&frequency);
    return (double)count.QuadPart / (double)frequency.QuadPart;
}

double os_thread_seconds(void) {
    FILETIME unused;
    FILETIME kernel;
    FILETIME user;
    GetThreadTimes(GetCurrentThread(), &unused, &unused, &kernel, &user);
    return (double)(ticks_of(kernel) + ticks_of(user)) * NANOSECONDS_PER_TICK * 1e-9;
}

int64_t os_file_time(void) {
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return file_time_of(ticks_of(now));
}

void os_sleep(int64_t nanoseconds) {
    enum { PER_MILLISECOND = 1000000 };
    Sleep((DWORD)((nanoseconds + PER_MILLISECOND - 1) / PER_MILLISECOND));
}
