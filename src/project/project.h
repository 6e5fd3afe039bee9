// The project file, bake.json: finding it, and what it says of where other files are.
#ifndef BAKE_PROJECT_PROJECT_H
#define BAKE_PROJECT_PROJECT_H

#include "import/loader.h"

typedef struct ProjectSearch {
    const char *beside; // the search starts in this file's folder; "" for the current one
    const char *named;  // the folder of --project; may be null
    bool skip;          // --no-project
} ProjectSearch;

// The folders are prefixes: empty, or ending in a slash.
typedef struct Project {
    const char *path;         // of the project file; null if there is none
    const Document *document; // null if there is none, or if it is `broken`
    bool broken;              // there has been an error
    const char *folder;       // with no project, that of the search's start
    const char *assets_folder;
    const char *baseline; // may be null
    Value scenes; // a list of patterns, from `folder`; it has no place if the file gives none
} Project;

// Only finds the file. Null if there is none, or after a diagnostic.
const char *project_locate(ProjectSearch search, Input *input, Worker *worker);
// Finds and reads it. The result is in the worker's arena.
Project project_read(ProjectSearch search, Input *input, Loader loader, Worker *worker);

#endif
