#include "output/target.h"

// As many as the system itself follows.
enum { MAX_LINKS = 40 };

OutputTarget output_target(Arena *arena, const char *path) {
    OutputTarget target = {.path = path, .inherited = OS_NO_FILE};
    if (strcmp(path, "-") == 0 || strcmp(path, "/dev/stdout") == 0) {
        target.is_stream = true;
        target.inherited = OS_STANDARD_OUTPUT;
        os_file_status(target.inherited, &target.status);
        return target;
    }
    char link[OS_PATH_SIZE];
    for (int i = 0; i < MAX_LINKS; i++) {
        target.is_stream = os_names_open_file(target.path, &target.inherited);
        if (target.is_stream || !os_read_link(target.path, link)) {
            break;
        }
        target.path = file_beside(arena, target.path, link);
    }
    os_status(target.path, &target.status);
    target.is_stream |= target.status.kind == FILE_SPECIAL;
    return target;
}

bool output_is_stream(Heap *heap, const char *path) {
    Arena arena = {.heap = heap_create(heap)};
    bool is_stream = output_target(&arena, path).is_stream;
    heap_destroy(arena.heap);
    return is_stream;
}

static FileId folder_of(Arena *arena, const char *path) {
    FileStatus folder;
    os_status(file_beside(arena, path, "."), &folder);
    return folder.id;
}

// Whether the two are one file, or would be if it were made.
static bool is_one_file(Arena *arena, const OutputTarget *a, const OutputTarget *b) {
    if (a->status.kind != FILE_MISSING || b->status.kind != FILE_MISSING) {
        return file_same(a->status.id, b->status.id);
    }
    return os_same_name(file_base_name(a->path), file_base_name(b->path)) &&
           file_same(folder_of(arena, a->path), folder_of(arena, b->path));
}

bool outputs_collide(Heap *heap, const char *a, const char *b) {
    Arena arena = {.heap = heap_create(heap)};
    OutputTarget first = output_target(&arena, a);
    OutputTarget second = output_target(&arena, b);
    // Two different streams may well lead to one terminal or log, and both to /dev/null.
    bool collide = first.is_stream && second.is_stream
                       ? first.inherited != OS_NO_FILE && first.inherited == second.inherited
                       : is_one_file(&arena, &first, &second);
    heap_destroy(arena.heap);
    return collide;
}

static bool hits_dependency(Arena *arena, const OutputTarget *target, const char *path) {
    FileStatus status;
    if (os_status(path, &status) == 0) {
        return file_same(status.id, target->status.id);
    }
    OutputTarget missing = output_target(arena, path); // it may be a link to the output's name
    return is_one_file(arena, target, &missing);
}

bool output_hits_input(const Input *input, const char *path) {
    Arena arena = {.heap = heap_create(input->sources->heap)};
    OutputTarget target = output_target(&arena, path);
    bool is_device = target.status.kind == FILE_SPECIAL;
    bool hits = false;
    for (size_t i = 0; !is_device && !hits && i < input->dependencies.count; i++) {
        hits = hits_dependency(&arena, &target, input->dependencies.items[i].path);
    }
    // Standard input is no dependency, but may come from a file.
    for (size_t i = 0; !is_device && !hits && i < input->sources->all.count; i++) {
        hits = file_same(input->sources->all.items[i]->file.status.id, target.status.id);
    }
    heap_destroy(arena.heap);
    return hits;
}
