// The state and the steps of document_read, shared by the files that implement it.
#ifndef BAKE_SCENE_READER_H
#define BAKE_SCENE_READER_H

#include "scene/document.h"
#include "json/scan.h"

// Consecutive sibling objects that another thread has read ahead of the main reader.
typedef struct Run {
    // File offsets: of the first object's "{", and just past the last object's "}".
    uint32_t start, end;
    const Node **nodes;
    uint32_t count;
    uint32_t height; // the greatest among the nodes
} Run;

typedef ARRAY(Run) Runs;

// One thread's cache of the "components" that it has read from one file.
typedef struct ComponentMemo ComponentMemo;
// Returns null if the file is too small for a cache to pay.
ComponentMemo *component_memo_create(const Source *source, Heap *heap);

typedef struct Reader {
    ComponentMemo *memo;
    Scanner scanner;
    Heap *scratch;
    Arena *bulk;                  // holds the nodes of "objects", but not the definitions
    ARRAY(const Node *) siblings; // a stack of the items of every list that is still open
    // The runs that were read ahead, sorted by offset. A reader that is itself reading ahead
    // collects its runs here.
    Runs runs;
    size_t next_run;
    size_t released; // the input up to here has been given back
    size_t first_diag;
    // The object that each diagnostic from `first_diag` on is about, or null.
    ARRAY(const Node *) blamed;
} Reader;

// What an object that is being read stands for. This decides which keys it may have.
typedef enum ObjectRole { ROLE_OBJECT, ROLE_PREFAB, ROLE_OVERRIDE } ObjectRole;

// The keys of an object. They are tried in this order, so the commonest come first.
typedef enum ObjectKey {
    KEY_NAME,
    KEY_POSITION,
    KEY_ROTATION,
    KEY_COMPONENTS,
    KEY_CHILDREN,
    KEY_SCALE,
    KEY_ID,
    KEY_PARENT,
    KEY_PREFAB,
    KEY_USAGE,
    KEY_EULER,
    KEY_MATRIX,
    KEY_STATIC,
    KEY_ACTIVE,
    KEY_SECTION,
    KEY_OVERRIDES,
    KEY_PROPERTIES,
    KEY_FILE, // from here on, for a prefab only
    KEY_EXPORT,
    KEY_UNKNOWN
} ObjectKey;

// The name of each ObjectKey before KEY_FILE, and then a null.
extern const char *const object_keys[];

// Reads one object and its descendants. A top-level object has a `depth` of 1. Returns null, after
// a diagnostic, if the value is not an object or is too deep.
Node *read_node(Reader *reader, ObjectRole role, uint32_t depth);
// Reads the rest of a list of objects, from its first item, as the children of `parent`.
void read_children(Reader *reader, Node *parent, uint32_t depth);
// Reads the value of one key of the pose. `pose_keys` has a bit for each such key that the object
// has had, and gains the bit for this one.
void read_pose(Scanner *scanner, Node *node, ObjectKey key, unsigned *pose_keys);
// Reads the value of "components".
void read_components(Reader *reader, Node *node);

// Notes that every diagnostic that has no object yet is about `node`, which may be null. A reader
// that is reading ahead stops instead.
void reader_blame(Reader *reader, Node *node);

// Calls reader_assign_diags if there are new diagnostics, which is rare.
static inline void blame_new_faults(Reader *reader, Node *node) {
    if (reader->scanner.diags->list.count != reader->first_diag + reader->blamed.count) {
        reader_blame(reader, node);
    }
}

// Gives each diagnostic that was assigned to an object the path of that object.
void reader_add_paths(Reader *reader, const Document *document);

// Reads slices of a large file on all threads. `arenas` has one arena for each thread. Returns no
// runs if the file is small or there is only one thread.
Runs read_ahead(const Source *source, const Workers *workers, Arena *arenas, Heap *scratch);

// Moves each top-level object that has a "parent" under that parent. Returns false, after a
// diagnostic, if that makes the tree too deep.
bool link_flat_objects(Node *top, const Workers *workers, Heap *scratch);

void report_misplaced(Diags *diags, Place place, const char *message, const char *hint);

#endif
