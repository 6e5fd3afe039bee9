// A revision as a file system.
#include <errno.h>
#include <stdio.h>

#include "git/repository.h"
#include "input/decode.h"
#include "input/disk.h"
#include "json/number.h"

enum { MOST_LINKS = 40, LFS_ID_LENGTH = 64, LARGEST_LFS_POINTER = 1024 };

// Where a path leads.
typedef struct Location {
    char path[OS_PATH_SIZE]; // absolute, with no links and no slash at its end
    size_t length;
    const TreeEntry *entry; // null if it is outside the repository
} Location;

static const Revision *revision_of(const FileSystem *files) {
    return files->context;
}

// Whether the disk, and not the revision, says what is there.
static bool is_left_to_disk(const Location *at) {
    return !at->entry || at->entry->kind >= ENTRY_EDITED;
}

// The top of a disk needs its slash.
static const char *disk_path(Location *at) {
    if (at->length == os_volume_length(at->path)) {
        memcpy(at->path + at->length, "/", 2);
    }
    return at->path;
}

// Sets `entry` for the path: its own, or that of a folder above it that is left to the disk. False
// if the path is in the repository and the revision does not have it.
static bool find_entry(const Revision *revision, Location *at) {
    const char *top = revision->repository->top;
    size_t top_length = strlen(top);
    at->entry = NULL;
    if (strncmp(at->path, top, top_length) != 0 ||
        (at->path[top_length] && at->path[top_length] != '/')) {
        return true;
    }
    const char *inside = at->path + top_length + (at->path[top_length] == '/');
    if (strcmp(inside, ".git") == 0) { // it marks the top of the repository in every revision
        return true;
    }
    size_t whole = strlen(inside);
    size_t length = whole;
    while (!(at->entry = file_tree_find(&revision->tree, inside, length))) {
        while (--length && inside[length] != '/') {
        }
    }
    return length == whole || is_left_to_disk(at);
}

static bool read_link(const Revision *revision, const Location *at, char target[OS_PATH_SIZE]) {
    if (!at->entry || is_left_to_disk(at)) {
        return os_read_link(at->path, target);
    }
    if (at->entry->kind != ENTRY_LINK) {
        return false;
    }
    size_t size = OS_PATH_SIZE - 1;
    object_read_start(revision->repository->objects, at->entry->id, target, &size);
    target[size] = '\0';
    return true;
}

static void cut_to(Location *at, size_t length) {
    at->path[at->length = length] = '\0';
}

// Where names ignore case or have short forms, the repository's top has many spellings.
static void respell_if_top(const Revision *revision, Location *at) {
    const Repository *repository = revision->repository;
    FileStatus status;
    if (os_status(at->path, &status) == 0 && file_same(status.id, repository->top_id)) {
        at->length = (size_t)(stpcpy(at->path, repository->top) - at->path);
    }
}

// Follows `path` from `at`, as the system would.
static int follow(const Revision *revision, const char *path, Location *at, int *links_left) {
    size_t volume = MIN(os_volume_length(path), sizeof at->path - 2);
    memcpy(at->path, path, volume);
    cut_to(at, volume ? volume : at->length);
    path += volume;
    volume = os_volume_length(at->path);
    cut_to(at, *path == '/' ? volume : at->length);
    for (size_t length = 0; *(path += strspn(path, "/")); path += length) {
        length = strcspn(path, "/");
        size_t folder_length = at->length;
        if (length <= 2 && strncmp(path, "..", length) == 0) {
            cut_to(at, length == 2 && at->length > volume
                           ? (size_t)(strrchr(at->path, '/') - at->path)
                           : at->length);
            continue;
        }
        if (at->length + 1 + length >= sizeof at->path) {
            return ENAMETOOLONG;
        }
        at->path[at->length] = '/';
        memcpy(at->path + at->length + 1, path, length);
        cut_to(at, at->length + 1 + length);
        if (!find_entry(revision, at)) {
            return ENOENT;
        }
        char target[OS_PATH_SIZE];
        if (read_link(revision, at, target)) {
            cut_to(at, folder_length);
            int error = (*links_left)-- ? follow(revision, target, at, links_left) : ELOOP;
            if (error) {
                return error;
            }
            volume = os_volume_length(at->path);
        } else if (!at->entry) {
            respell_if_top(revision, at);
        }
    }
    return 0;
}

// The current folder need not be in the revision, as long as the path leads back into it.
static int locate(const Revision *revision, const char *path, Location *at) {
    at->length = strlen(revision->repository->current);
    memcpy(at->path, revision->repository->current, at->length);
    int error = *path ? follow(revision, path, at, &(int){MOST_LINKS}) : ENOENT;
    return error ? error : find_entry(revision, at) ? 0 : ENOENT;
}

const char *revision_file_id(const Revision *revision, const char *path) {
    Location at;
    return locate(revision, path, &at) == 0 && at.entry && at.entry->kind == ENTRY_FILE
               ? at.entry->id
               : NULL;
}

