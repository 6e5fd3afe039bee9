#include "import/draft/symbol.h"

#include <math.h>

#include "json/print.h"

// Nobody would review a longer expression, and repeated assignments could double one without end.
enum { LONGEST_LUA = 800 };

const Symbol symbol_unknown = {.kind = SYMBOL_UNKNOWN};
const Symbol symbol_default = {.kind = SYMBOL_DEFAULT, .lua = "nil", .is_constant = true};

const Symbol *symbol_number(Arena *arena, double number, bool is_integer) {
    if (isnan(number) || (is_integer && fabs(number) > 0x1p53)) {
        return &symbol_unknown;
    }
    Text lua = {.heap = arena->heap};
    if (isinf(number)) {
        text_put(&lua, number < 0 ? "-math.huge" : "math.huge");
    } else if (is_integer) {
        json_integer(&lua, (int64_t)number);
    } else {
        json_double(&lua, number + 0.0);
    }
    Usage flags = is_integer && number >= 0 && number <= USAGE_FLAGS ? (Usage)number : 0;
    return symbol_keep(arena, (Symbol){.kind = SYMBOL_NUMBER,
                                       .lua = text_keep(&lua, arena),
                                       .is_compound = number < 0,
                                       .is_constant = true,
                                       .is_integer = is_integer,
                                       .number = number,
                                       .sure = flags,
                                       .possible = flags});
}

const Symbol *symbol_bool(bool truth) {
    static const Symbol both[] = {
        {.kind = SYMBOL_BOOL, .lua = "false", .is_constant = true},
        {.kind = SYMBOL_BOOL, .lua = "true", .is_constant = true, .number = 1}};
    return &both[truth];
}

const Symbol *symbol_computed(Arena *arena, SymbolKind kind, bool is_compound, const char *lua) {
    return strlen(lua) > LONGEST_LUA ? &symbol_unknown
                                     : symbol_keep(arena, (Symbol){.kind = kind,
                                                                   .lua = lua,
                                                                   .is_compound = is_compound,
                                                                   .possible = USAGE_FLAGS});
}

const Symbol *symbol_vector(Arena *arena, const Symbol *const *parts, uint32_t count) {
    assert(count <= MOST_VECTOR_PARTS);
    Symbol vector = {.kind = SYMBOL_VECTOR, .part_count = count, .is_constant = true};
    for (uint32_t i = 0; i < count; i++) {
        if (parts[i]->kind != SYMBOL_NUMBER) {
            return &symbol_unknown;
        }
        vector.parts[i] = parts[i];
        vector.is_constant &= parts[i]->is_constant;
    }
    return symbol_keep(arena, vector);
}

const char *symbol_operand(Arena *arena, const Symbol *symbol) {
    return symbol->is_compound ? arena_format(arena, "(%s)", symbol->lua) : symbol->lua;
}

const Symbol *symbol_zero(Arena *arena, Form form) {
    static const Symbol empty_text = {.kind = SYMBOL_TEXT, .lua = "''", .is_constant = true};
    const Symbol *zero = symbol_number(arena, 0, form.is_integer);
    switch (form.kind) {
    case FORM_NUMBER:
        return zero;
    case FORM_BOOL:
        return symbol_bool(false);
    case FORM_TEXT:
        return &empty_text;
    case FORM_VECTOR:
        return symbol_vector(arena, (const Symbol *[]){zero, zero, zero, zero},
                             (uint32_t)strlen(form.axes));
    default:
        return &symbol_default;
    }
}
