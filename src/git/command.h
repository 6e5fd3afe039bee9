// Running the `git` program.
#ifndef BAKE_GIT_COMMAND_H
#define BAKE_GIT_COMMAND_H

#include "base/text.h"
#include "os/os.h"

typedef struct GitCommand {
    OsProcess process;
    Text output;       // set by git_finish, with a NUL after it
    int start_error;   // an errno value if git could not be started
    char message[512]; // the first line of what it printed to standard error
} GitCommand;

// `arguments` follow the word `git`, and end in null. Several commands may run at once. One that is
// still running when `heap` ends is waited for.
GitCommand *git_start(Heap *heap, const char *const *arguments);
// Reads all of its output. Returns whether it exited with 0.
bool git_finish(GitCommand *command);

#define GIT_START(heap, ...) git_start(heap, (const char *const[]){__VA_ARGS__, NULL})

#endif
