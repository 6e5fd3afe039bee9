// One scene's diff as text or Markdown.
#include <inttypes.h>

#include "review/diff/lines.h"

static void put_total(Text *out, const char *name, uint64_t was, uint64_t is) {
    text_format(out, "%s %" PRIu64, name, was);
    if (was != is) {
        text_format(out, " -> %" PRIu64 " (%+" PRId64 ")", is, (int64_t)is - (int64_t)was);
    } else {
        text_put(out, " (unchanged)");
    }
}

void diff_add_totals(const Diff *diff, DiffStyle style, Text *out) {
    size_t count = diff->causes.count;
    text_put(out, style.markdown ? "**" : "");
    if (count) {
        text_format(out, "%zu change%s", count, plural(count));
    } else {
        text_put(out, "No differences");
    }
    text_put(out, style.markdown ? "**" : "");
    if (count || diff->bytes[OLD] != diff->bytes[NEW]) {
        put_total(out, "; entities", diff->entities[OLD], diff->entities[NEW]);
        put_total(out, ", bytes", diff->bytes[OLD], diff->bytes[NEW]);
    }
    text_char(out, '\n');
}

void diff_write_text(const Diff *diff, DiffStyle style, Heap *heap, Sink sink) {
    LineWriter writer = lines_start(style, heap);
    writer.sink = &sink;
    lines_put_causes(&writer, &diff->causes, style.all ? SIZE_MAX : MOST_HEADINGS, 0);
    text_put(&writer.out, diff->causes.count ? "\n" : "");
    diff_add_totals(diff, style, &writer.out);
    lines_put_notes(&writer, &diff->notes, diff->not_compared);
    text_flush(&writer.out, sink);
}

void diff_write_title(const char *name, bool markdown, Text *text) {
    LineWriter writer = lines_start((DiffStyle){.markdown = markdown, .all = true}, text->heap);
    text_put(&writer.line, markdown ? "\n### " : "=== ");
    phrase_quote(&writer.line, name);
    text_put(&writer.line, markdown ? "\n\n" : "\n");
    lines_resolve(&writer);
    text_flush(&writer.out, text_sink(text));
}
