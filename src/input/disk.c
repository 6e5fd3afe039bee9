#include "input/disk.h"

#include <errno.h>

// Below this, reading is cheaper than mapping.
#define SMALLEST_MAPPING ((size_t)1 << 20)
// A file that is open for writing counts as being saved until it has been left alone for this long.
// Some programs keep a finished file open while they run bake on it.
#define LONGEST_PAUSE_IN_SAVE (NANOSECONDS_PER_SECOND / 2)
#define LONGEST_WAIT_SECONDS 5.0
#define RETRY_AFTER (NANOSECONDS_PER_SECOND / 500)

typedef struct Mapping {
    void *start;
    size_t size;
} Mapping;

typedef struct FileRead {
    Heap *heap;
    const char *path;
    ReadOptions options;
    OsFile handle;
    FileData *file;
    int error;
} FileRead;

bool status_same(const FileStatus *a, const FileStatus *b) {
    return a->kind == b->kind && a->id.device == b->id.device && a->id.inode == b->id.inode &&
           a->size == b->size && a->modified == b->modified && a->changed == b->changed;
}

// A time far in the future comes from another machine's clock, and waiting for it would not end.
static int64_t time_left(int64_t since, int64_t duration, int64_t now) {
    return since > now - duration && since < now + duration ? since + duration - now : 0;
}

int64_t status_time_to_settle(const FileStatus *status, int64_t time) {
    // Some file systems count whole seconds, and FAT counts them in twos.
    bool is_coarse = status->changed % NANOSECONDS_PER_SECOND == 0;
    return time_left(status->changed, is_coarse ? 2 * NANOSECONDS_PER_SECOND : FILE_CLOCK_TICK,
                     time);
}

static void unmap(void *resource) {
    const Mapping *mapping = resource;
    os_unmap(mapping->start, mapping->size);
}

static bool map_file(FileRead *read, size_t size) {
    Mapping *mapping = HEAP_NEW(read->heap, Mapping, 1);
    *mapping = (Mapping){os_map_file(read->handle, size, FILE_PADDING), size + FILE_PADDING};
    if (!mapping->start) {
        return false;
    }
    heap_defer(read->heap, unmap, mapping);
    read->file->data = mapping->start;
    read->file->size = size;
    read->file->mapped = true;
    return true;
}

static int copy_file(FileRead *read, size_t expected) {
    uint64_t max_size = read->options.max_size;
    size_t capacity = expected ? expected + 1 : 4096;
    char *data = heap_alloc(read->heap, capacity + FILE_PADDING);
    size_t size = 0;
    for (size_t count = 1; count;) {
        int error = os_read(read->handle, data + size, capacity - size, &count);
        size += count;
        if (error || (max_size && size > max_size)) {
            return error ? error : EFBIG;
        }
        if (size == capacity) {
            capacity = max_size ? MIN(capacity * 2, max_size + 1) : capacity * 2;
            data = heap_resize(read->heap, data, capacity + FILE_PADDING);
        }
    }
    memset(data + size, 0, FILE_PADDING);
    read->file->data = data;
    read->file->size = size;
    return 0;
}

// Reads the file a second time, and compares.
static bool reads_the_same(const char *path, const FileData *file) {
    OsFile again = OS_NO_FILE;
    if (os_open_to_read(path, &again) != 0) {
        return false;
    }
    char buffer[1 << 16];
    size_t at = 0;
    bool same = true;
    for (size_t count = 1; same && count; at += count) {
        same = os_read(again, buffer, sizeof buffer, &count) == 0 && count <= file->size - at &&
               memcmp(buffer, file->data + at, count) == 0;
    }
    os_close(again);
    return same && at == file->size;
}

static bool is_being_saved(OsFile handle, const FileStatus *status, int64_t time) {
    return time_left(status->changed, LONGEST_PAUSE_IN_SAVE, time) && os_has_writer(handle);
}

