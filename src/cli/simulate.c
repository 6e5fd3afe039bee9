// bake simulate
#include <stdio.h>

#include "cli/cli.h"
#include "sim/results/results.h"
#include "sim/run.h"

enum { TICKS, TRACE, DUMP };
enum { TEXT, JSON, JUNIT };

static bool is_dash(const char *path) {
    return path && strcmp(path, "-") == 0;
}

// Null after a diagnostic.
static const bake_blob *load(Job *job, Source *source) {
    bake_blob *blob = HEAP_NEW(job->heap, bake_blob, 1);
    if (source_is_blob(source)) {
        job_read_scripts(job);
        return job_status(job) == STATUS_DONE && job_open_blob(job, source, blob) ? blob : NULL;
    }
    return job_bake_source(job, source) == STATUS_DONE ? &job->blob.view : NULL;
}

static void run_ticks(Sim *sim, Sink trace) {
    Text lines = {.heap = sim->heap};
    char progress[64];
    for (;; sim_tick(sim)) {
        bool is_last = sim_is_over(sim);
        if (trace.write) {
            trace_tick(sim, &lines);
        }
        bool is_due = trace.write && (is_last || text_is_ample(&lines));
        if ((is_due && !text_flush(&lines, trace)) || is_last) {
            break;
        }
        snprintf(progress, sizeof progress, "simulating: tick %u of %u", sim->tick,
                 sim->replay->ticks);
        console_progress(progress);
    }
    console_progress(NULL);
}

// The trace and the dump are written whether or not it passes, since they help to show why.
static void simulate(const Cli *cli, Job *job, Sim *sim) {
    Outputs *outputs = guarded_outputs(job->heap);
    Sink trace = cli->given[TRACE] ? outputs_open(outputs, cli->given[TRACE]) : (Sink){0};
    Sink dump = cli->given[DUMP] ? outputs_open(outputs, cli->given[DUMP]) : (Sink){0};
    if (!outputs->error) {
        run_ticks(sim, trace);
        if (dump.write) {
            dump_world(sim, dump);
        }
        sim_finish(sim);
    }
    if (input_verify(&job->input, &job->diags)) { // a mapped blob was read on every tick
        job_commit(job, outputs);
    }
}

static void print_results(const Cli *cli, Job *job, const Sim *sim) {
    Text text = {.heap = job->heap};
    if (cli->format == JSON) {
        results_json(sim, &job->diags, &job->sources, &text);
    } else if (cli->format == JUNIT) {
        results_junit(sim, &job->diags, &job->sources, cli->operands.items[cli->operands.count - 1],
                      &text);
    }
    if (cli->format == TEXT || job_status(job) == STATUS_SYSTEM) {
        console_diagnostics(cli, job);
    }
    if (cli->format == TEXT && sim && !cli->quiet && job_status(job) != STATUS_SYSTEM) {
        results_text(sim, &text);
    }
    bool piped = is_dash(cli->given[TRACE]) || is_dash(cli->given[DUMP]);
    (piped ? console_log : console_print)(&text);
}

static Status check_usage(Cli *cli, const char *replay) {
    const char *trace = cli->given[TRACE];
    const char *dump = cli->given[DUMP];
    if (is_dash(cli->operands.items[0]) && is_dash(replay)) {
        return usage_error(cli, "only one input can be standard input");
    }
    if (is_dash(trace) + is_dash(dump) + (cli->format != TEXT) > 1) {
        return usage_error(cli,
                           "only one of --trace, --dump and --format can have standard output");
    }
    if (trace && dump && outputs_collide(cli->heap, trace, dump)) {
        return usage_error(cli, "--trace and --dump would both be %s", trace);
    }
    return STATUS_DONE;
}

static Status run(Cli *cli) {
    const char *replay_path = cli->operands.count > 1 ? cli->operands.items[1] : NULL;
    uint64_t ticks = 0;
    if (check_usage(cli, replay_path) != STATUS_DONE ||
        (cli->given[TICKS] &&
         !option_integer(cli, "ticks", cli->given[TICKS], 0, MAX_TICKS, &ticks))) {
        return STATUS_USAGE;
    }
    cli->job.on_phase = console_show_phase;
    Job *job = job_create(cli->heap, &cli->job);
    Source *source = job_read_blob_or_scene(job, cli->operands.items[0]);
    RunRequest request = {.blob = source ? load(job, source) : NULL,
                          .scene = source ? source_whole(source) : (Place){0},
                          .replay = replay_path,
                          .has_ticks = cli->given[TICKS] != NULL,
                          .ticks = (uint32_t)ticks};
    Sim *sim = request.blob ? run_start(job, &request, job->heap) : NULL;
    if (sim) {
        if (job_would_overwrite(job, cli->given[TRACE]) ||
            job_would_overwrite(job, cli->given[DUMP])) {
            diag_hint(&job->diags, "choose another name");
            console_diagnostics(cli, job);
            return STATUS_USAGE;
        }
        simulate(cli, job, sim);
    }
    print_results(cli, job, sim);
    return job_status(job);
}

const Command simulate_command = {
    .name = "simulate",
    .synopsis = "BLOB|SCENE [REPLAY]",
    .summary = "replay ticks, and verify transforms and attachments",
    .least_operands = 1,
    .most_operands = 2,
    .options = {[TICKS] = {"ticks", "N", "run N ticks (default: the replay's, or 60)", 0},
                [TRACE] = {"trace", "FILE", "write each tick's events and hash, as JSON Lines", 0},
                [DUMP] = {"dump", "FILE", "write every entity as it is on the last tick", 0}},
    .formats = (const char *const[]){[TEXT] = "text", [JSON] = "json", [JUNIT] = "junit", NULL},
    .bakes = true,
    .run = run,
};
