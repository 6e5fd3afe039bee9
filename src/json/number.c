#include "json/number.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

__extension__ typedef unsigned __int128 Uint128;

enum {
    DECISIVE_DIGITS = 780,      // no double needs more digits than this to round correctly
    LARGEST_POWER_OF_FIVE = 27, // the last power that fits 64 bits
};

const double exact_powers_of_ten[23] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                        1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                        1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

bool decimal_scan_exponent(Decimal *decimal) {
    assert(*decimal->end == 'e' || *decimal->end == 'E');
    const char *at = decimal->end + 1;
    bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    if (!is_digit(*at)) {
        return false;
    }
    int64_t exponent = 0;
    for (; is_digit(*at); at++) {
        exponent = MIN(exponent * 10 + (*at - '0'), (int64_t)1 << 40);
    }
    decimal->exponent += negative ? -exponent : exponent;
    decimal->end = at;
    return true;
}

// The digits with no point and no zeros at either end, and the exponent that goes with them.
typedef struct Significand {
    char digits[DECISIVE_DIGITS + 32];
    size_t count;
    int64_t exponent;
} Significand;

static void read_significand(const Decimal *decimal, Significand *result) {
    result->count = 0;
    result->exponent = decimal->exponent;
    for (const char *at = decimal->start + decimal->negative; is_digit(*at) || *at == '.'; at++) {
        if (at == decimal->end) {
            break;
        }
        if (*at == '.' || (*at == '0' && result->count == 0)) {
            continue;
        }
        if (result->count < DECISIVE_DIGITS) {
            result->digits[result->count++] = *at;
            continue;
        }
        result->exponent++;
        if (*at != '0') { // all that matters of the rest is that it is not zero
            result->digits[DECISIVE_DIGITS - 1] = '1';
        }
    }
    while (result->count > 0 && result->digits[result->count - 1] == '0') {
        result->count--;
        result->exponent++;
    }
}

// digits / 10^power, correctly rounded, by one 128-bit division. This covers the 17 digits that
// exporters write. A remainder sets the quotient's lowest bit, so that it breaks a tie in rounding.
static double divide_exactly(uint64_t digits, int power) {
    assert(digits != 0 && power >= 0 && power <= LARGEST_POWER_OF_FIVE);
    uint64_t power_of_five = 1;
    for (int i = 0; i < power; i++) {
        power_of_five *= 5;
    }
    int shift = 63 + __builtin_clzll(digits) - __builtin_clzll(power_of_five);
    Uint128 scaled = (Uint128)digits << shift;
    uint64_t quotient = (uint64_t)(scaled / power_of_five);
    bool inexact = (Uint128)quotient * power_of_five != scaled;
    return ldexp((double)(quotient | inexact), -shift - power);
}

double decimal_to_double_slowly(const Decimal *decimal) {
    double sign = decimal->negative ? -1 : 1;
    if (!decimal->too_long && decimal->digits && decimal->exponent <= 0 &&
        decimal->exponent >= -LARGEST_POWER_OF_FIVE) {
        return sign * divide_exactly(decimal->digits, (int)-decimal->exponent);
    }
    // With no decimal point in it, the text reads the same in every locale.
    Significand text;
    read_significand(decimal, &text);
    snprintf(text.digits + text.count, sizeof text.digits - text.count, "e%lld",
             (long long)text.exponent);
    return sign * (text.count ? strtod(text.digits, NULL) : 0);
}

bool decimal_to_whole(const Decimal *decimal, uint64_t *magnitude) {
    if (!decimal->too_long &&
        (decimal->exponent == 0 || (decimal->exponent < 0 && decimal->digits % 10))) {
        *magnitude = decimal->digits;
        return decimal->exponent == 0;
    }
    Significand text;
    read_significand(decimal, &text);
    *magnitude = 0;
    if (text.count == 0 || text.exponent < 0) {
        return text.count == 0;
    }
    for (size_t i = 0; i < text.count + (uint64_t)text.exponent; i++) {
        unsigned digit = i < text.count ? (unsigned)(text.digits[i] - '0') : 0;
        if (__builtin_mul_overflow(*magnitude, 10, magnitude) ||
            __builtin_add_overflow(*magnitude, digit, magnitude)) {
            return false;
        }
    }
    return true;
}
