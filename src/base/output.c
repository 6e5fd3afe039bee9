#include "base/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

enum { MAX_LINKS = 40, MAX_NAME_ATTEMPTS = 100 };

static bool fail(Output *output) {
    if (!output->set->error) {
        output->set->error = errno;
        output->set->failed_path = output->path;
    }
    return false;
}

static bool close_output(Output *output) {
    int descriptor = output->writer.descriptor;
    output->writer.descriptor = -1;
    return descriptor < 0 || close(descriptor) == 0;
}

void outputs_discard(Outputs *outputs) {
    for (int i = 0; i < outputs->count; i++) {
        Output *output = &outputs->files[i];
        close_output(output);
        if (output->staged) {
            unlink(output->temporary);
            output->staged = false;
        }
    }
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

bool output_is_stream(const char *path) {
    struct stat status;
    return strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0 ||
           (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode));
}

static const char *follow_links(Arena *arena, const char *path) {
    char link[PATH_MAX];
    for (int i = 0; i < MAX_LINKS; i++) {
        ssize_t length = readlink(path, link, sizeof link - 1);
        if (length < 0) {
            break;
        }
        link[length] = '\0';
        path = file_beside(arena, path, link);
    }
    return path;
}

static void block_signals(sigset_t *before) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, before);
}

static bool stage(Output *output) {
    Arena *arena = &output->set->arena;
    output->target = follow_links(arena, output->path);
    struct stat old;
    bool replaces = stat(output->target, &old) == 0;
    if (replaces && S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return false;
    }
    if (!replaces && errno != ENOENT) {
        return false;
    }
    int error = EEXIST;
    for (int attempt = 0; error == EEXIST && attempt < MAX_NAME_ATTEMPTS; attempt++) {
        const char *name = arena_format(arena, ".bake-%ld-%d.tmp", (long)getpid(), attempt);
        output->temporary = file_beside(arena, output->target, name);
        sigset_t before; // a handler must never find a file that `staged` does not tell of
        block_signals(&before);
        output->writer.descriptor =
            open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        output->staged = output->writer.descriptor >= 0;
        error = output->staged ? 0 : errno;
        pthread_sigmask(SIG_SETMASK, &before, NULL);
    }
    if (output->staged && replaces) {
        fchmod(output->writer.descriptor, old.st_mode & 0777);
    }
    errno = error;
    return output->staged;
}

static bool write_output(void *context, const void *data, size_t size) {
    Output *output = context;
    return !output->set->error && (bulk_write(&output->writer, data, size) || fail(output));
}

Sink outputs_open(Outputs *outputs, const char *path) {
    Output *output = &outputs->files[outputs->count];
    *output = (Output){
        .set = outputs, .path = path, .writer = {.heap = outputs->arena.heap, .descriptor = -1}};
    outputs->count++;
    if (outputs->error) {
        return (Sink){write_output, output};
    }
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        output->writer.descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
    } else if (output_is_stream(path)) {
        output->writer.descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        output->writer.may_go_direct = stage(output);
    }
    if (output->writer.descriptor < 0) {
        fail(output);
    }
    return (Sink){write_output, output};
}

// Makes the renames last. Not every file system can, and the files are whole either way.
static void sync_folder(const char *folder) {
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor >= 0) {
        fsync(descriptor);
        close(descriptor);
    }
}

bool outputs_commit(Outputs *outputs) {
    const char *folders[COUNT_OF(outputs->files)] = {0};
    for (int i = 0; i < outputs->count && !outputs->error; i++) {
        Output *output = &outputs->files[i];
        folders[i] = output->staged ? file_beside(&outputs->arena, output->target, ".") : NULL;
        bool synced = bulk_finish(&output->writer) &&
                      (!output->staged || fsync(output->writer.descriptor) == 0 || errno == EINVAL);
        if (!synced || !close_output(output)) {
            fail(output);
        }
    }
    sigset_t before; // an interrupt must not leave a new blob beside an old report
    block_signals(&before);
    for (int i = 0; i < outputs->count && !outputs->error; i++) {
        Output *output = &outputs->files[i];
        if (output->staged) {
            output->staged = rename(output->temporary, output->target) != 0 && !fail(output);
        }
    }
    outputs_discard(outputs);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    for (size_t i = 0; i < COUNT_OF(folders) && !outputs->error; i++) {
        if (folders[i] && (i == 0 || !folders[i - 1] || strcmp(folders[i], folders[i - 1]) != 0)) {
            sync_folder(folders[i]);
        }
    }
    return !outputs->error;
}