// Whether bytes that were copied from `start` on are those of one version of the file.
static bool copy_is_whole(const FileRead *read, int64_t start) {
    const FileStatus *before = &read->file->status;
    FileStatus after;
    if (os_file_status(read->handle, &after) != 0 || !status_same(before, &after)) {
        return false;
    }
    // The status cannot vouch for a file as new as this. Standard input cannot be read again.
    return status_time_to_settle(before, start) == 0 || read->handle == OS_STANDARD_INPUT ||
           (reads_the_same(read->path, read->file) && !os_has_writer(read->handle));
}

static int read_open_file(FileRead *read) {
    FileData *file = read->file;
    int64_t start = os_file_time();
    int error = os_file_status(read->handle, &file->status);
    if (error || file->status.kind != FILE_REGULAR) {
        return error ? error : copy_file(read, 0);
    }
    bool is_piped = read->handle == OS_STANDARD_INPUT;
    size_t size = (size_t)file->status.size;
    if (read->options.max_size && size > read->options.max_size) {
        return EFBIG;
    }
    if (!is_piped && is_being_saved(read->handle, &file->status, start)) {
        return ERROR_FILE_CHANGED;
    }
    if (size >= SMALLEST_MAPPING && !read->options.never_map && !is_piped && map_file(read, size)) {
        return 0;
    }
    error = copy_file(read, size);
    if (!error && !copy_is_whole(read, start)) {
        heap_free(read->heap, (void *)file->data);
        return ERROR_FILE_CHANGED;
    }
    return error;
}

static void read_under_guard(void *context) {
    FileRead *read = context;
    read->error = read_open_file(read);
}

static int open_and_read(FileRead *read) {
    int error = os_open_to_read(read->path, &read->handle);
    if (error) {
        return error;
    }
    bool finished = heap_guard(read_under_guard, read);
    os_close(read->handle);
    if (!finished) {
        heap_exhausted();
    }
    return read->error;
}

int disk_read(Heap *heap, const char *path, ReadOptions options, FileData *file) {
    *file = (FileData){0};
    FileRead read = {
        .heap = heap, .path = path, .options = options, .handle = OS_STANDARD_INPUT, .file = file};
    if (strcmp(path, "-") == 0) {
        return read_open_file(&read);
    }
    double deadline = os_seconds() + LONGEST_WAIT_SECONDS;
    int error = open_and_read(&read);
    // On Windows, a program that is saving a file often lets no other open it.
    while ((error == ERROR_FILE_CHANGED || error == EBUSY) && os_seconds() < deadline) {
        os_sleep(RETRY_AFTER);
        error = open_and_read(&read);
    }
    return error;
}

static int status_on_disk(const FileSystem *files, const char *path, FileStatus *status) {
    (void)files;
    return os_status(path, status);
}

static int read_from_disk(const FileSystem *files, const char *path, ReadOptions options,
                          Heap *heap, FileData *file) {
    (void)files;
    return disk_read(heap, path, options, file);
}

static int read_start_from_disk(const FileSystem *files, const char *path, char *buffer,
                                size_t *size) {
    (void)files;
    OsFile handle = OS_NO_FILE;
    size_t wanted = *size;
    *size = 0;
    int error = os_open_to_read(path, &handle);
    if (!error) {
        error = os_read(handle, buffer, wanted, size);
        os_close(handle);
    }
    return error;
}

static void close_folder(void *folder) {
    os_folder_close(folder);
}

static int list_on_disk(const FileSystem *files, const char *path, Arena *arena,
                        FolderEntries *entries) {
    (void)files;
    Heap *while_open = heap_create(arena->heap);
    OsFolder *folder = NULL;
    int error = os_folder_open(path, &folder);
    if (!error) {
        heap_defer(while_open, close_folder, folder);
    }
    FolderEntry entry;
    while (!error && (error = os_folder_next(folder, &entry.name, &entry.kind)) == 0 &&
           entry.name) {
        entry.name = arena_string(arena, entry.name);
        array_push(arena->heap, entries, entry);
    }
    heap_destroy(while_open);
    return error;
}

const FileSystem disk = {.status = status_on_disk,
                         .read = read_from_disk,
                         .read_start = read_start_from_disk,
                         .list = list_on_disk};
