// Finding a project's root and going through its files.
#include "base/hash.h"
#include "import/unity/project.h"
#include "input/folders.h"

typedef struct UnityProjectWalk {
    Input *input;
    Arena arena;
    Text path; // the root, then the rest
    size_t root_length;
    const char *ending;
    Map visited; // folders, since links can lead in circles
    UnityFileVisitor *visit;
    void *context;
} UnityProjectWalk;

static bool has_folder(Input *input, const char *folder, const char *name, Arena *arena) {
    return input_status_in(input, folder, name, arena).kind == FILE_FOLDER;
}

// Whether `inner` is the folder of this name in `folder`.
static bool is_folder_in(Input *input, const char *folder, const char *name, const char *inner,
                         Arena *arena) {
    return inner && file_same(input_status_in(input, folder, name, arena).id,
                              input_status_in(input, inner, ".", arena).id);
}

// Without ProjectSettings, the root is the nearest folder that has Assets or Packages, unless that
// itself lies inside one further out.
static const char *find_root_above(Input *input, Arena *arena, const char *path) {
    const char *root = NULL;
    for (const char *folder = file_beside(arena, path, ""), *inner = NULL; folder;
         inner = folder, folder = input_folder_above(input, folder, arena)) {
        bool has_content = has_folder(input, folder, "Assets", arena) ||
                           has_folder(input, folder, "Packages", arena);
        if (has_content && has_folder(input, folder, "ProjectSettings", arena)) {
            return folder;
        }
        if (has_content && (!root || is_folder_in(input, folder, "Assets", inner, arena) ||
                            (is_folder_in(input, folder, "Packages", inner, arena) &&
                             has_folder(input, folder, "Assets", arena)))) {
            root = folder;
        }
    }
    return root;
}

const char *unity_project_named_root(Input *input, Arena *arena, const char *folder, Diags *diags) {
    FolderEntries entries;
    int error = input_list(input, folder, ".meta", arena, &entries);
    heap_free(arena->heap, entries.items);
    if (error) {
        diag_add(diags, CODE_CANNOT_READ, (Place){0}, "cannot read the folder %s: %s", folder,
                 os_error_text(error));
        return NULL;
    }
    return arena_format(arena, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
}

const char *unity_project_root_of(const Import *import, const char *path, Arena *arena,
                                  Diags *diags) {
    const char *named = import->options.project;
    return named ? unity_project_named_root(import->input, arena, named, diags)
                 : find_root_above(import->input, arena, path);
}

// Empty for a folder that has been visited, or cannot be read.
static FolderEntries list_current_folder(UnityProjectWalk *walk) {
    const char *path = walk->path.length ? text_string(&walk->path) : ".";
    uint64_t identity = input_identity(walk->input, path);
    FolderEntries entries = {0};
    if (map_insert(&walk->visited, identity, NULL)->index++ == 0) {
        input_list(walk->input, path, walk->ending, &walk->arena, &entries);
    }
    return entries;
}

static bool is_folder_named(const FolderEntry *entry, const char *name) {
    return entry->kind == FILE_FOLDER && strcmp(entry->name, name) == 0;
}

static void walk_folder(UnityProjectWalk *walk) {
    size_t length = walk->path.length;
    FolderEntries entries = list_current_folder(walk);
    // Outside the top of a project, Library and Temp are someone's own folders of assets.
    bool is_project = length == walk->root_length;
    for (size_t i = 0; i < entries.count; i++) {
        is_project |= is_folder_named(&entries.items[i], "ProjectSettings");
    }
    for (size_t i = 0; i < entries.count; i++) {
        const FolderEntry *entry = &entries.items[i];
        bool is_skipped =
            is_folder_named(entry, ".git") || (is_project && is_folder_named(entry, "Temp"));
        walk->path.length = length;
        text_put(&walk->path, entry->name);
        if (entry->kind == FILE_REGULAR) {
            walk->visit(walk->context, text_string(&walk->path) + walk->root_length);
        } else if (entry->kind == FILE_FOLDER && !is_skipped) {
            bool is_library = is_project && is_folder_named(entry, "Library");
            text_put(&walk->path, is_library ? "/PackageCache/" : "/");
            walk_folder(walk);
        }
    }
    heap_free(walk->arena.heap, entries.items);
}

void unity_project_walk(Input *input, const char *root, const char *ending, UnityFileVisitor *visit,
                        void *context) {
    Heap *scratch = heap_create(input->sources->heap);
    UnityProjectWalk walk = {.input = input,
                             .arena.heap = scratch,
                             .path.heap = scratch,
                             .root_length = strlen(root),
                             .ending = ending,
                             .visited.heap = scratch,
                             .visit = visit,
                             .context = context};
    text_put(&walk.path, root);
    walk_folder(&walk);
    heap_destroy(scratch);
}

void unity_skim_file(Input *input, const char *path,
                     void (*visit)(void *context, const Source *source), void *context) {
    Arena arena = {.heap = heap_create(input->sources->heap)};
    Source source = {.path = path};
    ReadOptions options = {.max_size = MAX_INPUT_BYTES, .never_map = true};
    if (input->files->read(input->files, path, options, arena.heap, &source.file) == 0 &&
        input_decode(&source, arena.heap, &(Diags){.arena = &arena})) {
        visit(context, &source);
    }
    heap_destroy(arena.heap);
}
