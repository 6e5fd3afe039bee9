// What the names of C# types stand for, and which of those types have a form in a scene.
#ifndef BAKE_IMPORT_DRAFT_TYPES_H
#define BAKE_IMPORT_DRAFT_TYPES_H

#include "import/draft/declarations.h"

typedef struct CodeType {
    const char *name;                                      // the short one; an array is a "List"
    const Declaration *declaration;                        // null if it is not the project's
    const struct CodeType *arguments[MOST_TYPE_ARGUMENTS]; // each may be null
    uint32_t argument_count;
} CodeType;

// Where a name is written: in a type, and perhaps in one of its generic methods.
typedef struct NameScope {
    const CodeType *owner;
    const TypeParameters *generics; // of the method; may be null
    const CodeType *const *arguments;
} NameScope;

// Here and below, a null type is one that is not known.
const CodeType *type_resolve(const Declarations *declarations, const TypeName *name,
                             NameScope scope);
// With no type arguments.
const CodeType *type_of_declaration(const Declaration *declaration, Arena *arena);
// The class that it derives from, or an enum's integer type. Null if there is none.
const CodeType *type_base(const Declarations *declarations, const CodeType *type);
// The first of the type and its bases that is not the project's. Null if there is none.
const CodeType *type_foreign_base(const Declarations *declarations, const CodeType *type);
bool type_derives(const Declarations *declarations, const CodeType *type, const Declaration *base);
// The field or the property of this interned name. `*owner` becomes the base that declares it.
const Member *type_find_member(const Declarations *declarations, const CodeType **owner,
                               const char *name);

static inline bool type_is(const CodeType *type, const char *names) {
    return type && !type->declaration && text_is_among(type->name, names);
}

typedef enum FormKind {
    FORM_NONE,
    FORM_NUMBER,
    FORM_BOOL,
    FORM_TEXT,
    FORM_VECTOR,
    FORM_ENTITY,
    FORM_RECORD,
    FORM_LIST
} FormKind;

typedef struct Form {
    FormKind kind;
    const char *field_type; // as a scene spells it; null for a record and a list
    const char *axes;       // of a vector: a letter for each part
    bool is_integer;        // or is a vector of integers
} Form;

Form type_form(const Declarations *declarations, const CodeType *type);

#endif
