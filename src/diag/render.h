// Diagnostics as text for people.
#ifndef BAKE_DIAG_RENDER_H
#define BAKE_DIAG_RENDER_H

#include "diag/diag.h"

typedef struct RenderOptions {
    bool colour;
    Severity least; // milder ones are left out
    bool by_file;   // repeats fold only within a file
    // A code, or "all". Its findings do not fold, whatever their severity, and the others are
    // folded but not rendered. May be null.
    const char *show;
} RenderOptions;

enum { REPEATS_PLACED = 3 };

// One message and its repeats.
typedef struct Fold {
    const Diag *first;
    const Diag *repeats[REPEATS_PLACED];
    size_t repeat_count;
} Fold;

typedef ARRAY(Fold) Folds;

Folds diags_fold(const Diags *diags, RenderOptions options, Heap *heap);
// These append the first of a fold with its source line, and then the places of its repeats.
void fold_render_first(const Fold *fold, Sources *sources, RenderOptions options, Text *out);
void fold_render_repeats(const Fold *fold, Sources *sources, RenderOptions options, Text *out);
// Appends each fold whole.
void diags_render(const Diags *diags, Sources *sources, RenderOptions options, Text *out);
// Appends `file:line:column`, as much of it as the place has, safe for a terminal.
void place_render(Sources *sources, Place place, Text *out);

#endif
