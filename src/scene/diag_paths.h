// An object's path is not known while it is being read or expanded: its name, or its parent's, may
// come later. So each diagnostic notes its node, and paths are filled in at the end.
#ifndef BAKE_SCENE_DIAG_PATHS_H
#define BAKE_SCENE_DIAG_PATHS_H

#include "scene/library.h"

// One diagnostic about a node.
typedef struct NodeDiag {
    size_t diag;      // an index into Diags.list
    uint32_t earlier; // the index in NodeDiags.all of the one before it on the same node, or NONE
} NodeDiag;

// Which diagnostics are about which nodes. Start with `(NodeDiags){.last_by_node.heap = heap}`.
typedef struct Blames {
    Map last_by_node; // from a node's address to an index in `all`
    ARRAY(NodeDiag) all;
} Blames;

// Notes that the diagnostic at this index is about a node as it was written.
void blame_add(Blames *node_diags, size_t diag, const Node *node);
// Gives a path to each noted diagnostic whose node is in the document. A diagnostic inside an
// override gets the path of the instance. `library` supplies the names of instances that have none
// of their own, and may be null.
void blame_give_paths(const Blames *node_diags, const Document *document, const Library *library,
                      Interner *interner, Diags *diags);

#endif
