// One scene file as it was read, or as an importer made it: nothing is included or expanded yet.
#ifndef BAKE_SCENE_DOCUMENT_H
#define BAKE_SCENE_DOCUMENT_H

#include "scene/node.h"
#include "threads/workers.h"

#define SCENE_VERSION 1

typedef struct PrefabDefinition {
    const Str *name;
    Place place;
    const Node *root; // with `file` in its extra, its keys go over that file's root
    bool imported;    // an asset: several files may bring the same one, and it may well go unused
} PrefabDefinition;

typedef struct Document {
    const Source *source;
    const Str *name;
    bool has_rules;
    Rules rules;
    const Value *include, *types, *bakers, *systems, *checks; // as written; each may be null
    ARRAY(PrefabDefinition) prefabs;
    const Node *top; // never null: its children are the top-level objects
    Heap *bulk;      // holds the nodes below `top`, if they have a heap of their own
} Document;

// Reads a scene file into the workers' heap, on all threads if it is large. Null if it is not JSON,
// or is too new or too deep. After other errors it is as complete as it can be.
Document *document_read(Source *source, const Workers *workers);
// Writes it as a scene file, which reads back as the same scene.
bool document_write(const Document *document, Heap *heap, Sink sink);

#endif