static FileStatus status_of_entry(const Revision *revision, const TreeEntry *entry) {
    return (FileStatus){
        .kind = entry->kind == ENTRY_FOLDER ? FILE_FOLDER : FILE_REGULAR,
        .id = {(uintptr_t)revision, (uint64_t)(entry - revision->tree.entries.items) + 1}};
}

static int status_in_revision(const FileSystem *files, const char *path, FileStatus *status) {
    Location at;
    int error = locate(revision_of(files), path, &at);
    if (!error && is_left_to_disk(&at)) {
        return os_status(disk_path(&at), status);
    }
    *status = error ? (FileStatus){0} : status_of_entry(revision_of(files), at.entry);
    return error;
}

// Where the local store would have the content that a Git LFS pointer stands for. False if the
// text is no pointer.
static bool lfs_content_path(const Revision *revision, const char *text, size_t size,
                             char path[OS_PATH_SIZE]) {
    static const char key[] = "\noid sha256:";
    const char *id = size < LARGEST_LFS_POINTER && is_lfs_pointer(text) ? strstr(text, key) : NULL;
    id = id ? id + sizeof key - 1 : "";
    return strspn(id, HEX_DIGITS) == LFS_ID_LENGTH &&
           snprintf(path, OS_PATH_SIZE, "%s/%.2s/%.2s/%.64s", revision->repository->lfs_store, id,
                    id + 2, id) < OS_PATH_SIZE;
}

static int read_from_revision(const FileSystem *files, const char *path, ReadOptions options,
                              Heap *heap, FileData *file) {
    const Revision *revision = revision_of(files);
    Location at;
    int error = locate(revision, path, &at);
    if (error || !at.entry) {
        return error ? error : disk_read(heap, disk_path(&at), options, file);
    }
    if (at.entry->kind == ENTRY_FOLDER) {
        return EISDIR;
    }
    // The disk is far quicker than git, and a partial clone need not fetch what is there.
    options.never_map = true;
    error = is_left_to_disk(&at) || at.entry->is_on_disk
                ? disk_read(heap, at.path, options, file)
                : object_read(revision->repository->objects, at.entry->id, options.max_size, heap,
                              file);
    FileStatus status = is_left_to_disk(&at) ? file->status : status_of_entry(revision, at.entry);
    FileData content;
    if (!error && lfs_content_path(revision, file->data, file->size, at.path) &&
        disk_read(heap, at.path, options, &content) == 0) {
        *file = content;
    }
    file->status = status;
    return error;
}

static int read_start_from_revision(const FileSystem *files, const char *path, char *buffer,
                                    size_t *size) {
    const Revision *revision = revision_of(files);
    Location at;
    size_t wanted = *size;
    int error = locate(revision, path, &at);
    if (error || (at.entry && at.entry->kind == ENTRY_FOLDER)) {
        *size = 0;
        return error ? error : EISDIR;
    }
    error = is_left_to_disk(&at) || at.entry->is_on_disk
                ? disk.read_start(&disk, disk_path(&at), buffer, size)
                : object_read_start(revision->repository->objects, at.entry->id, buffer, size);
    if (error || *size == wanted) {
        return error;
    }
    buffer[*size] = '\0';
    if (lfs_content_path(revision, buffer, *size, at.path) &&
        disk.read_start(&disk, at.path, buffer, &wanted) == 0) {
        *size = wanted;
    }
    return 0;
}

static int list_entries(const Revision *revision, const char *path, TreeEntryKind last_listed,
                        Arena *arena, FolderEntries *entries) {
    Location at;
    int error = locate(revision, path, &at);
    if (error || is_left_to_disk(&at)) {
        return error ? error : disk.list(&disk, disk_path(&at), arena, entries);
    }
    if (at.entry->kind != ENTRY_FOLDER) {
        return ENOTDIR;
    }
    const TreeEntry *all = revision->tree.entries.items;
    for (uint32_t i = at.entry->first_child; i != NONE; i = all[i].next_sibling) {
        FileStatus status = status_of_entry(revision, &all[i]);
        if (all[i].kind > last_listed) {
            continue;
        }
        if (all[i].kind >= ENTRY_LINK) {
            status_in_revision(&revision->files,
                               arena_format(arena, "%s/%s", revision->repository->top, all[i].path),
                               &status);
        }
        array_push(arena->heap, entries, (FolderEntry){file_base_name(all[i].path), status.kind});
    }
    return 0;
}

static int list_in_revision(const FileSystem *files, const char *path, Arena *arena,
                            FolderEntries *entries) {
    return list_entries(revision_of(files), path, ENTRY_IGNORED, arena, entries);
}

static int list_own_files(const FileSystem *files, const char *path, Arena *arena,
                          FolderEntries *entries) {
    return list_entries(revision_of(files), path, ENTRY_EDITED, arena, entries);
}

Revision *revision_create(const Repository *repository, FileTree tree) {
    Revision *revision = NEW(repository->arena, Revision);
    FileSystem files = {status_in_revision, read_from_revision, read_start_from_revision,
                        list_in_revision, revision};
    *revision = (Revision){files, files, repository, tree};
    revision->own_files.list = list_own_files;
    return revision;
}
