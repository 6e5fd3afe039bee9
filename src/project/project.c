#include "project/project.h"

#include "input/folders.h"
#include "json/expect.h"
#include "json/scan.h"

// A bake.json without the format may be another program's, so this is only a note.
static void note_if_meant_as_project(Source *source, Worker *worker) {
    const Value *top =
        json_read(source, worker->arena, worker->interner, &(Diags){.arena = worker->arena});
    if (!top ||
        (!value_get(top, "objects") &&
         (value_get(top, "scenes") || value_get(top, "assets") || value_get(top, "edition")))) {
        diag_add(worker->diags, CODE_NO_PROJECT, source_whole(source),
                 "this file is not used as a project, because %s",
                 top ? "it lacks the format" : "it is not JSON")
            ->hint = "a project file has \"format\": \"" PROJECT_FORMAT "\"";
    }
}

// Null if the folder has no project file.
static const char *project_file_in(const char *folder, Input *input, Worker *worker) {
    const char *path = arena_format(worker->arena, "%s" PROJECT_FILE_NAME, folder);
    Source *source = input_status(input, path).kind == FILE_REGULAR
                         ? input_open(input, path, (Place){0}, worker->diags)
                         : NULL;
    if (source && !source_is_project(source, worker->arena->heap)) {
        note_if_meant_as_project(source, worker);
        return NULL;
    }
    return source ? path : NULL;
}

const char *project_locate(ProjectSearch search, Input *input, Worker *worker) {
    Arena *arena = worker->arena;
    if (search.skip) {
        return NULL;
    }
    if (search.named) {
        return project_file_in(folder_as_prefix(arena, search.named), input, worker);
    }
    for (const char *folder = file_beside(arena, search.beside, ""); folder;
         folder = input_folder_above(input, folder, arena)) {
        const char *path = project_file_in(folder, input, worker);
        if (path || input_status_in(input, folder, ".git", arena).kind != FILE_MISSING) {
            return path;
        }
    }
    return NULL;
}

// The path that a key of the project gives. Null if it gives none.
static const char *read_path(const Project *project, const Value *value, const char *what,
                             Worker *worker) {
    const Str *name = NULL;
    if (!expect_string(value, what, &name, worker->diags)) {
        return NULL;
    }
    return name->length && !str_is(name, ".")
               ? file_beside(worker->arena, project->path, name->text)
               : NULL;
}

static void read_keys(Project *project, const ProjectKeys *keys, Worker *worker) {
    const char *assets = read_path(project, keys->assets, "\"assets\"", worker);
    project->assets_folder = assets ? folder_as_prefix(worker->arena, assets) : project->folder;
    project->baseline = read_path(project, keys->baseline, "\"baseline\"", worker);
    project->scenes =
        expect_names(keys->scenes, "\"scenes\"", "a scene", worker->arena, worker->diags);
}

Project project_read(ProjectSearch search, Input *input, Loader loader, Worker *worker) {
    size_t faults_before = worker->diags->list.count;
    Project project = {.path = project_locate(search, input, worker), .scenes.kind = VALUE_ARRAY};
    bool is_named = search.named && !search.skip;
    project.broken = diags_reach(worker->diags, faults_before, KIND_FATAL);
    project.folder = project.assets_folder =
        is_named ? folder_as_prefix(worker->arena, search.named)
                 : file_beside(worker->arena, project.path ? project.path : search.beside, "");
    if (project.path) {
        project.document = loader.load(loader.context, project.path, (Place){0});
        project.broken |= !project.document;
    } else if (is_named && input_status(input, search.named).kind != FILE_FOLDER) {
        diag_add(worker->diags, CODE_NO_PROJECT, (Place){0}, "--project names no folder");
        diag_hint(worker->diags, "%s should be the folder that holds " PROJECT_FILE_NAME,
                  search.named);
    }
    if (project.document && project.document->project) {
        read_keys(&project, project.document->project, worker);
    }
    return project;
}
