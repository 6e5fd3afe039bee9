#include "support/support.h"

#define CLEAN "{'objects': [{'name': 'Rock', 'usage': 1}]}"
#define WARNS "{'objects': [{'name': 'Door', 'usage': 2, 'static': true}]}"
#define FAILS "{'objects': [{'name': 'Ship', 'usage': ['Dynamc']}]}"

static cJSON *checked(const char *arguments) {
    return parse_json(run("bake check --format json %s", arguments).out);
}

START_TEST(takes_scenes_and_passes_over_the_rest) {
    write_json("levels/a.json", CLEAN);
    write_json("levels/deep/B.JSON", "{'OBJECTS': [{'usage': 1}]}");
    write_json("levels/model.gltf", "{'asset': {'version': '2.0'}, 'nodes': [{'name': 'N'}]}");
    write_json("levels/types.json", "{'types': {'Enemy': {}}}");
    write_json("levels/package.json", "{'name': 'x', 'n': 1e999, 'n': 2}");
    write_json("levels/index.json", "{'objects': {'a': 1}, 'virtual': true}");
    write_json("levels/list.json", "[1, 2]");
    write_json("levels/.cache/broken.json", "{");
    write_json("levels/node_modules/broken.json", "{");
    write_json("levels/Library/broken.json", "{");
    write_file("levels/ProjectSettings/notes.txt", "{");
    run_ok("bake levels/a.json && cp \"$PROJECT/testdata/harbour.replay.json\" levels && "
           "ln -s .. levels/deep/loop && ls -R levels > before");
    Result result = run_ok("bake check levels levels/a.json");
    assert_contains(result.out, "3 scenes checked, 0 failed");
    assert_contains(result.out, "; 6 other JSON files passed over\n");
    run_ok("ls -R levels | cmp - before");
}
END_TEST

START_TEST(names_the_files_that_failed) {
    write_json("in/clean.json", CLEAN);
    write_json("in/cut.json", "{'name': 'x', ");
    write_json("in/cut.report.json", "{'format': 'bake-report', 'objects': [{");
    write_json("in/flag.json", FAILS);
    write_json("in/typo.json", "{'objcts': []}");
    write_json("in/warns.json", WARNS);
    Result result = run("bake check in");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.out, "FAILED in/cut.json: 1 error\nFAILED in/cut.report.json: 1 error\n"
                                "FAILED in/flag.json: 1 error\nFAILED in/typo.json: 1 error\n"
                                "6 scenes checked, 4 failed; 4 errors, 1 warning\n");
    assert_contains(result.err, "did you mean \"objects\"?");
    assert_contains(run("bake check in --strict").out, "FAILED in/warns.json: 1 error\n");
    assert_lacks(run("bake check in -q").err, "warning");
    ck_assert_str_eq(run_ok("bake check -q in/warns.json 2>&1").out, "");
}
END_TEST

START_TEST(finding_no_scene_is_an_error) {
    write_json("in/types.json", "{'types': {}}");
    Result result = run("bake check in");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "[no-scene]");
    assert_contains(run_ok("bake check in/types.json").err, "[empty-scene]");
    ck_assert_int_eq(run("bake check absent.json in/types.json").status, 3);
    write_json("s.json", CLEAN);
    run_ok("bake check - < s.json");
}
END_TEST

START_TEST(output_does_not_depend_on_threads) {
    for (int i = 0; i < 60; i++) {
        write_json(format("in/%d.json", i), i % 3 == 0 ? CLEAN : i % 3 == 1 ? WARNS : FAILS);
    }
    run_ok("for f in text json sarif github junit; do bake check in --format $f -j1 >one 2>&1; "
           "bake check in --format $f -j7 2>&1 | cmp - one || exit 1; done");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(checked("in"), "diagnostics")), 40);
}
END_TEST

