#include "findings/junit.h"

#include "base/xml.h"

JunitCase *junit_add_case(JunitSuite *suite, const char *name) {
    JunitCase test = {.name = name, .errors.heap = suite->heap, .output.heap = suite->heap};
    array_push(suite->heap, &suite->cases, test);
    return &suite->cases.items[suite->cases.count - 1];
}

void junit_add_finding(JunitCase *test, const Finding *finding, const char *description) {
    assert(finding->severity != SEVERITY_OFF);
    bool is_error = finding->severity == SEVERITY_ERROR;
    if (is_error && !test->error_code) {
        test->error_code = finding->code_name;
        test->error_message = finding->message;
    }
    Text *lines = is_error ? &test->errors : &test->output;
    xml_escape(lines, description);
    text_char(lines, '\n');
}

static void put_case(const JunitSuite *suite, const JunitCase *test, Text *text) {
    assert(suite->counts_skipped || !test->skipped);
    text_put(text, "    <testcase");
    xml_attribute(text, "classname", suite->class_name);
    xml_attribute(text, "name", test->name);
    text_put(text, ">\n");
    if (test->skipped) {
        text_put(text, "      <skipped/>\n");
    }
    if (test->error_code) {
        const char *element = test->machine_at_fault ? "error" : "failure";
        text_format(text, "      <%s", element);
        xml_attribute(text, "type", test->error_code);
        xml_attribute(text, "message", test->error_message);
        text_char(text, '>');
        text_add(text, test->errors.data, test->errors.length);
        text_format(text, "</%s>\n", element);
    }
    if (test->output.length) {
        text_put(text, "      <system-out>");
        text_add(text, test->output.data, test->output.length);
        text_put(text, "</system-out>\n");
    }
    text_put(text, "    </testcase>\n");
}

static void put_name_and_totals(const JunitSuite *suite, Text *text) {
    size_t failures = 0;
    size_t errors = 0;
    size_t skipped = 0;
    for (size_t i = 0; i < suite->cases.count; i++) {
        const JunitCase *test = &suite->cases.items[i];
        failures += test->error_code && !test->machine_at_fault;
        errors += test->error_code && test->machine_at_fault;
        skipped += test->skipped;
    }
    xml_attribute(text, "name", suite->name);
    text_format(text, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\"", suite->cases.count,
                failures, errors);
    if (suite->counts_skipped) {
        text_format(text, " skipped=\"%zu\"", skipped);
    }
}

void junit_print(const JunitSuite *suite, Text *text) {
    text_put(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites");
    if (suite->totals_on_root) {
        put_name_and_totals(suite, text);
    }
    text_put(text, ">\n  <testsuite");
    put_name_and_totals(suite, text);
    text_put(text, ">\n");
    for (size_t i = 0; i < suite->cases.count; i++) {
        put_case(suite, &suite->cases.items[i], text);
    }
    text_put(text, "  </testsuite>\n</testsuites>\n");
}
