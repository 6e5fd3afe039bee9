// Finding and reading bake.json, its patterns, and editions.
#include "bake/bake.h"
#include "project/pattern.h"
#include "support/examples.h"

#define PROJECT "{'format': 'bake-project', "
#define HEALTH "'types': {'Health': {'usage': [], 'fields': {'max': {'type': 'u8', 'default': 9}}}}"
#define HERO "'objects': [{'name': 'Hero', 'components': {'Health': {}}}]"

static const Example project_examples[] = {
    {"the project's definitions apply", "{" HERO "}", .files = {{"bake.json", PROJECT HEALTH "}"}},
     .facts = {{"Hero", "Health/max", "9"}}},
    {"another program's bake.json is not a project", "{" HERO "}",
     .files = {{"bake.json", "{'id': 'flecs', " HEALTH "}"}},
     .diagnostics = "no-baker in Hero; empty-scene"},
    {"a project that lacks its format", "{" HEALTH ", " HERO "}",
     .files = {{"bake.json", "{'edition': 2}"}}, .diagnostics = "no-project"},
    {"an empty project file", "{" HEALTH ", " HERO "}", .files = {{"bake.json", ""}},
     .diagnostics = "no-project"},
    {"a misspelt key", "{" HEALTH ", " HERO "}",
     .files = {{"bake.json", PROJECT "'asets': 'art'}"}}, .diagnostics = "unknown-key",
     .says = "did you mean 'assets'?"},
    {"a project names no plugin", "{" HEALTH ", " HERO "}",
     .files = {{"bake.json", PROJECT "'plugins': ['a.so']}"}}, .diagnostics = "unknown-key"},
    {"a later edition in the project", "{" HERO "}",
     .files = {{"bake.json", PROJECT "'edition': 3}"}}, .diagnostics = "newer-version"},
    {"a later edition in the scene", "{'edition': 3}", .diagnostics = "newer-version"},
    {"edition 1 has no MeshCollider",
     "{'objects': [{'usage': 1, 'components': {'MeshCollider': {}}}]}",
     .diagnostics = "no-baker in Object"},
    {"a scene's own types win over the new names",
     "{'edition': 2, 'types': {'key': {'fields': {'code': 'u8'}}, 'asset': {'fields': {'n': 'u8'}},"
     " 'MeshCollider': {'usage': [], 'fields': {'a': 'key', 'b': 'asset'}}},"
     " 'objects': [{'name': 'A', 'components': {'MeshCollider': {'a': {'code': 4}}}}]}",
     .facts = {{"A", "MeshCollider", "{'a':{'code':4},'b':{'n':0}}"}}},
};
EXAMPLES_TEST(project_examples)

static const char *edition_of(const char *arguments) {
    run_ok("bake %s -o out.bin", arguments);
    size_t size = 0;
    const char *data = read_file("out.bin", &size);
    bake_blob blob;
    ck_assert_int_eq(bake_blob_open(&blob, data, size, NULL), BAKE_BLOB_OK);
    return format("%u %s", bake_blob_edition(&blob),
                  json_text(parse_json(read_file("out.report.json", NULL)), "edition"));
}

START_TEST(the_edition_is_the_options_else_the_scenes_else_the_projects) {
    write_json("plain.json", "{'objects': [{'usage': 1}]}");
    write_json("first.json", "{'edition': 1, 'objects': [{'usage': 1}]}");
    ck_assert_str_eq(edition_of("plain.json"), "1 absent");
    write_json("bake.json", PROJECT "'edition': 2}");
    ck_assert_str_eq(edition_of("plain.json"), "2 2");
    ck_assert_str_eq(edition_of("first.json"), "1 absent");
    ck_assert_str_eq(edition_of("first.json --edition 2"), "2 2");
    ck_assert_str_eq(edition_of("plain.json --edition 1"), "1 absent");
    ck_assert_str_eq(edition_of("plain.json --no-project"), "1 absent");
    ck_assert_int_eq(run("bake plain.json --edition 3").status, 2);
}
END_TEST

START_TEST(the_nearest_project_applies_up_to_the_top_of_a_repository) {
    write_json("bake.json", PROJECT "'edition': 2}");
    write_json("other/bake.json", PROJECT "'edition': 1}");
    write_json("game/levels/a.json", "{'objects': [{'usage': 1}]}");
    ck_assert_str_eq(edition_of("game/levels/a.json --depfile out.d"), "2 2");
    assert_contains(read_file("out.d", NULL), " bake.json");
    assert_contains(run_ok("cd game/levels && bake a.json && cat a.report.json").out,
                    "\"edition\": 2");
    ck_assert_str_eq(edition_of("game/levels/a.json --project other"), "1 absent");
    run_ok("mkdir game/.git");
    ck_assert_str_eq(edition_of("game/levels/a.json"), "1 absent");
    ck_assert_str_eq(edition_of("game/levels/a.json --project ."), "2 2");
}
END_TEST

