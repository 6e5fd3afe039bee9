// A tokenizer for just enough of C# to find bakers. It yields words and punctuation, and drops
// comments, directives and the content of strings.
#ifndef BAKE_IMPORT_UNITY_CSHARP_H
#define BAKE_IMPORT_UNITY_CSHARP_H

#include <string.h>

#include "base/array.h"

typedef struct Token {
    const char *text;
    uint32_t length;   // 0 at the end of the file; a string is just its quotation mark
    uint32_t if_depth; // how many `#if`s it is in
} Token;

// Splits the text into tokens. It adds a `;` at the start and an empty token at the end, so every
// real token has a neighbour on each side. `text` must be followed by FILE_PADDING zeros.
const Token *csharp_tokens(Heap *heap, const char *text, size_t size);

static inline bool token_is(const Token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline bool token_same(const Token *a, const Token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

// Whether the token is a single character, and one of those in `marks`.
static inline bool token_in(const Token *token, const char *marks) {
    return token->length == 1 && token->text[0] && strchr(marks, token->text[0]);
}

// Whether the token is an identifier or a keyword.
bool token_is_word(const Token *token);
// The closing bracket of the innermost pair that `token` is inside, or else the empty last token.
const Token *token_closer(const Token *token);

#endif
