#include "json/value.h"

#include <math.h>

Value value_from_double(double number, Place place) {
    double magnitude = fabs(number);
    if (magnitude < 0x1p64 && magnitude == floor(magnitude)) {
        return (Value){.kind = VALUE_INTEGER,
                       .magnitude = (uint64_t)magnitude,
                       .negative = number < 0,
                       .place = place};
    }
    return (Value){.kind = VALUE_REAL, .real = number, .place = place};
}

Value value_from_decimal(const Decimal *decimal, Place place) {
    uint64_t magnitude = 0;
    if (decimal_to_whole(decimal, &magnitude)) {
        return (Value){.kind = VALUE_INTEGER,
                       .magnitude = magnitude,
                       .negative = decimal->negative && magnitude,
                       .place = place};
    }
    return (Value){.kind = VALUE_REAL, .real = decimal_to_double(decimal), .place = place};
}

const Value *value_get(const Value *object, const char *key) {
    for (uint32_t i = 0; value_is(object, VALUE_OBJECT) && i < object->count; i++) {
        if (str_is(object->items[i].key, key)) {
            return &object->items[i];
        }
    }
    return NULL;
}

bool value_as_number(const Value *value, Value *number) {
    if (value->kind != VALUE_STRING) {
        *number = *value;
        return value_is_number(value);
    }
    const Str *string = value->string;
    Decimal decimal;
    if (!decimal_scan(string->text, &decimal) || decimal.end != string->text + string->length) {
        return false;
    }
    *number = value_from_decimal(&decimal, value->place);
    return number->kind == VALUE_INTEGER || isfinite(number->real);
}

double value_double(const Value *number) {
    assert(value_is_number(number));
    if (number->kind == VALUE_REAL) {
        return number->real;
    }
    return number->negative ? -(double)number->magnitude : (double)number->magnitude;
}

int value_compare_numbers(const Value *a, const Value *b) {
    assert(value_is_number(a) && value_is_number(b));
    if (a->kind == VALUE_REAL || b->kind == VALUE_REAL) {
        return (value_double(a) > value_double(b)) - (value_double(a) < value_double(b));
    }
    int by_magnitude = a->negative == b->negative ? compare_u64(a->magnitude, b->magnitude) : 1;
    return a->negative ? -by_magnitude : by_magnitude;
}

uint32_t vector_axis_of_letter(char letter) {
    static const char letters[] = "xyzwrgbaXYZWRGBA";
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? (uint32_t)(found - letters) % 4 : NONE;
}

uint32_t vector_axis(const Str *key) {
    return key->length == 1 ? vector_axis_of_letter(key->text[0]) : NONE;
}

const char *value_describe(const Value *value) {
    static const char *const names[] = {"null", "a boolean", "a number",  "a number",
                                        "text", "a list",    "an object", "an entity"};
    assert(value->kind < COUNT_OF(names));
    return names[value->kind];
}

const Value *value_find_string(const Value *value, const Str *text) {
    const Value *found = value_is(value, VALUE_STRING) && value->string == text ? value : NULL;
    for (uint32_t i = 0; !found && value && value_has_items(value) && i < value->count; i++) {
        found = value_find_string(&value->items[i], text);
    }
    return found;
}
