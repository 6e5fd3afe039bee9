#include <errno.h>
#include <getopt.h>
#include <inttypes.h>

#include "cli/cli.h"
#include "diag/suggest.h"

enum {
    WITH,
    PLUGIN,
    RULES,
    JOBS,
    STRICT,
    QUIET,
    SCENE,
    PROJECT,
    NO_PROJECT,
    TARGET,
    EDITION,
    BAKING_OPTION_COUNT
};

const Option baking_options[] = {
    [WITH] = {"with", "FILE", "add the definitions in FILE; may be repeated", 0},
    [PLUGIN] = {"plugin", "FILE", "load bakers and systems written in C; may be repeated", 0},
    [RULES] = {"rules", "NAME", "documented or unity, in place of the scene's", 0},
    [JOBS] = {"jobs", "N", "use N threads (default: every core)", 'j'},
    [STRICT] = {"strict", NULL, "treat warnings as errors", 0},
    [QUIET] = {"quiet", NULL, "print errors only", 'q'},
    [SCENE] = {"scene", "N", "which scene of a glTF file, from 0", 0},
    [PROJECT] = {"project", "DIR", "the folder of bake.json, or a Unity project's root", 0},
    [NO_PROJECT] = {"no-project", NULL, "use no bake.json", 0},
    [TARGET] = {"target", "NAME", "bake for one of the \"targets\"", 0},
    [EDITION] = {"edition", "N", "use edition N, in place of the scene's or the project's", 0},
    [BAKING_OPTION_COUNT] = {0},
};

static const Option format_option = {"format", "NAME", NULL, 0};
static const Option help_option = {"help", NULL, NULL, 'h'};

enum { MOST_OPTIONS = MAX_OWN_OPTIONS + BAKING_OPTION_COUNT + 2, FIRST_CODE = 256, OPERAND = 1 };

typedef struct Parser {
    Cli *cli;
    const Option *options[MOST_OPTIONS];
    struct option long_options[MOST_OPTIONS + 1];
    char letters[2 * MOST_OPTIONS + 3];
    size_t count, own_count;
    PathList operands, with, plugins;
} Parser;

Status usage_error(Cli *cli, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&cli->arena, format, arguments);
    va_end(arguments);
    Text text = {.heap = cli->heap};
    text_put(&text, "bake: error: ");
    text_printable(&text, message, strlen(message));
    bool named = cli->command != commands[0];
    text_format(&text, "\n  see `bake help%s%s`\n", named ? " " : "",
                named ? cli->command->name : "");
    console_log(&text);
    return STATUS_USAGE;
}

bool option_integer(Cli *cli, const char *name, const char *text, uint64_t least, uint64_t most,
                    uint64_t *result) {
    char *end = NULL;
    errno = 0;
    *result = strtoull(text, &end, 10);
    if (!is_digit(text[0]) || *end || errno || *result < least || *result > most) {
        usage_error(cli, "--%s takes a whole number from %" PRIu64 " to %" PRIu64 ", not \"%s\"",
                    name, least, most, text);
        return false;
    }
    return true;
}

bool option_keyword(Cli *cli, const char *name, const char *text, const char *const *keywords,
                    uint32_t *result) {
    *result = keyword_find(text, strlen(text), keywords);
    if (*result == NONE) {
        Text list = {.heap = cli->heap};
        for (size_t i = 0; keywords[i]; i++) {
            text_format(&list, "%s%s", i == 0 ? "" : keywords[i + 1] ? ", " : " or ", keywords[i]);
        }
        usage_error(cli, "--%s takes %s, not \"%s\"", name, text_string(&list), text);
    }
    return *result != NONE;
}

static void accept_option(Parser *parser, const Option *option) {
    size_t index = parser->count++;
    parser->options[index] = option;
    parser->long_options[index] =
        (struct option){option->name, option->argument ? required_argument : no_argument, NULL,
                        FIRST_CODE + (int)index};
    if (option->letter) {
        char *end = parser->letters + strlen(parser->letters);
        end[0] = option->letter;
        end[1] = option->argument ? ':' : '\0';
    }
}

static void accept_options(Parser *parser, const Command *command) {
    // "-" returns operands in place, whatever POSIXLY_CORRECT says; ":" keeps getopt from printing.
    memcpy(parser->letters, "-:", 3);
    for (const Option *option = command->options; option->name; option++) {
        accept_option(parser, option);
    }
    parser->own_count = parser->count;
    for (const Option *option = baking_options; command->bakes && option->name; option++) {
        accept_option(parser, option);
    }
    if (command->formats) {
        accept_option(parser, &format_option);
    }
    accept_option(parser, &help_option);
}

static bool take_baking_option(Parser *parser, size_t which, const char *argument) {
    Cli *cli = parser->cli;
    JobOptions *job = &cli->job;
    uint64_t number = 0;
    uint32_t rules = 0;
    bool fine = true;
    if (which == WITH || which == PLUGIN) {
        PathList *words = which == WITH ? &parser->with : &parser->plugins;
        array_push(cli->heap, words, argument);
    } else if (which == RULES) {
        fine = job->has_rules = option_keyword(cli, "rules", argument, rules_names, &rules);
        job->rules = (Rules)rules;
    } else if (which == JOBS) {
        fine = option_integer(cli, "jobs", argument, 1, 65536, &number);
        job->threads = (unsigned)number;
    } else if (which == SCENE) {
        fine = job->import.has_scene =
            option_integer(cli, "scene", argument, 0, UINT32_MAX, &number);
        job->import.scene = (uint32_t)number;
    } else if (which == PROJECT) {
        job->import.project = argument;
    } else if (which == NO_PROJECT) {
        job->no_project = true;
    } else if (which == TARGET) {
        job->target = argument;
    } else if (which == EDITION) {
        fine = option_integer(cli, "edition", argument, 1, NEWEST_EDITION, &number);
        job->edition = (uint32_t)number;
    } else {
        *(which == STRICT ? &job->strict : &cli->quiet) = true;
    }
    return fine;
}

