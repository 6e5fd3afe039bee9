// Finding the object that a reference names.
#ifndef BAKE_SCENE_REFERENCE_H
#define BAKE_SCENE_REFERENCE_H

#include "scene/scene.h"

// For one thread.
typedef struct Finder {
    const Scene *scene;
    Interner *interner;
    ChildFinder children;
    Text scratch;
    bool terse; // hints do not search for the nearest match
} Finder;

Finder finder_start(const Scene *scene, Interner *interner, Heap *heap);

typedef struct Found {
    uint32_t object; // NONE if the reference names nothing
    // When the last step names an additional entity of `object`, which only the world can find.
    Label additional;
    // For the diagnostic: the step that failed, what it was looked for in, and where it starts.
    PathStep missing;
    uint32_t within;
    size_t missing_at;
    uint32_t from, start; // the referring object, and the root of a search below one, or NONE
} Found;

// `from` is the referring object, or NONE for one from outside the scene.
Found finder_find(Finder *finder, uint32_t from, const char *reference);
// A path that starts below `root`, as an override's key does.
Found finder_find_below(Finder *finder, uint32_t root, const char *path);
// These give the diagnostic last added a hint with the nearest match.
void finder_hint_below(Finder *finder, const Found *found, const char *path, Diags *diags);
void finder_hint(Finder *finder, const Found *found, const char *reference, Diags *diags);

// The prefab that a reference starts at, or null if it starts at none.
const Str *reference_prefab(Finder *finder, const char *reference);

#endif
