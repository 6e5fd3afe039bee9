// Reads short numbers such as -123.456, which are most of a scene, eight digits at a time and with
// no branch that depends on their length. decimal_scan is the plain version that this is tested
// against.
#ifndef BAKE_JSON_SHORT_DECIMAL_H
#define BAKE_JSON_SHORT_DECIMAL_H

#include <string.h>

#include "json/number.h"

// Reads up to eight digits into `*value`, and returns how many. If that is 0, `*value` is garbage.
static inline unsigned short_digits(const char *at, uint64_t *value) {
    uint64_t bytes = 0;
    memcpy(&bytes, at, sizeof bytes);
    bytes ^= 0x3030303030303030U; // a digit becomes its value
    uint64_t non_digits = ((bytes + 0x7676767676767676U) | bytes) & 0x8080808080808080U;
    unsigned count = non_digits ? (unsigned)__builtin_ctzll(non_digits) / 8 : 8;
    bytes <<= (64 - 8 * count) & 63; // the first digit is the lowest byte, so this pads with zeros
    bytes = (bytes * (10 << 8 | 1) >> 8) & 0x00FF00FF00FF00FFU;
    bytes = (bytes * (100 << 16 | 1) >> 16) & 0x0000FFFF0000FFFFU;
    *value = bytes * ((uint64_t)10000 << 32 | 1) >> 32;
    return count;
}

// Reads a number and returns its end. Returns null unless the number has at most seven digits
// before the point, at most eight after it, and no exponent. Twenty bytes must be readable at `at`.
// -0 is read as 0.
static inline const char *short_decimal(const char *at, double *number) {
    static const uint32_t scales[] = {1,      10,      100,      1000,     10000,
                                      100000, 1000000, 10000000, 100000000};
    int64_t negative = *at == '-';
    at += negative;
    uint64_t digits = 0;
    unsigned whole = short_digits(at, &digits);
    unsigned decimals = 0;
    if (whole == 0 || whole == 8 || ((*at == '0') & (whole > 1))) {
        return NULL;
    }
    at += whole;
    if (*at == '.') {
        uint64_t fraction = 0;
        decimals = short_digits(at + 1, &fraction);
        at += 1 + decimals;
        digits = digits * scales[decimals] + fraction;
        if (decimals == 0 || is_digit(*at)) {
            return NULL;
        }
    }
    // Both operands are exact, so the one division rounds correctly.
    *number = (double)(((int64_t)digits ^ -negative) + negative) / exact_powers_of_ten[decimals];
    return (*at | 0x20) == 'e' ? NULL : at;
}

#endif
