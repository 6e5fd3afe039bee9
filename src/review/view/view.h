// The state and the helpers of the files that write the page's data. To keep the page small, a
// value that may repeat is stored once, in the data's "shared" list, and referred to by its index.
#ifndef BAKE_REVIEW_VIEW_VIEW_H
#define BAKE_REVIEW_VIEW_VIEW_H

#include "review/view/page.h"
#include "world/components.h"

// Browsers cannot hold a longer string than about this.
#define MAX_DATA_BYTES ((size_t)500 << 20)

// The object and the tick that a diagnostic is about. Each may be NONE.
typedef struct DiagnosticTarget {
    uint32_t object, tick;
} DiagnosticTarget;

struct View {
    Job *job;
    Heap *heap;
    Text members; // the members of the data's JSON object, each with a comma after it
    Text draft;   // a JSON value that is being built, for view_intern
    Text words;   // plain text that is being built, for item_words or view_intern_words
    Text shared;  // the items of the "shared" list, each with a comma after it
    ARRAY(size_t) shared_starts; // the offset in `shared` of each item
    Map shared_by_hash;
    ARRAY(DiagnosticTarget) diagnostic_targets; // by diagnostic
    bool *has_size;                             // by object: whether it has a shape of a known size
};

// ---- data.c

// Adds `draft` to the shared values unless it is there already, empties it, and returns its index.
uint32_t view_intern(View *view);
// As view_intern, for `words` as a JSON string.
uint32_t view_intern_words(View *view);
// Adds `"name":[items],` to the data, and frees the items, each of which has a comma after it.
void view_add_column(View *view, const char *name, Text *items);
// The target of a diagnostic, for reading or writing. The pointer lasts until the next call.
DiagnosticTarget *view_diagnostic_target(View *view, size_t diagnostic);

// Each item_ function appends to a JSON list, with a comma after every item.

// NONE is written as -1.
void item_index(Text *text, uint32_t index);
// A null pointer is written as "".
void item_string(Text *text, const char *string);
// Appends the view's `words` as a string, and empties them.
void item_words(View *view, Text *text);
void item_vector(Text *text, Vec3 vector);
// Appends three items: the file, the line and the column.
void item_place(const View *view, Text *text, Place place);
// Puts `bracket` in place of the last comma, or after an empty list.
void list_close(Text *text, char bracket);
// As list_close with `]`, and then a comma, for a list that is itself an item.
void item_close(Text *text);

// ---- objects.c, summary.c and diagnostics.c

void view_add_objects(View *view);
// Interns the list of the types in these columns, and returns its index among the shared values.
uint32_t view_intern_archetype(View *view, const bake_column *columns, uint32_t count);
void view_add_summary(View *view);
void view_add_diagnostics(View *view);

#endif
