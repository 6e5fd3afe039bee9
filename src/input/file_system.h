// Where the bytes of input files come from. The rest of the program reaches one through input.h.
#ifndef BAKE_INPUT_FILE_SYSTEM_H
#define BAKE_INPUT_FILE_SYSTEM_H

#include "base/array.h"
#include "base/file.h"

// What reading returns, in place of an errno value, for a file that kept changing under it.
#define ERROR_FILE_CHANGED (-1)

typedef struct ReadOptions {
    uint64_t max_size; // 0 for any
    bool never_map;    // for bytes that must stay as they are whatever happens to the file
} ReadOptions;

typedef struct FolderEntry {
    const char *name;
    FileKind kind; // FILE_MISSING for a link that leads nowhere
} FolderEntry;

typedef ARRAY(FolderEntry) FolderEntries;

// Each call may be made on any thread, and returns 0 or an errno value.
typedef struct FileSystem FileSystem;
struct FileSystem {
    // On a failure the status is all zeros.
    int (*status)(const FileSystem *files, const char *path, FileStatus *status);
    // The whole file, in memory that `heap` owns. EFBIG if it is larger than `options.max_size`.
    int (*read)(const FileSystem *files, const char *path, ReadOptions options, Heap *heap,
                FileData *file);
    // Up to `*size` bytes from the start of the file. Sets `*size` to how many there were.
    int (*read_start)(const FileSystem *files, const char *path, char *buffer, size_t *size);
    // Adds the folder's entries, in any order.
    int (*list)(const FileSystem *files, const char *path, Arena *arena, FolderEntries *entries);
    const void *context; // for the calls above
};

#endif
