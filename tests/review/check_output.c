// What `bake check` prints of many findings: for people, and within the limits of GitHub's formats.
#include "base/hash.h"
#include "base/map.h"
#include "base/text.h"
#include "support/support.h"

#define WARNS "{'name': 'Door', 'usage': 2, 'static': true}"
#define FAILS "{'objects': [{'name': 'Ship', 'usage': ['Dynamc']}]}"

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++) {
        count++;
    }
    return count;
}

START_TEST(a_thousand_scenes_without_errors_fit_in_100_lines) {
    for (int i = 0; i < 1000; i++) {
        write_json(
            format("levels/%d.json", i),
            format(
                "{'checks': {'rules': [{'name': 'r%d', 'severity': 'warning'}]}, 'objects': [" WARNS
                ", {'components': {'Own%d': {}, 'MeshRenderer': {}}}]}",
                i % 50, i));
    }
    const char *text = run_ok("bake check levels 2>&1").out;
    ck_assert_uint_lt(count_of(text, "\n"), 100);
    assert_contains(text, "1000 scenes checked, 0 failed");
    assert_contains(text, "Next: `bake init`");
    assert_lacks(text, "note: ");
}
END_TEST

START_TEST(warnings_fold_and_show_lists_them) {
    for (int i = 0; i < 3; i++) {
        write_json(format("%d.json", i),
                   "{'objects': [" WARNS ", {'components': {'Own': {}, 'MeshRenderer': {}}}]}");
    }
    Result result = run_ok("bake check .");
    ck_assert_uint_eq(count_of(result.err, "[static-dynamic]"), 1);
    assert_contains(result.err, "and 2 more like it (3 in all), in 3 files");
    ck_assert(strstr(result.err, "[static-dynamic]") < strstr(result.err, "[no-baker]"));
    assert_contains(result.out, "static-dynamic  warning         3      3\n");
    assert_contains(result.out,
                    "empty-slot      note            3      3  a warning in edition 2\n");

    result = run_ok("bake check . --show empty-slot");
    ck_assert_uint_eq(count_of(result.err, "[empty-slot]"), 3);
    assert_lacks(result.err, "[static-dynamic]");
    ck_assert_uint_eq(count_of(run_ok("bake check . --show all").err, "]\n"), 9);
    ck_assert_uint_eq(count_of(findings_of("."), ";"), 9);
    result = run("bake check . --show empty-slt");
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "empty-slot");
    assert_lacks(run_ok("bake init && bake check").out, "Next: ");
}
END_TEST

START_TEST(an_error_in_a_prefab_is_shown_once) {
    write_json("ship.json", FAILS);
    for (int i = 0; i < 3; i++) {
        write_json(format("levels/%d.json", i),
                   "{'prefabs': {'P': {'file': '../ship.json'}}, 'objects': [{'prefab': 'P'}]}");
    }
    Result result = run("bake check levels");
    ck_assert_int_eq(result.status, 1);
    ck_assert_uint_eq(count_of(result.err, "[unknown-flag]"), 1);
    assert_contains(result.err, "it fails 3 scenes");
    ck_assert_uint_eq(count_of(findings_of("levels"), "unknown-flag"), 3);
}
END_TEST

START_TEST(github_gets_errors_first_and_the_place_in_the_message) {
    write_json("a.json", "{'objects': [" WARNS "]}");
    write_json("b.json", "\n" FAILS);
    const char *out = run("bake check a.json b.json --format github").out;
    ck_assert_ptr_eq(strstr(out, "::error file=b.json,line=2,"), out);
    assert_contains(out, " (b.json:2)\n::warning file=a.json");
}
END_TEST

// Holds the log to what code scanning and SARIF ask of each result, and returns its run.
static const cJSON *sarif_run(const char *command) {
    const cJSON *log = json_at(parse_json(run("%s --format sarif", command).out), "runs/0");
    const cJSON *results = json_at(log, "results");
    ck_assert_int_gt(cJSON_GetArraySize(results), 0);
    Map hashes = {.heap = test_heap()};
    size_t faults = 0;
    for (const cJSON *result = results->child; result; result = result->next) {
        const cJSON *uri = json_at(result, "locations/0/physicalLocation/artifactLocation/uri");
        const cJSON *hash = json_at(result, "partialFingerprints/primaryLocationLineHash");
        faults += !uri || strstr(uri->valuestring, "..") || !hash ||
                  map_insert(&hashes, hash_text(hash->valuestring, 0), NULL)->index++;
    }
    ck_assert_uint_eq(faults, 0);
    return log;
}

START_TEST(sarif_keeps_the_25000_most_severe_results) {
    Text scene = {.heap = test_heap()};
    text_put(&scene, "{'objects': [");
    for (int i = 0; i < 25010; i++) {
        text_put(&scene, WARNS ",\n");
    }
    text_put(&scene, "]}");
    write_json("a.json", text_string(&scene));
    write_json("z.json", FAILS);
    const cJSON *log = sarif_run("bake check a.json z.json");
    ck_assert_int_eq(cJSON_GetArraySize(json_at(log, "results")), 25000);
    ck_assert_str_eq(json_text(log, "results/24999/level"), "'error'");
    assert_contains(json_text(log, "invocations/0/toolExecutionNotifications/0/message/text"),
                    "'11 of the least severe");
}
END_TEST

START_TEST(sarif_locates_a_finding_that_is_in_no_file) {
    run_ok("mkdir empty");
    ck_assert_str_eq(json_text(sarif_run("bake check empty"), "results/0/ruleId"), "'no-scene'");
}
END_TEST

START_TEST(sarif_has_no_steps_up_and_doubles_braces) {
    write_json("game/ship.json", "{'objects': [{'name': '{0}', 'usage': 2, 'static': true}]}");
    write_json("levels/a.json",
               "{'prefabs': {'P': {'file': '../game/ship.json'}}, 'objects': [{'prefab': 'P'}]}");
    const cJSON *log = sarif_run("bake check levels game");
    assert_contains(json_text(log, "results"), "'uri':'game/ship.json'");
    assert_contains(json_text(log, "results/1/message/text"), "{{0}}");
    assert_contains(json_text(sarif_run("cd levels && bake check ../game"), "results/0/locations"),
                    "'uri':'file:///");
}
END_TEST

START_TEST(a_sarif_fingerprint_stays_when_lines_move) {
    static const char steps[] = "results/0/partialFingerprints/primaryLocationLineHash";
    write_json("a.json", "{'objects': [" WARNS "]}");
    const char *before = json_text(sarif_run("bake check a.json"), steps);
    write_json("a.json", "{'objects': [{'usage': 1},\n" WARNS "]}");
    ck_assert_str_eq(json_text(sarif_run("bake check a.json"), steps), before);
}
END_TEST

SUITE(check_output) {
    tcase_add_test(tests, a_thousand_scenes_without_errors_fit_in_100_lines);
    tcase_add_test(tests, warnings_fold_and_show_lists_them);
    tcase_add_test(tests, an_error_in_a_prefab_is_shown_once);
    tcase_add_test(tests, github_gets_errors_first_and_the_place_in_the_message);
    tcase_add_test(tests, sarif_keeps_the_25000_most_severe_results);
    tcase_add_test(tests, sarif_locates_a_finding_that_is_in_no_file);
    tcase_add_test(tests, sarif_has_no_steps_up_and_doubles_braces);
    tcase_add_test(tests, a_sarif_fingerprint_stays_when_lines_move);
}
