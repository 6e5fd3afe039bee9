// Reading and printing numbers, against the C library.
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "support/support.h"
#include "json/print.h"
#include "json/short_decimal.h"

enum { LONGEST = 96 };

static char *put_digits(char *at, uint32_t count, uint64_t *random) {
    for (; count > 0; count--) {
        *at++ = (char)(random_below(random, 4) ? '0' + random_below(random, 10) : '0');
    }
    return at;
}

static void make_number(char text[LONGEST], uint32_t most_digits, uint64_t *random) {
    char *at = text;
    memset(text, 0, LONGEST);
    *at = '-';
    at += random_below(random, 2);
    *at = (char)('0' + random_below(random, 10));
    at = put_digits(at + 1, *at == '0' ? 0 : random_below(random, most_digits), random);
    if (random_below(random, 4)) {
        *at = '.';
        at = put_digits(at + 1, 1 + random_below(random, most_digits), random);
    }
    if (random_below(random, 4) == 0) {
        snprintf(at, 16, "e%d", (int)random_below(random, 700) - 350);
    }
}

static void check_against_strtod(const char *text) {
    Decimal decimal;
    if (!decimal_scan(text, &decimal) || *decimal.end ||
        decimal_to_double(&decimal) != strtod(text, NULL)) {
        ck_abort_msg("%s is read wrongly", text);
    }
}

START_TEST(reads_as_strtod_does) {
    static const char *const hard[] = {"9007199254740993",
                                       "9007199254740993.0000000000000000001",
                                       "1e23",
                                       "2.2250738585072011e-308",
                                       "2.4703282292062328e-324",
                                       "1.7976931348623158e308",
                                       "1.7976931348623159e308",
                                       "18446744073709551616",
                                       "1e99999999999999999999",
                                       "1e-99999999999999999999",
                                       "0e99999999999999999999",
                                       "0.00000000000000000000000000001e29"};
    for (size_t i = 0; i < COUNT_OF(hard); i++) {
        check_against_strtod(hard[i]);
    }
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++) {
        char text[LONGEST];
        make_number(text, i % 2 ? 9 : 25, &random);
        check_against_strtod(text);
    }
}
END_TEST

START_TEST(the_short_reader_matches_the_plain_one) {
    uint64_t random = 2;
    unsigned taken = 0;
    for (int i = 0; i < 200000; i++) {
        char text[LONGEST];
        make_number(text, 10, &random);
        text[random_below(&random, 30)] = (char)random_next(&random);
        double number = 0;
        Decimal decimal;
        const char *end = short_decimal(text, &number);
        if (end && (!decimal_scan(text, &decimal) || decimal.end != end ||
                    number != decimal_to_double(&decimal) || (number == 0 && signbit(number)))) {
            ck_abort_msg("%s is read wrongly", text);
        }
        taken += end != NULL;
    }
    ck_assert_uint_gt(taken, 50000);
}
END_TEST

// Its size in decimal, or "no".
static const char *as_whole(const char *text) {
    Decimal decimal;
    uint64_t size = 0;
    ck_assert(decimal_scan(text, &decimal));
    return decimal_to_whole(&decimal, &size) ? format("%llu", (unsigned long long)size) : "no";
}

START_TEST(whole_numbers_are_exact_however_spelled) {
    ck_assert_str_eq(as_whole("1.8446744073709551615e19"), "18446744073709551615");
    ck_assert_str_eq(as_whole("1200000000000000000000000e-23"), "12");
    ck_assert_str_eq(as_whole("-7.000000000000000000000000"), "7");
    ck_assert_str_eq(as_whole("0e999"), "0");
    ck_assert_str_eq(as_whole("18446744073709551616"), "no");
    ck_assert_str_eq(as_whole("2e19"), "no");
    ck_assert_str_eq(as_whole("7.000000000000000000000001"), "no");
    ck_assert_str_eq(as_whole("15e-1"), "no");
}
END_TEST

