// Reading, writing and replacing files. The C runtime is left out, so nothing changes line ends.
#include <string.h>

#include "os/windows/win32.h"

// ReadFile and WriteFile count in 32 bits.
#define LARGEST_TRANSFER ((size_t)1 << 30)
// Virus scanners and indexers open a new file for a moment, during which it cannot be replaced.
#define LONGEST_WAIT_SECONDS 1.0
#define RETRY_AFTER (NANOSECONDS_PER_SECOND / 50)

static int open_file(const char *path, DWORD access, DWORD disposition, OsFile *file) {
    HANDLE handle = NULL;
    int error = open_path(path, access, SHARE_ALL, disposition, FILE_ATTRIBUTE_NORMAL, &handle);
    *file = error ? OS_NO_FILE : file_of(handle);
    return error;
}

int os_open_to_read(const char *path, OsFile *file) {
    int error = open_file(path, GENERIC_READ, OPEN_EXISTING, file);
    FileStatus status;
    bool is_folder = error == EACCES && os_status(path, &status) == 0 && status.kind == FILE_FOLDER;
    return is_folder ? EISDIR : error;
}

// Only devices and pipes come here, and they have no position.
int os_open_to_append(const char *path, OsFile *file) {
    return open_file(path, GENERIC_WRITE, OPEN_EXISTING, file);
}

// Permissions come from the folder, as those of `like` nearly always did.
int os_create_new(const char *path, const char *like, OsFile *file) {
    (void)like;
    return open_file(path, GENERIC_WRITE, CREATE_NEW, file);
}

int os_share_inherited(OsFile inherited, OsFile *file) {
    HANDLE self = GetCurrentProcess();
    HANDLE copy = NULL;
    bool is_shared =
        inherited >= OS_STANDARD_INPUT && inherited <= OS_STANDARD_ERROR &&
        DuplicateHandle(self, handle_of(inherited), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    *file = is_shared ? file_of(copy) : OS_NO_FILE;
    return is_shared ? 0 : EBADF;
}

int os_close(OsFile file) {
    return error_unless(CloseHandle(handle_of(file)));
}

// Windows has no such names, but scripts that come from other systems use this one.
bool os_names_open_file(const char *path, OsFile *own) {
    bool is_named = strcmp(path, "/dev/stderr") == 0;
    *own = is_named ? OS_STANDARD_ERROR : *own;
    return is_named;
}

int os_file_status(OsFile file, FileStatus *status) {
    return status_of_handle(handle_of(file), status);
}

// A handle that shuts writers out is refused if there is one already.
bool os_has_writer(OsFile file) {
    HANDLE again =
        ReOpenFile(handle_of(file), GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_DELETE, 0);
    if (again == INVALID_HANDLE_VALUE) {
        return GetLastError() == ERROR_SHARING_VIOLATION;
    }
    CloseHandle(again);
    return false;
}

int os_read(OsFile file, void *buffer, size_t size, size_t *count) {
    DWORD done = 0;
    int error = error_unless(
        ReadFile(handle_of(file), buffer, (DWORD)min(size, LARGEST_TRANSFER), &done, NULL));
    *count = done;
    return error == EPIPE ? 0 : error; // that is how a pipe ends
}

// A console would take bytes to be in its own code page, which is seldom UTF-8.
static int write_to_console(HANDLE console, const char *text, size_t size, size_t *count) {
    enum { MOST_UNITS = 4096, LONGEST_CHARACTER = 4 };
    wchar_t wide[MOST_UNITS];
    size_t taken = min(size, MOST_UNITS);
    while (taken < size && taken > MOST_UNITS - LONGEST_CHARACTER && (text[taken] & 0xC0) == 0x80) {
        taken--;
    }
    int length = MultiByteToWideChar(CP_UTF8, 0, text, (int)taken, wide, MOST_UNITS);
    int error = error_unless(WriteConsoleW(console, wide, (DWORD)length, &(DWORD){0}, NULL));
    *count = error ? 0 : taken;
    return error;
}

int os_write(OsFile file, const void *data, size_t size, size_t *count) {
    HANDLE handle = handle_of(file);
    if (GetFileType(handle) == FILE_TYPE_CHAR && GetConsoleMode(handle, &(DWORD){0})) {
        return write_to_console(handle, data, size, count);
    }
    DWORD done = 0;
    int error =
        error_unless(WriteFile(handle, data, (DWORD)min(size, LARGEST_TRANSFER), &done, NULL));
    *count = done;
    return error;
}

// The mode of an open file cannot be changed.
bool os_set_direct(OsFile file, bool direct) {
    (void)file;
    (void)direct;
    return false;
}

int os_sync(OsFile file) {
    return error_unless(FlushFileBuffers(handle_of(file)) ||
                        GetLastError() == ERROR_INVALID_FUNCTION);
}

// os_rename has written through already.
void os_sync_folder(const char *path) {
    (void)path;
}

int os_make_folder(const char *path) {
    WidePath wide;
    int error = wide_path(path, &wide);
    return error ? error : error_unless(CreateDirectoryW(wide.text, NULL));
}

static bool may_retry(double start) {
    os_sleep(RETRY_AFTER);
    return os_seconds() - start < LONGEST_WAIT_SECONDS;
}

// A handle that shares nothing is refused if the file is open or mapped anywhere.
static int probe_replacing(const char *path) {
    HANDLE handle = NULL;
    int error = open_path(path, GENERIC_WRITE | DELETE, 0, OPEN_EXISTING, 0, &handle);
    if (!error) {
        CloseHandle(handle);
    }
    return error == ENOENT ? 0 : error;
}

int os_check_replaceable(const char *path) {
    double start = os_seconds();
    int error = 0;
    while ((error = probe_replacing(path)) == EBUSY && may_retry(start)) {
    }
    return error;
}

static int move(const char *from, const char *to) {
    WidePath source;
    WidePath target;
    int error = wide_path(from, &source);
    error = error ? error : wide_path(to, &target);
    error = error ? error
                  : error_unless(MoveFileExW(source.text, target.text,
                                             MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH));
    // Windows gives one error for a target that is forbidden and for one that is open.
    return error == EACCES && probe_replacing(to) != EACCES ? EBUSY : error;
}

int os_rename(const char *from, const char *to) {
    double start = os_seconds();
    int error = 0;
    while ((error = move(from, to)) == EBUSY && may_retry(start)) {
    }
    return error;
}

void os_remove(const char *path) {
    WidePath wide;
    if (wide_path(path, &wide) == 0) {
        DeleteFileW(wide.text);
    }
}
