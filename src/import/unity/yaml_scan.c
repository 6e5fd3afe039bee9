// Reads the simple YAML that Unity writes, many times as fast as libyaml. Text with escapes, or
// over several lines, is still libyaml's to read. At anything else, and at any error, this gives
// up. What it does accept comes out exactly as from yaml_read, which it is tested against
// in tests/unity/scanner.c and the fuzz target.
#include "base/hash.h"
#include "import/unity/yaml.h"

enum {
    END_OF_TEXT = -1,
    LONGEST_KEY = 1000, // libyaml refuses one of more than 1024 characters
    LONGEST_SHARED_TEXT = 64,
    RECENT_TEXTS = 1024,
};

struct YamlScanner {
    const Source *source;
    Arena *arena;
    const char *at, *end;
    ptrdiff_t column; // at which the present line's content starts, or END_OF_TEXT
    uint32_t kept_depth;
    ARRAY(Yaml) pending; // a stack of the items of every map and list that is still open
    // Keys and short values repeat, and are then stored once.
    const char *recent[RECENT_TEXTS];
    uint8_t recent_lengths[RECENT_TEXTS];
};

YamlScanner *yaml_scanner_create(const Source *source, Arena *arena) {
    YamlScanner *scanner = HEAP_NEW(arena->heap, YamlScanner, 1);
    scanner->source = source;
    scanner->arena = arena;
    array_reserve(arena->heap, &scanner->pending, 256);
    return scanner;
}

void yaml_scanner_free(YamlScanner *scanner) {
    Heap *heap = scanner->arena->heap;
    heap_free(heap, scanner->pending.items);
    heap_free(heap, scanner);
}

// ---- Characters and lines. The text ends in a line feed, which stops every loop.

static bool is_printable(char c) {
    return c >= ' ' && c <= '~';
}

static bool is_quote(char c) {
    return c == '\'' || c == '"';
}

static bool is_line_end(const char *at) {
    return at[0] == '\n' || (at[0] == '\r' && at[1] == '\n');
}

static bool is_blank(const char *at) {
    return *at == ' ' || is_line_end(at);
}

static bool is_list_entry(const char *at) {
    return *at == '-' && is_blank(at + 1);
}

// At the start of a line, these end a document.
static bool is_document_mark(const char *at) {
    return strncmp(at, "---", 3) == 0 || strncmp(at, "...", 3) == 0;
}

// What has a meaning of its own to YAML where a value starts.
static bool is_indicator(char c) {
    static const bool indicators[UINT8_MAX + 1] = {
        ['?'] = true, [':'] = true, [','] = true,  ['['] = true, [']'] = true, ['{'] = true,
        ['}'] = true, ['#'] = true, ['&'] = true,  ['*'] = true, ['!'] = true, ['|'] = true,
        ['>'] = true, ['%'] = true, ['\''] = true, ['"'] = true, ['@'] = true, ['`'] = true};
    return indicators[(uint8_t)c];
}

static const char *skip_spaces(const char *at) {
    while (*at == ' ') {
        at++;
    }
    return at;
}

static void start_line(YamlScanner *scanner, const char *line) {
    scanner->at = line == scanner->end ? line : skip_spaces(line);
    scanner->column = line == scanner->end ? END_OF_TEXT : scanner->at - line;
}

// Goes to the next line's content. False if this line has more, or that one is empty.
static bool finish_line(YamlScanner *scanner) {
    const char *at = skip_spaces(scanner->at);
    if (!is_line_end(at)) {
        return false;
    }
    start_line(scanner, at + 1 + (*at == '\r'));
    return scanner->column == END_OF_TEXT || is_printable(*scanner->at);
}

// The end of the unquoted text that starts at `at`, outside brackets: a colon that ends a key, or
// whatever else stops it. It is `at` if no such text starts there.
static const char *end_of_plain(const char *at) {
    if (is_indicator(*at) || is_list_entry(at)) {
        return at;
    }
    while (is_printable(*at) && *at != '#' && !(*at == ':' && is_blank(at + 1))) {
        at++;
    }
    return at;
}

// The same inside brackets, for text without spaces.
static const char *end_of_word(const char *at) {
    while (*at > ' ' && *at <= '~' && !is_indicator(*at)) {
        at++;
    }
    return at;
}

// ---- Values

static Yaml value_at(const YamlScanner *scanner, Shape kind, const char *at) {
    return (Yaml){.kind = kind,
                  .text = "",
                  .place = source_place(scanner->source, (size_t)(at - scanner->source->text))};
}

static const char *keep_text(YamlScanner *scanner, const char *text, size_t length) {
    if (length > LONGEST_SHARED_TEXT) {
        return arena_text(scanner->arena, text, length);
    }
    size_t slot = hash_bytes(text, length, 0) % RECENT_TEXTS;
    if (scanner->recent_lengths[slot] != length ||
        memcmp(scanner->recent[slot], text, length) != 0) {
        scanner->recent[slot] = arena_text(scanner->arena, text, length);
        scanner->recent_lengths[slot] = (uint8_t)length;
    }
    return scanner->recent[slot];
}

