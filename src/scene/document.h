// One scene file as it was read, or as an importer made it: nothing is included or expanded yet.
#ifndef BAKE_SCENE_DOCUMENT_H
#define BAKE_SCENE_DOCUMENT_H

#include "scene/node.h"
#include "threads/workers.h"

#define SCENE_VERSION 1
#define PROJECT_FILE_NAME "bake.json"
#define PROJECT_FORMAT "bake-project"

typedef struct PrefabDefinition {
    const Str *name;
    Place place;
    // If its NodeExtra has a `file`, this node's keys are laid over the root of that file.
    const Node *root;
    // Made from an asset by an importer. Several files may define the same imported prefab, and it
    // is normal for one to go unused.
    bool imported;
} PrefabDefinition;

// What only a project file has, as written. Each may be null.
typedef struct ProjectKeys {
    const Value *scenes, *assets, *baseline;
} ProjectKeys;

// A Unity file's link to a GUID that no file has, which may be in a package that is not here.
typedef struct UnconfirmedLink {
    const char *guid;
    Diag diag; // what is to be said if it proves to be missing
} UnconfirmedLink;

typedef ARRAY(UnconfirmedLink) UnconfirmedLinks;

typedef struct Document {
    const Source *source;
    const Str *name;
    bool has_rules;
    Rules rules;
    uint32_t edition; // 0 if it gives none
    // As written. Each may be null.
    const Value *include, *types, *bakers, *systems, *checks, *targets, *streaming, *profiles;
    bool is_script;             // it is a .lua file, and has nothing but its source
    bool is_unity;              // it was imported from a Unity file
    const ProjectKeys *project; // null unless it is a project file
    ARRAY(PrefabDefinition) prefabs;
    const Node *top;                 // never null: its children are the top-level objects
    const SavedComponents *settings; // what belongs to no object; as NodeExtra.saved
    const struct Model *model;       // of a glTF file, if meshes are assets
    ARRAY(Value) mesh_names;         // of a glTF file otherwise: the name of each mesh that it uses
    UnconfirmedLinks unconfirmed;
    ARRAY(const Str *) subscenes; // those that a Unity file holds: a path each, or else a GUID
    bool is_outside_subscenes;    // so Unity never bakes it
    Heap *bulk;                   // holds the nodes below `top`, if they have a heap of their own
} Document;

// The top-level keys of a scene file, ending in null.
extern const char *const scene_keys[];

// Reads a scene file into the workers' heap, on all threads if the file is large. Returns null if
// it is not JSON, has too new a version, or nests too deeply. After any other error the document
// holds all that could be read.
Document *document_read(Source *source, const Workers *workers);
// The same for a project file.
Document *document_read_project(Source *source, const Workers *workers);
// Writes the document as a scene file, which reads back as the same scene. Returns false if the
// sink refused a write.
bool document_write(const Document *document, Heap *heap, Sink sink);

#endif
