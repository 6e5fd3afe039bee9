// C#'s operators and conversions on symbols. Constants are worked out, and the rest becomes Lua.
#include <math.h>

#include "import/draft/symbol.h"

static Symbol infix(Arena *arena, SymbolKind kind, const Symbol *left, const char *operation,
                    const Symbol *right) {
    return *symbol_computed(arena, kind, true,
                            arena_format(arena, "%s %s %s", symbol_operand(arena, left), operation,
                                         symbol_operand(arena, right)));
}

// ---- Conditions

const Symbol *symbol_truth(Arena *arena, const Symbol *value) {
    if (value->kind == SYMBOL_OBJECT && value->type) {
        return symbol_binary(arena, "!=", value, &symbol_default);
    }
    return value->kind == SYMBOL_BOOL ? value : &symbol_unknown;
}

const Symbol *symbol_not(Arena *arena, const Symbol *test) {
    if (test->kind != SYMBOL_BOOL || test->is_constant) {
        return test->kind == SYMBOL_BOOL ? symbol_bool(test->number == 0) : &symbol_unknown;
    }
    if (test->opposite) {
        return test->opposite;
    }
    Symbol opposite = *symbol_computed(arena, SYMBOL_BOOL, true,
                                       arena_format(arena, "not %s", symbol_operand(arena, test)));
    opposite.opposite = test;
    return symbol_keep(arena, opposite);
}

static const Symbol *join_tests(Arena *arena, bool is_or, const Symbol *left, const Symbol *right) {
    left = symbol_truth(arena, left);
    right = symbol_truth(arena, right);
    if (left->is_constant || right->is_constant) {
        const Symbol *constant = left->is_constant ? left : right;
        return (constant->number != 0) == is_or ? constant : constant == left ? right : left;
    }
    if (left->kind != SYMBOL_BOOL || right->kind != SYMBOL_BOOL) {
        return &symbol_unknown;
    }
    if (left->opposite == right || right->opposite == left) {
        return symbol_bool(is_or);
    }
    return symbol_keep(arena, infix(arena, SYMBOL_BOOL, left, is_or ? "or" : "and", right));
}

// Its opposite is `==`, which reads better than `not`.
static Symbol *test_unequal(Arena *arena, const Symbol *left, const Symbol *right) {
    Symbol *both = NEW_ARRAY(arena, Symbol, 2);
    both[0] = infix(arena, SYMBOL_BOOL, left, "~=", right);
    both[1] = infix(arena, SYMBOL_BOOL, left, "==", right);
    both[0].opposite = &both[1];
    both[1].opposite = &both[0];
    return both;
}

// Unity gives a script an empty list or record where the file has none.
static const Symbol *is_not_null(Arena *arena, const Symbol *value) {
    if (value->kind == SYMBOL_DEFAULT || value->kind == SYMBOL_LIST ||
        value->kind == SYMBOL_RECORD || symbol_is_self(value)) {
        return symbol_bool(value->kind != SYMBOL_DEFAULT);
    }
    if (!value->lua || (value->kind != SYMBOL_OBJECT && value->kind != SYMBOL_ENTITY)) {
        return &symbol_unknown;
    }
    Symbol *is_not = test_unequal(arena, value, &symbol_default);
    is_not->subject = value;
    return is_not;
}

// The importer leaves a doubtful number as text, which Lua converts in arithmetic but not here.
static const Symbol *comparable(Arena *arena, const Symbol *value) {
    return value->kind == SYMBOL_NUMBER && value->authored
               ? symbol_computed(arena, SYMBOL_NUMBER, false,
                                 arena_format(arena, "tonumber(%s)", value->lua))
               : value;
}

// References to one object may be spelled in several ways, so only numbers and bools are compared.
static const Symbol *compare(Arena *arena, const char *operation, const Symbol *left,
                             const Symbol *right) {
    bool is_unequal = operation[0] == '!';
    if (left->kind == SYMBOL_DEFAULT || right->kind == SYMBOL_DEFAULT) {
        const Symbol *is_there = is_not_null(arena, left->kind == SYMBOL_DEFAULT ? right : left);
        return is_unequal ? is_there : symbol_not(arena, is_there);
    }
    left = comparable(arena, left);
    right = comparable(arena, right);
    if (left->kind != right->kind || (left->kind != SYMBOL_NUMBER && left->kind != SYMBOL_BOOL)) {
        return &symbol_unknown;
    }
    if (left->is_constant && right->is_constant) {
        int order = left->number < right->number ? '<' : left->number > right->number ? '>' : '=';
        return symbol_bool((strchr(operation, order) != NULL) != is_unequal);
    }
    if (is_unequal || operation[0] == '=') {
        const Symbol *unequal = test_unequal(arena, left, right);
        return is_unequal ? unequal : unequal->opposite;
    }
    return symbol_keep(arena, infix(arena, SYMBOL_BOOL, left, operation, right));
}

