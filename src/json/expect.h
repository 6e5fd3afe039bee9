// Reading a value that should be of a certain kind, as leniently as bake-scene(5) promises.
//
// If the value does not fit, an expect_ function reports that, leaves `result` alone and returns
// false. A null pointer is an absent value, for which it returns false with no report. `what` names
// the value in messages.
#ifndef BAKE_JSON_EXPECT_H
#define BAKE_JSON_EXPECT_H

#include "diag/diag.h"
#include "json/value.h"

// Reports that `what` must be `expected`, such as "a list".
void expect_failed(const Value *value, const char *what, const char *expected, Diags *diags);

bool expect_object(const Value *value, const char *what, Diags *diags);
bool expect_array(const Value *value, const char *what, Diags *diags);
bool expect_string(const Value *value, const char *what, const Str **result, Diags *diags);
// A list of texts that are not empty, or one in place of a list of one. The result is a list of
// those that fit, and is empty if the value is absent. `item` names one of them in messages.
Value expect_names(const Value *value, const char *what, const char *item, Arena *arena,
                   Diags *diags);
// Accepts 0 and 1 as well as true and false.
bool expect_bool(const Value *value, const char *what, bool *result, Diags *diags);
// Accepts a number in quotes too, as do expect_whole, expect_integer and expect_vector.
bool expect_number(const Value *value, const char *what, double *result, Diags *diags);
// Reads a whole number whose magnitude fits 64 bits, as a VALUE_INTEGER.
bool expect_whole(const Value *value, const char *what, Value *result, Diags *diags);
// Reads a whole number from `least` to `most`, inclusive.
bool expect_integer(const Value *value, const char *what, int64_t least, int64_t most,
                    int64_t *result, Diags *diags);
// Reads a list of `count` numbers, at most 16. Up to four may also be an object: {"x": 1, "y": 2}.
bool expect_vector(const Value *value, const char *what, uint32_t count, double *result,
                   Diags *diags);
// Finds the value in `keywords`, which ends in null, in any letter case. `result` is its index.
bool expect_keyword(const Value *value, const char *what, const char *const *keywords,
                    uint32_t *result, Diags *diags);
// Checks that a file's format version is from 1 to `newest`. An absent version is accepted as 1.
bool expect_version(const Value *value, const char *format, int64_t newest, Diags *diags);

// Looks up an object's members by `keys`, a list that ends in null, and reports unknown and
// repeated keys. `found[i]` is the value of `keys[i]`, or a null pointer if that is absent or is
// JSON's null. Returns false if `object` is not an object; `found` is filled either way.
bool expect_keys(const Value *object, const char *what, const char *const *keys,
                 const Value **found, Diags *diags);
// As expect_keys, but a member that is JSON's null counts as present.
bool expect_keys_or_null(const Value *object, const char *what, const char *const *keys,
                         const Value **found, Diags *diags);
// Reports that `object` lacks `key` if `found`, the value of that key, is a null pointer.
bool expect_present(const Value *found, const Value *object, const char *what, const char *key,
                    Diags *diags);

// Whether any object may have this key: `$schema`, `extras`, or one that starts with an underscore.
bool key_is_ignored(const char *key, size_t length);
void report_unknown_key(const char *key, size_t length, Place place, const char *what,
                        const char *const *keys, Diags *diags);
void report_repeated_key(const char *key, Place place, Diags *diags);

#endif
