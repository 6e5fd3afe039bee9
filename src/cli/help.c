// bake help
#include "cli/cli.h"
#include "diag/suggest.h"

enum { WIDTH = 78 };

// The files of testdata/diagnostics/.
static const struct {
    const char *name;
    const unsigned char *content;
} examples[] = {
#include "cli/examples.inc"
};

static void add_wrapped(Text *text, const char *words) {
    while (strlen(words) > WIDTH) {
        const char *space = words + WIDTH;
        while (space > words && *space != ' ') {
            space--;
        }
        if (*space != ' ') {
            break;
        }
        text_format(text, "%.*s\n", (int)(space - words), words);
        words = space + 1;
    }
    text_format(text, "%s\n", words);
}

static void add_indented(Text *text, const char *lines) {
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        text_put(text, length ? "    " : "");
        text_printable(text, lines, length);
        text_char(text, '\n');
        lines += length + (lines[length] != '\0');
    }
}

static void add_example(Text *text, const char *code) {
    size_t length = strlen(code);
    const char *scene = NULL;
    const char *replay = NULL;
    for (size_t i = 0; i < COUNT_OF(examples); i++) {
        const char *name = examples[i].name;
        if (strncmp(name, code, length) != 0 || name[length] != '.') {
            continue;
        }
        if (file_has_extension(name, ".sh")) {
            text_put(text, "\nFor example, in an empty folder:\n\n");
        } else {
            text_format(text, "\n%s %s:\n\n", scene || replay ? "and" : "For example,", name);
            *(file_has_extension(name, ".replay.json") ? &replay : &scene) = name;
        }
        add_indented(text, (const char *)examples[i].content);
    }
    if (replay) {
        text_format(text, "\nTry it with `bake simulate %s %s`%s.\n",
                    scene ? scene : "harbour.json", replay, scene ? "" : ", on the example scene");
    } else if (scene) {
        text_format(text, "\nTry it with `bake check %s`.\n", scene);
    }
}

static void add_code(Text *text, Code code) {
    const CodeInfo *info = code_info(code);
    text_format(text, "%s (%s)\n\n", info->name, severity_names[code_severity(code)]);
    add_wrapped(text, info->explanation);
    add_example(text, info->name);
}

static int by_name(const void *a, const void *b) {
    return strcmp(code_info(*(const Code *)a)->name, code_info(*(const Code *)b)->name);
}

static void add_codes(Text *text) {
    Code codes[CODE_COUNT];
    for (Code code = 0; code < CODE_COUNT; code++) {
        codes[code] = code;
    }
    qsort(codes, CODE_COUNT, sizeof *codes, by_name);
    for (size_t i = 0; i < CODE_COUNT; i++) {
        text_format(text, "%-24s %s\n", code_info(codes[i])->name,
                    severity_names[code_severity(codes[i])]);
    }
}

static Status report_unknown_topic(Cli *cli, const char *topic) {
    Suggestion suggestion = {.wanted = topic};
    suggest_offer(&suggestion, "codes");
    for (size_t i = 0; commands[i]; i++) {
        suggest_offer(&suggestion, commands[i]->name);
    }
    suggest_offer_codes(&suggestion);
    return suggestion.best
               ? usage_error(cli, "no help on \"%s\"; did you mean \"%s\"?", topic, suggestion.best)
               : usage_error(cli, "no help on \"%s\"", topic);
}

static Status run(Cli *cli) {
    const char *topic = cli->operands.count ? cli->operands.items[0] : commands[0]->name;
    Text text = {.heap = cli->heap};
    for (size_t i = 0; commands[i]; i++) {
        if (strcmp(commands[i]->name, topic) == 0) {
            help_add(&text, commands[i]);
        }
    }
    Code code = code_find_kind(topic);
    if (code != CODE_COUNT) {
        add_code(&text, code);
    } else if (strcmp(topic, "codes") == 0) {
        add_codes(&text);
    }
    if (text.length == 0) {
        return report_unknown_topic(cli, topic);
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
