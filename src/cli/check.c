// bake check
#include <stdio.h>

#include "cli/cli.h"
#include "diag/suggest.h"
#include "review/check/render.h"

enum { REV, SIMULATE, SHOW, BASELINE, WRITE_BASELINE };
enum { TEXT, JSON, SARIF, GITHUB, JUNIT };

static void show_progress(size_t done, size_t count) {
    char line[64];
    snprintf(line, sizeof line, "checking: %zu of %zu files", done, count);
    console_progress(line);
}

static void put_baseline_line(const CheckRun *run, const char *path, Text *text) {
    text_put(text, run->wrote_baseline ? "wrote " : "did not write ");
    text_printable(text, path, strlen(path));
    if (run->wrote_baseline) {
        text_format(text, ": %zu finding%s\n", run->written, plural(run->written));
    } else {
        text_put(text, ": these errors cannot go in a baseline\n");
    }
}

static Status check_usage(Cli *cli, bool pipes_baseline) {
    const char *show = cli->given[SHOW];
    if (pipes_baseline && cli->format != TEXT) {
        return usage_error(cli, "the baseline and the results cannot both go to standard output");
    }
    if (cli->given[REV] && cli->given[WRITE_BASELINE]) {
        return usage_error(cli, "--rev and --write-baseline cannot go together");
    }
    if (show && strcmp(show, "all") != 0 && code_find_kind(show) == CODE_COUNT) {
        Suggestion suggestion = {.wanted = show};
        suggest_offer_codes(&suggestion);
        return usage_error(cli, "--show takes a code or \"all\", not \"%s\"%s%s", show,
                           suggestion.best ? "; the nearest is " : "",
                           suggestion.best ? suggestion.best : "");
    }
    return STATUS_DONE;
}

static Status run(Cli *cli) {
    static void (*const writers[])(const CheckRun *run, Severity least,
                                   Text *text) = {[JSON] = check_print_json,
                                                  [SARIF] = check_print_sarif,
                                                  [GITHUB] = check_print_github,
                                                  [JUNIT] = check_print_junit};
    const char *new_baseline = cli->given[WRITE_BASELINE];
    bool piped =
        new_baseline && output_target(&cli->arena, new_baseline).inherited == OS_STANDARD_OUTPUT;
    if (check_usage(cli, piped) != STATUS_DONE) {
        return STATUS_USAGE;
    }
    RenderOptions render = {.colour = console_has_colour(OS_STANDARD_ERROR),
                            .least = cli->quiet ? SEVERITY_ERROR : SEVERITY_NOTE,
                            .by_file = true,
                            .show = cli->given[SHOW]};
    CheckOptions options = {.job = cli->job,
                            .baseline = cli->given[BASELINE],
                            .new_baseline = new_baseline,
                            .range = cli->given[REV],
                            .simulates = cli->given[SIMULATE] != NULL,
                            .render = cli->format == TEXT ? &render : NULL,
                            .on_progress = show_progress};
    CheckRun run = check_run(cli->operands, &options, guarded_outputs(cli->heap), cli->heap);
    if (run.lacks_project) {
        return usage_error(cli, "there is no " PROJECT_FILE_NAME
                                " here: name a SCENE or a FOLDER, or run `bake init`");
    }
    Text text = {.heap = cli->heap};
    check_print_findings(&run, &render, &text);
    console_log(&text);
    if (cli->format != TEXT) {
        writers[cli->format](&run, render.least, &text);
        console_print(&text);
    }
    if (cli->quiet && run.status == STATUS_DONE) {
        return STATUS_DONE;
    }
    check_print_summary(&run, render.show != NULL, &text);
    if (new_baseline && (run.wrote_baseline || run.failed)) {
        put_baseline_line(&run, new_baseline, &text);
    }
    check_print_table(&run, &text);
    (cli->format == TEXT && !piped ? console_print : console_log)(&text);
    return run.status;
}

const Command check_command = {
    .name = "check",
    .synopsis = "[SCENE|FOLDER...]",
    .summary = "bake scenes without writing, and report what is wrong",
    .most_operands = SIZE_MAX,
    .options = {[REV] = {"rev", "RANGE", "report only what a change broke: A, A..B or A...B", 0},
                [SIMULATE] = {"simulate", NULL, "also run each scene's bodies, and its replays", 0},
                [SHOW] = {"show", "CODE", "list every finding of one code, or of all", 0},
                [BASELINE] = {"baseline", "FILE", "let the findings listed in FILE pass", 0},
                [WRITE_BASELINE] = {"write-baseline", "FILE", "accept today's findings, in FILE",
                                    0}},
    .formats = (const char *const[]){[TEXT] = "text",
                                     [JSON] = "json",
                                     [SARIF] = "sarif",
                                     [GITHUB] = "github",
                                     [JUNIT] = "junit",
                                     NULL},
    .bakes = true,
    .run = run,
};
