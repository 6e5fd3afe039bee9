// The index from GUIDs to files, and the cache that lets many bakes share it.
#include "import/unity/project.h"

#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

#include "base/hash.h"
#include "json/number.h"

enum { GUID_LENGTH = 32, META_HEAD_BYTES = 4096 };

struct Project {
    struct Project *next;
    FileId folder;
    Map by_guid; // to paths
};

struct ImportCache {
    Heap *heap;
    pthread_mutex_t lock;
    Project *projects; // each is complete, and never changes
};

typedef struct Indexer {
    ImportCache *cache;
    const char *root;
    FileId folder;
    Arena arena;
    Text path;
    Project *project;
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
static bool read_guid(const char *path, uint64_t *key) {
    char head[META_HEAD_BYTES + 1];
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        return false;
    }
    ssize_t size = read(descriptor, head, META_HEAD_BYTES);
    close(descriptor);
    head[MAX(size, 0)] = '\0';
    const char *start = head + (strncmp(head, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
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
    if (!read_guid(text_string(&indexer->path), &key)) {
        return;
    }
    MapValue *entry = map_insert(&indexer->project->by_guid, key, NULL);
    if (!entry->constant || (is_hidden(entry->constant) && !is_hidden(path))) {
        entry->constant = arena_text(&indexer->arena, path, strlen(path) - strlen(".meta"));
    }
}

static void build_index(void *context) {
    Indexer *indexer = context;
    ImportCache *cache = indexer->cache;
    indexer->project = NEW(&indexer->arena, Project);
    *indexer->project = (Project){cache->projects, indexer->folder, {.heap = cache->heap}};
    project_walk(cache->heap, indexer->root, ".meta", index_meta, indexer);
    cache->projects = indexer->project;
}

const Project *project_open(ImportCache *cache, const char *root) {
    Indexer indexer = {
        cache, root, file_id(*root ? root : "."), {.heap = cache->heap}, {.heap = cache->heap},
        NULL};
    pthread_mutex_lock(&cache->lock);
    indexer.project = cache->projects;
    while (indexer.project && !file_same(indexer.project->folder, indexer.folder)) {
        indexer.project = indexer.project->next;
    }
    // The guard stops a failed allocation from unwinding past the lock.
    bool ready = indexer.project || heap_guard(build_index, &indexer);
    pthread_mutex_unlock(&cache->lock);
    if (!ready) {
        heap_exhausted();
    }
    return indexer.project;
}

const char *project_find(const Project *project, const char *guid) {
    uint64_t key = 0;
    return guid_key(guid, &key) ? map_pointer(&project->by_guid, key) : NULL;
}

const char *project_asset_path(Arena *arena, const char *path) {
    static const char cached[] = "Library/PackageCache/";
    if (strncmp(path, cached, sizeof cached - 1) != 0) {
        return path;
    }
    const char *package = path + sizeof cached - 1;
    return arena_format(arena, "Packages/%.*s%s", (int)strcspn(package, "@/"), package,
                        package + strcspn(package, "/"));
}

ImportCache *import_cache_create(Heap *heap) {
    ImportCache *cache = HEAP_NEW(heap, ImportCache, 1);
    *cache = (ImportCache){heap, PTHREAD_MUTEX_INITIALIZER, NULL};
    return cache;
}
