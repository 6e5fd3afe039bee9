// The git repository that the current folder is in, and its revisions as file systems. Nothing is
// checked out, and nothing is written.
#ifndef BAKE_GIT_REPOSITORY_H
#define BAKE_GIT_REPOSITORY_H

#include "diag/diag.h"
#include "git/command.h"
#include "git/file_tree.h"
#include "git/objects.h"
#include "input/file_system.h"

typedef struct Repository {
    Arena *arena;
    const char *root; // the way from the current folder to the top: empty, or ending in a slash
    // Absolute, with no links and no slash at the end.
    const char *top, *current;
    FileId top_id;
    const char *lfs_store;
    bool is_shallow, has_working_tree;
    ObjectReader *objects;

    // The index and the working tree are listed while other commands run, and read when first
    // wanted.
    GitCommand *listing, *ignored_listing;
    FileTree index, working, ignored;
} Repository;

// One state of the repository's files. Paths are from the current folder, as on the disk, and those
// that lead out of the repository reach the disk. So do files that git ignores, and submodules.
typedef struct Revision {
    FileSystem files;
    FileSystem own_files; // the same, but its folders list only what is of this revision
    const Repository *repository;
    FileTree tree;
} Revision;

// Null after a diagnostic. The repository and its revisions last as long as the arena's heap.
Repository *repository_open(Arena *arena, Diags *diags);

// `name` is anything that git takes for a commit or a tree. Null after a diagnostic.
const Revision *repository_revision(Repository *repository, const char *name, Diags *diags);
// What is staged. In a bare repository it is empty.
const Revision *repository_index(Repository *repository);

// Gets the two ends of "A", "A..B" or "A...B". False after a diagnostic.
bool repository_range(Repository *repository, const char *range, const Revision *ends[2],
                      Diags *diags);

// ---- revision.c

Revision *revision_create(const Repository *repository, FileTree tree);
// The id of the file's content. Null if there is no such file, or if git has no id for it.
const char *revision_file_id(const Revision *revision, const char *path);

#endif
