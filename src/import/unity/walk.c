// Finding a project's root and going through its files.
#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "import/unity/project.h"

typedef struct Walk {
    Arena arena;
    Text path; // the root, then the rest
    size_t root_length;
    const char *ending;
    Map visited; // folders, since links can lead in circles
    ProjectVisitor *visit;
    void *context;
} Walk;

typedef struct Entry {
    const char *name;
    bool is_folder;
} Entry;

typedef struct Listing {
    Walk *walk;
    DIR *folder;
    ARRAY(Entry) entries;
    bool has_assets;
} Listing;

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

// It shortens the path where it can, so that files are named as the user would name them.
static const char *folder_above(Arena *arena, const char *folder) {
    const char *longer = arena_format(arena, "%s../", folder);
    size_t length = strlen(folder);
    const char *shorter =
        length > 1 ? file_beside(arena, arena_text(arena, folder, length - 1), "") : longer;
    const char *last = length > 1 ? folder + strlen(shorter) : "./";
    return strcmp(last, "./") == 0 || strcmp(last, "../") == 0 ? longer : shorter;
}

const char *project_find_root(Arena *arena, const char *path) {
    for (const char *folder = file_beside(arena, path, "");; folder = folder_above(arena, folder)) {
        if (is_folder(arena_format(arena, "%sAssets", folder)) ||
            is_folder(arena_format(arena, "%sPackages", folder))) {
            return folder;
        }
        FileId above = file_id(arena_format(arena, "%s..", folder));
        if (!above.inode || file_same(above, file_id(arena_format(arena, "%s.", folder)))) {
            return NULL;
        }
    }
}

const char *project_named_root(Arena *arena, const char *folder, Diags *diags) {
    DIR *opened = opendir(folder);
    if (!opened) {
        diag_add(diags, CODE_CANNOT_READ, (Place){0}, "cannot read the folder %s: %s", folder,
                 strerror(errno));
        return NULL;
    }
    closedir(opened);
    return arena_format(arena, "%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/");
}

static void list_entries(void *context) {
    Listing *listing = context;
    Walk *walk = listing->walk;
    for (const struct dirent *entry; (entry = readdir(listing->folder));) {
        const char *name = entry->d_name;
        bool folder = entry->d_type == DT_DIR;
        bool file = entry->d_type == DT_REG;
        struct stat status;
        if (!folder && !file && fstatat(dirfd(listing->folder), name, &status, 0) == 0) {
            folder = S_ISDIR(status.st_mode);
            file = S_ISREG(status.st_mode);
        }
        bool skipped =
            strcmp(name, ".") == 0 || strcmp(name, "..") == 0 || strcmp(name, ".git") == 0;
        if (folder ? !skipped : file && file_has_extension(name, walk->ending)) {
            listing->has_assets |= folder && strcmp(name, "Assets") == 0;
            array_push(walk->arena.heap, &listing->entries,
                       (Entry){arena_string(&walk->arena, name), folder});
        }
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static Listing list_folder(Walk *walk) {
    const char *path = walk->path.length ? text_string(&walk->path) : ".";
    FileId id = file_id(path);
    Listing listing = {.walk = walk};
    if (map_insert(&walk->visited, hash_bytes(&id, sizeof id, 0), NULL)->index++ == 0) {
        listing.folder = opendir(path);
    }
    if (listing.folder) {
        bool finished = heap_guard(list_entries, &listing);
        closedir(listing.folder);
        if (!finished) {
            heap_exhausted();
        }
    }
    array_sort(&listing.entries, by_name);
    return listing;
}

static void walk_folder(Walk *walk) {
    size_t length = walk->path.length;
    Listing listing = list_folder(walk);
    // Elsewhere, Library and Temp are someone's own folders of assets.
    bool is_project = listing.has_assets || length == walk->root_length;
    for (size_t i = 0; i < listing.entries.count; i++) {
        const Entry *entry = &listing.entries.items[i];
        walk->path.length = length;
        text_put(&walk->path, entry->name);
        if (!entry->is_folder) {
            walk->visit(walk->context, text_string(&walk->path) + walk->root_length);
        } else if (!is_project || strcmp(entry->name, "Temp") != 0) {
            bool is_library = is_project && strcmp(entry->name, "Library") == 0;
            text_put(&walk->path, is_library ? "/PackageCache/" : "/");
            walk_folder(walk);
        }
    }
    heap_free(walk->arena.heap, listing.entries.items);
}

void project_walk(Heap *heap, const char *root, const char *ending, ProjectVisitor *visit,
                  void *context) {
    Heap *scratch = heap_create(heap);
    Walk walk = {{.heap = scratch},
                 {.heap = scratch},
                 strlen(root),
                 ending,
                 {.heap = scratch},
                 visit,
                 context};
    text_put(&walk.path, root);
    walk_folder(&walk);
    heap_destroy(scratch);
}
