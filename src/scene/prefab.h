// Expanding prefab instances.
#ifndef BAKE_SCENE_PREFAB_H
#define BAKE_SCENE_PREFAB_H

#include "scene/diag_paths.h"
#include "scene/properties.h"

#define MAX_PREFAB_NESTING 64

// Expands every prefab of the library and the main document's objects, and returns the node above
// those. Null if the result would pass a limit. An instance that has errors stays a plain object.
// Objects' properties become components on the way.
const Node *prefabs_expand(Library *library, PropertyReader *properties, const Workers *workers);

// The state of prefabs_expand, which prefab_count.c shares with prefab.c.
typedef struct Expander {
    Library *library;
    PropertyReader *properties;
    const Workers *workers;
    Worker main_worker;
    ARRAY(Prefab *) order;      // each after those that it holds
    ARRAY(const Prefab *) open; // those being counted, outermost first
    bool over_limit;
    uint64_t laid_out; // how many objects have been laid out to find the targets of overrides
    Blames blames;
} Expander;

// Notes that the diagnostic last added is about this instance.
static inline void expander_note_instance(Expander *expander, const Node *written) {
    blame_add(&expander->blames, expander->workers->diags->list.count - 1, written);
}

// Finds cycles and unknown prefabs, and counts objects before any is made. Sets `order`.
void prefabs_count(Expander *expander);

#endif