START_TEST(json_places_a_finding_in_the_file_that_was_written) {
    write_json("door.json", "\n" WARNS);
    write_json("s.json", "{'prefabs': {'P': {'file': 'door.json'}}, 'objects': [{'name': 'A', "
                         "'prefab': 'P', 'children': [{'usage': 1}]}], 'checks': {'severity': "
                         "{'static-dynamic': 'error'}}}");
    write_json("t.json", "{'include': ['types.json'], 'objects': []}");
    write_json("types.json", "{\n 'types': 3}");
    cJSON *result = checked("s.json t.json");
    ck_assert_str_eq(json_text(result, "diagnostics/0/path"), "'A'");
    ck_assert_str_eq(json_text(result, "diagnostics/0/severity"), "'error'");
    ck_assert_str_eq(json_text(result, "diagnostics/1/file"), "'types.json'");
    ck_assert_str_eq(json_text(result, "diagnostics/1/scene"), "'t.json'");
    ck_assert_str_eq(json_text(result, "diagnostics/1/line"), "2");
    ck_assert_str_eq(json_text(result, "diagnostics/1/column"), "11");
    ck_assert_str_eq(json_text(result, "summary/failed"), "['s.json','t.json']");
}
END_TEST

#define AWKWARD_FILE "in/a,b: 5% <&>.json"

static void write_awkward_scene(void) {
    write_json(AWKWARD_FILE, "{'objects': [{'name': 'x\\n::error::5%<&\\u0001[a](b)', "
                             "'usage': 2, 'static': true}]}");
}

START_TEST(github_annotations_are_escaped) {
    write_awkward_scene();
    const char *out = run_ok("bake check in --format github").out;
    assert_contains(out, "::warning file=in/a%2Cb%3A 5%25 <&>.json,line=1,col=14,"
                         "title=static-dynamic::the object asks");
    assert_contains(out, "in x%0A::error::5%25<&");
    ck_assert_ptr_eq(strchr(out, '\n'), out + strlen(out) - 1);
}
END_TEST

START_TEST(sarif_has_rules_uris_and_regions) {
    write_awkward_scene();
    write_json("in/b.json", FAILS);
    cJSON *log = parse_json(run("bake check in --format sarif").out);
    ck_assert_str_eq(json_text(log, "version"), "'2.1.0'");
    ck_assert_str_eq(json_text(log, "runs/0/results/0/locations/0/physicalLocation"),
                     "{'artifactLocation':{'uri':'in/a%2Cb%3A%205%25%20%3C%26%3E.json'},"
                     "'region':{'startLine':1,'startColumn':14}}");
    assert_contains(json_at(log, "runs/0/results/0/message/text")->valuestring, "\\[a\\](b)");
    ck_assert_str_eq(json_text(log, "runs/0/results/1/level"), "'error'");
    ck_assert_str_eq(json_text(log, "runs/0/results/1/ruleIndex"), "1");
    ck_assert_str_eq(json_text(log, "runs/0/tool/driver/rules/1/id"), "'unknown-flag'");
}
END_TEST

START_TEST(junit_is_xml_with_a_case_for_each_scene) {
    write_awkward_scene();
    write_json("in/b.json", CLEAN);
    write_file("read.py", "import sys, xml.etree.ElementTree as tree\n"
                          "suite = tree.parse(sys.stdin).getroot()[0]\n"
                          "print(suite.get('tests'), suite.get('failures'), suite.get('errors'))\n"
                          "for case in suite:\n"
                          "    print(case.get('name'), [part.tag for part in case])\n");
    ck_assert_str_eq(
        run_ok("bake check in absent --strict --format junit | ${PYTHON:-python3} read.py").out,
        "3 1 1\n" AWKWARD_FILE " ['failure']\nin/b.json []\nabsent ['error']\n");
}
END_TEST

SUITE(check) {
    tcase_add_test(tests, takes_scenes_and_passes_over_the_rest);
    tcase_add_test(tests, names_the_files_that_failed);
    tcase_add_test(tests, finding_no_scene_is_an_error);
    tcase_add_test(tests, output_does_not_depend_on_threads);
    tcase_add_test(tests, json_places_a_finding_in_the_file_that_was_written);
    tcase_add_test(tests, github_annotations_are_escaped);
    tcase_add_test(tests, sarif_has_rules_uris_and_regions);
    tcase_add_test(tests, junit_is_xml_with_a_case_for_each_scene);
}
