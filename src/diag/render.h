// Diagnostics as text for people.
#ifndef BAKE_DIAG_RENDER_H
#define BAKE_DIAG_RENDER_H

#include "diag/diag.h"

typedef struct RenderOptions {
    bool colour;
    Severity least; // milder ones are left out
} RenderOptions;

// Appends each with its source line. Repeats of one message fold into the first, with a count.
void diags_render(const Diags *diags, Sources *sources, RenderOptions options, Text *out);
// Appends `file:line:column`, as much of it as the place has, safe for a terminal.
void place_render(Sources *sources, Place place, Text *out);

#endif
