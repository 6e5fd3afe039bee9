// Plugins, through the real program: the two examples, and tests/programs/probe.c.
#include "base/text.h"
#include "support/support.h"

static Result try_with(const char *plugin, const char *objects) {
    write_json("scene.json", format("{'objects': [%s]}", objects));
    return run("bake scene.json --depfile scene.d --plugin '%s/%s.so'", build_path("plugins"),
               plugin);
}

static const cJSON *report;

static void bake_with(const char *plugin, const char *objects) {
    Result result = try_with(plugin, objects);
    ck_assert_msg(result.status == 0, "%s", result.err);
    run_ok("bake inspect scene.bin");
    report = parse_json(read_file("scene.report.json", NULL));
}

static const char *at(const char *path, const char *steps) {
    return json_text(find_by_path(json_at(report, "objects"), path), steps);
}

START_TEST(the_tagging_example_tags) {
    bake_with("tag", "{'name': 'Sub', 'usage': 2, 'position': [0, -5, 0], 'children':"
                     " [{'name': 'Scope', 'usage': 1, 'position': [0, 6, 0]}]}");
    ck_assert_str_eq(at("Sub", "components/Underwater"), "{}");
    ck_assert_str_eq(at("Sub/Scope", "components/Underwater"), "absent");
    assert_contains(read_file("scene.d", NULL), "tag.so");
}
END_TEST

START_TEST(the_route_example_lists_and_drops_waypoints) {
    bake_with(
        "route",
        "{'name': 'R', 'position': [10, 0, 0], 'components': {'Route': {'speed': 3}}, 'children': ["
        " {'name': 'W', 'components': {'Waypoint': {}}, 'children': [{'name': 'Flag', 'usage': 1}]},"
        " {'name': 'Sign', 'usage': 1},"
        " {'name': 'W', 'position': [0, 0, 4], 'components': {'Waypoint': {}}}]}");
    ck_assert_str_eq(at("R", "components"), "{'Route':{'points':[[10,0,0],[10,0,4]],'speed':3}}");
    ck_assert_str_eq(at("R/W#2", "reason"), "'destroyed'");
    ck_assert_str_eq(at("R/W/Flag", "outcome"), "'stripped'");
    ck_assert_str_eq(at("R/Sign", "outcome"), "'immobile'");
    ck_assert_str_eq(json_text(report, "diagnostics"), "[]");
}
END_TEST

START_TEST(a_baker_reads_objects_and_files) {
    write_file("line.txt", "ahoy");
    bake_with(
        "probe",
        "{'name': 'Far', 'position': [3, 0, 0], 'components': {'Count': {'value': 2}}},"
        "{'name': 'Goal'},"
        "{'name': 'Eye', 'components': {'Look': {'at': 'Far', 'to': 'Goal'}, 'Read': {'file': 'line.txt'},"
        " 'Sum': {'big': '9007199254740993', 'flag': true, 'terms': [1, true, '2']}}}");
    ck_assert_str_eq(at("Eye", "components/Seen"), "{'text':'Far','other':'Goal','x':2003}");
    ck_assert_str_eq(at("Goal", "usage"), "['Dynamic']");
    ck_assert_str_eq(at("Eye/+Line", "components/Seen/text"), "'ahoy'");
    assert_contains(read_file("scene.report.json", NULL),
                    "\"big\": 9007199254740997, \"flag\": true");
    assert_contains(read_file("scene.d", NULL), " line.txt");
    ck_assert_int_eq(
        run("bake scene.json -o line.txt --plugin '%s'", build_path("plugins/probe.so")).status, 2);
}
END_TEST

START_TEST(a_bakers_reports_are_located) {
    Result result = try_with(
        "probe", "\n{'name': 'Sign', 'components': {'Read': {'file': 'gone.txt', 'flie': 1}}},"
                 "\n{'components': {'Sum': {'terms': ['many']}}}");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "scene.json:2:50: error: cannot open gone.txt [plugin-error]");
    assert_contains(result.err, "in Sign; says the baker ReadBaker");
    assert_contains(result.err, "no baker reads Read.flie");
    assert_contains(result.err, "scene.json:3:35: error:");
}
END_TEST

START_TEST(a_misspelt_field_gets_the_name_that_the_baker_asked_for) {
    assert_contains(try_with("route", "{'components': {'Route': {'sped': 1}}}").err,
                    "did you mean \"speed\"?");
}
END_TEST

