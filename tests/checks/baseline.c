#include "support/support.h"

#define STUCK "'usage': 2, 'static': true"
#define CHECK "bake check levels --strict --baseline ci/known.json"

static void adopt(const char *objects) {
    write_json("levels/a.json", format("{'objects': [%s]}", objects));
    run_ok("mkdir -p ci && bake check levels --strict --write-baseline ci/known.json");
}

static Result check_again(const char *objects) {
    write_json("levels/a.json", format("\n\n{'objects': [%s]}", objects));
    return run(CHECK);
}

START_TEST(is_sorted_and_has_no_lines) {
    adopt("{'name': 'Z', " STUCK "}, {'name': 'A', 'id': 'door', " STUCK "}");
    cJSON *baseline = parse_json(read_file("ci/known.json", NULL));
    ck_assert_str_eq(json_text(baseline, "findings/0"),
                     "{'file':'../levels/a.json','code':'static-dynamic','object':'#door',"
                     "'message':'the object asks for Dynamic, but is static and cannot move'}");
    ck_assert_str_eq(json_text(baseline, "findings/1/object"), "'Z'");
    run_ok("${PYTHON:-python3} -c 'import json, sys, jsonschema; "
           "jsonschema.validate(*(json.load(open(name)) for name in sys.argv[1:]))' "
           "ci/known.json \"$PROJECT/schemas/baseline.schema.json\"");
}
END_TEST

START_TEST(known_findings_pass_and_new_ones_fail) {
    adopt("{'name': 'Z', " STUCK "}, {'name': 'A', 'id': 'door', " STUCK "}");
    Result result =
        check_again("{'name': 'Renamed', 'id': 'door', " STUCK "}, {'name': 'Z', " STUCK "}");
    ck_assert_int_eq(result.status, 0);
    ck_assert_str_eq(result.out, "1 scene checked, 0 failed; 2 known to the baseline\n");
    run_ok(
        "cd levels && bake check \"$PWD/../levels/./a.json\" --strict --baseline ../ci/known.json");
    result = check_again("{'name': 'New', " STUCK "}, {'name': 'Z', " STUCK "}");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "in New;");
    assert_lacks(result.err, "in Z;");
    assert_contains(result.err, "ci/known.json:2:2: note: the baseline's static-dynamic finding");
}
END_TEST

START_TEST(a_second_finding_on_one_object_is_new) {
    adopt("{'usage': 1, 'components': {'Old': {}}}");
    Result result = check_again("{'usage': 1, 'components': {'Fresh': {}, 'Old': {}}}");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "\"Fresh\" [no-baker]");
    assert_lacks(result.err, "\"Old\" [no-baker]");
}
END_TEST

START_TEST(ids_are_local_to_an_instance) {
    write_json("s.json", "{'prefabs': {'P': {'children': [{'id': 'd', " STUCK "}]}}, 'objects': ["
                         "{'prefab': 'P', 'id': 'one'}, {'prefab': 'P'}]}");
    cJSON *baseline = parse_json(run_ok("bake check s.json --write-baseline -").out);
    ck_assert_str_eq(json_text(baseline, "findings/0/object"), "'#one/#d'");
    ck_assert_str_eq(json_text(baseline, "findings/1/object"), "'P#2/#d'");
}
END_TEST

START_TEST(only_scenes_that_were_checked_or_are_gone_go_stale) {
    write_json("levels/b.json", "{'objects': [{" STUCK "}]}");
    adopt("{" STUCK "}");
    assert_lacks(run_ok("bake check levels/a.json --baseline ci/known.json").err, "stale");
    assert_contains(run_ok("bake check levels/a.json --baseline ci/known.json "
                           "--write-baseline ci/known.json")
                        .out,
                    ": 2 findings");
    assert_lacks(check_again("{'usage': 'Dynamc'}").err, "stale");
    run_ok("rm levels/a.json");
    Result result = run_ok(CHECK);
    assert_contains(result.err, "is gone [stale-baseline]");
    assert_contains(result.out, "1 known to the baseline; 1 stale");
}
END_TEST

START_TEST(loses_nothing_and_hides_no_fatal_error) {
    adopt("{" STUCK "}");
    run_ok("cp ci/known.json before && cp levels/a.json scene");
    ck_assert_int_eq(run("bake check --write-baseline levels/a.json levels").status, 2);
    ck_assert(files_equal("levels/a.json", "scene"));
    write_json("levels/a.json", "{'objects': [{'usage': 'Dynamc'}]}");
    ck_assert_int_eq(run("bake check levels --write-baseline ci/known.json").status, 1);
    ck_assert(files_equal("ci/known.json", "before"));
    write_json("ci/known.json",
               "{'format': 'bake-baseline', 'findings': [{'file': "
               "'../levels/a.json', 'code': 'unknown-flag', 'object': 'Object'}]}");
    assert_contains(run(CHECK).err, "[unknown-flag]");
}
END_TEST

START_TEST(a_bad_baseline_is_a_located_error) {
    adopt("{'usage': 1}");
    write_json("ci/known.json", "{'format': 'bake-baseline', 'findings': [{'file': 'a'}]}");
    assert_contains(run(CHECK).err, "ci/known.json:1:42: error:");
    write_json("ci/known.json", "{'format': 'bake-baseline', 'version': 2}");
    assert_contains(run(CHECK).err, "[newer-version]");
    ck_assert_int_eq(run("bake check levels --baseline absent").status, 3);
}
END_TEST

SUITE(baseline) {
    tcase_add_test(tests, is_sorted_and_has_no_lines);
    tcase_add_test(tests, known_findings_pass_and_new_ones_fail);
    tcase_add_test(tests, a_second_finding_on_one_object_is_new);
    tcase_add_test(tests, ids_are_local_to_an_instance);
    tcase_add_test(tests, only_scenes_that_were_checked_or_are_gone_go_stale);
    tcase_add_test(tests, loses_nothing_and_hides_no_fatal_error);
    tcase_add_test(tests, a_bad_baseline_is_a_located_error);
}
