// bake simulate
#include <stdio.h>

#include "cli/cli.h"
#include "sim/recording/writer.h"
#include "sim/results/results.h"
#include "sim/run.h"

enum { TICKS, VERIFY, TRACE, RECORD, DUMP, FIRST_OUTPUT = TRACE, LAST_OUTPUT = DUMP };
enum { TEXT, JSON, JUNIT };

// Null after a diagnostic.
static const bake_blob *load(Job *job, Source *source) {
    bake_blob *blob = HEAP_NEW(job->heap, bake_blob, 1);
    if (source_is_blob(source)) {
        job_read_scripts(job);
        return job_status(job) == STATUS_DONE && job_open_blob(job, source, blob) ? blob : NULL;
    }
    return job_bake_source(job, source) == STATUS_DONE ? &job->blob.view : NULL;
}

// Writes what has gathered, if it is enough or is the last. False if that fails.
static bool write_lines(Text *lines, Sink sink, bool is_last) {
    return !sink.write || (is_last ? text_flush(lines, sink) : text_spill(lines, sink));
}

static void run_ticks(Sim *sim, Sink trace, Sink record) {
    Text traced = {.heap = sim->heap};
    Text recorded = {.heap = sim->heap};
    RecordingWriter *writer = record.write ? recording_writer_start(sim, &recorded) : NULL;
    char progress[64];
    for (;; sim_tick(sim)) {
        bool is_last = sim_is_over(sim);
        if (trace.write) {
            trace_tick(sim, &traced);
        }
        if (writer && sim->tick > 0) {
            recording_write_tick(writer, &recorded);
        }
        if (!write_lines(&traced, trace, is_last) || !write_lines(&recorded, record, is_last) ||
            is_last) {
            break;
        }
        if (sim->recording || sim->options.until_rest) {
            snprintf(progress, sizeof progress, "%s: tick %u",
                     sim->recording ? "verifying" : "simulating", sim->tick);
        } else {
            snprintf(progress, sizeof progress, "simulating: tick %u of %u", sim->tick,
                     sim->replay->ticks);
        }
        console_progress(progress);
    }
    console_progress(NULL);
}

// The files are written whether or not it passes, since they help to show why.
static void simulate(const Cli *cli, Job *job, Sim *sim) {
    Outputs *outputs = guarded_outputs(job->heap);
    Sink sinks[LAST_OUTPUT + 1] = {0};
    for (size_t i = FIRST_OUTPUT; i <= LAST_OUTPUT; i++) {
        sinks[i] = cli->given[i] ? outputs_open(outputs, cli->given[i]) : (Sink){0};
    }
    if (!outputs->error) {
        run_ticks(sim, sinks[TRACE], sinks[RECORD]);
        if (sinks[DUMP].write) {
            dump_world(sim, sinks[DUMP]);
        }
        sim_finish(sim);
    }
    if (input_verify(&job->input, &job->diags)) { // a mapped blob was read on every tick
        job_commit(job, outputs);
    }
}

static int piped_outputs(const Cli *cli) {
    return is_dash(cli->given[TRACE]) + is_dash(cli->given[RECORD]) + is_dash(cli->given[DUMP]);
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
    (piped_outputs(cli) ? console_log : console_print)(&text);
}

static Status check_usage(Cli *cli, const char *replay) {
    static const char *const names[] = {[TRACE] = "trace", [RECORD] = "record", [DUMP] = "dump"};
    if (is_dash(cli->operands.items[0]) + is_dash(replay) + is_dash(cli->given[VERIFY]) > 1) {
        return usage_error(cli, "only one input can be standard input");
    }
    if (cli->given[VERIFY] && (cli->given[TRACE] || cli->given[RECORD])) {
        return usage_error(cli,
                           "--verify simulates nothing, so it cannot go with --trace or --record");
    }
    if (piped_outputs(cli) + (cli->format != TEXT) > 1) {
        return usage_error(
            cli, "only one of --trace, --record, --dump and --format can have standard output");
    }
    for (size_t i = FIRST_OUTPUT; i <= LAST_OUTPUT; i++) {
        for (size_t j = i + 1; cli->given[i] && j <= LAST_OUTPUT; j++) {
            if (cli->given[j] && outputs_collide(cli->heap, cli->given[i], cli->given[j])) {
                return usage_error(cli, "--%s and --%s would both be %s", names[i], names[j],
                                   cli->given[i]);
            }
        }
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
                          .recording = cli->given[VERIFY],
                          .has_ticks = cli->given[TICKS] != NULL,
                          .ticks = (uint32_t)ticks};
    Sim *sim = request.blob ? run_start(job, &request, job->heap) : NULL;
    if (sim) {
        if (job_would_overwrite(job, cli->given[TRACE]) ||
            job_would_overwrite(job, cli->given[RECORD]) ||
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
    .summary = "run or verify ticks: levels, transforms and attachments",
    .least_operands = 1,
    .most_operands = 2,
    .options = {[TICKS] = {"ticks", "N", "run N ticks, whatever the replay says", 0},
                [VERIFY] = {"verify", "FILE", "check a game's recording, and simulate nothing", 0},
                [RECORD] = {"record", "FILE", "write the run as a recording", 0},
                [TRACE] = {"trace", "FILE", "write each tick's events and hash, as JSON Lines", 0},
                [DUMP] = {"dump", "FILE", "write every entity as it is on the last tick", 0}},
    .formats = (const char *const[]){[TEXT] = "text", [JSON] = "json", [JUNIT] = "junit", NULL},
    .bakes = true,
    .run = run,
};
