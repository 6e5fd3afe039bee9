// What a check says of a Unity project as a whole: its manifest, its .meta files, and the GUIDs
// that no file has.
#include "base/hash.h"
#include "import/unity/metas.h"
#include "import/unity/packages.h"
#include "import/unity/project.h"
#include "input/folders.h"
#include "review/check/runner.h"
#include "review/skim.h"
#include "json/tree.h"

static const char *root_of(Job *job, const char *path) {
    Import import = job_import(job);
    return unity_project_root_of(&import, path, job->diags.arena,
                                 &(Diags){.arena = job->diags.arena});
}

static const char *key_of_root(Arena *arena, const char *root) {
    return baseline_file_key(arena, arena_format(arena, "%sAssets", root));
}

static uint32_t add_root(CheckRunner *runner, const char *root) {
    Arena *arena = runner->own->diags.arena;
    bool added = false;
    MapValue *index =
        map_insert(&runner->roots_by_folder, hash_text(key_of_root(arena, root), 1), &added);
    if (added) {
        index->index = runner->unity_roots.count;
        array_push(arena->heap, &runner->unity_roots, arena_string(arena, root));
    }
    return (uint32_t)index->index;
}

uint32_t unity_root_index(CheckRunner *runner, const char *path) {
    uint64_t folder = hash_bytes(path, (size_t)(file_base_name(path) - path), 0);
    if (!map_find(&runner->roots_by_folder, folder)) {
        JobOptions options = runner->each;
        options.threads = 1;
        Job *job = job_create(runner->own->heap, &options);
        const char *root = root_of(job, path);
        uint32_t index = root ? add_root(runner, root) : NONE;
        map_insert(&runner->roots_by_folder, folder, NULL)->index = index;
        heap_destroy(job->heap);
    }
    return map_index(&runner->roots_by_folder, folder);
}

// Null if the project has none.
static Source *open_manifest(Job *job, const char *root) {
    return input_try_open(&job->input, arena_format(job->diags.arena, "%s" UNITY_MANIFEST, root));
}

// ---- GUIDs that no file has

typedef struct GuidLister {
    Job *job;
    const char *root;
    Map *guids;
} GuidLister;

static void list_guids(void *guids, const Source *source) {
    uint64_t key = 0;
    for (const char *at = source->text; (at = unity_next_guid(source, at));) {
        unity_guid_key(at, &key);
        map_insert(guids, key, NULL);
    }
}

static void list_guids_of_file(void *context, const char *name) {
    static const char *const extensions[] = {".unity", ".prefab", ".asset", ".mat", NULL};
    const GuidLister *lister = context;
    const char *dot = strrchr(name, '.');
    if (!dot || keyword_find(dot, strlen(dot), extensions) == NONE ||
        strstr(name, "Library/PackageCache/")) {
        return;
    }
    unity_skim_file(&lister->job->input,
                    arena_format(lister->job->diags.arena, "%s%s", lister->root, name), list_guids,
                    lister->guids);
}

void unity_list_earlier_guids(CheckRunner *runner, const char *root) {
    Job *job = job_create(runner->own->heap, &runner->earlier);
    unity_project_walk(&job->input, root, "", list_guids_of_file,
                       &(GuidLister){job, root, &runner->earlier_guids});
    heap_destroy(job->heap);
}

// Damaged text in place of a GUID is in no package either, so it gets a key of its own.
static uint64_t key_of_link(const UnconfirmedLink *link) {
    uint64_t key = 0;
    return unity_guid_key(link->guid, &key) ? key : hash_text(link->guid, 0);
}

void unity_keep_unknown_guids(CheckedFile *checked, Job *job, Arena *arena) {
    Map seen = {.heap = job->heap};
    for (size_t i = 0; i < job->library.documents.count; i++) {
        const Document *document = job->library.documents.items[i];
        for (size_t j = 0; j < document->unconfirmed.count; j++) {
            uint64_t key = key_of_link(&document->unconfirmed.items[j]);
            if (map_insert(&seen, key, NULL)->index++ == 0) {
                array_push(arena->heap, &checked->unknown_guids, key);
            }
        }
        if (document->unconfirmed.count && !checked->user_of_unknown_guids) {
            checked->user_of_unknown_guids = arena_string(arena, document->source->path);
        }
    }
}

