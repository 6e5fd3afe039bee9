// What the suites of `bake diff` share.
#ifndef BAKE_TESTS_REVIEW_DIFF_TOLD_H
#define BAKE_TESTS_REVIEW_DIFF_TOLD_H

#include "support/support.h"

// What `bake diff` prints before its totals. It must exit with 1 if that is anything, and else with
// 0.
static inline const char *told(const char *arguments) {
    Result result = run("bake diff %s", arguments);
    const char *totals = strstr(result.out, "\n\n");
    ck_assert_msg(result.status == (totals != NULL), "exit %d: %s", result.status, result.err);
    return format("%.*s", totals ? (int)(totals + 1 - result.out) : 0, result.out);
}

#endif
