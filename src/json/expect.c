#include "json/expect.h"

#include <inttypes.h>
#include <math.h>

#include "diag/suggest.h"

void expect_failed(const Value *value, const char *what, const char *expected, Diags *diags) {
    if (value->kind == VALUE_STRING) {
        diag_add(diags, CODE_WRONG_TYPE, value->place, "%s must be %s, not \"%s\"", what, expected,
                 BRIEF(value->string));
    } else {
        diag_add(diags, CODE_WRONG_TYPE, value->place, "%s must be %s, not %s", what, expected,
                 value_describe(value));
    }
    diag_hint(diags, "write %s here", expected);
}

static bool expect_kind(const Value *value, ValueKind kind, const char *what, Diags *diags) {
    if (value && value->kind != kind) {
        expect_failed(value, what, value_describe(&(Value){.kind = (uint8_t)kind}), diags);
    }
    return value_is(value, kind);
}

bool expect_object(const Value *value, const char *what, Diags *diags) {
    return expect_kind(value, VALUE_OBJECT, what, diags);
}

bool expect_array(const Value *value, const char *what, Diags *diags) {
    return expect_kind(value, VALUE_ARRAY, what, diags);
}

bool expect_string(const Value *value, const char *what, const Str **result, Diags *diags) {
    if (!expect_kind(value, VALUE_STRING, what, diags)) {
        return false;
    }
    *result = value->string;
    return true;
}

bool expect_bool(const Value *value, const char *what, bool *result, Diags *diags) {
    Value number;
    if (!value) {
        return false;
    }
    if (value->kind == VALUE_BOOL) {
        *result = value->boolean;
    } else if (value_as_number(value, &number) && number.kind == VALUE_INTEGER &&
               !number.negative && number.magnitude <= 1) {
        *result = number.magnitude;
    } else {
        expect_failed(value, what, "true or false", diags);
        return false;
    }
    return true;
}

// For a string that value_as_number has refused. If it is in the form of a number, it overflowed.
static bool spells_non_finite(const Str *string) {
    static const char *const words[] = {"nan", "inf", "infinity", NULL};
    size_t sign = string->text[0] == '-' || string->text[0] == '+';
    Decimal decimal;
    return keyword_find(string->text + sign, string->length - sign, words) != NONE ||
           (decimal_scan(string->text, &decimal) && !*decimal.end);
}

static bool read_number(const Value *value, const char *what, const char *expected, Value *number,
                        Diags *diags) {
    if (!value || value_as_number(value, number)) {
        return value != NULL;
    }
    if (value->kind == VALUE_STRING && spells_non_finite(value->string)) {
        diag_add(diags, CODE_NOT_FINITE, value->place, "%s is not a finite number", what);
        diag_hint(diags, "NaN and infinity are not allowed");
    } else {
        expect_failed(value, what, expected, diags);
    }
    return false;
}

bool expect_number(const Value *value, const char *what, double *result, Diags *diags) {
    Value number;
    if (!read_number(value, what, "a number", &number, diags)) {
        return false;
    }
    *result = value_double(&number);
    return true;
}

bool expect_whole(const Value *value, const char *what, Value *result, Diags *diags) {
    Value number;
    if (!read_number(value, what, "a whole number", &number, diags)) {
        return false;
    }
    if (number.kind == VALUE_INTEGER) {
        *result = number;
    } else if (fabs(number.real) >= 0x1p63) {
        diag_add(diags, CODE_OUT_OF_RANGE, value->place, "%s does not fit 64 bits", what);
        diag_hint(diags, "nothing is clamped");
    } else {
        diag_add(diags, CODE_WRONG_TYPE, value->place, "%s must be a whole number", what);
        diag_hint(diags, "nothing is rounded");
    }
    return number.kind == VALUE_INTEGER;
}

