// Checking a project's .meta files against its assets.
#ifndef BAKE_IMPORT_UNITY_METAS_H
#define BAKE_IMPORT_UNITY_METAS_H

#include "import/unity/project.h"

// Whether findings about the file or folder at `path` are wanted.
typedef bool MetaFilter(void *context, const char *path);

// Reports assets without a .meta file, .meta files without an asset, and GUIDs that two assets
// share. Each diagnostic's subject is the path from the root.
// `project` may be null, and spares reading the files that it has indexed.
void unity_check_metas(Input *input, const UnityProject *project, const char *root,
                       MetaFilter *wanted, void *context, Diags *diags);

#endif
