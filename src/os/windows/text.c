// Text between UTF-8 and UTF-16, errors as errno values, and the additions to <string.h>.
#include <string.h>

#include "os/windows/win32.h"

int last_error(void) {
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return ENOENT;
    case ERROR_ACCESS_DENIED:
        return EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return EBUSY;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return EEXIST;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
    case ERROR_PIPE_NOT_CONNECTED:
        return EPIPE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
        return ENOMEM;
    case ERROR_DIRECTORY:
        return ENOTDIR;
    case ERROR_FILENAME_EXCED_RANGE:
    case ERROR_INSUFFICIENT_BUFFER:
        return ENAMETOOLONG;
    case ERROR_NO_UNICODE_TRANSLATION:
        return EILSEQ;
    case ERROR_CANT_RESOLVE_FILENAME:
        return ELOOP;
    case ERROR_WRITE_PROTECT:
        return EROFS;
    case ERROR_TOO_MANY_OPEN_FILES:
        return EMFILE;
    case ERROR_INVALID_HANDLE:
        return EBADF;
    case ERROR_BAD_EXE_FORMAT:
        return ENOEXEC;
    default:
        return EIO;
    }
}

// The C runtime calls these two "Resource device" and "Unknown error".
const char *os_error_text(int error) {
    return error == EBUSY   ? "Another program has the file open"
           : error == ELOOP ? "Too many levels of symbolic links"
                            : strerror(error);
}

bool widen(const char *text, wchar_t *wide, size_t size) {
    return MultiByteToWideChar(CP_UTF8, MB_ERR_INVALID_CHARS, text, -1, wide, (int)size) > 0;
}

bool narrow(const wchar_t *wide, char *text, size_t size) {
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) > 0;
}

// Windows converts only aligned text in its own byte order, and does not say where a fault is. So
// it gets one character at a time.
int os_utf16_to_utf8(const char *utf16, size_t size, char *utf8, size_t *utf8_size) {
    const unsigned char *bytes = (const unsigned char *)utf16;
    size_t high = bytes[0] == 0xFF; // which byte of a unit is the high one
    size_t at = 2;
    *utf8_size = 0;
    while (at + 2 <= size) {
        wchar_t units[2];
        int count = 0;
        do {
            units[count++] = (wchar_t)(bytes[at + high] << 8 | bytes[at + 1 - high]);
            at += 2;
        } while (count == 1 && IS_HIGH_SURROGATE(units[0]) && at + 2 <= size);
        int written = WideCharToMultiByte(CP_UTF8, WC_ERR_INVALID_CHARS, units, count,
                                          utf8 + *utf8_size, 3 * count, NULL, NULL);
        if (written == 0) {
            return EILSEQ;
        }
        *utf8_size += (size_t)written;
    }
    return at == size ? 0 : EILSEQ;
}

// msvcrt has one locale for the whole process, which a library must not touch. It is "C" unless the
// host was built with MinGW and has called setlocale: other compilers use other C runtimes.
void *os_locale_set_plain(void) {
    return NULL;
}

void os_locale_restore(void *previous) {
    (void)previous;
}

void *memmem(const void *data, size_t size, const void *wanted, size_t wanted_size) {
    const char *at = data;
    if (wanted_size == 0 || wanted_size > size) {
        return wanted_size ? NULL : (void *)at;
    }
    const char *end = at + (size - wanted_size) + 1;
    while ((at = memchr(at, *(const char *)wanted, (size_t)(end - at))) &&
           memcmp(at, wanted, wanted_size) != 0) {
        at++;
    }
    return (void *)at;
}

char *stpcpy(char *restrict to, const char *restrict from) {
    size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

char *strcasestr(const char *text, const char *wanted) {
    size_t length = strlen(wanted);
    while (_strnicmp(text, wanted, length) != 0) {
        if (!*text++) {
            return NULL;
        }
    }
    return (char *)text;
}
