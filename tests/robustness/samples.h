// What the robustness suites share.
#ifndef BAKE_TESTS_ROBUSTNESS_SAMPLES_H
#define BAKE_TESTS_ROBUSTNESS_SAMPLES_H

#include "base/common.h"
#include "base/text.h"
#include "support/support.h"

// Fills the test's folder with a small file for each reader: testdata/samples, harbour.json, and
// yard.bin and yard.report.json, baked from yard.json.
static inline void copy_samples(void) {
    run_ok("cp -R \"$PROJECT/testdata/samples/.\" \"$PROJECT/testdata/harbour.json\" . && "
           "bake yard.json");
}

static inline void assert_no_temporary(void) {
    ck_assert_str_eq(run_ok("find . -name '.bake-*'").out, "");
}

#endif
