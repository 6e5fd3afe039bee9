#include "base/bulk_write.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#ifndef O_DIRECT
#define O_DIRECT 0
#endif

#define DIRECT_FROM ((uint64_t)4 << 20)
#define BUFFER_SIZE (((size_t)6 << 20) - 2 * (size_t)DISK_BLOCK)
// A signal is not handled until a write returns.
#define LARGEST_WRITE ((size_t)32 << 20)

enum { DISK_BLOCK = 4096 };

static void set_direct(BulkWriter *writer, bool direct) {
    int flags = fcntl(writer->descriptor, F_GETFL);
    bool changed = flags >= 0 && fcntl(writer->descriptor, F_SETFL,
                                       direct ? flags | O_DIRECT : flags & ~O_DIRECT) == 0;
    writer->direct = direct && changed;
    writer->may_go_direct = writer->direct;
}

static bool write_all(BulkWriter *writer, const char *data, size_t size) {
    while (size) {
        ssize_t written = write(writer->descriptor, data, MIN(size, LARGEST_WRITE));
        if (written >= 0) {
            writer->written += (uint64_t)written;
            data += written;
            size -= (size_t)written;
        } else if (writer->direct && (errno == EINVAL || errno == EFAULT)) {
            set_direct(writer, false); // this file system has other rules for it
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

static bool flush(BulkWriter *writer) {
    size_t size = writer->buffered;
    writer->buffered = 0;
    return write_all(writer, writer->buffer, size);
}

// Takes some of the data, at least one byte unless it changes the mode. Returns how much, or -1.
static ssize_t write_some(BulkWriter *writer, const char *data, size_t size) {
    size_t to_boundary = align_up(writer->written, DISK_BLOCK) - writer->written;
    if (!writer->direct) {
        bool switches = writer->may_go_direct && writer->written + size >= DIRECT_FROM;
        if (switches && to_boundary == 0) {
            set_direct(writer, true);
            return 0;
        }
        size = switches ? MIN(size, to_boundary) : size;
        return write_all(writer, data, size) ? (ssize_t)size : -1;
    }
    if (writer->buffered == 0 && (uintptr_t)data % DISK_BLOCK == 0 && size >= DISK_BLOCK) {
        size -= size % DISK_BLOCK;
        return write_all(writer, data, size) ? (ssize_t)size : -1;
    }
    if (!writer->buffer) {
        char *memory = heap_alloc(writer->heap, BUFFER_SIZE + DISK_BLOCK);
        writer->buffer = memory + (align_up((uintptr_t)memory, DISK_BLOCK) - (uintptr_t)memory);
    }
    size = MIN(size, BUFFER_SIZE - writer->buffered);
    memcpy(writer->buffer + writer->buffered, data, size);
    writer->buffered += size;
    return writer->buffered < BUFFER_SIZE || flush(writer) ? (ssize_t)size : -1;
}

bool bulk_write(BulkWriter *writer, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t taken = write_some(writer, (const char *)data + done, size - done);
        if (taken < 0) {
            return false;
        }
        done += (size_t)taken;
    }
    return true;
}

bool bulk_finish(BulkWriter *writer) {
    size_t tail = writer->buffered % DISK_BLOCK;
    size_t whole = writer->buffered -= tail;
    if (!flush(writer)) {
        return false;
    }
    if (writer->direct) {
        set_direct(writer, false);
    }
    return tail == 0 || write_all(writer, writer->buffer + whole, tail);
}
