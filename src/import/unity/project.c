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

// False if the text does not start with a GUID.
static bool guid_key(const char *text, uint64_t *key) {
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
static bool read_guid(Input *input, const char *path, uint64_t *key) {
    char head[FILE_START_BYTES + 1];
    input_read_start(input, path, head);
    const char *start = skip_byte_order_mark(head);
    for (const char *at = start; (at = strstr(at, "guid:")); at++) {
        if (at == start || at[-1] == '\n' || at[-1] == '\r') {
            at += strlen("guid:");
            return guid_key(at + strspn(at, " \t\"'"), key);
        }
    }
    return false;
}

// Unity does not import such folders, so a copy of the file elsewhere is the one that it uses.
static bool is_hidden(const char *path) {
    return strstr(path, "~/") || strstr(path, "/.") || path[0] == '.';
}

static void index_meta(void *context, const char *path) {
    Indexer *indexer = context;
    uint64_t key = 0;
    indexer->path.length = 0;
    text_put(&indexer->path, indexer->root);
    text_put(&indexer->path, path);
    if (!read_guid(indexer->input, text_string(&indexer->path), &key)) {
        return;
    }
    MapValue *entry = map_insert(&indexer->project->by_guid, key, NULL);
    if (!entry->constant || (is_hidden(entry->constant) && !is_hidden(path))) {
        entry->constant = arena_text(indexer->arena, path, strlen(path) - strlen(".meta"));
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

const UnityProject *unity_project_open(const Import *import, const char *root) {
    FileId folder = input_status(import->input, *root ? root : ".").id;
    ParseRequest request = {.parse = build_index,
                            .arguments = root,
                            .variant = hash_bytes(&folder, sizeof folder, 0),
                            .reads_other_files = true,
                            .retention = RETAIN_ALWAYS};
    return input_parse(import->input, NULL, &request, import->workers);
}

const char *unity_project_find(const UnityProject *project, const char *guid) {
    uint64_t key = 0;
    return guid_key(guid, &key) ? map_pointer(&project->by_guid, key) : NULL;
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
