// The part of os.h that takes calls which only Linux has.
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/inotify.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <sys/wait.h>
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

// ---- Other programs

// The child starts with no signal blocked or ignored on this program's account.
static int spawn(const char *const *arguments, const OsFile streams[3], pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    int error = 0;
    for (int stream = 0; stream < 3 && !error; stream++) {
        error = posix_spawn_file_actions_adddup2(&actions, streams[stream], stream);
    }
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    sigaddset(&signals, SIGXFSZ);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    error = error ? error
                  : posix_spawnp(id, arguments[0], &actions, &attributes, (char *const *)arguments,
                                 environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void close_if_open(OsFile file) {
    if (file != OS_NO_FILE) {
        close(file);
    }
}

int os_process_start(const char *const *arguments, OsProcess *process) {
    OsFile input[] = {OS_NO_FILE, OS_NO_FILE};
    OsFile output[] = {OS_NO_FILE, OS_NO_FILE};
    OsFile log = memfd_create("log", MFD_CLOEXEC);
    pid_t id = 0;
    int error = log < 0 || pipe2(input, O_CLOEXEC) < 0 || pipe2(output, O_CLOEXEC) < 0
                    ? errno
                    : spawn(arguments, (OsFile[]){input[0], output[1], log}, &id);
    close_if_open(input[0]);
    close_if_open(output[1]);
    *process = (OsProcess){error ? 0 : id, input[1], output[0], log};
    if (error) {
        close_if_open(process->input);
        close_if_open(process->output);
        close_if_open(process->log);
    }
    return error;
}

int os_process_finish(OsProcess *process, char *log, size_t log_size) {
    int status = -1;
    close(process->input);
    close(process->output);
    while (waitpid((pid_t)process->id, &status, 0) < 0 && errno == EINTR) {
    }
    ssize_t length = pread(process->log, log, log_size - 1, 0);
    log[length < 0 ? 0 : length] = '\0';
    close(process->log);
    process->id = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
