// The fields and properties that the project declares, and where Unity keeps their values.
#include <math.h>

#include "import/draft/evaluator.h"
#include "json/number.h"

#define LUA_KEYWORDS \
    "and break do else elseif end false for function goto if in local nil not or repeat return then true until while"

// ---- What lies in the authoring component

const char *lua_key(Arena *arena, const char *name, const char *before) {
    bool is_plain = !text_is_among(name, LUA_KEYWORDS) && *name && !is_digit(*name);
    for (const char *at = name; *at; at++) {
        is_plain &=
            (ascii_lower(*at) >= 'a' && ascii_lower(*at) <= 'z') || *at == '_' || is_digit(*at);
    }
    return is_plain ? arena_format(arena, "%s%s", before, name)
                    : arena_format(arena, "[\"%s\"]", name);
}

static Authored step_into(Arena *arena, const Authored *outer, const char *name,
                          const Symbol *fallback) {
    const char *holder =
        outer->is_present ? outer->lua : arena_format(arena, "(%s or {})", outer->lua);
    return (Authored){.lua = arena_format(arena, "%s%s", holder, lua_key(arena, name, ".")),
                      .from = !outer->from   ? NULL
                              : *outer->from ? arena_format(arena, "%s.%s", outer->from, name)
                                             : name,
                      .fallback = fallback};
}

static Symbol authored_scalar(Arena *arena, Form form, const Authored *authored) {
    const Symbol *fallback = authored->fallback;
    const char *missing = form.kind != FORM_BOOL  ? fallback->lua
                          : fallback->number != 0 ? "1"
                                                  : "0";
    const char *value = arena_format(arena, "%s or %s", authored->lua, missing);
    Symbol scalar =
        form.kind == FORM_BOOL
            ? *symbol_computed(arena, SYMBOL_BOOL, true, arena_format(arena, "(%s) ~= 0", value))
        : form.kind == FORM_TEXT ? *symbol_computed(arena, SYMBOL_TEXT, false,
                                                    arena_format(arena, "tostring(%s)", value))
                                 : *symbol_computed(arena, SYMBOL_NUMBER, true, value);
    scalar.is_integer = form.is_integer;
    return scalar;
}

static const Symbol *authored_value(Evaluator *evaluator, const CodeType *type, Authored authored);

static Symbol authored_vector(Evaluator *evaluator, Form form, const Authored *authored) {
    const Symbol *parts[MOST_VECTOR_PARTS];
    const CodeType *number = arena_copy(
        evaluator->arena, &(CodeType){.name = form.is_integer ? "int" : "float"}, sizeof(CodeType));
    for (uint32_t i = 0; form.axes[i]; i++) {
        const char *axis = arena_text(evaluator->arena, &form.axes[i], 1);
        parts[i] = authored_value(
            evaluator, number,
            step_into(evaluator->arena, authored, axis, authored->fallback->parts[i]));
    }
    return *symbol_vector(evaluator->arena, parts, (uint32_t)strlen(form.axes));
}

// A value of this type that lies in the authoring component.
static const Symbol *authored_value(Evaluator *evaluator, const CodeType *type, Authored authored) {
    Arena *arena = evaluator->arena;
    Form form = type_form(evaluator->declarations, type);
    assert(type || form.kind != FORM_LIST);
    Form item =
        type_form(evaluator->declarations, form.kind == FORM_LIST ? type->arguments[0] : NULL);
    if (form.kind != FORM_RECORD) {
        const Symbol *given = authored.fallback
                                  ? symbol_convert(arena, authored.fallback, form, false)
                                  : &symbol_unknown;
        authored.fallback =
            given->is_constant && isfinite(given->number) ? given : symbol_zero(arena, form);
    }
    if (type_is(type, "quaternion")) { // which wraps a float4
        authored = step_into(arena, &authored, "value", authored.fallback);
    }
    // Unity saves no entity and no fixed string, and packs a list of integers or bools as text.
    if (form.kind == FORM_ENTITY) {
        return &symbol_default;
    }
    if ((form.kind == FORM_TEXT && !type_is(type, "string")) || item.kind == FORM_BOOL ||
        (item.kind == FORM_NUMBER && item.is_integer)) {
        return &symbol_unknown;
    }
    Symbol value =
        form.kind == FORM_NONE     ? *symbol_computed(arena, SYMBOL_OBJECT, false, authored.lua)
        : form.kind == FORM_LIST   ? *symbol_computed(arena, SYMBOL_LIST, false, authored.lua)
        : form.kind == FORM_RECORD ? (Symbol){.kind = SYMBOL_RECORD}
        : form.kind == FORM_VECTOR ? authored_vector(evaluator, form, &authored)
                                   : authored_scalar(arena, form, &authored);
    value.type = type;
    value.authored =
        value.kind == SYMBOL_UNKNOWN ? NULL : arena_copy(arena, &authored, sizeof authored);
    return symbol_keep(arena, value);
}

const Symbol *list_item(Evaluator *evaluator, const Symbol *list, const char *name) {
    const CodeType *type = list->type ? list->type->arguments[0] : NULL;
    if (list->authored) {
        return authored_value(evaluator, type, (Authored){.lua = name});
    }
    return symbol_keep(
        evaluator->arena,
        (Symbol){.kind = SYMBOL_OBJECT, .type = type, .lua = name, .is_in_scene = true});
}

const Symbol *list_at(Evaluator *evaluator, const Symbol *list, const Symbol *index) {
    Arena *arena = evaluator->arena;
    if (index->item && strcmp(index->subject->lua, list->lua) == 0) {
        return index->item;
    }
    const Symbol *number = symbol_binary(arena, "+", index, symbol_number(arena, 1, true));
    return number->kind == SYMBOL_NUMBER && !list->is_filtered
               ? list_item(evaluator, list,
                           arena_format(arena, "(%s or {})[%s]", list->lua, number->lua))
               : symbol_keep(arena, (Symbol){.subject = list});
}

