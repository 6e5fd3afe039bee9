#include "review/scene_search.h"

#include "base/hash.h"
#include "project/pattern.h"

typedef struct FolderSearch {
    Input *input;
    Arena *arena;
    Diags *diags;
    SceneFileVisitor *visit;
    void *context;
    Map folders; // that have been seen
    // What a path must match after its first `prefix_length` bytes. Null takes every scene.
    const char *pattern;
    size_t prefix_length;
    size_t found;
} FolderSearch;

// What a package manager or the Unity editor has put there is not the team's content.
static bool is_generated(FolderSearch *search, const char *folder) {
    const char *name = file_base_name(folder);
    return strcmp(name, "node_modules") == 0 ||
           ((strcmp(name, "Library") == 0 || strcmp(name, "Temp") == 0) &&
            input_status(search->input, file_beside(search->arena, folder, "ProjectSettings"))
                    .kind != FILE_MISSING);
}

// The JSON in these is the editor's and the packages' own. A package may still have Unity scenes.
static bool has_only_settings(FolderSearch *search, const char *folder) {
    const char *name = file_base_name(folder);
    return (strcmp(name, "ProjectSettings") == 0 || strcmp(name, "UserSettings") == 0 ||
            strcmp(name, "Packages") == 0) &&
           input_status(search->input, file_beside(search->arena, folder, "Assets")).kind ==
               FILE_FOLDER;
}

static void add_folder(FolderSearch *search, const char *path, uint32_t depth_left,
                       bool takes_json) {
    uint64_t identity = input_identity(search->input, path);
    if (map_insert(&search->folders, identity, NULL)->index++) {
        return;
    }
    FolderEntries entries;
    int error = input_list(search->input, path, "", search->arena, &entries);
    if (error) {
        diag_add(search->diags, CODE_CANNOT_READ, (Place){0}, "cannot read %s: %s", path,
                 os_error_text(error));
    }
    const char *prefix = folder_as_prefix(search->arena, path);
    for (size_t i = 0; i < entries.count; i++) {
        FolderEntry entry = entries.items[i];
        // A link that leads nowhere is taken for a file, so that it will be reported.
        bool is_file = entry.kind == FILE_REGULAR || entry.kind == FILE_MISSING;
        const SceneFormat *format = format_by_extension(entry.name);
        bool is_wanted =
            is_file ? format && (takes_json || format != &json_format) : entry.kind == FILE_FOLDER;
        if (entry.name[0] == '.' || !is_wanted) {
            continue;
        }
        const char *inner = arena_format(search->arena, "%s%s", prefix, entry.name);
        if (is_file &&
            (!search->pattern || pattern_matches(search->pattern, inner + search->prefix_length))) {
            search->found++;
            search->visit(search->context, inner, false);
        } else if (!is_file && depth_left && !is_generated(search, inner)) {
            add_folder(search, inner, depth_left - 1,
                       takes_json && !has_only_settings(search, inner));
        }
    }
    heap_free(search->arena->heap, entries.items);
}

static FolderSearch new_search(Input *input, SceneFileVisitor *visit, void *context, Arena *arena,
                               Diags *diags) {
    return (FolderSearch){.input = input,
                          .arena = arena,
                          .diags = diags,
                          .visit = visit,
                          .context = context,
                          .folders.heap = arena->heap};
}

void scene_search(Input *input, Paths operands, SceneFileVisitor *visit, void *context,
                  Arena *arena, Diags *diags) {
    FolderSearch search = new_search(input, visit, context, arena, diags);
    for (size_t i = 0; i < operands.count; i++) {
        const char *path = operands.items[i];
        if (strcmp(path, "-") != 0 && input_status(input, path).kind == FILE_FOLDER) {
            add_folder(&search, path, NONE, true);
        } else {
            visit(context, path, true);
        }
    }
}

static void add_pattern(FolderSearch *search, const Project *project, const Value *written) {
    const char *text = written->string->text;
    const char *wildcard = strpbrk(text, PATTERN_WILDCARDS);
    size_t literal = wildcard ? (size_t)(wildcard - text) : strlen(text);
    while (wildcard && literal && text[literal - 1] != '/') {
        literal--;
    }
    size_t here = strncmp(text, "./", 2) == 0 ? 2 : 0;
    const char *start = file_beside(search->arena, project->path,
                                    arena_text(search->arena, text + here, literal - here));
    const char *path = *start ? start : ".";
    FileKind kind = input_status(search->input, path).kind;
    search->pattern = wildcard ? text + literal : NULL;
    search->prefix_length = strlen(start);
    if (kind == FILE_FOLDER) {
        add_folder(search, path, wildcard ? pattern_depth(search->pattern) : NONE, true);
    }
    if (!wildcard && kind == FILE_MISSING) {
        diag_add(search->diags, CODE_MISSING_FILE, written->place, "there is no file %s", path)
            ->hint = "a name is relative to the file that holds it";
    } else if (!wildcard && kind != FILE_FOLDER) {
        search->visit(search->context, path, true);
    } else if (search->found == 0) {
        diag_add(search->diags, CODE_UNMATCHED_PATTERN, written->place, "\"%s\" matches no scene",
                 BRIEF(written->string))
            ->hint = "* stands for part of a name, and ** for any number of folders";
    }
}

void scene_search_project(Input *input, const Project *project, SceneFileVisitor *visit,
                          void *context, Arena *arena, Diags *diags) {
    if (!project->scenes.place.source) {
        const char *folder = *project->folder ? project->folder : ".";
        scene_search(input, (Paths){&folder, 1}, visit, context, arena, diags);
    }
    for (uint32_t i = 0; i < project->scenes.count; i++) {
        FolderSearch search = new_search(input, visit, context, arena, diags);
        add_pattern(&search, project, &project->scenes.items[i]);
    }
}
