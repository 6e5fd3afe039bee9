// What `bake view --rev` and `--against` put in the page, and the bytes that components own.
#include <string.h>

#include "browser/page.h"

#define LAMP "'components': {'Light': {}}"

static void write_versions(void) {
    write_json(
        "old.json",
        "{'objects': [{'name': 'Dock', 'children': ["
        "  {'name': 'Shed', 'position': [5, 0, 0], 'children': [{'name': 'Lamp', 'position': [0, 2, 0], " LAMP
        "}]},"
        "  {'name': 'Mast', 'position': [1, 0, 0], 'children': [{'name': 'Top', 'position': [0, 9, 0], " LAMP
        "}]},"
        "  {'name': 'Buoy', " LAMP "}]}]}");
    write_json(
        "new.json",
        "{'objects': [{'name': 'Dock', 'children': ["
        "  {'name': 'Mast', 'position': [3, 0, 0], 'children': [{'name': 'Top', 'position': [0, 9, 0], " LAMP
        "}]},"
        "  {'name': 'Buoy', 'components': {'Light': {'range': 3}}},"
        "  {'name': '</script>', 'usage': 'Dynamic'}]}]}");
}

static cJSON *changes_of(const char *arguments) {
    run_ok("bake view %s -o page.html", arguments);
    return json_at(page_data(), "changes");
}

START_TEST(each_change_leads_to_its_objects_and_their_old_places) {
    static const char *const arguments[] = {"--against old.json", "--against old.report.json",
                                            "--rev HEAD", "--rev HEAD..next"};
    write_versions();
    run_ok("bake old.json && cp old.json level.json && git init -q -b main && " COMMIT
           " && git checkout -qb next && cp new.json level.json && " COMMIT
           " && git checkout -q main");
    if (_i < 3) {
        run_ok("cp new.json level.json");
    }
    cJSON *changes = changes_of(format("level.json %s", arguments[_i]));
    ck_assert_str_eq(json_text(changes, "against"), format("'%s'", strchr(arguments[_i], ' ') + 1));
    assert_contains(json_text(changes, "summary"), "4 changes; entities 3 (unchanged)");
    ck_assert_str_eq(
        json_text(changes, "removed"),
        "[['Dock/Shed',0,5,0,0,1,0,0,0,1,0,0,0,1],['Dock/Shed/Lamp',0,5,2,0,1,0,0,0,1,0,0,0,1]]");
    ck_assert_str_eq(json_text(changes, "moves"),
                     "[[1,1,0,0,1,0,0,0,1,0,0,0,1],[2,1,9,0,1,0,0,0,1,0,0,0,1]]");
    const char *causes = json_text(changes, "causes");
    assert_contains(causes, "[['removed',[0]],['removed',[1]]]");
    assert_contains(causes, "[['moved',[1]],['moved',[2]]]");
    assert_contains(causes, "'Dock/Buoy: Light.range 0 -> 3',[],[['changed',[3]]]");
    assert_contains(causes, "[['added',[4]]]");
}
END_TEST

START_TEST(a_revision_may_lack_the_scene_or_differ_only_in_a_model) {
    write_versions();
    write_json(
        "level.json",
        "{'edition': 2, 'objects': [{'components': {'MeshRenderer': {'mesh': 'hut.obj'}}}]}");
    run_ok("echo 1 >hut.obj && git init -q -b main && " COMMIT " && cp new.json added.json");
    ck_assert_str_eq(json_text(changes_of("level.json --rev HEAD"), "summary"), "'No differences'");
    assert_contains(json_text(changes_of("added.json --rev HEAD"), "causes"),
                    "[['added',[0]],['added',[1,2,3,4]]]");
    run_ok("echo 2 >hut.obj");
    ck_assert_str_eq(json_text(changes_of("level.json --rev HEAD"), "causes/0/0"),
                     "'hut.obj changed (not baked)'");
}
END_TEST

START_TEST(no_page_is_written_without_its_comparison) {
    static const struct {
        const char *arguments, *says;
        int status;
    } cases[] = {{"--against absent.json -o page.html", "absent.json", 3},
                 {"--against broken.json -o page.html", "broken.json:2:", 3},
                 {"--rev nothing -o page.html", "nothing", 3},
                 {"--rev HEAD --against old.json -o page.html", "cannot go with", 2},
                 {"--against old.json -o old.json", "is an input", 2},
                 {"--rev HEAD..HEAD -o new.json", "is an input", 2}};
    write_versions();
    run_ok("echo '{' >broken.json && git init -q -b main && " COMMIT);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Result result = run("bake view new.json %s", cases[i].arguments);
        ck_assert_int_eq(result.status, cases[i].status);
        assert_contains(result.err, cases[i].says);
        ck_assert_str_eq(run_ok("git status --short").out, "");
    }
}
END_TEST

START_TEST(a_component_counts_with_its_lists_and_strings) {
    const char *route =
        "{'components': {'Route': {'name': 'north', 'legs': [{'at': [1, 2, 3], 'by': ['sea', 'north']}]}}}";
    write_json("a.json",
               format("{'types': {'Leg': {'fields': {'at': 'f32[]', 'by': 'string[]'}},"
                      "  'Route': {'usage': [], 'fields': {'name': 'string', 'legs': 'Leg[]'}}},"
                      " 'objects': [%s, %s]}",
                      route, route));
    const char *described =
        run_ok("bake -q a.json && bake inspect a.bin && bake view a.json -o page.html").out;
    assert_contains(described, "(strings 20 B, lists 144 B)");
    assert_contains(described, "archetype 1: 2 entities, 196 B");
    assert_contains(described, "16 B each  196 B, of which lists and strings 164 B");
    cJSON *data = page_data();
    assert_contains(json_text(data, "types"), "['Route',16,164]");
    ck_assert_str_eq(json_text(data, "census/0/2"), "196");
}
END_TEST

SUITE(view_changes) {
    tcase_add_loop_test(tests, each_change_leads_to_its_objects_and_their_old_places, 0, 4);
    tcase_add_test(tests, a_revision_may_lack_the_scene_or_differ_only_in_a_model);
    tcase_add_test(tests, no_page_is_written_without_its_comparison);
    tcase_add_test(tests, a_component_counts_with_its_lists_and_strings);
}
