// From libyaml's events to a tree.
#include <stdio.h>
#include <yaml.h>

#include "base/utf8.h"
#include "import/unity/yaml.h"
#include "input/decode.h"
#include "json/number.h"

typedef struct Parser {
    yaml_parser_t yaml;
    yaml_event_t event;
    const Source *source;
    size_t start;
    const char *text;
    size_t size;
    uint32_t kept_depth;
    size_t characters, bytes; // libyaml counts characters; this is how far they have been followed
    Arena *arena;
    ARRAY(Yaml) pending;
    Yaml result;

    const char *problem; // set at the first fault
    Code code;
    Place problem_place;
} Parser;

static Place place_of(Parser *parser, size_t character) {
    if (character < parser->characters) {
        parser->characters = parser->bytes = 0;
    }
    size_t at = parser->bytes;
    for (size_t left = character - parser->characters; left && at < parser->size; left--) {
        do {
            at++;
        } while (at < parser->size && utf8_continues(parser->text[at]));
    }
    parser->characters = character;
    parser->bytes = at;
    return source_place(parser->source, parser->start + at);
}

static bool fail(Parser *parser, Code code, Place place, const char *problem) {
    parser->code = code;
    parser->problem_place = place;
    parser->problem = problem;
    return false;
}

static bool advance(Parser *parser) {
    const yaml_parser_t *yaml = &parser->yaml;
    yaml_event_delete(&parser->event);
    if (yaml_parser_parse(&parser->yaml, &parser->event)) {
        return true;
    }
    if (yaml->error == YAML_MEMORY_ERROR) {
        heap_exhausted();
    }
    if (yaml->error == YAML_READER_ERROR) {
        Place place = source_place(parser->source, parser->start + yaml->problem_offset);
        return fail(parser, strstr(yaml->problem, "control") ? CODE_BAD_UNITY : CODE_BAD_ENCODING,
                    place, yaml->problem);
    }
    // An unfinished key or quotation is only noticed further on.
    bool began_earlier = yaml->context && (strstr(yaml->context, "simple key") ||
                                           yaml->problem_mark.index >= parser->size);
    size_t at = began_earlier ? yaml->context_mark.index : yaml->problem_mark.index;
    return fail(parser, CODE_BAD_UNITY, place_of(parser, at), yaml->problem);
}

static bool read_value(Parser *parser, uint32_t depth, Yaml *value);

static bool read_member(Parser *parser, uint32_t depth, Yaml *member) {
    Yaml key;
    if (!read_value(parser, depth, &key)) {
        return false;
    }
    if (key.kind != SHAPE_TEXT) {
        return fail(parser, CODE_BAD_UNITY, key.place, "a key must be text");
    }
    if (!advance(parser) || !read_value(parser, depth, member)) {
        return false;
    }
    member->key = key.text;
    member->key_gap = (uint16_t)MIN(member->place.offset - key.place.offset, UINT16_MAX);
    return true;
}

static bool read_items(Parser *parser, uint32_t depth, Yaml *value) {
    bool is_map = value->kind == SHAPE_MAP;
    size_t base = parser->pending.count;
    if (depth >= MAX_YAML_DEPTH) {
        return fail(parser, CODE_LIMIT, value->place, "values nest more than 120 deep");
    }
    while (advance(parser)) {
        if (parser->event.type == (is_map ? YAML_MAPPING_END_EVENT : YAML_SEQUENCE_END_EVENT)) {
            value->count = (uint32_t)(parser->pending.count - base);
            value->items = arena_copy(parser->arena, parser->pending.items + base,
                                      value->count * sizeof(Yaml));
            parser->pending.count = base;
            return true;
        }
        Yaml item;
        if (!(is_map ? read_member : read_value)(parser, depth + 1, &item)) {
            return false;
        }
        if (depth < parser->kept_depth) {
            array_push(parser->arena->heap, &parser->pending, item);
        }
    }
    return false;
}

// Reads the value that the current event begins.
static bool read_value(Parser *parser, uint32_t depth, Yaml *value) {
    const yaml_event_t *event = &parser->event;
    *value = (Yaml){.place = place_of(parser, event->start_mark.index)};
    if (event->type == YAML_SCALAR_EVENT) {
        value->kind = SHAPE_TEXT;
        value->count = depth > parser->kept_depth ? 0 : (uint32_t)event->data.scalar.length;
        value->quoted = event->data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
        value->text =
            value->count
                ? arena_text(parser->arena, (const char *)event->data.scalar.value, value->count)
                : "";
        return true;
    }
    if (event->type == YAML_ALIAS_EVENT) {
        return fail(parser, CODE_BAD_UNITY, value->place, "Unity writes no aliases");
    }
    value->kind = event->type == YAML_MAPPING_START_EVENT ? SHAPE_MAP : SHAPE_LIST;
    return read_items(parser, depth, value);
}

static void read_stream(void *context) {
    Parser *parser = context;
    array_reserve(parser->arena->heap, &parser->pending, 64);
    for (int documents = 0; advance(parser) && parser->event.type != YAML_STREAM_END_EVENT;) {
        if (parser->event.type != YAML_DOCUMENT_START_EVENT) {
            continue;
        }
        if (documents++) {
            fail(parser, CODE_BAD_UNITY, place_of(parser, parser->event.start_mark.index),
                 "expected the next object's header");
            return;
        }
        if (!advance(parser) || !read_value(parser, 0, &parser->result)) {
            return;
        }
    }
}

static void parse(Parser *parser) {
    if (!yaml_parser_initialize(&parser->yaml)) {
        heap_exhausted();
    }
    yaml_parser_set_encoding(&parser->yaml, YAML_UTF8_ENCODING);
    yaml_parser_set_input_string(&parser->yaml, (const unsigned char *)parser->text, parser->size);
    bool finished = heap_guard(read_stream, parser);
    yaml_event_delete(&parser->event);
    yaml_parser_delete(&parser->yaml);
    heap_free(parser->arena->heap, parser->pending.items);
    if (!finished) {
        heap_exhausted();
    }
}

// The code unit that `\uD83D` spells, or 0.
static uint32_t escaped_unit(const char *text) {
    int32_t unit = text[0] == '\\' && text[1] == 'u' ? hex_read(text + 2, 4) : 0;
    return unit < 0 ? 0 : (uint32_t)unit;
}

// Unity escapes a character beyond U+FFFF as two surrogates, which libyaml refuses. What joining
// them saves goes as spaces at the end of the line, so that later places stay right.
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

bool yaml_read(const Source *source, size_t start, size_t end, uint32_t kept_depth, Arena *arena,
               Diags *diags, Yaml *result) {
    const Parser fresh = {.source = source,
                          .start = start,
                          .text = source->text + start,
                          .size = end - start,
                          .kept_depth = kept_depth,
                          .arena = arena};
    Parser parser = fresh;
    parse(&parser);
    if (parser.problem && strstr(parser.problem, "Unicode character escape")) {
        parser = fresh;
        parser.text = join_surrogates(fresh.text, fresh.size, arena);
        parse(&parser);
    }
    if (parser.problem) {
        diag_add(diags, parser.code, parser.problem_place, "%s%s",
                 parser.code == CODE_LIMIT ? "" : "this is not Unity's YAML: ", parser.problem);
        diag_hint(diags, DAMAGE_HINT);
    }
    *result = parser.result;
    return !parser.problem;
}
