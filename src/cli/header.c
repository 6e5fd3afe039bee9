// bake header SCENE|BLOB
#include "inspect/header.h"
#include "emit/schema_types.h"

#include "cli/cli.h"
#include "inspect/header_names.h"

enum { OUTPUT, PREFIX };

// A scene gives every type that it defines, used or not, so the header does not follow its content.
static bool read_types(Job *job, const char *path, bake_blob *types) {
    Source *source = job_read_blob_or_scene(job, path);
    if (source && source_is_blob(source)) {
        return job_open_blob(job, source, types);
    }
    if (!source || job_bake_source(job, source) != STATUS_DONE) {
        return false;
    }
    *types = schema_describe(job->schema, job->heap);
    return true;
}

static Status write_header(Job *job, const bake_blob *types, const char *prefix, const char *path) {
    if (job_would_overwrite(job, path)) {
        return STATUS_USAGE;
    }
    Text text = {.heap = job->heap};
    header_write(types, job->schema, prefix, &text);
    if (!input_verify(&job->input, &job->diags)) {
        return STATUS_SYSTEM;
    }
    if (!path) {
        console_print(&text);
        return STATUS_DONE;
    }
    Outputs *outputs = guarded_outputs(job->heap);
    text_flush(&text, outputs_open(outputs, path));
    return job_commit(job, outputs);
}

static Status run(Cli *cli) {
    const char *prefix = cli->given[PREFIX] ? cli->given[PREFIX] : "";
    if (!c_name_is_plain(arena_format(&cli->arena, "%sName", prefix))) {
        return usage_error(
            cli,
            "--prefix must be the start of a C name that is not reserved, such as Game or game_");
    }
    cli->job.definitions_only = true;
    Job *job = job_create(cli->heap, &cli->job);
    bake_blob types;
    Status status = read_types(job, cli->operands.items[0], &types)
                        ? write_header(job, &types, prefix, cli->given[OUTPUT])
                        : job_status(job);
    console_diagnostics(cli, job);
    return status;
}

const Command header_command = {
    .name = "header",
    .synopsis = "SCENE|BLOB [-o FILE]",
    .summary = "write C structs for the components",
    .least_operands = 1,
    .most_operands = 1,
    .options = {[OUTPUT] = {"output", "FILE", "where the header goes (default: standard output)",
                            'o'},
                [PREFIX] = {"prefix", "TEXT", "start each name that it defines with TEXT", 0}},
    .bakes = true,
    .run = run,
};
