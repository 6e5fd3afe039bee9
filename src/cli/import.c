// bake import
#include "import/import.h"

#include "cli/cli.h"
#include "diag/input.h"

enum { OUTPUT };

static Status convert(Job *job, const char *input, const char *output) {
    Source *source = input_open(&job->sources, input, (Place){0}, &job->diags);
    const Document *document =
        source ? import_document(source, &(Import){&job->sources, &job->crew, job->options.import})
               : NULL;
    for (size_t i = 0; job->options.strict && i < job->diags.list.count; i++) {
        Severity *severity = &job->diags.list.items[i].severity;
        *severity = *severity == SEVERITY_WARNING ? SEVERITY_ERROR : *severity;
    }
    if (!document || job_status(job) != STATUS_DONE) {
        return job_status(job);
    }
    if (job_would_overwrite(job, output)) {
        return STATUS_USAGE;
    }
    Document written = *document;
    written.has_rules |= job->options.has_rules;
    written.rules = job->options.has_rules ? job->options.rules : written.rules;
    Outputs *outputs = guarded_outputs(job->heap);
    document_write(&written, job->heap, outputs_open(outputs, output));
    return job_commit(job, outputs);
}

static Status run(Cli *cli) {
    Job *job = job_create(cli->heap, &cli->job);
    Status status =
        convert(job, cli->operands.items[0], cli->given[OUTPUT] ? cli->given[OUTPUT] : "-");
    console_diagnostics(cli, job);
    return status;
}

const Command import_command = {
    .name = "import",
    .synopsis = "FILE [-o SCENE]",
    .summary = "write a glTF or Unity file as a scene",
    .least_operands = 1,
    .most_operands = 1,
    .options = {[OUTPUT] = {"output", "SCENE", "where the scene goes (default: standard output)",
                            'o'}},
    .bakes = true,
    .run = run,
};
