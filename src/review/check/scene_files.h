// The files that `bake check` looks at.
#ifndef BAKE_REVIEW_CHECK_SCENE_FILES_H
#define BAKE_REVIEW_CHECK_SCENE_FILES_H

#include "pipeline/job.h"

typedef struct SceneFile {
    const char *path;
    const char *key; // from baseline_file_key
    bool named;      // by the user, not found in a folder
} SceneFile;

typedef ARRAY(SceneFile) SceneFiles;

// Each file once: the operands in their order, and within a folder by name, byte by byte. A folder
// that cannot be read is reported.
SceneFiles scene_files_find(Input *input, Paths operands, Arena *arena, Diags *diags);

#endif
