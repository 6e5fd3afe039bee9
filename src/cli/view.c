// bake view
#include "cli/cli.h"
#include "review/view/page.h"

enum { OUTPUT, VERIFY };

// A page is most wanted when something is wrong, so errors that leave a blob do not prevent it.
// Null after a diagnostic.
static View *make_view(Job *job, const char *scene, const char *replay, const char *recording) {
    job_bake(job, scene);
    if (!job->blob.data) {
        return NULL;
    }
    View *view = view_create(job);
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

static Status run(Cli *cli) {
    const char *scene = cli->operands.items[0];
    const char *replay = cli->operands.count > 1 ? cli->operands.items[1] : NULL;
    const char *page = cli->given[OUTPUT];
    if (!page) {
        return usage_error(cli, "say where the page goes, as in -o page.html");
    }
    if (is_dash(scene) + is_dash(replay) + is_dash(cli->given[VERIFY]) > 1) {
        return usage_error(cli, "only one input can be standard input");
    }
    cli->job.traced = true;
    Job *job = job_create(cli->heap, &cli->job);
    View *view = make_view(job, scene, replay, cli->given[VERIFY]);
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
                            0}},
    .bakes = true,
    .run = run,
};
