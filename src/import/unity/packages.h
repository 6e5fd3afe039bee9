// Whether a project's packages are here. Only then can a GUID that no file has be called missing.
#ifndef BAKE_IMPORT_UNITY_PACKAGES_H
#define BAKE_IMPORT_UNITY_PACKAGES_H

#include "import/import.h"

#define UNITY_MANIFEST "Packages/manifest.json"

typedef enum PackageState {
    PACKAGES_UNLISTED, // there is no manifest that can be read
    PACKAGES_ABSENT,   // the manifest needs at least one whose files are not under the root
    PACKAGES_AT_HAND,
} PackageState;

typedef struct UnityPackages {
    PackageState state;
    PathList absent; // their names
} UnityPackages;

// Reads Packages/manifest.json and the packages' own, once for all the jobs that share an input
// cache.
const UnityPackages *unity_packages_find(const Import *import, const char *root);

// Whether the GUID is of something that comes with the editor, or of one of the Entities package's
// SubScene and marker scripts.
bool unity_guid_needs_no_file(const char *guid);

#define SUBSCENE_GUID "45a335734b1572644a6a5d09d87adc65"

#endif
