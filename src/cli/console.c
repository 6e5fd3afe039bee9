// The terminal: results, diagnostics and the progress line.
#include <errno.h>
#include <stdio.h>

#include "cli/cli.h"
#include "diag/render.h"

#define PROGRESS_AFTER_SECONDS 0.5
#define PROGRESS_EVERY_SECONDS 0.1

static struct {
    bool shows_progress, line_showing;
    double next_progress;
    int output_error;
} console;

static bool is_terminal(OsFile stream) {
    const char *terminal = getenv("TERM");
    return os_is_terminal(stream) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool console_has_colour(OsFile stream) {
    const char *no_colour = getenv("NO_COLOR");
    return is_terminal(stream) && !(no_colour && *no_colour);
}

static int write_all(OsFile stream, const char *data, size_t size) {
    return bulk_write(&(BulkWriter){.file = stream}, data, size);
}

void console_log_format(const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_all(OS_STANDARD_ERROR, text, strlen(text));
}

void console_start(bool quiet) {
    console.shows_progress = !quiet && is_terminal(OS_STANDARD_ERROR);
    console.next_progress = os_seconds() + PROGRESS_AFTER_SECONDS;
}

void console_progress(const char *line) {
    if (line && console.shows_progress && os_seconds() >= console.next_progress) {
        console_log_format("\r%-70.70s\r", line);
        console.line_showing = true;
        console.next_progress = os_seconds() + PROGRESS_EVERY_SECONDS;
    } else if (!line && console.line_showing) {
        console_log_format("\r%70s\r", "");
        console.line_showing = false;
    }
}

void console_show_phase(void *context, const char *phase) {
    char line[64];
    (void)context;
    snprintf(line, sizeof line, "baking: %s", phase);
    console_progress(line);
}

static bool write_result(void *context, const void *data, size_t size) {
    (void)context;
    console_progress(NULL);
    fflush(stdout); // what a plugin has printed comes first
    if (!console.output_error) {
        console.output_error = write_all(OS_STANDARD_OUTPUT, data, size);
    }
    return !console.output_error;
}

Sink console_sink(void) {
    return (Sink){write_result, NULL};
}

void console_print(Text *text) {
    text_flush(text, console_sink());
}

void console_log(Text *text) {
    console_progress(NULL);
    write_all(OS_STANDARD_ERROR, text->data, text->length);
    text->length = 0;
}

void console_diagnostics(const Cli *cli, Job *job) {
    Text text = {.heap = job->heap};
    RenderOptions options = {.colour = console_has_colour(OS_STANDARD_ERROR),
                             .least = cli->quiet ? SEVERITY_ERROR : SEVERITY_NOTE};
    diags_render(&job->diags, &job->sources, options, &text);
    size_t errors = diags_count(&job->diags, SEVERITY_ERROR);
    size_t warnings = cli->quiet ? 0 : diags_count(&job->diags, SEVERITY_WARNING);
    if (errors + warnings > 1) {
        if (errors) {
            text_format(&text, "%zu error%s%s", errors, plural(errors), warnings ? ", " : "");
        }
        if (warnings) {
            text_format(&text, "%zu warning%s", warnings, plural(warnings));
        }
        text_char(&text, '\n');
    }
    console_log(&text);
    text_free(&text);
}

Status console_finish(Status status) {
    console_progress(NULL);
    if (!console.output_error) {
        return status;
    }
    // A reader such as `head` that stops early needs no message.
    if (console.output_error != EPIPE) {
        console_log_format("bake: error: cannot write to standard output: %s [%s]\n",
                           os_error_text(console.output_error), code_info(CODE_CANNOT_WRITE)->name);
    }
    return STATUS_SYSTEM;
}
