#include "import/draft/tokens.h"

#include "base/array.h"
#include "base/utf8.h"
#include "json/number.h"

enum { DEEPEST_INTERPOLATION = 16 };

typedef enum Truth { TRUTH_NO, TRUTH_MAYBE, TRUTH_YES } Truth;

// An #if that has not met its #endif.
typedef struct OpenIf {
    Truth current; // whether the current branch is compiled, given the #ifs around it
    bool has_kept; // one of its branches so far
} OpenIf;

typedef struct Tokenizer {
    const Source *source;
    Interner *interner;
    Heap *heap;
    ARRAY(Token) tokens;
    Indices open_brackets;
    ARRAY(OpenIf) open_ifs; // the first stands for the whole file
} Tokenizer;

bool text_is_among(const char *text, const char *words) {
    size_t length = strlen(text);
    for (const char *at = words; length && (at = strstr(at, text)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || !at[length])) {
            return true;
        }
    }
    return false;
}

const Token *token_seek(const Token *token, const char *words) {
    while (token->kind != TOKEN_END && !token_among(token, ") ] }") && !token_among(token, words)) {
        token = token_skip(token);
    }
    return token;
}

// 0 if no word or number goes on here. A byte that is not UTF-8 is no letter.
static size_t letter_length(const char *at, const char *end) {
    uint32_t point = 0;
    if ((signed char)*at < 0) {
        size_t length = utf8_decode(at, (size_t)(end - at), &point);
        return point == 0xA0 || point == 0xFEFF ? 0 : length; // spaces that editors leave
    }
    return ((*at | 0x20) >= 'a' && (*at | 0x20) <= 'z') || *at == '_' || is_digit(*at);
}

static const char *skip_word(const char *at, const char *end) {
    for (size_t length; (length = letter_length(at, end));) {
        at += length;
    }
    return at;
}

static const char *skip_number(const char *at, const char *end) {
    bool is_hex = at[0] == '0' && (at[1] | 0x20) == 'x';
    at = skip_word(at, end);
    while (is_digit(at[*at != 0]) &&
           (*at == '.' || (!is_hex && (*at == '-' || *at == '+') && (at[-1] | 0x20) == 'e'))) {
        at = skip_word(at + 1, end);
    }
    return at;
}

static const char *skip_mark(const char *at) {
    static const char pairs[] = "=> == != <= >= && || ++ -- += -= *= /= %= |= &= ^= << ?? ?. ::";
    bool is_pair = at[1] > ' ' && text_is_among((char[]){at[0], at[1], 0}, pairs) &&
                   !(at[0] == '?' && is_digit(at[2]));
    return at + 1 + is_pair;
}

// ---- Literals

// The position just after the next `closer`, or `end` if there is none.
static const char *skip_past(const char *at, const char *end, const char *closer, size_t length) {
    const char *found = memmem(at, (size_t)(end - at), closer, length);
    return found ? found + length : end;
}

// The length of the `$` and `@` signs that may come before a string's opening quote.
static size_t prefix_length(const char *at) {
    size_t length = 0;
    while (length < 4 && (at[length] == '$' || at[length] == '@')) {
        length++;
    }
    return length;
}

static bool starts_literal(const char *at) {
    return *at == '\'' || at[prefix_length(at)] == '"';
}

static const char *skip_literal(const char *at, const char *end, int depth);

// Skips the code between the braces of an interpolated string, which may hold strings of its own.
static const char *skip_interpolation(const char *at, const char *end, int depth) {
    while (at < end && *at != '}') {
        at = depth < DEEPEST_INTERPOLATION && starts_literal(at) ? skip_literal(at, end, depth + 1)
                                                                 : at + 1;
    }
    return at;
}

static const char *skip_literal(const char *at, const char *end, int depth) {
    assert(starts_literal(at));
    size_t prefix = prefix_length(at);
    bool verbatim = memchr(at, '@', prefix) != NULL;
    bool interpolated = memchr(at, '$', prefix) != NULL;
    at += prefix;
    size_t quotes = strspn(at, "\"");
    if (quotes >= 3 && !verbatim) { // a raw string ends in as many quotes as it starts with
        return skip_past(at + quotes, end, at, quotes);
    }
    for (char quote = *at++; at < end && (verbatim || *at != '\n');) {
        bool doubled =
            at[0] == at[1] && ((verbatim && *at == quote) || (interpolated && *at == '{'));
        if (doubled || (*at == '\\' && !verbatim)) {
            at += 2;
        } else if (*at == quote) {
            return at + 1;
        } else {
            at = interpolated && *at == '{' ? skip_interpolation(at, end, depth) : at + 1;
        }
    }
    return MIN(at, end);
}

// Whether the literal is a string that means just what is between its quotation marks.
static bool is_plain_string(const char *start, const char *end) {
    bool is_plain = *start == '"' && end - start >= 2 && end[-1] == '"';
    for (const char *at = start + 1; is_plain && at < end - 1; at++) {
        is_plain = *at >= ' ' && *at != '\\' && *at != '"';
    }
    return is_plain;
}

// ---- Directives

// Bakers run in the editor, and in one that is new enough for the project.
static Truth truth_of_symbol(const char *at, size_t length) {
    static const char newer[] = "_OR_NEWER";
    size_t suffix = sizeof newer - 1;
    char name[64] = {0};
    memcpy(name, at, MIN(length, sizeof name - 1));
    return text_is_among(name, "true UNITY_EDITOR") ||
                   (length > suffix && memcmp(at + length - suffix, newer, suffix) == 0)
               ? TRUTH_YES
           : text_is_among(name, "false UNITY_DISABLE_MANAGED_COMPONENTS UNITY_DOTSRUNTIME")
               ? TRUTH_NO
               : TRUTH_MAYBE;
}

