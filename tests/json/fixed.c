// The report's number kernel against the plain version.
#include "json/fixed.h"

#include "support/support.h"
#include "json/print.h"

static void assert_same_text(double number, unsigned decimals) {
    char fast[FIXED_ROOM + 1];
    Text plain = {.heap = test_heap()};
    *fixed_write(fast, fixed_make(number, decimals)) = '\0';
    json_fixed(&plain, number, (int)decimals);
    if (strcmp(fast, text_string(&plain)) != 0) {
        ck_abort_msg("%.17g to %u decimals: %s, not %s", number, decimals, fast, plain.data);
    }
    text_free(&plain);
}

START_TEST(edges_print_alike) {
    static const double edges[] = {0,          1,          10,      0.5,
                                   0.00004,    0.00005,    0.99995, 0.9999996,
                                   99.9999996, 9999.99996, 10000,   9999999.99999};
    for (size_t i = 0; i < COUNT_OF(edges); i++) {
        assert_same_text(edges[i], (unsigned)_i);
        assert_same_text(-edges[i], (unsigned)_i);
    }
}
END_TEST

START_TEST(seeded_numbers_print_alike) {
    uint64_t seed = 1;
    for (int i = 0; i < 50000; i++) {
        double reach = exact_powers_of_ten[random_below(&seed, 13)] * 1e-5;
        assert_same_text(random_between(&seed, -reach, reach), (unsigned)_i);
    }
}
END_TEST

SUITE(fixed) {
    tcase_add_loop_test(tests, edges_print_alike, 1, 8);
    tcase_add_loop_test(tests, seeded_numbers_print_alike, 1, 8);
}
