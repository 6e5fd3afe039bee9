// Builds a Yaml tree from libyaml's events.
#include <stdio.h>
#include <yaml.h>

#include "base/utf8.h"
#include "import/unity/yaml.h"
#include "input/decode.h"
#include "json/number.h"

typedef struct YamlReader {
    yaml_parser_t yaml;
    yaml_event_t event;
    const Source *source;
    size_t start; // the offset of `text` in the source
    const char *text;
    size_t size;
    uint32_t kept_depth;
    // The last position that place_of converted, in both units. libyaml counts characters, and
    // places count bytes.
    size_t characters, bytes;
    Arena *arena;
    ARRAY(Yaml) pending; // a stack of the items of every map and list that is still open
    Yaml result;

    const char *problem; // null until the first error
    Code code;
    Place problem_place;
} YamlReader;

// Converts one of libyaml's positions. They mostly ascend, so it goes on from the last one.
static Place place_of(YamlReader *reader, size_t character) {
    if (character < reader->characters) {
        reader->characters = reader->bytes = 0;
    }
    size_t at = reader->bytes;
    for (size_t left = character - reader->characters; left && at < reader->size; left--) {
        do {
            at++;
        } while (at < reader->size && utf8_continues(reader->text[at]));
    }
    reader->characters = character;
    reader->bytes = at;
    return source_place(reader->source, reader->start + at);
}

static bool fail(YamlReader *reader, Code code, Place place, const char *problem) {
    reader->code = code;
    reader->problem_place = place;
    reader->problem = problem;
    return false;
}

static bool advance(YamlReader *reader) {
    const yaml_parser_t *yaml = &reader->yaml;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->yaml, &reader->event)) {
        return true;
    }
    if (yaml->error == YAML_MEMORY_ERROR) {
        heap_exhausted();
    }
    if (yaml->error == YAML_READER_ERROR) {
        Place place = source_place(reader->source, reader->start + yaml->problem_offset);
        return fail(reader, strstr(yaml->problem, "control") ? CODE_BAD_UNITY : CODE_BAD_ENCODING,
                    place, yaml->problem);
    }
    // libyaml notices an unfinished key or quotation only further on, so its start is reported.
    bool began_earlier = yaml->context && (strstr(yaml->context, "simple key") ||
                                           yaml->problem_mark.index >= reader->size);
    size_t at = began_earlier ? yaml->context_mark.index : yaml->problem_mark.index;
    return fail(reader, CODE_BAD_UNITY, place_of(reader, at), yaml->problem);
}

static bool read_value(YamlReader *reader, uint32_t depth, Yaml *value);

static bool read_member(YamlReader *reader, uint32_t depth, Yaml *member) {
    Yaml key;
    if (!read_value(reader, depth, &key)) {
        return false;
    }
    if (key.kind != SHAPE_TEXT) {
        return fail(reader, CODE_BAD_UNITY, key.place, "a key must be text");
    }
    if (!advance(reader) || !read_value(reader, depth, member)) {
        return false;
    }
    *member = yaml_with_key(key.text, *member);
    member->key_gap = (uint16_t)MIN(member->place.offset - key.place.offset, UINT16_MAX);
    return true;
}

static bool read_items(YamlReader *reader, uint32_t depth, Yaml *value) {
    bool is_map = value->kind == SHAPE_MAP;
    size_t base = reader->pending.count;
    if (depth >= MAX_YAML_DEPTH) {
        return fail(reader, CODE_LIMIT, value->place, "values nest more than 120 deep");
    }
    while (advance(reader)) {
        if (reader->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
            value->count = (uint32_t)(reader->pending.count - base);
            value->items = arena_copy(reader->arena, reader->pending.items + base,
                                      value->count * sizeof(Yaml));
            reader->pending.count = base;
            return true;
        }
        Yaml item;
        if (!(is_map ? read_member : read_value)(reader, depth + 1, &item)) {
            return false;
        }
        if (depth < reader->kept_depth) {
            array_push(reader->arena->heap, &reader->pending, item);
        }
    }
    return false;
}

// Reads the value that the current event begins.
static bool read_value(YamlReader *reader, uint32_t depth, Yaml *value) {
    const yaml_event_t *event = &reader->event;
    *value = (Yaml){.place = place_of(reader, event->start_mark.index)};
    if (event->type == YAML_SCALAR_EVENT) {
        value->kind = SHAPE_TEXT;
        value->count = depth > reader->kept_depth ? 0 : (uint32_t)event->data.scalar.length;
        value->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        value->text =
            value->count
                ? arena_text(reader->arena, (const char *)event->data.scalar.value, value->count)
                : "";
        return true;
    }
    if (event->type == YAML_ALIAS_EVENT) {
        return fail(reader, CODE_BAD_UNITY, value->place, "Unity writes no aliases");
    }
    value->kind = event->type == YAML_MAPPING_START_EVENT ? SHAPE_MAP : SHAPE_LIST;
    return read_items(reader, depth, value);
}

