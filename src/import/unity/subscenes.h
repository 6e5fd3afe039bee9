// Which of a project's files Unity bakes: its SubScenes, and the prefabs that those use.
#ifndef BAKE_IMPORT_UNITY_SUBSCENES_H
#define BAKE_IMPORT_UNITY_SUBSCENES_H

#include "import/import.h"

// Whether the project has SubScenes, and the file is no part of any. The project is searched once
// for all the jobs that share an input cache.
bool subscenes_leave_out(const Import *import, const char *root, const Source *file);

#endif
