#include "output/bulk_write.h"

#include <errno.h>
#include <string.h>

#define DIRECT_FROM ((uint64_t)4 << 20)
#define BUFFER_SIZE (((size_t)6 << 20) - 2 * (size_t)DISK_BLOCK)
// A signal is not handled until a write returns.
#define LARGEST_WRITE ((size_t)32 << 20)

enum { DISK_BLOCK = 4096 };

static void set_direct(BulkWriter *writer, bool direct) {
    writer->direct = os_set_direct(writer->file, direct) && direct;
    writer->may_go_direct = writer->direct;
}

static int write_all(BulkWriter *writer, const char *data, size_t size) {
    while (size) {
        size_t written = 0;
        int error = os_write(writer->file, data, MIN(size, LARGEST_WRITE), &written);
        if (writer->direct && (error == EINVAL || error == EFAULT)) {
            set_direct(writer, false); // this file system has other rules for direct writes
        } else if (error) {
            return error;
        }
        writer->written += written;
        data += written;
        size -= written;
    }
    return 0;
}

static int flush(BulkWriter *writer) {
    size_t size = writer->buffered;
    writer->buffered = 0;
    return write_all(writer, writer->buffer, size);
}

// Takes some of the data, and sets `*size` to how much. That is 0 only if it has changed the mode.
static int write_some(BulkWriter *writer, const char *data, size_t *size) {
    if (!writer->direct) {
        if (writer->may_go_direct && writer->written + *size >= DIRECT_FROM) {
            size_t to_boundary = align_up(writer->written, DISK_BLOCK) - writer->written;
            if (to_boundary == 0) {
                set_direct(writer, true);
            }
            *size = MIN(*size, to_boundary);
        }
        return write_all(writer, data, *size);
    }
    if (writer->buffered == 0 && (uintptr_t)data % DISK_BLOCK == 0 && *size >= DISK_BLOCK) {
        *size -= *size % DISK_BLOCK;
        return write_all(writer, data, *size);
    }
    if (!writer->buffer) {
        char *memory = heap_alloc(writer->heap, BUFFER_SIZE + DISK_BLOCK);
        writer->buffer = memory + (align_up((uintptr_t)memory, DISK_BLOCK) - (uintptr_t)memory);
    }
    *size = MIN(*size, BUFFER_SIZE - writer->buffered);
    memcpy(writer->buffer + writer->buffered, data, *size);
    writer->buffered += *size;
    return writer->buffered == BUFFER_SIZE ? flush(writer) : 0;
}

int bulk_write(BulkWriter *writer, const void *data, size_t size) {
    int error = 0;
    for (size_t done = 0; !error && done < size;) {
        size_t taken = size - done;
        error = write_some(writer, (const char *)data + done, &taken);
        done += taken;
    }
    return error;
}

// The last bytes are no whole block, so they go through the page cache.
int bulk_finish(BulkWriter *writer) {
    size_t tail = writer->buffered % DISK_BLOCK;
    size_t whole = writer->buffered -= tail;
    int error = flush(writer);
    if (writer->direct) {
        set_direct(writer, false);
    }
    return error || tail == 0 ? error : write_all(writer, writer->buffer + whole, tail);
}
