// A tree of named nodes, stored in depth-first order with one array for each property, and the
// paths that name the nodes.
#ifndef BAKE_BASE_TREE_H
#define BAKE_BASE_TREE_H

#include "base/map.h"
#include "base/str.h"
#include "base/text.h"

#define MAX_TREE_DEPTH 1024
#define MAX_PATH_BYTES 32768

// The character that a path puts before the name of a prefab entity or an additional entity.
typedef enum LabelMark { MARK_NONE = 0, MARK_PREFAB = '@', MARK_ADDITIONAL = '+' } LabelMark;

// What tells a node from its siblings. A path spells it as one step, such as `+Dust#2`.
typedef struct Label {
    const Str *name;
    uint32_t ordinal; // 1 for the first sibling of this name and mark
    LabelMark mark;
} Label;

typedef struct Tree {
    uint32_t count;
    uint32_t *parents; // NONE for a top-level node
    uint32_t *ends;    // one past the last descendant
    Label *labels;
} Tree;

// Appends a name with `/`, `#`, `\` and a leading `@`, `+` or `.` escaped.
void path_add_name(Text *text, const char *name, size_t length);

// Whether the label is spelled as its bare name, with no escapes, both in a path and in JSON.
static inline bool label_is_plain(Label label) {
    return label.name->plain && label.ordinal == 1 && label.mark == MARK_NONE;
}

// Appends the mark, the escaped name and, from the second sibling of a name on, `#` and the
// ordinal.
void path_add_label(Text *text, Label label);
// Appends the labels from the top of the tree down to the node, with slashes between them.
void tree_add_path(const Tree *tree, uint32_t index, Text *text);

// One step of a path as it was written.
typedef struct PathStep {
    enum { STEP_LABEL, STEP_ID, STEP_HERE, STEP_UP } kind;
    Label label; // for an id, only the name
} PathStep;

// Reads the step at `*path`, and moves `*path` past the step and its slash. Returns false at the
// end of the path.
bool path_next(const char **path, Interner *interner, Text *scratch, PathStep *step);

// The cache behind tree_find_child, for one tree. A long list of children is indexed when it is
// first searched, so each thread needs its own. Start one with `(ChildFinder){.index.heap = heap}`.
typedef struct ChildFinder {
    Map index;
} ChildFinder;

// The child of `parent` that has this label, or NONE. A `parent` of NONE means the top level.
uint32_t tree_find_child(const Tree *tree, ChildFinder *finder, uint32_t parent, Label label);

// Children are walked with `for (i = tree_first_child(); i < tree_end(); i = tree->ends[i])`.
static inline uint32_t tree_first_child(uint32_t parent) {
    return parent == NONE ? 0 : parent + 1;
}

static inline uint32_t tree_end(const Tree *tree, uint32_t parent) {
    assert(parent == NONE || parent < tree->count);
    return parent == NONE ? tree->count : tree->ends[parent];
}

// Sets the ordinals of a list of siblings, counting those of each name from 1. `seen` is an empty
// map to work in, and is left empty.
void labels_number(Label *labels, size_t count, Map *seen);

#endif
