// One scene file as it was read, or as an importer made it: nothing is included or expanded yet.
#ifndef BAKE_SCENE_DOCUMENT_H
#define BAKE_SCENE_DOCUMENT_H

#include "scene/node.h"
#include "threads/workers.h"

#define SCENE_VERSION 1

typedef struct PrefabDefinition {
    const Str *name;
    Place place;
    // If its NodeExtra has a `file`, this node's keys are laid over the root of that file.
    const Node *root;
    // Made from an asset by an importer. Several files may define the same imported prefab, and it
    // is normal for one to go unused.
    bool imported;
} PrefabDefinition;

typedef struct Document {
    const Source *source;
    const Str *name;
    bool has_rules;
    Rules rules;
    const Value *include, *types, *bakers, *systems, *checks; // as written; each may be null
    ARRAY(PrefabDefinition) prefabs;
    const Node *top;                 // never null: its children are the top-level objects
    const SavedComponents *settings; // what belongs to no object; as NodeExtra.saved
    Heap *bulk; // holds the nodes below `top`, if they have a heap of their own
} Document;

// Reads a scene file into the workers' heap, on all threads if the file is large. Returns null if
// it is not JSON, has too new a version, or nests too deeply. After any other error the document
// holds all that could be read.
Document *document_read(Source *source, const Workers *workers);
// Writes the document as a scene file, which reads back as the same scene. Returns false if the
// sink refused a write.
bool document_write(const Document *document, Heap *heap, Sink sink);

#endif