START_TEST(a_project_that_does_not_parse_stops_the_bake) {
    write_json("a.json", "{'objects': [{'usage': 1}]}");
    write_json("bake.json", PROJECT "\n'edition': 2\n'assets': 'art'}");
    Result result = run("bake a.json");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "bake.json:3:1: error");
    ck_assert(!file_exists("a.bin"));
    write_json("bake.json", PROJECT "'edition': 2}");
    ck_assert_int_eq(run("bake a.json -o bake.json").status, 2);
}
END_TEST

START_TEST(check_takes_the_projects_scenes_and_baseline) {
    write_json("bake.json", PROJECT "'scenes': ['levels/**/*.json', 'gone/*.glb'], 'baseline': "
                                    "'known.json', 'include': 'levels/types.json'}");
    write_json("levels/types.json", "{" HEALTH "}");
    write_json("levels/a.json", "{" HERO "}");
    write_json("levels/deep/b.json", "{'objects': [{'usage': 1, 'components': {'Odd': {}}}]}");
    write_json("drafts/c.json", "{'objects': 1}");
    Result result = run("cd drafts && bake check --strict");
    assert_contains(result.out, "2 scenes checked, 1 failed");
    assert_contains(result.err, "[unmatched-pattern]");
    run_ok("bake check --write-baseline known.json && cd levels && bake check --strict");
    ck_assert_int_eq(run("bake check --strict levels").status, 1);
    ck_assert_int_eq(run("bake check --no-project").status, 2);
}
END_TEST

static const struct {
    const char *pattern, *path;
    bool matches;
} patterns[] = {
    {"*.json", "a.json", true},
    {"*.json", "b/a.json", false},
    {"*.json", "a.json5", false},
    {"a/**/*.json", "a/b.json", true},
    {"a/**/*.json", "a/b/c/d.json", true},
    {"a/**/*.json", "b/a/d.json", false},
    {"**/x/*/y", "x/x/q/y", true},
    {"a/**", "a/b/c", true},
    {"?.glb", "\xC3\xA9.glb", true},
    {"?.glb", "ab.glb", false},
    {"*a*b", "aXbaYb", true},
    {"[a].json", "[a].json", true},
};

START_TEST(a_pattern_matches_by_names) {
    ck_assert_int_eq(pattern_matches(patterns[_i].pattern, patterns[_i].path),
                     patterns[_i].matches);
}
END_TEST

// Each command's output differs between the two, so each must have read the project.
static const struct {
    const char *command, *with_options, *without;
} commands[] = {
    {"explain town/levels/harbour.json Sun", "--target server", ""},
    {"header town/levels/harbour.json", "", "--edition 1"},
    {"header town/levels/harbour.json", "", "--no-project --edition 2"},
    {"view town/levels/harbour.json -o -", "--target low", ""},
    {"simulate town/levels/harbour.json --ticks 2 --dump -", "--target server", ""},
    {"diff /dev/null town/levels/harbour.json", "--target server", ""},
};

START_TEST(a_command_honours_the_project_and_its_options) {
    run_ok("cp -R $PROJECT/testdata/town .");
    Result with = run("bake %s %s", commands[_i].command, commands[_i].with_options);
    Result without = run("bake %s %s", commands[_i].command, commands[_i].without);
    ck_assert_msg(!strstr(with.err, "error") && !strstr(without.err, "error"), "%.900s", with.err);
    ck_assert(*with.out && *without.out && strcmp(with.out, without.out) != 0);
}
END_TEST

START_TEST(the_library_takes_a_target_and_an_edition) {
    const char *scene = project_path("testdata/town/levels/harbour.json");
    run_ok("bake '%s' --target low --edition 1 -o program.bin", scene);
    bake_options options = {.size = sizeof options, .target = "low", .edition = 1};
    const bake_result *result = bake_file(scene, &options);
    write_bytes("library.bin", result->blob, result->blob_size);
    ck_assert(files_equal("program.bin", "library.bin"));
    bake_result_free(result);

    options.no_project = true;
    result = bake_file(scene, &options);
    assert_contains(result->messages, "[unknown-");
    bake_result_free(result);
    options.edition = 3;
    result = bake_file(scene, &options);
    ck_assert_int_eq(result->status, BAKE_BAD_OPTIONS);
    bake_result_free(result);
    // A program of release 1.0 has none of those fields.
    options.size = offsetof(bake_options, target);
    result = bake_file(scene, &options);
    ck_assert_int_eq(result->status, BAKE_OK);
    bake_result_free(result);
}
END_TEST

SUITE(project_file) {
    add_examples(tests, project_examples);
    tcase_add_test(tests, the_edition_is_the_options_else_the_scenes_else_the_projects);
    tcase_add_test(tests, the_nearest_project_applies_up_to_the_top_of_a_repository);
    tcase_add_test(tests, a_project_that_does_not_parse_stops_the_bake);
    tcase_add_test(tests, check_takes_the_projects_scenes_and_baseline);
    tcase_add_loop_test(tests, a_pattern_matches_by_names, 0, COUNT_OF(patterns));
    tcase_add_loop_test(tests, a_command_honours_the_project_and_its_options, 0,
                        COUNT_OF(commands));
    tcase_add_test(tests, the_library_takes_a_target_and_an_edition);
}