// ---- Arithmetic

static const Symbol *truncated(Arena *arena, const Symbol *value) {
    if (value->kind != SYMBOL_NUMBER || value->is_constant) {
        return value->is_constant ? symbol_number(arena, trunc(value->number), true)
                                  : &symbol_unknown;
    }
    Symbol whole = *symbol_computed(arena, SYMBOL_NUMBER, false,
                                    arena_format(arena, "(math.modf(%s))", value->lua));
    whole.is_integer = true;
    return symbol_keep(arena, whole);
}

static double fold(char operation, double a, double b) {
    enum { INTEGER_BITS = 63 };
    switch (operation) {
    case '+':
        return a + b;
    case '-':
        return a - b;
    case '*':
        return a * b;
    case '/':
        return a / b;
    case '%':
        return fmod(a, b);
    case '|':
        return (double)((int64_t)a | (int64_t)b);
    case '&':
        return (double)((int64_t)a & (int64_t)b);
    case '^':
        return (double)((int64_t)a ^ (int64_t)b);
    default:
        return floor(ldexp(a, (int)((int64_t)b & INTEGER_BITS) * (operation == '<' ? 1 : -1)));
    }
}

static const Symbol *on_numbers(Arena *arena, const char *operation, const Symbol *left,
                                const Symbol *right) {
    bool is_integer = left->is_integer && right->is_integer;
    bool is_bitwise = strchr("|&^<>", operation[0]) != NULL;
    if (left->kind != SYMBOL_NUMBER || right->kind != SYMBOL_NUMBER ||
        (is_bitwise && !is_integer)) {
        return &symbol_unknown;
    }
    if (left->is_constant && right->is_constant) {
        double folded = fold(operation[0], left->number, right->number);
        return symbol_number(arena, is_integer ? trunc(folded) : folded, is_integer);
    }
    if (is_bitwise) {
        left = comparable(arena, left);
        right = comparable(arena, right);
    }
    if (operation[0] == '%' || !left->lua || !right->lua) { // Lua's remainder has another sign
        return &symbol_unknown;
    }
    Symbol result = infix(arena, SYMBOL_NUMBER, left, operation[0] == '^' ? "~" : operation, right);
    result.is_integer = is_integer;
    return is_integer && operation[0] == '/' ? truncated(arena, &result)
                                             : symbol_keep(arena, result);
}

static bool is_rotation(const Symbol *value) {
    return type_is(value->type, "quaternion Quaternion");
}

static const Symbol *on_vectors(Arena *arena, const char *operation, const Symbol *left,
                                const Symbol *right) {
    uint32_t count = MAX(left->part_count, right->part_count);
    const Symbol *parts[MOST_VECTOR_PARTS];
    if (is_rotation(left) || is_rotation(right)) {
        return &symbol_unknown;
    }
    for (uint32_t i = 0; i < count; i++) {
        parts[i] = on_numbers(arena, operation, i < left->part_count ? left->parts[i] : left,
                              i < right->part_count ? right->parts[i] : right);
    }
    return symbol_vector(arena, parts, count);
}

const Symbol *symbol_binary(Arena *arena, const char *operation, const Symbol *left,
                            const Symbol *right) {
    bool on_bools = left->kind == SYMBOL_BOOL || right->kind == SYMBOL_BOOL;
    if (text_is_among(operation, on_bools ? "&& || & |" : "&& ||")) {
        return join_tests(arena, operation[0] == '|', left, right);
    }
    if (text_is_among(operation, "== != < > <= >=")) {
        return compare(arena, operation, left, right);
    }
    if (strcmp(operation, "??") == 0) {
        return symbol_choose(arena, is_not_null(arena, left), left, right);
    }
    if (!text_is_among(operation, "+ - * / % | & ^ << >>")) {
        return &symbol_unknown;
    }
    if (left->kind == SYMBOL_VECTOR || right->kind == SYMBOL_VECTOR) {
        return on_vectors(arena, operation, left, right);
    }
    Symbol result = *on_numbers(arena, operation, left, right);
    if (operation[0] == '|') {
        result.sure = left->sure | right->sure;
        result.possible = left->possible | right->possible;
    }
    return symbol_keep(arena, result);
}

// ---- Conversions

// A cast to an unsigned type keeps the low bits, which is how masks lose their sign.
static const Symbol *wrapped(Arena *arena, const Symbol *value, Form form) {
    double modulus = ldexp(1, (int)strtol(form.field_type + 1, NULL, 10));
    if (value->is_constant) {
        return symbol_number(arena, value->number - floor(value->number / modulus) * modulus, true);
    }
    Symbol low = infix(arena, SYMBOL_NUMBER, value, "%", symbol_number(arena, modulus, true));
    low.is_integer = true;
    return symbol_keep(arena, low);
}

