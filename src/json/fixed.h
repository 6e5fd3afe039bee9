// Writes numbers with a fixed count of decimals, eight digits at a time, since they are most of a
// report. json_fixed is the plain version that this is tested against.
#ifndef BAKE_JSON_FIXED_H
#define BAKE_JSON_FIXED_H

#include <math.h>
#include <string.h>

#include "json/number.h"

// How many bytes fixed_write may store, which is more than the length of its text.
#define FIXED_ROOM 24

// The eight decimal digits of a number below 10^8, one in each byte, with the first digit in the
// lowest byte. Each step splits every lane of the word in two, dividing by multiplication.
static inline uint64_t eight_digits(uint32_t number) {
    assert(number < 100000000);
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000FU;
    return tens | (pairs - 10 * tens) << 8;
}

// A number as text, held in two machine words. Making several of these before writing any lets the
// CPU overlap their work.
typedef struct Fixed {
    uint64_t whole, fraction; // `fraction` starts with the decimal point
    unsigned negative, whole_length, fraction_length;
} Fixed;

static inline bool fixed_fits(double number) {
    return fabs(number) < 1e7;
}

// Rounds a number that passes fixed_fits to `decimals` places, and drops the zeros at the end.
static inline Fixed fixed_make(double number, unsigned decimals) {
    assert(decimals >= 1 && decimals <= 7);
    const uint64_t zeros = 0x3030303030303030U;
    uint64_t scale = 1;
    for (unsigned i = 0; i < decimals; i++) {
        scale *= 10;
    }
    uint64_t scaled = (uint64_t)(int64_t)(fabs(number) * (double)scale + 0.5);
    // Up to eight digits in all, one conversion serves for the whole part and the fraction.
    bool is_short = scaled < 100000000;
    uint64_t digits = eight_digits((uint32_t)(is_short ? scaled : scaled % scale));
    uint64_t whole = is_short ? digits << 8 * decimals : eight_digits((uint32_t)(scaled / scale));
    unsigned leading_zeros = (unsigned)__builtin_ctzll(whole | (uint64_t)1 << 56) / 8;
    // The lowest byte is kept for the point. With no digits after the point, the length is 0.
    uint64_t fraction = digits >> 8 * (7 - decimals) >> 8 << 8;
    unsigned length = (8 - (unsigned)__builtin_clzll(fraction | 1) / 8) & (0U - (fraction != 0));
    return (Fixed){.whole = (whole | zeros) >> 8 * leading_zeros,
                   .fraction = (fraction | zeros) - ('0' - '.'),
                   .negative = (number < 0) & (scaled != 0),
                   .whole_length = 8 - leading_zeros,
                   .fraction_length = length};
}

// Writes the text with no NUL, and returns its end. `out` has FIXED_ROOM bytes.
static inline char *fixed_write(char *out, Fixed fixed) {
    *out = '-';
    out += fixed.negative;
    memcpy(out, &fixed.whole, sizeof fixed.whole);
    out += fixed.whole_length;
    memcpy(out, &fixed.fraction, sizeof fixed.fraction);
    return out + fixed.fraction_length;
}

#endif
