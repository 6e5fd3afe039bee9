#include "git/objects.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

#include "git/command.h"

struct ObjectReader {
    OsMutex mutex;
    const GitCommand *command;
    bool has_failed;   // so its answers can no longer be told apart
    size_t start, end; // what is in the buffer and has not been taken
    char buffer[1 << 16];
};

static void destroy_mutex(void *mutex) {
    os_mutex_destroy(mutex);
}

ObjectReader *object_reader_create(Heap *heap) {
    ObjectReader *reader = HEAP_NEW(heap, ObjectReader, 1);
    os_mutex_create(&reader->mutex);
    heap_defer(heap, destroy_mutex, &reader->mutex);
    reader->command = GIT_START(heap, "cat-file", "--batch");
    reader->has_failed = reader->command->start_error != 0;
    return reader;
}

// Takes the next bytes of git's answer. They are dropped if `bytes` is null.
static bool take(ObjectReader *reader, char *bytes, uint64_t size) {
    while (size && !reader->has_failed) {
        if (reader->start == reader->end) {
            reader->start = 0;
            os_read(reader->command->process.output, reader->buffer, sizeof reader->buffer,
                    &reader->end);
            reader->has_failed = reader->end == 0;
        }
        size_t count = (size_t)MIN(size, reader->end - reader->start);
        if (bytes) {
            memcpy(bytes, reader->buffer + reader->start, count);
            bytes += count;
        }
        reader->start += count;
        size -= count;
    }
    return !reader->has_failed;
}

// Asks for an object, and reads the answer's first line: "ID blob SIZE", or else "ID missing".
static bool request(ObjectReader *reader, const char *id, uint64_t *size) {
    char line[160];
    size_t length = (size_t)snprintf(line, sizeof line, "%s\n", id);
    size_t written = 0;
    if (!reader->has_failed && length < sizeof line) {
        os_write(reader->command->process.input, line, length, &written);
    }
    reader->has_failed = written != length;
    for (length = 0;
         length + 1 < sizeof line && take(reader, &line[length], 1) && line[length] != '\n';) {
        length++;
    }
    line[length] = '\0';
    const char *type = strstr(line, " blob ");
    *size = type ? strtoull(type + strlen(" blob "), NULL, 10) : 0;
    reader->has_failed |= !type && !strstr(line, " missing");
    return type && !reader->has_failed;
}

int object_read(ObjectReader *reader, const char *id, uint64_t max_size, Heap *heap,
                FileData *file) {
    uint64_t size = 0;
    char *data = NULL;
    int error = EIO;
    os_lock(&reader->mutex);
    if (request(reader, id, &size)) {
        bool fits = !max_size || size <= max_size;
        data = fits ? heap_try_zeroed(heap, (size_t)size + FILE_PADDING) : NULL;
        bool is_whole = take(reader, data, size) && take(reader, NULL, 1);
        error = !is_whole ? EIO : !fits ? EFBIG : 0;
    }
    os_unlock(&reader->mutex);
    if (!error && !data) {
        heap_exhausted();
    }
    *file = (FileData){.data = data, .size = (size_t)size};
    return error;
}

int object_read_start(ObjectReader *reader, const char *id, char *buffer, size_t *size) {
    uint64_t whole = 0;
    os_lock(&reader->mutex);
    bool found = request(reader, id, &whole);
    *size = (size_t)MIN(*size, whole);
    found = found && take(reader, buffer, *size) && take(reader, NULL, whole - *size + 1);
    os_unlock(&reader->mutex);
    *size = found ? *size : 0;
    return found ? 0 : EIO;
}