const Symbol *list_length(Evaluator *evaluator, const Symbol *list) {
    if (list->kind != SYMBOL_LIST || list->is_filtered) {
        return &symbol_unknown;
    }
    Symbol length = *symbol_computed(evaluator->arena, SYMBOL_NUMBER, false,
                                     arena_format(evaluator->arena, "#(%s or {})", list->lua));
    length.is_integer = true;
    length.subject = list;
    return symbol_keep(evaluator->arena, length);
}

static const CodeType *member_type(const Evaluator *evaluator, const Member *member,
                                   const CodeType *owner) {
    return type_resolve(evaluator->declarations, member->type, (NameScope){.owner = owner});
}

// A file that was saved before the field had its name has it under the former one.
static const Symbol *authored_field(Evaluator *evaluator, const Authored *holder,
                                    const Member *field, const CodeType *owner) {
    Arena *arena = evaluator->arena;
    const Symbol *outer = holder->fallback;
    const Symbol *fallback = outer && outer->kind == SYMBOL_RECORD
                                 ? declared_member(evaluator, outer, field->name->text)
                             : field->code ? run_member(evaluator, field, owner, NULL)
                                           : NULL;
    if (!field->is_serialised) { // in a struct it is then zero, and in a class any method may have
                                 // set it
        bool is_fixed =
            owner->declaration->kind == DECLARED_STRUCT || prefix_find(field->prefix, "readonly");
        return as_type(evaluator,
                       !is_fixed  ? &symbol_unknown
                       : fallback ? fallback
                                  : &symbol_default,
                       member_type(evaluator, field, owner));
    }
    const char *saved = field->is_automatic
                            ? arena_format(arena, "<%s>k__BackingField", field->name->text)
                            : field->name->text;
    Authored authored = step_into(arena, holder, saved, fallback);
    const Token *former = prefix_find(field->prefix, "FormerlySerializedAs");
    if (former && token_is(former + 1, "(") && former[2].kind == TOKEN_STRING) {
        authored.lua = arena_format(arena, "(%s or %s)", authored.lua,
                                    step_into(arena, holder, former[2].text + 1, NULL).lua);
        authored.from = NULL;
    }
    return authored_value(evaluator, member_type(evaluator, field, owner), authored);
}

// ---- Static members

static const Symbol *enum_value(Evaluator *evaluator, const Member *value, const CodeType *owner) {
    const Member *const *members = (const Member *const *)owner->declaration->members.items;
    size_t index = 0;
    while (members[index] != value) {
        index++;
    }
    size_t start = index;
    while (start && !members[start]->code) {
        start--;
    }
    const Symbol *base = members[start]->code ? run_member(evaluator, members[start], owner, NULL)
                                              : symbol_number(evaluator->arena, 0, true);
    return symbol_binary(evaluator->arena, "+", base,
                         symbol_number(evaluator->arena, (double)(index - start), true));
}

static const Symbol *static_member(Evaluator *evaluator, const Member *member,
                                   const CodeType *owner) {
    if (owner->declaration->kind == DECLARED_ENUM) {
        return enum_value(evaluator, member, owner);
    }
    bool is_fixed = member->kind == MEMBER_PROPERTY || prefix_find(member->prefix, "const") ||
                    prefix_find(member->prefix, "readonly");
    return is_fixed && member->code ? run_member(evaluator, member, owner, NULL) : &symbol_unknown;
}

// ---- Any member

const Symbol *field_as_set(const Symbol *holder, const char *name) {
    const SetField *set = holder->set;
    while (set && set->name != name) {
        set = set->earlier;
    }
    return set ? set->value : NULL;
}

const Symbol *declared_member(Evaluator *evaluator, const Symbol *holder, const char *name) {
    const CodeType *owner = holder->type;
    const Member *member = type_find_member(evaluator->declarations, &owner, name);
    if (!member || (holder->kind == SYMBOL_TYPE && !member->is_static)) {
        return NULL;
    }
    if (member->is_static) {
        return static_member(evaluator, member, owner);
    }
    if (member->kind == MEMBER_PROPERTY) {
        return member->code ? run_member(evaluator, member, owner, holder) : &symbol_unknown;
    }
    const Symbol *set = field_as_set(holder, name);
    if (set) {
        return set;
    }
    const Authored *fields = holder->kind == SYMBOL_OBJECT   ? object_fields(evaluator, holder)
                             : holder->kind == SYMBOL_RECORD ? holder->authored
                                                             : NULL;
    if (fields) {
        return authored_field(evaluator, fields, member, owner);
    }
    const Symbol *value = holder->kind != SYMBOL_RECORD ? &symbol_unknown
                          : member->code                ? run_member(evaluator, member, owner, NULL)
                                                        : &symbol_default;
    return as_type(evaluator, value, member_type(evaluator, member, owner));
}

const Symbol *with_field(Evaluator *evaluator, const Symbol *holder, const char *name,
                         const Symbol *value) {
    const CodeType *owner = holder->type;
    const Member *member = type_find_member(evaluator->declarations, &owner, name);
    if (!member || member->kind != MEMBER_FIELD) { // a setter may change any field
        return holder->kind == SYMBOL_RECORD ? as_type(evaluator, &symbol_unknown, holder->type)
                                             : holder;
    }
    SetField set = {holder->set, name,
                    as_type(evaluator, value, member_type(evaluator, member, owner))};
    Symbol changed = *holder;
    changed.set = arena_copy(evaluator->arena, &set, sizeof set);
    return symbol_keep(evaluator->arena, changed);
}
