#include "import/unity/csharp.h"

#include "json/number.h"

enum { DEEPEST_INTERPOLATION = 16 };

static bool is_letter(char c) {
    return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_' || (signed char)c < 0;
}

bool token_is_word(const Token *token) {
    return token->length && is_letter(token->text[0]);
}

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

const Token *csharp_tokens(Heap *heap, const char *text, size_t size) {
    ARRAY(Token) tokens = {0};
    const char *end = text + size;
    uint32_t if_depth = 0;
    array_push(heap, &tokens, (Token){";", 1, 0});
    for (const char *at = text; at < end;) {
        const char *start = at;
        if (*at == '#') {
            at += 1 + strspn(at + 1, " \t");
            if_depth += strncmp(at, "if", 2) == 0;
            if_depth -= if_depth && strncmp(at, "endif", 5) == 0;
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '/') {
            at += strcspn(at, "\r\n");
        } else if (at[0] == '/' && at[1] == '*') {
            at = skip_past(at + 2, end, "*/", 2);
        } else if (starts_literal(at)) {
            array_push(heap, &tokens, (Token){at + prefix_length(at), 1, if_depth});
            at = skip_literal(at, end, 0);
        } else if ((unsigned char)*at++ > ' ' && *start != '@') {
            while ((is_letter(*start) || is_digit(*start)) && (is_letter(*at) || is_digit(*at))) {
                at++;
            }
            array_push(heap, &tokens, (Token){start, (uint32_t)(at - start), if_depth});
        }
    }
    array_push(heap, &tokens, (Token){end, 0, 0});
    return tokens.items;
}

const Token *token_closer(const Token *token) {
    for (size_t depth = 0; token->length; token++) {
        if (depth == 0 && token_in(token, ")]}")) {
            break;
        }
        depth += token_in(token, "([{");
        depth -= token_in(token, ")]}");
    }
    return token;
}
