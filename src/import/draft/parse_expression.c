// C# expressions, by precedence climbing.
#include "import/draft/syntax.h"

// From the loosest to the tightest.
static const char *const binary_operators[] = {
    "??", "||", "&&", "|", "^", "&", "== !=", "< > <= >= is as", "<< >>", "+ -", "* / %"};

#define EXPRESSION_ENDS ", ; :"

void syntax_add(SyntaxReader *reader, Syntax *parent, Syntax *part) {
    if (part) {
        array_push(reader->arena->heap, &parent->parts, part);
    }
}

Syntax *syntax_create(SyntaxReader *reader, SyntaxKind kind, const Token *token, Syntax *first,
                      Syntax *second) {
    Syntax *syntax = NEW(reader->arena, Syntax);
    *syntax = (Syntax){.kind = kind, .token = token, .end = token};
    syntax_add(reader, syntax, first);
    syntax_add(reader, syntax, second);
    return syntax;
}

Syntax *syntax_skip(SyntaxReader *reader, const Token *first, const char *stops) {
    Syntax *opaque = syntax_create(reader, SYNTAX_OPAQUE, first, NULL, NULL);
    opaque->end = reader->at = token_seek(first, stops);
    return opaque;
}

bool syntax_take(SyntaxReader *reader, const char *text) {
    bool is = token_is(reader->at, text);
    reader->at += is;
    return is;
}

// An expression that must fill the space up to a comma or a closing bracket.
static Syntax *read_item(SyntaxReader *reader) {
    const Token *first = reader->at;
    Syntax *item = syntax_read_expression(reader);
    return token_among(reader->at, ", ) ] }") ? item : syntax_skip(reader, first, ",");
}

static Syntax *read_argument(SyntaxReader *reader, const char *after_label) {
    const Token *label =
        reader->at->kind == TOKEN_WORD && token_is(reader->at + 1, after_label) ? reader->at : NULL;
    reader->at += label ? 2 : 0;
    bool is_reference = token_among(reader->at, "ref out");
    reader->at += is_reference || token_is(reader->at, "in");
    const Token *name = reader->at;
    Syntax *argument = NULL;
    if (is_reference && type_name_read(&name, reader->arena) && name->kind == TOKEN_WORD) {
        argument = syntax_create(reader, SYNTAX_DECLARE, name, NULL, NULL);
        reader->at = token_seek(name, ",");
    } else {
        argument = read_item(reader);
    }
    argument->label = label;
    argument->is_reference = is_reference;
    return argument;
}

// Adds what is between the brackets that open here.
static Syntax *read_arguments(SyntaxReader *reader, Syntax *parent) {
    const Token *opener = reader->at++;
    while (reader->at < opener + opener->span) {
        syntax_add(reader, parent, read_argument(reader, token_is(opener, "{") ? "=" : ":"));
        if (!syntax_take(reader, ",")) {
            break;
        }
    }
    reader->at = token_skip(opener);
    return parent;
}

// `a < b > (c)` is a generic call, as C# decides by what follows it.
static Syntax *read_name(SyntaxReader *reader, SyntaxKind kind, Syntax *target) {
    Syntax *name = syntax_create(reader, kind, reader->at, target, NULL);
    TypeName plain = {.first = reader->at, .last = reader->at};
    TypeName generic = plain;
    const Token *after = ++reader->at;
    bool is_generic =
        type_arguments_read(&after, &generic, reader->arena) && token_among(after, "( .");
    reader->at = is_generic ? after : reader->at;
    name->type = arena_copy(reader->arena, is_generic ? &generic : &plain, sizeof plain);
    return name;
}

static Syntax *read_new(SyntaxReader *reader) {
    const Token *keyword = reader->at++;
    Syntax *made = syntax_create(reader, SYNTAX_NEW, keyword, NULL, NULL);
    made->type = type_name_read(&reader->at, reader->arena);
    if (!token_among(reader->at, "( {")) {
        return syntax_skip(reader, keyword, EXPRESSION_ENDS);
    }
    made = token_is(reader->at, "(") ? read_arguments(reader, made) : made;
    return token_is(reader->at, "{")
               ? read_arguments(reader,
                                syntax_create(reader, SYNTAX_INITIALISED, keyword, made, NULL))
               : made;
}

static Syntax *read_default(SyntaxReader *reader) {
    Syntax *literal = syntax_create(reader, SYNTAX_LITERAL, reader->at++, NULL, NULL);
    if (token_is(reader->at, "(")) {
        literal->type = type_name_read(&(const Token *){reader->at + 1}, reader->arena);
        reader->at = token_skip(reader->at);
    }
    return literal;
}