static const char *print(double number, bool single) {
    static Text text;
    text.heap = test_heap();
    text.length = 0;
    if (single) {
        json_float(&text, (float)number);
    } else {
        json_double(&text, number);
    }
    return text_string(&text);
}

// A reader may round straight to a float, or to a double first.
static void check_round_trip(double number, bool single) {
    const char *text = print(number, single);
    double read = strtod(text, NULL);
    Decimal decimal;
    bool exact = single ? (float)read == (float)number && strtof(text, NULL) == (float)number
                        : read == number;
    if (isfinite(number) && !(exact && decimal_scan(text, &decimal) && !*decimal.end)) {
        ck_abort_msg("%a is printed as %s", number, text);
    }
}

START_TEST(printed_numbers_read_back_exactly) {
    static const float hard[] = {FLT_MAX, FLT_MIN, FLT_TRUE_MIN, 16777216.0F, 1e15F};
    for (size_t i = 0; i < COUNT_OF(hard); i++) {
        check_round_trip(hard[i], true);
    }
    // Here a short decimal lies so near a midpoint that rounding twice picks the other float.
    check_round_trip(0x1.5c87fap-84, true);
    check_round_trip(0x1.5c87fcp-84, true);
    check_round_trip(DBL_MAX, false);
    check_round_trip(DBL_TRUE_MIN, false);
    uint64_t random = 3;
    for (int i = 0; i < 10000; i++) {
        union {
            uint64_t bits;
            double wide;
            float narrow;
        } any = {random_next(&random)};
        double usual = random_between(&random, -1000, 1000);
        check_round_trip(any.wide, false);
        check_round_trip(any.narrow, true);
        check_round_trip(usual, false);
        check_round_trip((float)usual, true);
    }
}
END_TEST

static const char *fixed(double number, int decimals) {
    Text text = {.heap = test_heap()};
    json_fixed(&text, number, decimals);
    return text_string(&text);
}

START_TEST(prints_no_more_digits_than_it_must) {
    ck_assert_str_eq(print(0.1, true), "0.1");
    ck_assert_str_eq(print(0.1F, false), "0.10000000149011612");
    ck_assert_str_eq(print(-1200, true), "-1200");
    ck_assert_str_eq(print(-0.0, false), "0");
    ck_assert_str_eq(print(1.5e-9, false), "1.5e-9");
    ck_assert_str_eq(print(FLT_MAX, true), "3.4028235e38");
    ck_assert_str_eq(print(NAN, false), "null");
    ck_assert_str_eq(fixed(-0.00004, 4), "0");
    ck_assert_str_eq(fixed(9.99996, 4), "10");
    ck_assert_str_eq(fixed(-2.50006, 4), "-2.5001");
    ck_assert_str_eq(fixed(1e30, 4), "1e30");
    ck_assert_str_eq(number_brief(test_arena(), 0.0012349), "0.00123");
}
END_TEST

START_TEST(fixed_decimals_are_those_of_printf) {
    uint64_t random = 4;
    for (int i = 0; i < 20000; i++) {
        int decimals = (int)random_below(&random, 10);
        double reach = pow(10, (int)random_below(&random, 13) - decimals);
        const char *expected = format("%.*f", decimals, random_between(&random, -reach, reach));
        // A third of a unit is too far from any tie for two ways of rounding to differ.
        const char *printed = fixed(strtod(expected, NULL) + pow(10, -decimals) / 3, decimals);
        if (strtod(printed, NULL) != strtod(expected, NULL) || strcmp(printed, "-0") == 0 ||
            strlen(printed) > strlen(expected)) {
            ck_abort_msg("%s is printed as %s", expected, printed);
        }
    }
}
END_TEST

SUITE(numbers) {
    tcase_add_test(tests, fixed_decimals_are_those_of_printf);
    tcase_add_test(tests, reads_as_strtod_does);
    tcase_add_test(tests, the_short_reader_matches_the_plain_one);
    tcase_add_test(tests, whole_numbers_are_exact_however_spelled);
    tcase_add_test(tests, printed_numbers_read_back_exactly);
    tcase_add_test(tests, prints_no_more_digits_than_it_must);
}
