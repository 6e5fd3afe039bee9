// The body of a C# method as a tree. What the draft has no use for, such as a lambda, and what is
// not C# at all, becomes an opaque node.
#ifndef BAKE_IMPORT_DRAFT_SYNTAX_H
#define BAKE_IMPORT_DRAFT_SYNTAX_H

#include "import/draft/declarations.h"

// The comment on each says what its `parts` are.
typedef enum SyntaxKind {
    SYNTAX_OPAQUE,
    SYNTAX_LITERAL,     // also `this`, `base`, `null` and `default`, which may have a `type`
    SYNTAX_NAME,        // its `type` is the name itself, with any type arguments
    SYNTAX_MEMBER,      // the target; its `type` is as a name's
    SYNTAX_CALL,        // a name or a member, then the arguments
    SYNTAX_INDEX,       // the target, then the indices
    SYNTAX_NEW,         // the arguments; `type` is null for `new()`
    SYNTAX_INITIALISED, // a SYNTAX_NEW, then the values in its braces
    SYNTAX_CAST,        // the operand
    SYNTAX_UNARY,       // the operand
    SYNTAX_BINARY,      // two operands
    SYNTAX_ASSIGN,      // the target and the value
    SYNTAX_CHOICE,      // the test and two values

    SYNTAX_BLOCK,    // statements
    SYNTAX_SEQUENCE, // statements that have no scope of their own
    SYNTAX_DECLARE,  // the value, if it has one; `token` is the variable
    SYNTAX_IF,       // the test and two statements; a `switch` becomes a chain of these
    SYNTAX_LOOP,     // what comes first, the test, the step and the body
    SYNTAX_FOREACH,  // the list and the body; `token` is the variable
    SYNTAX_JUMP,     // `return` with any value, `break`, `continue` or `throw`
} SyntaxKind;

typedef struct Syntax {
    SyntaxKind kind;
    const Token *token;    // its operator, name or keyword
    const char *operation; // of a SYNTAX_BINARY
    const Token *end;      // of an opaque node or a loop, whose tokens start at `token`
    const TypeName *type;
    ARRAY(struct Syntax *) parts;
    // Of an argument, or of a value between an initialiser's braces.
    const Token *label;
    bool is_reference; // it is `ref` or `out`
} Syntax;

// `code` is a Member's. The result is a statement, which returns the value after `=` or `=>`.
const Syntax *syntax_read_code(const Token *code, Arena *arena);

// ---- For the two files that parse

typedef struct SyntaxReader {
    const Token *at;
    Arena *arena;
    unsigned depth;
} SyntaxReader;

enum { DEEPEST_SYNTAX = 96 };

// It may be opaque, and may leave `at` where it was.
Syntax *syntax_read_expression(SyntaxReader *reader);
// Either part may be null.
Syntax *syntax_create(SyntaxReader *reader, SyntaxKind kind, const Token *token, Syntax *first,
                      Syntax *second);
void syntax_add(SyntaxReader *reader, Syntax *parent, Syntax *part);
// An opaque node from `first` to the next token outside brackets that is among `stops`.
Syntax *syntax_skip(SyntaxReader *reader, const Token *first, const char *stops);
// Moves past the token if it is this one.
bool syntax_take(SyntaxReader *reader, const char *text);

#endif
