// How paths are spelled, and what they name.
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

#include "os/windows/win32.h"

#define LONG_PREFIX L"\\\\?\\"
#define DEVICE_PREFIX L"\\\\.\\"
enum { PREFIX_LENGTH = 4, WIDE_SIZE = sizeof(WidePath) / sizeof(wchar_t) };

struct OsFolder {
    HANDLE search;
    WIN32_FIND_DATAW entry;
    bool entry_is_unread;
    char name[3 * MAX_PATH];
};

static bool has_drive(const char *path) {
    return (path[0] | 0x20) >= 'a' && (path[0] | 0x20) <= 'z' && path[1] == ':';
}

size_t os_volume_length(const char *path) {
    if (path[0] != '/' || path[1] != '/') {
        return has_drive(path) ? 2 : 0;
    }
    size_t server_end = 2 + strcspn(path + 2, "/");
    return path[server_end] ? server_end + 1 + strcspn(path + server_end + 1, "/") : server_end;
}

static void cut(char *text, size_t count) {
    memmove(text, text + count, strlen(text + count) + 1);
}

void os_normalize_path(char *path) {
    for (char *at = path; (at = strchr(at, '\\'));) {
        *at = '/';
    }
    if (strncmp(path, "//?/UNC/", 8) == 0) {
        cut(path + 2, 6);
    } else if (strncmp(path, "//?/", PREFIX_LENGTH) == 0 && has_drive(path + PREFIX_LENGTH)) {
        cut(path, PREFIX_LENGTH);
    }
}

bool os_same_name(const char *a, const char *b) {
    wchar_t first[MAX_PATH];
    wchar_t second[MAX_PATH];
    return widen(a, first, MAX_PATH) && widen(b, second, MAX_PATH) &&
           CompareStringOrdinal(first, -1, second, -1, TRUE) == CSTR_EQUAL;
}

static bool is_device(const wchar_t *path) {
    return wcsncmp(path, DEVICE_PREFIX, PREFIX_LENGTH) == 0;
}

int wide_path(const char *path, WidePath *wide) {
    wchar_t given[OS_PATH_SIZE];
    wchar_t full[OS_PATH_SIZE];
    if (!*path) {
        return ENOENT;
    }
    // Git and the scripts of other systems say /dev/null.
    if (!widen(strcmp(path, "/dev/null") == 0 ? "NUL" : path, given, OS_PATH_SIZE)) {
        return last_error();
    }
    // Windows takes what follows the prefix literally, so "/", "." and ".." must go first.
    DWORD length = GetFullPathNameW(given, OS_PATH_SIZE, full, NULL);
    if (length == 0 || length >= OS_PATH_SIZE) {
        return length ? ENAMETOOLONG : last_error();
    }
    bool has_prefix = is_device(full) || wcsncmp(full, LONG_PREFIX, PREFIX_LENGTH) == 0;
    bool is_share = !has_prefix && full[0] == '\\';
    wcscpy(wide->text, has_prefix ? L"" : is_share ? LONG_PREFIX "UNC" : LONG_PREFIX);
    wcscat(wide->text, full + is_share);
    return 0;
}

int open_path(const char *path, DWORD access, DWORD sharing, DWORD disposition, DWORD flags,
              HANDLE *handle) {
    WidePath wide;
    int error = wide_path(path, &wide);
    *handle = error ? INVALID_HANDLE_VALUE
                    : CreateFileW(wide.text, access, sharing, NULL, disposition, flags, NULL);
    return error ? error : error_unless(*handle != INVALID_HANDLE_VALUE);
}

// A handle that can only be asked about a file or a folder, and so gets in no program's way.
static int open_to_ask(const char *path, DWORD flags, HANDLE *handle) {
    return open_path(path, FILE_READ_ATTRIBUTES, SHARE_ALL, OPEN_EXISTING,
                     FILE_FLAG_BACKUP_SEMANTICS | flags, handle);
}

