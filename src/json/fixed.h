// Writes the numbers that fill a report, eight digits at a time. json_fixed is the plain version
// that it is tested against.
#ifndef BAKE_JSON_FIXED_H
#define BAKE_JSON_FIXED_H

#include <math.h>
#include <string.h>

#include "json/number.h"

// The room that fixed_write needs.
#define FIXED_ROOM 24

// The eight digits of a number below 10^8, one to a byte and the first in the lowest.
static inline uint64_t eight_digits(uint32_t number) {
    uint64_t fours = number / 10000 | (uint64_t)(number % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007FU;
    uint64_t pairs = hundreds | (fours - 100 * hundreds) << 16;
    uint64_t tens = (pairs * 103 >> 10) & 0x000F000F000F000FU;
    return tens | (pairs - 10 * tens) << 8;
}

// A number as text in two words. Making several before writing any lets their work overlap.
typedef struct Fixed {
    uint64_t whole, fraction; // the second starts with the point
    unsigned negative, whole_length, fraction_length;
} Fixed;

static inline bool fixed_fits(double number) {
    return fabs(number) < 1e7;
}

// Rounds a number that fits to `decimals`, from 1 to 7.
static inline Fixed fixed_make(double number, unsigned decimals) {
    const uint64_t zeros = 0x3030303030303030U;
    uint64_t scale = 1;
    for (unsigned i = 0; i < decimals; i++) {
        scale *= 10;
    }
    uint64_t scaled = (uint64_t)(int64_t)(fabs(number) * (double)scale + 0.5);
    bool brief = scaled < 100000000; // then one conversion serves for both parts
    uint64_t digits = eight_digits((uint32_t)(brief ? scaled : scaled % scale));
    uint64_t whole = brief ? digits << 8 * decimals : eight_digits((uint32_t)(scaled / scale));
    unsigned leading = (unsigned)__builtin_ctzll(whole | (uint64_t)1 << 56) / 8;
    // It leaves a byte for the point, which goes if no digit follows it.
    uint64_t fraction = digits >> 8 * (7 - decimals) >> 8 << 8;
    unsigned length = (8 - (unsigned)__builtin_clzll(fraction | 1) / 8) & (0U - (fraction != 0));
    return (Fixed){(whole | zeros) >> 8 * leading, (fraction | zeros) - ('0' - '.'),
                   (number < 0) & (scaled != 0), 8 - leading, length};
}

// Returns the end of the text.
static inline char *fixed_write(char *out, Fixed fixed) {
    *out = '-';
    out += fixed.negative;
    memcpy(out, &fixed.whole, sizeof fixed.whole);
    out += fixed.whole_length;
    memcpy(out, &fixed.fraction, sizeof fixed.fraction);
    return out + fixed.fraction_length;
}

#endif
