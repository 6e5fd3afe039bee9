// The scenes of two versions, and which of them a change may reach. No scene is baked to find out.
#ifndef BAKE_REVIEW_VERSIONS_AFFECTED_H
#define BAKE_REVIEW_VERSIONS_AFFECTED_H

#include "review/versions/versions.h"

typedef struct VersionedScene {
    const char *name;
    bool exists[2];    // as a scene, by Side
    bool named;        // by the user, not found in a folder
    bool affected;     // it has changed, or may read a file that has
    bool is_unfetched; // it is a Git LFS pointer, so there is no telling which prefabs it uses
} VersionedScene;

typedef ARRAY(VersionedScene) VersionedScenes;

// The files that may be scenes, by name: those at or under `paths`. With no paths, they are the
// "scenes" of two revisions' project, or else are looked for in the whole of each version. It
// reports a path that neither version has. The result is in the memory of `own`.
VersionedScenes versions_list_files(const Versions *versions, Paths paths, Job *own);
// Those of them that are scenes, with `affected` set. It uses the threads of `own`. The input
// caches of the versions must be in a round.
VersionedScenes versions_find_scenes(const Versions *versions, Paths paths, Job *own);

#endif
