// Targets: builds of one scene that leave things out, such as a server's.
#ifndef BAKE_PROJECT_TARGETS_H
#define BAKE_PROJECT_TARGETS_H

#include "scene/library.h"

typedef struct Target {
    const Str *name;
    const Document *home;
    const Value *definition;
    Value without, drop;  // lists of components' names
    const Value *include; // as written; may be null
    Map ignored, dropped; // the names of those two lists, by id
} Target;

typedef struct Targets {
    ARRAY(Target) all;    // in the order of declaration
    const Target *chosen; // null without --target
    Map markers;          // the names that any target drops by, which need no baker
    size_t first_added;   // in Library.documents: the first that only `chosen` includes
} Targets;

// Reads the targets of the library's files. If `name` is not null, chooses that one and adds its
// includes to the library. False after a diagnostic, if the bake cannot go on.
bool targets_read(Targets *targets, Library *library, const char *name, Loader loader,
                  Worker *worker);

// `target` may be null in these two.
static inline bool target_ignores(const Target *target, const Str *component) {
    return target && map_find(&target->ignored, component->id);
}

// The name of the component for which the target leaves this object out. Null if it has none.
const Str *target_drops(const Target *target, const Node *node);

#endif
