// Helpers that write the page's data as compact JSON: flat lists of numbers, which refer to one
// list of shared values.
#include "base/hash.h"
#include "review/view/view.h"
#include "json/print.h"

enum { DECIMALS = 4 };

static bool equals_draft(const View *view, size_t index) {
    assert(index < view->shared_starts.count);
    const size_t *starts = view->shared_starts.items;
    size_t end = index + 1 < view->shared_starts.count ? starts[index + 1] : view->shared.length;
    return end - 1 - starts[index] == view->draft.length &&
           memcmp(view->shared.data + starts[index], view->draft.data, view->draft.length) == 0;
}

uint32_t view_intern(View *view) {
    Text *draft = &view->draft;
    // If another value has the same hash, the next seed is tried.
    for (uint64_t seed = 0;; seed++) {
        bool added = false;
        MapValue *slot =
            map_insert(&view->shared_by_hash, hash_bytes(draft->data, draft->length, seed), &added);
        if (added) {
            slot->index = view->shared_starts.count;
            array_push(view->heap, &view->shared_starts, view->shared.length);
            text_add(&view->shared, draft->data, draft->length);
            text_char(&view->shared, ',');
        }
        if (added || equals_draft(view, slot->index)) {
            draft->length = 0;
            return (uint32_t)slot->index;
        }
    }
}

uint32_t view_intern_words(View *view) {
    assert(view->draft.length == 0);
    item_words(view, &view->draft);
    view->draft.length--; // the comma
    return view_intern(view);
}

void view_add_column(View *view, const char *name, Text *items) {
    text_format(&view->members, "\n\"%s\":[", name);
    text_add(&view->members, items->data, items->length);
    item_close(&view->members);
    text_free(items);
}

DiagnosticTarget *view_diagnostic_target(View *view, size_t diagnostic) {
    while (view->diagnostic_targets.count <= diagnostic) {
        array_push(view->heap, &view->diagnostic_targets, (DiagnosticTarget){NONE, NONE});
    }
    return &view->diagnostic_targets.items[diagnostic];
}

void item_index(Text *text, uint32_t index) {
    json_integer(text, index == NONE ? -1 : (int64_t)index);
    text_char(text, ',');
}

void item_string(Text *text, const char *string) {
    json_string(text, string ? string : "", string ? strlen(string) : 0);
    text_char(text, ',');
}

void item_words(View *view, Text *text) {
    json_string(text, text_string(&view->words), view->words.length);
    text_char(text, ',');
    view->words.length = 0;
}

void item_vector(Text *text, Vec3 vector) {
    const double parts[] = {vector.x, vector.y, vector.z};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        json_fixed(text, parts[i], DECIMALS); // null if it is not finite
        text_char(text, ',');
    }
}

void item_place(const View *view, Text *text, Place place) {
    LineColumn at = sources_locate(&view->job->sources, place);
    item_index(text, place.source);
    item_index(text, at.line);
    item_index(text, at.column);
}

void list_close(Text *text, char bracket) {
    assert(text->length > 0);
    if (text->data[text->length - 1] == ',') {
        text->length--;
    }
    text_char(text, bracket);
}

void item_close(Text *text) {
    list_close(text, ']');
    text_char(text, ',');
}
