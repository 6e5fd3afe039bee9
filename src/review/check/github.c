// The results of `bake check` as GitHub's workflow commands, which annotate a pull request.
#include "review/check/render.h"

// `special` is what GitHub's workflow commands need escaped in this place. Other control characters
// have no escape there, and get a terminal's.
static void put_github_text(Text *text, const char *string, const char *special) {
    while (*string) {
        size_t plain = strcspn(string, special);
        text_printable(text, string, plain);
        string += plain;
        if (*string) {
            text_format(text, "%%%02X", (unsigned)*string++);
        }
    }
}

static void put_annotation(const Finding *finding, Text *scratch, Text *text) {
    static const char in_message[] = "%\r\n";
    static const char in_property[] = "%\r\n:,";
    const char *file = finding->location.file;
    text_format(text, "::%s ",
                finding->severity == SEVERITY_NOTE ? "notice" : severity_names[finding->severity]);
    if (file) {
        text_put(text, "file=");
        put_github_text(text, file + (strncmp(file, "./", 2) == 0 ? 2 : 0), in_property);
        text_char(text, ',');
    }
    if (finding->location.at.line) {
        text_format(text, "line=%u,col=%u,", finding->location.at.line,
                    finding->location.at.column);
    }
    text_put(text, "title=");
    put_github_text(text, finding->code_name, in_property);
    text_put(text, "::");
    scratch->length = 0;
    finding_describe(finding, scratch);
    // GitHub annotates only the first ten of a severity, and logs just the message of the rest.
    if (file) {
        text_format(scratch, " (%s", file);
        if (finding->location.at.line) {
            text_format(scratch, ":%u", finding->location.at.line);
        }
        text_char(scratch, ')');
    }
    put_github_text(text, text_string(scratch), in_message);
    text_char(text, '\n');
}

void check_print_github(const CheckRun *run, Severity least, Text *text) {
    Text scratch = {.heap = text->heap};
    for (Severity severity = SEVERITY_ERROR; severity >= least; severity--) {
        for (size_t i = 0; i < run->files.count; i++) {
            const CheckedFile *checked = &run->files.items[i];
            for (size_t j = 0; j < checked->findings.count; j++) {
                if (checked->findings.items[j].severity == severity) {
                    put_annotation(&checked->findings.items[j], &scratch, text);
                }
            }
        }
    }
}
