// Writing a file from start to end. Once a file is large, it goes straight to the disk: it must be
// synced anyway, and filling the page cache on the way would cost more than the writing does.
#ifndef BAKE_BASE_BULK_WRITE_H
#define BAKE_BASE_BULK_WRITE_H

#include "base/heap.h"

// Start with `heap`, `descriptor` and `may_go_direct` set.
typedef struct BulkWriter {
    Heap *heap;
    int descriptor;
    bool may_go_direct; // it is a new regular file
    bool direct;
    uint64_t written;
    char *buffer; // direct writes need aligned memory
    size_t buffered;
} BulkWriter;

// Both are false, with errno set, on a failure.
bool bulk_write(BulkWriter *writer, const void *data, size_t size);
bool bulk_finish(BulkWriter *writer);

#endif
