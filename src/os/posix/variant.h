// What linux.c and plain.c share, and what each supplies to the other files of this folder.
#ifndef BAKE_OS_POSIX_VARIANT_H
#define BAKE_OS_POSIX_VARIANT_H

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/os.h"

static inline size_t gap_to_multiple(const void *address, size_t alignment) {
    return (alignment - (uintptr_t)address % alignment) % alignment;
}

// Shrinks a range to the whole pages in it, of which there may be none.
static inline void *whole_pages(const void *start, size_t *size) {
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t before = gap_to_multiple(start, page_size);
    *size = *size > before ? (*size - before) / page_size * page_size : 0;
    return (char *)start + before;
}

// The open file that a name such as "2" stands for. OS_NO_FILE if the name is no number.
static inline OsFile file_numbered(const char *name) {
    char *end = NULL;
    long number = strtol(name, &end, 10);
    return end == name || *end || number < 0 || number > INT_MAX ? OS_NO_FILE : (OsFile)number;
}

// These return 0 or an errno value, and no other program inherits what they open.

// The end that reads comes first.
int open_pipe(OsFile ends[2]);
// An empty file for reading and writing, which goes when it is closed.
int open_unnamed_file(OsFile *file);

#endif
