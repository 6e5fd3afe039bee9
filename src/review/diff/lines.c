#include "review/diff/lines.h"

#include "base/utf8.h"

enum { MOST_EXAMPLES = 3, LONGEST_QUOTE = 200 };

LineWriter lines_start(DiffStyle style, Heap *heap) {
    return (LineWriter){.style = style, .line.heap = heap, .out.heap = heap};
}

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

void lines_resolve(LineWriter *writer) {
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
    writer->line.length = 0;
}

void lines_end_item(LineWriter *writer, int depth) {
    text_format(&writer->out, "%*s%s", 2 * depth, "", writer->style.markdown ? "- " : "");
    lines_resolve(writer);
    text_char(&writer->out, '\n');
    if (writer->sink) {
        text_spill(&writer->out, *writer->sink);
    }
}

void put_thousands(Text *text, uint64_t number) {
    if (number >= 1000) {
        put_thousands(text, number / 1000);
    }
    text_format(text, number >= 1000 ? ",%03u" : "%u", (unsigned)(number % 1000));
}

static void put_examples(LineWriter *writer, const ObjectPaths *objects, size_t most) {
    size_t shown = objects->count <= MOST_EXAMPLES ? objects->count : most;
    for (size_t i = 0; i < shown; i++) {
        text_put(&writer->line, i ? ", " : " (");
        phrase_quote_path(&writer->line, objects->items[i]);
    }
    text_put(&writer->line, shown < objects->count ? ", ...)" : ")");
}

static void put_count(LineWriter *writer, const EffectGroup *group) {
    size_t count = group->objects.count;
    text_format(&writer->line, "%zu %s%s", count,
                group->what.is_below && !group->what.on_itself ? "descendant" : "object",
                plural(count));
}

// Whether the group is summed up on its heading's own line.
static bool is_brief(const EffectGroup *group) {
    return group->what.kind <= EFFECT_FIELD;
}

static void put_brief_group(LineWriter *writer, const EffectGroup *group) {
    EffectKind kind = group->what.kind;
    text_put(&writer->line, kind == EFFECT_FOLLOWS ? "; "
                            : kind == EFFECT_FIELD ? " on "
                                                   : ", with ");
    put_count(writer, group);
    if (kind == EFFECT_FOLLOWS) {
        text_put(&writer->line, group->objects.count > 1 ? " follow" : " follows");
    } else if (kind == EFFECT_FIELD) {
        put_examples(writer, &group->objects, 1);
    }
}

static void put_group(LineWriter *writer, const EffectGroup *group, int depth) {
    if (group->objects.count == 1 || writer->style.all) {
        for (size_t i = 0; i < group->objects.count; i++) {
            phrase_quote_path(&writer->line, group->objects.items[i]);
            text_char(&writer->line, ' ');
            consequence_describe(group->what, false, &writer->line);
            lines_end_item(writer, depth);
        }
        return;
    }
    put_count(writer, group);
    text_char(&writer->line, ' ');
    consequence_describe(group->what, true, &writer->line);
    put_examples(writer, &group->objects, 1);
    lines_end_item(writer, depth);
}

void lines_put_heading(LineWriter *writer, const Heading *heading, int depth) {
    const Cause *cause = heading->cause;
    text_put(&writer->line, cause->kind == CAUSE_WARNING ? "new warning: "
                            : cause->kind == CAUSE_ERROR ? "new error: "
                                                         : "");
    if (heading->objects.count == 1) {
        phrase_quote_path(&writer->line, heading->objects.items[0]);
    } else {
        text_format(&writer->line, "%zu objects", heading->objects.count);
    }
    cause_add_predicate(cause, &writer->line);
    if (heading->objects.count > 1) {
        put_examples(writer, &heading->objects, MOST_EXAMPLES);
    }
    for (size_t i = 0; i < heading->groups.count; i++) {
        if (is_brief(&heading->groups.items[i])) {
            put_brief_group(writer, &heading->groups.items[i]);
        }
    }
    text_put(&writer->line, cause->baked ? "" : NOT_BAKED);
    lines_end_item(writer, depth);
    for (size_t i = 0; i < heading->groups.count; i++) {
        const EffectGroup *group = &heading->groups.items[i];
        if (!is_brief(group) || (writer->style.all && group->what.kind != EFFECT_FIELD)) {
            put_group(writer, group, depth + 1);
        }
    }
}

// A list that is cut short keeps what is baked before what is not.
void lines_put_causes(LineWriter *writer, const Causes *causes, size_t most, int depth) {
    Heap *heap = heap_create(writer->out.heap);
    Headings headings = causes_outline(causes, !writer->style.all, heap);
    size_t baked = 0;
    for (size_t i = 0; i < headings.count; i++) {
        baked += headings.items[i].cause->baked;
    }
    size_t room[] = {most - MIN(baked, most), most}; // by Cause.baked
    size_t left_out = 0;
    for (size_t i = 0; i < headings.count; i++) {
        const Heading *heading = &headings.items[i];
        if (room[heading->cause->baked]) {
            room[heading->cause->baked]--;
            lines_put_heading(writer, heading, depth);
        } else {
            left_out += heading->objects.count;
        }
    }
    if (left_out) {
        text_format(&writer->line, "and %zu more; " QUOTE_OPEN "%s" QUOTE_CLOSE " lists everything",
                    left_out, writer->style.all ? "--format text" : "--all");
        lines_end_item(writer, depth);
    }
    heap_destroy(heap);
}

void lines_put_notes(LineWriter *writer, const Phrases *notes, const char *not_compared) {
    for (size_t i = 0; i < notes->count + (not_compared != NULL); i++) {
        text_put(&writer->line, writer->style.markdown ? "\n" : "");
        text_put(&writer->line, i < notes->count ? "" : "Not compared: ");
        text_put(&writer->line, i < notes->count ? notes->items[i] : not_compared);
        text_char(&writer->line, '\n');
        lines_resolve(writer);
    }
}
