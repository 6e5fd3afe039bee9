#include "output/output.h"

#include <errno.h>

enum { MAX_NAME_ATTEMPTS = 100 };

typedef struct CreateCall {
    Output *output;
    int error;
} CreateCall;

// Keeps the set's first error. True if there is none.
static bool note_error(Output *output, int error) {
    if (error && !output->set->error) {
        output->set->error = error;
        output->set->failed_path = output->path;
    }
    return !output->set->error;
}

static int close_output(Output *output) {
    OsFile file = output->writer.file;
    output->writer.file = OS_NO_FILE;
    return file == OS_NO_FILE ? 0 : os_close(file);
}

void outputs_remove_temporaries(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++) {
        Output *output = &outputs->files[i];
        close_output(output);
        if (output->has_temporary) {
            os_remove(output->temporary);
            output->has_temporary = false;
        }
    }
}

void outputs_discard(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++) {
        bulk_wait(&outputs->files[i].writer);
    }
    outputs_remove_temporaries(outputs);
}

static void discard_resource(void *outputs) {
    outputs_discard(outputs);
}

Outputs *outputs_create(Heap *heap) {
    Outputs *outputs = HEAP_NEW(heap, Outputs, 1);
    outputs->arena.heap = heap;
    heap_defer(heap, discard_resource, outputs);
    return outputs;
}

static void create_and_mark(void *context) {
    CreateCall *call = context;
    Output *output = call->output;
    call->error = os_create_new(output->temporary, output->target, &output->writer.file);
    output->has_temporary = !call->error;
}

static int create_temporary(Output *output) {
    Arena *arena = &output->set->arena;
    FileStatus old;
    int error = os_status(output->target, &old);
    if (old.kind == FILE_FOLDER || (error && error != ENOENT)) {
        return error ? error : EISDIR;
    }
    CreateCall call = {output, EEXIST};
    for (int attempt = 0; call.error == EEXIST && attempt < MAX_NAME_ATTEMPTS; attempt++) {
        const char *name = arena_format(arena, ".bake-%ld-%d.tmp", os_process_id(), attempt);
        output->temporary = file_beside(arena, output->target, name);
        // A signal handler must never find a file that `has_temporary` does not tell of.
        os_run_uninterrupted(create_and_mark, &call);
    }
    output->writer.may_go_direct = true;
    return call.error;
}

static int open_output(Output *output) {
    OutputTarget target = output_target(&output->set->arena, output->path);
    output->target = target.path;
    if (target.inherited != OS_NO_FILE) {
        return os_share_inherited(target.inherited, &output->writer.file);
    }
    return target.is_stream ? os_open_to_append(target.path, &output->writer.file)
                            : create_temporary(output);
}

static bool write_output(void *context, const void *data, size_t size) {
    Output *output = context;
    return !output->set->error && note_error(output, bulk_write(&output->writer, data, size));
}

Sink outputs_open(Outputs *outputs, const char *path) {
    assert((size_t)outputs->count < COUNT_OF(outputs->files));
    Output *output = &outputs->files[outputs->count];
    *output = (Output){
        .set = outputs, .path = path, .writer = {.heap = outputs->arena.heap, .file = OS_NO_FILE}};
    outputs->count++;
    if (!outputs->error) {
        note_error(output, open_output(output));
    }
    return (Sink){write_output, output};
}

void outputs_write_whole(Sink output, const void *data, size_t size) {
    Output *own = output.context;
    if (!own->set->error) {
        note_error(own, bulk_write_whole(&own->writer, data, size));
    }
}

static int finish_output(Output *output) {
    int error = bulk_finish(&output->writer);
    if (!error && output->has_temporary) {
        error = os_sync(output->writer.file);
    }
    error = error ? error : close_output(output);
    // Finding out at its rename would be too late for the outputs before it.
    return error || !output->has_temporary ? error : os_check_replaceable(output->target);
}

static void rename_all(void *context) {
    Outputs *outputs = context;
    for (int i = 0; i < outputs->count && !outputs->error; i++) {
        Output *output = &outputs->files[i];
        if (output->has_temporary &&
            note_error(output, os_rename(output->temporary, output->target))) {
            output->has_temporary = false;
        }
    }
    outputs_discard(outputs);
}

bool outputs_commit(Outputs *outputs) {
    const char *folders[COUNT_OF(outputs->files)] = {0};
    for (int i = 0; i < outputs->count && !outputs->error; i++) {
        Output *output = &outputs->files[i];
        if (output->has_temporary) {
            folders[i] = file_beside(&outputs->arena, output->target, ".");
        }
        note_error(output, finish_output(output));
    }
    // An interrupt must not leave a new blob beside an old report.
    os_run_uninterrupted(rename_all, outputs);
    // Syncing a folder makes its renames last. The files are whole either way.
    for (size_t i = 0; i < COUNT_OF(folders) && !outputs->error; i++) {
        if (folders[i] && (i == 0 || !folders[i - 1] || strcmp(folders[i], folders[i - 1]) != 0)) {
            os_sync_folder(folders[i]);
        }
    }
    return !outputs->error;
}
