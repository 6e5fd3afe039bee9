// Plugins, through the real program: the two examples, and probe.c and facts.c in tests/programs.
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

START_TEST(a_system_reads_usage_outcome_section_and_path) {
    // The path, usage, outcome and section of each entity.
    static const char *const expected[][4] = {
        {"Ship", "2", "root", "0"},
        {"Ship/Mast", "1", "child", "0"},
        {"Ship/Mast#2", "5", "immobile", "0"},
        {"Ship/Hull", "0", "child", "0"},
        {"Ship/Hull/Lamp", "1", "child", "0"},
        {"Ship/Own", "16", "manual", "0"},
        {"Isle", "0", "stripped", "7"},
        {"Isle/a\\/b", "1", "immobile", "7"},
        {"Isle/Data", "0", "no-transform", "7"},
        {"Box", "1", "immobile", "0"},
        {"Box/+BoxCollider", "1", "immobile", "0"},
        {"Guide", "0", "baking-only", "0"},
        {"Gone", "2", "stripped", "3"},
        {"Gone/Too", "1", "stripped", "3"},
        {"Late", "2", "baking-only", "0"},
        {"Late/Too", "1", "baking-only", "0"},
        {"Late/Gone", "0", "baking-only", "0"},
        {"@Shot", "2", "root", "0"},
    };
    write_json(
        "scene.json",
        "{'prefabs': {'Shot': {}}, 'objects': ["
        "{'name': 'Ship', 'usage': 2, 'children': [{'name': 'Mast', 'usage': 1}, {'name': 'Mast', 'usage': 5},"
        " {'name': 'Hull', 'children': [{'name': 'Lamp', 'usage': 1}]}, {'name': 'Own', 'usage': 16}]},"
        "{'name': 'Isle', 'section': 7, 'children': [{'name': 'a/b', 'usage': 1}, {'name': 'Data', 'usage': 0}]},"
        "{'name': 'Box', 'components': {'BoxCollider': [{}, {}]}},"
        "{'name': 'Guide', 'components': {'BakingOnly': {}}},"
        "{'name': 'Gone', 'section': 3, 'usage': 2, 'components': {'Doomed': {}}, 'children': [{'name': 'Too', 'usage': 1}]},"
        "{'name': 'Late', 'usage': 2, 'components': {'Hidden': {}}, 'children': [{'name': 'Too', 'usage': 1},"
        " {'name': 'Gone', 'components': {'Doomed': {}}}]},"
        "{'name': 'A name that does not fit the buffer'},"
        "{'name': 'Gun', 'components': {'Spawner': {'shot': '@Shot'}}}],"
        " 'types': {'Spawner': {'usage': 0, 'fields': {'shot': 'entity'}}}}");
    const char *printed =
        run_ok("bake scene.json --plugin '%s'", build_path("plugins/facts.so")).out;
    report = parse_json(read_file("scene.report.json", NULL));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const char *const *row = expected[i];
        assert_contains(printed, format("\n%s %s %s %s\n", row[0], row[1], row[2], row[3]));
        ck_assert_str_eq(at(row[0], "outcome"), format("'%s'", row[2]));
    }
    assert_contains(printed, "\nA name that does no... 0 stripped 0\n");
    // BAKE_NONE is printed first, and the entity that the system created is printed last.
    static const char foreign[] = " 0 none -1\n";
    ck_assert_ptr_eq(strstr(printed, foreign), printed);
    assert_contains(printed, format("\n%s", foreign));
}
END_TEST

START_TEST(a_parallel_visit_reads_the_same_facts) {
    enum { SHIPS = 3000 };
    Text objects = {.heap = test_heap()};
    for (int i = 0; i < SHIPS; i++) {
        text_format(
            &objects,
            "{'name': 'S%d', 'section': %d, 'usage': %d, 'children': [{'name': 'C', 'usage': 1}]},",
            i, i % 5, i % 2 + 1);
    }
    write_json("scene.json", format("{'objects': [%s]}", text_string(&objects)));
    run_ok("bake scene.json -j4 --plugin '%s'", build_path("plugins/facts.so"));
    report = parse_json(read_file("scene.report.json", NULL));
    const cJSON *object = json_at(report, "objects/0");
    for (int i = 0; i < SHIPS; i++, object = object->next->next) {
        ck_assert_str_eq(json_text(object, "components/Facts/text"),
                         format("'S%d %s %d'", i, i % 2 ? "2 root" : "1 immobile", i % 5));
        ck_assert_str_eq(json_text(object->next, "components/Facts/text"),
                         format("'S%d/C 1 %s %d'", i, i % 2 ? "child" : "immobile", i % 5));
    }
}
END_TEST

