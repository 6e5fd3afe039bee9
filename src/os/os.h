// Everything that bake asks of the operating system. No other folder includes a system header.
//
// A build takes windows/, or else posix/ with one of its linux.c and plain.c.
// A function that returns `int` returns 0 or an errno value. Nothing here allocates from a Heap or
// unwinds, so any of it may be called under a lock.
#ifndef BAKE_OS_OS_H
#define BAKE_OS_OS_H

#include <stdalign.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// ---- Memory

#define HUGE_PAGE_SIZE ((size_t)2 << 20)

// Zeroed memory, on huge pages where the system has them, or null. `size` is a multiple of
// HUGE_PAGE_SIZE.
void *os_map_memory(size_t size);
// For the result of os_map_memory or os_map_file.
void os_unmap(void *start, size_t size);

// ---- Threads

// Room for the platform's own object.
typedef struct OsMutex {
    alignas(8) char storage[64];
} OsMutex;

typedef struct OsCondition {
    alignas(8) char storage[64];
} OsCondition;

// Set `run` and `context`. It must stay where it is until it has been joined.
typedef struct OsThread {
    void (*run)(void *context);
    void *context;
    alignas(8) char storage[16];
} OsThread;

void os_mutex_create(OsMutex *mutex);
void os_mutex_destroy(OsMutex *mutex);
void os_lock(OsMutex *mutex);
void os_unlock(OsMutex *mutex);

void os_condition_create(OsCondition *condition);
void os_condition_destroy(OsCondition *condition);
void os_condition_wait(OsCondition *condition, OsMutex *mutex);
void os_condition_wake_all(OsCondition *condition);

// The thread takes no signals: they stay with the program's own threads.
int os_thread_start(OsThread *thread, size_t stack_size);
void os_thread_join(OsThread *thread);
void os_thread_yield(void);
// How many cores this process may use. At least 1.
unsigned os_core_count(void);

// ---- Locales

// Gives the calling thread the "C" locale, whatever the host program has set. Pass the result to
// os_locale_restore.
void *os_locale_set_plain(void);
void os_locale_restore(void *previous);

// ---- Time

#define NANOSECONDS_PER_SECOND INT64_C(1000000000)

// The clock that stamps files may stand still for this long.
#ifdef _WIN32
#define FILE_CLOCK_TICK (NANOSECONDS_PER_SECOND / 64)
#else
#define FILE_CLOCK_TICK (NANOSECONDS_PER_SECOND / 100)
#endif

// Seconds since some fixed moment. For timings and progress; never for an output file.
double os_seconds(void);
// The processor time that the calling thread has used.
double os_thread_seconds(void);
// Nanoseconds on the clock by which files are stamped.
int64_t os_file_time(void);
void os_sleep(int64_t nanoseconds);

// ---- How paths are spelled: in UTF-8, with "/" between their steps

#define OS_PATH_SIZE 4096

// The length of the "C:" or "//server/share" that starts a path on Windows. Elsewhere it is 0.
size_t os_volume_length(const char *path);
// Respells a path from outside in place. On Windows "\\?\C:\art" becomes "C:/art".
void os_normalize_path(char *path);
// Whether two names in one folder would be one file. Windows ignores their case.
bool os_same_name(const char *a, const char *b);

// ---- What a path names

typedef enum FileKind { FILE_MISSING, FILE_REGULAR, FILE_FOLDER, FILE_SPECIAL } FileKind;

// The same for every name of one file. All zeros is no file.
typedef struct FileId {
    uint64_t device, inode;
} FileId;

typedef struct FileStatus {
    FileKind kind;
    FileId id;
    uint64_t size;
    int64_t modified; // as os_file_time; programs can set it
    int64_t changed;  // likewise, but any write moves it and programs cannot set it
} FileStatus;

static inline bool file_same(FileId a, FileId b) {
    return a.inode != 0 && a.inode == b.inode && a.device == b.device;
}

// Follows links. On a failure the status is all zeros.
int os_status(const char *path, FileStatus *status);
// Where a symbolic link points. False if `path` is not one.
bool os_read_link(const char *path, char target[OS_PATH_SIZE]);
// An absolute path with no links in it. False if there is no such file.
bool os_real_path(const char *path, char real[OS_PATH_SIZE]);

typedef struct OsFolder OsFolder;

int os_folder_open(const char *path, OsFolder **folder);
// The next entry other than "." and "..", with links followed. `*name` is null after the last, and
// lasts until the next call.
int os_folder_next(OsFolder *folder, const char **name, FileKind *kind);
void os_folder_close(OsFolder *folder);

// ---- Open files

typedef int OsFile;

enum { OS_NO_FILE = -1, OS_STANDARD_INPUT, OS_STANDARD_OUTPUT, OS_STANDARD_ERROR };

// These four leave OS_NO_FILE in `*file` on a failure. EBUSY if a program keeps the file to itself.
int os_open_to_read(const char *path, OsFile *file);
// For something that exists: a device, a pipe or another program's log.
int os_open_to_append(const char *path, OsFile *file);
// EEXIST if it exists. It gets the permissions of the file `like`, if there is one.
int os_create_new(const char *path, const char *like, OsFile *file);
// A second handle to a file that the program was started with. EBADF for any other.
int os_share_inherited(OsFile inherited, OsFile *file);
int os_close(OsFile file);

