// A job's output files, and blobs as input.
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "blob/format.h"
#include "diag/input.h"
#include "emit/depfile.h"
#include "emit/report.h"
#include "pipeline/job.h"

bool job_would_overwrite(Job *job, const char *path) {
    if (!path || output_is_stream(path) || !sources_include(&job->sources, path)) {
        return false;
    }
    diag_add(&job->diags, CODE_WOULD_OVERWRITE, (Place){0}, "%s is an input, or is named by one",
             path)
        ->hint = "choose another name with -o";
    return true;
}

static bool outputs_clash(Job *job, const char *a, const char *b) {
    bool both_piped = a && b && strcmp(a, "-") == 0 && strcmp(b, "-") == 0;
    if (!both_piped && (!a || !b || output_is_stream(a) || !file_names_coincide(job->heap, a, b))) {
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
             strerror(outputs->error));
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
    if (files.depfile && !depfile_write(files.blob, &job->sources, &depfile, &job->diags)) {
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
        blob.write(blob.context, job->blob.data, job->blob.size);
    }
    bool within_limit = true;
    if (report.write) {
        job_phase(job, "report");
        within_limit = report_write(&job->baking, &job->blob, report) || outputs->error;
    }
    job_phase(job, "sync");
    Status status = within_limit ? job_commit(job, outputs) : STATUS_CONTENT;
    outputs_discard(outputs);
    job_phase(job, NULL);
    return status;
}

bool source_is_blob(const Source *source) {
    return strncmp(source->file.data, BLOB_MAGIC, 5) == 0; // the line ends may have been converted
}

// A stream cannot be looked at twice, so it may be anything.
static bool may_be_blob(const char *path) {
    if (output_is_stream(path)) {
        return true;
    }
    char start[sizeof BLOB_MAGIC - 1] = {0};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    bool read_whole = read(descriptor, start, sizeof start) == sizeof start;
    close(descriptor);
    return read_whole && memcmp(start, BLOB_MAGIC, sizeof start) == 0;
}

Source *job_read_blob_or_scene(Job *job, const char *path) {
    job->sources.any_size = may_be_blob(path);
    Source *source = input_open(&job->sources, path, (Place){0}, &job->diags);
    job->sources.any_size = false;
    if (source && source->file.size > MAX_INPUT_BYTES && !source_is_blob(source)) {
        input_report_too_large(path, (Place){0}, &job->diags);
        return NULL;
    }
    return source;
}

bool job_open_blob(Job *job, const Source *source, bake_blob *blob) {
    bake_blob_error error;
    bake_blob_status status = bake_blob_open(blob, source->file.data, source->file.size, &error);
    Place place = source_whole(source);
    if (status == BAKE_BLOB_NOT_A_BLOB &&
        strncmp(source->file.data, "version https://git-lfs.", 24) == 0) {
        diag_add(&job->diags, CODE_LFS_POINTER, place,
                 "this is a Git LFS pointer, not the blob itself")
            ->hint = "run `git lfs pull`";
    } else if (status == BAKE_BLOB_NOT_A_BLOB) {
        diag_add(&job->diags, CODE_BAD_BLOB, place, "this is not a blob: %s", error.message)->hint =
            "`bake SCENE` makes one";
    } else if (status == BAKE_BLOB_TOO_NEW) {
        diag_add(&job->diags, CODE_NEWER_VERSION, place,
                 "the blob is from a newer version of bake: %s", error.message)
            ->hint = "use a later release";
    } else if (status != BAKE_BLOB_OK) {
        diag_add(&job->diags, CODE_BAD_BLOB, place, "the blob is damaged at byte %" PRIu64 ": %s",
                 error.offset, error.message)
            ->hint = "bake it again";
    }
    return status == BAKE_BLOB_OK;
}
