#include "import/draft/types.h"

// Longer chains of base classes are taken for cycles.
enum { MOST_BASES = 16 };

static const struct {
    const char *names;
    Form form;
} plain_types[] = {
    {"bool", {FORM_BOOL, "bool", NULL, false}},
    {"sbyte", {FORM_NUMBER, "i8", NULL, true}},
    {"byte", {FORM_NUMBER, "u8", NULL, true}},
    {"short", {FORM_NUMBER, "i16", NULL, true}},
    {"ushort", {FORM_NUMBER, "u16", NULL, true}},
    {"int TransformUsageFlags", {FORM_NUMBER, "i32", NULL, true}},
    {"uint", {FORM_NUMBER, "u32", NULL, true}},
    {"long", {FORM_NUMBER, "i64", NULL, true}},
    {"ulong", {FORM_NUMBER, "u64", NULL, true}},
    {"float", {FORM_NUMBER, "f32", NULL, false}},
    {"double", {FORM_NUMBER, "f64", NULL, false}},
    {"string FixedString32Bytes FixedString64Bytes FixedString128Bytes FixedString512Bytes FixedString4096Bytes",
     {FORM_TEXT, "string", NULL, false}},
    {"float2 Vector2", {FORM_VECTOR, "vec2", "xy", false}},
    {"float3 Vector3", {FORM_VECTOR, "vec3", "xyz", false}},
    {"float4 Vector4", {FORM_VECTOR, "vec4", "xyzw", false}},
    {"Color", {FORM_VECTOR, "vec4", "rgba", false}},
    {"quaternion Quaternion", {FORM_VECTOR, "quat", "xyzw", false}},
    {"int2 Vector2Int", {FORM_VECTOR, "i32[]", "xy", true}},
    {"int3 Vector3Int", {FORM_VECTOR, "i32[]", "xyz", true}},
    {"int4", {FORM_VECTOR, "i32[]", "xyzw", true}},
    {"Entity", {FORM_ENTITY, "entity", NULL, false}},
    {"List", {FORM_LIST, NULL, NULL, false}},
};

// ---- Names

// How much of a declaration's full name lies before the name as it is written, without the dot
// between them. Negative if the full name does not end so.
static ptrdiff_t unwritten_length(const Declaration *declaration, const TypeName *name) {
    ptrdiff_t rest = (ptrdiff_t)strlen(declaration->full_name) + 1;
    for (const Token *token = name->last; token >= name->first && rest >= 0; token -= 2) {
        size_t length = strlen(token->text);
        rest -= (ptrdiff_t)length + 1;
        if (rest < 0 || memcmp(declaration->full_name + rest, token->text, length) != 0 ||
            (rest && declaration->full_name[rest - 1] != '.')) {
            return -1;
        }
    }
    return MAX(rest - 1, 0);
}

static bool starts_with_scope(const char *full_name, const char *scope, size_t length) {
    return length == 0 || (strncmp(full_name, scope, length) == 0 &&
                           (!full_name[length] || full_name[length] == '.'));
}

// 0 if the declaration cannot be meant. C# takes the innermost enclosing scope that has the name,
// and then the namespaces that the file uses.
static size_t closeness(const Declaration *candidate, const TypeName *name, const Declaration *user,
                        const CodeFile *file) {
    ptrdiff_t unwritten = unwritten_length(candidate, name);
    if (unwritten < 0) {
        return 0;
    }
    size_t length = (size_t)unwritten;
    if (starts_with_scope(user->full_name, candidate->full_name, length)) {
        return 2 + length;
    }
    for (size_t i = 0; i < file->usings.count; i++) {
        if (strlen(file->usings.items[i]) == length &&
            starts_with_scope(file->usings.items[i], candidate->full_name, length)) {
            return 1;
        }
    }
    return 0;
}

static size_t shared_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length]) {
        length++;
    }
    return length;
}

// Two assemblies may declare one name. The nearer file is then most likely in the user's own.
static const Declaration *find_declaration(const Declarations *declarations, const TypeName *name,
                                           const Declaration *user, const CodeFile *file) {
    const Declaration *best = NULL;
    uint64_t best_rank = 0;
    for (const Declaration *candidate = map_pointer(
             &declarations->by_name, declaration_key(name->last->text, name->argument_count));
         candidate; candidate = candidate->namesake) {
        size_t scope = closeness(candidate, name, user, file);
        uint64_t rank = map_pair(
            (uint32_t)scope, (uint32_t)shared_length(candidate->files.items[0]->path, file->path));
        if (scope && rank >= best_rank) {
            best = candidate;
            best_rank = rank;
        }
    }
    return best;
}

