// C# statements.
#include "import/draft/syntax.h"

static Syntax *read_statement(SyntaxReader *reader);

static Syntax *empty_block(SyntaxReader *reader) {
    return syntax_create(reader, SYNTAX_BLOCK, reader->at, NULL, NULL);
}

static bool is_at_closer(const SyntaxReader *reader) {
    return reader->at->kind == TOKEN_END || token_among(reader->at, ") ] }");
}

static Syntax *read_block(SyntaxReader *reader) {
    Syntax *block = empty_block(reader);
    for (reader->at++; !is_at_closer(reader);) {
        syntax_add(reader, block, read_statement(reader));
    }
    reader->at = token_skip(block->token);
    return block;
}

// A local function is opaque.
static Syntax *read_declaration(SyntaxReader *reader, const TypeName *type) {
    Syntax *all = syntax_create(reader, SYNTAX_SEQUENCE, reader->at, NULL, NULL);
    if (token_among(reader->at + 1, "( <")) {
        Syntax *function = syntax_skip(reader, reader->at, "{ ;");
        function->end = reader->at = token_skip(reader->at);
        return function;
    }
    for (bool has_more = true; has_more && reader->at->kind == TOKEN_WORD;
         has_more = syntax_take(reader, ",")) {
        Syntax *variable = syntax_create(reader, SYNTAX_DECLARE, reader->at++, NULL, NULL);
        variable->type = type;
        syntax_add(reader, variable,
                   syntax_take(reader, "=") ? syntax_read_expression(reader) : NULL);
        syntax_add(reader, all, variable);
    }
    return all;
}

// A declaration or an expression, and the semicolon after it.
static Syntax *read_simple(SyntaxReader *reader) {
    const Token *first = reader->at;
    const Token *name = first;
    while (token_among(name, "const using ref readonly static")) {
        name++;
    }
    const TypeName *type = token_is(name, "new") ? NULL : type_name_read(&name, reader->arena);
    bool declares = type && name->kind == TOKEN_WORD && !token_among(name, "is as switch");
    reader->at = declares ? name : first;
    Syntax *simple = declares               ? read_declaration(reader, type)
                     : token_is(first, ";") ? empty_block(reader)
                                            : syntax_read_expression(reader);
    if (declares && simple->kind == SYNTAX_OPAQUE) {
        return simple;
    }
    simple = token_is(reader->at, ";") || is_at_closer(reader) ? simple
                                                               : syntax_skip(reader, first, ";");
    syntax_take(reader, ";");
    return simple;
}

// What is between the round brackets that open here.
static Syntax *read_bracketed(SyntaxReader *reader) {
    const Token *opener = reader->at;
    if (!syntax_take(reader, "(")) {
        return syntax_create(reader, SYNTAX_OPAQUE, opener, NULL, NULL);
    }
    Syntax *inner = read_simple(reader);
    reader->at = token_skip(opener);
    return inner;
}

static Syntax *read_if(SyntaxReader *reader, const Token *keyword) {
    Syntax *choice = syntax_create(reader, SYNTAX_IF, keyword, read_bracketed(reader), NULL);
    syntax_add(reader, choice, read_statement(reader));
    syntax_add(reader, choice,
               syntax_take(reader, "else") ? read_statement(reader) : empty_block(reader));
    return choice;
}

static Syntax *read_loop(SyntaxReader *reader, const Token *keyword) {
    const Token *opener = reader->at;
    Syntax *loop = syntax_create(reader, SYNTAX_LOOP, keyword, NULL, NULL);
    bool has_three_parts = token_is(keyword, "for") && syntax_take(reader, "(");
    for (int i = 0; i < 3; i++) {
        syntax_add(reader, loop, has_three_parts ? read_simple(reader) : empty_block(reader));
    }
    reader->at = token_is(opener, "(") ? token_skip(opener) : opener;
    syntax_add(reader, loop, read_statement(reader));
    loop->end = reader->at;
    return loop;
}

static Syntax *read_foreach(SyntaxReader *reader, const Token *keyword) {
    const Token *opener = reader->at;
    const Token *in = token_is(opener, "(") ? token_seek(opener + 1, "in") : opener;
    if (!token_is(in, "in") || in[-1].kind != TOKEN_WORD) {
        return read_loop(reader, keyword);
    }
    reader->at = in + 1;
    Syntax *loop =
        syntax_create(reader, SYNTAX_FOREACH, in - 1, syntax_read_expression(reader), NULL);
    reader->at = token_skip(opener);
    syntax_add(reader, loop, read_statement(reader));
    loop->end = reader->at;
    return loop;
}

// ---- A switch, as a chain of ifs

