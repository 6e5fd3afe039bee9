#ifndef BAKE_BASE_CLOCK_H
#define BAKE_BASE_CLOCK_H

#include <time.h>

// Seconds since some fixed moment. For timings and progress; never for an output file.
static inline double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
