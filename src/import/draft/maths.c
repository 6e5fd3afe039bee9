// What the draft knows of Unity's mathematics: common functions, constants and vectors.
#include <float.h>
#include <math.h>

#include "base/pose.h"
#include "import/draft/symbol.h"

// Each works on a vector part by part. A digit in `lua` after `$` stands for that argument.
static const struct {
    const char *names;
    uint32_t argument_count;
    enum { GIVES_REAL, GIVES_INTEGER, GIVES_AS_ARGUMENTS } gives;
    const char *lua;
} functions[] = {
    {"radians", 1, GIVES_REAL, "math.rad($0)"},
    {"degrees", 1, GIVES_REAL, "math.deg($0)"},
    {"sqrt Sqrt", 1, GIVES_REAL, "math.sqrt($0)"},
    {"sin Sin", 1, GIVES_REAL, "math.sin($0)"},
    {"cos Cos", 1, GIVES_REAL, "math.cos($0)"},
    {"tan Tan", 1, GIVES_REAL, "math.tan($0)"},
    {"exp Exp", 1, GIVES_REAL, "math.exp($0)"},
    {"log Log", 1, GIVES_REAL, "math.log($0)"},
    {"rcp", 1, GIVES_REAL, "(1 / ($0))"},
    {"floor Floor", 1, GIVES_REAL, "math.floor($0)"},
    {"ceil Ceil", 1, GIVES_REAL, "math.ceil($0)"},
    {"FloorToInt", 1, GIVES_INTEGER, "math.floor($0)"},
    {"CeilToInt", 1, GIVES_INTEGER, "math.ceil($0)"},
    {"abs Abs", 1, GIVES_AS_ARGUMENTS, "math.abs($0)"},
    {"saturate Clamp01", 1, GIVES_REAL, "math.max(0, math.min($0, 1))"},
    {"min Min", 2, GIVES_AS_ARGUMENTS, "math.min($0, $1)"},
    {"max Max", 2, GIVES_AS_ARGUMENTS, "math.max($0, $1)"},
    {"clamp Clamp", 3, GIVES_AS_ARGUMENTS, "math.max($1, math.min($0, $2))"},
    {"lerp", 3, GIVES_REAL, "(($0) + (($1) - ($0)) * ($2))"},
};

static const struct {
    const char *types, *names;
    double value;
} constants[] = {
    {"math Mathf Math", "PI", 180 / DEGREES_PER_RADIAN},
    {"math", "PI2 TAU", 360 / DEGREES_PER_RADIAN},
    {"math Mathf", "TORADIANS Deg2Rad", 1 / DEGREES_PER_RADIAN},
    {"math Mathf", "TODEGREES Rad2Deg", DEGREES_PER_RADIAN},
    {"math Mathf float", "INFINITY Infinity PositiveInfinity", HUGE_VAL},
    {"Mathf float", "NegativeInfinity", -HUGE_VAL},
    {"float", "MaxValue", (double)FLT_MAX},
    {"float", "MinValue", -(double)FLT_MAX},
    {"int", "MaxValue", INT32_MAX},
    {"int", "MinValue", INT32_MIN},
    {"uint", "MaxValue", UINT32_MAX},
    {"ushort", "MaxValue", UINT16_MAX},
    {"byte", "MaxValue", UINT8_MAX},
    {"TransformUsageFlags", "None", USAGE_NONE},
    {"TransformUsageFlags", "Renderable", USAGE_RENDERABLE},
    {"TransformUsageFlags", "Dynamic", USAGE_DYNAMIC},
    {"TransformUsageFlags", "WorldSpace", USAGE_WORLD_SPACE},
    {"TransformUsageFlags", "NonUniformScale", USAGE_NON_UNIFORM_SCALE},
    {"TransformUsageFlags", "ManualOverride", USAGE_MANUAL_OVERRIDE},
};

static const struct {
    const char *names;
    double parts[MOST_VECTOR_PARTS];
} vector_constants[] = {
    {"zero clear", {0}},  {"one white", {1, 1, 1, 1}}, {"identity black", {0, 0, 0, 1}},
    {"right", {1, 0, 0}}, {"left", {-1, 0, 0}},        {"up", {0, 1, 0}},
    {"down", {0, -1, 0}}, {"forward", {0, 0, 1}},      {"back", {0, 0, -1}},
};