static bool is_at_label(const SyntaxReader *reader) {
    return token_is(reader->at, "case") ||
           (token_is(reader->at, "default") && token_is(reader->at + 1, ":"));
}

static Syntax *binary(SyntaxReader *reader, const char *operation, Syntax *left, Syntax *right) {
    Syntax *result = syntax_create(reader, SYNTAX_BINARY, right->token, left, right);
    result->operation = operation;
    return result;
}

// The test for one section. Null if it is the default.
static Syntax *read_labels(SyntaxReader *reader, Syntax *subject) {
    Syntax *any = NULL;
    bool is_default = false;
    for (; is_at_label(reader); syntax_take(reader, ":")) {
        is_default |= token_is(reader->at++, "default");
        const Token *first = reader->at;
        Syntax *value = syntax_read_expression(reader);
        Syntax *test = binary(reader, "==", subject,
                              token_is(reader->at, ":") ? value : syntax_skip(reader, first, ":"));
        any = any ? binary(reader, "||", any, test) : test;
    }
    return is_default ? NULL : any;
}

static void drop_last_break(Syntax *block) {
    Syntax *last = block->parts.count ? block->parts.items[block->parts.count - 1] : NULL;
    if (last && last->kind == SYNTAX_BLOCK) {
        drop_last_break(last);
    } else if (last && last->kind == SYNTAX_JUMP && token_is(last->token, "break")) {
        block->parts.count--;
    }
}

static Syntax *read_switch(SyntaxReader *reader) {
    Syntax *subject = read_bracketed(reader);
    Syntax *whole = empty_block(reader);
    Syntax *last = whole;
    Syntax *otherwise = empty_block(reader);
    if (!syntax_take(reader, "{")) {
        return whole;
    }
    while (is_at_label(reader)) {
        Syntax *test = read_labels(reader, subject);
        Syntax *section = test ? empty_block(reader) : otherwise;
        while (!is_at_closer(reader) && !is_at_label(reader)) {
            syntax_add(reader, section, read_statement(reader));
        }
        drop_last_break(section);
        if (test) {
            Syntax *choice = syntax_create(reader, SYNTAX_IF, test->token, test, section);
            syntax_add(reader, last, choice);
            last = choice;
        }
    }
    syntax_add(reader, last, otherwise);
    reader->at = token_skip(whole->token);
    return whole;
}

// ---- Any statement

// Its body is taken to run whole, so the handlers of a `try` are passed over.
static Syntax *read_wrapped(SyntaxReader *reader, const Token *keyword) {
    Syntax *block = syntax_create(reader, SYNTAX_BLOCK, keyword,
                                  token_is(reader->at, "(") ? read_bracketed(reader) : NULL, NULL);
    syntax_add(reader, block, read_statement(reader));
    while (token_is(reader->at, "catch")) {
        reader->at = token_skip(token_seek(reader->at, "{"));
    }
    return block;
}

static Syntax *read_keyword_statement(SyntaxReader *reader) {
    const Token *keyword = reader->at++;
    if (token_is(keyword, "if")) {
        return read_if(reader, keyword);
    }
    if (token_among(keyword, "for while do")) {
        return read_loop(reader, keyword);
    }
    if (token_is(keyword, "foreach")) {
        return read_foreach(reader, keyword);
    }
    if (token_is(keyword, "switch")) {
        return read_switch(reader);
    }
    if (token_among(keyword, "return break continue throw")) {
        Syntax *value = token_is(reader->at, ";") ? NULL : syntax_read_expression(reader);
        reader->at = token_seek(reader->at, ";");
        syntax_take(reader, ";");
        return syntax_create(reader, SYNTAX_JUMP, keyword, value, NULL);
    }
    return read_wrapped(reader, keyword);
}

static Syntax *read_statement(SyntaxReader *reader) {
    const Token *token = reader->at;
    if (reader->depth >= DEEPEST_SYNTAX || is_at_closer(reader)) {
        return syntax_skip(reader, token, "");
    }
    bool has_keyword =
        token_among(
            token,
            "if for while do foreach switch return break continue throw try finally unsafe unchecked checked lock fixed") ||
        (token_is(token, "using") && token_is(token + 1, "("));
    reader->depth++;
    Syntax *statement = token_is(token, "{") ? read_block(reader)
                        : has_keyword        ? read_keyword_statement(reader)
                                             : read_simple(reader);
    reader->depth--;
    return statement;
}

const Syntax *syntax_read_code(const Token *code, Arena *arena) {
    SyntaxReader reader = {.at = code, .arena = arena};
    if (token_is(code, "{")) {
        return read_block(&reader);
    }
    reader.at++;
    return syntax_create(&reader, SYNTAX_JUMP, code, syntax_read_expression(&reader), NULL);
}
