// `bake check --rev`: only what a change broke.
#include "unity/files.h"

static const char *renderer(const char *material) {
    return join(
        component(33, 13, 10, "MeshFilter",
                  "  m_Mesh: {fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}\n"),
        component(23, 14, 10, "MeshRenderer",
                  format("  m_Materials:\n  - %s\n", link_to(2100000, material))));
}

static void write_crate(const char *material) {
    asset("Crate.prefab", object(10, "Crate", 0, ""), script(12, 10, "Cargo", ""),
          renderer(material));
}

// A package is absent, Sea has an old fault, and Dock uses a prefab with a script and a material.
static void start_repository(void) {
    write_json("Packages/manifest.json", "{'dependencies': {'a.b': '1.0.0'}}");
    write_file("Assets/Cargo.cs", "");
    asset("Wood.mat", "");
    write_crate("Wood.mat");
    asset("Dock.unity", instance(1, "Crate.prefab", 0, "", ""));
    asset("Sea.unity", object(10, "Wave", 0, ""), renderer("InThePackage.mat"),
          component(59, 15, 10, "HingeJoint", "  m_ConnectedBody: {fileID: 99}\n"));
    run_ok("git init -q -b main && " COMMIT);
}

static const struct {
    const char *command, *finding, *failed;
} deletions[] = {
    {"rm Wood.mat Wood.mat.meta", "error missing-asset", "Dock.unity"},
    {"rm Wood.mat", "error missing-asset", "Dock.unity"},
    {"rm Wood.mat.meta", "error missing-asset", "Crate.prefab"},
    {"rm Cargo.cs Cargo.cs.meta", "error missing-script", "Dock.unity"},
    {"rm Crate.prefab Crate.prefab.meta", "error missing-prefab", "Dock.unity"},
    {"cp Wood.mat Oak.mat && cp Wood.mat.meta Oak.mat.meta", "error duplicate-guid", "./"},
};

START_TEST(a_change_fails_the_scenes_that_it_breaks) {
    start_repository();
    run_ok("echo >>Assets/Sea.unity && " COMMIT " && (cd Assets && %s)", deletions[_i].command);
    assert_contains(findings_of("--rev HEAD"), deletions[_i].finding);
    run_ok(COMMIT);
    assert_contains(findings_of("--rev HEAD^..HEAD"), deletions[_i].finding);
    const char *summary = run("bake check --rev HEAD^...HEAD").out;
    assert_contains(summary, format("%s: 1 error", deletions[_i].failed));
    assert_lacks(summary, "Sea.unity");
    ck_assert_str_eq(findings_of("--rev HEAD~2..HEAD^"), "");
    ck_assert_str_eq(findings_of("--rev HEAD"), "");
}
END_TEST

START_TEST(a_guid_that_the_change_brings_in_is_a_warning) {
    start_repository();
    write_crate("Forgotten.mat");
    assert_contains(findings_of("--rev HEAD"), "warning unknown-guid Crate;");
    write_crate("InThePackage.mat");
    ck_assert_str_eq(findings_of("--rev HEAD"), "");
}
END_TEST

START_TEST(a_meta_file_left_out_of_a_commit_is_told) {
    start_repository();
    asset("Oak.mat", "");
    write_crate("Oak.mat");
    run_ok("echo Oak.mat.meta >.gitignore && " COMMIT);
    assert_contains(findings_of("--rev HEAD^..HEAD"), "warning missing-meta Assets/Oak.mat;");
    ck_assert_int_eq(run("bake check --rev HEAD^..HEAD --strict").status, 1);
}
END_TEST

START_TEST(moving_files_breaks_nothing) {
    start_repository();
    run_ok("cd Assets && for end in '' .meta; do mv Wood.mat$end Oak.mat$end && "
           "mv Sea.unity$end Ocean.unity$end; done");
    ck_assert_str_eq(findings_of("--rev HEAD"), "");
}
END_TEST

START_TEST(an_old_finding_is_counted_and_a_new_one_like_it_is_told) {
    static const char door[] = "{'name': 'Door', 'usage': 2, 'static': true}";
    write_json("a.json", format("{'objects': [%s]}", door));
    write_json("b.json", format("{'objects': [%s]}", door));
    run_ok("git init -q && " COMMIT);
    write_json("a.json",
               format("{'objects': [{'name': 'Gate', 'usage': 2, 'static': true},\n%s]}", door));
    ck_assert_str_eq(findings_of("--rev HEAD"), "warning static-dynamic Gate;");
    cJSON *result = parse_json(run_ok("bake check --rev HEAD --format json").out);
    assert_json(result, "summary/scenes", "1");
    assert_json(result, "summary/earlier", "1");
    assert_json(result, "summary/unaffected", "1");
}
END_TEST

START_TEST(what_cannot_be_compared_does_not_pass) {
    write_file("notes.txt", "");
    assert_contains(run("bake check --rev HEAD").err, "[no-repository]");
    run_ok("git init -q && " COMMIT);
    ck_assert_str_eq(findings_of("--rev HEAD"), "error no-scene ;");
    Result result = run("bake check --rev absent");
    ck_assert_int_ne(result.status, 0);
    assert_contains(result.err, "[unknown-revision]");
    ck_assert_int_eq(run("bake check --rev HEAD --write-baseline known.json").status, 2);
}
END_TEST

SUITE(check_revisions) {
    tcase_add_loop_test(tests, a_change_fails_the_scenes_that_it_breaks, 0, COUNT_OF(deletions));
    tcase_add_test(tests, a_guid_that_the_change_brings_in_is_a_warning);
    tcase_add_test(tests, a_meta_file_left_out_of_a_commit_is_told);
    tcase_add_test(tests, moving_files_breaks_nothing);
    tcase_add_test(tests, an_old_finding_is_counted_and_a_new_one_like_it_is_told);
    tcase_add_test(tests, what_cannot_be_compared_does_not_pass);
}
