#include "import/draft/declarations.h"

enum { DEEPEST_NESTING = 32 };

#define MODIFIERS                                                                               \
    "public private protected internal static readonly const abstract sealed virtual override " \
    "partial unsafe extern new volatile async ref event fixed"

typedef struct DeclarationReader {
    Declarations *declarations;
    Arena *arena;
    CodeFile *file;
} DeclarationReader;

// Where declarations are being read.
typedef struct Enclosure {
    const char *name; // of the namespace or the type, in full
    Declaration *type;
    unsigned depth;
} Enclosure;

// ---- Types as they are written

static const TypeName *read_type(const Token **at, Arena *arena, unsigned depth);

static bool read_arguments(const Token **at, TypeName *name, Arena *arena, unsigned depth) {
    const Token *token = *at;
    TypeName read = *name;
    read.argument_count = 0;
    for (; token_is(token, read.argument_count ? "," : "<") &&
           read.argument_count < MOST_TYPE_ARGUMENTS;) {
        token++;
        read.arguments[read.argument_count] = read_type(&token, arena, depth + 1);
        if (!read.arguments[read.argument_count++]) {
            return false;
        }
    }
    if (read.argument_count == 0 || !token_is(token, ">")) {
        return false;
    }
    *name = read;
    *at = token + 1;
    return true;
}

static const TypeName *read_type(const Token **at, Arena *arena, unsigned depth) {
    const Token *token = *at;
    token += token_is(token, "global") && token_is(token + 1, "::") ? 2 : 0;
    if (token->kind != TOKEN_WORD || depth > DEEPEST_NESTING) {
        return NULL;
    }
    TypeName name = {.first = token};
    for (bool has_more = true; has_more; token += has_more) {
        name.last = token++;
        name.argument_count = 0;
        read_arguments(&token, &name, arena, depth);
        has_more = token_is(token, ".") && token[1].kind == TOKEN_WORD;
    }
    for (; token_is(token, "[") && token_among(token + 1, "] ,"); token = token_skip(token)) {
        name.is_array = true;
    }
    *at = token;
    return arena_copy(arena, &name, sizeof name);
}

const TypeName *type_name_read(const Token **at, Arena *arena) {
    return read_type(at, arena, 0);
}

bool type_arguments_read(const Token **at, TypeName *name, Arena *arena) {
    return read_arguments(at, name, arena, 0);
}

static TypeParameters generics_of(const TypeName *name) {
    TypeParameters generics = {.count = name->argument_count};
    for (uint32_t i = 0; i < generics.count; i++) {
        generics.names[i] = name->arguments[i]->last->text;
    }
    return generics;
}

// ---- Attributes and modifiers

const Token *prefix_find(Prefix prefix, const char *word) {
    size_t length = strlen(word);
    for (const Token *token = prefix.first; token < prefix.end;
         token += token_is(token, "(") ? token->span : 1) {
        if (strncmp(token->text, word, length) == 0 &&
            (!token->text[length] || strcmp(token->text + length, "Attribute") == 0)) {
            return token;
        }
    }
    return NULL;
}

bool declaration_has(const Declaration *declaration, const char *word) {
    bool has = false;
    for (size_t i = 0; !has && i < declaration->prefixes.count; i++) {
        has = prefix_find(declaration->prefixes.items[i], word) != NULL;
    }
    return has;
}

static Prefix read_prefix(const Token *token) {
    Prefix prefix = {token, token};
    while (token_is(prefix.end, "[") || token_among(prefix.end, MODIFIERS)) {
        prefix.end = token_skip(prefix.end);
    }
    return prefix;
}

// ---- Members

// The token after a declaration that goes on at `token`.
static const Token *skip_declaration(const Token *token) {
    token = token_seek(token, "{ ; = =>");
    if (token_is(token, "{") && !token_is(token_skip(token), "=")) {
        return token_skip(token);
    }
    token = token_seek(token, ";");
    return token + token_is(token, ";");
}

static Member *add_member(const DeclarationReader *reader, Declaration *owner, Member outline) {
    Member *member = arena_copy(reader->arena, &outline, sizeof outline);
    member->owner = owner;
    member->is_static |=
        prefix_find(member->prefix, "static") || prefix_find(member->prefix, "const");
    array_push(reader->arena->heap, &owner->members, member);
    return member;
}

// The end of the value that starts at `token`. A comma between type arguments does not end it.
static const Token *skip_value(const Token *token, Arena *arena) {
    for (token = token_seek(token, ", ; <"); token_is(token, "<");
         token = token_seek(token, ", ; <")) {
        token += !type_arguments_read(&token, &(TypeName){0}, arena);
    }
    return token;
}

