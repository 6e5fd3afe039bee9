// Filling in a template for one entity.
#include <math.h>

#include "blob/format.h"
#include "language/value_source.h"
#include "json/expect.h"
#include "json/print.h"

static Value *take_values(TemplateSpace *space, size_t count) {
    if (count > space->free_count) {
        return NEW_ARRAY(space->arena, Value, count);
    }
    space->free_count -= count;
    return space->free + space->free_count;
}

static Value multiply(const Value *number, const Value *scale) {
    uint64_t size = 0;
    if (number->kind == VALUE_INTEGER && scale->kind == VALUE_INTEGER &&
        !__builtin_mul_overflow(number->magnitude, scale->magnitude, &size)) {
        return (Value){.kind = VALUE_INTEGER,
                       .magnitude = size,
                       .negative = size && number->negative != scale->negative,
                       .place = number->place};
    }
    // 0.07 * 100 is meant to be 7, and must be, to fill an integer.
    double product = value_double(number) * value_double(scale);
    bool nearly_whole = fabs(product - round(product)) <= fabs(product) * 0x1p-51;
    return value_from_double(nearly_whole ? round(product) : product, number->place);
}

Value template_scale(const Value *value, const Value *scale, TemplateSpace *space) {
    Value result = *value;
    if (value_has_items(value)) {
        Value *items = take_values(space, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            items[i] =
                value_with_key(value->items[i].key, template_scale(&value->items[i], scale, space));
        }
        result.items = items;
        return result;
    }
    if (!value_as_number(value, &result)) {
        return *value; // the field that it goes to will object
    }
    result = multiply(&result, scale);
    if (result.kind == VALUE_REAL && !isfinite(result.real)) {
        diag_add(space->diags, CODE_NOT_FINITE, value->place,
                 "the number is too large once it is scaled")
            ->hint = "it must fit a double";
        result.real = 0;
    }
    return result;
}

// Turns hexadecimal text into a list of little-endian elements, four bytes each for an enum. Any
// other value stays as it is.
static Value unpacked(const Value *value, const Field *field, TemplateSpace *space) {
    bake_kind kind = field->names                    ? BAKE_KIND_I32
                     : field->kind == BAKE_KIND_BOOL ? BAKE_KIND_U8
                                                     : field->kind;
    size_t size = blob_kind_size(kind);
    const Str *text = value->kind == VALUE_STRING ? value->string : NULL;
    if (!text || !size || text->length % (2 * size) ||
        strspn(text->text, HEX_DIGITS) != text->length) {
        return *value;
    }
    assert(size <= sizeof(uint64_t));
    size_t count = text->length / (2 * size);
    Value *items = take_values(space, count);
    const char *at = text->text;
    for (size_t i = 0; i < count; i++) {
        _Alignas(uint64_t) uint8_t bytes[sizeof(uint64_t)] = {0};
        for (size_t j = 0; j < size; j++, at += 2) {
            bytes[j] = (uint8_t)hex_read(at, 2);
        }
        items[i] = decode_field(&(Field){.kind = kind}, bytes, false, value->place, NULL, NULL);
    }
    return value_from_items(VALUE_ARRAY, items, count, value->place);
}

// Turns numbers into text, for Unity's files, in which the text "12" and the number 12 are written
// alike.
static Value numbers_as_text(const Value *value, TemplateSpace *space) {
    if (value->kind == VALUE_ARRAY) {
        Value *items = take_values(space, value->count);
        for (uint32_t i = 0; i < value->count; i++) {
            items[i] = numbers_as_text(&value->items[i], space);
        }
        return value_from_items(VALUE_ARRAY, items, value->count, value->place);
    }
    if (!value_is_number(value)) {
        return *value;
    }
    Text text = {.heap = space->arena->heap};
    json_value(&text, value);
    const Str *string = intern(space->interner, text.data, text.length);
    text_free(&text);
    return value_from_string(string, value->place);
}

static bool look_up(const ValueSource *source, const FromLookup *from_lookup, void *context,
                    TemplateSpace *space, Value *result) {
    const Value *value = from_lookup->find(context, source->lookup, result);
    bool absent = !value || (value->kind == VALUE_NULL && !source->null_is_a_value);
    value = absent ? source->fallback : value;
    if (value) {
        *result = source->packed ? unpacked(value, source->packed, space) : *value;
        *result = source->scale ? template_scale(result, source->scale, space) : *result;
        *result = source->as_text ? numbers_as_text(result, space) : *result;
    } else if (source->otherwise) {
        *result = *source->otherwise;
    }
    result->key = source->written->key;
    return value || source->otherwise;
}

static bool compute(const ValueSource *source, TemplateSpace *space, Value *result) {
    *result = (Value){0};
    space->is_incomplete |=
        !space->scope ||
        !expression_evaluate(source->expression, space->scope, source->type, space->arena, result);
    if (result->kind == VALUE_NULL && source->otherwise) {
        *result = *source->otherwise;
    }
    result->key = source->written->key;
    result->key_gap = 0;
    return result->kind != VALUE_NULL;
}

// False if the value is to be left out: a "from" that finds nothing and has no default, or an
// "expr" that gives nil.
static bool fill(const ValueSource *source, const FromLookup *from_lookup, void *context,
                 TemplateSpace *space, Value *result) {
    const Value *written = source->written;
    if (source->lookup) {
        return look_up(source, from_lookup, context, space, result);
    }
    if (source->expression) {
        return compute(source, space, result);
    }
    *result = *written;
    if (source->items) {
        Value *items = take_values(space, written->count);
        result->items = items;
        result->count = 0;
        for (uint32_t i = 0; i < written->count; i++) {
            result->count +=
                fill(&source->items[i], from_lookup, context, space, &items[result->count]);
        }
    }
    return true;
}

const Value *template_fill(const ComponentTemplate *component, const FromLookup *from_lookup,
                           void *context, TemplateSpace *space) {
    Value *fields = take_values(space, 1);
    *fields = (Value){0};
    bool given =
        fill(component->source, from_lookup, context, space, fields) && fields->kind != VALUE_NULL;
    return given && expect_object(fields, component->type->name->text, space->diags) ? fields
                                                                                     : NULL;
}
