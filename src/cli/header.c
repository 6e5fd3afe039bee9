// bake header SCENE|BLOB
#include "inspect/header.h"
#include "emit/schema_types.h"

#include "cli/depfile_options.h"
#include "inspect/header_names.h"

enum { OUTPUT, PREFIX, DEPFILE, BUILD_TOOL };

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

// `path` is null for standard output, and then so is `depfile`.
static Status write_header(Job *job, const bake_blob *types, const char *prefix, const char *path,
                           const char *depfile) {
    if (job_would_overwrite(job, path) || job_would_overwrite(job, depfile)) {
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
    Text rule = {.heap = job->heap};
    if (depfile && !depfile_write(path, &job->input, job->options.build_tool, &rule, &job->diags)) {
        return job_status(job);
    }
    Outputs *outputs = guarded_outputs(job->heap);
    text_flush(&text, outputs_open(outputs, path));
    if (depfile) {
        text_flush(&rule, outputs_open(outputs, depfile));
    }
    return job_commit(job, outputs);
}

static Status run(Cli *cli) {
    const char *prefix = cli->given[PREFIX] ? cli->given[PREFIX] : "";
    if (!c_name_is_plain(arena_format(&cli->arena, "%sName", prefix))) {
        return usage_error(
            cli,
            "--prefix must be the start of a C name that is not reserved, such as Game or game_");
    }
    const char *path = cli->given[OUTPUT];
    const char *depfile = cli->given[DEPFILE];
    if (depfile && (!path || outputs_collide(cli->heap, path, depfile))) {
        return usage_error(cli, "--depfile needs -o, with another name");
    }
    if (!option_build_tool(cli, cli->given[BUILD_TOOL])) {
        return STATUS_USAGE;
    }
    cli->job.definitions_only = true;
    Job *job = job_create(cli->heap, &cli->job);
    bake_blob types;
    Status status = read_types(job, cli->operands.items[0], &types)
                        ? write_header(job, &types, prefix, path, depfile)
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
                [PREFIX] = {"prefix", "TEXT", "start each name that it defines with TEXT", 0},
                [DEPFILE] = DEPFILE_OPTION,
                [BUILD_TOOL] = BUILD_TOOL_OPTION},
    .bakes = true,
    .run = run,
};
