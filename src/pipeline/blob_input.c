// Blobs as input.
#include <inttypes.h>

#include "blob/format.h"
#include "pipeline/job.h"

bool job_file_is_blob(Job *job, const char *path) {
    char start[FILE_START_BYTES + 1];
    size_t magic_size = sizeof BLOB_MAGIC - 1;
    return input_read_start(&job->input, path, start) >= magic_size &&
           memcmp(start, BLOB_MAGIC, magic_size) == 0;
}

Source *job_read_blob_or_scene(Job *job, const char *path) {
    // A stream cannot be looked at twice, so it may be anything.
    bool is_stream = strcmp(path, "-") == 0 || input_status(&job->input, path).kind == FILE_SPECIAL;
    Source *source = is_stream || job_file_is_blob(job, path)
                         ? input_open_any_size(&job->input, path, &job->diags)
                         : input_open(&job->input, path, (Place){0}, &job->diags);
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
    if (status == BAKE_BLOB_NOT_A_BLOB && is_lfs_pointer(source->file.data)) {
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