// A package that is not here, and that the earlier side did not lack. Null if there is none.
static const char *find_added_package(Job *earlier, Job *job, const char *root) {
    Import imports[] = {job_import(earlier), job_import(job)};
    const PathList *before = &unity_packages_find(&imports[OLD], root)->absent;
    const PathList *after = &unity_packages_find(&imports[NEW], root)->absent;
    Map known = {.heap = job->heap};
    for (size_t i = 0; i < before->count; i++) {
        map_insert(&known, hash_text(before->items[i], 0), NULL);
    }
    for (size_t i = 0; i < after->count; i++) {
        if (!map_find(&known, hash_text(after->items[i], 0))) {
            return after->items[i];
        }
    }
    return NULL;
}

static bool is_folder_gone(Job *job, const char *root, const char *path) {
    Arena *arena = job->diags.arena;
    return input_status_in(&job->input, root, file_beside(arena, path, "."), arena).kind ==
           FILE_MISSING;
}

static void warn_of_guid(const UnconfirmedLink *link, const char *remark, Diags *diags) {
    Diag *diag = diag_add(diags, CODE_UNKNOWN_GUID, link->diag.place, "no file has the GUID %s, %s",
                          BRIEF_TEXT(link->guid), remark);
    diag->severity = SEVERITY_WARNING;
    diag->subject = link->diag.subject;
    diag->hint = "unless it is in a package, a file or its .meta has not been committed";
}

static void judge_links(const CheckRunner *runner, const Document *document, const Map *own_earlier,
                        Job *earlier, Job *job) {
    Import import = job_import(earlier);
    const char *root = root_of(job, document->source->path);
    if (!root) {
        return;
    }
    const UnityProject *project = unity_project_open(&import, root);
    const char *package = find_added_package(earlier, job, root);
    Diags *diags = &job->diags;
    for (size_t i = 0; i < document->unconfirmed.count; i++) {
        const UnconfirmedLink *link = &document->unconfirmed.items[i];
        const char *path = unity_project_find(project, link->guid);
        bool had =
            path && input_status_in(&earlier->input, root, path, diags->arena).kind != FILE_MISSING;
        if (had && package && is_folder_gone(job, root, path)) {
            warn_of_guid(link, "which may have moved into a package", diags);
            diag_hint(diags, "it was %s, and the change adds %s", path, BRIEF_TEXT(package));
        } else if (had) {
            array_push(job->heap, &diags->list, link->diag);
            diag_hint(diags, "before the change it was %s", path);
        } else if (!map_find(&runner->earlier_guids, key_of_link(link)) &&
                   !map_find(own_earlier, key_of_link(link))) {
            warn_of_guid(link, "which the change brings in", diags);
        }
    }
}

void unity_judge_unknown_guids(const CheckRunner *runner, Job *earlier, Job *job) {
    CheckedFile before = {0};
    Map own_earlier = {.heap = earlier->heap};
    unity_keep_unknown_guids(&before, earlier, earlier->diags.arena);
    for (size_t i = 0; i < before.unknown_guids.count; i++) {
        map_insert(&own_earlier, before.unknown_guids.items[i], NULL);
    }
    size_t first = job->diags.list.count;
    for (size_t i = 0; i < job->library.documents.count; i++) {
        if (job->library.documents.items[i]->unconfirmed.count) {
            judge_links(runner, job->library.documents.items[i], &own_earlier, earlier, job);
        }
    }
    job_set_severities(job, first);
}

static void note_unknown_guids(CheckRunner *runner, const CheckRun *run, uint32_t root, Job *job) {
    Map guids = {.heap = job->heap};
    size_t scenes = 0;
    for (size_t i = 0; i < runner->scenes.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        if (checked->user_of_unknown_guids &&
            unity_root_index(runner, checked->user_of_unknown_guids) == root) {
            scenes++;
            for (size_t j = 0; j < checked->unknown_guids.count; j++) {
                map_insert(&guids, checked->unknown_guids.items[j], NULL);
            }
        }
    }
    if (scenes) {
        Source *manifest = open_manifest(job, runner->unity_roots.items[root]);
        Place place = manifest ? source_whole(manifest) : (Place){0};
        diag_add(&job->diags, CODE_UNKNOWN_GUID, place,
                 "%zu GUID%s in %zu scene%s could not be checked, and may be in packages",
                 guids.count, plural(guids.count), scenes, plural(scenes))
            ->hint = "restore Library/PackageCache, or use --rev to catch what a change deletes";
    }
}