static Syntax *read_primary(SyntaxReader *reader) {
    const Token *token = reader->at;
    if (token_is(token_skip(token), "=>") ||
        token_among(token, "delegate stackalloc throw await")) {
        return syntax_skip(reader, token, EXPRESSION_ENDS);
    }
    if (token_is(token, "(")) {
        reader->at++;
        Syntax *inner = read_item(reader);
        inner = token_is(reader->at, ")") ? inner : syntax_skip(reader, token + 1, "");
        reader->at = token_skip(token);
        return inner;
    }
    if (token_is(token, "new")) {
        return read_new(reader);
    }
    if (token_is(token, "default")) {
        return read_default(reader);
    }
    if (token->kind >= TOKEN_NUMBER || token_among(token, "true false null this base")) {
        return syntax_create(reader, SYNTAX_LITERAL, reader->at++, NULL, NULL);
    }
    return token->kind == TOKEN_WORD ? read_name(reader, SYNTAX_NAME, NULL)
                                     : syntax_skip(reader, token, EXPRESSION_ENDS);
}

static Syntax *read_postfix(SyntaxReader *reader) {
    const Token *first = reader->at;
    Syntax *result = read_primary(reader);
    for (const Token *token = reader->at;; token = reader->at) {
        if (token_among(token, ". ?. ::") && token[1].kind == TOKEN_WORD) {
            reader->at++;
            result = read_name(reader, SYNTAX_MEMBER, result);
        } else if (token_among(token, "( [")) {
            result = read_arguments(
                reader, syntax_create(reader, token_is(token, "(") ? SYNTAX_CALL : SYNTAX_INDEX,
                                      result->token, result, NULL));
        } else if (token_among(token, "++ --")) {
            result = syntax_create(reader, SYNTAX_UNARY, reader->at++, result, NULL);
        } else if (token_among(token, "switch with")) {
            return syntax_skip(reader, first, EXPRESSION_ENDS);
        } else {
            return result;
        }
    }
}

// The type of the cast that starts here, or null. `(a) - b` is one only if `a` is a keyword.
static const TypeName *find_cast(const SyntaxReader *reader) {
    const Token *token = reader->at + 1;
    const TypeName *type = token_is(reader->at, "(") ? type_name_read(&token, reader->arena) : NULL;
    if (!type || !token_is(token++, ")")) {
        return NULL;
    }
    bool starts_operand =
        token->kind != TOKEN_MARK
            ? !token_among(token, "is as switch")
            : token_among(token, "( ! ~") ||
                  (token_is(token, "-") && token_among(type->last, "int long short float double"));
    return starts_operand ? type : NULL;
}

static Syntax *read_unary(SyntaxReader *reader) {
    const Token *token = reader->at;
    if (reader->depth >= DEEPEST_SYNTAX || token->kind == TOKEN_END) {
        return syntax_skip(reader, token, EXPRESSION_ENDS);
    }
    reader->depth++;
    const TypeName *cast = find_cast(reader);
    Syntax *result = NULL;
    if (cast || token_among(token, "- + ! ~ ++ -- ref")) {
        reader->at = token_skip(token);
        result = syntax_create(reader, cast ? SYNTAX_CAST : SYNTAX_UNARY, token, read_unary(reader),
                               NULL);
        result->type = cast;
    } else {
        result = read_postfix(reader);
    }
    reader->depth--;
    return result;
}

static const char *operator_at(const Token *token) {
    return token_is(token, ">") && token_is(token + 1, ">") ? ">>"
           : token->kind <= TOKEN_MARK                      ? token->text
                                                            : "";
}

// `is null` and `is not null` become comparisons. Any other pattern is opaque.
static Syntax *read_pattern(SyntaxReader *reader, Syntax *test) {
    bool is_negated = syntax_take(reader, "not");
    if (!token_is(reader->at, "null")) {
        return syntax_skip(reader, reader->at, EXPRESSION_ENDS " ? && ||");
    }
    test->operation = is_negated ? "!=" : "==";
    return read_primary(reader);
}

static Syntax *read_binary(SyntaxReader *reader, size_t loosest) {
    Syntax *left = read_unary(reader);
    for (;;) {
        const char *operation = operator_at(reader->at);
        size_t level = loosest;
        while (level < COUNT_OF(binary_operators) &&
               !text_is_among(operation, binary_operators[level])) {
            level++;
        }
        if (level == COUNT_OF(binary_operators)) {
            return left;
        }
        left = syntax_create(reader, SYNTAX_BINARY, reader->at, left, NULL);
        left->operation = operation;
        reader->at += strcmp(operation, ">>") == 0 ? 2 : 1;
        syntax_add(reader, left,
                   token_is(left->token, "is") ? read_pattern(reader, left)
                                               : read_binary(reader, level + 1));
    }
}

Syntax *syntax_read_expression(SyntaxReader *reader) {
    Syntax *result = read_binary(reader, 0);
    const Token *token = reader->at;
    reader->depth++;
    if (syntax_take(reader, "?")) {
        result =
            syntax_create(reader, SYNTAX_CHOICE, token, result, syntax_read_expression(reader));
        syntax_take(reader, ":");
        syntax_add(reader, result,
                   reader->depth < DEEPEST_SYNTAX ? syntax_read_expression(reader)
                                                  : syntax_skip(reader, reader->at, ";"));
    } else if (token_among(token, "= += -= *= /= %= |= &= ^=")) {
        reader->at++;
        result =
            syntax_create(reader, SYNTAX_ASSIGN, token, result, syntax_read_expression(reader));
    }
    reader->depth--;
    return result;
}
