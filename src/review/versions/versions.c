#include "review/versions/versions.h"

#include "base/hash.h"
#include "input/disk.h"

// The same file on `side`, if the user has named one in either folder.
static const char *on_side(const Versions *versions, Side side, const char *path, Arena *arena) {
    const char *whole = arena_format(arena, "%s/", file_absolute(arena, path));
    const char *name = NULL;
    // One folder may be inside the other, and then the inner one has the file.
    for (Side owner = OLD; owner <= NEW; owner++) {
        const char *folder = versions->sides[owner].absolute;
        if (strncmp(whole, folder, strlen(folder)) == 0) {
            name = MAX(name ? name : whole, whole + strlen(folder));
        }
    }
    return !name   ? path
           : *name ? versions_path(versions, side, arena_text(arena, name, strlen(name) - 1), arena)
                   : versions->sides[side].root;
}

static void use_own_files(Versions *versions, Side side, Arena *arena) {
    JobOptions *job = &versions->sides[side].job;
    const char **with = NEW_ARRAY(arena, const char *, job->with.count);
    for (size_t i = 0; i < job->with.count; i++) {
        with[i] = on_side(versions, side, job->with.items[i], arena);
    }
    job->with.items = with;
    if (job->import.project) {
        job->import.project = on_side(versions, side, job->import.project, arena);
    }
}

Versions versions_of_folders(const char *const folders[2], const JobOptions *job, Arena *arena) {
    Versions versions = {.current = file_absolute(arena, ".")};
    for (Side side = OLD; side <= NEW; side++) {
        const char *folder = folders[side];
        versions.sides[side] =
            (Version){.root = arena_format(arena, "%s%s", folder,
                                           folder[strlen(folder) - 1] == '/' ? "" : "/"),
                      .absolute = arena_format(arena, "%s/", file_absolute(arena, folder)),
                      .job = *job};
        versions.sides[side].job.files = &disk;
    }
    for (Side side = OLD; side <= NEW; side++) {
        use_own_files(&versions, side, arena);
    }
    return versions;
}

bool versions_of_revisions(const char *range, const JobOptions *job, Arena *arena, Diags *diags,
                           Versions *versions) {
    Repository *repository = repository_open(arena, diags);
    const Revision *ends[2];
    if (!repository || !repository_range(repository, range, ends, diags)) {
        return false;
    }
    *versions = (Versions){.current = repository->current};
    for (Side side = OLD; side <= NEW; side++) {
        versions->sides[side] = (Version){.revision = ends[side],
                                          .root = repository->root,
                                          .absolute = arena_format(arena, "%s/", repository->top),
                                          .job = *job};
        versions->sides[side].job.files = &ends[side]->files;
    }
    return true;
}

// The rest of a path that starts with the side's root. Null for any other path.
static const char *after_root(const Version *version, const char *path) {
    size_t length = strlen(version->root);
    return strncmp(path, version->root, length) == 0 && !file_is_absolute(path + length)
               ? path + length
               : NULL;
}

const char *versions_name(const Versions *versions, Side side, const char *path, Arena *arena) {
    const Version *version = &versions->sides[side];
    const char *rest = after_root(version, path);
    Text whole = {.heap = arena->heap};
    Text name = {.heap = arena->heap};
    file_follow(&whole, rest ? version->absolute : versions->current);
    file_follow(&whole, rest ? rest : path);
    file_add_relative(text_string(&whole), version->absolute, &name);
    text_free(&whole);
    return text_keep(&name, arena);
}

const char *versions_path(const Versions *versions, Side side, const char *name, Arena *arena) {
    return file_beside(arena, versions->sides[side].root, name);
}

static bool contents_differ(const Versions *versions, const char *const paths[2], Heap *heap) {
    FileStatus statuses[2];
    FileData contents[2];
    for (Side side = OLD; side <= NEW; side++) {
        const FileSystem *files = versions->sides[side].job.files;
        files->status(files, paths[side], &statuses[side]);
    }
    if (statuses[OLD].kind != statuses[NEW].kind) {
        return true;
    }
    if (statuses[NEW].kind != FILE_REGULAR || file_same(statuses[OLD].id, statuses[NEW].id)) {
        return false;
    }
    for (Side side = OLD; side <= NEW; side++) {
        const FileSystem *files = versions->sides[side].job.files;
        if (files->read(files, paths[side], (ReadOptions){0}, heap, &contents[side]) != 0) {
            return true; // so that a bake will say why
        }
    }
    return contents[OLD].size != contents[NEW].size ||
           memcmp(contents[OLD].data, contents[NEW].data, contents[NEW].size) != 0;
}

bool file_has_changed(ChangedFiles *changed, Side side, const char *path) {
    const Version *sides = changed->versions->sides;
    if (sides[OLD].revision) {
        const char *was = revision_file_id(sides[OLD].revision, path);
        const char *is = revision_file_id(sides[NEW].revision, path);
        if (was && is) {
            return strcmp(was, is) != 0;
        }
    }
    const char *rest = after_root(&sides[side], path);
    uint64_t key = hash_text(rest ? rest : path, rest != NULL);
    const MapValue *known = map_find(&changed->known, key);
    if (known) {
        return known->index;
    }
    Arena arena = {.heap = heap_create(changed->known.heap)};
    const char *paths[] = {rest ? versions_path(changed->versions, OLD, rest, &arena) : path,
                           rest ? versions_path(changed->versions, NEW, rest, &arena) : path};
    bool differs = contents_differ(changed->versions, paths, arena.heap);
    heap_destroy(arena.heap);
    map_insert(&changed->known, key, NULL)->index = differs;
    return differs;
}
