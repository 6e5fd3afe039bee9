// The part of os.h that takes calls which only Linux has.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "os/os.h"

#define SAVE_ENDS (IN_CLOSE_WRITE | IN_MOVED_TO)
#define SAVE_STEPS (IN_CREATE | IN_MODIFY | IN_DELETE | IN_MOVED_FROM)

static size_t gap_to_multiple(const void *address, size_t alignment) {
    return (alignment - (uintptr_t)address % alignment) % alignment;
}

void *os_map_memory(size_t size) {
    // Only an aligned range gets huge pages, so map more and trim both ends.
    char *wide = mmap(NULL, size + HUGE_PAGE_SIZE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (wide == MAP_FAILED) {
        return NULL;
    }
    size_t before = gap_to_multiple(wide, HUGE_PAGE_SIZE);
    if (before) {
        munmap(wide, before);
    }
    munmap(wide + before + size, HUGE_PAGE_SIZE - before);
    madvise(wide + before, size, MADV_HUGEPAGE);
    return wide + before;
}

void os_release_mapped(const void *start, size_t size) {
    size_t page_size = (size_t)sysconf(_SC_PAGESIZE);
    size_t before = gap_to_multiple(start, page_size);
    if (size >= before + page_size) {
        madvise((char *)start + before, (size - before) / page_size * page_size, MADV_DONTNEED);
    }
}

unsigned os_core_count(void) {
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) {
        return (unsigned)CPU_COUNT(&allowed);
    }
    long online = sysconf(_SC_NPROCESSORS_ONLN); // there are more than a cpu_set_t holds
    return online > 0 ? (unsigned)online : 1;
}

// Each process has a folder in /proc with a link, named by a number, for each of its open files.
bool os_names_open_file(const char *path, OsFile *own) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char *end = NULL;
    long number = strtol(name, &end, 10);
    char folder[OS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    struct statfs system;
    if (end == name || *end || number < 0 || number > INT_MAX || statfs(folder, &system) != 0 ||
        system.f_type != PROC_SUPER_MAGIC) {
        return false;
    }
    FileStatus named;
    FileStatus mine;
    os_status(folder, &named);
    os_status("/proc/self/fd", &mine);
    *own = file_same(named.id, mine.id) ? (OsFile)number : OS_NO_FILE;
    return true;
}

// A read lease is refused with EAGAIN when the file is open for writing.
bool os_has_writer(OsFile file) {
    // A writer that comes while the lease is held raises a signal. SIGURG is ignored by default.
    if (fcntl(file, F_SETSIG, SIGURG) != 0) {
        return false;
    }
    if (fcntl(file, F_SETLEASE, F_RDLCK) != 0) {
        return errno == EAGAIN;
    }
    fcntl(file, F_SETLEASE, F_UNLCK);
    return false;
}

bool os_set_direct(OsFile file, bool direct) {
    int flags = fcntl(file, F_GETFL);
    return flags >= 0 && fcntl(file, F_SETFL, direct ? flags | O_DIRECT : flags & ~O_DIRECT) == 0;
}

OsFile os_notifier_create(void) {
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

int os_notifier_add(OsFile notifier, const char *folder) {
    return inotify_add_watch(notifier, folder, SAVE_ENDS | SAVE_STEPS);
}

void os_notifier_wait(OsFile notifier, double seconds, FolderEventHandler *handle, void *context) {
    int milliseconds = seconds > 0 ? (int)(seconds * 1000) + 1 : 0;
    poll(&(struct pollfd){.fd = notifier, .events = POLLIN}, 1, milliseconds);
    alignas(struct inotify_event) char buffer[4096];
    for (ssize_t size; (size = read(notifier, buffer, sizeof buffer)) > 0;) {
        for (size_t at = 0; at < (size_t)size;) {
            const struct inotify_event *event = (const void *)(buffer + at);
            if (event->len) {
                handle(context, event->wd, event->name,
                       event->mask & SAVE_ENDS ? FOLDER_EVENT_SAVED : FOLDER_EVENT_SAVING);
            }
            at += sizeof *event + event->len;
        }
    }
}