// Anything with brackets or a comparison is a maybe.
static Truth truth_of_condition(const char *at, const char *end) {
    Truth any = TRUTH_NO;
    Truth all = TRUTH_YES;
    for (at += strspn(at, " \t"); !strchr("/\r\n", *at); at += strspn(at, " \t&")) {
        if (*at == '|') {
            any = MAX(any, all);
            all = TRUTH_YES;
            at += strspn(at, "|");
            continue;
        }
        bool is_negated = *at == '!';
        const char *name = at + is_negated;
        at = skip_word(name, end);
        if (at == name) {
            return TRUTH_MAYBE;
        }
        Truth truth = truth_of_symbol(name, (size_t)(at - name));
        truth = is_negated ? (Truth)(TRUTH_YES - truth) : truth;
        all = MIN(all, truth);
    }
    return MAX(any, all);
}

// The branch that is kept is the first that may be compiled.
static void read_directive(Tokenizer *tokenizer, const char *name, const char *end) {
    const char *rest = skip_word(name, end);
    const Str *word = intern(tokenizer->interner, name, (size_t)(rest - name));
    if (str_is(word, "if")) {
        array_push(tokenizer->heap, &tokenizer->open_ifs, (OpenIf){0});
    }
    if (tokenizer->open_ifs.count == 1) {
        return;
    }
    OpenIf *open = &tokenizer->open_ifs.items[tokenizer->open_ifs.count - 1];
    if (str_is(word, "endif")) {
        tokenizer->open_ifs.count--;
    } else if (text_is_among(word->text, "if elif else")) {
        Truth own = open->has_kept         ? TRUTH_NO
                    : str_is(word, "else") ? TRUTH_YES
                                           : truth_of_condition(rest, end);
        open->has_kept |= own != TRUTH_NO;
        open->current = MIN(own, open[-1].current);
    }
}

// ---- The whole

static Truth current_truth(const Tokenizer *tokenizer) {
    return tokenizer->open_ifs.items[tokenizer->open_ifs.count - 1].current;
}

static void close_bracket(Tokenizer *tokenizer) {
    uint32_t opener = tokenizer->open_brackets.items[--tokenizer->open_brackets.count];
    tokenizer->tokens.items[opener].span = (uint32_t)tokenizer->tokens.count - opener;
}

static void add_token(Tokenizer *tokenizer, TokenKind kind, const char *start, const char *end) {
    if (kind == TOKEN_MARK && strchr("([{", *start)) {
        array_push(tokenizer->heap, &tokenizer->open_brackets, (uint32_t)tokenizer->tokens.count);
    } else if (kind == TOKEN_MARK && strchr(")]}", *start) && tokenizer->open_brackets.count) {
        close_bracket(tokenizer);
    }
    const Source *source = tokenizer->source;
    Token token = {.text = intern(tokenizer->interner, start, (size_t)(end - start))->text,
                   .place = source_place(source, (size_t)(start - source->text)),
                   .kind = (uint8_t)kind,
                   .is_conditional = current_truth(tokenizer) == TRUTH_MAYBE};
    array_push(tokenizer->heap, &tokenizer->tokens, token);
}

// Returns where the next one may start.
static const char *read_token(Tokenizer *tokenizer, const char *at, const char *end) {
    const char *next = at + 1;
    if (starts_literal(at)) {
        next = skip_literal(at, end, 0);
        bool is_plain = is_plain_string(at, next);
        add_token(tokenizer, is_plain ? TOKEN_STRING : TOKEN_OTHER_LITERAL, at,
                  is_plain ? next - 1 : at + 1);
    } else if (is_digit(at[*at == '.'])) {
        next = skip_number(at, end);
        add_token(tokenizer, TOKEN_NUMBER, at, next);
    } else if (letter_length(at, end)) {
        next = skip_word(at, end);
        add_token(tokenizer, TOKEN_WORD, at, next);
    } else if ((signed char)*at > ' ' && *at != '@') {
        next = skip_mark(at);
        add_token(tokenizer, TOKEN_MARK, at, next);
    }
    return next;
}

const Token *tokens_read(const Source *source, Interner *interner, Heap *heap) {
    Tokenizer tokenizer = {.source = source, .interner = interner, .heap = heap};
    const char *end = source->text + source->size;
    array_push(heap, &tokenizer.open_ifs, (OpenIf){TRUTH_YES, true});
    array_push(heap, &tokenizer.tokens, (Token){.text = ";", .kind = TOKEN_MARK});
    for (const char *at = source->text; at < end;) {
        if (*at == '#') {
            read_directive(&tokenizer, at + 1 + strspn(at + 1, " \t"), end);
            at += strcspn(at, "\r\n");
        } else if (*at > ' ' &&
                   (current_truth(&tokenizer) == TRUTH_NO || (at[0] == '/' && at[1] == '/'))) {
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_past(at + 2, end, "*/", 2);
        } else {
            at = current_truth(&tokenizer) == TRUTH_NO ? at + 1 : read_token(&tokenizer, at, end);
        }
    }
    while (tokenizer.open_brackets.count) {
        close_bracket(&tokenizer);
    }
    add_token(&tokenizer, TOKEN_END, end, end);
    heap_free(heap, tokenizer.open_brackets.items);
    heap_free(heap, tokenizer.open_ifs.items);
    return tokenizer.tokens.items;
}