static void read_stream(void *context) {
    YamlReader *reader = context;
    array_reserve(reader->arena->heap, &reader->pending, 64);
    for (int documents = 0; advance(reader) && reader->event.type != YAML_STREAM_END_EVENT;) {
        if (reader->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        if (documents++) {
            fail(reader, CODE_BAD_UNITY, place_of(reader, reader->event.start_mark.index),
                 "expected the next object's header");
            return;
        }
        if (!advance(reader) || !read_value(reader, 0, &reader->result)) {
            return;
        }
    }
}

// Runs under a guard of its own, so that libyaml's memory is freed even if the heap is exhausted.
static void parse(YamlReader *reader) {
    if (!yaml_parser_initialize(&reader->yaml)) {
        heap_exhausted();
    }
    yaml_parser_set_encoding(&reader->yaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&reader->yaml, (const unsigned char *)reader->text, reader->size);
    bool finished = heap_guard(read_stream, reader);
    yaml_event_delete(&reader->event);
    yaml_parser_delete(&reader->yaml);
    heap_free(reader->arena->heap, reader->pending.items);
    if (!finished) {
        heap_exhausted();
    }
}

// The UTF-16 code unit of the escape that `text` starts with, such as `\uD83D`. 0 if there is none.
static uint32_t escaped_unit(const char *text) {
    int32_t unit = text[0] == '\\' && text[1] == 'u' ? hex_read(text + 2, 4) : 0;
    return unit < 0 ? 0 : (uint32_t)unit;
}

// Unity escapes a character beyond U+FFFF as two surrogates, which libyaml refuses. This returns a
// copy in which each such pair is one `\U` escape. That is shorter, so the line is padded with
// spaces at its end, which keeps later places right.
static const char *join_surrogates(const char *text, size_t size, Arena *arena) {
    char *joined = arena_alloc(arena, size + 1);
    size_t out = 0;
    for (size_t at = 0; at < size;) {
        uint32_t high = at + 12 <= size ? escaped_unit(text + at) : 0;
        if (utf16_is_high(high) && utf16_is_low(escaped_unit(text + at + 6))) {
            snprintf(joined + out, size + 1 - out, "\\U%08X",
                     utf16_join(high, escaped_unit(text + at + 6)));
            out += 10;
            at += 12;
            continue;
        }
        if ((text[at] == '\n' || text[at] == '\r') && out && joined[out - 1] != '\\') {
            memset(joined + out, ' ', at - out);
            out = at;
        }
        if (text[at] == '\\' && at + 1 < size && text[at + 1] == '\\') {
            joined[out++] = text[at++];
        }
        joined[out++] = text[at++];
    }
    memset(joined + out, ' ', size - out);
    return joined;
}

static YamlReader start_reading(const Source *source, size_t start, size_t end, uint32_t kept_depth,
                                Arena *arena) {
    assert(start <= end && end <= source->size);
    return (YamlReader){.source = source,
                        .start = start,
                        .text = source->text + start,
                        .size = end - start,
                        .kept_depth = kept_depth,
                        .arena = arena};
}

bool yaml_read_text(const Source *source, size_t start, size_t end, Arena *arena, Yaml *result) {
    YamlReader reader = start_reading(source, start, end, 0, arena);
    parse(&reader);
    *result = reader.result;
    return !reader.problem && result->kind == SHAPE_TEXT;
}

bool yaml_read(const Source *source, size_t start, size_t end, uint32_t kept_depth, Arena *arena,
               Diags *diags, Yaml *result) {
    const YamlReader fresh = start_reading(source, start, end, kept_depth, arena);
    YamlReader reader = fresh;
    parse(&reader);
    if (reader.problem && strstr(reader.problem, "Unicode character escape")) {
        reader = fresh;
        reader.text = join_surrogates(fresh.text, fresh.size, arena);
        parse(&reader);
    }
    if (reader.problem) {
        diag_add(diags, reader.code, reader.problem_place, "%s%s",
                 reader.code == CODE_LIMIT ? "" : "this is not Unity's YAML: ", reader.problem);
        diag_hint(diags, DAMAGE_HINT);
    }
    *result = reader.result;
    return !reader.problem;
}
