// bake-expressions(7), held to what the program does.
#include "support/examples.h"

#define PAGE "man/bake-expressions.7.md"

// A level that every rule passes, before its last objects.
static const char level[] =
    "{'include': ['rule.json', 'game.lua'],"
    " 'types': {'PlayerStart': {'usage': 1}, 'Spawner': {'usage': 1}, 'Checkpoint': {'usage': 1},"
    "  'Key': {'usage': 1, 'fields': {'code': 'u16'}},"
    "  'Door': {'usage': 1, 'fields': {'locked': 'bool', 'key': 'entity'}}},"
    " 'objects': ["
    "  {'name': 'Floor', 'components': {'BoxCollider': {'center': [0, -1, 0], 'size': [99, 2, 99]}}},"
    "  {'name': 'Start', 'components': {'PlayerStart': {}}},"
    "  {'name': 'Nest', 'position': [11, 0, 0], 'components': {'Spawner': {}}},"
    "  {'name': 'CP_1', 'components': {'Checkpoint': {}, 'MeshRenderer': {'mesh': 'flag'}}},"
    "  {'name': 'Gold', 'components': {'Key': {'code': 1}, 'MeshRenderer': {'mesh': 'key'}}},"
    "  {'name': 'Arch', 'components': {'Door': {}}},"
    "  {'name': 'Gate', 'components': {'Door': {'locked': true, 'key': 'Gold'}}},"
    "  {'name': 'Lamps', 'components': {'Light': [{}, {}, {}, {}]}}, %s]}";

// In the order of the page.
static const struct {
    const char *breaks, *finding, *message;
} recipes[] = {
    {"{'name': 'X', 'components': {'PlayerStart': {}}}", "rule/one-start in X",
     "A level has one start (found 2, expected 1)"},
    {"{'name': 'X', 'components': {'Door': {'locked': true, 'key': 'Floor'}}}",
     "rule/door-key in X", "X has no key"},
    {"{'name': 'X', 'components': {'Key': {'code': 1}}}", "rule/key-codes in X",
     "Two keys share a code (the first is Gold)"},
    {"{'name': 'X', 'position': [20, -1, 0], 'components': {'Spawner': {}}}",
     "rule/clear-spawn in X", "It is inside Floor"},
    {"{'name': 'X', 'position': [0, 2, 0], 'components': {'PlayerStart': {}}}",
     "rule/on-ground in X", "The start is in the air"},
    {"{'name': 'X', 'position': [0, -51, 0], 'usage': 1}", "rule/kill-plane in X",
     "It is below the kill plane"},
    {"{'name': 'X', 'components': {'MeshRenderer': {'mesh': 'flag'}}}", "rule/duplicate in X",
     "The same mesh is here twice (the first is CP_1)"},
    {"{'name': 'X', 'scale': [1, -2, 1.5], 'components': {'SphereCollider': {}}}",
     "rule/collider-scale in X", "A collider has the scale (1, -2, 1.5)"},
    {"{'name': 'CP_2 (1)', 'components': {'Checkpoint': {}}}", "rule/naming in CP_2 (1)",
     "Call a checkpoint CP_ and a number"},
    {"{'name': 'X', 'position': [3, 4, 0], 'components': {'Light': {}}}",
     "rule/light-density in Lamps; rule/light-density in Lamps/+Light; rule/light-density in "
     "Lamps/+Light#2; rule/light-density in Lamps/+Light#3; rule/light-density in X",
     "More than four lights are within 5 m"},
    {"{'name': 'X', 'position': [0, 0, 9], 'components': {'Spawner': {}}}", "rule/safe-start in X",
     "A spawner is within 10 m of the start"},
};

// Null if the page has fewer.
static const char *block_of_page(const char *language, size_t index) {
    const char *page = read_file(project_path(PAGE), NULL);
    const char *block = next_block(&page, language);
    for (size_t i = 0; block && i < index; i++) {
        block = next_block(&page, language);
    }
    return block;
}

