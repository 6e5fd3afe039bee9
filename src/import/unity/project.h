// A Unity project: where its root is, which files it holds, and which has each GUID.
#ifndef BAKE_IMPORT_UNITY_PROJECT_H
#define BAKE_IMPORT_UNITY_PROJECT_H

#include "import/import.h"

#define GUID_LENGTH 32 // in hexadecimal digits

typedef struct UnityProject UnityProject;

// The root of the project that the file at `path` is in: the one that --project names, or else the
// folder above that has ProjectSettings, or else the outermost whose Assets it is in. Null if there
// is none, and then with a diagnostic if it was named. Every root here is empty or ends in a slash.
const char *unity_project_root_of(const Import *import, const char *path, Arena *arena,
                                  Diags *diags);
// A folder that the user named, as a root. Null after a diagnostic.
const char *unity_project_named_root(Input *input, Arena *arena, const char *folder, Diags *diags);

// `path` is from the root, and lasts for the call.
typedef void UnityFileVisitor(void *context, const char *path);
// Visits the files with this ending in byte order, folder by folder. It passes over .git, Temp and
// all of Library but PackageCache.
void unity_project_walk(Input *input, const char *root, const char *ending, UnityFileVisitor *visit,
                        void *context);

// Reads a file's text for the length of the call, without making it an input. A file that cannot
// be read is passed over.
void unity_skim_file(Input *input, const char *path,
                     void (*visit)(void *context, const Source *source), void *context);

// The result of `compute`, whose argument is the root, once for all the jobs that share an input
// cache.
const void *unity_project_compute(const Import *import, const char *root, ParseFunction *compute);
// Whether the text starts with exactly as many hexadecimal digits as a GUID has.
bool unity_starts_with_guid(const char *text);
// A key that stands for a GUID in either letter case. False if the text does not start with one.
bool unity_guid_key(const char *text, uint64_t *key);
// The GUID that the text starts with, in lower case. Null if it starts with none.
const Str *unity_guid_intern(const char *text, Interner *interner);
// Reads the GUID of a .meta file. False if it has none.
bool unity_read_guid(Input *input, const char *path, char guid[GUID_LENGTH + 1]);
// The next GUID that the text has from `at` on. Null if there is none.
const char *unity_next_guid(const Source *source, const char *at);

// Indexes the .meta files, through unity_project_compute.
const UnityProject *unity_project_open(const Import *import, const char *root);
// The file with this GUID, from the root. Null if there is none.
const char *unity_project_find(const UnityProject *project, const char *guid);
// The key of the GUID in a .meta file, whose path is from the root. It reads the file only if the
// index, which may be null, has not. False if it has no GUID.
bool unity_project_guid_key(const UnityProject *project, Input *input, const char *root,
                            const char *meta, Arena *arena, uint64_t *key);
// Whether another of the project's scripts has the same file name as this one.
bool unity_project_has_namesake(const UnityProject *project, const char *script);
// Whether the file is in a folder that Unity does not import, such as `Samples~`.
bool unity_path_is_hidden(const char *path);
// What Unity calls a file: one in the package cache is Packages/NAME/..., whatever its version.
const char *unity_project_asset_path(Arena *arena, const char *path);

#endif