static void set_text(YamlScanner *scanner, uint32_t depth, const char *start, const char *end,
                     Yaml *value) {
    if (depth <= scanner->kept_depth && end > start) {
        value->count = (uint32_t)(end - start);
        value->text = keep_text(scanner, start, value->count);
    }
}

// Takes the unquoted text from the present position to `end`, without the spaces at its end.
static bool take_plain(YamlScanner *scanner, uint32_t depth, const char *end, Yaml *value) {
    const char *start = scanner->at;
    scanner->at = end;
    while (end > start && end[-1] == ' ') {
        end--;
    }
    *value = value_at(scanner, SHAPE_TEXT, start);
    set_text(scanner, depth, start, end, value);
    return end > start;
}

// Takes the text from `start` to `end` as libyaml reads it.
static bool take_complex(YamlScanner *scanner, const char *start, const char *end, Yaml *value) {
    const char *text = scanner->source->text;
    scanner->at = end;
    return yaml_read_text(scanner->source, (size_t)(start - text), (size_t)(end - text),
                          scanner->arena, value);
}

// The closing quote, if all that comes before it stands for itself. Otherwise null.
static const char *end_of_simple_quote(const char *quote) {
    const char *end = quote + 1;
    while (is_printable(*end) && *end != *quote && *end != '\\') {
        end++;
    }
    return *end == *quote && end[1] != *quote ? end : NULL;
}

static bool scan_quoted(YamlScanner *scanner, uint32_t depth, Yaml *value) {
    const char *quote = scanner->at;
    const char *end = end_of_simple_quote(quote);
    if (end) {
        *value = value_at(scanner, SHAPE_TEXT, quote);
        value->quoted = true;
        set_text(scanner, depth, quote + 1, end, value);
        scanner->at = end + 1;
        return true;
    }
    for (end = quote + 1; end < scanner->end; end++) {
        if (*quote == '"' ? *end == '\\' : *end == '\'' && end[1] == '\'') {
            end++;
        } else if (*end == *quote) {
            return take_complex(scanner, quote, end + 1, value);
        }
    }
    return false;
}

// Unquoted text goes on over the lines that are empty, or indented further than `column`.
static bool scan_long_plain(YamlScanner *scanner, const char *start, ptrdiff_t column,
                            Yaml *value) {
    for (const char *at = start;; at = scanner->at) {
        while (is_printable(*at)) {
            at++;
        }
        if (!is_line_end(at)) {
            return false;
        }
        start_line(scanner, at + 1 + (*at == '\r'));
        if (scanner->column == END_OF_TEXT ||
            (scanner->column <= column && !is_line_end(scanner->at))) {
            return !is_document_mark(start) && take_complex(scanner, start, at, value) &&
                   finish_line(scanner);
        }
    }
}

// Adds an item to the open map or list at `depth`. `key` is null in a list.
static void add_item(YamlScanner *scanner, uint32_t depth, const char *key, const char *key_end,
                     Yaml *item) {
    if (depth >= scanner->kept_depth) {
        return;
    }
    if (key) {
        size_t quotes = is_quote(*key);
        size_t length = (size_t)(key_end - key) - 2 * quotes;
        size_t gap = item->place.offset - (size_t)(key - scanner->source->text);
        item->key = length ? keep_text(scanner, key + quotes, length) : "";
        item->key_tag = yaml_key_tag(key + quotes, length);
        item->key_gap = (uint16_t)MIN(gap, UINT16_MAX);
    }
    array_push(scanner->arena->heap, &scanner->pending, *item);
}

static void close_items(YamlScanner *scanner, size_t base, Yaml *value) {
    value->count = (uint32_t)(scanner->pending.count - base);
    value->items =
        arena_copy(scanner->arena, scanner->pending.items + base, value->count * sizeof(Yaml));
    scanner->pending.count = base;
}

// Whether the text from `key` to `end` is a key, and `end` its colon.
static bool is_key(const char *key, const char *end) {
    return end > key && end - key < LONGEST_KEY && *end == ':' && end[-1] != ' ' &&
           is_blank(end + 1);
}

// ---- In brackets

static bool scan_bracketed(YamlScanner *scanner, uint32_t depth, Yaml *value);

static bool scan_bracketed_item(YamlScanner *scanner, uint32_t depth, Yaml *item) {
    const char *at = scanner->at;
    return *at == '{' || *at == '['
               ? scan_bracketed(scanner, depth, item)
               : !is_list_entry(at) && take_plain(scanner, depth, end_of_word(at), item);
}

static bool scan_bracketed_member(YamlScanner *scanner, uint32_t depth) {
    const char *key = scanner->at;
    const char *key_end = end_of_word(key);
    if (!is_key(key, key_end)) {
        return false;
    }
    scanner->at = skip_spaces(key_end + 1);
    Yaml member = value_at(scanner, SHAPE_TEXT, scanner->at);
    bool is_empty = *scanner->at == ',' || *scanner->at == '}';
    if (!is_empty && !scan_bracketed_item(scanner, depth + 1, &member)) {
        return false;
    }
    add_item(scanner, depth, key, key_end, &member);
    return true;
}

