#include "import/unity/packages.h"

#include "base/hash.h"
#include "import/unity/project.h"
#include "input/folders.h"
#include "json/tree.h"

const char *const profile_names[] = {"unity-graphics", "unity-physics", "unity-netcode",
                                     "unity-character-controller", NULL};
static_assert(COUNT_OF(profile_names) == PROFILE_COUNT + 1, "a name for each Profile");

// Each of these needs Entities, and `profiles` has those that it is or needs. A manifest lists only
// what a project asked for, and the packages that would say more are seldom at hand.
static const struct {
    const char *name;
    unsigned profiles;
} entities_packages[] = {
    {"com.unity.entities", 0},
    {"com.unity.entities.graphics", 1U << PROFILE_GRAPHICS},
    {"com.unity.physics", 1U << PROFILE_PHYSICS},
    {"com.havok.physics", 1U << PROFILE_PHYSICS},
    {"com.unity.netcode", 1U << PROFILE_NETCODE},
    {"com.unity.charactercontroller", 1U << PROFILE_CHARACTER_CONTROLLER | 1U << PROFILE_PHYSICS},
    {"com.unity.feature.ecs", 1U << PROFILE_GRAPHICS | 1U << PROFILE_PHYSICS},
};

typedef struct Package {
    const cJSON *dependencies; // may be null
    bool is_checked;
} Package;

typedef struct PackageSearch {
    Input *input;
    const char *root;
    Arena arena;
    Map by_name;
} PackageSearch;

// Null if the file is not there, or is not JSON.
static const cJSON *read_json(PackageSearch *search, const char *folder, const char *name) {
    const char *path = arena_format(&search->arena, "%s%s", folder, name);
    Source *source = input_status(search->input, path).kind == FILE_REGULAR
                         ? input_try_open(search->input, path)
                         : NULL;
    bool is_text = source && (source->text || input_decode(source, search->input->sources->heap,
                                                           &(Diags){.arena = &search->arena}));
    return is_text ? json_parse(search->arena.heap, source->text, source->size) : NULL;
}

// `name` serves if the package does not give its own.
static void add_package(PackageSearch *search, const char *folder, const char *name) {
    const cJSON *own = read_json(search, folder, "package.json");
    const char *given = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(own, "name"));
    Package *package = NEW(&search->arena, Package);
    package->dependencies = cJSON_GetObjectItemCaseSensitive(own, "dependencies");
    map_insert(&search->by_name, hash_text(given ? given : name, 0), NULL)->pointer = package;
}

// A folder in the cache is called NAME@VERSION.
static void add_packages_in(PackageSearch *search, const char *folder) {
    Arena *arena = &search->arena;
    const char *path = arena_format(arena, "%s%s", search->root, folder);
    FolderEntries entries;
    input_list(search->input, path, "package.json", arena, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        if (entries.items[i].kind == FILE_FOLDER) {
            add_package(search, arena_format(arena, "%s/%s/", path, name),
                        arena_text(arena, name, strcspn(name, "@")));
        }
    }
}

// A "file:" package is at hand only if the index of GUIDs has its files, so only under the root.
static void add_local_package(PackageSearch *search, const cJSON *dependency) {
    static const char prefix[] = "file:";
    Arena *arena = &search->arena;
    const char *version = cJSON_GetStringValue(dependency);
    if (!version || strncmp(version, prefix, strlen(prefix)) != 0) {
        return;
    }
    const char *folder = file_beside(arena, arena_format(arena, "%sPackages/", search->root),
                                     arena_format(arena, "%s/", version + strlen(prefix)));
    if (strncmp(
            path_from_folder(search->root, arena_format(arena, "%spackage.json", folder), arena),
            "../", 3) != 0 &&
        input_status_in(search->input, folder, "package.json", arena).kind == FILE_REGULAR) {
        add_package(search, folder, dependency->string);
    }
}

// An index into entities_packages, or NONE.
static uint32_t find_entities_package(const char *name) {
    for (uint32_t i = 0; i < COUNT_OF(entities_packages); i++) {
        if (keyword_is(name, strcspn(name, "@/"), entities_packages[i].name)) {
            return i;
        }
    }
    return NONE;
}

bool unity_package_is_modelled(const char *name) {
    return find_entities_package(name) != NONE;
}

