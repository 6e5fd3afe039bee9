// The scanner's tokens: white space, comments and strings, and the diagnostics for syntax errors.
#include "json/scan.h"

#include "base/utf8.h"
#include "input/decode.h"

// A scanner that has failed points at these zeros, so that it finds no more tokens.
static const char no_input[FILE_PADDING];

Scanner scanner_start(const Source *source, Arena *arena, Interner *interner, Heap *scratch,
                      Diags *diags) {
    return (Scanner){.at = source->text,
                     .limit = source->text + source->size,
                     .source = source,
                     .arena = arena,
                     .interner = interner,
                     .diags = diags,
                     .unescaped = {.heap = scratch}};
}

void scan_stop(Scanner *scanner) {
    scanner->failed_at = scan_place(scanner).offset;
    scanner->failed = true;
    scanner->at = no_input;
}

static void fail(Scanner *scanner, const char *at, Code code, const char *message,
                 const char *hint) {
    scanner->at = at;
    Place place = scan_place(scanner);
    if (!scanner->guessing &&
        !input_report_conflict(scanner->source, place.offset, scanner->diags)) {
        diag_add(scanner->diags, code, place, "%s", message)->hint = hint;
    }
    scan_stop(scanner);
}

static size_t bytes_left(const Scanner *scanner, const char *at) {
    assert(at >= scanner->source->text && at <= scanner->source->text + scanner->source->size);
    return (size_t)(scanner->source->text + scanner->source->size - at);
}

// Decodes the character at `at` and returns its size. At the end of the file, a NUL or invalid
// UTF-8, it fails the scan and returns 0.
static size_t check_character(Scanner *scanner, const char *at, uint32_t *point) {
    size_t left = bytes_left(scanner, at);
    size_t size = left ? utf8_decode(at, left, point) : 0;
    if (!left) {
        fail(scanner, at, CODE_SYNTAX, "the file ends too soon",
             "was it cut short, or is a closing quote or bracket missing?");
    } else if (!size) {
        fail(scanner, at, CODE_BAD_ENCODING, "invalid UTF-8", "save the file as UTF-8");
    } else if (!*point) {
        fail(scanner, at, CODE_NUL_IN_TEXT, "a NUL byte",
             "is this a binary file, or a damaged one?");
    }
    return scanner->failed ? 0 : size;
}

static const char *hint_for(uint32_t found) {
    if (found == '\'' || (found >= 0x2018 && found <= 0x201F)) {
        return "text goes in straight double quotes";
    }
    if (found == 0xA0 || found == 0xFEFF || (found >= 0x2000 && found <= 0x200F) ||
        found == 0x3000) {
        return "there is an invisible character here; delete it";
    }
    if (found == '#') {
        return "a comment starts with //";
    }
    return found == '"' || found == '{' || found == '['
               ? "is a comma or a colon missing before this?"
               : "check the commas, quotes and brackets up to here";
}

void scan_expected(Scanner *scanner, const char *what) {
    uint32_t found = 0;
    if (scanner->failed || scanner->guessing) {
        scan_stop(scanner);
    } else if (check_character(scanner, scanner->at, &found)) {
        const char *message = arena_format(scanner->diags->arena, "expected %s", what);
        fail(scanner, scanner->at, CODE_SYNTAX, message, hint_for(found));
    }
}

// Returns the end of the comment at `start`. Its bytes are not checked, since they reach no output
// and old editors leave Latin-1 there.
static const char *skip_comment(Scanner *scanner, const char *start) {
    assert(start[0] == '/' && (start[1] == '/' || start[1] == '*'));
    const char *at = start + 2;
    if (start[1] == '/') {
        while (at < scanner->limit && *at != '\n' && *at != '\r') {
            at++;
        }
        if (at < scanner->limit || !scanner->guessing) {
            return at;
        }
    }
    for (; start[1] == '*' && at + 1 < scanner->limit; at++) {
        if (at[0] == '*' && at[1] == '/') {
            return at + 2;
        }
    }
    fail(scanner, start, CODE_SYNTAX, "the comment has no end", "close it with */");
    return scanner->at;
}

void scan_space(Scanner *scanner) {
    const char *at = span_space(scanner->at);
    while (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
        at = span_space(skip_comment(scanner, at));
    }
    scanner->at = at;
}

static bool read_hex4(const char *at, uint32_t *unit) {
    int32_t number = hex_read(at, 4);
    *unit = (uint32_t)number;
    return number >= 0;
}

// Appends the character that the escape at `at` stands for to `unescaped`. Returns the length of
// the escape.
static size_t read_escape(Scanner *scanner, const char *at) {
    assert(*at == '\\');
    static const char escapes[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    const char *simple = at[1] ? strchr(escapes, at[1]) : NULL;
    uint32_t point = 0;
    uint32_t low = 0;
    size_t length = 6;
    if (simple) {
        text_char(&scanner->unescaped, meanings[simple - escapes]);
        return 2;
    }
    if (at[1] != 'u' || !read_hex4(at + 2, &point)) {
        fail(scanner, at, CODE_SYNTAX, "unknown escape in text",
             "write a backslash as \\\\, or use / in file names");
        return 0;
    }
    if (utf16_is_high(point) && at[6] == '\\' && at[7] == 'u' && read_hex4(at + 8, &low) &&
        utf16_is_low(low)) {
        point = utf16_join(point, low);
        length = 12;
    }
    if (point == 0) {
        fail(scanner, at, CODE_NUL_IN_TEXT, "text holds a NUL", "remove it");
    } else if (utf16_is_high(point) || utf16_is_low(point)) {
        fail(scanner, at, CODE_BAD_ENCODING, "half of a surrogate pair",
             "was the text cut in the middle of a character?");
    } else {
        scanner->unescaped.length += utf8_encode(point, text_room(&scanner->unescaped, 4));
    }
    return length;
}

Span scan_general_string(Scanner *scanner) {
    const char *opening = scanner->at;
    const char *at = opening + 1;
    Text *text = &scanner->unescaped;
    text->length = 0;
    while (*at != '"' && !scanner->failed) {
        uint32_t point = 0;
        size_t plain = (size_t)(span_plain_text(at) - at);
        size_t size = plain ? plain : check_character(scanner, at, &point);
        if (point == '\\') {
            size = read_escape(scanner, at);
        } else if (point == '\n' || point == '\r') {
            fail(scanner, opening, CODE_SYNTAX, "the text has no closing quote on its line",
                 "write a line break in text as \\n");
        } else if (!plain && size && point < ' ') {
            fail(scanner, at, CODE_SYNTAX, "a control character in text",
                 "write it as an escape, such as \\t");
        } else {
            text_add(text, at, size);
        }
        at += scanner->failed ? 0 : size;
    }
    if (scanner->failed) {
        return (Span){"", 0};
    }
    scanner->at = at + 1;
    return (Span){text_string(text), text->length};
}

void scan_finish(Scanner *scanner) {
    scan_peek(scanner);
    if (!scanner->failed && bytes_left(scanner, scanner->at)) {
        scan_expected(scanner, "the end of the file");
    }
}
