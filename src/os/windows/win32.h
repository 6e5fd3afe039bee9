// What the files of this folder share. It needs Windows 10.
#ifndef BAKE_OS_WINDOWS_WIN32_H
#define BAKE_OS_WINDOWS_WIN32_H

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <windows.h>

#include "os/os.h"

#define SHARE_ALL (FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE)

// ---- text.c

// The errno value for GetLastError().
int last_error(void);
// Sizes count characters, and the NUL. False if the text is invalid or does not fit.
bool widen(const char *text, wchar_t *wide, size_t size);
bool narrow(const wchar_t *wide, char *text, size_t size);

// ---- paths.c

typedef struct WidePath {
    wchar_t text[OS_PATH_SIZE + 8];
} WidePath;

// An absolute path that starts with \\?\, which lifts the limit of 260 characters, or a device's,
// which starts with \\.\.
int wide_path(const char *path, WidePath *wide);
// CreateFileW. It leaves INVALID_HANDLE_VALUE in `*handle` on a failure.
int open_path(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags,
              HANDLE *handle);
int status_of_handle(HANDLE handle, FileStatus *status);

// ---- time.c

// From Windows' ticks since 1601 to the clock of os_file_time.
int64_t file_time_of(int64_t ticks);

// ---- Handles

// An OsFile is the handle's own number, which Windows keeps within 32 bits and above 2.
static inline OsFile file_of(HANDLE handle) {
    return HandleToLong(handle);
}

static inline HANDLE handle_of(OsFile file) {
    static const DWORD streams[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    bool is_stream = file >= OS_STANDARD_INPUT && file <= OS_STANDARD_ERROR;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a handle is no address
    return is_stream ? GetStdHandle(streams[file]) : (HANDLE)(intptr_t)file;
}

// The errno value after a call that returns false on failure.
static inline int error_unless(BOOL succeeded) {
    return succeeded ? 0 : last_error();
}

#endif