// False if the name is not one of the parameters.
static bool find_argument(const TypeParameters *generics, const CodeType *const *arguments,
                          const TypeName *name, const CodeType **found) {
    for (uint32_t i = 0; generics && name->first == name->last && i < generics->count; i++) {
        if (generics->names[i] == name->last->text) {
            *found = arguments[i];
            return true;
        }
    }
    return false;
}

static const CodeType *resolve_element(const Declarations *declarations, const TypeName *name,
                                       NameScope scope) {
    const Declaration *user = scope.owner->declaration;
    const CodeFile *file = map_pointer(&declarations->files, name->first->place.source);
    const CodeType *bound = NULL;
    if (token_is(name->first, "var") ||
        find_argument(scope.generics, scope.arguments, name, &bound) ||
        find_argument(&user->generics, scope.owner->arguments, name, &bound)) {
        return bound;
    }
    const TypeName *meant = name;
    for (size_t i = 0; name->first == name->last && i < file->aliases.count; i++) {
        meant =
            file->aliases.items[i].name == name->last->text ? file->aliases.items[i].type : meant;
    }
    CodeType *type = NEW(declarations->arena, CodeType);
    *type = (CodeType){.name = meant->last->text,
                       .declaration = find_declaration(declarations, meant, user, file),
                       .argument_count = name->argument_count};
    for (uint32_t i = 0; i < name->argument_count; i++) {
        type->arguments[i] = type_resolve(declarations, name->arguments[i], scope);
    }
    return type;
}

const CodeType *type_resolve(const Declarations *declarations, const TypeName *name,
                             NameScope scope) {
    const CodeType *type = name ? resolve_element(declarations, name, scope) : NULL;
    CodeType list = {.name = "List", .arguments = {type}, .argument_count = 1};
    return name && name->is_array ? arena_copy(declarations->arena, &list, sizeof list) : type;
}

const CodeType *type_of_declaration(const Declaration *declaration, Arena *arena) {
    CodeType type = {.name = declaration->name->text,
                     .declaration = declaration,
                     .argument_count = declaration->generics.count};
    return arena_copy(arena, &type, sizeof type);
}

// ---- Base classes

static const CodeType *written_base(const Declarations *declarations, const CodeType *type) {
    const Declaration *own = type ? type->declaration : NULL;
    const CodeType *base = own && own->kind != DECLARED_STRUCT
                               ? type_resolve(declarations, own->base, (NameScope){.owner = type})
                               : NULL;
    return base && base->declaration && base->declaration->kind != DECLARED_CLASS ? NULL : base;
}

// A chain that does not end counts as no base at all, so a walk along type_base always ends.
const CodeType *type_base(const Declarations *declarations, const CodeType *type) {
    const CodeType *base = written_base(declarations, type);
    const CodeType *last = base;
    for (unsigned i = 0; last && i < MOST_BASES; i++) {
        last = written_base(declarations, last);
    }
    return last ? NULL : base;
}

const CodeType *type_foreign_base(const Declarations *declarations, const CodeType *type) {
    while (type && type->declaration) {
        type = type_base(declarations, type);
    }
    return type;
}

bool type_derives(const Declarations *declarations, const CodeType *type, const Declaration *base) {
    while (type && type->declaration != base) {
        type = type_base(declarations, type);
    }
    return type != NULL;
}

const Member *type_find_member(const Declarations *declarations, const CodeType **owner,
                               const char *name) {
    for (const CodeType *type = *owner; type && type->declaration;
         type = type_base(declarations, type)) {
        for (size_t i = 0; i < type->declaration->members.count; i++) {
            const Member *member = type->declaration->members.items[i];
            if (member->name->text == name && member->kind != MEMBER_METHOD) {
                *owner = type;
                return member;
            }
        }
    }
    return NULL;
}

// ---- Forms

Form type_form(const Declarations *declarations, const CodeType *type) {
    const Declaration *own = type ? type->declaration : NULL;
    if (own && own->kind == DECLARED_ENUM) {
        const CodeType *base = type_base(declarations, type);
        return type_form(declarations,
                         base && !base->declaration ? base : &(CodeType){.name = "int"});
    }
    if (own) {
        bool is_object =
            type_is(type_foreign_base(declarations, type), "MonoBehaviour ScriptableObject");
        return (Form){.kind =
                          is_object || own->kind == DECLARED_INTERFACE ? FORM_NONE : FORM_RECORD};
    }
    for (size_t i = 0; i < COUNT_OF(plain_types); i++) {
        if (type_is(type, plain_types[i].names)) {
            return plain_types[i].form;
        }
    }
    return (Form){0};
}
