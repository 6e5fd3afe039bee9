#include "review/check/survey.h"

#include "base/hash.h"
#include "checks/baseline.h"

typedef struct Survey {
    Input *input;
    Arena *arena;
    Diags *diags;
    Candidates found;
    Map files, folders; // that have been seen
} Survey;

static void add_file(Survey *survey, const char *path, bool named) {
    const char *key = baseline_file_key(survey->arena, path);
    uint64_t hash = hash_text(key, 0);
    uint32_t earlier = map_index(&survey->files, hash);
    if (earlier < survey->found.count && strcmp(survey->found.items[earlier].key, key) == 0) {
        survey->found.items[earlier].named |= named;
        return;
    }
    map_insert(&survey->files, hash, NULL)->index = survey->found.count;
    array_push(survey->arena->heap, &survey->found, (Candidate){path, key, named});
}

// What a package manager or the Unity editor has put there is not the team's content.
static bool is_generated(Survey *survey, const char *folder) {
    const char *name = file_base_name(folder);
    return strcmp(name, "node_modules") == 0 ||
           ((strcmp(name, "Library") == 0 || strcmp(name, "Temp") == 0) &&
            input_status(survey->input, file_beside(survey->arena, folder, "ProjectSettings"))
                    .kind != FILE_MISSING);
}

static void add_folder(Survey *survey, const char *path) {
    FileId id = input_status(survey->input, path).id;
    if (map_insert(&survey->folders, hash_bytes(&id, sizeof id, 0), NULL)->index++) {
        return;
    }
    FolderEntries entries;
    int error = input_list(survey->input, path, "", survey->arena, &entries);
    if (error) {
        diag_add(survey->diags, CODE_CANNOT_READ, (Place){0}, "cannot read %s: %s", path,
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
        const char *inner = arena_format(survey->arena, "%s%s%s", prefix, slash, entry.name);
        if (is_file) {
            add_file(survey, inner, false);
        } else if (!is_generated(survey, inner)) {
            add_folder(survey, inner);
        }
    }
    heap_free(survey->arena->heap, entries.items);
}

Candidates survey(Input *input, Paths operands, Arena *arena, Diags *diags) {
    Survey survey = {.input = input,
                     .arena = arena,
                     .diags = diags,
                     .files.heap = arena->heap,
                     .folders.heap = arena->heap};
    for (size_t i = 0; i < operands.count; i++) {
        const char *path = operands.items[i];
        if (strcmp(path, "-") != 0 && input_status(input, path).kind == FILE_FOLDER) {
            add_folder(&survey, path);
        } else {
            add_file(&survey, path, true);
        }
    }
    return survey.found;
}
