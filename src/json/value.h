// JSON values that know where they were written. They never change once made, so they are shared.
#ifndef BAKE_JSON_VALUE_H
#define BAKE_JSON_VALUE_H

#include "base/str.h"
#include "diag/source.h"
#include "json/number.h"

#define MAX_JSON_DEPTH 128

typedef enum ValueKind {
    VALUE_NULL,
    VALUE_BOOL,
    VALUE_INTEGER, // any whole number whose magnitude fits 64 bits
    VALUE_REAL,    // any other finite number
    VALUE_STRING,
    VALUE_ARRAY,
    VALUE_OBJECT,
    VALUE_ENTITY, // never in a file: an entity read back from a component
} ValueKind;

typedef struct Value {
    const Str *key; // null unless the value is a member of an object
    union {
        bool boolean;
        uint64_t magnitude;
        double real;
        const Str *string;
        const struct Value *items; // of an array or an object, in the order written
        uint32_t entity;
    };
    Place place;
    uint32_t count;   // of items
    uint16_t key_gap; // how far before the value its key starts
    uint8_t kind;     // a ValueKind
    union {
        bool negative;    // of an integer
        bool names_asset; // of a string that an importer made from a link to an asset
    };
} Value;

static inline bool value_is(const Value *value, ValueKind kind) {
    return value && value->kind == kind;
}

static inline bool value_is_number(const Value *value) {
    return value->kind == VALUE_INTEGER || value->kind == VALUE_REAL;
}

static inline bool value_has_items(const Value *value) {
    return value->kind == VALUE_ARRAY || value->kind == VALUE_OBJECT;
}

static inline bool value_absent(const Value *value) {
    return !value || value->kind == VALUE_NULL;
}

static inline Place value_key_place(const Value *value) {
    return (Place){value->place.source, value->place.offset - value->key_gap};
}

// A whole number becomes a VALUE_INTEGER, as it would if it were written out and read back.
Value value_from_double(double number, Place place);
Value value_from_decimal(const Decimal *decimal, Place place);

static inline Value value_from_integer(int64_t number, Place place) {
    uint64_t magnitude = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    return (Value){
        .kind = VALUE_INTEGER, .magnitude = magnitude, .negative = number < 0, .place = place};
}

static inline Value value_from_bool(bool boolean, Place place) {
    return (Value){.kind = VALUE_BOOL, .boolean = boolean, .place = place};
}

static inline Value value_from_string(const Str *string, Place place) {
    return (Value){.kind = VALUE_STRING, .string = string, .place = place};
}

// Makes an array or an object that points at `items`, which are not copied.
static inline Value value_from_items(ValueKind kind, const Value *items, size_t count,
                                     Place place) {
    assert((kind == VALUE_ARRAY || kind == VALUE_OBJECT) && count <= UINT32_MAX);
    return (Value){.kind = (uint8_t)kind, .items = items, .count = (uint32_t)count, .place = place};
}

// As value_from_items, with a copy of the items in `arena`.
static inline Value value_keep_items(ValueKind kind, const Value *items, size_t count, Place place,
                                     Arena *arena) {
    return value_from_items(kind, arena_copy(arena, items, count * sizeof *items), count, place);
}

static inline Value value_with_key(const Str *key, Value value) {
    value.key = key;
    return value;
}

// The member with exactly this key. Null if there is none, or if `object` is not an object.
static inline const Value *value_member(const Value *object, const Str *key) {
    for (uint32_t i = 0; value_is(object, VALUE_OBJECT) && i < object->count; i++) {
        if (object->items[i].key == key) {
            return &object->items[i];
        }
    }
    return NULL;
}

// As value_member, for a key that has not been interned.
const Value *value_get(const Value *object, const char *key);

// The first string at any depth of `value`, which may be null, that is `text`. Null if there is
// none.
const Value *value_find_string(const Value *value, const Str *text);

// Sets `*number` to the value if that is a number, or to the finite number that a string spells.
// Returns false for any other value.
bool value_as_number(const Value *value, Value *number);
// 1 for the text "Infinity" and -1 for "-Infinity", as Unity writes them. Otherwise 0.
static inline int value_infinity_sign(const Value *value) {
    return value->kind != VALUE_STRING
               ? 0
               : str_is(value->string, "Infinity") - str_is(value->string, "-Infinity");
}
// The nearest double to a VALUE_INTEGER or a VALUE_REAL.
double value_double(const Value *number);
// Orders two numbers, as qsort wants. Two integers are compared exactly, and not as doubles.
int value_compare_numbers(const Value *a, const Value *b);
// The index in a vector that a key names: x, y, z, w or r, g, b, a, in either case. NONE for any
// other key.
uint32_t vector_axis(const Str *key);
uint32_t vector_axis_of_letter(char letter);
// "a number", "a list" and so on, for messages.
const char *value_describe(const Value *value);

#endif
