// Blobs as input.
#include <fcntl.h>
#include <inttypes.h>
#include <unistd.h>

#include "blob/format.h"
#include "input/decode.h"
#include "pipeline/job.h"

bool source_is_blob(const Source *source) {
    return strncmp(source->file.data, BLOB_MAGIC, 5) == 0; // the line ends may have been converted
}

bool file_is_blob(const char *path) {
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
    // A stream cannot be looked at twice, so it may be anything.
    job->sources.any_size = output_is_stream(path) || file_is_blob(path);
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
