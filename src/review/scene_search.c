#include "review/scene_search.h"

#include "base/hash.h"

typedef struct FolderSearch {
    Input *input;
    Arena *arena;
    Diags *diags;
    SceneFileVisitor *visit;
    void *context;
    Map folders; // that have been seen
} FolderSearch;

// What a package manager or the Unity editor has put there is not the team's content.
static bool is_generated(FolderSearch *search, const char *folder) {
    const char *name = file_base_name(folder);
    return strcmp(name, "node_modules") == 0 ||
           ((strcmp(name, "Library") == 0 || strcmp(name, "Temp") == 0) &&
            input_status(search->input, file_beside(search->arena, folder, "ProjectSettings"))
                    .kind != FILE_MISSING);
}

static void add_folder(FolderSearch *search, const char *path) {
    FileId id = input_status(search->input, path).id;
    if (map_insert(&search->folders, hash_bytes(&id, sizeof id, 0), NULL)->index++) {
        return;
    }
    FolderEntries entries;
    int error = input_list(search->input, path, "", search->arena, &entries);
    if (error) {
        diag_add(search->diags, CODE_CANNOT_READ, (Place){0}, "cannot read %s: %s", path,
                 strerror(error));
    }
    const char *prefix = strcmp(path, ".") == 0 ? "" : path;
    const char *slash = prefix[0] && prefix[strlen(prefix) - 1] != '/' ? "/" : "";
    for (size_t i = 0; i < entries.count; i++) {
        FolderEntry entry = entries.items[i];
        // A link that leads nowhere is taken for a file, so that it will be reported.
        bool is_file = entry.kind == FILE_REGULAR || entry.kind == FILE_MISSING;
        bool is_wanted =
            is_file ? format_by_extension(entry.name) != NULL : entry.kind == FILE_FOLDER;
        if (entry.name[0] == '.' || !is_wanted) {
            continue;
        }
        const char *inner = arena_format(search->arena, "%s%s%s", prefix, slash, entry.name);
        if (is_file) {
            search->visit(search->context, inner, false);
        } else if (!is_generated(search, inner)) {
            add_folder(search, inner);
        }
    }
    heap_free(search->arena->heap, entries.items);
}

void scene_search(Input *input, Paths operands, SceneFileVisitor *visit, void *context,
                  Arena *arena, Diags *diags) {
    FolderSearch search = {.input = input,
                           .arena = arena,
                           .diags = diags,
                           .visit = visit,
                           .context = context,
                           .folders.heap = arena->heap};
    for (size_t i = 0; i < operands.count; i++) {
        const char *path = operands.items[i];
        if (strcmp(path, "-") != 0 && input_status(input, path).kind == FILE_FOLDER) {
            add_folder(&search, path);
        } else {
            visit(context, path, true);
        }
    }
}
