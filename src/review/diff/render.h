// A diff for people, for a pull request, and for programs.
#ifndef BAKE_REVIEW_DIFF_RENDER_H
#define BAKE_REVIEW_DIFF_RENDER_H

#include "review/diff/diff.h"

typedef struct DiffStyle {
    bool markdown;
    bool all; // else like changes fold into one, and long lists are cut short
} DiffStyle;

// Working memory comes from `heap`.
void diff_write_text(const Diff *diff, DiffStyle style, Heap *heap, Sink sink);
void diff_write_json(const Diff *diff, Heap *heap, Sink sink);
// A heading for one file among several.
void diff_write_title(const char *name, bool markdown, Text *text);

#endif
