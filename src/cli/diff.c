// bake diff
#include "cli/cli.h"
#include "review/diff/render.h"

enum { TOLERANCE, ALL, GIT };
enum { TEXT, JSON, MARKDOWN };

// What git passes to a diff driver: NAME OLD HASH MODE NEW HASH MODE, then NEW_NAME and a header if
// the file was renamed. For a file that is not merged it passes only NAME.
enum { GIT_NAME = 0, GIT_OLD = 1, GIT_NEW = 4, GIT_NEW_NAME = 7, GIT_COUNT = 7, GIT_MOST = 9 };

typedef struct DiffInput {
    const char *path, *name;
    Job *job;
    const Snapshot *snapshot;
} DiffInput;

static void load(void *inputs, size_t side, unsigned thread) {
    DiffInput *input = (DiffInput *)inputs + side;
    (void)thread;
    input->snapshot = snapshot_load(input->job, input->path, input->name);
}

static Status compare(Cli *cli, DiffInput inputs[2], double tolerance) {
    cli->quiet = true; // warnings are for `bake check`
    for (Side side = OLD; side <= NEW; side++) {
        inputs[side].job = job_create(cli->heap, &cli->job);
    }
    console_progress("reading");
    pool_run(pool_create(cli->heap, cli->job.threads), 2, load, inputs);
    for (Side side = OLD; side <= NEW; side++) {
        console_diagnostics(cli, inputs[side].job);
    }
    if (!inputs[OLD].snapshot || !inputs[NEW].snapshot) {
        return STATUS_SYSTEM;
    }
    console_progress("comparing");
    Diff diff = diff_snapshots(inputs[OLD].snapshot, inputs[NEW].snapshot, tolerance, cli->heap);
    if (cli->format == JSON) {
        diff_write_json(&diff, cli->heap, console_sink());
    } else {
        diff_write_text(&diff, (DiffStyle){cli->format == MARKDOWN, cli->given[ALL]}, cli->heap,
                        console_sink());
    }
    return diff.causes.count ? STATUS_CONTENT : STATUS_DONE;
}

// Git gives up on all the remaining files if a driver does not exit with 0.
static Status drive_for_git(Cli *cli, double tolerance) {
    const char *const *words = cli->operands.items;
    size_t count = cli->operands.count;
    if (count != 1 && count < GIT_COUNT) {
        return usage_error(cli, "--git takes the operands that git gives to a diff driver");
    }
    const char *new_name = words[count > GIT_COUNT ? GIT_NEW_NAME : GIT_NAME];
    Text title = {.heap = cli->heap};
    if (cli->format != JSON) {
        diff_write_title(new_name, cli->format == MARKDOWN, &title);
        text_put(&title, count == 1 ? "Not merged\n" : "");
        console_print(&title);
    }
    if (count > 1) {
        compare(cli,
                (DiffInput[]){{.path = words[GIT_OLD], .name = words[GIT_NAME]},
                              {.path = words[GIT_NEW], .name = new_name}},
                tolerance);
    }
    return STATUS_DONE;
}

static bool read_tolerance(const char *text, double *tolerance) {
    char *end = NULL;
    *tolerance = strtod(text, &end);
    return end > text && !*end && isfinite(*tolerance) && *tolerance >= 0;
}

static Status run(Cli *cli) {
    const char *const *paths = cli->operands.items;
    double tolerance = 0;
    if (cli->given[TOLERANCE] && !read_tolerance(cli->given[TOLERANCE], &tolerance)) {
        return usage_error(cli, "--tolerance takes a number that is not negative, not \"%s\"",
                           cli->given[TOLERANCE]);
    }
    if (cli->given[GIT]) {
        return drive_for_git(cli, tolerance);
    }
    if (cli->operands.count != 2) {
        return usage_error(cli, "diff takes two files, OLD and NEW");
    }
    if (strcmp(paths[OLD], "-") == 0 && strcmp(paths[NEW], "-") == 0) {
        return usage_error(cli, "only one of the two can be standard input");
    }
    return compare(cli, (DiffInput[]){{.path = paths[OLD]}, {.path = paths[NEW]}}, tolerance);
}

const Command diff_command = {
    .name = "diff",
    .synopsis = "OLD NEW",
    .summary = "tell what changed between two reports, blobs or scenes, and why",
    .least_operands = 1,
    .most_operands = GIT_MOST,
    .options = {[TOLERANCE] = {"tolerance", "X", "ignore moves and fractions up to X (default: 0)",
                               0},
                [ALL] = {"all", NULL, "list every change and every object", 0},
                [GIT] = {"git", NULL, "act as a diff driver for git", 0}},
    .formats =
        (const char *const[]){[TEXT] = "text", [JSON] = "json", [MARKDOWN] = "markdown", NULL},
    .bakes = true,
    .run = run,
};
