// A job's output files.
#include "emit/report.h"
#include "pipeline/job.h"

bool job_would_overwrite(Job *job, const char *path) {
    if (!path || !output_hits_input(&job->input, path)) {
        return false;
    }
    diag_add(&job->diags, CODE_WOULD_OVERWRITE, (Place){0}, "%s is an input, or is named by one",
             path)
        ->hint = "choose another name with -o";
    return true;
}

static bool outputs_clash(Job *job, const char *a, const char *b) {
    if (!a || !b || !outputs_collide(job->heap, a, b)) {
        return false;
    }
    diag_add(&job->diags, CODE_WOULD_OVERWRITE, (Place){0}, "two outputs would both be %s", a)
        ->hint = "give each a name of its own";
    return true;
}

Status job_commit(Job *job, Outputs *outputs) {
    if (outputs_commit(outputs)) {
        return STATUS_DONE;
    }
    const char *name =
        strcmp(outputs->failed_path, "-") == 0 ? "to standard output" : outputs->failed_path;
    diag_add(&job->diags, CODE_CANNOT_WRITE, (Place){0}, "cannot write %s: %s", name,
             os_error_text(outputs->error));
    return STATUS_SYSTEM;
}

Status job_write(Job *job, JobFiles files, Outputs *outputs) {
    if (job_would_overwrite(job, files.blob) || job_would_overwrite(job, files.report) ||
        job_would_overwrite(job, files.depfile) || outputs_clash(job, files.blob, files.report) ||
        outputs_clash(job, files.blob, files.depfile) ||
        outputs_clash(job, files.report, files.depfile)) {
        return STATUS_USAGE;
    }
    Text depfile = {.heap = job->heap};
    if (files.depfile &&
        !depfile_write(files.blob, &job->input, job->options.build_tool, &depfile, &job->diags)) {
        return job_status(job);
    }
    job_phase(job, "write");
    // All are opened first, so that a pipe gets nothing if a file cannot even be created.
    Sink blob = files.blob ? outputs_open(outputs, files.blob) : (Sink){0};
    Sink report = files.report ? outputs_open(outputs, files.report) : (Sink){0};
    if (files.depfile) {
        text_flush(&depfile, outputs_open(outputs, files.depfile));
    }
    if (blob.write) {
        outputs_write_whole(blob, job->blob.data, job->blob.size);
    }
    bool within_limit = true;
    if (report.write) {
        job_phase(job, "report");
        within_limit =
            report_write(&job->result, &job->blob, &job->workers, report) || outputs->error;
    }
    job_phase(job, "sync");
    Status status = within_limit ? job_commit(job, outputs) : STATUS_CONTENT;
    outputs_discard(outputs);
    job_phase(job, NULL);
    return status;
}