static void note_profiles(UnityPackages *packages, const char *name) {
    uint32_t known = find_entities_package(name);
    for (Profile profile = 0; known != NONE && profile < PROFILE_COUNT; profile++) {
        packages->has_entities = true;
        packages->has_profile[profile] |= entities_packages[known].profiles >> profile & 1;
    }
}

// Goes through the packages that the manifest needs, and those that they need.
static void follow_dependencies(PackageSearch *search, const cJSON *dependencies,
                                UnityPackages *packages, Arena *arena) {
    static const char module[] = "com.unity.modules."; // part of the editor
    ARRAY(const cJSON *) pending = {0};
    array_push(search->arena.heap, &pending, dependencies);
    for (size_t i = 0; i < pending.count; i++) {
        for (const cJSON *needed = cJSON_IsObject(pending.items[i]) ? pending.items[i]->child
                                                                    : NULL;
             needed; needed = needed->next) {
            Package *package = map_pointer(&search->by_name, hash_text(needed->string, 0));
            if (!package && strncmp(needed->string, module, strlen(module)) != 0) {
                array_push(arena->heap, &packages->absent, arena_string(arena, needed->string));
            }
            note_profiles(packages, needed->string);
            if (package && !package->is_checked) {
                package->is_checked = true;
                array_push(search->arena.heap, &pending, package->dependencies);
            }
        }
    }
}

static const void *find_packages(Source *no_source, Input *input, const Workers *workers,
                                 const void *root) {
    (void)no_source;
    Heap *heap = heap_create(workers->heap);
    PackageSearch search = {input, root, {.heap = heap}, {.heap = heap}};
    Arena *arena = workers_main(workers).arena;
    UnityPackages *packages = NEW(arena, UnityPackages);
    const cJSON *dependencies =
        cJSON_GetObjectItemCaseSensitive(read_json(&search, root, UNITY_MANIFEST), "dependencies");
    if (cJSON_IsObject(dependencies)) {
        add_packages_in(&search, "Library/PackageCache");
        add_packages_in(&search, "Packages");
        // A package in the folder Packages needs no line in the manifest.
        for (size_t i = 0; i < COUNT_OF(entities_packages); i++) {
            if (map_find(&search.by_name, hash_text(entities_packages[i].name, 0))) {
                note_profiles(packages, entities_packages[i].name);
            }
        }
        for (const cJSON *needed = dependencies->child; needed; needed = needed->next) {
            add_local_package(&search, needed);
        }
        follow_dependencies(&search, dependencies, packages, arena);
        packages->state = packages->absent.count ? PACKAGES_ABSENT : PACKAGES_AT_HAND;
    }
    heap_destroy(heap);
    return packages;
}

const UnityPackages *unity_packages_find(const Import *import, const char *root) {
    return unity_project_compute(import, root, find_packages);
}

void unity_packages_add_locked(const Import *import, const char *root, UnityPackages *packages) {
    if (packages->state == PACKAGES_UNLISTED) {
        return;
    }
    Heap *heap = heap_create(import->workers->heap);
    PackageSearch search = {import->input, root, {.heap = heap}, {.heap = heap}};
    const cJSON *locked = cJSON_GetObjectItemCaseSensitive(
        read_json(&search, root, "Packages/packages-lock.json"), "dependencies");
    for (const cJSON *one = cJSON_IsObject(locked) ? locked->child : NULL; one; one = one->next) {
        note_profiles(packages, one->string);
    }
    heap_destroy(heap);
}

bool unity_guid_needs_no_file(const char *guid) {
    static const char *const known[] = {
        SUBSCENE_GUID, STATIC_OPTIMIZE_GUID, BAKING_ONLY_GUID, LINKED_GROUP_GUID,
        SCENE_SECTION_GUID,
        // Libraries that were part of the editor before they were packages.
        "f70555f144d8491a825f0804e09c671c", // UI
        "f5f67c52d1564df4a8936ccd202a3bd8", // UI
        "6a10b2909283487f913b00d94cd3faf5", // Timeline
        "870353891bb340e2b2a9c8707e7419ba", // Networking
        NULL};
    // The editor's own resources have GUIDs that start with sixteen zeros.
    return strspn(guid, "0") >= GUID_LENGTH / 2 || keyword_find(guid, strlen(guid), known) != NONE;
}
