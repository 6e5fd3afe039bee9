// The text of --help.
#include "cli/cli.h"

// The completions read these lines, so they know each option as soon as it exists.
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
    size_t i = 0;
    do {
        text_format(text, "  bake %s%s%s\n      %s\n", i ? commands[i]->name : "", i ? " " : "",
                    commands[i]->synopsis, commands[i]->summary);
    } while (commands[++i]);
    add_options(text, commands[0]);
    text_put(
        text,
        "\nAlso --help and --version. A file named - is standard input or output.\n"
        "Exit: 0 done, 1 the content is at fault, 2 wrong usage, 3 a file or memory failed.\n");
}