static FileKind kind_of(DWORD attributes) {
    return attributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

// On ReFS only the id of 128 bits is unique, and FAT has only the one of 64.
static FileId id_of(HANDLE handle) {
    FILE_ID_INFO wide;
    if (GetFileInformationByHandleEx(handle, FileIdInfo, &wide, sizeof wide)) {
        uint64_t halves[2];
        memcpy(halves, &wide.FileId, sizeof halves);
        return (FileId){wide.VolumeSerialNumber ^ halves[1], halves[0] ? halves[0] : halves[1]};
    }
    BY_HANDLE_FILE_INFORMATION old = {0};
    GetFileInformationByHandle(handle, &old);
    return (FileId){old.dwVolumeSerialNumber,
                    (uint64_t)old.nFileIndexHigh << 32 | old.nFileIndexLow};
}

int status_of_handle(HANDLE handle, FileStatus *status) {
    *status = (FileStatus){0};
    DWORD type = GetFileType(handle);
    if (type == FILE_TYPE_CHAR || type == FILE_TYPE_PIPE) {
        status->kind = FILE_SPECIAL;
        return 0;
    }
    FILE_BASIC_INFO basic;
    FILE_STANDARD_INFO sizes;
    if (!GetFileInformationByHandleEx(handle, FileBasicInfo, &basic, sizeof basic) ||
        !GetFileInformationByHandleEx(handle, FileStandardInfo, &sizes, sizeof sizes)) {
        return last_error();
    }
    int64_t written = basic.LastWriteTime.QuadPart;
    int64_t changed = basic.ChangeTime.QuadPart; // FAT keeps none
    *status = (FileStatus){.kind = kind_of(basic.FileAttributes),
                           .id = id_of(handle),
                           .size = (uint64_t)sizes.EndOfFile.QuadPart,
                           .modified = file_time_of(written),
                           .changed = file_time_of(changed ? changed : written)};
    return 0;
}

int os_status(const char *path, FileStatus *status) {
    WidePath wide;
    int error = wide_path(path, &wide);
    // Opening a named pipe would use up its connection.
    *status = (FileStatus){.kind = !error && is_device(wide.text) ? FILE_SPECIAL : FILE_MISSING};
    HANDLE handle = NULL;
    if (!error && status->kind != FILE_SPECIAL && (error = open_to_ask(path, 0, &handle)) == 0) {
        error = status_of_handle(handle, status);
        CloseHandle(handle);
    }
    return error;
}

static bool final_path(const char *path, DWORD flags, char final[OS_PATH_SIZE]) {
    HANDLE handle = NULL;
    if (open_to_ask(path, flags, &handle) != 0) {
        return false;
    }
    WidePath wide;
    DWORD length = GetFinalPathNameByHandleW(handle, wide.text, WIDE_SIZE, VOLUME_NAME_DOS);
    CloseHandle(handle);
    if (length == 0 || length >= WIDE_SIZE || !narrow(wide.text, final, OS_PATH_SIZE)) {
        return false;
    }
    os_normalize_path(final);
    return true;
}

bool os_real_path(const char *path, char real[OS_PATH_SIZE]) {
    return final_path(path, 0, real);
}

// Links and junctions are reparse points that lead elsewhere. A file in the cloud is one that does
// not.
bool os_read_link(const char *path, char target[OS_PATH_SIZE]) {
    WidePath wide;
    DWORD attributes = wide_path(path, &wide) == 0 && !is_device(wide.text)
                           ? GetFileAttributesW(wide.text)
                           : INVALID_FILE_ATTRIBUTES;
    char own[OS_PATH_SIZE];
    return attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) &&
           final_path(path, FILE_FLAG_OPEN_REPARSE_POINT, own) && os_real_path(path, target) &&
           strcmp(own, target) != 0;
}

int os_folder_open(const char *path, OsFolder **folder) {
    FileStatus status;
    WidePath pattern;
    *folder = NULL;
    int error = os_status(path, &status);
    error = error ? error : status.kind == FILE_FOLDER ? wide_path(path, &pattern) : ENOTDIR;
    if (error || !(*folder = malloc(sizeof **folder))) {
        return error ? error : ENOMEM;
    }
    wcscat(pattern.text, pattern.text[wcslen(pattern.text) - 1] == '\\' ? L"*" : L"\\*");
    (*folder)->search = FindFirstFileExW(pattern.text, FindExInfoBasic, &(*folder)->entry,
                                         FindExSearchNameMatch, NULL, FIND_FIRST_EX_LARGE_FETCH);
    (*folder)->entry_is_unread = (*folder)->search != INVALID_HANDLE_VALUE;
    // The top of an empty drive has not even a ".".
    if (!(*folder)->entry_is_unread && GetLastError() != ERROR_FILE_NOT_FOUND) {
        error = last_error();
        free(*folder);
        *folder = NULL;
    }
    return error;
}

int os_folder_next(OsFolder *folder, const char **name, FileKind *kind) {
    *name = NULL;
    if (folder->search == INVALID_HANDLE_VALUE) {
        return 0;
    }
    do {
        if (!folder->entry_is_unread && !FindNextFileW(folder->search, &folder->entry)) {
            return error_unless(GetLastError() == ERROR_NO_MORE_FILES);
        }
        folder->entry_is_unread = false;
        narrow(folder->entry.cFileName, folder->name, sizeof folder->name);
    } while (strcmp(folder->name, ".") == 0 || strcmp(folder->name, "..") == 0);
    *name = folder->name;
    *kind = kind_of(folder->entry.dwFileAttributes); // a link is made for one kind or the other
    return 0;
}

void os_folder_close(OsFolder *folder) {
    if (folder->search != INVALID_HANDLE_VALUE) {
        FindClose(folder->search);
    }
    free(folder);
}