static bool takes_path(const Option *option) {
    static const char *const paths[] = {"FILE", "DIR", "BLOB", "PAGE", NULL};
    const char *name = option->argument;
    return name && keyword_find(name, strlen(name), paths) != NONE;
}

static void take_operand(Parser *parser, const char *word) {
    Cli *cli = parser->cli;
    bool is_object = cli->command->names_object && parser->operands.count == 1;
    array_push(cli->heap, &parser->operands, is_object ? word : file_normalized(&cli->arena, word));
}

static bool take_option(Parser *parser, size_t index, const char *argument) {
    Cli *cli = parser->cli;
    const Option *option = parser->options[index];
    if (option->argument && !*argument) {
        usage_error(cli, "--%s needs a %s", option->name, option->argument);
        return false;
    }
    argument = takes_path(option) ? file_normalized(&cli->arena, argument) : argument;
    if (index < parser->own_count) {
        cli->given[index] = argument;
        return true;
    }
    if (option == &format_option) {
        return option_keyword(cli, "format", argument, cli->command->formats, &cli->format);
    }
    return take_baking_option(parser, (size_t)(option - baking_options), argument);
}

// The option that getopt means by `code`, if `word` spells it out in full. Else `count`.
static size_t identify(const Parser *parser, int code, const char *word) {
    size_t index = 0;
    while (index < parser->count && code != FIRST_CODE + (int)index &&
           (code == 0 || code != parser->options[index]->letter)) {
        index++;
    }
    bool abbreviated = index < parser->count && code >= FIRST_CODE &&
                       strcspn(word + 2, "=") != strlen(parser->options[index]->name);
    return abbreviated ? parser->count : index;
}

static Status refuse(const Parser *parser, int code, const char *word) {
    Cli *cli = parser->cli;
    size_t index = code == ':' || code == '?' ? identify(parser, optopt, word) : parser->count;
    if (index < parser->count) {
        const Option *option = parser->options[index];
        return option->argument
                   ? usage_error(cli, "--%s needs a %s", option->name, option->argument)
                   : usage_error(cli, "--%s takes no value", option->name);
    }
    if (word[1] != '-') {
        return usage_error(cli, "unknown option -%c", optopt);
    }
    Suggestion suggestion = {.wanted = arena_text(&cli->arena, word + 2, strcspn(word + 2, "="))};
    for (size_t i = 0; i < parser->count; i++) {
        const char *name = parser->options[i]->name;
        if (!suggest_offer(&suggestion, name) && !suggestion.best &&
            strncmp(name, suggestion.wanted, strlen(suggestion.wanted)) == 0) {
            suggestion.best = name;
        }
    }
    return suggestion.best ? usage_error(cli, "unknown option --%s; did you mean --%s?",
                                         suggestion.wanted, suggestion.best)
                           : usage_error(cli, "unknown option --%s", suggestion.wanted);
}

static Status check_operands(Cli *cli) {
    const Command *command = cli->command;
    if (cli->operands.count < command->least_operands) {
        return usage_error(cli, "too few arguments: bake %s%s%s",
                           command == commands[0] ? "" : command->name,
                           command == commands[0] ? "" : " ", command->synopsis);
    }
    if (cli->operands.count <= command->most_operands) {
        return STATUS_DONE;
    }
    Suggestion suggestion = {.wanted = cli->operands.items[0]};
    for (size_t i = 1; command == commands[0] && commands[i]; i++) {
        suggest_offer(&suggestion, commands[i]->name);
    }
    if (suggestion.best) {
        return usage_error(cli, "\"%s\" is not a command here; did you mean `bake %s ...`?",
                           suggestion.wanted, suggestion.best);
    }
    return usage_error(cli, "unexpected argument \"%s\"",
                       cli->operands.items[command->most_operands]);
}

Status options_parse(Cli *cli, int argument_count, char **arguments, bool *wants_help) {
    Parser parser = {.cli = cli};
    accept_options(&parser, cli->command);
    int literal = cli->command->count_literal_operands
                      ? cli->command->count_literal_operands(argument_count, arguments)
                      : 0;
    optind = 0;
    for (;;) {
        const char *word = arguments[MAX(optind, 1)];
        int code = getopt_long(argument_count - literal, arguments, parser.letters,
                               parser.long_options, NULL);
        if (code == -1) {
            break;
        }
        if (code == OPERAND) {
            take_operand(&parser, optarg);
            continue;
        }
        size_t index = identify(&parser, code, word);
        if (index == parser.count) {
            return refuse(&parser, code, word);
        }
        *wants_help = parser.options[index] == &help_option;
        if (*wants_help || !take_option(&parser, index, optarg ? optarg : "")) {
            return STATUS_USAGE;
        }
    }
    for (int i = optind; i < argument_count; i++) { // those after "--", and the literal ones
        take_operand(&parser, arguments[i]);
    }
    cli->operands = (Paths){parser.operands.items, parser.operands.count};
    cli->job.with = (Paths){parser.with.items, parser.with.count};
    cli->job.plugins = (Paths){parser.plugins.items, parser.plugins.count};
    return check_operands(cli);
}
