#include "base/tree.h"

#include <stdlib.h>

#include "base/hash.h"

// Up to this many siblings, comparing them beats hashing them.
enum { FEW_SIBLINGS = 12 };

void path_add_name(Text *text, const char *name, size_t length) {
    char *start = text_room(text, 2 * length);
    char *out = start;
    for (size_t i = 0; i < length; i++) {
        char c = name[i];
        if (c == '/' || c == '#' || c == '\\' || (i == 0 && (c == '@' || c == '+' || c == '.'))) {
            *out++ = '\\';
        }
        *out++ = c;
    }
    text->length += (size_t)(out - start);
}

void path_add_label(Text *text, Label label) {
    if (label.mark != MARK_NONE) {
        text_char(text, (char)label.mark);
    }
    path_add_name(text, label.name->text, label.name->length);
    if (label.ordinal > 1) {
        text_char(text, '#');
        text_unsigned(text, label.ordinal);
    }
}

void tree_add_path(const Tree *tree, uint32_t index, Text *text) {
    if (tree->parents[index] != NONE) {
        tree_add_path(tree, tree->parents[index], text);
        text_char(text, '/');
    }
    path_add_label(text, tree->labels[index]);
}

// `*at` is at a `#`. If the rest of the step is a positive number, returns the number and moves
// `*at` past it. Otherwise returns 0.
static uint32_t read_ordinal(const char **at) {
    assert(**at == '#');
    const char *digits = *at + 1;
    if (*digits < '0' || *digits > '9') { // strtoull would also take a space or a sign
        return 0;
    }
    char *end = NULL;
    unsigned long long ordinal = strtoull(digits, &end, 10);
    if ((*end && *end != '/') || ordinal == 0 || ordinal >= NONE) {
        return 0;
    }
    *at = end;
    return (uint32_t)ordinal;
}

bool path_next(const char **path, Interner *interner, Text *scratch, PathStep *step) {
    const char *at = *path;
    if (!*at) {
        return false;
    }
    *step = (PathStep){.kind = STEP_LABEL, .label.ordinal = 1};
    size_t dots = strspn(at, ".");
    if ((dots == 1 || dots == 2) && (!at[dots] || at[dots] == '/')) {
        step->kind = dots == 1 ? STEP_HERE : STEP_UP;
    } else if (*at == '#') {
        step->kind = STEP_ID;
        at++;
    } else if (*at == MARK_PREFAB || *at == MARK_ADDITIONAL) {
        step->label.mark = (LabelMark)*at++;
    }
    scratch->length = 0;
    while (*at && *at != '/') {
        uint32_t ordinal = *at == '#' && step->kind == STEP_LABEL ? read_ordinal(&at) : 0;
        if (ordinal) {
            step->label.ordinal = ordinal;
            break;
        }
        at += *at == '\\' && at[1];
        text_char(scratch, *at++);
    }
    step->label.name = intern(interner, scratch->data, scratch->length);
    *path = at + (*at == '/');
    return true;
}

static bool same_label(Label a, Label b) {
    return a.name == b.name && a.ordinal == b.ordinal && a.mark == b.mark;
}

// A child's key in ChildFinder.index. After a collision, the caller tries the next `attempt`. The
// top bit keeps these keys apart from the plain indices of parents, which the map also holds.
static uint64_t child_key(uint32_t parent, Label label, uint64_t attempt) {
    uint32_t parts[] = {parent, label.name->id, label.ordinal, (uint32_t)label.mark};
    return hash_bytes(parts, sizeof parts, attempt) | (uint64_t)1 << 63;
}

// Adds the children of `parent` to the index. The top level grows as prefab entities are added, so
// the entry for `parent` itself records where to go on from.
static void index_children(const Tree *tree, ChildFinder *finder, uint32_t parent) {
    uint32_t child = map_index(&finder->index, parent);
    uint32_t end = tree_end(tree, parent);
    for (child = child == NONE ? tree_first_child(parent) : child; child < end;
         child = tree->ends[child]) {
        bool added = false;
        for (uint64_t attempt = 0; !added; attempt++) {
            uint64_t key = child_key(parent, tree->labels[child], attempt);
            MapValue *value = map_insert(&finder->index, key, &added);
            value->index = added ? child : value->index;
        }
    }
    map_insert(&finder->index, parent, NULL)->index = end;
}

uint32_t tree_find_child(const Tree *tree, ChildFinder *finder, uint32_t parent, Label label) {
    uint32_t child = tree_first_child(parent);
    for (int tried = 0; tried < FEW_SIBLINGS; tried++, child = tree->ends[child]) {
        if (child >= tree_end(tree, parent)) {
            return NONE;
        }
        if (same_label(tree->labels[child], label)) {
            return child;
        }
    }
    index_children(tree, finder, parent);
    for (uint64_t attempt = 0;; attempt++) {
        child = map_index(&finder->index, child_key(parent, label, attempt));
        if (child == NONE ||
            (tree->parents[child] == parent && same_label(tree->labels[child], label))) {
            return child;
        }
    }
}

void labels_number(Label *labels, size_t count, Map *seen) {
    if (count <= FEW_SIBLINGS) {
        for (size_t i = 0; i < count; i++) {
            labels[i].ordinal = 1;
            for (size_t earlier = 0; earlier < i; earlier++) {
                labels[i].ordinal += labels[earlier].name == labels[i].name;
            }
        }
        return;
    }
    map_reserve(seen, MIN(count, 4096));
    for (size_t i = 0; i < count; i++) {
        labels[i].ordinal = (uint32_t)++map_insert(seen, labels[i].name->id, NULL)->index;
    }
    map_clear(seen);
}
