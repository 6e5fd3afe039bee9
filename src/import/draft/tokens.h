// C# as tokens, without its comments and directives. Of an #if, only one branch is kept.
#ifndef BAKE_IMPORT_DRAFT_TOKENS_H
#define BAKE_IMPORT_DRAFT_TOKENS_H

#include <string.h>

#include "base/str.h"
#include "diag/source.h"

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD, // a name or a keyword
    TOKEN_MARK, // an operator or punctuation; `>>` is two, since it may close two generic types
    TOKEN_NUMBER,
    TOKEN_STRING, // a plain one, whose `text` starts with its quotation mark and has no closing one
    TOKEN_OTHER_LITERAL,
} TokenKind;

typedef struct Token {
    const char *text; // interned, so two names compare by pointer
    Place place;
    uint32_t span; // from an opening bracket to its partner, or to the end of the file; else 0
    uint8_t kind;
    bool is_conditional; // it is under an #if whose symbols only the project's settings define
} Token;

// It adds a `;` at the start and a TOKEN_END, so every real token has a neighbour on each side. The
// source is decoded.
const Token *tokens_read(const Source *source, Interner *interner, Heap *heap);

static inline bool token_is(const Token *token, const char *text) {
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

// `words` are separated by spaces.
bool text_is_among(const char *text, const char *words);

static inline bool token_among(const Token *token, const char *words) {
    return token->kind <= TOKEN_MARK && text_is_among(token->text, words);
}

// The token after this one, or after its partner if it opens a bracket. It stops at the end.
static inline const Token *token_skip(const Token *token) {
    token += token->span;
    return token + (token->kind != TOKEN_END);
}

// The first token from here on, outside brackets, that is among `words`, closes a bracket or ends
// the file.
const Token *token_seek(const Token *token, const char *words);

#endif
