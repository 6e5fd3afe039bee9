#include "base/file.h"

#include <ctype.h>

#include "base/str.h"

void file_done_with(const FileData *file, size_t offset, size_t size) {
    if (file->mapped && offset < file->size) {
        os_release_mapped(file->data + offset, MIN(size, file->size - offset));
    }
}

char *file_normalized(Arena *arena, const char *path) {
    char *copy = arena_string(arena, path);
    os_normalize_path(copy);
    return copy;
}

bool file_is_absolute(const char *path) {
    return path[0] == '/' || os_volume_length(path) > 0;
}

const char *file_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path + os_volume_length(path);
}

char *file_beside(Arena *arena, const char *beside, const char *name) {
    int folder_length = file_is_absolute(name) ? 0 : (int)(file_base_name(beside) - beside);
    // A file that is called "-" must not turn into standard input.
    const char *here = folder_length == 0 && strcmp(name, "-") == 0 ? "./" : "";
    char *path = arena_format(arena, "%s%.*s%s", here, folder_length, beside, name);
    os_normalize_path(path);
    return path;
}

const char *folder_as_prefix(Arena *arena, const char *folder) {
    size_t length = strlen(folder);
    return length == 0 || strcmp(folder, ".") == 0 ? ""
           : folder[length - 1] == '/'             ? folder
                                                   : arena_format(arena, "%s/", folder);
}

bool file_has_extension(const char *path, const char *extension) {
    size_t length = strlen(path);
    size_t tail = strlen(extension);
    return length >= tail && keyword_is(path + length - tail, tail, extension);
}

bool file_path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    size_t tail = strlen(ending);
    return length >= tail && strcmp(path + length - tail, ending) == 0 &&
           (length == tail || path[length - tail - 1] == '/');
}

char *file_with_extension(Arena *arena, const char *path, const char *extension) {
    const char *name = file_base_name(path);
    const char *dot = strrchr(name, '.');
    size_t stem = dot && dot != name ? (size_t)(dot - path) : strlen(path);
    return arena_format(arena, "%.*s%s", (int)stem, path, extension);
}

void file_follow(Text *at, const char *path) {
    size_t volume = os_volume_length(path);
    if (volume) {
        at->length = 0;
        text_add(at, path, volume);
        at->data[0] = (char)toupper((unsigned char)path[0]); // "c:" is "C:"
        path += volume;
    } else {
        volume = os_volume_length(text_string(at));
        at->length = *path == '/' ? volume : at->length;
    }
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        if (length == 2 && strncmp(path, "..", 2) == 0) {
            while (at->length > volume && at->data[--at->length] != '/') {
            }
        } else if (length > 1 || *path != '.') {
            text_char(at, '/');
            text_add(at, path, length);
        }
    }
}

void file_follow_from_here(Text *at, const char *path) {
    char here[OS_PATH_SIZE];
    if (os_real_path(".", here)) {
        file_follow(at, here);
    }
    file_follow(at, path);
}

void file_add_relative(const char *path, const char *beside, Text *text) {
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == beside[i]; i++) {
        shared = path[i] == '/' ? i + 1 : shared;
    }
    size_t volume = os_volume_length(path);
    if (volume && shared <= volume) {
        text_put(text, path);
        return;
    }
    for (const char *at = beside + shared; *at; at++) {
        text_put(text, *at == '/' ? "../" : "");
    }
    text_put(text, path + shared);
}

const char *file_absolute(Arena *arena, const char *path) {
    char real[OS_PATH_SIZE];
    Text text = {.heap = arena->heap};
    file_follow_from_here(&text, os_real_path(path, real) ? real : path);
    return text_keep(&text, arena);
}
