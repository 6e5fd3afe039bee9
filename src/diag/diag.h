// Diagnostics as data. Nothing here prints.
#ifndef BAKE_DIAG_DIAG_H
#define BAKE_DIAG_DIAG_H

#include "base/tree.h"
#include "diag/code.h"
#include "diag/source.h"

// The prefab instances through which an object came to be, innermost first.
typedef struct InstanceChain {
    const struct InstanceChain *outer;
    const Str *prefab;
    Place place;
} InstanceChain;

// The object that a diagnostic is about. All zeros is none. A path in a tree is spelled out only
// when wanted, since most repeats are never shown.
typedef struct Subject {
    const Tree *tree;
    uint32_t index;
    const char *path; // used if there is no tree
    const Str *id;
    const InstanceChain *instance_chain;
} Subject;

typedef struct Diag {
    Code code;
    Severity severity;
    // Release 1.0 did not make it, so the edition may lower it.
    bool is_new_finding;
    const char *own_code; // "rule/NAME" or "plugin/NAME"; null for a code of bake's
    // It goes into reports, so it has no file names or line numbers unless it stops the bake.
    // Repeats are those with the same message: leave the subject's path out of it.
    const char *message;
    const char *hint; // what to do about it; may be null
    Place place;
    Place related; // the other half of a clash; may be nowhere
    Subject subject;
} Diag;

// For one thread at a time. Start with `(Diags){.arena = arena}`.
typedef struct Diags {
    Arena *arena;
    ARRAY(Diag) list;
    Subject subject; // given to each one that is added
} Diags;

// The result is for setting the other fields, and lasts until the next is added.
__attribute__((returns_nonnull))
PRINTF_LIKE(4) Diag *diag_add(Diags *diags, Code code, Place place, const char *format, ...);
// Sets the hint of the one last added.
PRINTF_LIKE(2) void diag_hint(Diags *diags, const char *format, ...);
// Moves all of `from` to the end of `to`. The texts stay in the arena that they were made in.
void diags_move(Diags *to, Diags *from);

size_t diags_count(const Diags *diags, Severity severity);
// Whether any from index `first` on is of this kind or a graver one.
bool diags_reach(const Diags *diags, size_t first, CodeKind kind);

const char *diag_code_name(const Diag *diag);
// Appends the subject's path. False if there is none.
bool diag_add_path(const Diag *diag, Text *text);

// Users' text for a message, cut short if it is long: `"%s"` with BRIEF(text).
typedef struct Brief {
    char text[128];
} Brief;
Brief brief(const char *text, size_t length);
#define BRIEF(string) (brief((string)->text, (string)->length).text)
#define BRIEF_TEXT(chars) (brief(chars, strlen(chars)).text)

#endif
