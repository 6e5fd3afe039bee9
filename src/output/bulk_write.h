// Writing a file from start to end. Once a file is large, it goes straight to the disk: it must be
// synced anyway, and filling the page cache on the way would cost more than the writing does.
#ifndef BAKE_OUTPUT_BULK_WRITE_H
#define BAKE_OUTPUT_BULK_WRITE_H

#include "base/heap.h"
#include "os/os.h"

// Start with `heap`, `file` and `may_go_direct` set.
typedef struct BulkWriter {
    Heap *heap;
    OsFile file;
    bool may_go_direct; // it is a new regular file
    bool direct;
    uint64_t written;
    char *buffer; // direct writes need aligned memory
    size_t buffered;
} BulkWriter;

// Both return 0 or an errno value.
int bulk_write(BulkWriter *writer, const void *data, size_t size);
int bulk_finish(BulkWriter *writer);

#endif
