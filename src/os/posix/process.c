// Other programs.
#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "os/posix/variant.h"

extern char **environ; // NOLINT(readability-redundant-declaration): only glibc has it in a header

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
    OsFile log = OS_NO_FILE;
    pid_t id = 0;
    int error = open_unnamed_file(&log);
    error = error ? error : open_pipe(input);
    error = error ? error : open_pipe(output);
    error = error ? error : spawn(arguments, (OsFile[]){input[0], output[1], log}, &id);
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
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR) {
    }
    ssize_t length = pread(process->log, log, log_size - 1, 0);
    log[length < 0 ? 0 : length] = '\0';
    close(process->log);
    process->id = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