// `part` picks from each argument that is a vector.
static const Symbol *apply(Arena *arena, size_t function, const Symbol *const *arguments,
                           uint32_t part) {
    Text lua = {.heap = arena->heap};
    bool are_integers = true;
    for (const char *at = functions[function].lua; *at; at++) {
        if (*at != '$') {
            text_char(&lua, *at);
            continue;
        }
        const Symbol *argument = arguments[*++at - '0'];
        argument = part < argument->part_count ? argument->parts[part] : argument;
        if (argument->kind != SYMBOL_NUMBER) {
            return &symbol_unknown;
        }
        // `min` and `max` compare, so they need a number where arithmetic would take text.
        bool needs_number =
            argument->authored && strncmp(functions[function].lua, "math.m", strlen("math.m")) == 0;
        text_format(&lua, needs_number ? "tonumber(%s)" : "%s", argument->lua);
        are_integers &= argument->is_integer;
    }
    Symbol result = *symbol_computed(arena, SYMBOL_NUMBER, false, text_keep(&lua, arena));
    result.is_integer = functions[function].gives == GIVES_AS_ARGUMENTS
                            ? are_integers
                            : functions[function].gives == GIVES_INTEGER;
    return symbol_keep(arena, result);
}

const Symbol *maths_call(Arena *arena, const char *name, const Symbol *const *arguments,
                         uint32_t count) {
    uint32_t part_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        part_count = MAX(part_count, arguments[i]->part_count);
    }
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (functions[i].argument_count == count && text_is_among(name, functions[i].names)) {
            const Symbol *parts[MOST_VECTOR_PARTS];
            for (uint32_t part = 0; part < MAX(part_count, 1); part++) {
                parts[part] = apply(arena, i, arguments, part);
            }
            return part_count ? symbol_vector(arena, parts, part_count) : parts[0];
        }
    }
    return NULL;
}

const Symbol *maths_constant(Arena *arena, const char *type, Form form, const char *name) {
    for (size_t i = 0; i < COUNT_OF(constants); i++) {
        if (text_is_among(type, constants[i].types) && text_is_among(name, constants[i].names)) {
            return symbol_number(arena, constants[i].value, form.is_integer);
        }
    }
    for (size_t i = 0; form.kind == FORM_VECTOR && i < COUNT_OF(vector_constants); i++) {
        if (text_is_among(name, vector_constants[i].names)) {
            const Symbol *parts[MOST_VECTOR_PARTS];
            for (size_t part = 0; part < MOST_VECTOR_PARTS; part++) {
                parts[part] =
                    symbol_number(arena, vector_constants[i].parts[part], form.is_integer);
            }
            return symbol_vector(arena, parts, (uint32_t)strlen(form.axes));
        }
    }
    return form.kind == FORM_ENTITY && strcmp(name, "Null") == 0 ? &symbol_default : NULL;
}

const Symbol *maths_swizzle(Arena *arena, const Symbol *vector, const char *name) {
    const Symbol *parts[MOST_VECTOR_PARTS];
    uint32_t count = 0;
    for (; name[count]; count++) {
        uint32_t axis = vector_axis_of_letter(name[count]);
        if (count == MOST_VECTOR_PARTS || axis >= vector->part_count) {
            return &symbol_unknown;
        }
        parts[count] = vector->parts[axis];
    }
    return count == 1 ? parts[0] : symbol_vector(arena, parts, count);
}

const Symbol *maths_construct(Arena *arena, Form form, const Symbol *const *arguments,
                              uint32_t count) {
    if (count <= 1) {
        return symbol_convert(arena, count ? arguments[0] : &symbol_default, form, false);
    }
    const Symbol *parts[MOST_VECTOR_PARTS];
    uint32_t filled = 0;
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t part = 0; part < MAX(arguments[i]->part_count, 1); part++) {
            if (filled == MOST_VECTOR_PARTS) {
                return &symbol_unknown;
            }
            parts[filled++] = arguments[i]->part_count ? arguments[i]->parts[part] : arguments[i];
        }
    }
    if (form.axes[0] == 'r' && filled == 3) { // a colour is opaque unless it says otherwise
        parts[filled++] = symbol_number(arena, 1, false);
    }
    return symbol_convert(arena, symbol_vector(arena, parts, filled), form, false);
}
