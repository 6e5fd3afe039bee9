// bake import
#include "import/import.h"

#include "assets/imported.h"
#include "cli/cli.h"
#include "import/loader.h"

enum { OUTPUT, BAKERS };

static Status may_write(Job *job, Loader loader, const char *output) {
    job_read_checks(job, loader);
    job_set_severities(job, 0);
    input_verify(&job->input, &job->diags);
    Status status = job_status(job);
    return status == STATUS_DONE && job_would_overwrite(job, output) ? STATUS_USAGE : status;
}

static Status convert(Job *job, const char *input, const char *output) {
    Loader loader = job_loader(job);
    Source *source = input_open(&job->input, input, (Place){0}, &job->diags);
    const Document *document = source ? job_read_main(job, loader, source) : NULL;
    Status status = may_write(job, loader, output);
    if (!document || status != STATUS_DONE) {
        return status;
    }
    Document written = *document;
    written.has_rules |= job->options.has_rules;
    written.rules = job->options.has_rules ? job->options.rules : written.rules;
    written.edition =
        job->options.edition || job->edition->number > 1 ? job->edition->number : written.edition;
    if (job->edition->meshes_are_assets && !written.checks) {
        AssetOptions options = {.folder = job->project.assets_folder,
                                .unity_rules = written.rules == RULES_UNITY};
        written.checks = checks_for_imported_assets(
            assets_create(options, &job->library, &job->input, &job->workers), document);
    }
    Outputs *outputs = guarded_outputs(job->heap);
    document_write(&written, job->heap, outputs_open(outputs, output));
    return job_commit(job, outputs);
}

static Status scan(Job *job, const char *folder, const char *output, Text *summary) {
    Text json = {.heap = job->heap};
    DraftTotals found = job_draft_bakers(job, folder, (Paths){0}, &json);
    Status status = may_write(job, job_loader(job), output);
    if (status != STATUS_DONE) {
        return status;
    }
    text_format(summary,
                "found %zu baker%s in %zu C# file%s; unsure of %zu. This is a text scan: "
                "nothing was compiled.\n",
                found.baker_count, plural(found.baker_count), found.file_count,
                plural(found.file_count), found.unsure_count);
    Outputs *outputs = guarded_outputs(job->heap);
    text_flush(&json, outputs_open(outputs, output));
    return job_commit(job, outputs);
}

static Status run(Cli *cli) {
    const char *folder = cli->given[BAKERS];
    const char *output = cli->given[OUTPUT] ? cli->given[OUTPUT] : "-";
    if (cli->operands.count != (folder ? 0 : 1)) {
        return usage_error(cli, "give either a file or --bakers DIR");
    }
    Job *job = job_create(cli->heap, &cli->job);
    Text summary = {.heap = cli->heap};
    Status status =
        folder ? scan(job, folder, output, &summary) : convert(job, cli->operands.items[0], output);
    console_diagnostics(cli, job);
    if (status == STATUS_DONE && !cli->quiet) {
        console_log(&summary);
    }
    return status;
}

const Command import_command = {
    .name = "import",
    .synopsis = "FILE | --bakers DIR [-o FILE]",
    .summary = "write a glTF or Unity file as a scene",
    .most_operands = 1,
    .options = {[OUTPUT] = {"output", "FILE", "where the result goes (default: standard output)",
                            'o'},
                [BAKERS] = {"bakers", "DIR",
                            "write definitions for the Baker<T> classes in a Unity project", 0}},
    .bakes = true,
    .run = run,
};