// ---- The manifest and the .meta files

typedef struct MetaScope {
    Arena *arena;
    Map keys; // the hashes of the operands' keys; with none, every file is wanted
} MetaScope;

// Whether the path is an operand, the .meta file of one, or below one.
static bool is_in_scope(void *context, const char *path) {
    const MetaScope *scope = context;
    if (!scope->keys.count) {
        return true;
    }
    const char *key = baseline_file_key(scope->arena, path);
    for (const char *end = key;; end++) {
        bool ends_name = !*end || *end == '/' || strcmp(end, ".meta") == 0;
        if (ends_name && map_find(&scope->keys, hash_bytes(key, (size_t)(end - key), 0))) {
            return true;
        }
        if (!*end) {
            return false;
        }
    }
}

// With a manifest that cannot be read, no GUID is called missing. That must not go unreported.
static void check_manifest(Job *job, const char *root) {
    Worker worker = workers_main(&job->workers);
    Source *source = open_manifest(job, root);
    size_t first = job->diags.list.count;
    if (source && skim_file(source, true, &worker) != JSON_BROKEN &&
        !json_parse(job->heap, source->text, source->size)) {
        diag_add(&job->diags, CODE_SYNTAX, source_whole(source), "the manifest is not plain JSON")
            ->hint = "remove any comment, and any comma after a last item";
    }
    if (job->diags.list.count > first) {
        job->diags.list.items[first].is_new_finding = true;
    }
}

// A job whose diagnostics are those of the project's manifest and .meta files. Under --rev a file
// that git ignores is no part of the project.
static Job *check_project_files(const CheckRunner *runner, Side side, const char *root,
                                MetaScope *scope) {
    JobOptions options = side == OLD ? runner->earlier : runner->each;
    options.files =
        runner->has_earlier ? &runner->versions.sides[side].revision->own_files : options.files;
    Job *job = job_create(runner->own->heap, &options);
    Loader loader = job_loader(job);
    job_read_project(job, loader, arena_format(job->diags.arena, "%sAssets/", root));
    job_read_checks(job, loader);
    job->diags.list.count = 0; // each scene has told these
    check_manifest(job, root);
    // The scenes have made the index, unless these are other files than theirs.
    Import import = job_import(job);
    const UnityProject *project = runner->has_earlier ? NULL : unity_project_open(&import, root);
    unity_check_metas(&job->input, project, root, is_in_scope, scope, &job->diags);
    return job;
}

static void check_project(CheckRunner *runner, CheckRun *run, uint32_t index, MetaScope *scope,
                          Heap *heap) {
    const char *root = runner->unity_roots.items[index];
    CheckedFile checked = {.kind = CHECKED_UNITY_PROJECT,
                           .file = *root ? root : "./",
                           .key = key_of_root(scope->arena, root),
                           .is_partial =
                               !is_in_scope(scope, arena_format(scope->arena, "%s.", root))};
    Job *job = check_project_files(runner, NEW, root, scope);
    note_unknown_guids(runner, run, index, job);
    job_set_severities(job, 0);
    if (runner->has_earlier) {
        Job *before = check_project_files(runner, OLD, root, scope);
        EarlierFindings earlier = {.counts.heap = job->heap};
        job_set_severities(before, 0);
        earlier_add(&earlier, before);
        checked.counts.earlier = earlier_excuse(&earlier, job);
        heap_destroy(before->heap);
    }
    checked_file_record(&checked, job, runner, scope->arena);
    array_push(heap, &run->files, checked);
    heap_destroy(job->heap);
}

void unity_check_projects(CheckRunner *runner, CheckRun *run, Heap *heap) {
    MetaScope scope = {.arena = runner->own->diags.arena, .keys.heap = heap};
    for (size_t i = 0; i < runner->operands.count; i++) {
        const char *key = baseline_file_key(scope.arena, runner->operands.items[i]);
        map_insert(&scope.keys, hash_bytes(key, strlen(key), 0), NULL);
    }
    for (size_t i = 0; i < runner->scenes.count; i++) {
        if (run->files.items[i].user_of_unknown_guids) {
            unity_root_index(runner, run->files.items[i].user_of_unknown_guids);
        }
    }
    for (uint32_t i = 0; i < runner->unity_roots.count; i++) {
        check_project(runner, run, i, &scope, heap);
    }
}
