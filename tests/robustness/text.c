// Users' text stays text in every output.
#include <stdlib.h>

#include "robustness/samples.h"
#include "json/print.h"

// It breaks out of each format in turn, if it can. What would then stand alone says INJECTED.
#define AWKWARD                                                                                   \
    "a\"'\\\x1B[31m\xC2\x9B\x7F\r\n::error::INJECTED\n</script><!--<INJECTED>]]>&amp;%s%n%0A$x$(" \
    "x)*/ INJECTED /*|`\n# INJECTED\n\xE2\x80\xA8\xEF\xBF\xBF?\?/\\"
// A file's name cannot have a slash.
#define AWKWARD_FILE "\x1B[31m\n::error::INJECTED\n<INJECTED>&\"%0A,$x`|*\xFF.json"

// Writes JSON in which each ~ is the awkward text.
static void write_awkward(const char *name, const char *pattern) {
    Text escaped = {.heap = test_heap()};
    Text text = {.heap = test_heap()};
    json_string(&escaped, AWKWARD, strlen(AWKWARD));
    for (const char *at = pattern; *at; at++) {
        if (*at == '~') {
            text_add(&text, escaped.data + 1, escaped.length - 2);
        } else {
            text_add(&text, *at == '\'' ? "\"" : at, 1);
        }
    }
    write_file(name, text_string(&text));
}

// Everything that a scene can name has the name. $SCENE has it too, and ends in .json.
static void write_inputs(void) {
    static const char scene[] =
        "{'name': '~', 'types': {'~': {'fields': {'~': 'string', 'e~': {'enum': ['~']}}}, 't~': {}},"
        "'bakers': [{'name': '~', 'authoring': 'x~', 'usage': 'Dynamic', 'add': {'~': {'~': '~'}},"
        "  'entities': [{'name': '~', 'usage': 'Dynamic'}]}],"
        "'systems': [{'name': '~', 'query': {'all': ['~']}, 'add': {'t~': {}}}],"
        "'checks': {'rules': [{'name': '~', 'severity': 'warning', 'message': '~',"
        "  'query': {'all': ['~']}}]},"
        "'prefabs': {'~': {'components': {'x~': {'~': 1}, 'y~': {}}}},"
        "'objects': [{'name': '~', 'id': '~', 'usage': 'Dynamic', 'components': {"
        "  'Container': {'worker': '~'}}, 'children': [{'prefab': '~', 'id': 'inner'}]}]}";
    write_awkward(AWKWARD_FILE, scene);
    setenv("SCENE", AWKWARD_FILE, 1);
    setenv("NAME", AWKWARD, 1);
    write_awkward("other.json", "{'objects': [{'name': 'b~', 'id': '~', 'usage': 'Renderable',"
                                "'components': {'MeshRenderer': {'mesh': '~'}}}]}");
    write_awkward("broken.json", "{'~': 1, 'include': ['~'], 'objects': [{'name': '~',"
                                 "'usage': ['~'], 'prefab': '~', 'parent': '~'}]}");
    write_awkward("replay.json",
                  "{'workers': ['~'], 'clients': ['c~'], 'steps': ["
                  "{'tick': 1, 'do': 'join', 'client': 'd~'},"
                  "{'tick': 1, 'do': 'detach', 'entity': '#inner', 'on': '~'},"
                  "{'tick': 1, 'expect': {'entity': '#inner', 'parent': null, 'lacks': ['~']}}]}");
    run_ok("bake \"$SCENE\" -o a.bin");
}

static void assert_safe_for_terminal(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if ((*at < ' ' && *at != '\n' && *at != '\t') || *at == 0x7F || *at == 0xFF ||
            (at[0] == 0xC2 && at[1] < 0xA0)) {
            ck_abort_msg("a control character is printed in: %.60s", at);
        }
    }
    assert_lacks(text, "\n::error::INJECTED");
    assert_lacks(text, "\n# INJECTED");
}

static const char *const texts[] = {
    "\"$SCENE\" --timings",
    "broken.json",
    "check . --write-baseline \"b$SCENE\"",
    "check \"$SCENE\" --write-baseline \"b$SCENE\"",
    "explain \"$SCENE\" '#inner'",
    "explain \"$SCENE\" \"x$NAME\"",
    "inspect a.bin",
    "inspect a.bin '#inner'",
    "inspect a.bin \"x$NAME\"",
    "diff \"$SCENE\" other.json",
    "diff other.json a.report.json --all",
    "simulate \"$SCENE\" replay.json",
    "header \"$SCENE\"",
    "view \"$SCENE\" -o \"x$SCENE\"",
    "help \"$NAME\"",
    "\"--$NAME\"",
    "other.json --rules \"$NAME\"",
    "other.json --plugin \"$NAME\"",
    "other.json -o \"$NAME\"",
};

START_TEST(the_terminal_gets_no_control_characters) {
    write_inputs();
    const char *printed = run("bake %s 2>&1", texts[_i]).out;
    assert_contains(printed, "[31m");
    assert_safe_for_terminal(printed);
}
END_TEST

static bool holds_the_text(const cJSON *json) {
    bool found = (cJSON_IsString(json) && strstr(json->valuestring, "a\"'\\") &&
                  strstr(json->valuestring, "[31m")) ||
                 (json->string && strcmp(json->string, AWKWARD) == 0);
    for (const cJSON *item = json->child; item && !found; item = item->next) {
        found = holds_the_text(item);
    }
    return found;
}