static const Symbol *to_number(Arena *arena, const Symbol *value, Form form, bool is_cast) {
    if (value->kind != SYMBOL_NUMBER) {
        return value->kind == SYMBOL_UNKNOWN ? value : &symbol_unknown;
    }
    if (!form.is_integer) {
        Symbol real = *value;
        real.is_integer = false;
        return symbol_keep(arena, real);
    }
    value = value->is_integer ? value : truncated(arena, value);
    return is_cast && value->lua && text_is_among(form.field_type, "u8 u16 u32")
               ? wrapped(arena, value, form)
               : value;
}

static const Symbol *to_vector(Arena *arena, const Symbol *value, Form form) {
    uint32_t count = (uint32_t)strlen(form.axes);
    if (value->part_count == count && value->parts[0]->is_integer == form.is_integer) {
        return value;
    }
    const Symbol *parts[MOST_VECTOR_PARTS];
    for (uint32_t i = 0; i < count; i++) {
        const Symbol *part = value->kind != SYMBOL_VECTOR ? value
                             : i < value->part_count      ? value->parts[i]
                                                          : symbol_number(arena, 0, true);
        parts[i] = to_number(arena, part, form, false);
    }
    return symbol_vector(arena, parts, count);
}

const Symbol *symbol_convert(Arena *arena, const Symbol *value, Form form, bool is_cast) {
    if (value->kind == SYMBOL_DEFAULT) {
        return symbol_zero(arena, form);
    }
    switch (form.kind) {
    case FORM_NUMBER:
        return to_number(arena, value, form, is_cast);
    case FORM_VECTOR:
        return to_vector(arena, value, form);
    case FORM_BOOL:
        return symbol_truth(arena, value);
    case FORM_TEXT:
        return value->kind == SYMBOL_TEXT ? value : &symbol_unknown;
    default:
        return value;
    }
}

// ---- Choices

// `x != null ? GetEntity(x) : Entity.Null` says no more than `GetEntity(x)`.
static bool is_null_unless(const Symbol *test, const Symbol *reference) {
    return test->subject && reference->lua && strcmp(test->subject->lua, reference->lua) == 0;
}

// Lua's `a and b or c` gives c whenever b is false or nil, so such values take a longer form.
static Symbol choose_in_lua(Arena *arena, const Symbol *test, const Symbol *yes, const Symbol *no) {
    SymbolKind kind = yes->kind == SYMBOL_DEFAULT ? no->kind : yes->kind;
    const Symbol *opposite = symbol_not(arena, test);
    if (kind == SYMBOL_BOOL) {
        return *join_tests(arena, true, join_tests(arena, false, test, yes),
                           join_tests(arena, false, opposite, no));
    }
    bool may_be_nil = kind == SYMBOL_OBJECT || kind == SYMBOL_ENTITY;
    if (!opposite->lua || !yes->lua || !no->lua ||
        (no->kind != kind && !(may_be_nil && no->kind == SYMBOL_DEFAULT))) {
        return symbol_unknown;
    }
    const char *otherwise =
        may_be_nil && no->kind != SYMBOL_DEFAULT
            ? arena_format(arena, "%s and %s or nil", symbol_operand(arena, opposite),
                           symbol_operand(arena, no))
            : symbol_operand(arena, no);
    return *symbol_computed(arena, kind, true,
                            arena_format(arena, "%s and %s or %s", symbol_operand(arena, test),
                                         symbol_operand(arena, yes), otherwise));
}

const Symbol *symbol_choose(Arena *arena, const Symbol *test, const Symbol *yes, const Symbol *no) {
    if (test->is_constant || yes == no) {
        return test->number != 0 ? yes : no;
    }
    if (yes->kind == SYMBOL_VECTOR && no->part_count == yes->part_count) {
        const Symbol *parts[MOST_VECTOR_PARTS];
        for (uint32_t i = 0; i < yes->part_count; i++) {
            parts[i] = symbol_choose(arena, test, yes->parts[i], no->parts[i]);
        }
        Symbol vector = *symbol_vector(arena, parts, yes->part_count);
        vector.type = yes->type;
        return symbol_keep(arena, vector);
    }
    if (yes->kind == no->kind && yes->lua && no->lua && strcmp(yes->lua, no->lua) == 0) {
        return yes;
    }
    if (no->kind == SYMBOL_DEFAULT && is_null_unless(test, yes)) {
        return yes;
    }
    if (yes->kind == SYMBOL_DEFAULT && is_null_unless(symbol_not(arena, test), no)) {
        return no;
    }
    Symbol chosen = choose_in_lua(arena, test, yes, no);
    chosen.type = yes->type ? yes->type : no->type;
    chosen.is_integer = yes->is_integer && no->is_integer;
    chosen.sure = (yes->kind == SYMBOL_DEFAULT ? no : yes)->sure &
                  (no->kind == SYMBOL_DEFAULT ? yes : no)->sure;
    chosen.possible = yes->possible | no->possible;
    return symbol_keep(arena, chosen);
}
