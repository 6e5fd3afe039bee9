// What the commands share. This folder is the only code that prints or exits.
#ifndef BAKE_CLI_CLI_H
#define BAKE_CLI_CLI_H

#include "pipeline/job.h"

typedef struct Option {
    const char *name;     // without the dashes
    const char *argument; // such as "N", or null if it takes none; options.c knows those for paths
    const char *help;
    char letter; // or 0
} Option;

#define MAX_OWN_OPTIONS 8

// One run of the program.
typedef struct Cli {
    Heap *heap;
    Arena arena;
    const struct Command *command;
    Paths operands;
    const char *given[MAX_OWN_OPTIONS]; // by the command's options: the argument, "" or null
    uint32_t format;                    // index into the command's formats
    JobOptions job;
    bool quiet;
} Cli;

typedef struct Command {
    const char *name;
    const char *synopsis; // what follows the name
    const char *summary;  // one line
    size_t least_operands, most_operands;
    Option options[MAX_OWN_OPTIONS + 1]; // its own; a null name ends them
    const char *const *formats;          // for --format, the default first, ending in null; or null
    bool bakes;                          // so it takes `baking_options`
    bool names_object; // its second operand is no file's path, so a backslash in it is an escape
    // How many of the last arguments are operands, whatever they look like. May be null.
    int (*count_literal_operands)(int argument_count, char **arguments);
    Status (*run)(Cli *cli);
} Command;

// Ends in null. The first is `bake SCENE`, whose name need not be typed.
extern const Command *const commands[];
extern const Option baking_options[];

// STATUS_DONE, or STATUS_USAGE after a message. `*wants_help` is for --help.
Status options_parse(Cli *cli, int argument_count, char **arguments, bool *wants_help);
// Prints the message and where to find help, and returns STATUS_USAGE.
PRINTF_LIKE(2) Status usage_error(Cli *cli, const char *format, ...);
// Reads an option's whole number. False after a usage error.
bool option_integer(Cli *cli, const char *name, const char *text, uint64_t least, uint64_t most,
                    uint64_t *result);
// Reads an option's word as its index among `keywords`, which end in null. False after a usage
// error.
bool option_keyword(Cli *cli, const char *name, const char *text, const char *const *keywords,
                    uint32_t *result);
// Appends a command's help, or the program's for null.
void help_add(Text *text, const Command *command);

// Standard output. A failure to write there is reported when the command ends.
Sink console_sink(void);
void console_print(Text *text);
// Prints to standard error, and empties the text.
void console_log(Text *text);
// Prints a short text to standard error, and needs no memory to do so.
PRINTF_LIKE(1) void console_log_format(const char *format, ...);
// Prints a job's diagnostics to standard error, and a count if there were errors or warnings.
void console_diagnostics(const Cli *cli, Job *job);
// Whether this stream is a terminal, and NO_COLOR is not set.
bool console_has_colour(OsFile stream);
// Shows a line on a terminal once the command has run for half a second. Null removes it, as does
// any other printing.
void console_progress(const char *line);
// For JobOptions.on_phase.
void console_show_phase(void *context, const char *phase);
// Called by main, before and after the command. console_finish returns the exit status.
void console_start(bool quiet);
Status console_finish(Status status);

// Outputs whose temporary files go if a signal ends the program. One set at a time.
Outputs *guarded_outputs(Heap *heap);
// Called by main before anything else.
void signals_start(void);

// Whether a path, which may be null, stands for standard input or output.
static inline bool is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

#endif
