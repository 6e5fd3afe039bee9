#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/str.h"

// Below this, reading is cheaper than mapping.
#define SMALLEST_MAPPING ((size_t)1 << 20)

typedef struct Mapping {
    void *start;
    size_t size;
} Mapping;

typedef struct Reading {
    Heap *heap;
    int descriptor;
    FileOptions options;
    FileData *file;
    int error;
} Reading;

static void unmap(void *resource) {
    const Mapping *mapping = resource;
    munmap(mapping->start, mapping->size);
}

// The file goes over a larger zeroed range, which supplies the padding.
static bool map_file(Reading *reading, size_t size) {
    Mapping *mapping = HEAP_NEW(reading->heap, Mapping, 1);
    mapping->size = size + FILE_PADDING;
    mapping->start = mmap(NULL, mapping->size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping->start == MAP_FAILED) {
        return false;
    }
    if (mmap(mapping->start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, reading->descriptor, 0) ==
        MAP_FAILED) {
        unmap(mapping);
        return false;
    }
    heap_defer(reading->heap, unmap, mapping);
    reading->file->data = mapping->start;
    reading->file->size = size;
    reading->file->mapped = true;
    return true;
}

static int read_to_end(Reading *reading, size_t expected) {
    uint64_t max_size = reading->options.max_size;
    size_t capacity = expected ? expected + 1 : 4096;
    char *data = heap_alloc(reading->heap, capacity + FILE_PADDING);
    size_t size = 0;
    for (ssize_t got; (got = read(reading->descriptor, data + size, capacity - size)) != 0;) {
        if (got < 0 && errno != EINTR) {
            return errno;
        }
        size += got < 0 ? 0 : (size_t)got;
        if (max_size && size > max_size) {
            return EFBIG;
        }
        if (size == capacity) {
            capacity = max_size ? MIN(capacity * 2, max_size + 1) : capacity * 2;
            data = heap_resize(reading->heap, data, capacity + FILE_PADDING);
        }
    }
    memset(data + size, 0, FILE_PADDING);
    reading->file->data = data;
    reading->file->size = size;
    return 0;
}

static void read_open_file(void *context) {
    Reading *reading = context;
    struct stat status;
    if (fstat(reading->descriptor, &status) != 0) {
        reading->error = errno;
        return;
    }
    reading->file->id = (FileId){status.st_dev, status.st_ino};
    size_t size = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
    bool mappable = size >= SMALLEST_MAPPING && !reading->options.never_map &&
                    reading->descriptor != STDIN_FILENO;
    if (reading->options.max_size && size > reading->options.max_size) {
        reading->error = EFBIG;
    } else if (!mappable || !map_file(reading, size)) {
        reading->error = read_to_end(reading, size);
    }
}

int file_read(Heap *heap, const char *path, FileOptions options, FileData *file) {
    *file = (FileData){0};
    bool piped = strcmp(path, "-") == 0;
    Reading reading = {.heap = heap, .options = options, .file = file};
    reading.descriptor = piped ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (reading.descriptor < 0) {
        return errno;
    }
    bool finished = heap_guard(read_open_file, &reading);
    if (!piped) {
        close(reading.descriptor);
    }
    if (!finished) {
        heap_exhausted();
    }
    return reading.error;
}

void file_done_with(const FileData *file, size_t offset, size_t size) {
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t first = align_up(offset, page_size);
    size_t end = MIN(offset + size, file->size) / page_size * page_size;
    if (file->mapped && first < end) {
        madvise((char *)file->data + first, end - first, MADV_DONTNEED);
    }
}

FileId file_id(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (FileId){status.st_dev, status.st_ino} : (FileId){0};
}

bool file_names_coincide(Heap *heap, const char *a, const char *b) {
    if (strcmp(file_base_name(a), file_base_name(b)) != 0) {
        return file_same(file_id(a), file_id(b));
    }
    Arena arena = {.heap = heap};
    return file_same(file_id(file_beside(&arena, a, ".")), file_id(file_beside(&arena, b, "."))) ||
           file_same(file_id(a), file_id(b));
}

const char *file_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *file_beside(Arena *arena, const char *beside, const char *name) {
    int folder_length = name[0] == '/' ? 0 : (int)(file_base_name(beside) - beside);
    // A file that is called "-" must not turn into standard input.
    const char *here = folder_length == 0 && strcmp(name, "-") == 0 ? "./" : "";
    return arena_format(arena, "%s%.*s%s", here, folder_length, beside, name);
}

bool file_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    size_t tail = strlen(extension);
    return length >= tail && keyword_is(path + length - tail, tail, extension);
}

char *file_with_extension(Arena *arena, const char *path, const char *extension) {
    const char *name = file_base_name(path);
    const char *dot = strrchr(name, '.');
    size_t stem = dot && dot != name ? (size_t)(dot - path) : strlen(path);
    return arena_format(arena, "%.*s%s", (int)stem, path, extension);
}
