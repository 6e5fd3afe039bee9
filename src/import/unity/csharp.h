// Just enough of C# to find bakers: words and marks, without comments, strings or directives.
#ifndef BAKE_IMPORT_UNITY_CSHARP_H
#define BAKE_IMPORT_UNITY_CSHARP_H

#include <string.h>

#include "base/array.h"

typedef struct Token {
    const char *text;
    uint32_t length;   // 0 at the end of the file; a string is just its quotation mark
    uint32_t if_depth; // how many `#if`s it is in
} Token;

// The last has no length, and the first is a `;`, so every other has one on each side. `text` is
// followed by FILE_PADDING zeros.
const Token *csharp_tokens(Heap *heap, const char *text, size_t size);

static inline bool token_is(const Token *token, const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, token->length) == 0;
}

static inline bool token_same(const Token *a, const Token *b) {
    return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
}

// Whether it is one of these marks.
static inline bool token_in(const Token *token, const char *marks) {
    return token->length == 1 && token->text[0] && strchr(marks, token->text[0]);
}

bool token_is_word(const Token *token);
// The bracket that closes the one that `token` is in, or else the end.
const Token *token_closer(const Token *token);

#endif
