// `bake init`, and the example project.
#include "support/support.h"

static const char *project_key(const char *key) {
    return json_text(parse_json(read_file("bake.json", NULL)), key);
}

START_TEST(an_empty_folder_gets_a_level_that_passes) {
    assert_contains(run_ok("bake init").out, "bake simulate levels/first.json");
    ck_assert_str_eq(project_key("edition"), "2");
    ck_assert_str_eq(run_ok("bake check --strict").out, "1 scene checked, 0 failed\n");
    run_ok("bake simulate --strict levels/first.json && " VALIDATE("project") "bake.json");
    run_ok("bake init new/game && cd new/game && bake check --strict");
}
END_TEST

START_TEST(it_replaces_no_file) {
    write_file("bake.json", "mine");
    ck_assert_int_eq(run("bake init").status, 2);
    ck_assert_str_eq(read_file("bake.json", NULL), "mine");
    write_file("game/levels/first.json", "[]");
    ck_assert_int_eq(run("bake init game").status, 2);
    ck_assert(!file_exists("game/bake.json"));
}
END_TEST

START_TEST(it_finds_scenes_assets_definitions_and_a_baseline) {
    run_ok("cp -R $PROJECT/testdata/town/. . && rm bake.json game/low.json && mv art models");
    write_json("levels/parts/shed.json", "{'objects': [{'usage': 1}]}");
    write_json("levels/yard.json",
               "{'prefabs': {'S': {'file': 'parts/shed.json'}}, 'objects': [{'prefab': 'S'}]}");
    write_json("shots.json", "{'prefabs': {'Shot': {'usage': 2, 'export': true}}}");
    write_json("known.json", "{'format': 'bake-baseline', 'version': 1, 'findings': []}");
    write_json("package.json", "{'name': 'not a scene'}");
    assert_contains(run_ok("bake init").out, "with 3 scenes");
    ck_assert_str_eq(
        project_key(""),
        "{'format':'bake-project','edition':2,'scenes':['levels/*.json','shots.json'],'assets':"
        "'models','include':['game/prefabs.json','game/types.json'],'baseline':'known.json'}");
    assert_contains(run_ok("bake check").out, "3 scenes checked, 0 failed");
}
END_TEST

START_TEST(the_example_project_passes_and_fits_the_schemas) {
    run_ok(
        "cp -R $PROJECT/testdata/town/. . && bake check --strict && "
        "for target in server low trailer; do bake levels/harbour.json --strict --target $target "
        "-o $target.bin && bake simulate $target.bin --strict || exit; done");
    write_block("manual.json", "man/bake-project.5.md", "json");
    run_ok(VALIDATE("project") "bake.json manual.json");
    run_ok(VALIDATE("scene") "levels/* game/*.json");
    run_ok(VALIDATE("report") "*.report.json");
    write_json("typo.json", "{'format': 'bake-project', 'targets': {'a': {'withuot': []}}}");
    assert_contains(run(VALIDATE("project") "typo.json").err, "withuot");
    run_ok("mkdir made && $PYTHON $PROJECT/tests/project/town_art.py made && diff -r made art");
}
END_TEST

SUITE(init) {
    tcase_add_test(tests, an_empty_folder_gets_a_level_that_passes);
    tcase_add_test(tests, it_replaces_no_file);
    tcase_add_test(tests, it_finds_scenes_assets_definitions_and_a_baseline);
    tcase_add_test(tests, the_example_project_passes_and_fits_the_schemas);
}
