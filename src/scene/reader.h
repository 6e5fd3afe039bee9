// What the files that read a scene share.
#ifndef BAKE_SCENE_READER_H
#define BAKE_SCENE_READER_H

#include "scene/document.h"
#include "json/scan.h"

// Whole sibling objects that another thread has read ahead.
typedef struct Run {
    uint32_t start, end; // offsets: at the first one's "{", and just past the last one's "}"
    const Node **nodes;
    uint32_t count, height;
} Run;

typedef ARRAY(Run) Runs;

// For one thread and one file. Null if the file is too small to be worth it.
typedef struct ComponentMemo ComponentMemo;
ComponentMemo *component_memo_create(const Source *source, Heap *heap);

typedef struct Reader {
    ComponentMemo *memo;
    Scanner scanner;
    Heap *scratch;
    Arena *bulk;                  // for the objects, as against the definitions
    ARRAY(const Node *) siblings; // of all the lists that are open
    Runs runs;                    // by offset; or, when guessing, those found so far
    size_t next_run;
    size_t released; // the input up to here has been given back
    size_t first_diag;
    ARRAY(const Node *) blamed; // for each diagnostic from `first_diag`: its object, or null
} Reader;

typedef enum Role { ROLE_OBJECT, ROLE_PREFAB, ROLE_OVERRIDE } Role;

// The keys of an object, the commonest first.
typedef enum Key {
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
    KEY_FILE,
    KEY_UNKNOWN
} Key;

// By Key, up to KEY_FILE, and ending in null.
extern const char *const object_keys[];

// Null if the value is not an object.
Node *read_node(Reader *reader, Role role, uint32_t depth);
// Reads the rest of a list of objects, from its first item, as the children of `parent`.
void read_children(Reader *reader, Node *parent, uint32_t depth);
// The value of one key. `pose_keys` has a bit for each Key of the pose that came before.
void read_pose(Scanner *scanner, Node *node, Key key, unsigned *pose_keys);
void read_components(Reader *reader, Node *node);

// Notes that the diagnostics not yet accounted for are about `node`, which may be null.
void reader_blame(Reader *reader, Node *node);

static inline void blame_new_faults(Reader *reader, Node *node) {
    if (reader->scanner.diags->list.count != reader->first_diag + reader->blamed.count) {
        reader_blame(reader, node);
    }
}

// Gives the diagnostics that were blamed on objects their paths.
void reader_add_paths(Reader *reader, const Document *document);

// Reads slices of a large file on all threads, each into its own of `arenas`.
// Empty if it is small or there is one thread.
Runs read_ahead(const Source *source, const Workers *workers, Arena *arenas, Heap *scratch);

// Moves the top-level objects that have a "parent" under it. False if that makes the tree too deep.
bool link_flat_objects(Node *top, const Workers *workers, Heap *scratch);

void report_misplaced(Diags *diags, Place place, const char *message, const char *hint);

#endif
