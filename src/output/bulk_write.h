// Writing a file from start to end. Once a file is large, it goes straight to the disk: it must be
// synced anyway, and filling the page cache on the way would cost more than the writing does. A
// thread of its own then waits for the disk, so that the cores can go on making what comes next.
#ifndef BAKE_OUTPUT_BULK_WRITE_H
#define BAKE_OUTPUT_BULK_WRITE_H

#include "base/heap.h"
#include "os/os.h"

// The write that a BulkWriter's thread has in hand.
typedef struct BackgroundWrite {
    OsThread thread;
    bool is_running;
    const char *data;
    size_t size;
    int error;
} BackgroundWrite;

// Start with `heap`, `file` and `may_go_direct` set.
typedef struct BulkWriter {
    Heap *heap;
    OsFile file;
    bool may_go_direct; // it is a new regular file
    bool direct;
    uint64_t written; // counted only until `direct` is set
    // Aligned, as direct writes need. The first is filled while the second is written.
    char *buffers[2];
    size_t buffered;
    BackgroundWrite background;
} BulkWriter;

// Each returns 0 or an errno value, which may be that of an earlier write.

int bulk_write(BulkWriter *writer, const void *data, size_t size);
// Writes a whole file, perhaps in the background. The data must last until bulk_finish or
// bulk_wait.
int bulk_write_whole(BulkWriter *writer, const void *data, size_t size);
int bulk_finish(BulkWriter *writer);
// Waits until nothing is being written. Call it before closing a file that was not finished.
int bulk_wait(BulkWriter *writer);

#endif
