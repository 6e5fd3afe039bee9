// What the files that write the page's data share.
#ifndef BAKE_REVIEW_VIEW_VIEW_H
#define BAKE_REVIEW_VIEW_VIEW_H

#include "bakers/components.h"
#include "review/view/page.h"

// Browsers cannot hold a longer string than about this.
#define MAX_DATA_BYTES ((size_t)500 << 20)

// Whom and when a diagnostic is about. Each may be NONE.
typedef struct Blame {
    uint32_t object, tick;
} Blame;

struct View {
    Job *job;
    Heap *heap;
    Text members; // of the data, each with a comma after it
    Text draft;   // a JSON value on its way to being shared
    Text words;   // a string on its way to being JSON
    Text shared;  // JSON values, each once
    ARRAY(size_t) shared_starts;
    Map shared_by_hash;
    ARRAY(Blame) blames; // by diagnostic
};

// ---- data.c

// Empties `draft` into the shared values, and returns its index there.
uint32_t view_share(View *view);
// The same for `words`, as a JSON string.
uint32_t view_share_words(View *view);
// Adds `"name":[items],` to the data, and frees the items, each of which has a comma after it.
void view_add_column(View *view, const char *name, Text *items);
Blame *view_blame(View *view, size_t diagnostic);

// These append items of a list, each with a comma after it. NONE is -1.
void item_index(Text *text, uint32_t index);
void item_string(Text *text, const char *string);
// Empties the view's `words`.
void item_words(View *view, Text *text);
void item_vector(Text *text, Vec3 vector);
// Three: the file, the line and the column.
void item_place(const View *view, Text *text, Place place);
// Twelve: the centre less `pose`'s origin, and the three half axes.
void item_box(Text *text, const Container *container, const Affine *pose);
// Puts `bracket` in place of the last comma, or after an empty list.
void list_close(Text *text, char bracket);
// The same, for a list that is itself an item.
void item_close(Text *text);

// ---- objects.c, summary.c and diagnostics.c

void view_add_objects(View *view);
// The shared list of the types in these columns.
uint32_t view_share_archetype(View *view, const bake_column *columns, uint32_t count);
void view_add_summary(View *view);
void view_add_diagnostics(View *view);

#endif
