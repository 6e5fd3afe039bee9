#include "git/command.h"

static int wait_for(GitCommand *command) {
    int status = os_process_finish(&command->process, command->message, sizeof command->message);
    command->message[strcspn(command->message, "\n")] = '\0';
    return status;
}

static void end_command(void *resource) {
    GitCommand *command = resource;
    if (command->process.id) {
        wait_for(command);
    }
}

GitCommand *git_start(Heap *heap, const char *const *arguments) {
    size_t count = 0;
    while (arguments[count]) {
        count++;
    }
    const char **words = HEAP_NEW(heap, const char *, count + 3);
    words[0] = "git";
    words[1] = "--no-optional-locks"; // or it may write a fresher index
    memcpy((void *)(words + 2), (const void *)arguments, count * sizeof *words);
    GitCommand *command = HEAP_NEW(heap, GitCommand, 1);
    command->output.heap = heap;
    heap_defer(heap, end_command, command);
    command->start_error = os_process_start(words, &command->process);
    return command;
}

bool git_finish(GitCommand *command) {
    enum { PIPE_BYTES = 1 << 16 };
    bool has_started = command->start_error == 0;
    int error = 0;
    for (size_t count = 1; has_started && count && !error; command->output.length += count) {
        error = os_read(command->process.output, text_room(&command->output, PIPE_BYTES),
                        PIPE_BYTES, &count);
    }
    text_string(&command->output);
    return has_started && wait_for(command) == 0 && !error;
}
