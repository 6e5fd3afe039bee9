#include "review/check/survey.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "base/hash.h"
#include "checks/baseline.h"

typedef ARRAY(const char *) Names;

typedef struct Survey {
    Arena *arena;
    Diags *diags;
    Candidates found;
    Map files, folders; // that have been seen
} Survey;

static void add_file(Survey *survey, const char *path, bool named) {
    const char *key = baseline_file_key(survey->arena, path);
    uint64_t hash = hash_text(key, 0);
    uint32_t earlier = map_index(&survey->files, hash);
    if (earlier < survey->found.count && strcmp(survey->found.items[earlier].key, key) == 0) {
        survey->found.items[earlier].named |= named;
        return;
    }
    map_insert(&survey->files, hash, NULL)->index = survey->found.count;
    array_push(survey->arena->heap, &survey->found, (Candidate){path, key, named});
}

static void close_folder(void *folder) {
    closedir(folder);
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static Names list_folder(Survey *survey, const char *path) {
    Names names = {0};
    Heap *open = heap_create(survey->arena->heap);
    DIR *folder = opendir(path);
    int error = folder ? 0 : errno;
    if (folder) {
        heap_defer(open, close_folder, folder);
    }
    while (folder) {
        errno = 0;
        const struct dirent *entry = readdir(folder);
        if (!entry) {
            error = errno;
            break;
        }
        if (entry->d_name[0] != '.') {
            array_push(survey->arena->heap, &names, arena_string(survey->arena, entry->d_name));
        }
    }
    heap_destroy(open);
    if (error) {
        diag_add(survey->diags, CODE_CANNOT_READ, (Place){0}, "cannot read %s: %s", path,
                 strerror(error));
    }
    array_sort(&names, by_bytes);
    return names;
}

// What a package manager or the Unity editor has put there is not the team's content.
static bool is_generated(Survey *survey, const char *folder) {
    const char *name = file_base_name(folder);
    return strcmp(name, "node_modules") == 0 ||
           ((strcmp(name, "Library") == 0 || strcmp(name, "Temp") == 0) &&
            file_id(file_beside(survey->arena, folder, "ProjectSettings")).inode != 0);
}

static void add_folder(Survey *survey, const char *path) {
    FileId id = file_id(path);
    if (map_insert(&survey->folders, hash_bytes(&id, sizeof id, 0), NULL)->index++) {
        return;
    }
    Names names = list_folder(survey, path);
    const char *prefix = strcmp(path, ".") == 0 ? "" : path;
    const char *slash = prefix[0] && prefix[strlen(prefix) - 1] != '/' ? "/" : "";
    for (size_t i = 0; i < names.count; i++) {
        const char *inner = arena_format(survey->arena, "%s%s%s", prefix, slash, names.items[i]);
        bool wanted = import_format(inner) != FORMAT_SCENE || file_has_extension(inner, ".json");
        struct stat status;
        bool exists = stat(inner, &status) == 0;
        if (exists && S_ISDIR(status.st_mode) && !is_generated(survey, inner)) {
            add_folder(survey, inner);
        } else if (wanted && (!exists || S_ISREG(status.st_mode))) { // a dead link will be reported
            add_file(survey, inner, false);
        }
    }
    heap_free(survey->arena->heap, (void *)names.items);
}

Candidates survey(Paths operands, Arena *arena, Diags *diags) {
    Survey survey = {arena, diags, {0}, {.heap = arena->heap}, {.heap = arena->heap}};
    for (size_t i = 0; i < operands.count; i++) {
        const char *path = operands.items[i];
        struct stat status;
        if (strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
            add_folder(&survey, path);
        } else {
            add_file(&survey, path, true);
        }
    }
    return survey.found;
}
