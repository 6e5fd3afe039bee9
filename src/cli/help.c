// bake help
#include "cli/cli.h"
#include "diag/suggest.h"

enum { WIDTH = 78 };

static void add_option(Text *text, const Option *option) {
    size_t start = text->length;
    if (option->letter) {
        text_format(text, "  -%c, --%s", option->letter, option->name);
    } else {
        text_format(text, "      --%s", option->name);
    }
    text_format(text, " %s", option->argument ? option->argument : "");
    text_format(text, "%*s%s\n", (int)(28 - MIN(text->length - start, 27)), "", option->help);
}

static void add_options(Text *text, const Command *command) {
    text_put(text, command->options[0].name || command->formats ? "\nOptions:\n" : "");
    for (const Option *option = command->options; option->name; option++) {
        add_option(text, option);
    }
    if (command->formats) {
        Text names = {.heap = text->heap};
        for (size_t i = 0; command->formats[i]; i++) {
            text_format(&names, i ? ", %s" : "%s (default)", command->formats[i]);
        }
        add_option(text, &(Option){"format", "NAME", text_string(&names), 0});
    }
    text_put(text, command->bakes ? "\nOptions of every command that bakes:\n" : "");
    for (const Option *option = baking_options; command->bakes && option->name; option++) {
        add_option(text, option);
    }
}

void help_add(Text *text, const Command *command) {
    if (command && command != commands[0]) {
        text_format(text, "Usage: bake %s %s\n  %s\n", command->name, command->synopsis,
                    command->summary);
        add_options(text, command);
        return;
    }
    text_put(
        text,
        "bake turns an authoring scene (JSON, glTF or Unity) into an entity blob.\n\nUsage:\n");
    for (size_t i = 0; commands[i]; i++) {
        text_format(text, "  bake %s%s%s\n      %s\n", i ? commands[i]->name : "", i ? " " : "",
                    commands[i]->synopsis, commands[i]->summary);
    }
    add_options(text, commands[0]);
    text_put(
        text,
        "\nAlso --help and --version. A file named - is standard input or output.\n"
        "Exit: 0 done, 1 the content is at fault, 2 wrong usage, 3 a file or memory failed.\n");
}

static void add_wrapped(Text *text, const char *words) {
    while (strlen(words) > WIDTH) {
        size_t length = WIDTH;
        while (words[length] != ' ') {
            length--;
        }
        text_format(text, "%.*s\n", (int)length, words);
        words += length + 1;
    }
    text_format(text, "%s\n", words);
}

static Status run(Cli *cli) {
    const char *topic = cli->operands.count ? cli->operands.items[0] : commands[0]->name;
    Text text = {.heap = cli->heap};
    Suggestion suggestion = {.wanted = topic};
    for (size_t i = 0; commands[i]; i++) {
        suggest_offer(&suggestion, commands[i]->name);
        if (strcmp(commands[i]->name, topic) == 0) {
            help_add(&text, commands[i]);
        }
    }
    for (Code code = 0; code < CODE_COUNT; code++) {
        const CodeInfo *info = code_info(code);
        suggest_offer(&suggestion, info->name);
        if (strcmp(topic, "codes") == 0) {
            text_format(&text, "%-24s %s\n", info->name, severity_names[code_severity(code)]);
        } else if (strcmp(topic, info->name) == 0) {
            text_format(&text, "%s (%s)\n\n", info->name, severity_names[code_severity(code)]);
            add_wrapped(&text, info->explanation);
        }
    }
    if (text.length == 0) {
        return suggestion.best ? usage_error(cli, "no help on \"%s\"; did you mean \"%s\"?", topic,
                                             suggestion.best)
                               : usage_error(cli, "no help on \"%s\"", topic);
    }
    console_print(&text);
    return STATUS_DONE;
}

const Command help_command = {
    .name = "help",
    .synopsis = "[COMMAND|CODE]",
    .summary = "explain a command or a diagnostic code; `bake help codes` lists those",
    .most_operands = 1,
    .run = run,
};
