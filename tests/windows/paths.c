// The ways in which Windows spells a path. Wine's drive C: is a folder, and its Z: is the whole
// disk.
#include <stdlib.h>

#include "support/support.h"

static void write_level(const char *folder) {
    write_json(format("%s/levels/a.json", folder),
               "{'include': ['../parts/types.json'], 'objects': [{'name': 'a/b', 'usage': 1},"
               " {'name': 'Odd', 'components': {'Unknown': {}}}]}");
    write_json(format("%s/parts/types.json", folder), "{'types': {'T': {}}}");
}

// Makes `folder` in the test's own folder what a drive ("d:") or a share ("unc/server/art") shows.
static void mount(const char *folder, const char *name) {
    run_ok("cd \"$WINEPREFIX/dosdevices\" && mkdir -p unc/server && ln -sfn '%s' %s",
           scratch_path(folder), name);
}

// As the user types the folder, and as bake prints it.
static const char *const spellings[][2] = {
    {"game\\", "game/"},
    {".\\game/", "./game/"},
    {"D:\\game\\", "D:/game/"},
    {"d:/game/", "d:/game/"},
    {"D:game\\", "D:game/"},
    {"\\\\?\\D:\\game\\", "D:/game/"},
    {"\\\\server\\art\\game\\", "//server/art/game/"},
    {"\\\\?\\UNC\\server\\art\\game\\", "//server/art/game/"},
};

START_TEST(every_spelling_works_and_is_printed_with_slashes) {
    const char *typed = spellings[_i][0];
    const char *shown = spellings[_i][1];
    write_level("game");
    mount("", "d:");
    mount("", "unc/server/art");
    Result result =
        run_ok("bake '%slevels\\a.json' -o '%sa.bin' --depfile '%sa.d'", typed, typed, typed);
    assert_contains(result.out, format("%sa.bin: 1 entity", shown));
    assert_contains(result.err, format("%slevels/a.json:1:", shown));
    assert_contains(read_file("game/a.d", NULL), "game/levels/../parts/types.json");
    assert_lacks(result.err, "\\");
    run_ok("$BAKE_NATIVE -q game/levels/a.json -o b.bin && cmp b.bin game/a.bin &&"
           " cmp b.report.json game/a.report.json");
}
END_TEST

START_TEST(a_backslash_in_an_objects_path_is_still_an_escape) {
    write_level("game");
    assert_contains(run_ok("bake explain 'game\\levels\\a.json' 'a\\/b'").out,
                    "a\\/b (game/levels/a.json:1:");
    assert_contains(
        run_ok("bake -q game/levels/a.json && bake inspect 'game\\levels\\a.bin' 'a\\/b'").out,
        "LocalToWorld");
}
END_TEST

START_TEST(a_file_may_name_another_by_backslashes_or_by_its_drive) {
    write_level("game");
    mount("game", "d:");
    write_json("more.json", "{}");
    write_json("levels/b.json", "{'include': ['..\\\\more.json', 'D:\\\\parts\\\\types.json'],"
                                " 'objects': [{'usage': 1}]}");
    run_ok("bake levels/b.json --depfile b.d");
    assert_contains(read_file("b.d", NULL), " levels/../more.json");
    assert_contains(read_file("b.d", NULL), ":/parts/types.json");
}
END_TEST

START_TEST(names_may_be_long_and_in_any_script) {
    const char *step = format("Café 船 🏠 %0100d", 0);
    const char *folder = format("%s/%s/%s/%s", step, step, step, step);
    write_level(folder);
    setenv("F", folder, 1);
    run_ok(
        "cp '%s' \"$F/ø.dll\" && bake \"$F/levels/a.json\" -o \"$F/船.bin\" --plugin \"$F/ø.dll\"",
        build_path("plugins/tag.so"));
    ck_assert(file_exists(format("%s/船.report.json", folder)));
    ck_assert_str_eq(
        json_text(parse_json(run_ok("bake check . --format json").out), "diagnostics/0/file"),
        format("'%s/levels/a.json'", folder));
    run_ok("bake init \"$F/ny ø\" && test -f \"$F/ny ø/bake.json\"");
}
END_TEST

static const char *sarif_uri(const char *path) {
    return json_text(parse_json(run_ok("bake check '%s' --format sarif", path).out),
                     "runs/0/results/0/locations/0/physicalLocation/artifactLocation/uri");
}

START_TEST(sarif_has_uris_for_drives_and_shares) {
    write_level("my game");
    mount("", "d:");
    mount("", "unc/server/art");
    ck_assert_str_eq(sarif_uri("D:\\my game"), "'file:///D:/my%20game/levels/a.json'");
    ck_assert_str_eq(sarif_uri("\\\\server\\art\\my game"),
                     "'file://server/art/my%20game/levels/a.json'");
}
END_TEST

START_TEST(a_baseline_knows_a_file_by_any_spelling_and_from_another_drive) {
    write_level("d/game");
    mount("d", "d:");
    run_ok("bake check 'D:\\game' --write-baseline 'd:\\game\\near.json' &&"
           " bake check 'd:\\game\\levels' --write-baseline far.json");
    assert_contains(read_file("d/game/near.json", NULL), "\"levels/a.json\"");
    assert_contains(read_file("far.json", NULL), "\"D:/game/levels/a.json\"");
    run_ok("cd d/game && bake check levels --strict --baseline near.json &&"
           " bake check levels --strict --baseline 'Z:%s'",
           scratch_path("far.json"));
}
END_TEST

// A spelling that bake did not know for the repository's would read the disk in both revisions.
START_TEST(a_revision_has_its_files_under_any_spelling) {
    write_json("repo/a.json", "{'objects': [{'name': 'A', 'components': {'T': {}}}]}");
    write_json("repo/types.json", "{'types': {'T': {'usage': ['Renderable']}}}");
    run_ok("cd repo && git init -q && " COMMIT);
    write_json("repo/types.json", "{'types': {'T': {'usage': ['Dynamic']}}}");
    mount("", "d:");
    assert_contains(run("cd repo && bake diff --rev HEAD --with 'd:\\REPO\\types.json'").out,
                    "A: no longer Renderable, now Dynamic");
}
END_TEST

START_TEST(an_output_may_not_be_an_input_in_other_letters) {
    write_json("a.json", "{'objects': [{'usage': 1}]}");
    assert_contains(run("bake a.json -o A.JSON").err, "[would-overwrite]");
    assert_contains(run("bake a.json -o new.bin --report NEW.BIN").err, "[would-overwrite]");
    run_ok("bake a.json -o NUL --report nul");
    ck_assert_str_eq(run_ok("ls -A").out, "a.json\n");
}
END_TEST

SUITE(windows_paths) {
    tcase_add_loop_test(tests, every_spelling_works_and_is_printed_with_slashes, 0,
                        COUNT_OF(spellings));
    tcase_add_test(tests, a_backslash_in_an_objects_path_is_still_an_escape);
    tcase_add_test(tests, a_file_may_name_another_by_backslashes_or_by_its_drive);
    tcase_add_test(tests, names_may_be_long_and_in_any_script);
    tcase_add_test(tests, sarif_has_uris_for_drives_and_shares);
    tcase_add_test(tests, a_baseline_knows_a_file_by_any_spelling_and_from_another_drive);
    tcase_add_test(tests, a_revision_has_its_files_under_any_spelling);
    tcase_add_test(tests, an_output_may_not_be_an_input_in_other_letters);
}
