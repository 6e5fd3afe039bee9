// Sleeping until an input has been saved.
#ifndef BAKE_WATCH_WAIT_H
#define BAKE_WATCH_WAIT_H

#include "watch/live.h"

typedef struct Waiter Waiter;

// It lasts as long as `heap`.
Waiter *waiter_create(Heap *heap);
// Between passes. Returns once the inputs have changed by `enough` or more.
void waiter_wait(Waiter *waiter, Live *live, InputChange enough);

#endif
