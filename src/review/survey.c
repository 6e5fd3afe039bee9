#include "review/survey.h"

#include "base/hash.h"
#include "import/key_search.h"
#include "input/folders.h"
#include "review/scene_search.h"
#include "review/skim.h"

// This many meshes are enough to tell which folder their paths start at.
enum { MOST_MESHES = 64, PATTERNS_FOR_FILE = 3 };

typedef struct SurveyedFile {
    const char *name; // from the folder
    JsonKind kind;    // JSON_SCENE for one that is imported
    bool is_model;
    bool exports_prefabs;
    uint64_t identity;
} SurveyedFile;

typedef struct Surveyor {
    Job *job;
    Arena *arena;
    const char *folder;
    ARRAY(SurveyedFile) files;
    Map named;       // by identity: the files that another includes, or uses as a prefab
    Map mesh_names;  // by the hashes of their names, without folders
    PathList meshes; // the first of those, as written
    bool has_levels; // a scene file or a Unity scene
} Surveyor;

static void mention_mesh(const Source *source, const char *text, Mentions *mentions) {
    (void)source;
    array_push(mentions->arena->heap, &mentions->assets,
               arena_text(mentions->arena, text, strcspn(text, "#")));
}

static void note_mentions(Surveyor *surveyor, const Source *source, const Import *import,
                          Arena *scratch) {
    Mentions mentions = {.arena = scratch};
    json_find_mentions(source, import, &mentions);
    key_search(source, (const char *const[]){"mesh", "mesh"}, mention_mesh, import, &mentions);
    for (size_t i = 0; i < mentions.scenes.count; i++) {
        map_insert(&surveyor->named,
                   input_identity(&surveyor->job->input, mentions.scenes.items[i]), NULL);
    }
    for (size_t i = 0; i < mentions.assets.count; i++) {
        const char *mesh = mentions.assets.items[i];
        bool is_new = false;
        map_insert(&surveyor->mesh_names, hash_text(file_base_name(mesh), 0), &is_new);
        if (is_new && surveyor->meshes.count < MOST_MESHES) {
            array_push(surveyor->arena->heap, &surveyor->meshes,
                       arena_string(surveyor->arena, mesh));
        }
    }
}

static void read_json(Surveyor *surveyor, const char *path, SurveyedFile *file) {
    Job *job = job_create(surveyor->job->heap, &(JobOptions){.threads = 1});
    Worker worker = workers_main(&job->workers);
    Source *source = input_try_open(&job->input, path);
    JsonKind kind = source ? skim_file(source, false, &worker) : JSON_OTHER;
    if (source && source->text) {
        note_mentions(surveyor, source, &(Import){.input = &job->input, .workers = &job->workers},
                      worker.arena);
        kind = kind == JSON_BROKEN && strstr(source->text, "\"objects\"") ? JSON_SCENE : kind;
        file->exports_prefabs = strstr(source->text, "\"export\"") != NULL;
    }
    file->kind = kind;
    heap_destroy(job->heap);
}

static void add_file(void *context, const char *path, bool named) {
    Surveyor *surveyor = context;
    const SceneFormat *format = format_by_extension(path);
    SurveyedFile file = {.name = path + strlen(surveyor->folder),
                         .kind = JSON_SCENE,
                         .is_model = format->import == gltf_import,
                         .identity = input_identity(&surveyor->job->input, path)};
    (void)named;
    if (format == &json_format) {
        read_json(surveyor, path, &file);
    }
    surveyor->has_levels |=
        file.kind == JSON_SCENE && !file.is_model && !file_has_extension(path, ".prefab");
    array_push(surveyor->arena->heap, &surveyor->files, file);
}

static bool is_in_folder_named(const char *path, const char *const *names) {
    for (size_t length = strcspn(path, "/"); path[length]; length = strcspn(path, "/")) {
        if (keyword_find(path, length, names) != NONE) {
            return true;
        }
        path += length + 1;
    }
    return false;
}

// Beside real levels, a model or a Unity prefab is a part of one, unless its folder says otherwise.
static bool is_level(const Surveyor *surveyor, const SurveyedFile *file) {
    static const char *const level_folders[] = {"levels", "scenes", "maps", NULL};
    if (file->kind != JSON_SCENE || map_find(&surveyor->named, file->identity)) {
        return false;
    }
    if (file->is_model) {
        return !map_find(&surveyor->mesh_names, hash_text(file_base_name(file->name), 0)) &&
               (!surveyor->has_levels || is_in_folder_named(file->name, level_folders));
    }
    return !surveyor->has_levels || !file_has_extension(file->name, ".prefab");
}

