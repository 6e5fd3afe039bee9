// Findings as JUnit XML, for `check` and `simulate`: one test suite, whose cases fail on errors.
#ifndef BAKE_FINDINGS_JUNIT_H
#define BAKE_FINDINGS_JUNIT_H

#include "findings/finding.h"

typedef struct JunitCase {
    const char *name;
    bool skipped;
    bool machine_at_fault; // its errors make an <error>, not a <failure>

    // junit_add_finding fills in the rest.
    const char *error_code, *error_message; // of the first error; null if the case passes
    Text errors, output;                    // escaped for XML
} JunitCase;

// Start with `heap`, the names and the two options.
typedef struct JunitSuite {
    Heap *heap;
    const char *name, *class_name;
    bool counts_skipped; // the totals include "skipped"
    bool totals_on_root; // <testsuites> repeats the name and the totals of <testsuite>
    ARRAY(JunitCase) cases;
} JunitSuite;

// The result lasts until the next case is added. `name` is not copied.
JunitCase *junit_add_case(JunitSuite *suite, const char *name);
// An error fails the case, and a milder finding is its output. `description` gets a line end after
// it. The finding's code and message are not copied.
void junit_add_finding(JunitCase *test, const Finding *finding, const char *description);
// Appends the whole document.
void junit_print(const JunitSuite *suite, Text *text);

#endif
