#include "import/unity/metas.h"

#include "base/hash.h"

#define META ".meta"

typedef struct MetaCheck {
    Input *input;
    const UnityProject *project; // may be null
    const char *root;
    MetaFilter *is_wanted;
    void *context;
    Diags *diags;
    Arena arena;
    Map visited;      // folders, since links can lead in circles
    Map by_guid;      // to the first asset that has it
    bool is_in_cache; // which nobody edits, so only its GUIDs matter
} MetaCheck;

// Unity imports nothing of such a name.
static bool is_ignored(const char *name, bool is_folder) {
    size_t length = strlen(name);
    return length == 0 || name[0] == '.' || name[length - 1] == '~' ||
           keyword_is(name, length, "cvs") || (!is_folder && file_has_extension(name, ".tmp"));
}

// Unity takes such a folder as one plugin, whose files need no .meta.
static bool is_bundle(const char *name) {
    static const char *const extensions[] = {
        ".androidlib", ".androidpack", ".app",         ".bundle",
        ".framework",  ".plugin",      ".xcframework", NULL};
    const char *dot = strrchr(name, '.');
    return dot && keyword_find(dot, strlen(dot), extensions) != NONE;
}

static const char *full_path(MetaCheck *check, const char *path) {
    return arena_format(&check->arena, "%s%s", check->root, path);
}

static Place place_of(MetaCheck *check, const char *path) {
    return source_whole(
        sources_add(check->input->sources, &(Source){.path = full_path(check, path)}));
}

static bool is_wanted(MetaCheck *check, const char *path) {
    return check->is_wanted(check->context, full_path(check, path));
}

static Diag *report(MetaCheck *check, Code code, const char *path, const char *message,
                    const char *hint) {
    Diag *diag = diag_add(check->diags, code, place_of(check, path), "%s", message);
    diag->subject.path = arena_string(check->diags->arena, path);
    diag->hint = hint;
    diag->is_new_finding = true;
    return diag;
}

static void check_guid(MetaCheck *check, const char *asset) {
    const char *meta = arena_format(&check->arena, "%s" META, asset);
    uint64_t key = 0;
    if (!unity_project_guid_key(check->project, check->input, check->root, meta, &check->arena,
                                &key)) {
        if (!check->is_in_cache && is_wanted(check, asset)) {
            report(check, CODE_MISSING_META, asset, "the asset's .meta file has no GUID",
                   "restore it, or every reference to the asset is lost");
        }
        return;
    }
    const char *first = map_pointer(&check->by_guid, key);
    if (!first) {
        map_insert(&check->by_guid, key, NULL)->constant = asset;
    } else if (is_wanted(check, asset) || is_wanted(check, first)) {
        Place related = place_of(check, arena_format(&check->arena, "%s" META, first));
        report(check, CODE_DUPLICATE_GUID, meta,
               arena_format(&check->arena, "the asset has the same GUID as %s", first),
               "delete the .meta file of the copy, and Unity will give it a new one")
            ->related = related;
    }
}

// Git keeps no empty folder, but does keep its .meta file.
static bool is_meta_of_folder(MetaCheck *check, const char *meta, const char *name) {
    char start[FILE_START_BYTES + 1];
    input_read_start(check->input, full_path(check, meta), start);
    return strstr(start, "folderAsset: yes") || (!strchr(name, '.') && !strstr(start, "Importer:"));
}

static void check_meta(MetaCheck *check, const char *folder, const char *meta, const Map *names) {
    const char *name = arena_text(&check->arena, meta, strlen(meta) - strlen(META));
    const char *path = arena_format(&check->arena, "%s/%s", folder, meta);
    if (!check->is_in_cache && !map_find(names, hash_text(name, 0)) && !is_ignored(name, false) &&
        is_wanted(check, path) && !is_meta_of_folder(check, path, name)) {
        report(check, CODE_ORPHAN_META, path, "the .meta file has no asset",
               "commit the asset, or delete the .meta file");
    }
}

// Returns whether the folder has a file at any depth, and so is one that git keeps.
static bool check_folder(MetaCheck *check, const char *folder) {
    const char *whole = full_path(check, folder);
    uint64_t identity = input_identity(check->input, whole);
    FolderEntries entries = {0};
    if (map_insert(&check->visited, identity, NULL)->index++ == 0) {
        input_list(check->input, whole, "", &check->arena, &entries);
    }
    Map names = {.heap = check->arena.heap};
    for (size_t i = 0; i < entries.count; i++) {
        map_insert(&names, hash_text(entries.items[i].name, 0), NULL);
    }
    bool has_file = false;
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        bool is_folder = entries.items[i].kind == FILE_FOLDER;
        has_file |= !is_folder;
        if (!is_folder && file_has_extension(name, META)) {
            check_meta(check, folder, name, &names);
            continue;
        }
        if (is_ignored(name, is_folder)) {
            continue;
        }
        const char *path = arena_format(&check->arena, "%s/%s", folder, name);
        bool is_kept = !is_folder || is_bundle(name) || check_folder(check, path);
        has_file |= is_kept;
        if (map_find(&names, hash_text(arena_format(&check->arena, "%s" META, name), 0))) {
            check_guid(check, path);
        } else if (is_kept && !check->is_in_cache && is_wanted(check, path)) {
            report(check, CODE_MISSING_META, path,
                   is_folder ? "the folder has no .meta file" : "the asset has no .meta file",
                   "commit it, or each checkout gives this a GUID of its own");
        }
    }
    map_clear(&names);
    heap_free(check->arena.heap, entries.items);
    return has_file;
}

static void check_packages_in(MetaCheck *check, const char *folder) {
    FolderEntries entries;
    input_list(check->input, full_path(check, folder), "", &check->arena, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const char *package = arena_format(&check->arena, "%s/%s", folder, entries.items[i].name);
        const char *manifest = arena_format(&check->arena, "%s/package.json", package);
        if (!is_ignored(entries.items[i].name, true) &&
            input_status(check->input, full_path(check, manifest)).kind == FILE_REGULAR) {
            check_folder(check, package);
        }
    }
}

void unity_check_metas(Input *input, const UnityProject *project, const char *root,
                       MetaFilter *wanted, void *context, Diags *diags) {
    Heap *heap = heap_create(input->sources->heap);
    MetaCheck check = {.input = input,
                       .project = project,
                       .root = root,
                       .is_wanted = wanted,
                       .context = context,
                       .diags = diags,
                       .arena.heap = heap,
                       .visited.heap = heap,
                       .by_guid.heap = heap,
                       .is_in_cache = true};
    // The cache goes first, so that a GUID which it shares is reported on the project's own file.
    check_packages_in(&check, "Library/PackageCache");
    check.is_in_cache = false;
    check_folder(&check, "Assets");
    check_packages_in(&check, "Packages");
    heap_destroy(heap);
}
