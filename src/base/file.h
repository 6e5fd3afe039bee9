// Reading whole files, and the names of files.
#ifndef BAKE_BASE_FILE_H
#define BAKE_BASE_FILE_H

#include "base/arena.h"

// This many zero bytes follow a file's content, so that scanners can read ahead without checks.
#define FILE_PADDING 64

// The same for every name of one file. All zeros is no file.
typedef struct FileId {
    uint64_t device, inode;
} FileId;

typedef struct FileData {
    const char *data;
    size_t size;
    FileId id;
    bool mapped;
} FileData;

typedef struct FileOptions {
    uint64_t max_size; // 0: any
    bool never_map;    // a file cut short under a mapping kills the process
} FileOptions;

// Reads `path`, or standard input for "-", into memory that `heap` owns. Returns 0 or an errno
// value: EFBIG past `max_size`.
int file_read(Heap *heap, const char *path, FileOptions options, FileData *file);
// Lets the kernel take back a mapped range that has been read. It stays readable.
void file_done_with(const FileData *file, size_t offset, size_t size);

// All zeros if there is no such file.
FileId file_id(const char *path);

static inline bool file_same(FileId a, FileId b) {
    return a.inode != 0 && a.inode == b.inode && a.device == b.device;
}

// Whether two paths are one file, or would be if it were made.
bool file_names_coincide(Heap *heap, const char *a, const char *b);

// The part after the last slash.
const char *file_base_name(const char *path);
// `name` as seen from the folder that holds the file `beside`. An absolute name stays as it is.
char *file_beside(Arena *arena, const char *beside, const char *name);
// In any letter case; `extension` includes its dot.
bool file_has_extension(const char *path, const char *extension);
char *file_with_extension(Arena *arena, const char *path, const char *extension);

#endif
