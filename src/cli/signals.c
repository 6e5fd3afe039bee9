// Ending on a signal without leaving a temporary file.
#include <stdatomic.h>

#include "cli/cli.h"

static _Atomic(Outputs *) pending;

static void discard_pending(void) {
    Outputs *outputs = pending;
    if (outputs) {
        outputs_remove_temporaries(outputs);
    }
}

void signals_start(void) {
    os_start_program((OsExitHandling){
        .clean_up = discard_pending,
        .lost_input_message =
            "bake: error: an input was cut short while it was being read [cannot-read]\n",
        .lost_input_status = STATUS_SYSTEM});
}

static void discard_and_forget(void *outputs) {
    outputs_discard(outputs);
    Outputs *expected = outputs;
    atomic_compare_exchange_strong(&pending, &expected, NULL);
}

// Their memory is about to go, so a handler on another thread must not be using it.
static void stop_guarding(void *outputs) {
    os_run_uninterrupted(discard_and_forget, outputs);
}

Outputs *guarded_outputs(Heap *heap) {
    Outputs *outputs = outputs_create(heap);
    heap_defer(heap, stop_guarding, outputs);
    pending = outputs;
    return outputs;
}
