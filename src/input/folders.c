#include "input/folders.h"

FileStatus input_status_in(Input *input, const char *folder, const char *name, Arena *arena) {
    return input_status(input, arena_format(arena, "%s%s", folder, name));
}

const char *input_folder_above(Input *input, const char *folder, Arena *arena) {
    FileStatus above = input_status_in(input, folder, "..", arena);
    if (above.kind == FILE_MISSING ||
        file_same(above.id, input_status_in(input, folder, ".", arena).id)) {
        return NULL;
    }
    const char *longer = arena_format(arena, "%s../", folder);
    size_t length = strlen(folder);
    const char *shorter =
        length > 1 ? file_beside(arena, arena_text(arena, folder, length - 1), "") : longer;
    const char *last = length > 1 ? folder + strlen(shorter) : "./";
    return strcmp(last, "./") == 0 || strcmp(last, "../") == 0 ? longer : shorter;
}

// Absolute, with a slash at its end.
static const char *absolute_folder(const char *folder, bool follow_links, Arena *arena) {
    char real[OS_PATH_SIZE];
    Text whole = {.heap = arena->heap};
    if (follow_links && os_real_path(*folder ? folder : ".", real)) {
        file_follow(&whole, real);
    } else {
        file_follow_from_here(&whole, folder);
    }
    text_char(&whole, '/');
    return text_keep(&whole, arena);
}

static const char *way_from(const char *folder, const char *path, bool follow_links, Arena *arena) {
    const char *holder = absolute_folder(file_beside(arena, path, ""), follow_links, arena);
    Text way = {.heap = arena->heap};
    file_add_relative(arena_format(arena, "%s%s", holder, file_base_name(path)),
                      absolute_folder(folder, follow_links, arena), &way);
    return text_keep(&way, arena);
}

// A link inside the folder keeps its name. One on the way to the folder must make no difference.
const char *path_from_folder(const char *folder, const char *path, Arena *arena) {
    const char *as_written = way_from(folder, path, false, arena);
    return strncmp(as_written, "../", 3) != 0 ? as_written : way_from(folder, path, true, arena);
}
