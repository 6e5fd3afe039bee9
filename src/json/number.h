// Decimal text to numbers: correctly rounded, exact for 64-bit integers, and in no locale.
#ifndef BAKE_JSON_NUMBER_H
#define BAKE_JSON_NUMBER_H

#include "base/common.h"

// A number as it was written, whose magnitude is digits * 10^exponent.
typedef struct Decimal {
    uint64_t digits;
    int64_t exponent;
    bool negative;
    bool too_long;           // `digits` may have overflowed, so the text must be read again
    const char *start, *end; // of the text
} Decimal;

extern const double exact_powers_of_ten[23];

static inline bool is_digit(char c) {
    return (unsigned char)(c - '0') < 10;
}

#define HEX_DIGITS "0123456789abcdefABCDEF"

// Reads `count` hexadecimal digits. Returns -1 if any of the characters is not such a digit.
static inline int32_t hex_read(const char *at, int count) {
    assert(count <= 7);
    int32_t number = 0;
    for (; count > 0; count--, at++) {
        int letter = (*at | 0x20) - 'a';
        if (!is_digit(*at) && (letter < 0 || letter > 5)) {
            return -1;
        }
        number = number * 16 + (is_digit(*at) ? *at - '0' : letter + 10);
    }
    return number;
}

// Appends the digits at `at` to the number in `*digits`, which may wrap. Returns their end.
static inline const char *decimal_digits(const char *at, uint64_t *digits) {
    uint64_t sum = *digits;
    for (; is_digit(*at); at++) {
        sum = sum * 10 + (uint64_t)(*at - '0');
    }
    *digits = sum;
    return at;
}

// The part of decimal_scan that reads an exponent, whose `e` is at `decimal->end`. Returns false if
// no digits follow.
bool decimal_scan_exponent(Decimal *decimal);

// Reads the number that `text` starts with. Returns false if that breaks JSON's grammar. The text
// must end in a NUL or in another character that cannot continue a number.
static inline bool decimal_scan(const char *text, Decimal *decimal) {
    bool negative = *text == '-';
    const char *first = text + negative;
    uint64_t digits = 0;
    const char *at = decimal_digits(first, &digits);
    ptrdiff_t whole = at - first;
    ptrdiff_t fraction = 0;
    if (whole == 0 || (whole > 1 && *first == '0')) {
        return false;
    }
    if (*at == '.') {
        const char *point = at;
        at = decimal_digits(point + 1, &digits);
        fraction = at - point - 1;
        if (fraction == 0) {
            return false;
        }
    }
    *decimal = (Decimal){.digits = digits,
                         .exponent = -fraction,
                         .negative = negative,
                         .too_long = whole + fraction > 19,
                         .start = text,
                         .end = at};
    return (*at | 0x20) != 'e' || decimal_scan_exponent(decimal);
}

// The general case of decimal_to_double.
double decimal_to_double_slowly(const Decimal *decimal);

// The nearest double, or an infinity if the number is too large.
static inline double decimal_to_double(const Decimal *decimal) {
    // Both operands are exact doubles here, so the one division rounds correctly.
    if (!decimal->too_long && decimal->digits <= (uint64_t)1 << 53 && decimal->exponent <= 0 &&
        decimal->exponent >= -22) {
        double magnitude =
            (double)(int64_t)decimal->digits / exact_powers_of_ten[-decimal->exponent];
        return magnitude * (1 - 2 * (int)decimal->negative);
    }
    return decimal_to_double_slowly(decimal);
}

// Whether the number is whole and its magnitude is below 2^64, however it is spelled: 12, 12.0,
// 1.2e1. If so, sets `*magnitude`.
bool decimal_to_whole(const Decimal *decimal, uint64_t *magnitude);

#endif
