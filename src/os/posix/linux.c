// The part of os.h that takes calls which only Linux has.
#include <errno.h>
#include <fcntl.h>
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

#include "os/posix/variant.h"

#define SAVE_ENDS (IN_CLOSE_WRITE | IN_MOVED_TO)
#define SAVE_STEPS (IN_CREATE | IN_MODIFY | IN_DELETE | IN_MOVED_FROM)

struct OsNotifier {
    OsFile events;
};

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
    void *pages = whole_pages(start, &size);
    madvise(pages, size, MADV_DONTNEED);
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
    OsFile file = file_numbered(name);
    char folder[OS_PATH_SIZE];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    struct statfs system;
    if (file == OS_NO_FILE || statfs(folder, &system) != 0 || system.f_type != PROC_SUPER_MAGIC) {
        return false;
    }
    FileStatus named;
    FileStatus mine;
    os_status(folder, &named);
    os_status("/proc/self/fd", &mine);
    *own = file_same(named.id, mine.id) ? file : OS_NO_FILE;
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

OsNotifier *os_notifier_create(void) {
    OsNotifier *notifier = malloc(sizeof *notifier);
    if (notifier && (notifier->events = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0) {
        free(notifier);
        return NULL;
    }
    return notifier;
}

void os_notifier_destroy(OsNotifier *notifier) {
    close(notifier->events);
    free(notifier);
}

int os_notifier_add(OsNotifier *notifier, const char *path) {
    return notifier ? inotify_add_watch(notifier->events, path, SAVE_ENDS | SAVE_STEPS) : -1;
}

void os_notifier_wait(OsNotifier *notifier, double seconds, FolderEventHandler *handle,
                      void *context) {
    int milliseconds = seconds > 0 ? (int)(seconds * 1000) + 1 : 0;
    OsFile events = notifier ? notifier->events : OS_NO_FILE;
    poll(&(struct pollfd){.fd = events, .events = POLLIN}, 1, milliseconds);
    alignas(struct inotify_event) char buffer[4096];
    for (ssize_t size; (size = read(events, buffer, sizeof buffer)) > 0;) {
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

int open_pipe(OsFile ends[2]) {
    return pipe2(ends, O_CLOEXEC) < 0 ? errno : 0;
}

int open_unnamed_file(OsFile *file) {
    *file = memfd_create("bake", MFD_CLOEXEC);
    return *file < 0 ? errno : 0;
}
