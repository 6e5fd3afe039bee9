// The two files that git gives to a diff driver, each with the revision that it is to be baked
// from.
#ifndef BAKE_REVIEW_VERSIONS_DRIVER_H
#define BAKE_REVIEW_VERSIONS_DRIVER_H

#include "pipeline/job.h"

typedef struct DriverFile {
    const char *path; // of a copy that git has made, or of the file in the working tree
    const char *id;   // of its content; all zeros, or ".", if git has none

    // These are as git gives them, and are then set to the file's path in the repository and to
    // the files of its revision.
    const char *name;
    const FileSystem *files;
    bool reads_working_tree; // it names other files, and its own revision was not found
} DriverFile;

// The results are in the memory of `own`, which reports nothing.
void driver_find_revisions(DriverFile files[2], Job *own);

#endif