// Whether `path` stands for a file that a process has open, as /dev/fd/2 does. `*own` is then that
// file if the process is this one, and else OS_NO_FILE.
bool os_names_open_file(const char *path, OsFile *own);

int os_file_status(OsFile file, FileStatus *status);
// Whether some program has the file open for writing. False if the system cannot tell.
bool os_has_writer(OsFile file);
// `*count` is 0 at the end of the file.
int os_read(OsFile file, void *buffer, size_t size, size_t *count);
// The file's first `size` bytes, read-only, followed by `padding` zeros. Null on a failure. The
// mapping shows later writes to the file, and reading past a new end kills the process.
void *os_map_file(OsFile file, size_t size, size_t padding);
// Lets the system take back the whole pages of a mapped range. They stay readable.
void os_release_mapped(const void *start, size_t size);

// It may write fewer bytes than `size`.
int os_write(OsFile file, const void *data, size_t size, size_t *count);
// Makes writes bypass the page cache, or use it again. While they do, their addresses and sizes
// must be multiples of the disk's block. False if the mode cannot be set.
bool os_set_direct(OsFile file, bool direct);
// Returns when the file is on the disk. A file that cannot be synced is no failure.
int os_sync(OsFile file);
// The same for a folder's names, as far as the file system can.
void os_sync_folder(const char *path);
// EEXIST if anything has that name.
int os_make_folder(const char *path);
// Whether os_rename could put a file at `path`. On Windows both give EBUSY while some program has
// the old one open.
int os_check_replaceable(const char *path);
int os_rename(const char *from, const char *to);
// Safe in a signal handler, as is os_close.
void os_remove(const char *path);

// ---- Notice of changes in folders

typedef enum FolderEvent {
    FOLDER_EVENT_NONE,
    FOLDER_EVENT_SAVING, // a file was created, written to, removed or renamed away
    FOLDER_EVENT_SAVED,  // a file was closed after writing, or renamed into place
} FolderEvent;

typedef void FolderEventHandler(void *context, int folder, const char *name, FolderEvent event);

typedef struct OsNotifier OsNotifier;

// Null if the system has none to spare, which os_notifier_add and os_notifier_wait accept.
OsNotifier *os_notifier_create(void);
void os_notifier_destroy(OsNotifier *notifier);
// Returns the number by which events name the folder, or a negative one if it cannot be watched.
int os_notifier_add(OsNotifier *notifier, const char *path);
// Waits at most `seconds` for an event, and then hands over all that have come.
void os_notifier_wait(OsNotifier *notifier, double seconds, FolderEventHandler *handle,
                      void *context);

// ---- Shared libraries

// `path` has a slash in it. On a failure the result is null, and `*fault` says why until the next
// of these calls. With `lazy`, a function that the library wants and the program lacks is no
// failure.
void *os_library_open(const char *path, bool lazy, const char **fault);
// Null if there is none.
void *os_library_symbol(void *library, const char *name);
void os_library_close(void *library);

// ---- Text

// What an errno value means, for a message.
const char *os_error_text(int error);
// Converts UTF-16 that starts with a byte-order mark. `utf8` has room for 3 bytes for every 2 of
// `size`. After EILSEQ, `*utf8_size` says how far the text was valid.
int os_utf16_to_utf8(const char *utf16, size_t size, char *utf8, size_t *utf8_size);

// ---- Other programs

typedef struct OsProcess {
    int id;               // 0 if it is not running
    OsFile input, output; // pipes to its standard input and from its standard output
    OsFile log;           // a file that takes its standard error, so that it never waits for that
} OsProcess;

// Looks for `arguments[0]` in the PATH, and starts it with no shell. `arguments` ends in null.
int os_process_start(const char *const *arguments, OsProcess *process);
// Closes the pipes, waits, and returns the exit status, which is negative after a signal. `log`
// gets the start of its standard error, ending in a NUL.
int os_process_finish(OsProcess *process, char *log, size_t log_size);

// ---- This process

typedef struct OsExitHandling {
    void (*clean_up)(void); // called in a signal handler, which on Windows is another thread
    // For when a mapped file has been cut short: the program prints this line and exits.
    const char *lost_input_message;
    int lost_input_status;
} OsExitHandling;

// Call it first in main. It makes a closed pipe and a file-size limit show as failed writes, and
// has `clean_up` called before a signal ends the program.
void os_start_program(OsExitHandling handling);
// main's arguments in UTF-8, which last as long as the program. Null if memory has run out.
char **os_utf8_arguments(int *count, char **arguments);
// Runs `work` with signals held back until it returns. `work` must not unwind.
void os_run_uninterrupted(void (*work)(void *context), void *context);
long os_process_id(void);
// Whether it is a terminal that obeys escape sequences.
bool os_is_terminal(OsFile file);

#endif
