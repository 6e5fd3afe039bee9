// The part of os.h that is the same on every POSIX system.
#include <assert.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "os/os.h"

static_assert(sizeof(pthread_mutex_t) <= sizeof(OsMutex), "OsMutex is too small");
static_assert(sizeof(pthread_cond_t) <= sizeof(OsCondition), "OsCondition is too small");
static_assert(sizeof(pthread_t) <= sizeof((OsThread){0}.storage), "OsThread is too small");
static_assert(PATH_MAX <= OS_PATH_SIZE, "realpath would overrun its buffer");

// The errno value after a call that returns a negative number on failure.
static int error_of(long result) {
    return result < 0 ? errno : 0;
}

void os_unmap(void *start, size_t size) {
    munmap(start, size);
}

// ---- Threads

void os_mutex_create(OsMutex *mutex) {
    pthread_mutex_init((void *)mutex->storage, NULL);
}

void os_mutex_destroy(OsMutex *mutex) {
    pthread_mutex_destroy((void *)mutex->storage);
}

void os_lock(OsMutex *mutex) {
    pthread_mutex_lock((void *)mutex->storage);
}

void os_unlock(OsMutex *mutex) {
    pthread_mutex_unlock((void *)mutex->storage);
}

void os_condition_create(OsCondition *condition) {
    pthread_cond_init((void *)condition->storage, NULL);
}

void os_condition_destroy(OsCondition *condition) {
    pthread_cond_destroy((void *)condition->storage);
}

void os_condition_wait(OsCondition *condition, OsMutex *mutex) {
    pthread_cond_wait((void *)condition->storage, (void *)mutex->storage);
}

void os_condition_wake_all(OsCondition *condition) {
    pthread_cond_broadcast((void *)condition->storage);
}

// Holds back every signal but those that a fault in the thread itself raises.
static void block_signals(sigset_t *before) {
    sigset_t all;
    sigfillset(&all);
    sigdelset(&all, SIGBUS);
    sigdelset(&all, SIGSEGV);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

static void *run_thread(void *argument) {
    const OsThread *thread = argument;
    thread->run(thread->context);
    return NULL;
}

int os_thread_start(OsThread *thread, size_t stack_size) {
    pthread_attr_t attributes;
    int error = pthread_attr_init(&attributes);
    if (error) {
        return error;
    }
    pthread_attr_setstacksize(&attributes, stack_size);
    sigset_t before;
    block_signals(&before); // the new thread inherits this mask
    error = pthread_create((void *)thread->storage, &attributes, run_thread, thread);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}

void os_thread_join(OsThread *thread) {
    pthread_t handle;
    memcpy(&handle, thread->storage, sizeof handle);
    pthread_join(handle, NULL);
}

void os_thread_yield(void) {
    sched_yield();
}

// ---- Time

// It wraps, rather than overflows, for a file that is dated centuries ahead.
static int64_t nanoseconds_of(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * NANOSECONDS_PER_SECOND + (uint64_t)time.tv_nsec);
}

static locale_t plain_locale;

static void create_plain_locale(void) {
    plain_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

void *os_locale_set_plain(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_plain_locale);
    return uselocale(plain_locale);
}

void os_locale_restore(void *previous) {
    uselocale(previous);
}

