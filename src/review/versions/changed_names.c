#include "review/versions/changed_names.h"

#include "base/hash.h"

static bool has_any_extension(const char *name, size_t length, const char *const *extensions) {
    size_t dot = length;
    while (dot > 0 && name[--dot] != '.') {
    }
    return keyword_find(name + dot, length - dot, extensions) != NONE;
}

static void add_name(ChangedNames *names, const char *path) {
    static const char *const model_parts[] = {".bin",  ".png",  ".jpg", ".jpeg",
                                              ".ktx2", ".webp", ".dds", NULL};
    const char *name = file_base_name(path);
    size_t length = strlen(name);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        names->is_unknown |= *at < ' ' || *at > '~' || *at == '"'; // JSON may have an escape for it
    }
    names->has_model_part |= has_any_extension(name, length, model_parts);
    names->ends_name[(unsigned char)name[length - 1]] = true;
    map_insert(&names->hashes, hash_bytes(name, length, 0), NULL);
}

static void add_side(ChangedNames *names, ChangedFiles *changed, Side side, Arena *arena) {
    const FileTree *own = &changed->versions->sides[side].revision->tree;
    const FileTree *other = &changed->versions->sides[!side].revision->tree;
    for (const TreeEntry *entry = own->entries.items;
         entry < own->entries.items + own->entries.count; entry++) {
        if (entry->kind == ENTRY_FOLDER || entry->kind > ENTRY_EDITED) {
            continue;
        }
        const TreeEntry *same = file_tree_find(other, entry->path, strlen(entry->path));
        bool differs = !same || !same->id || !entry->id || strcmp(same->id, entry->id) != 0;
        bool is_link = entry->kind == ENTRY_LINK;
        names->is_unknown |= differs && is_link; // it may lead to a folder
        if (differs || (is_link && file_has_changed(changed, side,
                                                    versions_path(changed->versions, side,
                                                                  entry->path, arena)))) {
            add_name(names, entry->path);
        }
    }
}

ChangedNames *changed_names_find(ChangedFiles *changed, Arena *arena) {
    ChangedNames *names = NEW(arena, ChangedNames);
    names->hashes.heap = arena->heap;
    // To know for two folders, every file in them would have to be read.
    names->is_unknown = !changed->versions->sides[OLD].revision;
    for (Side side = OLD; side <= NEW && !names->is_unknown; side++) {
        add_side(names, changed, side, arena);
    }
    return names;
}

static bool is_changed(const ChangedNames *names, const char *name, size_t length) {
    static const char *const models[] = {".gltf", ".glb", NULL};
    return (names->ends_name[(unsigned char)name[length - 1]] &&
            map_find(&names->hashes, hash_bytes(name, length, 0))) ||
           (names->has_model_part && has_any_extension(name, length, models));
}

// A name starts after a quote or a slash, and ends before a quote or the # of a fragment.
bool changed_names_occur_in(const ChangedNames *names, const Source *source) {
    const char *start = source->text;
    for (const char *at = start; !names->is_unknown && at < source->text + source->size; at++) {
        if ((*at == '"' || *at == '#') && at > start && at - start < OS_PATH_SIZE &&
            is_changed(names, start, (size_t)(at - start))) {
            return true;
        }
        start = *at == '"' || *at == '/' ? at + 1 : start;
    }
    return names->is_unknown;
}
