// A pull scanner for the JSON that people write: it keeps positions and exact integers, and allows
// comments and trailing commas. After a syntax error it reports nothing more and every loop ends,
// so callers need check `failed` only once.
#ifndef BAKE_JSON_SCAN_H
#define BAKE_JSON_SCAN_H

#include "diag/diag.h"
#include "json/span.h"
#include "json/value.h"

typedef struct Scanner {
    const char *at;
    const char *limit; // the search for the end of a comment stops here
    const Source *source;
    Arena *arena; // for values
    Interner *interner;
    Diags *diags;
    // When set, an error stops the scan with no diagnostic. This is for a caller that only guesses
    // where a value starts, or what kind of file it has.
    bool guessing;
    bool failed;
    size_t failed_at;        // the offset at which the scan stopped
    ARRAY(Value) open_items; // of the arrays and objects being read
    Text unescaped;          // the last string that could not be used where it lies
} Scanner;

// The content of a string, which need not end in a NUL. It lasts until the next string is scanned.
typedef struct Span {
    const char *text;
    size_t length;
} Span;

static inline bool scanned_text_is(Span scanned, const char *text) {
    return scanned.length == strlen(text) && memcmp(scanned.text, text, scanned.length) == 0;
}

// `source` has been through input_decode. Working memory comes from `scratch`.
Scanner scanner_start(const Source *source, Arena *arena, Interner *interner, Heap *scratch,
                      Diags *diags);

static inline Place scan_place(const Scanner *scanner) {
    const Source *source = scanner->source;
    return source_place(source, scanner->failed ? scanner->failed_at
                                                : (size_t)(scanner->at - source->text));
}

// Stops the scan with no diagnostic of its own.
void scan_stop(Scanner *scanner);
// Stops the scan with a syntax error: "expected WHAT".
void scan_expected(Scanner *scanner, const char *what);

// Moves past white space and comments.
void scan_space(Scanner *scanner);

// Moves to the next token, and returns its first character.
static inline char scan_peek(Scanner *scanner) {
    if ((unsigned char)*scanner->at <= ' ' || *scanner->at == '/') {
        scan_space(scanner);
    }
    return *scanner->at;
}

// Moves past `token` if it is next.
static inline bool scan_take(Scanner *scanner, char token) {
    if (*scanner->at != token && scan_peek(scanner) != token) {
        return false;
    }
    scanner->at++;
    return true;
}

// Moves to the next item of an open array or object, or else past `closer` and returns false:
// `for (bool first = true; scan_next(scanner, ']', first); first = false)`.
static inline bool scan_next(Scanner *scanner, char closer, bool first) {
    if (first || scan_take(scanner, ',')) {
        if (scan_peek(scanner) != closer) {
            return !scanner->failed;
        }
    } else if (*scanner->at != closer) {
        scan_expected(scanner, closer == ']' ? "\",\" or \"]\"" : "\",\" or \"}\"");
        return false;
    }
    scanner->at++;
    return false;
}

// The general case of scan_string: a string with an escape, an error or a byte beyond ASCII.
Span scan_general_string(Scanner *scanner);

// Reads the string whose opening quote the scanner is at.
static inline Span scan_string(Scanner *scanner) {
    assert(*scanner->at == '"');
    const char *start = scanner->at + 1;
    const char *end = span_plain_text(start);
    if (*end != '"') {
        return scan_general_string(scanner);
    }
    scanner->at = end + 1;
    return (Span){start, (size_t)(end - start)};
}

// Reads a key and its colon, and moves to the value.
static inline Span scan_key(Scanner *scanner) {
    if (*scanner->at != '"') {
        scan_expected(scanner, "a key in double quotes");
        return (Span){"", 0};
    }
    Span key = scan_string(scanner);
    if (!scan_take(scanner, ':')) {
        scan_expected(scanner, "\":\"");
    }
    scan_peek(scanner);
    return key;
}

// Reads any value. After a syntax error the result is a VALUE_NULL.
Value scan_value(Scanner *scanner);
// Reports an error unless only white space and comments are left in the file.
void scan_finish(Scanner *scanner);

// Decodes and reads a whole file. Returns null after a syntax error. A repeated key is reported
// too, but then the rest of the file is still returned.
const Value *json_read(Source *source, Arena *arena, Interner *interner, Diags *diags);

#endif
