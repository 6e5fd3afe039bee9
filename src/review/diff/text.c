// Prints a diff as text or Markdown. Each line is first put together with the user's text between
// QUOTE_OPEN and QUOTE_CLOSE. In plain text those marks are then dropped. In Markdown they become a
// code span, the one place where no link, mention or tag is recognised.
#include <inttypes.h>

#include "base/utf8.h"
#include "review/diff/groups.h"
#include "review/diff/render.h"

enum { MOST_HEADINGS = 50, MOST_EXAMPLES = 3, LONGEST_QUOTE = 200 };

typedef struct DiffWriter {
    const Diff *diff;
    Outline outline;
    DiffStyle style;
    Text line, path, out;
    Sink sink;
} DiffWriter;

static void put_code_span(const char *text, size_t length, Text *out) {
    size_t fence = 1;
    for (size_t i = 0, run = 0; i < length; i++) {
        run = text[i] == '`' ? run + 1 : 0;
        fence = MAX(fence, run + 1);
    }
    bool padded = length == 0 || fence > 1 || text[0] == ' ';
    memset(text_room(out, fence), '`', fence);
    out->length += fence;
    text_add(out, " ", padded);
    text_add(out, text, length);
    text_add(out, " ", padded);
    memset(text_room(out, fence), '`', fence);
    out->length += fence;
}

// Replaces the middle of a long text with "...", since that is the least telling part of a path.
// Returns the new length.
static size_t shorten(char *text, size_t length) {
    assert(length > LONGEST_QUOTE);
    size_t head = LONGEST_QUOTE / 2;
    size_t tail = length - LONGEST_QUOTE / 2 + 6;
    while (utf8_continues(text[head])) {
        head--;
    }
    while (tail < length && utf8_continues(text[tail])) {
        tail++;
    }
    memset(text + head, '.', 3);
    memmove(text + head + 3, text + tail, length - tail);
    return head + 3 + length - tail;
}

// Moves `line` to the output, indented by `depth` and with its quote marks resolved.
static void end_line(DiffWriter *writer, int depth) {
    text_format(&writer->out, "%*s%s", 2 * depth, "", writer->style.markdown ? "- " : "");
    text_string(&writer->line);
    for (char *at = writer->line.data; *at;) {
        bool quoted = *at == QUOTE_OPEN[0];
        char *text = at + quoted;
        size_t length = strcspn(text, QUOTE_OPEN QUOTE_CLOSE);
        at = text + length + quoted;
        length =
            quoted && length > LONGEST_QUOTE && !writer->style.all ? shorten(text, length) : length;
        if (quoted && writer->style.markdown) {
            put_code_span(text, length, &writer->out);
        } else {
            text_add(&writer->out, text, length);
        }
    }
    text_char(&writer->out, '\n');
    writer->line.length = 0;
    text_spill(&writer->out, writer->sink);
}

static void put_path(DiffWriter *writer, Side side, uint32_t item) {
    if (item != NONE) {
        writer->path.length = 0;
        snapshot_add_path(writer->diff->matching.sides[side], item, &writer->path);
        phrase_quote(&writer->line, writer->path.data, writer->path.length);
    }
}

static void put_cause_path(DiffWriter *writer, uint32_t index) {
    const Cause *cause = &writer->diff->causes.items[index];
    put_path(writer, cause_side(cause), cause->items[cause_side(cause)]);
}

static void put_effect_path(DiffWriter *writer, uint32_t index) {
    const Effect *effect = &writer->diff->effects.items[index];
    put_path(writer, effect_side(effect->what), effect->item);
}

static void put_examples(DiffWriter *writer, IndexList list, const uint32_t *next, uint32_t most,
                         void (*put)(DiffWriter *writer, uint32_t index)) {
    uint32_t shown = list.count <= MOST_EXAMPLES ? list.count : most;
    for (uint32_t i = 0, at = list.first; i < shown; i++, at = next[at]) {
        text_put(&writer->line, i ? ", " : " (");
        put(writer, at);
    }
    text_put(&writer->line, shown < list.count ? ", ...)" : ")");
}

static void put_count(DiffWriter *writer, const EffectGroup *group) {
    uint32_t count = group->effects.count;
    text_format(&writer->line, "%u %s%s", count,
                group->what.is_below && !group->on_itself ? "descendant" : "object", plural(count));
}

// Whether the group is summed up on its heading's own line.
static bool is_brief(const EffectGroup *group) {
    return group->what.kind <= EFFECT_REMOVED;
}