static void compile_plugin(const char *source) {
    write_file("p.c", format("#include <bake/plugin.h>\n%s\n", source));
    run_ok("cc -shared -fPIC -I$PROJECT/include p.c -o p.so");
}

// Where a system runs, and what it reads of entity 0: its path, usage, section and outcome.
static const struct {
    const char *placement, *facts;
    bool too_early;
} placements[] = {
    {".group = BAKE_GROUP_PRE", "read  0 -1 0", true},
    {".group = BAKE_GROUP_TRANSFORM, .before = (const char *[]){\"ResolveUsage\", NULL}",
     "read Ship 2 4 0", true},
    {".group = BAKE_GROUP_TRANSFORM, .after = (const char *[]){\"ResolveUsage\", NULL},"
     " .before = (const char *[]){\"CollapseToWorld\", NULL}",
     "read Ship 2 4 6", false},
    {".group = BAKE_GROUP_POST", "read Ship 2 4 6", false},
};

START_TEST(an_outcome_may_be_read_only_once_it_is_decided) {
    compile_plugin(format(
        "static void read(bake_system *s, void *user) {\n"
        "    char path[8];\n"
        "    bake_system_path(s, 0, path, sizeof path);\n"
        "    bake_system_report(s, BAKE_WARNING, BAKE_NONE, \"read %%s %%u %%d %%d\", path,\n"
        "        bake_system_usage(s, 0), (int)bake_system_section(s, 0), bake_system_outcome(s, 0));\n"
        "}\n"
        "static void set_up(bake_plugin *p) {\n"
        "    bake_plugin_add_system(p, &(bake_system_definition){.name = \"S\", .run = read, %s});\n"
        "}\n"
        "BAKE_PLUGIN(set_up);",
        placements[_i].placement));
    write_json("scene.json", "{'objects': [{'name': 'Ship', 'section': 4, 'usage': 2}]}");
    Result result = run("bake scene.json --plugin p.so");
    const char *misuse = strstr(
        result.err,
        "the system S asks for an outcome before ResolveUsage has decided it [plugin-misuse]");
    assert_contains(result.err, placements[_i].facts);
    ck_assert_int_eq(misuse != NULL, placements[_i].too_early);
    ck_assert_int_eq(result.status, placements[_i].too_early);
    ck_assert_int_eq(file_exists("scene.bin"), !placements[_i].too_early);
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
     "#undef BAKE_PLUGIN_VERSION\n#define BAKE_PLUGIN_VERSION 3\nBAKE_PLUGIN(set_up);",
     "built for version 3 of the interface, and this bake has versions 1 to 2 [bad-plugin]"},
    {"static void set_up(bake_plugin *p) {} const bake_plugin_entry bake_plugin_main = {0, set_up};",
     "built for version 0 of the interface"},
    {"BAKE_PLUGIN(NULL);", "not a plugin"},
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
    compile_plugin(unfit[_i].source);
    write_json("scene.json", "{'objects': [{'usage': 1}]}");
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
    tcase_add_test(tests, a_system_reads_usage_outcome_section_and_path);
    tcase_add_test(tests, a_parallel_visit_reads_the_same_facts);
    tcase_add_loop_test(tests, an_outcome_may_be_read_only_once_it_is_decided, 0,
                        COUNT_OF(placements));
    tcase_add_loop_test(tests, a_broken_rule_fails_the_bake, 0, COUNT_OF(faults));
    tcase_add_loop_test(tests, an_unfit_plugin_is_refused, 0, COUNT_OF(unfit));
    tcase_add_test(tests, a_plugin_is_loaded_once_and_must_exist);
    tcase_add_test(tests, a_plugin_may_be_cpp);
}
