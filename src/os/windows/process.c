// Other programs.
#include <stdlib.h>
#include <string.h>

#include "os/windows/win32.h"

enum { LONGEST_COMMAND = 32767, STREAM_COUNT = 3 };

// Too large for the stack of a host's thread.
typedef struct Launch {
    wchar_t name[MAX_PATH], folders[LONGEST_COMMAND], program[OS_PATH_SIZE];
    char line[LONGEST_COMMAND];
    wchar_t wide_line[LONGEST_COMMAND];
    alignas(16) char attributes[256];
} Launch;

// CreateProcess would look in the current folder first, which may be somebody else's checkout.
static bool find_program(const char *name, Launch *launch) {
    if (!widen(name, launch->name, MAX_PATH) ||
        !GetEnvironmentVariableW(L"PATH", launch->folders, LONGEST_COMMAND)) {
        return false;
    }
    DWORD length =
        SearchPathW(launch->folders, launch->name, L".exe", OS_PATH_SIZE, launch->program, NULL);
    return length > 0 && length < OS_PATH_SIZE;
}

// Quotes a word as the C runtime expects: backslashes are doubled only before a quote.
static char *put_quoted(char *out, const char *word) {
    *out++ = '"';
    for (const char *at = word; *at; at++) {
        char after_backslashes = at[strspn(at, "\\")];
        if (after_backslashes == '"' || after_backslashes == '\0') {
            *out++ = '\\';
        }
        *out++ = *at;
    }
    return stpcpy(out, "\" ");
}

static int join_arguments(const char *const *arguments, Launch *launch) {
    char *out = launch->line;
    for (; *arguments; arguments++) {
        if (2 * strlen(*arguments) + 4 > (size_t)(launch->line + LONGEST_COMMAND - out)) {
            return E2BIG;
        }
        out = put_quoted(out, *arguments);
    }
    return error_unless(widen(launch->line, launch->wide_line, LONGEST_COMMAND));
}

// The child gets these three handles and no others, or it would hold other children's pipes open.
static int create_process(Launch *launch, HANDLE streams[STREAM_COUNT], HANDLE *process) {
    STARTUPINFOEXW start = {.StartupInfo = {.cb = sizeof start,
                                            .dwFlags = STARTF_USESTDHANDLES,
                                            .hStdInput = streams[0],
                                            .hStdOutput = streams[1],
                                            .hStdError = streams[2]},
                            .lpAttributeList = (void *)launch->attributes};
    for (int i = 0; i < STREAM_COUNT; i++) {
        SetHandleInformation(streams[i], HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    }
    if (!InitializeProcThreadAttributeList(start.lpAttributeList, 1, 0,
                                           &(SIZE_T){sizeof launch->attributes})) {
        return last_error();
    }
    PROCESS_INFORMATION created = {0};
    int error = error_unless(
        UpdateProcThreadAttribute(start.lpAttributeList, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST,
                                  streams, STREAM_COUNT * sizeof *streams, NULL, NULL) &&
        CreateProcessW(launch->program, launch->wide_line, NULL, NULL, TRUE,
                       EXTENDED_STARTUPINFO_PRESENT, NULL, NULL, &start.StartupInfo, &created));
    DeleteProcThreadAttributeList(start.lpAttributeList);
    if (!error) {
        CloseHandle(created.hThread);
        *process = created.hProcess;
    }
    return error;
}

static int spawn(const char *const *arguments, HANDLE streams[STREAM_COUNT], HANDLE *process) {
    Launch *launch = calloc(1, sizeof *launch);
    int error = !launch                              ? ENOMEM
                : find_program(arguments[0], launch) ? join_arguments(arguments, launch)
                                                     : ENOENT;
    error = error ? error : create_process(launch, streams, process);
    free(launch);
    return error;
}

static bool create_log(HANDLE *log) {
    wchar_t folder[MAX_PATH + 1];
    wchar_t path[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"log", 0, path)) {
        return false;
    }
    HANDLE file = CreateFileW(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL, CREATE_ALWAYS,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE, NULL);
    *log = file == INVALID_HANDLE_VALUE ? NULL : file;
    return *log != NULL;
}

static void close_if_open(HANDLE handle) {
    if (handle) {
        CloseHandle(handle);
    }
}

int os_process_start(const char *const *arguments, OsProcess *process) {
    enum { PIPE_BYTES = 1 << 16 };
    HANDLE input[] = {NULL, NULL};
    HANDLE output[] = {NULL, NULL};
    HANDLE log = NULL;
    HANDLE child = NULL;
    int error = create_log(&log) && CreatePipe(&input[0], &input[1], NULL, PIPE_BYTES) &&
                        CreatePipe(&output[0], &output[1], NULL, PIPE_BYTES)
                    ? spawn(arguments, (HANDLE[]){input[0], output[1], log}, &child)
                    : last_error();
    close_if_open(input[0]);
    close_if_open(output[1]);
    *process = (OsProcess){file_of(child), file_of(input[1]), file_of(output[0]), file_of(log)};
    if (error) {
        close_if_open(input[1]);
        close_if_open(output[0]);
        close_if_open(log);
    }
    return error;
}

int os_process_finish(OsProcess *process, char *log, size_t log_size) {
    HANDLE child = handle_of(process->id);
    DWORD status = (DWORD)-1;
    DWORD length = 0;
    os_close(process->input);
    os_close(process->output);
    WaitForSingleObject(child, INFINITE);
    GetExitCodeProcess(child, &status);
    CloseHandle(child);
    ReadFile(handle_of(process->log), log, (DWORD)log_size - 1, &length, &(OVERLAPPED){0});
    log[length] = '\0';
    os_close(process->log);
    process->id = 0;
    return (int)status; // the codes of a crash and of Ctrl-C are negative
}
