// bake init
#include "cli/cli.h"
#include "review/survey.h"
#include "json/tree.h"

#define LEVELS_FOLDER "levels/"
#define FIRST_LEVEL LEVELS_FOLDER "first.json"
#define BAKERS_FILE "bakers.json"

static const unsigned char first_level[] = {
#include "cli/first_level.json.inc"
};

// What `bake init` has found and written.
typedef struct NewProject {
    Survey survey;
    bool has_draft;
    DraftTotals draft;
} NewProject;

// Makes each folder on the way to the file. False after a diagnostic.
static bool make_folders_for(Job *job, const char *path) {
    for (const char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        const char *folder = arena_text(job->diags.arena, path, (size_t)(slash - path));
        int error = os_make_folder(folder);
        if (error && input_status(&job->input, folder).kind != FILE_FOLDER) {
            diag_add(&job->diags, CODE_CANNOT_WRITE, (Place){0}, "cannot make the folder %s: %s",
                     folder, os_error_text(error));
            return false;
        }
    }
    return true;
}

static bool exists(Job *job, const char *path) {
    char target[OS_PATH_SIZE];
    return input_status(&job->input, path).kind != FILE_MISSING || os_read_link(path, target);
}

static bool is_taken(Job *job, const char *path) {
    if (!exists(job, path)) {
        return false;
    }
    diag_add(&job->diags, CODE_WOULD_OVERWRITE, (Place){0}, "%s exists already", path)->hint =
        "`bake init` replaces no file; edit that one, or move it away first";
    return true;
}

static void add_list(Heap *heap, cJSON *project, const char *key, const PathList *paths) {
    cJSON *list = paths->count ? json_add_array(project, key) : NULL;
    for (size_t i = 0; i < paths->count; i++) {
        json_add_string(heap, list, NULL, paths->items[i]);
    }
}

static PathList list_profiles(Heap *heap, const DraftTotals *draft) {
    PathList names = {0};
    for (Profile profile = 0; profile < PROFILE_COUNT; profile++) {
        if (draft->has_profile[profile]) {
            array_push(heap, &names, profile_names[profile]);
        }
    }
    return names;
}

static void add_project_file(const NewProject *found, Text *text) {
    const Survey *survey = &found->survey;
    PathList profiles = list_profiles(text->heap, &found->draft);
    cJSON *project = json_document(text->heap);
    json_add_string(text->heap, project, "format", PROJECT_FORMAT);
    json_add_integer(project, "edition", NEWEST_EDITION);
    add_list(text->heap, project, "scenes", &survey->scenes);
    if (survey->assets) {
        json_add_string(text->heap, project, "assets", survey->assets);
    }
    add_list(text->heap, project, "profiles", &profiles);
    add_list(text->heap, project, "include", &survey->include);
    if (survey->baseline) {
        json_add_string(text->heap, project, "baseline", survey->baseline);
    }
    json_print(text, project, JSON_INDENTED);
}

static void put_line(Text *text, const char *before, const char *name, const char *after) {
    text_put(text, before);
    text_printable(text, name, strlen(name));
    text_format(text, "%s\n", after);
}

static void put_draft(Text *text, const char *folder, const DraftTotals *draft) {
    text_put(text, "Wrote ");
    text_printable(text, folder, strlen(folder));
    text_format(text, BAKERS_FILE " from a text scan of %zu C# file%s: %zu baker%s",
                draft->file_count, plural(draft->file_count), draft->baker_count,
                plural(draft->baker_count));
    text_format(text, draft->unsure_count ? ", of which %zu to check under \"_unsure\".\n" : ".\n",
                draft->unsure_count);
    PathList profiles = list_profiles(text->heap, draft);
    for (size_t i = 0; i < profiles.count; i++) {
        text_format(text, "%s%s%s",
                    i ? ", " : "Unity's own bakers come from the profiles: ", profiles.items[i],
                    i + 1 == profiles.count ? ".\n" : "");
    }
}

