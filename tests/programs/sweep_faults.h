// Stands between the program and the allocator, through the linker's --wrap.
#ifndef BAKE_TESTS_SWEEP_FAULTS_H
#define BAKE_TESTS_SWEEP_FAULTS_H

#include <stdbool.h>

// Starts counting, and makes this request for memory or a thread fail; the first is 1, and 0 is
// none. If `lasting`, so does every one after it.
void faults_start(long failing, bool lasting);
// Stops failing. Returns how many requests there were, and gives how many blocks were not freed.
long faults_stop(long *leaked);

#endif
