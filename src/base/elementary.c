#include "base/elementary.h"

#include <math.h>

// Each constant is split into a head with few bits, whose multiples are exact, and the rest.
#define HALF_PI_HEAD 0x1.921fb544p0
#define HALF_PI_MIDDLE 0x1.0b4611a6p-34
#define HALF_PI_TAIL 0x1.3198a2e037073p-69
#define LN2_HEAD 0x1.62e42feep-1
#define LN2_TAIL 0x1.a39ef35793c76p-33

// Sums the Taylor series, of which ten terms are enough within 45 degrees of zero.
static void sin_cos_small(double radians, double *sine, double *cosine) {
    double square = radians * radians;
    *sine = *cosine = 1;
    for (int n = 20; n > 0; n -= 2) {
        *sine = 1 - *sine * square / (n * (n + 1));
        *cosine = 1 - *cosine * square / (n * (n - 1));
    }
    *sine *= radians;
}

void add_quarter_turns(int count, double *sine, double *cosine) {
    for (int i = (count % 4 + 4) % 4; i > 0; i--) {
        double old_sine = *sine;
        *sine = *cosine;
        *cosine = 0 - old_sine;
    }
}

void elementary_sin_cos(double radians, double *sine, double *cosine) {
    if (!isfinite(radians)) {
        *sine = *cosine = NAN;
        return;
    }
    radians = fabs(radians) < 0x1p20 ? radians : fmod(radians, 2 * M_PI);
    double quarters = fabs(radians) <= M_PI_4 ? 0 : round(radians / M_PI_2);
    sin_cos_small(radians - quarters * HALF_PI_HEAD - quarters * HALF_PI_MIDDLE -
                      quarters * HALF_PI_TAIL,
                  sine, cosine);
    add_quarter_turns((int)quarters, sine, cosine);
}

// 1 + x/3 + x^2/5 + ..., for an x of at most 1/4 either way.
static double odd_reciprocal_series(double x) {
    double sum = 0;
    for (int n = 55; n > 0; n -= 2) {
        sum = 1.0 / n + sum * x;
    }
    return sum;
}

// For a tangent from 0 to 1.
static double atan_small(double tangent) {
    double eighth_turn = tangent > 0.5 ? M_PI_4 : 0;
    double rest = tangent > 0.5 ? (tangent - 1) / (tangent + 1) : tangent;
    return eighth_turn + rest * odd_reciprocal_series(-rest * rest);
}

double elementary_atan2(double y, double x) {
    double across = fabs(x);
    double up = fabs(y);
    double angle = up == across  ? (up == 0 ? 0 : M_PI_4)
                   : up < across ? atan_small(up / across)
                                 : M_PI_2 - atan_small(across / up);
    return copysign(signbit(x) ? M_PI - angle : angle, y);
}

double elementary_exp(double x) {
    if (!(fabs(x) < 1000)) {
        return x < 0 ? 0 : x * HUGE_VAL;
    }
    double doublings = round(x / M_LN2);
    double rest = x - doublings * LN2_HEAD - doublings * LN2_TAIL;
    double sum = 1;
    for (int n = 16; n > 0; n--) {
        sum = 1 + sum * rest / n;
    }
    return ldexp(sum, (int)doublings);
}

double elementary_log(double x) {
    if (!(x > 0) || isinf(x)) {
        return x == 0 ? -HUGE_VAL : x > 0 ? x : NAN;
    }
    int exponent = 0;
    double mantissa = frexp(x, &exponent);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        exponent--;
    }
    double ratio = (mantissa - 1) / (mantissa + 1);
    return exponent * LN2_HEAD +
           (exponent * LN2_TAIL + 2 * ratio * odd_reciprocal_series(ratio * ratio));
}
