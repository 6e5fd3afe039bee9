#include "review/view/shapes.h"

// page.html, with its style sheet and scripts inlined by review/view.mk.
static const unsigned char page[] = {
#include "review/view/page.html.inc"
    0};

static const char data_tag[] = "<script id=\"data\" type=\"application/json\">{";

View *view_create(Job *job) {
    Heap *heap = job->heap;
    Text empty = {.heap = heap};
    View *view = HEAP_NEW(heap, View, 1);
    *view = (View){.job = job,
                   .heap = heap,
                   .members = empty,
                   .draft = empty,
                   .words = empty,
                   .shared = empty,
                   .shared_by_hash.heap = heap};
    view_add_summary(view);
    view_add_objects(view);
    view_add_shapes(view);
    view_add_sections(view);
    return view;
}

bool view_finish(View *view) {
    Job *job = view->job;
    if (view->shared.length <= MAX_DATA_BYTES) {
        view_add_diagnostics(view);
        text_put(&view->members, "\n\"shared\":[");
        list_close(&view->shared, ']');
    }
    if (view->members.length + view->shared.length > MAX_DATA_BYTES) {
        diag_add(&job->diags, CODE_LIMIT, source_whole(job->library.main->source),
                 "the page would be larger than 500 MiB, which browsers cannot read")
            ->hint = "view a part of the scene, or ask `bake explain` about one object";
        return false;
    }
    return true;
}

// Writes JSON with every `<` escaped, so that nothing in it can end the script element or start an
// HTML comment.
static void write_escaped(const Text *json, Sink sink) {
    enum { PIECE = 1 << 20 };
    Text piece = {.heap = json->heap};
    for (size_t at = 0; at < json->length;) {
        size_t length = MIN(json->length - at, PIECE);
        const char *bracket = memchr(json->data + at, '<', length);
        length = bracket ? (size_t)(bracket - json->data) - at : length;
        text_add(&piece, json->data + at, length);
        text_put(&piece, bracket ? "\\u003c" : "");
        at += length + (bracket != NULL);
        text_spill(&piece, sink);
    }
    text_flush(&piece, sink);
    text_free(&piece);
}

void view_write(const View *view, Sink sink) {
    const char *start = (const char *)page;
    const char *tag = strstr(start, data_tag);
    assert(tag);
    const char *rest = tag + strlen(data_tag);
    sink.write(sink.context, start, (size_t)(rest - start));
    write_escaped(&view->members, sink);
    write_escaped(&view->shared, sink);
    sink.write(sink.context, rest, strlen(rest));
}
