// An audit as JUnit XML: a test case for each scene.
#include "base/xml.h"
#include "review/check/render.h"

// The findings from `least` to `most`, one to a line.
static void put_junit_lines(const Verdict *verdict, Severity least, Severity most, Text *text) {
    Text line = {.heap = text->heap};
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *finding = &verdict->findings.items[i];
        if (finding->severity < least || finding->severity > most) {
            continue;
        }
        line.length = 0;
        text_put(&line, finding->spot.file ? finding->spot.file : "bake");
        if (finding->spot.at.line) {
            text_format(&line, ":%u:%u", finding->spot.at.line, finding->spot.at.column);
        }
        text_format(&line, ": %s: ", severity_names[finding->severity]);
        finding_describe(verdict, finding, &line);
        text_format(&line, " [%s]", finding->name);
        xml_escape(text, text_string(&line));
        text_char(text, '\n');
    }
    text_free(&line);
}

static void put_test_case(const Verdict *verdict, Severity least, Text *text) {
    text_put(text, "    <testcase classname=\"bake.check\"");
    xml_attribute(text, "name", verdict->file ? verdict->file : "bake check");
    text_put(text, ">\n");
    if (verdict->tally.errors) {
        const Finding *first = verdict->findings.items;
        while (first->severity != SEVERITY_ERROR) {
            first++;
        }
        const char *element = verdict->status == STATUS_SYSTEM ? "error" : "failure";
        text_format(text, "      <%s", element);
        xml_attribute(text, "type", first->name);
        xml_attribute(text, "message", first->message);
        text_char(text, '>');
        put_junit_lines(verdict, SEVERITY_ERROR, SEVERITY_ERROR, text);
        text_format(text, "</%s>\n", element);
    }
    if (least < SEVERITY_ERROR && verdict->findings.count > verdict->tally.errors) {
        text_put(text, "      <system-out>");
        put_junit_lines(verdict, least, SEVERITY_WARNING, text);
        text_put(text, "</system-out>\n");
    }
    text_put(text, "    </testcase>\n");
}

void audit_junit(const Audit *audit, Severity least, Text *text) {
    size_t tests = 0;
    size_t by_status[STATUS_SYSTEM + 1] = {0};
    Text cases = {.heap = text->heap};
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *verdict = &audit->verdicts.items[i];
        if (verdict->file ? !verdict->passed_over : verdict->findings.count > 0) {
            tests++;
            by_status[verdict->status]++;
            put_test_case(verdict, least, &cases);
        }
    }
    text_put(text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    for (int level = 0; level < 2; level++) {
        text_format(text, "%s name=\"bake check\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n",
                    level ? "  <testsuite" : "<testsuites", tests, by_status[STATUS_CONTENT],
                    by_status[STATUS_SYSTEM]);
    }
    text_add(text, cases.data, cases.length);
    text_put(text, "  </testsuite>\n</testsuites>\n");
    text_free(&cases);
}
