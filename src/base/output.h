// Output files that are written whole or not at all. Each goes to a temporary file beside its
// target, and none is renamed until all are on disk. Devices and pipes are written directly.
#ifndef BAKE_BASE_OUTPUT_H
#define BAKE_BASE_OUTPUT_H

#include <signal.h>

#include "base/arena.h"
#include "base/bulk_write.h"
#include "base/text.h"

typedef struct Outputs Outputs;

typedef struct Output {
    Outputs *set;
    const char *path;      // as given
    const char *target;    // past any symbolic link
    const char *temporary; // null if written directly
    volatile sig_atomic_t staged;
    BulkWriter writer;
} Output;

struct Outputs {
    Arena arena;
    Output files[4];
    volatile sig_atomic_t count;
    int error; // the errno value of the first failure, after which all calls do nothing
    const char *failed_path;
};

// Whatever is not committed is discarded when `heap` ends.
Outputs *outputs_create(Heap *heap);
// "-" is standard output. A failure shows in `error` and in every write to the sink.
Sink outputs_open(Outputs *outputs, const char *path);
// Syncs every file and then renames them. False, with `error` set, if anything has failed.
bool outputs_commit(Outputs *outputs);
// Removes the temporary files. Safe in a signal handler.
void outputs_discard(Outputs *outputs);

// Whether `path` is standard output, a device or a pipe.
bool output_is_stream(const char *path);

#endif
