// Two versions of a project, as two folders or two revisions, and which files differ between them.
#ifndef BAKE_REVIEW_VERSIONS_VERSIONS_H
#define BAKE_REVIEW_VERSIONS_VERSIONS_H

#include "compare/compare.h"
#include "git/repository.h"
#include "pipeline/job.h"

typedef struct Version {
    const Revision *revision; // null for a folder
    const char *root;         // the way to it from the current folder: empty, or ending in a slash
    const char *absolute;     // the same from the top of the disk, ending in a slash
    JobOptions job;           // for a bake from this version's own files
} Version;

// A file's *name* is its path from the root, and is the same in both versions.
typedef struct Versions {
    Version sides[2];
    const char *current;      // the current folder, absolute and with no slash at its end
    bool every_asset_matters; // to a scene that names it, whatever its edition and its fields
} Versions;

// `job` has the user's options. Those that name a file in either folder apply to each side's own.
Versions versions_of_folders(const char *const folders[2], const JobOptions *job, Arena *arena);
// `range` is as repository_range takes it. False after a diagnostic.
bool versions_of_revisions(const char *range, const JobOptions *job, Arena *arena, Diags *diags,
                           Versions *versions);

// `path` is from the current folder, as a job on this side has it.
const char *versions_name(const Versions *versions, Side side, const char *path, Arena *arena);
const char *versions_path(const Versions *versions, Side side, const char *name, Arena *arena);

// Tells which files differ, and remembers. For one thread. Start one with its `versions` and heap.
typedef struct ChangedFiles {
    const Versions *versions;
    Map known;
} ChangedFiles;

// `path` is as a job on `side` has it. A file that only one version has counts as changed.
bool file_has_changed(ChangedFiles *changed, Side side, const char *path);

#endif
