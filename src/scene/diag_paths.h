// An object's path is not known while it is being read or expanded: its name, or its parent's, may
// come later. So each diagnostic notes its node, and paths are filled in at the end.
#ifndef BAKE_SCENE_DIAG_PATHS_H
#define BAKE_SCENE_DIAG_PATHS_H

#include "scene/library.h"

typedef struct Blame {
    size_t diag;
    uint32_t earlier; // on the same node, or NONE
} Blame;

// Start with `(Blames){.last_by_node.heap = heap}`.
typedef struct Blames {
    Map last_by_node;
    ARRAY(Blame) all;
} Blames;

// Notes that the diagnostic at this index is about a node as it was written.
void blame_add(Blames *blames, size_t diag, const Node *node);
// Gives paths to those whose nodes are in the document. One in an override gets its instance's.
// `library` tells what instances are called, and may be null.
void blame_give_paths(const Blames *blames, const Document *document, const Library *library,
                      Interner *interner, Diags *diags);

#endif
