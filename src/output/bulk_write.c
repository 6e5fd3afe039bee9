#include "output/bulk_write.h"

#include <errno.h>
#include <string.h>

#define DIRECT_FROM ((uint64_t)4 << 20)
#define BUFFER_SIZE (((size_t)6 << 20) - 2 * (size_t)DISK_BLOCK)
// A signal is not handled until a write returns.
#define LARGEST_WRITE ((size_t)32 << 20)
#define STACK_SIZE ((size_t)256 << 10)

enum { DISK_BLOCK = 4096 };

static void set_direct(BulkWriter *writer, bool direct) {
    writer->direct = os_set_direct(writer->file, direct) && direct;
    writer->may_go_direct = writer->direct;
}

// What is not a whole block in aligned memory goes through the page cache, as does all after it.
static int write_all(OsFile file, const char *data, size_t size, bool direct) {
    while (size) {
        size_t part = MIN(size, LARGEST_WRITE);
        part -= direct ? part % DISK_BLOCK : 0;
        size_t written = 0;
        int error = part ? os_write(file, data, part, &written) : EINVAL;
        if (direct && (error == EINVAL || error == EFAULT)) {
            direct = false; // file systems' rules for direct writes differ
            os_set_direct(file, false);
        } else if (error) {
            return error;
        }
        data += written;
        size -= written;
    }
    return 0;
}

static void write_in_background(void *context) {
    BulkWriter *writer = context;
    BackgroundWrite *write = &writer->background;
    write->error = write_all(writer->file, write->data, write->size, true);
}

int bulk_wait(BulkWriter *writer) {
    if (writer->background.is_running) {
        os_thread_join(&writer->background.thread);
        writer->background.is_running = false;
    }
    return writer->background.error;
}

// If no thread can be started, the calling thread does the writing.
static int start_write(BulkWriter *writer, const char *data, size_t size) {
    int error = bulk_wait(writer);
    if (error) {
        return error;
    }
    BackgroundWrite *write = &writer->background;
    *write = (BackgroundWrite){
        .thread = {.run = write_in_background, .context = writer}, .data = data, .size = size};
    write->is_running = os_thread_start(&write->thread, STACK_SIZE) == 0;
    if (!write->is_running) {
        write_in_background(writer);
    }
    return 0;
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
        writer->written += *size;
        return write_all(writer->file, data, *size, false);
    }
    char *buffer = writer->buffers[0];
    if (!buffer) {
        char *memory = heap_alloc(writer->heap, BUFFER_SIZE + DISK_BLOCK);
        buffer = memory + (align_up((uintptr_t)memory, DISK_BLOCK) - (uintptr_t)memory);
        writer->buffers[0] = buffer;
    }
    *size = MIN(*size, BUFFER_SIZE - writer->buffered);
    memcpy(buffer + writer->buffered, data, *size);
    writer->buffered += *size;
    if (writer->buffered < BUFFER_SIZE) {
        return 0;
    }
    writer->buffers[0] = writer->buffers[1];
    writer->buffers[1] = buffer;
    writer->buffered = 0;
    return start_write(writer, buffer, BUFFER_SIZE);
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

int bulk_write_whole(BulkWriter *writer, const void *data, size_t size) {
    assert(writer->written == 0);
    if (!writer->may_go_direct || size < DIRECT_FROM || (uintptr_t)data % DISK_BLOCK) {
        return bulk_write(writer, data, size);
    }
    set_direct(writer, true);
    return start_write(writer, data, size);
}

int bulk_finish(BulkWriter *writer) {
    int error = bulk_wait(writer);
    size_t size = writer->buffered;
    writer->buffered = 0;
    return error ? error : write_all(writer->file, writer->buffers[0], size, true);
}
