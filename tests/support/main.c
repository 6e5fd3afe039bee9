// Runs every suite that a file has registered, in order of name. CK_RUN_SUITE picks one.
#include <stdlib.h>

#include "support/support.h"

// Only a hang should reach this, on a busy machine and under a sanitizer too.
enum { TIMEOUT_SECONDS = 900, MOST_SUITES = 256 };

typedef struct Registered {
    const char *name;
    void (*add_tests)(TCase *tests);
} Registered;

static Registered registered[MOST_SUITES];
static size_t registered_count;

void suite_register(const char *name, void (*add_tests)(TCase *tests)) {
    if (registered_count == MOST_SUITES) {
        abort();
    }
    registered[registered_count++] = (Registered){name, add_tests};
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Registered *)a)->name, ((const Registered *)b)->name);
}

int main(void) {
    qsort(registered, registered_count, sizeof *registered, by_name);
    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < registered_count; i++) {
        Suite *suite = suite_create(registered[i].name);
        TCase *tests = tcase_create(registered[i].name);
        tcase_set_timeout(tests, TIMEOUT_SECONDS);
        tcase_add_checked_fixture(tests, support_set_up, support_tear_down);
        registered[i].add_tests(tests);
        suite_add_tcase(suite, tests);
        srunner_add_suite(runner, suite);
    }
    srunner_run_all(runner, CK_ENV);
    bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