START_TEST(a_baker_finds_its_own_prefab_and_no_other) {
    write_json(
        "scene.json",
        "{'prefabs': {'P': {'children': [{'name': 'In', 'components': {'Look': {'at': '@P'}}}]}},"
        " 'objects': [{'name': 'Out', 'components': {'Look': {'at': '@P', 'to': '@P'}}}]}");
    run_ok("bake scene.json --plugin '%s'", build_path("plugins/probe.so"));
    report = parse_json(read_file("scene.report.json", NULL));
    ck_assert_str_eq(at("@P/In", "components/Seen/text"), "'P'");
    ck_assert_str_eq(at("Out", "components/Seen/text"), "''");
}
END_TEST

START_TEST(padding_never_reaches_the_blob) {
    bake_with("probe", "{'components': {'Sum': {'rubbish': 0}}}");
    run_ok("mv scene.bin first.bin");
    bake_with("probe", "{'components': {'Sum': {'rubbish': 85}}}");
    ck_assert(files_equal("scene.bin", "first.bin"));
}
END_TEST

START_TEST(a_system_sets_removes_and_destroys) {
    bake_with(
        "probe",
        "{'name': 'Up', 'usage': 0, 'children': [{'name': 'Three', 'components': {'Count': {'value': 3}}}]},"
        "{'name': 'Zero', 'components': {'Count': {'value': 0}}},"
        "{'name': 'Again', 'components': {'Count': {'value': 100}}},"
        "{'name': 'Gone', 'usage': 2, 'components': {'Doomed': {}}, 'children': [{'name': 'Too', 'usage': 1}]},"
        "{'name': 'Noisy', 'components': {'Fault': {'kind': 'warn'}}}");
    ck_assert_str_eq(at("Up/Three", "components"), "{'Count':{'value':3},'Odd':{}}");
    ck_assert_str_eq(at("Up", "components"), "{'Count':{'value':3}}");
    ck_assert_str_eq(at("Zero", "components/Count"), "absent");
    ck_assert_str_eq(at("Again", "components/Count/value"), "7");
    ck_assert_str_eq(at("Gone/Too", "reason"), "'destroyed'");
    ck_assert_str_eq(at("Noisy", "components/Fault/kind"), "'warned'");
    ck_assert_str_eq(json_text(report, "diagnostics/0/code"), "'plugin-warning'");
    ck_assert_str_eq(json_text(report, "diagnostics/0/path"), "'Noisy'");
    ck_assert_str_eq(json_text(report, "systems/0"),
                     "{'name':'Tickets','group':'Pre','changed':0}");
    ck_assert_str_eq(json_text(report, "systems/1"),
                     "{'name':'Doom','group':'Transform','changed':2}");
    ck_assert_str_eq(json_text(report, "systems/5"),
                     "{'name':'Counts','group':'Baking','changed':4}");
    ck_assert_str_eq(json_text(report, "systems/6/name"), "'Faults'");
}
END_TEST

START_TEST(created_entities_reach_later_systems_and_not_the_blob) {
    bake_with("probe", "{'name': 'Box', 'components': {'Holder': {}}}");
    // The even numbers below 5,000.
    ck_assert_str_eq(at("Box", "components/Holder"), "{'held':null,'total':6247500}");
    ck_assert_str_eq(json_text(report, "summary/entities"), "1");
    ck_assert_str_eq(json_text(report, "diagnostics/0/code"), "'dropped-reference'");
    assert_contains(read_file("scene.d", NULL), "tickets.txt");
}
END_TEST

START_TEST(threads_change_nothing) {
    Text objects = {.heap = test_heap()};
    for (int i = 0; i < 2500; i++) {
        text_format(
            &objects,
            "{'usage': 1, 'components': {'Route': {}}, 'children': [{'position': [0, %d, 0],"
            " 'components': {'Count': {'value': %d}, 'Waypoint': {}}},"
            " {'components': {'Count': {'value': %d}, 'Look': {}, 'Waypoint': {}}}]},",
            i % 7 - 3, i, i + 1);
    }
    write_json("scene.json", format("{'objects': [%s]}", text_string(&objects)));
    run_ok(
        "P='%s'; for j in 1 4; do bake scene.json -j$j -o $j.bin"
        " --plugin \"$P/probe.so\" --plugin \"$P/route.so\" --plugin \"$P/tag.so\" || exit; done;"
        " cmp 1.bin 4.bin && cmp 1.report.json 4.report.json",
        build_path("plugins"));
}
END_TEST

