// Lines of a diff as text or Markdown.
//
// Each line is first put together with the user's text between QUOTE_OPEN and QUOTE_CLOSE. In plain
// text those marks are then dropped. In Markdown they become a code span, the one place where no
// link, mention or tag is recognised.
#ifndef BAKE_REVIEW_DIFF_LINES_H
#define BAKE_REVIEW_DIFF_LINES_H

#include "review/diff/groups.h"
#include "review/diff/render.h"

// Start with lines_start.
typedef struct LineWriter {
    DiffStyle style;
    Text line; // the one that is being put together
    Text out;
    const Sink *sink; // if it is not null, `out` is written to it as it fills
} LineWriter;

LineWriter lines_start(DiffStyle style, Heap *heap);
// Moves `line` to `out` with its quote marks resolved, and adds no line end.
void lines_resolve(LineWriter *writer);
// Ends `line` as an item of a list, `depth` levels in.
void lines_end_item(LineWriter *writer, int depth);
// Writes one heading as an item, with its effects one level further in.
void lines_put_heading(LineWriter *writer, const Heading *heading, int depth);
// Writes causes as items, with their effects one level further in. After `most` lines of causes it
// only says how many are left.
void lines_put_causes(LineWriter *writer, const Causes *causes, size_t most, int depth);
// Writes a diff's notes, and last what was not compared, as lines of their own.
void lines_put_notes(LineWriter *writer, const Phrases *notes, const char *not_compared);

// Appends a number with commas between its thousands.
void put_thousands(Text *text, uint64_t number);

#endif
