#include "review/audit_render.h"

#include "base/xml.h"
#include "json/tree.h"

static void put_count(Text *text, const char **separator, size_t count, const char *noun) {
    if (count) {
        text_format(text, "%s%zu %s%s", *separator, count, noun, plural(count));
        *separator = ", ";
    }
}

static void put_tally(Text *text, const char *separator, Tally tally) {
    put_count(text, &separator, tally.errors, "error");
    put_count(text, &separator, tally.warnings, "warning");
    put_count(text, &separator, tally.notes, "note");
}

// CI runners obey "##[" wherever it comes in a line.
static void put_file_name(Text *text, const char *name) {
    for (const char *mark = NULL; (mark = strstr(name, "##[")); name = mark + 3) {
        text_printable(text, name, (size_t)(mark - name));
        text_put(text, "##\\x5b");
    }
    text_printable(text, name, strlen(name));
}

void audit_summary(const Audit *audit, Text *text) {
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *verdict = &audit->verdicts.items[i];
        if (verdict->file && verdict->status != STATUS_DONE) {
            text_put(text, "FAILED ");
            put_file_name(text, verdict->file);
            put_tally(text, ": ", verdict->tally);
            text_char(text, '\n');
        }
    }
    text_format(text, "%zu scene%s checked, %zu failed", audit->scenes, plural(audit->scenes),
                audit->failed);
    put_tally(text, "; ", audit->tally);
    if (audit->tally.known) {
        text_format(text, "; %zu known to the baseline", audit->tally.known);
    }
    if (audit->stale) {
        text_format(text, "; %zu stale in the baseline", audit->stale);
    }
    if (audit->passed_over) {
        text_format(text, "; %zu other JSON file%s passed over", audit->passed_over,
                    plural(audit->passed_over));
    }
    text_char(text, '\n');
}

void finding_describe(const Verdict *verdict, const Finding *finding, Text *text) {
    text_put(text, finding->message);
    if (finding->path) {
        text_format(text, ", in %s", finding->path);
    }
    if (verdict->file && finding->spot.file && strcmp(verdict->file, finding->spot.file) != 0) {
        text_format(text, " (baking %s)", verdict->file);
    }
    if (finding->hint) {
        text_format(text, "; %s", finding->hint);
    }
}

static void add_spot(Heap *heap, cJSON *object, Spot spot) {
    json_add_string(heap, object, "file", spot.file);
    if (spot.at.line) {
        json_add_integer(object, "line", spot.at.line);
        json_add_integer(object, "column", spot.at.column);
    } else {
        json_add_raw(object, "line", "null");
        json_add_raw(object, "column", "null");
    }
}

static void put_json_finding(const Verdict *verdict, const Finding *finding, Text *text) {
    Heap *heap = heap_create(text->heap);
    cJSON *entry = json_document(heap);
    json_add_string(heap, entry, "code", finding->name);
    json_add_string(heap, entry, "severity", severity_names[finding->severity]);
    json_add_string(heap, entry, "message", finding->message);
    add_spot(heap, entry, finding->spot);
    json_add_string(heap, entry, "path", finding->path);
    json_add_string(heap, entry, "scene", verdict->file);
    if (finding->hint) {
        json_add_string(heap, entry, "hint", finding->hint);
    }
    if (finding->related.file) {
        add_spot(heap, json_add_object(entry, "related"), finding->related);
    }
    json_print(text, entry, JSON_ONE_LINE);
    heap_destroy(heap);
}

void audit_json(const Audit *audit, Severity least, Text *text) {
    cJSON *summary = json_document(text->heap);
    json_add_integer(summary, "scenes", (int64_t)audit->scenes);
    json_add_integer(summary, "passedOver", (int64_t)audit->passed_over);
    json_add_integer(summary, "errors", (int64_t)audit->tally.errors);
    json_add_integer(summary, "warnings", (int64_t)audit->tally.warnings);
    json_add_integer(summary, "notes", (int64_t)audit->tally.notes);
    json_add_integer(summary, "known", (int64_t)audit->tally.known);
    json_add_integer(summary, "stale", (int64_t)audit->stale);
    cJSON *failed = json_add_array(summary, "failed");
    const char *separator = "\n ";
    text_put(text, "{\"diagnostics\": [");
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *verdict = &audit->verdicts.items[i];
        if (verdict->file && verdict->status != STATUS_DONE) {
            json_add_string(text->heap, failed, NULL, verdict->file);
        }
        for (size_t j = 0; j < verdict->findings.count; j++) {
            if (verdict->findings.items[j].severity >= least) {
                text_put(text, separator);
                put_json_finding(verdict, &verdict->findings.items[j], text);
                separator = ",\n ";
            }
        }
    }
    text_put(text, "\n],\n\"summary\": ");
    json_print(text, summary, JSON_ONE_LINE);
    text_put(text, "}\n");
}

// `special` is what GitHub's workflow commands need escaped in this place. Other control characters
// have no escape there, and get a terminal's.
static void put_github_text(Text *text, const char *string, const char *special) {
    while (*string) {
        size_t plain = strcspn(string, special);
        text_printable(text, string, plain);
        string += plain;
        if (*string) {
            text_format(text, "%%%02X", (unsigned)*string++);
        }
    }
}

static void put_annotation(const Verdict *verdict, const Finding *finding, Text *scratch,
                           Text *text) {
    static const char in_message[] = "%\r\n";
    static const char in_property[] = "%\r\n:,";
    const char *file = finding->spot.file;
    text_format(text, "::%s ",
                finding->severity == SEVERITY_NOTE ? "notice" : severity_names[finding->severity]);
    if (file) {
        text_put(text, "file=");
        put_github_text(text, file + (strncmp(file, "./", 2) == 0 ? 2 : 0), in_property);
        text_char(text, ',');
    }
    if (finding->spot.at.line) {
        text_format(text, "line=%u,col=%u,", finding->spot.at.line, finding->spot.at.column);
    }
    text_put(text, "title=");
    put_github_text(text, finding->name, in_property);
    text_put(text, "::");
    scratch->length = 0;
    finding_describe(verdict, finding, scratch);
    put_github_text(text, text_string(scratch), in_message);
    text_char(text, '\n');
}

void audit_github(const Audit *audit, Severity least, Text *text) {
    Text scratch = {.heap = text->heap};
    for (size_t i = 0; i < audit->verdicts.count; i++) {
        const Verdict *verdict = &audit->verdicts.items[i];
        for (size_t j = 0; j < verdict->findings.count; j++) {
            if (verdict->findings.items[j].severity >= least) {
                put_annotation(verdict, &verdict->findings.items[j], &scratch, text);
            }
        }
    }
}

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
