// Targets.
#include "support/examples.h"

#define SERVER "'targets': {'server': {'without': 'Light', 'drop': ['Decoration']}}, "
#define AIM "'types': {'Aim': {'usage': [], 'fields': {'at': 'entity', 'key': 'key'}}}, "

static const Example target_examples[] = {
    {"what is ignored and what is dropped",
     "{" SERVER "'objects': [{'name': 'Lamp', 'components': {'Light': {}}},"
     " {'name': 'Post', 'components': {'Light': {}, 'BoxCollider': {}}},"
     " {'name': 'Tree', 'usage': 1, 'components': {'Decoration': {}}, 'children': [{'usage': 2}]},"
     " {'name': 'Tree', 'usage': 1}]}",
     .target = "server",
     .facts = {{"Lamp", "reason", "unrequested"},
               {"Post", "types", "BoxCollider LocalToWorld"},
               {"Tree", "reason", "dropped"},
               {"Tree/Object", "reason", "dropped"},
               {"Tree#2", "outcome", "immobile"}}},
    {"a component to drop by needs no baker",
     "{" SERVER "'objects': [{'name': 'Tree', 'usage': 1, 'components': {'Decoration': {}}}]}",
     .facts = {{"Tree", "types", "LocalToWorld"}}},
    {"a reference does not bring a dropped object back",
     "{" SERVER AIM "'objects': [{'name': 'Tree', 'components': {'Decoration': {}}},"
     " {'name': 'A', 'components': {'Aim': {'at': 'Tree'}}},"
     " {'name': 'B', 'components': {'Aim': {'key': 'Tree'}}}]}",
     .target = "server", .diagnostics = "dropped-reference in A; dropped-reference in B",
     .facts = {{"A", "Aim/at", "null"}, {"B", "Aim/key", "0"}}},
    {"a dropped object's faults are not the target's",
     "{'edition': 2, " SERVER "'objects': [{'usage': 1},"
     " {'components': {'Decoration': {}, 'MeshRenderer': {'mesh': 'gone.glb'}}}]}",
     .target = "server", .facts = {{"Object#2", "outcome", "stripped"}}},
    {"a target's definitions",
     "{'targets': {'low': {'include': 'low.json'}}, 'objects': [{'usage': 1}, {'usage': 1}]}",
     .files = {{"low.json", "{'checks': {'budgets': {'entities': 1}}}"}}, .target = "low",
     .diagnostics = "budget"},
    {"an unknown target", "{" SERVER "'objects': []}", .target = "sever",
     .diagnostics = "unknown-target", .says = "did you mean 'server'?"},
    {"a target defined twice", "{" SERVER "'objects': [{'usage': 1}]}",
     .files = {{"bake.json", "{" SERVER "'format': 'bake-project'}"}},
     .diagnostics = "duplicate-definition"},
    {"a misspelt key", "{'targets': {'a': {'withot': []}}, 'objects': [{'usage': 1}]}",
     .diagnostics = "unknown-key", .says = "did you mean 'without'?"},
};
EXAMPLES_TEST(target_examples)

START_TEST(check_bakes_every_target_and_tells_a_shared_finding_once) {
    write_json("low.json", "{'checks': {'budgets': {'entities': 1}}}");
    write_json("scene.json",
               "{'targets': {'server': {}, 'low': {'include': 'low.json'}},"
               " 'objects': [{'usage': 1, 'components': {'Odd': {}}}, {'usage': 1}]}");
    const cJSON *found = parse_json(run("bake check scene.json --format json").out);
    ck_assert_int_eq(cJSON_GetArraySize(json_at(found, "diagnostics")), 2);
    ck_assert_str_eq(json_text(found, "diagnostics/0/code"), "'no-baker'");
    ck_assert_str_eq(json_text(found, "diagnostics/0/target"), "absent");
    ck_assert_str_eq(json_text(found, "diagnostics/1/target"), "'low'");
    ck_assert_str_eq(json_text(found, "summary/failed"), "['scene.json']");
    run_ok("bake check scene.json --target server");
    run_ok("bake check scene.json --write-baseline known.json");
    ck_assert_str_eq(run_ok("bake check scene.json --baseline known.json --strict").err, "");
}
END_TEST

START_TEST(explain_names_the_target_when_it_is_the_cause) {
    write_json("scene.json",
               "{" SERVER "'objects': [{'name': 'Lamp', 'components': {'Light': {}}},"
               " {'name': 'Empty'}, {'name': 'Tree', 'components': {'Decoration': {}},"
               " 'children': [{'name': 'Nest', 'usage': 2}]}]}");
    const char *explain = "bake explain scene.json --target server";
    assert_contains(run_ok("%s Lamp", explain).out, "the target server ignores its Light");
    assert_contains(run_ok("%s Nest", explain).out, "Decoration");
    const cJSON *nest = parse_json(run_ok("%s Nest --format json", explain).out);
    ck_assert_str_eq(json_text(nest, "outcomeWithoutTarget"), "'root'");
    assert_lacks(run_ok("%s Empty", explain).out, "server");
}
END_TEST

SUITE(project_targets) {
    add_examples(tests, target_examples);
    tcase_add_test(tests, check_bakes_every_target_and_tells_a_shared_finding_once);
    tcase_add_test(tests, explain_names_the_target_when_it_is_the_cause);
}
