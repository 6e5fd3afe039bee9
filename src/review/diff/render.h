// Prints a diff: as text for people, as Markdown for a pull request, and as JSON for programs.
#ifndef BAKE_REVIEW_DIFF_RENDER_H
#define BAKE_REVIEW_DIFF_RENDER_H

#include "review/diff/diff.h"

typedef struct DiffStyle {
    bool markdown;
    bool all; // when false, changes that are alike fold into one, and long lists are cut short
} DiffStyle;

// Working memory comes from `heap`.
void diff_write_text(const Diff *diff, DiffStyle style, Heap *heap, Sink sink);
void diff_write_json(const Diff *diff, Heap *heap, Sink sink);
// Appends the heading that introduces one file's diff among several.
void diff_write_title(const char *name, bool markdown, Text *text);

#endif
