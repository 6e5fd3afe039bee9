// The results of `bake check` as JUnit XML: a test case for each scene.
#include "findings/junit.h"
#include "review/check/render.h"

static const char *describe(const Finding *finding, Text *line) {
    const FileLocation *location = &finding->location;
    line->length = 0;
    text_put(line, location->file ? location->file : "bake");
    if (location->at.line) {
        text_format(line, ":%u:%u", location->at.line, location->at.column);
    }
    text_format(line, ": %s: ", severity_names[finding->severity]);
    finding_describe(finding, line);
    text_format(line, " [%s]", finding->code_name);
    return text_string(line);
}

void check_print_junit(const CheckRun *run, Severity least, Text *text) {
    JunitSuite suite = {.heap = heap_create(text->heap),
                        .name = "bake check",
                        .class_name = "bake.check",
                        .totals_on_root = true};
    Text line = {.heap = suite.heap};
    for (size_t i = 0; i < run->files.count; i++) {
        const CheckedFile *checked = &run->files.items[i];
        // A project or the run as a whole is a case only if something was found about it.
        bool is_case = checked->kind == CHECKED_SCENE || checked->findings.count > 0;
        if (!is_case) {
            continue;
        }
        JunitCase *test = junit_add_case(&suite, checked->file ? checked->file : suite.name);
        test->machine_at_fault = checked->status == STATUS_SYSTEM;
        for (size_t j = 0; j < checked->findings.count; j++) {
            const Finding *finding = &checked->findings.items[j];
            if (finding->severity >= least) {
                junit_add_finding(test, finding, describe(finding, &line));
            }
        }
    }
    junit_print(&suite, text);
    heap_destroy(suite.heap);
}
