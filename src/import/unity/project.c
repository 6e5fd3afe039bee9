// The index from GUIDs to files.
#include "import/unity/project.h"

#include "base/hash.h"
#include "json/number.h"

struct UnityProject {
    Map by_guid;       // to paths
    Map by_meta;       // from the hash of a .meta file's path to the key of its GUID
    Map script_counts; // by the hash of a file's name
};

typedef struct Indexer {
    Input *input;
    const char *root;
    Arena *arena;
    Text path;
    UnityProject *project;
} Indexer;

bool unity_starts_with_guid(const char *text) {
    size_t length = 0;
    while (length <= GUID_LENGTH && hex_read(text + length, 1) >= 0) {
        length++;
    }
    return length == GUID_LENGTH;
}

static bool copy_guid(const char *text, char lower[GUID_LENGTH + 1]) {
    if (!unity_starts_with_guid(text)) {
        return false;
    }
    for (size_t i = 0; i < GUID_LENGTH; i++) {
        lower[i] = (char)(text[i] | 0x20);
    }
    lower[GUID_LENGTH] = '\0';
    return true;
}

static uint64_t key_of_lower_case(const char *guid) {
    return hash_bytes(guid, GUID_LENGTH, 0);
}

bool unity_guid_key(const char *text, uint64_t *key) {
    char lower[GUID_LENGTH + 1];
    if (!copy_guid(text, lower)) {
        return false;
    }
    *key = key_of_lower_case(lower);
    return true;
}

const Str *unity_guid_intern(const char *text, Interner *interner) {
    char lower[GUID_LENGTH + 1];
    return copy_guid(text, lower) ? intern_text(interner, lower) : NULL;
}

// A .meta file need not be valid YAML, so its line is searched for.
bool unity_read_guid(Input *input, const char *path, char guid[GUID_LENGTH + 1]) {
    char head[FILE_START_BYTES + 1];
    input_read_start(input, path, head);
    const char *start = skip_byte_order_mark(head);
    for (const char *at = start; (at = strstr(at, "guid:")); at++) {
        if (at == start || at[-1] == '\n' || at[-1] == '\r') {
            at += strlen("guid:");
            return copy_guid(at + strspn(at, " \t\"'"), guid);
        }
    }
    return false;
}

static bool read_guid_key(Input *input, const char *path, uint64_t *key) {
    char guid[GUID_LENGTH + 1];
    bool has_guid = unity_read_guid(input, path, guid);
    *key = has_guid ? key_of_lower_case(guid) : 0;
    return has_guid;
}

bool unity_path_is_hidden(const char *path) {
    return strstr(path, "~/") || strstr(path, "/.") || path[0] == '.';
}

// Of two .meta files with one GUID, the one with the higher claim is that which Unity uses. It does
// not import hidden folders, and a file that has been moved may have left its .meta behind.
static int claim_to_guid(const Indexer *indexer, const char *asset) {
    const char *path = arena_format(indexer->arena, "%s%s", indexer->root, asset);
    return 2 * !unity_path_is_hidden(asset) +
           (input_status(indexer->input, path).kind != FILE_MISSING);
}

static void index_meta(void *context, const char *path) {
    Indexer *indexer = context;
    uint64_t key = 0;
    indexer->path.length = 0;
    text_put(&indexer->path, indexer->root);
    text_put(&indexer->path, path);
    if (!read_guid_key(indexer->input, text_string(&indexer->path), &key)) {
        return;
    }
    map_insert(&indexer->project->by_meta, hash_text(path, 0), NULL)->index = key;
    MapValue *entry = map_insert(&indexer->project->by_guid, key, NULL);
    const char *asset = arena_text(indexer->arena, path, strlen(path) - strlen(".meta"));
    if (!entry->constant && file_has_extension(asset, ".cs")) {
        map_insert(&indexer->project->script_counts, hash_text(file_base_name(asset), 0), NULL)
            ->index++;
    }
    if (!entry->constant ||
        claim_to_guid(indexer, asset) > claim_to_guid(indexer, entry->constant)) {
        entry->constant = asset;
    }
}

static const void *build_index(Source *no_source, Input *input, const Workers *workers,
                               const void *root) {
    (void)no_source;
    Arena *arena = workers_main(workers).arena;
    UnityProject *project = NEW(arena, UnityProject);
    project->by_guid.heap = project->by_meta.heap = project->script_counts.heap = arena->heap;
    Indexer indexer = {
        .input = input, .root = root, .arena = arena, .path.heap = arena->heap, .project = project};
    unity_project_walk(input, root, ".meta", index_meta, &indexer);
    return project;
}

const void *unity_project_compute(const Import *import, const char *root, ParseFunction *compute) {
    ParseRequest request = {.parse = compute,
                            .arguments = root,
                            .variant = input_identity(import->input, *root ? root : "."),
                            .reads_other_files = true,
                            .retention = RETAIN_ALWAYS};
    return input_parse(import->input, NULL, &request, import->workers);
}

const UnityProject *unity_project_open(const Import *import, const char *root) {
    return unity_project_compute(import, root, build_index);
}

const char *unity_project_find(const UnityProject *project, const char *guid) {
    uint64_t key = 0;
    return unity_guid_key(guid, &key) ? map_pointer(&project->by_guid, key) : NULL;
}

bool unity_project_guid_key(const UnityProject *project, Input *input, const char *root,
                            const char *meta, Arena *arena, uint64_t *key) {
    const MapValue *known = project ? map_find(&project->by_meta, hash_text(meta, 0)) : NULL;
    if (known) {
        *key = known->index;
    }
    return known || read_guid_key(input, arena_format(arena, "%s%s", root, meta), key);
}

bool unity_project_has_namesake(const UnityProject *project, const char *script) {
    const MapValue *count = map_find(&project->script_counts, hash_text(file_base_name(script), 0));
    return count && count->index > 1;
}

const char *unity_project_asset_path(Arena *arena, const char *path) {
    static const char cached[] = "Library/PackageCache/";
    if (strncmp(path, cached, sizeof cached - 1) != 0) {
        return path;
    }
    const char *package = path + sizeof cached - 1;
    return arena_format(arena, "Packages/%.*s%s", (int)strcspn(package, "@/"), package,
                        package + strcspn(package, "/"));
}