static const struct {
    const char *kind, *message;
} faults[] = {
    {"foreign", "the baker FaultBaker adds Odd to an entity that is not its own [plugin-misuse]"},
    {"size", "takes Seen to have 64 bytes, but it has 16 [plugin-misuse]"},
    {"layout", "was built for another layout of Seen [plugin-misuse]"},
    {"type", "did you mean \"Seen\""},
    {"nan", "the field x of Seen cannot hold [plugin-misuse]"},
    {"flags", "unknown flags 64"},
    {"create", "creates entities in a parallel visit"},
    {"nest", "starts a visit inside a visit"},
    {"transform", "[transform-conflict]"},
};

START_TEST(a_broken_rule_fails_the_bake) {
    Result result =
        try_with("probe", format("{'name': 'Other'}, {'components': {'Fault': {'kind': '%s'}}}",
                                 faults[_i].kind));
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, faults[_i].message);
    ck_assert(!file_exists("scene.bin"));
}
END_TEST

static const struct {
    const char *source, *message;
} unfit[] = {
    {"void bake_later(void); static void set_up(bake_plugin *p) { bake_later(); }\n"
     "#undef BAKE_PLUGIN_VERSION\n#define BAKE_PLUGIN_VERSION 2\nBAKE_PLUGIN(set_up);",
     "built for version 2 of the interface, and this bake has version 1 [bad-plugin]"},
    {"void absent(void); static void set_up(bake_plugin *p) { absent(); } BAKE_PLUGIN(set_up);",
     "undefined symbol: absent"},
    {"int unrelated;", "not a plugin"},
    {"static void set_up(bake_plugin *p) { bake_plugin_add_baker(p, &(bake_baker_definition){0}); }"
     "BAKE_PLUGIN(set_up);",
     "not complete"},
    {"static void set_up(bake_plugin *p) { bake_plugin_add_types(p, \"{\\\"A\\\": }\"); } BAKE_PLUGIN(set_up);",
     "<types of p.so>:1:7: error"},
};

START_TEST(an_unfit_plugin_is_refused) {
    write_file("p.c", format("#include <bake/plugin.h>\n%s\n", unfit[_i].source));
    write_json("scene.json", "{'objects': [{'usage': 1}]}");
    run_ok("cc -shared -fPIC -I$PROJECT/include p.c -o p.so");
    Result result = run("bake scene.json --plugin p.so");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, unfit[_i].message);
}
END_TEST

START_TEST(a_plugin_is_loaded_once_and_must_exist) {
    write_json("scene.json", "{'objects': [{'usage': 1}]}");
    run_ok("ln -s '%s' a.so && bake scene.json --plugin a.so --plugin ./a.so",
           build_path("plugins/tag.so"));
    ck_assert_int_eq(run("bake scene.json --plugin absent.so").status, 3);
    assert_contains(run("bake scene.json --plugin scene.json").err, "[bad-plugin]");
}
END_TEST

START_TEST(a_plugin_may_be_cpp) {
    write_file(
        "p.cpp",
        "#include <bake/plugin.h>\n"
        "static void set_up(bake_plugin *p) { bake_plugin_add_types(p, R\"({\"T\": {\"usage\": 0}})\"); }\n"
        "BAKE_PLUGIN(set_up);\n");
    write_json("scene.json", "{'objects': [{'components': {'T': {}}}]}");
    run_ok(
        "c++ -Wall -Wextra -Wpedantic -Werror -fvisibility=hidden -shared -fPIC -I$PROJECT/include p.cpp -o p.so"
        " && bake scene.json --strict --plugin p.so");
}
END_TEST

SUITE(plugins) {
    tcase_add_test(tests, the_tagging_example_tags);
    tcase_add_test(tests, the_route_example_lists_and_drops_waypoints);
    tcase_add_test(tests, a_baker_reads_objects_and_files);
    tcase_add_test(tests, a_bakers_reports_are_located);
    tcase_add_test(tests, a_misspelt_field_gets_the_name_that_the_baker_asked_for);
    tcase_add_test(tests, a_baker_finds_its_own_prefab_and_no_other);
    tcase_add_test(tests, padding_never_reaches_the_blob);
    tcase_add_test(tests, a_system_sets_removes_and_destroys);
    tcase_add_test(tests, created_entities_reach_later_systems_and_not_the_blob);
    tcase_add_test(tests, threads_change_nothing);
    tcase_add_loop_test(tests, a_broken_rule_fails_the_bake, 0, COUNT_OF(faults));
    tcase_add_loop_test(tests, an_unfit_plugin_is_refused, 0, COUNT_OF(unfit));
    tcase_add_test(tests, a_plugin_is_loaded_once_and_must_exist);
    tcase_add_test(tests, a_plugin_may_be_cpp);
}