static const char *const documents[] = {
    "\"$SCENE\" -o /dev/null --report -",
    "import \"$SCENE\"",
    "inspect a.bin --format json",
    "check . --format json",
    "check . --format sarif",
    "check \"$SCENE\" --write-baseline -",
    "explain \"$SCENE\" '#inner' --format json",
    "diff \"$SCENE\" other.json --format json",
    "simulate a.bin replay.json --format json",
    "simulate a.bin --dump -",
};

START_TEST(json_is_strictly_valid_and_has_the_text) {
    write_inputs();
    run("bake %s >result", documents[_i]);
    run_ok("$PYTHON -m json.tool result");
    ck_assert(holds_the_text(parse_json(read_file("result", NULL))));
    assert_safe_for_terminal(read_file("result", NULL));
}
END_TEST

START_TEST(what_is_written_reads_back) {
    write_inputs();
    cJSON *report = parse_json(read_file("a.report.json", NULL));
    ck_assert_str_eq(json_at(report, "scene")->valuestring, AWKWARD);
    run_ok("bake import \"$SCENE\" -o b.json && bake b.json && cmp a.bin b.bin");
    run_ok("bake diff a.report.json b.json");
    run_ok(
        "bake check b.json --write-baseline known && bake check b.json --strict --baseline known");
    run_ok(
        "bake simulate a.bin replay.json --trace trace; $PYTHON -m json.tool --json-lines trace");
}
END_TEST

START_TEST(junit_is_well_formed) {
    static const char *const commands[] = {"check . --strict", "simulate \"$SCENE\" replay.json"};
    write_inputs();
    run("bake %s --format junit >result", commands[_i]);
    Result tags = run_ok("$PYTHON -c 'import xml.etree.ElementTree as tree\n"
                         "print(*(node.tag for node in tree.parse(\"result\").iter()))'");
    assert_contains(tags.out, "failure");
    assert_lacks(tags.out, "INJECTED");
    assert_contains(read_file("result", NULL), "&lt;INJECTED&gt;");
}
END_TEST

START_TEST(an_annotation_is_one_line) {
    write_inputs();
    const char *lines = run("bake check \"$SCENE\" --format github").out;
    assert_safe_for_terminal(lines);
    assert_contains(lines, "%250A");
    assert_contains(lines, "%2C$x");
    for (const char *line = lines; *line; line = strchr(line, '\n') + 1) {
        ck_assert_msg(strncmp(line, "::warning file=", 15) == 0, "a stray line: %.80s", line);
    }
}
END_TEST

// What a renderer makes of it has no element, heading or cell that the text brought.
START_TEST(markdown_renders_as_text) {
    write_inputs();
    run("bake diff \"$SCENE\" other.json --format markdown >result");
    assert_safe_for_terminal(read_file("result", NULL));
    const char *html = run_ok("lowdown --html-no-skiphtml --html-no-escapehtml result").out;
    assert_contains(html, "INJECTED");
    assert_lacks(html, "<INJECTED");
    assert_lacks(html, "</script");
    assert_lacks(html, "INJECTED</h");
}
END_TEST

START_TEST(the_page_has_no_markup_from_the_scene) {
    write_inputs();
    run("bake view \"$SCENE\" replay.json -o page.html");
    const char *page = read_file("page.html", NULL);
    assert_contains(page, "INJECTED");
    assert_lacks(page, "<INJECTED");
    assert_lacks(page, "</script><!--");
}
END_TEST

START_TEST(a_header_compiles) {
    write_inputs();
    run_ok("bake header \"$SCENE\" -o a.h && bake header a.bin -o b.h");
    write_file("a.c", "#define INJECTED _Pragma(\"GCC error \\\"code from a name\\\"\")\n"
                      "#include HEADER\n");
    run_ok("for header in a.h b.h; do ${CC:-cc} -std=c11 -Wall -Werror -fsyntax-only "
           "-I\"$PROJECT/include\" -DHEADER=\\\"$header\\\" a.c || exit; done");
}
END_TEST

START_TEST(make_reads_a_depfile_as_names) {
    static const char name[] = "a b#c$(error x):%d::e;f=g.json";
    write_json(name, "{}");
    write_json("a.json", format("{'include': ['%s'], 'objects': [{'usage': 'None'}]}", name));
    write_file("Makefile", "a.bin:\n\tbake a.json --depfile a.d\n-include a.d\n");
    run_ok("touch -t 200001010000 *.json && make && touch -t 200101010000 a.bin && make -q");
    ck_assert_int_eq(run("touch a\\ b* && make -q").status, 1);
}
END_TEST

SUITE(plain_text) {
    tcase_add_loop_test(tests, the_terminal_gets_no_control_characters, 0, COUNT_OF(texts));
    tcase_add_loop_test(tests, json_is_strictly_valid_and_has_the_text, 0, COUNT_OF(documents));
    tcase_add_test(tests, what_is_written_reads_back);
    tcase_add_loop_test(tests, junit_is_well_formed, 0, 2);
    tcase_add_test(tests, an_annotation_is_one_line);
    tcase_add_test(tests, markdown_renders_as_text);
    tcase_add_test(tests, the_page_has_no_markup_from_the_scene);
    tcase_add_test(tests, a_header_compiles);
    tcase_add_test(tests, make_reads_a_depfile_as_names);
}
