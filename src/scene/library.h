// A scene with everything that it includes.
#ifndef BAKE_SCENE_LIBRARY_H
#define BAKE_SCENE_LIBRARY_H

#include <stdatomic.h>

#include "scene/document.h"
#include "world/edition.h"

#define MAX_FILE_NESTING 64

// Reads a file of any format. Null after a diagnostic. For one file it gives one document, however
// often and by whatever name it is asked. `named_at` is nowhere for a file on the command line.
typedef struct Loader {
    const Document *(*load)(void *context, const char *path, Place named_at);
    // The index of an included file, or null for none. The function itself may be null.
    const struct LibraryIndex *(*index)(void *context, const Document *included);
    void *context;
} Loader;

// The files that led to one, innermost first.
typedef struct FileChain {
    const struct FileChain *outer;
    const Document *document;
    const Str *name; // as `outer` has it
    bool included;   // by `outer`, not named as a prefab's file
    uint32_t include_depth, prefab_depth;
} FileChain;

typedef struct Prefab {
    PrefabDefinition definition;
    const Document *home; // where it is defined
    const Document *file; // what its "file" names
    uint32_t rank;        // rises in the order of declaration

    // Set by prefabs_expand.
    const Node *root; // null if it has errors
    bool used;
    enum { PREFAB_UNSEEN, PREFAB_OPEN, PREFAB_COUNTED } state;
    uint64_t size;                // before any override removes objects
    ARRAY(struct Prefab *) holds; // one for each instance in it
    uint64_t elements;            // of its long lists, once `has_element_count`
    uint64_t repeated_elements;   // those that repeating a prefab within it adds
    bool has_element_count;
    uint32_t nesting;
    struct PrefabIndex *index; // for finding the targets of overrides
} Prefab;

typedef struct Library {
    const Document *main;
    const Edition *edition;
    bool has_prefab_files;             // some prefab has a "file"
    ARRAY(const Document *) documents; // in the order of declaration
    ARRAY(Prefab *) prefabs;
    Map prefabs_by_name;
    Map visited; // the documents so far, by address, each with the FileChain that first led to it
    uint32_t next_rank;

    // For a library that leaves prefabs out: see library_index.h.
    ARRAY(struct IndexUse) index_uses;
    uint64_t objects_left_out;
    // Null if none were left out. Set, on any thread, if the bake turns out to need one of them, so
    // that its findings are not to be trusted.
    atomic_bool *lacks_prefab;
} Library;

// These two follow includes and prefab files. They return false if a file is missing or unreadable,
// when going on would only report its definitions as unknown.

// Starts with `main`, and then adds each file of `with`.
bool library_gather(Library *library, const Document *main, const Edition *edition,
                    const char *const *with, size_t with_count, Loader loader, Worker *worker);
// Adds the files of an "include" that is written somewhere inside `home`.
bool library_include(Library *library, const Document *home, const Value *include, Loader loader,
                     Worker *worker);

void report_script_as_scene(Place place, Diags *diags);

static inline bool prefab_is_exported(const Prefab *prefab) {
    return node_extra(prefab->definition.root)->exported;
}

static inline const FileChain *library_chain(const Library *library, const Document *document) {
    return map_pointer(&library->visited, (uintptr_t)document);
}

// The library must have no prefab of its name.
void library_add_prefab(Library *library, Prefab *prefab);
// Null if there is none.
Prefab *library_prefab(const Library *library, const Str *name);
// The name of the prefab that is most like `name`. Null if none is near.
const Str *library_nearest_prefab(const Library *library, const Str *name);

#endif
