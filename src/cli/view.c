// bake view
#include "cli/cli.h"
#include "review/project_diff/project_diff.h"
#include "review/view/page.h"

enum { OUTPUT, VERIFY, REV, AGAINST };

// What the scene is compared with.
typedef struct OlderVersion {
    Job *job;          // null if there is none
    Versions versions; // for --rev
} OlderVersion;

// False after a diagnostic of `older->job`. With --rev, the scene too is baked from a revision.
static bool open_older(Cli *cli, OlderVersion *older) {
    if (cli->given[REV] || cli->given[AGAINST]) {
        cli->job = snapshot_job_options(cli->job, false);
        older->job = job_create(cli->heap, &cli->job);
    }
    if (!cli->given[REV]) {
        return true;
    }
    if (!versions_of_revisions(cli->given[REV], &cli->job, older->job->diags.arena,
                               &older->job->diags, &older->versions)) {
        return false;
    }
    cli->job = older->versions.sides[NEW].job;
    older->job = job_create(cli->heap, &older->versions.sides[OLD].job);
    return true;
}

// False after a diagnostic of `older->job`. A scene that the old revision lacks is all new.
static bool compare_with_older(Cli *cli, const OlderVersion *older, Job *job, ViewedDiff *viewed) {
    const char *scene = cli->operands.items[0];
    bool is_new = cli->given[REV] && input_status(&older->job->input, scene).kind == FILE_MISSING;
    const char *path = is_new ? NO_FILE : cli->given[REV] ? scene : cli->given[AGAINST];
    *viewed = (ViewedDiff){.against = cli->given[REV] ? cli->given[REV] : path,
                           .sides = {snapshot_load(older->job, path, NULL), snapshot_of_bake(job)}};
    if (viewed->sides[OLD] && cli->given[REV]) {
        const char *name = versions_name(&older->versions, NEW, scene, &cli->arena);
        SceneComparer comparer = {.changed = {&older->versions, {.heap = cli->heap}},
                                  .arena = &cli->arena};
        SceneDiff compared = {.names = {is_new ? NULL : name, name}};
        scene_compare_loaded(&comparer, (Job *[]){older->job, job}, viewed->sides, &compared);
        viewed->diff = compared.diff;
    } else if (viewed->sides[OLD]) {
        viewed->diff =
            diff_snapshots(viewed->sides[OLD], viewed->sides[NEW], (DiffOptions){0}, &cli->arena);
    }
    return viewed->sides[OLD] != NULL;
}

// Null after a diagnostic. `viewed` may be null.
static View *make_view(Job *job, const ViewedDiff *viewed, const char *replay,
                       const char *recording) {
    View *view = view_create(job);
    if (viewed) {
        view_add_changes(view, viewed);
    }
    if ((replay || recording) && !view_add_run(view, replay, recording)) {
        return NULL;
    }
    return view_finish(view) ? view : NULL;
}

static bool write_page(Job *job, const View *view, const char *path) {
    Outputs *outputs = guarded_outputs(job->heap);
    view_write(view, outputs_open(outputs, path));
    job_commit(job, outputs);
    return !outputs->error;
}

static void print_summary(const Job *job, const char *path) {
    Text text = {.heap = job->heap};
    text_printable(&text, path, strlen(path));
    text_format(&text, ": a page of %u object%s\n", job->result.world->count,
                plural(job->result.world->count));
    (output_is_stream(job->heap, path) ? console_log : console_print)(&text);
}

// As in `bake diff`, a version that cannot be compared is a failure of the command.
static Status report_older(Cli *cli, Job *older) {
    cli->quiet = true; // only its errors matter, not its warnings
    console_diagnostics(cli, older);
    console_log_format("bake: there is no page, since the older version cannot be used\n");
    return STATUS_SYSTEM;
}

static Status run(Cli *cli) {
    const char *scene = cli->operands.items[0];
    const char *replay = cli->operands.count > 1 ? cli->operands.items[1] : NULL;
    const char *page = cli->given[OUTPUT];
    if (!page) {
        return usage_error(cli, "say where the page goes, as in -o page.html");
    }
    int piped_inputs = is_dash(scene) + is_dash(replay) + is_dash(cli->given[VERIFY]) +
                       is_dash(cli->given[AGAINST]);
    if (piped_inputs > 1) {
        return usage_error(cli, "only one input can be standard input");
    }
    if (cli->given[REV] && (cli->given[AGAINST] || is_dash(scene))) {
        return usage_error(cli, "--rev cannot go with %s",
                           is_dash(scene) ? "standard input" : "--against");
    }
    OlderVersion older = {0};
    if (!open_older(cli, &older)) {
        return report_older(cli, older.job);
    }
    cli->job.traced = true;
    Job *job = job_create(cli->heap, &cli->job);
    job_bake(job, scene);
    ViewedDiff viewed;
    if (job->blob.data && older.job && !compare_with_older(cli, &older, job, &viewed)) {
        return report_older(cli, older.job);
    }
    if (older.job && job_would_overwrite(older.job, page)) {
        report_older(cli, older.job);
        return STATUS_USAGE;
    }
    // A page is most wanted when something is wrong, so errors that leave a blob do not prevent it.
    View *view = job->blob.data
                     ? make_view(job, older.job ? &viewed : NULL, replay, cli->given[VERIFY])
                     : NULL;
    bool clashes = view && job_would_overwrite(job, page);
    bool written = view && !clashes && write_page(job, view, page);
    console_diagnostics(cli, job);
    if (written && !cli->quiet) {
        print_summary(job, page);
    }
    return clashes ? STATUS_USAGE : job_status(job);
}

const Command view_command = {
    .name = "view",
    .synopsis = "SCENE [REPLAY] -o PAGE",
    .summary = "write a web page that shows what baking did",
    .least_operands = 1,
    .most_operands = 2,
    .options = {[OUTPUT] = {"output", "PAGE", "where the page goes", 'o'},
                [VERIFY] = {"verify", "FILE", "show a game's recording, and what is wrong in it",
                            0},
                [REV] = {"rev", "RANGE",
                         "show what has changed since a git revision: A, A..B or A...B", 0},
                [AGAINST] = {"against", "OLD",
                             "show what has changed since a scene, a blob or a report", 0}},
    .bakes = true,
    .run = run,
};
