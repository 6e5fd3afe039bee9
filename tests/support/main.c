// Runs the suite that its argument names, or else every suite. `--list` prints their names, so that
// the Makefile can run several at once.
#include <stdio.h>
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

static bool is_left_out(const char *name) {
    const char *lines = getenv("BAKE_LEFT_OUT");
    for (size_t length = 0; lines && *lines; lines += length + (lines[length] == '\n')) {
        length = strcspn(lines, "\n");
        if (length == strlen(name) && strncmp(lines, name, length) == 0) {
            return true;
        }
    }
    return false;
}

#undef _tcase_add_test
void add_unless_left_out(TCase *tests, const TTest *test, int signal, int status, int first,
                         int end) {
    for (int i = first; i < end && !is_left_out(test->name); i++) {
        char turn[256];
        snprintf(turn, sizeof turn, "%s:%d", test->name, i);
        if (!is_left_out(turn)) {
            _tcase_add_test(tests, test, signal, status, i, i + 1);
        }
    }
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Registered *)a)->name, ((const Registered *)b)->name);
}

static bool run_suites(const char *only) {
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
    srunner_run(runner, only, NULL, CK_ENV);
    bool passed = srunner_ntests_failed(runner) == 0 && srunner_ntests_run(runner) > 0;
    srunner_free(runner);
    return passed;
}

int main(int argc, char **argv) {
    const char *argument = argc > 1 ? argv[1] : NULL;
    qsort(registered, registered_count, sizeof *registered, by_name);
    if (!argument || strcmp(argument, "--list") != 0) {
        return run_suites(argument) ? EXIT_SUCCESS : EXIT_FAILURE;
    }
    for (size_t i = 0; i < registered_count; i++) {
        puts(registered[i].name);
    }
    return EXIT_SUCCESS;
}