START_TEST(a_recipe_passes_a_sound_level_and_finds_its_fault) {
    write_file("game.lua", block_of_page("lua", 0));
    write_file("rule.json", format("{\"checks\": {\"rules\": [%s]}}", block_of_page("json", _i)));
    ck_assert_str_eq(diagnostics_of(bake_json(format(level, ""), (JobOptions){0})), "");
    Job *job = bake_json(format(level, recipes[_i].breaks), (JobOptions){0});
    ck_assert_str_eq(diagnostics_of(job), recipes[_i].finding);
    ck_assert_str_eq(job->diags.list.items[0].message, recipes[_i].message);
}
END_TEST

static void write_definitions(void) {
    ck_assert_ptr_null(block_of_page("json", COUNT_OF(recipes) + 1)); // no recipe is untested
    write_file("lua.json", block_of_page("json", COUNT_OF(recipes)));
    write_file("route.lua", block_of_page("lua", 1));
    run_ok(VALIDATE("scene") "lua.json");
}

START_TEST(the_example_gives_the_values_of_the_two_plugins) {
    write_definitions();
    write_json(
        "scene.json",
        "{'prefabs': {'Mine': {'export': true, 'position': [0, -3, 0]}}, 'objects': ["
        " {'name': 'R', 'position': [10.1, 0, 0], 'euler': [10, 33, 0], 'scale': 1.7,"
        "  'components': {'Route': {'speed': 3}}, 'children': ["
        "  {'name': 'W', 'position': [0.3, -2, 1], 'components': {'Waypoint': {}},"
        "   'children': [{'name': 'Flag', 'usage': 1}]},"
        "  {'name': 'Wreck', 'position': [0, -4, 0], 'usage': 1},"
        "  {'name': 'W', 'position': [0, 0, 4], 'components': {'Waypoint': {}}}]},"
        " {'name': 'Slow', 'components': {'Route': {}}, 'children': ["
        "  {'components': {'Waypoint': {}}}, {'position': [1, 2, 3], 'components': {'Waypoint': {}}}]},"
        " {'name': 'Mast', 'position': [0, 9, 0], 'usage': 2}]}");
    run_ok("bake scene.json -o lua.bin --with lua.json && bake scene.json -o c.bin"
           " --plugin '%s' --plugin '%s'",
           build_path("plugins/route.so"), build_path("plugins/tag.so"));
    const char *dump = run_ok("bake inspect lua.bin --format json").out;
    ck_assert_str_eq(dump, run_ok("bake inspect c.bin --format json").out);
    const cJSON *entities = json_at(parse_json(dump), "entities");
    ck_assert_str_eq(json_text(find_by_path(entities, "Slow"), "components/Route"),
                     "{'points':[[0,0,0],[1,2,3]],'speed':1}");
    ck_assert_str_eq(json_text(find_by_path(entities, "R/Wreck"), "components/Underwater"), "{}");
}
END_TEST

START_TEST(the_example_squares_a_range_except_for_the_server) {
    write_definitions();
    write_json("scene.json", "{'include': 'lua.json', 'targets': {'server': {}}, 'objects':"
                             " [{'usage': 0, 'components': {'Sensor': {'range': 1.5}}}]}");
    assert_contains(
        run_ok("bake scene.json --strict --depfile a.d && bake inspect scene.bin --format json")
            .out,
        "\"rangeSquared\": 2.25");
    assert_contains(read_file("a.d", NULL), "route.lua");
    assert_lacks(run_ok("bake scene.json --strict --target server -o server.bin && "
                        "bake inspect server.bin --format json")
                     .out,
                 "Sensor");
}
END_TEST

SUITE(cookbook) {
    tcase_add_loop_test(tests, a_recipe_passes_a_sound_level_and_finds_its_fault, 0,
                        COUNT_OF(recipes));
    tcase_add_test(tests, the_example_gives_the_values_of_the_two_plugins);
    tcase_add_test(tests, the_example_squares_a_range_except_for_the_server);
}
