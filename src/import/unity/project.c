// The index from GUIDs to files.
#include "import/unity/project.h"

#include "base/hash.h"
#include "json/number.h"

struct UnityProject {
    Map by_guid; // to paths
};

typedef struct Indexer {
    Input *input;
    const char *root;
    Arena *arena;
    Text path;
    UnityProject *project;
} Indexer;

bool unity_guid_key(const char *text, uint64_t *key) {
    char lower[GUID_LENGTH];
    if (strspn(text, HEX_DIGITS) != GUID_LENGTH) {
        return false;
    }
    for (size_t i = 0; i < GUID_LENGTH; i++) {
        lower[i] = (char)(text[i] | 0x20);
    }
    *key = hash_bytes(lower, GUID_LENGTH, 0);
    return true;
}

// A .meta file need not be valid YAML, so its line is searched for.
bool unity_read_guid(Input *input, const char *path, uint64_t *key) {
    char head[FILE_START_BYTES + 1];
    input_read_start(input, path, head);
    const char *start = skip_byte_order_mark(head);
    for (const char *at = start; (at = strstr(at, "guid:")); at++) {
        if (at == start || at[-1] == '\n' || at[-1] == '\r') {
            at += strlen("guid:");
            return unity_guid_key(at + strspn(at, " \t\"'"), key);
        }
    }
    return false;
}

// Of two .meta files with one GUID, the one with the higher claim is that which Unity uses. It does
// not import hidden folders, and a file that has been moved may have left its .meta behind.
static int claim_to_guid(const Indexer *indexer, const char *asset) {
    bool is_hidden = strstr(asset, "~/") || strstr(asset, "/.") || asset[0] == '.';
    const char *path = arena_format(indexer->arena, "%s%s", indexer->root, asset);
    return 2 * !is_hidden + (input_status(indexer->input, path).kind != FILE_MISSING);
}

static void index_meta(void *context, const char *path) {
    Indexer *indexer = context;
    uint64_t key = 0;
    indexer->path.length = 0;
    text_put(&indexer->path, indexer->root);
    text_put(&indexer->path, path);
    if (!unity_read_guid(indexer->input, text_string(&indexer->path), &key)) {
        return;
    }
    MapValue *entry = map_insert(&indexer->project->by_guid, key, NULL);
    const char *asset = arena_text(indexer->arena, path, strlen(path) - strlen(".meta"));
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
    project->by_guid.heap = arena->heap;
    Indexer indexer = {
        .input = input, .root = root, .arena = arena, .path.heap = arena->heap, .project = project};
    unity_project_walk(input, root, ".meta", index_meta, &indexer);
    return project;
}

const void *unity_project_compute(const Import *import, const char *root, ParseFunction *compute) {
    FileId folder = input_status(import->input, *root ? root : ".").id;
    ParseRequest request = {.parse = compute,
                            .arguments = root,
                            .variant = hash_bytes(&folder, sizeof folder, 0),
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

const char *unity_project_asset_path(Arena *arena, const char *path) {
    static const char cached[] = "Library/PackageCache/";
    if (strncmp(path, cached, sizeof cached - 1) != 0) {
        return path;
    }
    const char *package = path + sizeof cached - 1;
    return arena_format(arena, "Packages/%.*s%s", (int)strcspn(package, "@/"), package,
                        package + strcspn(package, "/"));
}
