// Finding the revisions that a diff driver's two files came from. Git tells a driver only the ids
// of their contents.
#ifndef BAKE_GIT_HISTORY_H
#define BAKE_GIT_HISTORY_H

#include "git/repository.h"

typedef struct FileVersion {
    // From the top of the repository or, under `git diff --relative`, from a folder in it. It is
    // replaced by the path from the top if that is found.
    const char *path;
    const char *id;           // null if there is no file on this side
    const Revision *revision; // the result; null if none is known to have the file
} FileVersion;

// Sets the `revision` of the old version and of the new one, unless it is set already. Of all the
// revisions that have the same content, it takes those on either side of the edit.
void history_find_versions(Repository *repository, FileVersion versions[2]);

#endif
