// The results of `bake check` in words.
#include "review/check/render.h"

static void put_count(Text *text, const char **separator, size_t count, const char *noun) {
    if (count) {
        text_format(text, "%s%zu %s%s", *separator, count, noun, plural(count));
        *separator = ", ";
    }
}

static void put_counts(Text *text, const char *separator, Tally tally) {
    put_count(text, &separator, tally.errors, "error");
    put_count(text, &separator, tally.warnings, "warning");
    put_count(text, &separator, tally.notes, "note");
}

// CI runners obey "##[" wherever it comes in a line, so its bracket is escaped.
static void put_file_name(Text *text, const char *name) {
    for (const char *mark = NULL; (mark = strstr(name, "##[")); name = mark + 3) {
        text_printable(text, name, (size_t)(mark - name));
        text_put(text, "##\\x5b");
    }
    text_printable(text, name, strlen(name));
}

void audit_summary(const Audit *audit, Text *text) {
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *checked = &audit->verdicts.items[i];
        if (checked->file && checked->status != STATUS_DONE) {
            text_put(text, "FAILED ");
            put_file_name(text, checked->file);
            put_counts(text, ": ", checked->tally);
            text_char(text, '\n');
        }
    }
    text_format(text, "%zu scene%s checked, %zu failed", audit->scenes, plural(audit->scenes),
                audit->failed);
    put_counts(text, "; ", audit->tally);
    if (audit->tally.known) {
        text_format(text, "; %zu known to the baseline", audit->tally.known);
    }
    if (audit->stale) {
        text_format(text, "; %zu stale in the baseline", audit->stale);
    }
    if (audit->passed_over) {
        text_format(text, "; %zu other JSON file%s passed over", audit->passed_over,
                    plural(audit->passed_over));
    }
    text_char(text, '\n');
}

void finding_describe(const Finding *finding, Text *text) {
    text_put(text, finding->message);
    if (finding->path) {
        text_format(text, ", in %s", finding->path);
    }
    if (finding->scene && finding->location.file &&
        strcmp(finding->scene, finding->location.file) != 0) {
        text_format(text, " (baking %s)", finding->scene);
    }
    if (finding->hint) {
        text_format(text, "; %s", finding->hint);
    }
}
