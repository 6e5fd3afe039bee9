// bake view
#include "cli/cli.h"
#include "review/view/page.h"

enum { OUTPUT };

// A page is most wanted when something is wrong, so errors that leave a blob do not prevent it.
static bool write_page(const Cli *cli, Job *job) {
    const char *path = cli->given[OUTPUT];
    if (!job->blob.data) {
        return false;
    }
    View *view = view_create(job);
    if (job_would_overwrite(job, path)) {
        return false;
    }
    Outputs *outputs = guarded_outputs(job->heap);
    view_write(view, outputs_open(outputs, path));
    job_commit(job, outputs);
    return !outputs->error;
}

static void print_summary(const Job *job, const char *path) {
    Text text = {.heap = job->heap};
    text_printable(&text, path, strlen(path));
    text_format(&text, ": a page of %u object%s\n", job->baking.world.count,
                plural(job->baking.world.count));
    (output_is_stream(path) ? console_log : console_print)(&text);
}

static Status run(Cli *cli) {
    if (!cli->given[OUTPUT]) {
        return usage_error(cli, "say where the page goes, as in -o page.html");
    }
    cli->job.traced = true;
    Job *job = job_create(cli->heap, &cli->job);
    job_bake(job, cli->operands.items[0]);
    bool written = write_page(cli, job);
    console_diagnostics(cli, job);
    if (written && !cli->quiet) {
        print_summary(job, cli->given[OUTPUT]);
    }
    return job_status(job);
}

const Command view_command = {
    .name = "view",
    .synopsis = "SCENE [REPLAY] -o PAGE",
    .summary = "write a web page that shows what baking did",
    .least_operands = 1,
    .most_operands = 2,
    .options = {[OUTPUT] = {"output", "PAGE", "where the page goes", 'o'}},
    .bakes = true,
    .run = run,
};
