// bake SCENE
#include "cli/depfile_options.h"
#include "inspect/dump.h"

enum { OUTPUT, REPORT, NO_REPORT, DEPFILE, BUILD_TOOL, STRIP_NAMES, TIMINGS };

static JobFiles choose_files(Cli *cli) {
    const char *scene = cli->operands.items[0];
    JobFiles files = {cli->given[OUTPUT], cli->given[REPORT], cli->given[DEPFILE]};
    if (!files.blob) {
        files.blob = file_with_extension(&cli->arena, scene, ".bin");
    }
    if (!files.report && !cli->given[NO_REPORT] && !output_is_stream(cli->heap, files.blob)) {
        files.report = file_with_extension(&cli->arena, files.blob, ".report.json");
    }
    return files;
}

// A name that the user did not choose may be another program's file: model.bin is often a mesh.
static bool would_replace_foreign_file(Job *job, const char *path) {
    FileStatus status = input_status(&job->input, path);
    if (status.kind == FILE_MISSING || output_is_stream(job->heap, path) ||
        job_file_is_blob(job, path)) {
        return false;
    }
    char start[FILE_START_BYTES + 1];
    bool is_unreadable =
        status.kind == FILE_REGULAR && status.size && !input_read_start(&job->input, path, start);
    diag_add(&job->diags, CODE_WOULD_OVERWRITE, (Place){0}, "%s exists and %s", path,
             is_unreadable ? "cannot be read to see if it is a blob" : "is not a blob")
        ->hint = "choose a name with -o";
    return true;
}

static void put_time(Text *text, const char *indent, const char *name, double seconds) {
    size_t start = text->length;
    text_put(text, indent);
    text_printable(text, name, strlen(name));
    text_format(text, "%*s %8.1f ms\n", (int)(24 - MIN(text->length - start, 24)), "",
                seconds * 1000);
}

static void log_timings(const Job *job) {
    Text text = {.heap = job->heap};
    double total = 0;
    for (size_t i = 0; i < job->timings.count; i++) {
        const Timing *timing = &job->timings.items[i];
        put_time(&text, "", timing->phase, timing->seconds);
        total += timing->seconds;
        for (size_t j = 0; strcmp(timing->phase, "systems") == 0 && j < job->result.passes.count;
             j++) {
            put_time(&text, "  ", job->result.passes.items[j].name->text,
                     job->result.passes.items[j].seconds);
        }
    }
    put_time(&text, "", "total", total);
    console_log(&text);
}

static void print_summary(const Job *job, JobFiles files) {
    uint32_t objects = job->result.world->count;
    uint32_t entities = job->blob.view.header->entity_count;
    Text text = {.heap = job->heap};
    text_printable(&text, files.blob, strlen(files.blob));
    text_format(&text, ": %u entit%s from %u object%s (%u stripped), ", entities,
                entities == 1 ? "y" : "ies", objects, plural(objects), objects - entities);
    describe_size(job->blob.size, &text);
    text_char(&text, '\n');
    bool piped = output_is_stream(job->heap, files.blob) ||
                 (files.report && output_is_stream(job->heap, files.report)) ||
                 (files.depfile && output_is_stream(job->heap, files.depfile));
    (piped ? console_log : console_print)(&text);
}

static Status run(Cli *cli) {
    if (cli->given[REPORT] && cli->given[NO_REPORT]) {
        return usage_error(cli, "--report and --no-report contradict each other");
    }
    if (!cli->given[OUTPUT] && is_dash(cli->operands.items[0])) {
        return usage_error(cli, "a scene from standard input needs -o");
    }
    if (!option_build_tool(cli, cli->given[BUILD_TOOL])) {
        return STATUS_USAGE;
    }
    JobFiles files = choose_files(cli);
    cli->job.strip_names = cli->given[STRIP_NAMES] != NULL;
    cli->job.blob_only = !files.report;
    cli->job.on_phase = console_show_phase;
    Job *job = job_create(cli->heap, &cli->job);
    Status status = job_bake(job, cli->operands.items[0]);
    if (status == STATUS_DONE && !cli->given[OUTPUT] &&
        (job_would_overwrite(job, files.blob) || would_replace_foreign_file(job, files.blob))) {
        status = STATUS_USAGE;
    }
    if (status == STATUS_DONE) {
        status = job_write(job, files, guarded_outputs(job->heap));
    }
    console_diagnostics(cli, job);
    if (cli->given[TIMINGS]) {
        log_timings(job);
    }
    if (status == STATUS_DONE && !cli->quiet) {
        print_summary(job, files);
    }
    return status;
}

const Command bake_command = {
    .name = "bake",
    .synopsis = "SCENE [-o BLOB]",
    .summary = "bake a scene into a blob and a report",
    .least_operands = 1,
    .most_operands = 1,
    .options = {[OUTPUT] = {"output", "BLOB",
                            "where the blob goes (default: the scene's name with .bin)", 'o'},
                [REPORT] = {"report", "FILE", "where the report goes (default: beside the blob)",
                            0},
                [NO_REPORT] = {"no-report", NULL, "write no report", 0},
                [DEPFILE] = DEPFILE_OPTION,
                [BUILD_TOOL] = BUILD_TOOL_OPTION,
                [STRIP_NAMES] = {"strip-names", NULL, "leave paths out of the blob; keys stay", 0},
                [TIMINGS] = {"timings", NULL, "show how long each phase took", 0}},
    .bakes = true,
    .run = run,
};
