// Output files that are written whole or not at all. Each goes to a temporary file beside its
// target, and none is renamed until all are on disk. A stream is written directly.
#ifndef BAKE_OUTPUT_OUTPUT_H
#define BAKE_OUTPUT_OUTPUT_H

#include <stdatomic.h>

#include "base/arena.h"
#include "base/text.h"
#include "output/bulk_write.h"
#include "output/target.h"

typedef struct Outputs Outputs;

typedef struct Output {
    Outputs *set;
    const char *path;          // as given
    const char *target;        // past any symbolic link
    const char *temporary;     // null for a stream
    atomic_bool has_temporary; // which is on the disk now
    BulkWriter writer;
} Output;

struct Outputs {
    Arena arena;
    Output files[4];
    atomic_int count;
    int error; // the errno value of the first failure, after which all calls do nothing
    const char *failed_path;
};

// Whatever is not committed is discarded when `heap` ends.
Outputs *outputs_create(Heap *heap);
// "-" is standard output. A failure shows in `error` and in every write to the sink.
Sink outputs_open(Outputs *outputs, const char *path);
// Writes all of an output that outputs_open has given, while the caller goes on. The data must last
// until the outputs are committed or discarded.
void outputs_write_whole(Sink output, const void *data, size_t size);
// Syncs every file and then renames them. False, with `error` set, if anything has failed.
bool outputs_commit(Outputs *outputs);
// Ends the writing, and removes the temporary files.
void outputs_discard(Outputs *outputs);
// The same without waiting for a write, for a signal handler that then ends the program.
void outputs_remove_temporaries(Outputs *outputs);

#endif
