// What linux.c does, with only the calls of POSIX. It has no huge pages, direct writes or events,
// so bake is slower, and `bake watch` finds changes by the clock.
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "os/posix/variant.h"

void *os_map_memory(size_t size) {
    void *start = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return start == MAP_FAILED ? NULL : start;
}

void os_release_mapped(const void *start, size_t size) {
    void *pages = whole_pages(start, &size);
    posix_madvise(pages, size, POSIX_MADV_DONTNEED);
}

unsigned os_core_count(void) {
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

// These names are a custom that the shells keep on every system.
bool os_names_open_file(const char *path, OsFile *own) {
    static const char folder[] = "/dev/fd/";
    OsFile file = strcmp(path, "/dev/stderr") == 0  ? OS_STANDARD_ERROR
                  : strcmp(path, "/dev/stdin") == 0 ? OS_STANDARD_INPUT
                  : strncmp(path, folder, sizeof folder - 1) == 0
                      ? file_numbered(path + sizeof folder - 1)
                      : OS_NO_FILE;
    *own = file == OS_NO_FILE ? *own : file;
    return file != OS_NO_FILE;
}

bool os_has_writer(OsFile file) {
    (void)file;
    return false;
}

bool os_set_direct(OsFile file, bool direct) {
    (void)file;
    (void)direct;
    return false;
}

OsNotifier *os_notifier_create(void) {
    return NULL;
}

void os_notifier_destroy(OsNotifier *notifier) {
    (void)notifier;
}

int os_notifier_add(OsNotifier *notifier, const char *path) {
    (void)notifier;
    (void)path;
    return -1;
}

void os_notifier_wait(OsNotifier *notifier, double seconds, FolderEventHandler *handle,
                      void *context) {
    (void)notifier;
    (void)handle;
    (void)context;
    os_sleep(seconds > 0 ? (int64_t)(seconds * NANOSECONDS_PER_SECOND) : 0);
}

int open_pipe(OsFile ends[2]) {
    if (pipe(ends) < 0) {
        return errno;
    }
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    return 0;
}

int open_unnamed_file(OsFile *file) {
    FILE *stream = tmpfile();
    *file = stream ? fcntl(fileno(stream), F_DUPFD_CLOEXEC, 0) : OS_NO_FILE;
    int error = *file < 0 ? errno : 0;
    if (stream) {
        fclose(stream);
    }
    return error;
}