bool expect_integer(const Value *value, const char *what, int64_t least, int64_t most,
                    int64_t *result, Diags *diags) {
    assert(least <= most);
    Value number;
    if (!expect_whole(value, what, &number, diags)) {
        return false;
    }
    Value lowest = value_from_integer(least, value->place);
    Value highest = value_from_integer(most, value->place);
    if (value_compare_numbers(&number, &lowest) < 0 ||
        value_compare_numbers(&number, &highest) > 0) {
        diag_add(diags, CODE_OUT_OF_RANGE, value->place, "%s is out of range", what);
        diag_hint(diags, "it must be from %" PRId64 " to %" PRId64, least, most);
        return false;
    }
    *result = (int64_t)(number.negative ? 0 - number.magnitude : number.magnitude);
    return true;
}

static bool read_axes(const Value *value, const char *what, uint32_t count, double *parts,
                      Diags *diags) {
    static const char *const axes[] = {"x", "y", "z", "w"};
    assert(value->kind == VALUE_OBJECT && count >= 1 && count <= COUNT_OF(axes));
    bool given[4] = {false};
    bool valid = true;
    for (uint32_t i = 0; i < value->count; i++) {
        const Value *member = &value->items[i];
        uint32_t axis = vector_axis(member->key);
        bool alpha = axis == 3 && count == 3 && (member->key->text[0] | 0x20) == 'a';
        if (alpha || key_is_ignored(member->key->text, member->key->length)) {
            continue; // alpha is dropped, so that a colour can be given for a vec3
        }
        if (axis >= count || given[axis]) {
            diag_add(diags, axis >= count ? CODE_UNKNOWN_KEY : CODE_DUPLICATE_KEY,
                     value_key_place(member), "%s has no place for \"%s\"", what,
                     BRIEF(member->key));
            diag_hint(diags, "give x to %s, once each", axes[count - 1]);
            return false;
        }
        given[axis] = true;
        valid &= expect_number(member, what, &parts[axis], diags);
    }
    for (uint32_t axis = 0; axis < count && valid; axis++) {
        valid = expect_present(given[axis] ? value : NULL, value, what, axes[axis], diags);
    }
    return valid;
}

static const char *wrong_length_hint(uint32_t wanted, uint32_t given) {
    if (wanted == 4 && given == 3) {
        return "a rotation is [x, y, z, w]; an object's angles go in \"euler\"";
    }
    return given > wanted ? "numbers take a point, not a comma" : "give every part, zeros too";
}

bool expect_vector(const Value *value, const char *what, uint32_t count, double *result,
                   Diags *diags) {
    double parts[16] = {0};
    assert(count <= COUNT_OF(parts));
    bool valid = true;
    if (!value) {
        return false;
    }
    if (value->kind == VALUE_OBJECT && count <= 4) {
        valid = read_axes(value, what, count, parts, diags);
    } else if (value->kind != VALUE_ARRAY) {
        expect_failed(value, what, arena_format(diags->arena, "a list of %u numbers", count),
                      diags);
        valid = false;
    } else if (value->count != count) {
        diag_add(diags, CODE_WRONG_TYPE, value->place, "%s must have %u numbers, not %u", what,
                 count, value->count);
        diag_hint(diags, "%s", wrong_length_hint(count, value->count));
        valid = false;
    }
    for (uint32_t i = 0; valid && value->kind == VALUE_ARRAY && i < count; i++) {
        valid = expect_number(&value->items[i], what, &parts[i], diags);
    }
    if (valid) {
        memcpy(result, parts, count * sizeof *parts);
    }
    return valid;
}

bool expect_keyword(const Value *value, const char *what, const char *const *keywords,
                    uint32_t *result, Diags *diags) {
    const Str *word = NULL;
    if (!expect_string(value, what, &word, diags)) {
        return false;
    }
    uint32_t found = keyword_find(word->text, word->length, keywords);
    if (found == NONE) {
        diag_add(diags, CODE_UNKNOWN_NAME, value->place, "%s cannot be \"%s\"", what, BRIEF(word));
        suggest_from(diags, word->text, keywords);
        return false;
    }
    *result = found;
    return true;
}

