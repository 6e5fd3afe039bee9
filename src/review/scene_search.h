// Finding the files in a folder that may be scenes.
#ifndef BAKE_REVIEW_SCENE_SEARCH_H
#define BAKE_REVIEW_SCENE_SEARCH_H

#include "pipeline/job.h"

#define NO_SCENE_HINT "a scene is a .json file with \"objects\", or a glTF or Unity file"

// `named` is true for a file that the user named, and false for one that was found in a folder.
typedef void SceneFileVisitor(void *context, const char *path, bool named);

// Visits the operands in their order, and within a folder by name, byte by byte. The paths are in
// `arena`. A folder that cannot be read is reported.
void scene_search(Input *input, Paths operands, SceneFileVisitor *visit, void *context,
                  Arena *arena, Diags *diags);
// The same for the project's "scenes" or, if it has none, its folder. A file that is listed with no
// wildcard counts as named. A pattern that finds nothing is reported.
void scene_search_project(Input *input, const Project *project, SceneFileVisitor *visit,
                          void *context, Arena *arena, Diags *diags);

#endif
