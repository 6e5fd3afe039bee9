// Ending on a signal without leaving a temporary file.
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cli/cli.h"

static _Atomic(Outputs *) pending;

static void discard_pending(void) {
    Outputs *outputs = pending;
    if (outputs) {
        outputs_discard(outputs);
    }
}

static void end_by_signal(int number) {
    discard_pending();
    signal(number, SIG_DFL);
    raise(number);
}

static void end_by_lost_input(int number) {
    static const char message[] =
        "bake: error: an input was cut short while it was being read [cannot-read]\n";
    (void)number;
    discard_pending();
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    _exit(STATUS_SYSTEM);
}

void signals_start(void) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU};
    struct sigaction action = {.sa_handler = end_by_signal};
    sigfillset(&action.sa_mask);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction before;
        if (sigaction(fatal[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) { // nohup
            sigaction(fatal[i], &action, NULL);
        }
    }
    action.sa_handler = end_by_lost_input;
    sigaction(SIGBUS, &action, NULL);
    // These two then show as failed writes.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static void forget(void *outputs) {
    outputs_discard(outputs);
    Outputs *expected = outputs;
    atomic_compare_exchange_strong(&pending, &expected, NULL);
}

Outputs *guarded_outputs(Heap *heap) {
    Outputs *outputs = outputs_create(heap);
    heap_defer(heap, forget, outputs);
    pending = outputs;
    return outputs;
}
