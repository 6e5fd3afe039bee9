// The results of `bake check` in words.
#include "review/check/render.h"

static void put_count(Text *text, const char **separator, size_t count, const char *noun) {
    if (count) {
        text_format(text, "%s%zu %s%s", *separator, count, noun, plural(count));
        *separator = ", ";
    }
}

static void put_counts(Text *text, const char *separator, FindingCounts counts) {
    put_count(text, &separator, counts.errors, "error");
    put_count(text, &separator, counts.warnings, "warning");
    put_count(text, &separator, counts.notes, "note");
}

// CI runners obey "##[" wherever it comes in a line, so its bracket is escaped.
void print_for_log(Text *text, const char *name) {
    for (const char *mark = NULL; (mark = strstr(name, "##[")); name = mark + 3) {
        text_printable(text, name, (size_t)(mark - name));
        text_put(text, "##\\x5b");
    }
    text_printable(text, name, strlen(name));
}

void check_print_summary(const CheckRun *run, bool lists_all, Text *text) {
    enum { MOST_LISTED = 20 };
    size_t failed = 0;
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        if (checked->file && checked->status != STATUS_DONE &&
            (failed++ < MOST_LISTED || lists_all)) {
            text_put(text, "FAILED ");
            print_for_log(text, checked->file);
            put_counts(text, ": ", checked->counts);
            text_char(text, '\n');
        }
    }
    if (failed > MOST_LISTED && !lists_all) {
        text_format(text, "and %zu more, which `--show all` lists\n", failed - MOST_LISTED);
    }
    text_format(text, "%zu scene%s checked, %zu failed", run->scenes, plural(run->scenes),
                run->failed);
    put_counts(text, "; ", run->counts);
    if (run->simulates) {
        SimulatedCounts counts = run->simulated;
        text_format(text, "; %zu simulated, with %zu dynamic bod%s and %zu replay%s", counts.scenes,
                    counts.bodies, counts.bodies == 1 ? "y" : "ies", counts.replays,
                    plural(counts.replays));
    }
    if (run->counts.known) {
        text_format(text, "; %zu known to the baseline", run->counts.known);
    }
    if (run->counts.earlier) {
        text_format(text, "; %zu there before the change", run->counts.earlier);
    }
    if (run->unaffected) {
        text_format(text, "; %zu scene%s not affected", run->unaffected, plural(run->unaffected));
    }
    if (run->stale) {
        text_format(text, "; %zu stale in the baseline", run->stale);
    }
    if (run->passed_over) {
        text_format(text, "; %zu other JSON file%s passed over", run->passed_over,
                    plural(run->passed_over));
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
