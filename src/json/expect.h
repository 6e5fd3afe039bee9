// Reading values that should be of some kind, as leniently as bake-scene(5) promises. Each of these
// reports a value that does not fit and returns false, leaving the result alone. A null pointer is
// an absent value: false with no report. `what` names the value in messages.
#ifndef BAKE_JSON_EXPECT_H
#define BAKE_JSON_EXPECT_H

#include "diag/diag.h"
#include "json/value.h"

// Reports that `what` must be `expected`, such as "a list".
void expect_failed(const Value *value, const char *what, const char *expected, Diags *diags);

bool expect_object(const Value *value, const char *what, Diags *diags);
bool expect_array(const Value *value, const char *what, Diags *diags);
bool expect_string(const Value *value, const char *what, const Str **result, Diags *diags);
// Also 0 and 1.
bool expect_bool(const Value *value, const char *what, bool *result, Diags *diags);
// Also in quotes.
bool expect_number(const Value *value, const char *what, double *result, Diags *diags);
// A whole number of any size, as a VALUE_INTEGER.
bool expect_whole(const Value *value, const char *what, Value *result, Diags *diags);
bool expect_integer(const Value *value, const char *what, int64_t least, int64_t most,
                    int64_t *result, Diags *diags);
// A list of `count` numbers or, for up to four, {"x": 1, "y": 2}.
bool expect_vector(const Value *value, const char *what, uint32_t count, double *result,
                   Diags *diags);
// One of a list that ends in null, in any letter case.
bool expect_keyword(const Value *value, const char *what, const char *const *keywords,
                    uint32_t *result, Diags *diags);
// A format version from 1 to `newest`. An absent one is 1, and fine.
bool expect_version(const Value *value, const char *format, int64_t newest, Diags *diags);

// Sorts an object's members by the format's own keys, a list that ends in null: `found[i]` is the
// value of `keys[i]`, or a null pointer if that is absent or null. It reports unknown and repeated
// keys. False if it is not an object; `found` is filled either way.
bool expect_keys(const Value *object, const char *what, const char *const *keys,
                 const Value **found, Diags *diags);
// The same, where null has a meaning of its own.
bool expect_keys_or_null(const Value *object, const char *what, const char *const *keys,
                         const Value **found, Diags *diags);
// Reports it if `found`, the value of `key` in `object`, is absent.
bool expect_present(const Value *found, const Value *object, const char *what, const char *key,
                    Diags *diags);

// `$schema`, `extras` and keys that start with an underscore.
bool key_is_ignored(const char *key, size_t length);
void report_unknown_key(const char *key, size_t length, Place place, const char *what,
                        const char *const *keys, Diags *diags);
void report_repeated_key(const char *key, Place place, Diags *diags);

#endif