static void print_summary(Cli *cli, const char *folder, const NewProject *found) {
    const Survey *survey = &found->survey;
    Text text = {.heap = cli->heap};
    text_put(&text, "Wrote ");
    text_printable(&text, folder, strlen(folder));
    text_format(&text, PROJECT_FILE_NAME " for edition %d, with ", NEWEST_EDITION);
    if (survey->scene_count) {
        text_format(&text, "%zu scene%s.\n", survey->scene_count, plural(survey->scene_count));
    } else {
        put_line(&text, "a small level in ", folder, FIRST_LEVEL ".");
    }
    if (found->has_draft) {
        put_draft(&text, folder, &found->draft);
    }
    for (size_t i = 0; i < survey->include.count; i++) {
        put_line(&text, "Every scene now includes ", survey->include.items[i], ".");
    }
    text_put(&text, "\nNext:\n");
    if (*folder) {
        put_line(&text, "  cd ", folder, "");
    }
    text_put(&text, "  bake check\n");
    text_put(&text, survey->scene_count ? "  bake SCENE -o BLOB\n"
                                        : "  bake " FIRST_LEVEL "\n  bake simulate " FIRST_LEVEL
                                          "\n");
    console_print(&text);
}

// A bakers file that exists already is the user's own: the survey has found it, and it is not
// replaced. The profiles are wanted either way. The draft's warnings would bury the summary, and
// its file has them all.
static void draft_unity_bakers(Job *job, const char *folder, NewProject *found, Outputs *outputs) {
    Arena *arena = job->diags.arena;
    PathList *include = &found->survey.include;
    const char **existing = NEW_ARRAY(arena, const char *, include->count);
    for (size_t i = 0; i < include->count; i++) {
        existing[i] = arena_format(arena, "%s%s", folder, include->items[i]);
    }
    Text json = {.heap = job->heap};
    found->draft =
        job_draft_bakers(job, *folder ? folder : ".", (Paths){existing, include->count}, &json);
    for (size_t i = 0; i < job->diags.list.count; i++) {
        Diag *diag = &job->diags.list.items[i];
        diag->severity = diag->code == CODE_UNSURE_BAKER ? SEVERITY_OFF : diag->severity;
    }
    const char *path = arena_format(arena, "%s" BAKERS_FILE, folder);
    found->has_draft = !exists(job, path);
    if (found->has_draft) {
        array_push(job->heap, include, BAKERS_FILE);
        text_flush(&json, outputs_open(outputs, path));
    }
}

static Status write_project(Job *job, const char *folder, NewProject *found) {
    Survey *survey = &found->survey;
    const char *path = arena_format(job->diags.arena, "%s" PROJECT_FILE_NAME, folder);
    const char *level = arena_format(job->diags.arena, "%s" FIRST_LEVEL, folder);
    if (is_taken(job, path)) {
        return STATUS_USAGE;
    }
    if (!make_folders_for(job, path)) {
        return STATUS_SYSTEM;
    }
    *survey = survey_folder(job, folder);
    bool is_unity = survey->has_unity_files ||
                    exists(job, arena_format(job->diags.arena, "%s" UNITY_MANIFEST, folder));
    bool needs_level = survey->scene_count == 0;
    if (needs_level && is_taken(job, level)) {
        return STATUS_USAGE;
    }
    if (job_status(job) != STATUS_DONE || (needs_level && !make_folders_for(job, level))) {
        return job_status(job);
    }
    Outputs *outputs = guarded_outputs(job->heap);
    if (needs_level) {
        array_push(job->heap, &survey->scenes, LEVELS_FOLDER "**/*.json");
        Sink sink = outputs_open(outputs, level);
        sink.write(sink.context, first_level, sizeof first_level);
    }
    if (is_unity) {
        draft_unity_bakers(job, folder, found, outputs);
    }
    if (job_status(job) != STATUS_DONE) {
        return job_status(job);
    }
    Text text = {.heap = job->heap};
    add_project_file(found, &text);
    text_flush(&text, outputs_open(outputs, path));
    return job_commit(job, outputs);
}

static Status run(Cli *cli) {
    const char *folder =
        folder_as_prefix(&cli->arena, cli->operands.count ? cli->operands.items[0] : "");
    Job *job = job_create(cli->heap, &(JobOptions){.threads = 1});
    NewProject found = {0};
    Status status = write_project(job, folder, &found);
    console_diagnostics(cli, job);
    if (status == STATUS_DONE) {
        print_summary(cli, folder, &found);
    }
    return status;
}

const Command init_command = {
    .name = "init",
    .synopsis = "[DIR]",
    .summary = "write a project file for a folder's scenes, or start a new project",
    .most_operands = 1,
    .run = run,
};
