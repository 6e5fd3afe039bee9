// This process: its arguments, its console and its end.
#include <stdlib.h>
#include <wchar.h>

#include "os/windows/win32.h"

// The C runtime's parser of the command line. No header declares it.
int __wgetmainargs(int *count, wchar_t ***arguments, wchar_t ***environment, int expand_wildcards,
                   int *new_mode);

static OsExitHandling exit_handling;
static SRWLOCK interruption = SRWLOCK_INIT;

// It runs on a thread of its own. The lock is never released, so the main thread gets no further
// than its next os_run_uninterrupted.
static BOOL WINAPI end_by_interrupt(DWORD event) {
    (void)event;
    AcquireSRWLockExclusive(&interruption);
    exit_handling.clean_up();
    return FALSE; // Windows then ends the process
}

void os_start_program(OsExitHandling handling) {
    exit_handling = handling;
    SetConsoleCtrlHandler(end_by_interrupt, TRUE);
}

// main's own are in a code page that has few of the world's letters.
char **os_utf8_arguments(int *count, char **arguments) {
    wchar_t **wide = NULL;
    if (__wgetmainargs(count, &wide, &(wchar_t **){NULL}, false, &(int){0}) != 0) {
        return NULL;
    }
    size_t text_size = 0;
    for (int i = 0; i < *count; i++) {
        text_size += 3 * wcslen(wide[i]) + 1;
    }
    arguments = calloc(1, ((size_t)*count + 1) * sizeof *arguments + text_size);
    char *text = arguments ? (char *)(arguments + *count + 1) : NULL;
    for (int i = 0; text && i < *count; i++) {
        size_t size = 3 * wcslen(wide[i]) + 1;
        narrow(wide[i], arguments[i] = text, size);
        text += size;
    }
    return arguments;
}

void os_run_uninterrupted(void (*work)(void *context), void *context) {
    AcquireSRWLockExclusive(&interruption);
    work(context);
    ReleaseSRWLockExclusive(&interruption);
}

long os_process_id(void) {
    return (long)GetCurrentProcessId();
}

// A console obeys escape sequences only once it has been asked to.
bool os_is_terminal(OsFile file) {
    DWORD mode = 0;
    return GetConsoleMode(handle_of(file), &mode) &&
           SetConsoleMode(handle_of(file),
                          mode | ENABLE_PROCESSED_OUTPUT | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}