bool expect_version(const Value *value, const char *format, int64_t newest, Diags *diags) {
    int64_t version = 1;
    if (value_absent(value)) {
        return true;
    }
    if (!expect_integer(value, "\"version\"", 1, INT64_MAX, &version, diags)) {
        return false;
    }
    if (version > newest) {
        diag_add(diags, CODE_NEWER_VERSION, value->place,
                 "this %s is version %" PRId64 ", which is newer than this release reads", format,
                 version);
        diag_hint(diags, "it reads up to version %" PRId64 "; use a later release of bake", newest);
    }
    return version <= newest;
}

bool key_is_ignored(const char *key, size_t length) {
    return (length > 0 && key[0] == '_') || keyword_is(key, length, "$schema") ||
           keyword_is(key, length, "extras");
}

void report_unknown_key(const char *key, size_t length, Place place, const char *what,
                        const char *const *keys, Diags *diags) {
    Brief name = brief(key, length);
    diag_add(diags, CODE_UNKNOWN_KEY, place, "unknown key \"%s\" in %s", name.text, what);
    suggest_from(diags, name.text, keys);
}

void report_repeated_key(const char *key, Place place, Diags *diags) {
    diag_add(diags, CODE_DUPLICATE_KEY, place, "the key \"%s\" is repeated", key);
    diag_hint(diags, "keep one of them");
}

bool expect_keys_or_null(const Value *object, const char *what, const char *const *keys,
                         const Value **found, Diags *diags) {
    for (size_t i = 0; keys[i]; i++) {
        found[i] = NULL;
    }
    if (!expect_object(object, what, diags)) {
        return false;
    }
    for (uint32_t i = 0; i < object->count; i++) {
        const Value *member = &object->items[i];
        uint32_t which = keyword_find(member->key->text, member->key->length, keys);
        if (which != NONE && found[which]) {
            report_repeated_key(keys[which], value_key_place(member), diags);
        } else if (which != NONE) {
            found[which] = member;
        } else if (!key_is_ignored(member->key->text, member->key->length)) {
            report_unknown_key(member->key->text, member->key->length, value_key_place(member),
                               what, keys, diags);
        }
    }
    return true;
}

bool expect_keys(const Value *object, const char *what, const char *const *keys,
                 const Value **found, Diags *diags) {
    bool is_object = expect_keys_or_null(object, what, keys, found, diags);
    for (size_t i = 0; keys[i]; i++) {
        found[i] = value_absent(found[i]) ? NULL : found[i];
    }
    return is_object;
}

bool expect_present(const Value *found, const Value *object, const char *what, const char *key,
                    Diags *diags) {
    if (!found) {
        diag_add(diags, CODE_MISSING_KEY, object->place, "%s needs \"%s\"", what, key);
        diag_hint(diags, "add it");
    }
    return found != NULL;
}

Value expect_names(const Value *value, const char *what, const char *item, Arena *arena,
                   Diags *diags) {
    bool single = value_is(value, VALUE_STRING);
    uint32_t given = single ? 1 : expect_array(value, what, diags) ? value->count : 0;
    Value *names = NEW_ARRAY(arena, Value, given);
    uint32_t count = 0;
    for (uint32_t i = 0; i < given; i++) {
        const Value *one = single ? value : &value->items[i];
        const Str *name = NULL;
        if (!expect_string(one, item, &name, diags)) {
            continue;
        }
        if (name->length) {
            names[count++] = *one;
        } else {
            diag_add(diags, CODE_WRONG_TYPE, one->place, "the name of %s is empty", item)->hint =
                "write a name, or remove it";
        }
    }
    return value_from_items(VALUE_ARRAY, names, count, value ? value->place : (Place){0});
}
