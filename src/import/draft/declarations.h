// The types that a project's C# declares, with their members. Bodies stay as tokens.
#ifndef BAKE_IMPORT_DRAFT_DECLARATIONS_H
#define BAKE_IMPORT_DRAFT_DECLARATIONS_H

#include "base/array.h"
#include "base/hash.h"
#include "base/map.h"
#include "import/draft/tokens.h"

enum { MOST_TYPE_ARGUMENTS = 4 };

// A type as it is written: `Game.Pool<Ship>[]`.
typedef struct TypeName {
    const Token *first, *last; // of its dotted name
    const struct TypeName *arguments[MOST_TYPE_ARGUMENTS];
    uint32_t argument_count;
    bool is_array;
} TypeName;

// The names of a generic type's or method's parameters.
typedef struct TypeParameters {
    const char *names[MOST_TYPE_ARGUMENTS];
    uint32_t count;
} TypeParameters;

// The attributes and the modifiers before a declaration.
typedef struct Prefix {
    const Token *first, *end;
} Prefix;

typedef struct Parameter {
    const TypeName *type;
    const Token *name;
    const Token *fallback; // where its default value starts, or null
} Parameter;

typedef enum MemberKind { MEMBER_FIELD, MEMBER_PROPERTY, MEMBER_METHOD } MemberKind;

typedef struct Declaration Declaration;

// A constructor is a method with its type's name, and a conversion is one called `operator`. A
// property that has no code is a field, and so is an enum's value.
typedef struct Member {
    MemberKind kind;
    const Declaration *owner;
    const Token *name;
    const TypeName *type; // null for a constructor, and for an enum's value
    Prefix prefix;
    bool is_static, is_serialised, is_extension;
    bool
        is_automatic; // a serialised property, which Unity saves under the name of its hidden field
    // The `=` before a field's value, or the `{` or `=>` of a method or a getter. May be null.
    const Token *code;
    ARRAY(Parameter) parameters;
    TypeParameters generics;
} Member;

typedef struct Alias {
    const char *name;
    const TypeName *type;
} Alias;

typedef struct CodeFile {
    const char *path;           // from the project's root
    ARRAY(const char *) usings; // namespaces
    ARRAY(Alias) aliases;
} CodeFile;

typedef enum DeclarationKind {
    DECLARED_CLASS,
    DECLARED_STRUCT,
    DECLARED_INTERFACE,
    DECLARED_ENUM
} DeclarationKind;

// What Unity knows a MonoBehaviour by.
typedef struct ScriptFile {
    const char *component; // the file's name, without its extension
    const char *guid;      // null if it has no .meta file
} ScriptFile;

// The parts of a partial type are joined.
struct Declaration {
    DeclarationKind kind;
    const Token *name;
    const char *full_name; // with its namespace, and the types that it is nested in
    ARRAY(const CodeFile *) files;
    ARRAY(Prefix) prefixes;
    const Declaration *outer;
    TypeParameters generics;
    const TypeName *base; // the first after the colon, which may be an interface; may be null
    ARRAY(Member *) members;
    const ScriptFile *script; // if it is the class that its file stands for; set by sources.c
    // The classes with a `script` that are this one or derive from it.
    ARRAY(const Declaration *) script_classes;
    Declaration *namesake; // the one before it with the same declaration_key
};

typedef struct Declarations {
    Arena *arena;
    ARRAY(Declaration *) all; // in the order of the files
    Map by_name;              // from a declaration_key to the last that has it
    Map files;                // by Place.source
    ARRAY(const Member *) extensions;
} Declarations;

// `name` is short and interned. The count keeps the many classes called Baker apart from Baker<T>.
static inline uint64_t declaration_key(const char *name, uint32_t type_parameter_count) {
    return hash_bytes((const void *)&name, sizeof name, type_parameter_count);
}

void declarations_add_file(Declarations *declarations, const char *path, const Token *tokens);

// Reads a type at `*at`, and moves past it. Null, and no move, if there is none.
const TypeName *type_name_read(const Token **at, Arena *arena);
// The same for the `<A, B>` of a type or a call, into `name`. False if there is none.
bool type_arguments_read(const Token **at, TypeName *name, Arena *arena);

// The token that names this modifier or attribute. Null if there is none.
const Token *prefix_find(Prefix prefix, const char *word);
bool declaration_has(const Declaration *declaration, const char *word);

#endif