static void put_group(DiffWriter *writer, const EffectGroup *group) {
    IndexList effects = group->effects;
    if (effects.count == 1 || writer->style.all) {
        for (uint32_t at = effects.first; at != NONE; at = writer->outline.next_effect[at]) {
            put_effect_path(writer, at);
            text_char(&writer->line, ' ');
            consequence_describe(group->what, false, &writer->line);
            end_line(writer, 1);
        }
        return;
    }
    put_count(writer, group);
    text_char(&writer->line, ' ');
    consequence_describe(group->what, true, &writer->line);
    put_examples(writer, effects, writer->outline.next_effect, 1, put_effect_path);
    end_line(writer, 1);
}

static void put_heading(DiffWriter *writer, const Heading *heading) {
    const EffectGroup *groups = writer->outline.groups.items;
    if (heading->causes.count == 1) {
        put_cause_path(writer, heading->causes.first);
    } else {
        text_format(&writer->line, "%u objects", heading->causes.count);
    }
    text_put(&writer->line, writer->diff->causes.items[heading->causes.first].phrase);
    if (heading->causes.count > 1) {
        put_examples(writer, heading->causes, writer->outline.next_cause, MOST_EXAMPLES,
                     put_cause_path);
    }
    for (uint32_t at = heading->first_group; at != NONE; at = groups[at].next) {
        bool follows = groups[at].what.kind == EFFECT_FOLLOWS;
        if (is_brief(&groups[at])) {
            text_put(&writer->line, follows ? "; " : ", with ");
            put_count(writer, &groups[at]);
            text_put(&writer->line, !follows                       ? ""
                                    : groups[at].effects.count > 1 ? " follow"
                                                                   : " follows");
        }
    }
    end_line(writer, 0);
    for (uint32_t at = heading->first_group; at != NONE; at = groups[at].next) {
        if (!is_brief(&groups[at]) || writer->style.all) {
            put_group(writer, &groups[at]);
        }
    }
}

static void put_total(Text *out, const char *name, uint64_t was, uint64_t is) {
    text_format(out, "%s %" PRIu64, name, was);
    if (was != is) {
        text_format(out, " -> %" PRIu64 " (%+" PRId64 ")", is, (int64_t)is - (int64_t)was);
    } else {
        text_put(out, " (unchanged)");
    }
}

static void put_totals(const Diff *diff, DiffStyle style, Text *out) {
    const Snapshot *const *sides = diff->matching.sides;
    size_t count = diff->causes.count;
    text_put(out, style.markdown ? "**" : "");
    if (count) {
        text_format(out, "%zu change%s", count, plural(count));
    } else {
        text_put(out, "No differences");
    }
    text_put(out, style.markdown ? "**" : "");
    if (count || sides[OLD]->bytes != sides[NEW]->bytes) {
        put_total(out, "; entities", sides[OLD]->entities, sides[NEW]->entities);
        put_total(out, ", bytes", sides[OLD]->bytes, sides[NEW]->bytes);
    }
    text_char(out, '\n');
}

void diff_write_text(const Diff *diff, DiffStyle style, Heap *heap, Sink sink) {
    DiffWriter writer = {.diff = diff,
                         .outline = diff_outline(diff, !style.all, heap),
                         .style = style,
                         .line.heap = heap,
                         .path.heap = heap,
                         .out.heap = heap,
                         .sink = sink};
    size_t count = writer.outline.headings.count;
    size_t shown = style.all ? count : MIN(count, MOST_HEADINGS);
    size_t left_out = diff->causes.count;
    for (size_t i = 0; i < shown; i++) {
        put_heading(&writer, &writer.outline.headings.items[i]);
        left_out -= writer.outline.headings.items[i].causes.count;
    }
    if (left_out) {
        text_format(&writer.line,
                    "and %zu more; " QUOTE_OPEN "--all" QUOTE_CLOSE " lists everything", left_out);
        end_line(&writer, 0);
    }
    text_put(&writer.out, count ? "\n" : "");
    put_totals(diff, style, &writer.out);
    text_flush(&writer.out, sink);
}

void diff_write_title(const char *name, bool markdown, Text *text) {
    Text safe = {.heap = text->heap};
    text_printable(&safe, name, strlen(name));
    if (markdown) {
        text_put(text, "\n### ");
        put_code_span(text_string(&safe), safe.length, text);
        text_put(text, "\n\n");
    } else {
        text_format(text, "=== %s\n", text_string(&safe));
    }
    text_free(&safe);
}