// A long reference goes on to another line after a comma.
static bool skip_comma(YamlScanner *scanner) {
    if (*scanner->at != ',') {
        return false;
    }
    scanner->at = skip_spaces(scanner->at + 1);
    return !is_line_end(scanner->at) || (finish_line(scanner) && scanner->column > 0);
}

static bool scan_bracketed(YamlScanner *scanner, uint32_t depth, Yaml *value) {
    bool is_map = *scanner->at == '{';
    size_t base = scanner->pending.count;
    *value = value_at(scanner, is_map ? SHAPE_MAP : SHAPE_LIST, scanner->at++);
    if (depth >= MAX_YAML_DEPTH) {
        return false;
    }
    for (bool is_first = true; *scanner->at != (is_map ? '}' : ']'); is_first = false) {
        Yaml item;
        if ((!is_first && !skip_comma(scanner)) ||
            !(is_map ? scan_bracketed_member(scanner, depth)
                     : scan_bracketed_item(scanner, depth + 1, &item))) {
            return false;
        }
        if (!is_map) {
            add_item(scanner, depth, NULL, NULL, &item);
        }
    }
    scanner->at++;
    close_items(scanner, base, value);
    return true;
}

// ---- By indentation

static bool scan_block(YamlScanner *scanner, uint32_t depth, Yaml *value);

// A value that starts on the line of its key or its dash, which is at `column`.
static bool scan_inline(YamlScanner *scanner, uint32_t depth, ptrdiff_t column, Yaml *value) {
    const char *start = scanner->at;
    if (*start == '{' || *start == '[') {
        return scan_bracketed(scanner, depth, value) && finish_line(scanner);
    }
    if (is_quote(*start)) {
        return scan_quoted(scanner, depth, value) && finish_line(scanner);
    }
    return take_plain(scanner, depth, end_of_plain(start), value) &&
           ((finish_line(scanner) && scanner->column <= column) ||
            scan_long_plain(scanner, start, column, value));
}

static bool scan_member(YamlScanner *scanner, uint32_t depth) {
    ptrdiff_t column = scanner->column;
    const char *key = scanner->at;
    const char *closing = is_quote(*key) ? end_of_simple_quote(key) : NULL;
    const char *key_end = closing ? closing + 1 : end_of_plain(key);
    if (!is_key(key, key_end) || (column == 0 && is_document_mark(key))) {
        return false;
    }
    Yaml member = value_at(scanner, SHAPE_TEXT, key_end + 1);
    scanner->at = skip_spaces(key_end + 1);
    bool is_inline = !is_line_end(scanner->at);
    if (!(is_inline ? scan_inline(scanner, depth + 1, column, &member) : finish_line(scanner))) {
        return false;
    }
    // A list need not be indented further than its key.
    bool has_block = !is_inline && (scanner->column > column ||
                                    (scanner->column == column && is_list_entry(scanner->at)));
    if (has_block && !scan_block(scanner, depth + 1, &member)) {
        return false;
    }
    add_item(scanner, depth, key, key_end, &member);
    return true;
}

static bool scan_entry(YamlScanner *scanner, uint32_t depth) {
    ptrdiff_t column = scanner->column;
    const char *dash = scanner->at;
    const char *at = scanner->at = skip_spaces(dash + 1);
    Yaml item = value_at(scanner, SHAPE_TEXT, dash + 1);
    scanner->column += at - dash;
    bool is_read = is_line_end(at) ? finish_line(scanner)
                   : is_list_entry(at) || *end_of_plain(at) == ':'
                       ? scan_block(scanner, depth + 1, &item)
                       : scan_inline(scanner, depth + 1, column, &item);
    if (is_read) {
        add_item(scanner, depth, NULL, NULL, &item);
    }
    return is_read;
}

static bool scan_block(YamlScanner *scanner, uint32_t depth, Yaml *value) {
    ptrdiff_t column = scanner->column;
    bool is_list = is_list_entry(scanner->at);
    size_t base = scanner->pending.count;
    *value = value_at(scanner, is_list ? SHAPE_LIST : SHAPE_MAP, scanner->at);
    if (depth >= MAX_YAML_DEPTH) {
        return false;
    }
    while (scanner->column == column && (!is_list || is_list_entry(scanner->at))) {
        if (!(is_list ? scan_entry : scan_member)(scanner, depth)) {
            return false;
        }
    }
    close_items(scanner, base, value);
    return scanner->column <= column;
}

bool yaml_scan(YamlScanner *scanner, size_t start, size_t end, uint32_t kept_depth, Yaml *result) {
    const char *text = scanner->source->text;
    assert(start <= end && end <= scanner->source->size);
    if (start == end || text[end - 1] != '\n') {
        return false;
    }
    scanner->end = text + end;
    scanner->kept_depth = kept_depth;
    scanner->pending.count = 0;
    start_line(scanner, text + start);
    return scan_block(scanner, 0, result) && scanner->column == END_OF_TEXT;
}
