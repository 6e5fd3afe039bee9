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

// The packages whose bakers bakers/profiles.c models.
typedef enum Profile {
    PROFILE_GRAPHICS,
    PROFILE_PHYSICS,
    PROFILE_NETCODE,
    PROFILE_CHARACTER_CONTROLLER,
    PROFILE_COUNT
} Profile;

// By Profile, and ending in null.
extern const char *const profile_names[];

typedef struct UnityPackages {
    PackageState state;
    PathList absent; // their names
    bool has_entities;
    bool has_profile[PROFILE_COUNT];
} UnityPackages;

// Reads Packages/manifest.json and the packages' own, once for all the jobs that share an input
// cache.
const UnityPackages *unity_packages_find(const Import *import, const char *root);
// Adds the profiles of the packages in the lock file, which also has those that others need.
void unity_packages_add_locked(const Import *import, const char *root, UnityPackages *packages);

// Whether the GUID is of something that comes with the editor, or of one of the Entities package's
// SubScene and marker scripts.
bool unity_guid_needs_no_file(const char *guid);

// Whether the package is Entities, or has a profile. Its name ends at an `@`, a slash or a NUL.
bool unity_package_is_modelled(const char *name);

// The scripts of Entities that the importer knows.
#define SUBSCENE_GUID "45a335734b1572644a6a5d09d87adc65"
#define STATIC_OPTIMIZE_GUID "af892e4287c1f436baf5a5063049521a"
#define BAKING_ONLY_GUID "054d1f64ae2e41abba98a63f7f0e8e4a"
#define LINKED_GROUP_GUID "c16549610bfe4458aa9389201d072bb6"
#define SCENE_SECTION_GUID "6c5b58f8d31375342a221ed113e71008"

#endif