// Patterns that match the file, the widest first.
static void list_patterns(const char *name, const char *patterns[PATTERNS_FOR_FILE], Arena *arena) {
    const char *extension = strrchr(name, '.');
    const char *slash = strchr(name, '/');
    patterns[1] = arena_format(arena, "%s*%s", file_beside(arena, name, ""), extension);
    patterns[0] = slash ? arena_format(arena, "%.*s/**/*%s", (int)(slash - name), name, extension)
                        : patterns[1];
    patterns[2] = name;
}

static void choose_scenes(const Surveyor *surveyor, Survey *survey) {
    const SurveyedFile *end = surveyor->files.items + surveyor->files.count;
    const char *patterns[PATTERNS_FOR_FILE];
    Map too_wide = {.heap = surveyor->arena->heap};
    Map chosen = {.heap = surveyor->arena->heap};
    for (const SurveyedFile *file = surveyor->files.items; file < end; file++) {
        if (file->kind <= JSON_SCENE && !is_level(surveyor, file)) {
            list_patterns(file->name, patterns, surveyor->arena);
            map_insert(&too_wide, hash_text(patterns[0], 0), NULL);
            map_insert(&too_wide, hash_text(patterns[1], 0), NULL);
        }
    }
    for (const SurveyedFile *file = surveyor->files.items; file < end; file++) {
        if (!is_level(surveyor, file)) {
            continue;
        }
        list_patterns(file->name, patterns, surveyor->arena);
        size_t widest = 0;
        while (widest + 1 < PATTERNS_FOR_FILE &&
               map_find(&too_wide, hash_text(patterns[widest], 0))) {
            widest++;
        }
        survey->scene_count++;
        if (!map_insert(&chosen, hash_text(patterns[widest], 0), NULL)->index++) {
            array_push(surveyor->arena->heap, &survey->scenes, patterns[widest]);
        }
    }
}

static size_t count_meshes_in(const Surveyor *surveyor, const char *folder) {
    const char *prefix = arena_format(surveyor->arena, "%s%s/", surveyor->folder, folder);
    size_t count = 0;
    for (size_t i = 0; i < surveyor->meshes.count; i++) {
        count += input_status_in(&surveyor->job->input, prefix, surveyor->meshes.items[i],
                                 surveyor->arena)
                     .kind == FILE_REGULAR;
    }
    return count;
}

// The folder at the top, or of a scene, from which most of the scenes' meshes are found. With no
// meshes to go by, it is one with a usual name. Null for the project's own.
static const char *choose_assets_folder(const Surveyor *surveyor) {
    Arena *arena = surveyor->arena;
    FolderEntries entries;
    PathList folders = {0};
    const char *best = NULL;
    input_list(&surveyor->job->input, *surveyor->folder ? surveyor->folder : ".", "/", arena,
               &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        best = !best && (strcmp(name, "art") == 0 || strcmp(name, "assets") == 0) ? name : best;
        array_push(arena->heap, &folders, name);
    }
    for (size_t i = 0; i < surveyor->files.count; i++) {
        const char *name = surveyor->files.items[i].name;
        const char *slash = strrchr(name, '/');
        const char *folder = slash ? arena_text(arena, name, (size_t)(slash - name)) : NULL;
        if (folder && (!folders.count || strcmp(folder, folders.items[folders.count - 1]) != 0)) {
            array_push(arena->heap, &folders, folder);
        }
    }
    size_t most = count_meshes_in(surveyor, ".");
    best = most ? NULL : best;
    for (size_t i = 0; i < folders.count && most < surveyor->meshes.count; i++) {
        size_t count = count_meshes_in(surveyor, folders.items[i]);
        best = count > most ? folders.items[i] : best;
        most = MAX(most, count);
    }
    return best;
}

Survey survey_folder(Job *job, const char *folder) {
    Surveyor surveyor = {.job = job,
                         .arena = job->diags.arena,
                         .folder = folder,
                         .named.heap = job->heap,
                         .mesh_names.heap = job->heap};
    const char *start = *folder ? folder : ".";
    array_reserve(job->heap, &surveyor.files, 1);
    scene_search(&job->input, (Paths){&start, 1}, add_file, &surveyor, surveyor.arena, &job->diags);
    Survey survey = {.assets = choose_assets_folder(&surveyor)};
    choose_scenes(&surveyor, &survey);
    for (size_t i = 0; i < surveyor.files.count; i++) {
        const SurveyedFile *file = &surveyor.files.items[i];
        survey.has_unity_files |= format_by_extension(file->name) == &unity_format;
        survey.baseline =
            !survey.baseline && file->kind == JSON_BASELINE ? file->name : survey.baseline;
        if (file->kind == JSON_DEFINITIONS && !map_find(&surveyor.named, file->identity)) {
            // A library of prefabs is baked by itself, not into every scene.
            array_push(job->heap, file->exports_prefabs ? &survey.scenes : &survey.include,
                       file->name);
            survey.scene_count += file->exports_prefabs;
        }
    }
    return survey;
}
