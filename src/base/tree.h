// A tree of named things in depth-first order, as columns, and the paths that name them.
#ifndef BAKE_BASE_TREE_H
#define BAKE_BASE_TREE_H

#include "base/map.h"
#include "base/str.h"
#include "base/text.h"

#define MAX_TREE_DEPTH 1024
#define MAX_PATH_BYTES 32768

// What a path puts before a name.
typedef enum Mark { MARK_NONE = 0, MARK_PREFAB = '@', MARK_ADDITIONAL = '+' } Mark;

// One step of a path: `+Dust#2`.
typedef struct Label {
    const Str *name;
    uint32_t ordinal; // 1 for the first sibling of this name and mark
    Mark mark;
} Label;

typedef struct Tree {
    uint32_t count;
    uint32_t *parents; // NONE at the top
    uint32_t *ends;    // one past the last descendant
    Label *labels;
} Tree;

// Appends a name with `/`, `#`, `\` and a leading `@`, `+` or `.` escaped.
void path_add_name(Text *text, const char *name, size_t length);
// Whether a path spells it as just its name, and JSON that too.
static inline bool label_is_plain(Label label) {
    return label.name->plain && label.ordinal == 1 && label.mark == MARK_NONE;
}

void path_add_label(Text *text, Label label);
void tree_add_path(const Tree *tree, uint32_t index, Text *text);

// One step of a path as it was written.
typedef struct PathStep {
    enum { STEP_LABEL, STEP_ID, STEP_HERE, STEP_UP } kind;
    Label label; // for an id, only the name
} PathStep;

// Reads the step at `*path`, and moves past it and its slash. False at the end of the path.
bool path_next(const char **path, Interner *interner, Text *scratch, PathStep *step);

// Finds children by label. It indexes a large family when it first looks into it, so it is for one
// thread. Start one with `(ChildFinder){.index.heap = heap}`.
typedef struct ChildFinder {
    Map index;
} ChildFinder;

// A child of `parent`, which is NONE for the top. NONE if there is none.
uint32_t tree_find_child(const Tree *tree, ChildFinder *finder, uint32_t parent, Label label);

// Children are walked with `for (i = tree_first_child(); i < tree_end(); i = tree->ends[i])`.
static inline uint32_t tree_first_child(uint32_t parent) {
    return parent == NONE ? 0 : parent + 1;
}

static inline uint32_t tree_end(const Tree *tree, uint32_t parent) {
    return parent == NONE ? tree->count : tree->ends[parent];
}

// Gives each label its ordinal among the others. `seen` is scratch space.
void labels_number(Label *labels, size_t count, Map *seen);

#endif
