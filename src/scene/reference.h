// Finding the object that a reference names.
#ifndef BAKE_SCENE_REFERENCE_H
#define BAKE_SCENE_REFERENCE_H

#include "scene/scene.h"

// The working state for looking up references in a scene. Each thread needs its own.
typedef struct Finder {
    const Scene *scene;
    Interner *interner;
    ChildFinder children;
    Text scratch;
    bool terse; // when set, hints do not search for the nearest match
} Finder;

Finder finder_start(const Scene *scene, Interner *interner, Heap *heap);

// The object that a reference names, or else what is needed to explain why it names none.
typedef struct Found {
    uint32_t object; // NONE if the reference names nothing
    // Has a name if the last step is an additional entity of `object`. The scene does not know of
    // those, so the caller must look it up in the world.
    Label additional;

    PathStep missing;  // the step that failed
    uint32_t within;   // the object in which that step was looked for; NONE for the top level
    size_t missing_at; // the offset of that step in the reference
    uint32_t from;     // the referring object, or NONE
    uint32_t start;    // the `root` that was given to reference_find_below, or NONE
} Found;

// Looks up a reference. `from` is the object that has it, or NONE if it comes from outside the
// scene.
Found finder_find(Finder *finder, uint32_t from, const char *reference);
// Stands for the file that a reference is written in, the same from one pass of a live bake to the
// next. It is 0 unless the reference is a path from the top, for which alone the file matters.
uint64_t reference_file(const Sources *sources, const char *reference, Place written_at);
// As finder_find, for a path that starts at the top of `file`, which is from reference_file. False
// if `from` is in no instance of that file, or if the file has nothing at the path. What it has
// there may have been removed from the instance, and `found` then says so.
bool finder_find_in_file(Finder *finder, uint32_t from, const char *reference, uint64_t file,
                         Found *found);
// As finder_find, but first as finder_find_in_file if the scene's edition says so.
Found finder_find_written(Finder *finder, uint32_t from, const char *reference, uint64_t file);
// Looks up a path that starts below `root`, as the key of an override does.
Found finder_find_below(Finder *finder, uint32_t root, const char *path);
// After a failed reference_find_below, gives the last diagnostic a hint with the nearest match.
void finder_hint_below(Finder *finder, const Found *found, const char *path, Diags *diags);
// After a failed reference_find, gives the last diagnostic a hint with the nearest match.
void finder_hint(Finder *finder, const Found *found, const char *reference, Diags *diags);

// The name of the prefab that an `@Prefab/...` reference starts at. Null for any other reference.
const Str *reference_prefab(Finder *finder, const char *reference);

#endif
