// JSON text for the bulky outputs, the same in every locale. Smaller documents use json/tree.h.
#ifndef BAKE_JSON_PRINT_H
#define BAKE_JSON_PRINT_H

#include "base/text.h"
#include "json/value.h"

// In quotes. Control characters are escaped, and invalid UTF-8 becomes U+FFFD.
void json_string(Text *text, const char *bytes, size_t length);
// Appends `before` as it is, and then `string`, which ends in a NUL, as json_string does.
void json_string_after(Text *text, const char *before, const char *string);
// As json_string, without the quotes.
void json_escape(Text *text, const char *bytes, size_t length);
// Adds a comma and a space, unless an object or an array has just been opened.
void json_separator(Text *text);
void json_integer(Text *text, int64_t number);
// The fewest digits that read back as the same number. NaN and infinity are null; -0 is 0.
void json_float(Text *text, float number);
void json_double(Text *text, double number);
// Rounded to at most 9 decimals, without trailing zeros.
void json_fixed(Text *text, double number, int decimals);
// `[1, 2, 3]`
void json_floats(Text *text, const float *numbers, size_t count);
// On one line.
void json_value(Text *text, const Value *value);

// For a message: three significant digits.
const char *number_brief(Arena *arena, double number);

#endif
