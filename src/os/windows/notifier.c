// Notice of changes in folders. Each folder has one read under way, and all end at one port.
#include <stdlib.h>

#include "os/windows/win32.h"

#define CHANGES                                                                             \
    (FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_SIZE | \
     FILE_NOTIFY_CHANGE_LAST_WRITE)

typedef struct WatchedFolder {
    OVERLAPPED read; // first, so that the port's pointer to it is one to the folder
    struct WatchedFolder *next;
    HANDLE handle;
    FileId id;
    int number;
    alignas(DWORD) char events[4096];
} WatchedFolder;

struct OsNotifier {
    HANDLE port;
    WatchedFolder *folders; // each with a read under way
    int numbers_used;
};

OsNotifier *os_notifier_create(void) {
    OsNotifier *notifier = calloc(1, sizeof *notifier);
    if (notifier && !(notifier->port = CreateIoCompletionPort(INVALID_HANDLE_VALUE, NULL, 0, 1))) {
        free(notifier);
        return NULL;
    }
    return notifier;
}

static bool start_read(WatchedFolder *folder) {
    return ReadDirectoryChangesW(folder->handle, folder->events, sizeof folder->events, FALSE,
                                 CHANGES, NULL, &folder->read, NULL);
}

static void drop_folder(OsNotifier *notifier, WatchedFolder *folder) {
    WatchedFolder **link = &notifier->folders;
    while (*link != folder) {
        link = &(*link)->next;
    }
    *link = folder->next;
    CloseHandle(folder->handle);
    free(folder);
}

// The folder whose read has ended, or null after `milliseconds`. `*size` is 0 if the read failed or
// its events did not fit.
static WatchedFolder *await_read(OsNotifier *notifier, DWORD milliseconds, DWORD *size,
                                 bool *succeeded) {
    OVERLAPPED *read = NULL;
    *succeeded =
        GetQueuedCompletionStatus(notifier->port, size, &(ULONG_PTR){0}, &read, milliseconds);
    *size = *succeeded ? *size : 0;
    return (WatchedFolder *)read;
}

void os_notifier_destroy(OsNotifier *notifier) {
    for (WatchedFolder *folder = notifier->folders; folder; folder = folder->next) {
        CancelIoEx(folder->handle, NULL);
    }
    // Windows may write to a folder's memory until its read has ended.
    while (notifier->folders) {
        drop_folder(notifier, await_read(notifier, INFINITE, &(DWORD){0}, &(bool){false}));
    }
    CloseHandle(notifier->port);
    free(notifier);
}

int os_notifier_add(OsNotifier *notifier, const char *path) {
    FileStatus status;
    if (!notifier || os_status(path, &status) != 0) {
        return -1;
    }
    for (const WatchedFolder *known = notifier->folders; known; known = known->next) {
        if (file_same(known->id, status.id)) {
            return known->number;
        }
    }
    WatchedFolder *folder = malloc(sizeof *folder);
    if (!folder) {
        return -1;
    }
    *folder = (WatchedFolder){
        .next = notifier->folders, .id = status.id, .number = notifier->numbers_used++};
    if (open_path(path, FILE_LIST_DIRECTORY, SHARE_ALL, OPEN_EXISTING,
                  FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OVERLAPPED, &folder->handle) != 0) {
        free(folder);
        return -1;
    }
    notifier->folders = folder;
    if (!CreateIoCompletionPort(folder->handle, notifier->port, 0, 0) || !start_read(folder)) {
        drop_folder(notifier, folder);
        return -1;
    }
    return folder->number;
}

// Windows does not tell when a writer closes a file, so any write may be the end of a save.
static void hand_over(const WatchedFolder *folder, FolderEventHandler *handle, void *context) {
    for (const char *at = folder->events; at;) {
        const FILE_NOTIFY_INFORMATION *event = (const void *)at;
        char name[3 * MAX_PATH];
        int length = WideCharToMultiByte(CP_UTF8, 0, event->FileName,
                                         (int)(event->FileNameLength / sizeof(wchar_t)), name,
                                         sizeof name - 1, NULL, NULL);
        name[length] = '\0';
        bool is_saved =
            event->Action == FILE_ACTION_MODIFIED || event->Action == FILE_ACTION_RENAMED_NEW_NAME;
        handle(context, folder->number, name, is_saved ? FOLDER_EVENT_SAVED : FOLDER_EVENT_SAVING);
        at = event->NextEntryOffset ? at + event->NextEntryOffset : NULL;
    }
}

void os_notifier_wait(OsNotifier *notifier, double seconds, FolderEventHandler *handle,
                      void *context) {
    DWORD milliseconds = seconds > 0 ? (DWORD)(seconds * 1000) + 1 : 0;
    if (!notifier) {
        Sleep(milliseconds);
        return;
    }
    DWORD size = 0;
    bool succeeded = false;
    for (WatchedFolder *folder; (folder = await_read(notifier, milliseconds, &size, &succeeded));) {
        if (size) {
            hand_over(folder, handle, context);
        }
        // A folder that has been deleted keeps its name from being used until it is closed.
        if (!succeeded || !start_read(folder)) {
            drop_folder(notifier, folder);
        }
        milliseconds = 0;
    }
}
