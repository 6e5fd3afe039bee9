// The files that a Unity file may read, from the GUIDs in its text.
#include "base/hash.h"
#include "import/unity/project.h"

enum { LONGEST_LINK = 96 };

// Whether the GUID at this offset is in the link to what an instance is of.
static bool is_source_of_instance(const Source *source, size_t offset) {
    static const char key_end[] = "Prefab:";
    size_t start = offset - MIN(offset, LONGEST_LINK);
    return memmem(source->text + start, offset - start, key_end, sizeof key_end - 1) != NULL;
}

// An asset's .meta file gives its path. The asset itself matters only if it is a prefab or a model,
// or to an asset field.
static void mention_asset(const char *path, bool is_instantiated, Mentions *mentions) {
    Arena *arena = mentions->arena;
    array_push(arena->heap, &mentions->others, arena_format(arena, "%s.meta", path));
    if (file_has_extension(path, ".prefab")) {
        array_push(arena->heap, &mentions->scenes, path);
    } else {
        PathList *list = is_instantiated ? &mentions->others : &mentions->assets;
        array_push(arena->heap, list, path);
    }
}

const char *unity_next_guid(const Source *source, const char *at) {
    static const char key[] = "guid:";
    const char *end = source->text + source->size;
    while ((at = memmem(at, (size_t)(end - at), key, sizeof key - 1))) {
        at += sizeof key - 1;
        at += strspn(at, " \t\r\n\"'");
        if (unity_starts_with_guid(at)) {
            return at;
        }
    }
    return NULL;
}

void unity_find_mentions(const Source *source, const Import *import, Mentions *mentions) {
    Arena *arena = mentions->arena;
    const char *root = unity_project_root_of(import, source->path, arena, &(Diags){.arena = arena});
    const UnityProject *project = root ? unity_project_open(import, root) : NULL;
    Map seen = {.heap = arena->heap};
    mentions->names_by_guid = true;
    for (const char *at = source->text; project && (at = unity_next_guid(source, at));) {
        bool is_instantiated = is_source_of_instance(source, (size_t)(at - source->text));
        bool is_new = false;
        map_insert(&seen, hash_bytes(at, GUID_LENGTH, is_instantiated), &is_new);
        const char *path = is_new ? unity_project_find(project, at) : NULL;
        if (path) {
            mention_asset(arena_format(arena, "%s%s", root, path), is_instantiated, mentions);
        }
    }
    map_clear(&seen);
}