static void read_parameters(const DeclarationReader *reader, Member *method, const Token *opener) {
    for (const Token *token = opener; token_among(token, "( ,");
         token = skip_value(token, reader->arena)) {
        for (token++; token_is(token, "[") || token_among(token, "this ref out in params scoped");
             token = token_skip(token)) {
            method->is_extension |= token_is(token, "this");
        }
        Parameter parameter = {.type = type_name_read(&token, reader->arena)};
        token += token_among(token, "? *");
        if (token->kind == TOKEN_WORD) {
            parameter.name = token;
            parameter.fallback = token_is(token + 1, "=") ? token + 2 : NULL;
            array_push(reader->arena->heap, &method->parameters, parameter);
        }
    }
    if (method->is_extension) {
        array_push(reader->arena->heap, &reader->declarations->extensions, method);
    }
}

// `first` is the name of the first of them.
static void read_fields(const DeclarationReader *reader, Declaration *owner, Member outline,
                        const Token *first) {
    Prefix prefix = outline.prefix;
    outline.is_serialised =
        (prefix_find(prefix, "public") || prefix_find(prefix, "SerializeField")) &&
        !prefix_find(prefix, "NonSerialized") && !prefix_find(prefix, "SerializeReference") &&
        !prefix_find(prefix, "readonly");
    for (const Token *token = first; token->kind == TOKEN_WORD;) {
        outline.name = token;
        outline.code = token_is(token + 1, "=") ? token + 1 : NULL;
        add_member(reader, owner, outline);
        token = skip_value(token, reader->arena);
        token = token_is(token, ",") ? read_prefix(token + 1).end : token;
    }
}

static void read_property(const DeclarationReader *reader, Declaration *owner, Member outline,
                          const Token *opener) {
    const Token *getter = token_is(opener, "{") ? token_seek(opener + 1, "get") : opener - 1;
    if (token_is(getter, "get") && token_is(getter + 1, ";")) {
        outline.code = token_is(token_skip(opener), "=") ? token_skip(opener) : NULL;
        outline.is_serialised = outline.is_automatic =
            prefix_find(outline.prefix, "SerializeField") != NULL;
    } else {
        outline.kind = MEMBER_PROPERTY;
        outline.code =
            getter->kind != TOKEN_END && token_among(getter + 1, "{ =>") ? getter + 1 : NULL;
    }
    add_member(reader, owner, outline);
}

static void read_method(const DeclarationReader *reader, Declaration *owner, Member outline,
                        const Token *opener) {
    const Token *code = token_seek(opener, "{ ; =>");
    outline.kind = MEMBER_METHOD;
    outline.code = token_among(code, "{ =>") ? code : NULL;
    read_parameters(reader, add_member(reader, owner, outline), opener);
}

static void read_member(const DeclarationReader *reader, Declaration *owner, Prefix prefix) {
    const Token *token = prefix.end;
    if (token_among(token, "implicit explicit") && token_is(token + 1, "operator")) {
        token += 2;
        Member conversion = {.name = prefix.end + 1,
                             .type = type_name_read(&token, reader->arena),
                             .prefix = prefix};
        read_method(reader, owner, conversion, token);
        return;
    }
    const TypeName *type = type_name_read(&token, reader->arena);
    bool is_constructor = type && type->last->text == owner->name->text && token_is(token, "(");
    bool is_nullable = token_among(token, "? *");
    token += is_nullable;
    const TypeName *name = is_constructor ? type : type_name_read(&token, reader->arena);
    if (!type || !name || token_among(name->last, "this operator")) {
        return;
    }
    Member outline = {
        .name = name->last, .type = is_constructor || is_nullable ? NULL : type, .prefix = prefix};
    if (token_is(token, "(")) {
        outline.generics = generics_of(name);
        read_method(reader, owner, outline, token);
    } else if (token_among(token, "{ =>")) {
        read_property(reader, owner, outline, token);
    } else if (token_among(token, "= , ;")) {
        read_fields(reader, owner, outline, name->last);
    }
}

// ---- Types and namespaces

static const char *join_names(Arena *arena, const char *outer, const TypeName *name) {
    for (const Token *token = name->first; token <= name->last; token += 2) {
        outer = *outer ? arena_format(arena, "%s.%s", outer, token->text) : token->text;
    }
    return outer;
}

static void read_declarations(const DeclarationReader *reader, const Token *token,
                              Enclosure enclosure);

