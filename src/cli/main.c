// Finding the command, and running it under a guard for memory.
#include "base/version.h"
#include "cli/cli.h"

#define COMMAND(name) extern const Command name##_command;
#include "cli/commands.def"
#undef COMMAND

const Command *const commands[] = {
#define COMMAND(name) &name##_command,
#include "cli/commands.def"
#undef COMMAND
    NULL};

typedef struct Program {
    Heap *heap;
    int argument_count;
    char **arguments;
    Status status;
} Program;

static const Command *find_command(const char *name) {
    for (size_t i = 1; commands[i]; i++) {
        if (strcmp(commands[i]->name, name) == 0) {
            return commands[i];
        }
    }
    return NULL;
}

static Status dispatch(Cli *cli, int argument_count, char **arguments) {
    Text text = {.heap = cli->heap};
    if (argument_count < 2) {
        help_add(&text, NULL);
        console_log(&text);
        return STATUS_USAGE;
    }
    if (strcmp(arguments[1], "--version") == 0) {
        text_put(&text, "bake " BAKE_VERSION "\n");
        console_print(&text);
        return STATUS_DONE;
    }
    const Command *named = find_command(arguments[1]);
    cli->command = named ? named : commands[0];
    bool wants_help = false;
    Status status = options_parse(cli, argument_count - (named != NULL),
                                  arguments + (named != NULL), &wants_help);
    if (wants_help) {
        help_add(&text, named);
        console_print(&text);
        return STATUS_DONE;
    }
    console_start(cli->quiet);
    return status == STATUS_DONE ? cli->command->run(cli) : status;
}

static void run(void *context) {
    Program *program = context;
    Cli *cli = HEAP_NEW(program->heap, Cli, 1);
    cli->heap = cli->arena.heap = program->heap;
    program->status = dispatch(cli, program->argument_count, program->arguments);
}

int main(int argument_count, char **arguments) {
    signals_start();
    arguments = os_utf8_arguments(&argument_count, arguments);
    Program program = {heap_create(NULL), argument_count, arguments, STATUS_SYSTEM};
    if (!arguments || !program.heap || !heap_guard(run, &program)) {
        console_progress(NULL);
        console_log_format("bake: error: memory ran out [%s]\n",
                           code_info(CODE_OUT_OF_MEMORY)->name);
    }
    heap_destroy(program.heap);
    return (int)console_finish(program.status);
}
