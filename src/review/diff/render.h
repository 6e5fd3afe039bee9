// Prints a diff: as text for people, as Markdown for a pull request, and as JSON for programs.
#ifndef BAKE_REVIEW_DIFF_RENDER_H
#define BAKE_REVIEW_DIFF_RENDER_H

#include "review/diff/diff.h"

#define NOT_BAKED " (not baked)"
// How many lines of causes one scene or file gets, unless all are asked for.
#define MOST_HEADINGS 50

typedef struct DiffStyle {
    bool markdown;
    bool all; // when false, changes that are alike fold into one, and long lists are cut short
} DiffStyle;

// Working memory comes from `heap`.
void diff_write_text(const Diff *diff, DiffStyle style, Heap *heap, Sink sink);
void diff_write_json(const Diff *diff, Heap *heap, Sink sink);
// Appends the line that says how many changes there are.
void diff_add_totals(const Diff *diff, DiffStyle style, Text *out);
// Appends the heading that introduces one file's diff among several.
void diff_write_title(const char *name, bool markdown, Text *text);

// ---- For the JSON of many scenes

// Appends the members of a diff's object, from "changes" on. `text` is written to `sink` as it
// fills.
void diff_add_json_members(const Diff *diff, Text *text, Sink sink);
// Appends `, "entities": {...}, "blobBytes": {...}`.
void diff_add_json_totals(const uint64_t entities[2], const uint64_t bytes[2], Text *text);
// Appends "notes" and "notCompared", each after a comma, if there is anything in them.
void diff_add_json_notes(const Phrases *notes, const char *not_compared, Text *text);

#endif