static double seconds_on(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

double os_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double os_thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

int64_t os_file_time(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return nanoseconds_of(now);
}

void os_sleep(int64_t nanoseconds) {
    struct timespec time = {.tv_sec = nanoseconds / NANOSECONDS_PER_SECOND,
                            .tv_nsec = nanoseconds % NANOSECONDS_PER_SECOND};
    nanosleep(&time, NULL);
}

// ---- How paths are spelled

size_t os_volume_length(const char *path) {
    (void)path;
    return 0;
}

void os_normalize_path(char *path) {
    (void)path;
}

bool os_same_name(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}

// ---- What a path names

static FileKind kind_of(mode_t mode) {
    return S_ISREG(mode) ? FILE_REGULAR : S_ISDIR(mode) ? FILE_FOLDER : FILE_SPECIAL;
}

static FileStatus status_of(const struct stat *found) {
    return (FileStatus){.kind = kind_of(found->st_mode),
                        .id = {found->st_dev, found->st_ino},
                        .size = (uint64_t)found->st_size,
                        .modified = nanoseconds_of(found->st_mtim),
                        .changed = nanoseconds_of(found->st_ctim)};
}

int os_status(const char *path, FileStatus *status) {
    struct stat found;
    int result = stat(path, &found);
    *status = result == 0 ? status_of(&found) : (FileStatus){0};
    return error_of(result);
}

bool os_read_link(const char *path, char target[OS_PATH_SIZE]) {
    ssize_t length = readlink(path, target, OS_PATH_SIZE - 1);
    target[length < 0 ? 0 : length] = '\0';
    return length >= 0;
}

bool os_real_path(const char *path, char real[OS_PATH_SIZE]) {
    return realpath(path, real) != NULL;
}

int os_folder_open(const char *path, OsFolder **folder) {
    *folder = (OsFolder *)opendir(path);
    return *folder ? 0 : errno;
}

int os_folder_next(OsFolder *folder, const char **name, FileKind *kind) {
    const struct dirent *entry = NULL;
    do {
        errno = 0;
        entry = readdir((DIR *)folder);
    } while (entry && (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0));
    *name = entry ? entry->d_name : NULL;
    if (!entry) {
        return errno;
    }
    struct stat found;
    if (entry->d_type == DT_REG || entry->d_type == DT_DIR) {
        *kind = entry->d_type == DT_REG ? FILE_REGULAR : FILE_FOLDER;
    } else if (fstatat(dirfd((DIR *)folder), entry->d_name, &found, 0) == 0) {
        *kind = kind_of(found.st_mode);
    } else {
        *kind = FILE_MISSING;
    }
    return 0;
}

void os_folder_close(OsFolder *folder) {
    closedir((DIR *)folder);
}

// ---- Open files

int os_open_to_read(const char *path, OsFile *file) {
    *file = open(path, O_RDONLY | O_CLOEXEC);
    return error_of(*file);
}

int os_open_to_append(const char *path, OsFile *file) {
    *file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return error_of(*file);
}

int os_create_new(const char *path, const char *like, OsFile *file) {
    *file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    int error = error_of(*file);
    struct stat model;
    if (!error && stat(like, &model) == 0) {
        fchmod(*file, model.st_mode & 0777);
    }
    return error;
}

int os_share_inherited(OsFile inherited, OsFile *file) {
    // Every file that this program opens is closed on exec, and no inherited one can be.
    int flags = fcntl(inherited, F_GETFD);
    if (flags < 0 || (flags & FD_CLOEXEC)) {
        *file = OS_NO_FILE;
        return EBADF;
    }
    *file = fcntl(inherited, F_DUPFD_CLOEXEC, 0);
    return error_of(*file);
}

int os_close(OsFile file) {
    return error_of(close(file));
}

int os_file_status(OsFile file, FileStatus *status) {
    struct stat found;
    int result = fstat(file, &found);
    *status = result == 0 ? status_of(&found) : (FileStatus){0};
    return error_of(result);
}

int os_read(OsFile file, void *buffer, size_t size, size_t *count) {
    ssize_t result = 0;
    do {
        result = read(file, buffer, size);
    } while (result < 0 && errno == EINTR);
    *count = result < 0 ? 0 : (size_t)result;
    return error_of(result);
}

// The file goes over a larger range of zeros, which supplies the padding.
void *os_map_file(OsFile file, size_t size, size_t padding) {
    void *start = mmap(NULL, size + padding, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return NULL;
    }
    if (mmap(start, size, PROT_READ, MAP_PRIVATE | MAP_FIXED, file, 0) == MAP_FAILED) {
        munmap(start, size + padding);
        return NULL;
    }
    return start;
}

int os_write(OsFile file, const void *data, size_t size, size_t *count) {
    ssize_t result = 0;
    do {
        result = write(file, data, size);
    } while (result < 0 && errno == EINTR);
    *count = result < 0 ? 0 : (size_t)result;
    return error_of(result);
}

int os_sync(OsFile file) {
    int error = error_of(fsync(file));
    return error == EINVAL ? 0 : error;
}

void os_sync_folder(const char *path) {
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

int os_make_folder(const char *path) {
    return mkdir(path, S_IRWXU | S_IRWXG | S_IRWXO) == 0 ? 0 : errno;
}

// Programs that have the old file open simply keep it.
int os_check_replaceable(const char *path) {
    (void)path;
    return 0;
}

int os_rename(const char *from, const char *to) {
    return error_of(rename(from, to));
}

void os_remove(const char *path) {
    unlink(path);
}

// ---- Shared libraries

// Spells a path in a way that belongs to one inode, by putting its bits in as "./" and ".//".
static bool spell_for_inode(const char *path, char spelling[OS_PATH_SIZE]) {
    const char *name = strrchr(path, '/') + 1;
    char steps[64 * 3 + 1] = "";
    FileStatus status;
    os_status(path, &status);
    char *end = steps;
    for (uint64_t bits = status.id.inode; bits; bits >>= 1) {
        end = stpcpy(end, bits & 1 ? ".//" : "./");
    }
    int folder_length = (int)(name - path);
    return snprintf(spelling, OS_PATH_SIZE, "%.*s%s%s", folder_length, path, steps, name) <
           OS_PATH_SIZE;
}

void *os_library_open(const char *path, bool lazy, const char **fault) {
    assert(strchr(path, '/')); // without one, dlopen would search the system's folders
    // C++ libraries often cannot be unloaded, and dlopen would give the old one for a file that has
    // since been rebuilt, because it goes by the spelling of the path first.
    char spelling[OS_PATH_SIZE];
    void *loaded = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    if (loaded) {
        dlclose(loaded);
        path = spell_for_inode(path, spelling) ? spelling : path;
    }
    void *library = dlopen(path, (lazy ? RTLD_LAZY : RTLD_NOW) | RTLD_LOCAL);
    *fault = library ? NULL : dlerror();
    size_t length = strlen(path);
    if (*fault && strncmp(*fault, path, length) == 0 && (*fault)[length] == ':') {
        *fault += length + 2; // the caller knows which file it was
    }
    return library;
}

void *os_library_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

void os_library_close(void *library) {
    dlclose(library);
}

// ---- Text

const char *os_error_text(int error) {
    return strerror(error);
}

int os_utf16_to_utf8(const char *utf16, size_t size, char *utf8, size_t *utf8_size) {
    *utf8_size = 0;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1) {
        return errno;
    }
    char *from = (char *)utf16;
    char *to = utf8;
    size_t room = size / 2 * 3;
    bool whole = iconv(converter, &from, &size, &to, &room) != (size_t)-1;
    iconv_close(converter);
    *utf8_size = (size_t)(to - utf8);
    return whole ? 0 : EILSEQ;
}

// ---- The process

static OsExitHandling exit_handling;

static void end_by_signal(int number) {
    exit_handling.clean_up();
    signal(number, SIG_DFL);
    raise(number);
}

static void end_by_lost_input(int number) {
    (void)number;
    exit_handling.clean_up();
    const char *message = exit_handling.lost_input_message;
    os_write(STDERR_FILENO, message, strlen(message), &(size_t){0});
    _exit(exit_handling.lost_input_status);
}

// A closed stream's number would go to the next file opened, which would then get what is printed.
// Opened the wrong way round, the stream still fails when it is used.
static void occupy_closed_streams(void) {
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
        if (fcntl(stream, F_GETFD) < 0) {
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
        }
    }
}

void os_start_program(OsExitHandling handling) {
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGXCPU, 0};
    occupy_closed_streams();
    exit_handling = handling;
    struct sigaction action = {.sa_handler = end_by_signal};
    sigfillset(&action.sa_mask);
    for (const int *number = fatal; *number; number++) {
        struct sigaction before;
        // One that is ignored already, as under nohup, stays so.
        if (sigaction(*number, NULL, &before) == 0 && before.sa_handler != SIG_IGN) {
            sigaction(*number, &action, NULL);
        }
    }
    action.sa_handler = end_by_lost_input;
    sigaction(SIGBUS, &action, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

char **os_utf8_arguments(int *count, char **arguments) {
    (void)count;
    return arguments;
}

void os_run_uninterrupted(void (*work)(void *context), void *context) {
    sigset_t before;
    block_signals(&before);
    work(context);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

long os_process_id(void) {
    return (long)getpid();
}

bool os_is_terminal(OsFile file) {
    return isatty(file);
}
