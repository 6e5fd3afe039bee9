// A C# value as far as it is known before there is a scene: a constant, something that a baker can
// work out for each object in Lua, or unknown. Symbols never change once made.
#ifndef BAKE_IMPORT_DRAFT_SYMBOL_H
#define BAKE_IMPORT_DRAFT_SYMBOL_H

#include "import/draft/types.h"
#include "world/usage.h"

enum { MOST_VECTOR_PARTS = 4 };

typedef enum SymbolKind {
    SYMBOL_UNKNOWN,
    SYMBOL_DEFAULT, // `null` or `default`, of a type that has no zero here
    SYMBOL_NUMBER,
    SYMBOL_BOOL,
    SYMBOL_TEXT,
    SYMBOL_VECTOR,
    SYMBOL_RECORD,
    SYMBOL_LIST,
    SYMBOL_OBJECT, // a GameObject or one of its components, or whatever else a field refers to
    SYMBOL_ENTITY,
    SYMBOL_BUFFER,
    SYMBOL_BAKER,
    SYMBOL_TYPE,
} SymbolKind;

typedef struct Symbol Symbol;

// The fields that code has set in a record or an object, the latest first.
typedef struct SetField {
    const struct SetField *earlier;
    const char *name;
    const Symbol *value;
} SetField;

// Where a value lies in the authoring component.
typedef struct Authored {
    const char *lua;        // which gives nil if the file lacks the field
    const char *from;       // its path; null if only Lua can reach it
    const Symbol *fallback; // what Unity takes if the file lacks it; may be null
    bool is_present;        // it is the component itself
} Authored;

struct Symbol {
    SymbolKind kind;
    uint32_t part_count;
    const CodeType *type;     // may be null
    const char *lua;          // null for a record, and for a vector that is known only by its parts
    double number;            // of a constant number or bool
    const Authored *authored; // if it is a field of the component, unchanged
    const Symbol *parts[MOST_VECTOR_PARTS];
    const SetField *set;
    // The list that it is the length of, an index into or some item of; or what a bool tests for
    // null.
    const Symbol *subject;
    const Symbol *opposite;           // of a bool, if it has been made
    const Symbol *item;               // of an index: the list's item at it
    struct DraftEntity *created;      // of an additional entity
    struct DraftRequest *request;     // of an entity that was requested
    struct DraftComponent *component; // of a buffer
    bool is_compound;                 // `lua` needs brackets as an operand
    bool is_constant, is_integer;
    bool is_reinterpreted; // of a buffer
    bool is_filtered;      // of a list: it has only some of the items, and it is not known which
    bool is_in_scene;      // Lua has the object itself, or nil, and not the text of a reference
    // As TransformUsageFlags: those that it is sure to have, and those that it may have. Of an
    // entity, `sure` is what was requested for it.
    Usage sure, possible;
};

#define SELF "self"

extern const Symbol symbol_unknown, symbol_default;

static inline bool symbol_is_self(const Symbol *symbol) {
    return symbol->lua && strcmp(symbol->lua, SELF) == 0;
}

static inline bool symbol_has_fields(const Symbol *value) {
    return (value->kind == SYMBOL_RECORD || value->kind == SYMBOL_OBJECT) && value->type &&
           value->type->declaration;
}

static inline const Symbol *symbol_keep(Arena *arena, Symbol symbol) {
    return arena_copy(arena, &symbol, sizeof symbol);
}

// Each of these gives an unknown symbol if the result is, or would be too long to read.
const Symbol *symbol_number(Arena *arena, double number, bool is_integer);
const Symbol *symbol_bool(bool truth);
const Symbol *symbol_computed(Arena *arena, SymbolKind kind, bool is_compound, const char *lua);
const Symbol *symbol_vector(Arena *arena, const Symbol *const *parts, uint32_t count);
// The symbol's Lua, in brackets if it needs them.
const char *symbol_operand(Arena *arena, const Symbol *symbol);
// What `default` is for a form.
const Symbol *symbol_zero(Arena *arena, Form form);

// ---- operators.c

// As C# takes it in a condition.
const Symbol *symbol_truth(Arena *arena, const Symbol *value);
const Symbol *symbol_not(Arena *arena, const Symbol *test);
const Symbol *symbol_binary(Arena *arena, const char *operation, const Symbol *left,
                            const Symbol *right);
// To a number's, a vector's or a text's form.
const Symbol *symbol_convert(Arena *arena, const Symbol *value, Form form, bool is_cast);
// `test ? yes : no`, for anything but records.
const Symbol *symbol_choose(Arena *arena, const Symbol *test, const Symbol *yes, const Symbol *no);

// ---- maths.c

// A function of `math` or `Mathf`. Null if there is no such one here.
const Symbol *maths_call(Arena *arena, const char *name, const Symbol *const *arguments,
                         uint32_t count);
// A constant of one of Unity's or C#'s own types. Null if it is none that is known.
const Symbol *maths_constant(Arena *arena, const char *type, Form form, const char *name);
// A vector's part, or a swizzle such as `xz`.
const Symbol *maths_swizzle(Arena *arena, const Symbol *vector, const char *name);
// A vector from the arguments of its constructor.
const Symbol *maths_construct(Arena *arena, Form form, const Symbol *const *arguments,
                              uint32_t count);

#endif