static Declaration *find_or_add(const DeclarationReader *reader, Declaration outline,
                                bool is_partial) {
    MapValue *last = map_insert(&reader->declarations->by_name,
                                declaration_key(outline.name->text, outline.generics.count), NULL);
    for (Declaration *earlier = last->pointer; is_partial && earlier; earlier = earlier->namesake) {
        if (strcmp(earlier->full_name, outline.full_name) == 0) {
            return earlier;
        }
    }
    outline.namesake = last->pointer;
    last->pointer = arena_copy(reader->arena, &outline, sizeof outline);
    array_push(reader->arena->heap, &reader->declarations->all, (Declaration *)last->pointer);
    return last->pointer;
}

static void read_type_declaration(const DeclarationReader *reader, Prefix prefix,
                                  Enclosure enclosure) {
    const Token *keyword = prefix.end;
    const Token *token = keyword + 1;
    const TypeName *name = type_name_read(&token, reader->arena);
    if (!name) {
        return;
    }
    Declaration outline = {.kind = token_is(keyword, "class")    ? DECLARED_CLASS
                                   : token_is(keyword, "struct") ? DECLARED_STRUCT
                                   : token_is(keyword, "enum")   ? DECLARED_ENUM
                                                                 : DECLARED_INTERFACE,
                           .name = name->last,
                           .full_name = join_names(reader->arena, enclosure.name, name),
                           .outer = enclosure.type,
                           .generics = generics_of(name)};
    Declaration *type = find_or_add(reader, outline, prefix_find(prefix, "partial"));
    array_push(reader->arena->heap, &type->files, reader->file);
    array_push(reader->arena->heap, &type->prefixes, prefix);
    if (token_is(token, ":") && !type->base) {
        token++;
        type->base = type_name_read(&token, reader->arena);
    }
    token = token_seek(token, "{ ;");
    if (token_is(token, "{") && type->kind == DECLARED_ENUM) {
        read_fields(reader, type, (Member){.is_static = true}, read_prefix(token + 1).end);
    } else if (token_is(token, "{")) {
        read_declarations(reader, token + 1,
                          (Enclosure){type->full_name, type, enclosure.depth + 1});
    }
}

static void read_using(const DeclarationReader *reader, const Token *token) {
    const Token *alias = token->kind == TOKEN_WORD && token_is(token + 1, "=") ? token : NULL;
    token += alias ? 2 : token_is(token, "static");
    const TypeName *name = type_name_read(&token, reader->arena);
    if (name && alias) {
        array_push(reader->arena->heap, &reader->file->aliases, (Alias){alias->text, name});
    } else if (name) {
        array_push(reader->arena->heap, &reader->file->usings, join_names(reader->arena, "", name));
    }
}

// Returns the enclosure of what follows, which changes if the namespace has no braces.
static Enclosure read_namespace(const DeclarationReader *reader, const Token *token,
                                Enclosure outer) {
    const TypeName *name = type_name_read(&token, reader->arena);
    Enclosure inner = {name ? join_names(reader->arena, outer.name, name) : outer.name, NULL,
                       outer.depth + 1};
    if (!token_is(token, "{")) {
        return inner;
    }
    read_declarations(reader, token + 1, inner);
    return outer;
}

static void read_declarations(const DeclarationReader *reader, const Token *token,
                              Enclosure enclosure) {
    while (token->kind != TOKEN_END && enclosure.depth < DEEPEST_NESTING &&
           !(enclosure.depth && token_among(token, ") ] }"))) {
        Prefix prefix = read_prefix(token);
        if (token_is(prefix.end, "using")) {
            read_using(reader, prefix.end + 1);
        } else if (token_is(prefix.end, "namespace")) {
            enclosure = read_namespace(reader, prefix.end + 1, enclosure);
        } else if (token_among(prefix.end, "class struct interface enum")) {
            read_type_declaration(reader, prefix, enclosure);
        } else if (enclosure.type) {
            read_member(reader, enclosure.type, prefix);
        }
        const Token *next = skip_declaration(prefix.end);
        token = MAX(next, token + 1);
    }
}

void declarations_add_file(Declarations *declarations, const char *path, const Token *tokens) {
    DeclarationReader reader = {declarations, declarations->arena,
                                NEW(declarations->arena, CodeFile)};
    reader.file->path = path;
    map_insert(&declarations->files, tokens[1].place.source, NULL)->pointer = reader.file;
    read_declarations(&reader, tokens + 1, (Enclosure){.name = ""});
}
