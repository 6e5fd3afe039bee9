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
    const char *limit; // no comment is followed past here
    const Source *source;
    Arena *arena; // for values
    Interner *interner;
    Diags *diags;
    bool guessing; // reading ahead on a guess: any fault just fails, with no diagnostic
    bool failed;
    size_t failed_at;
    ARRAY(Value) open_items; // of the arrays and objects being read
    Text unescaped;
} Scanner;

// Text that lasts until the next string is scanned.
typedef struct Span {
    const char *text;
    size_t length;
} Span;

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
// Stops it with a syntax error: "expected WHAT".
void scan_expected(Scanner *scanner, const char *what);

void scan_space(Scanner *scanner);

// The first character of the next token.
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

// One with an escape, a fault or anything beyond ASCII.
Span scan_awkward_string(Scanner *scanner);

// The scanner is at its opening quote.
static inline Span scan_string(Scanner *scanner) {
    const char *start = scanner->at + 1;
    const char *end = span_plain_text(start);
    if (*end != '"') {
        return scan_awkward_string(scanner);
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

// Any value. It is null after a syntax error.
Value scan_value(Scanner *scanner);
// Reports anything but space and comments that is left.
void scan_finish(Scanner *scanner);

// Decodes and reads a whole file. Null after a syntax error; a repeated key is reported and read.
const Value *json_read(Source *source, Arena *arena, Interner *interner, Diags *diags);

#endif
