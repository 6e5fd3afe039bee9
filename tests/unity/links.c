// What `bake check` finds in a Unity project with no set-up: broken references and .meta files.
#include "unity/files.h"

#define CHECK ". --edition 2"

static void manifest(const char *dependencies) {
    write_json("Packages/manifest.json", format("{'dependencies': {%s}}", dependencies));
}

// A level whose only object has a script with these fields.
static void level_with(const char *fields) {
    write_file("Assets/S.cs", "");
    asset("Level.unity", object(10, "A", 0, ""), script(12, 10, "S", fields));
}

static const char *field(const char *link) {
    return format("  f: %s\n", link);
}

START_TEST(the_broken_project_fails_for_each_of_its_faults) {
    ck_assert_str_eq(findings_of("$PROJECT/testdata/check/broken-project --edition 2 -q"),
                     "error missing-script MissingScript;error missing-asset MissingMaterial;"
                     "error missing-asset MissingMesh;error missing-reference DanglingRefs;"
                     "error missing-asset DanglingRefs;error missing-asset MissingSubScene;"
                     "error duplicate-guid Assets/B.prefab.meta;");
    const char *all = findings_of("$PROJECT/testdata/check/broken-project --edition 2");
    assert_contains(all, "warning empty-slot NullMaterial;");
    assert_contains(all, "warning empty-slot NullMesh;");
    assert_contains(all, "warning bad-collider NegativeScaleBox;");
    assert_contains(all, "warning missing-meta Assets/NoMeta.prefab;");
    assert_contains(all, "warning orphan-meta Assets/Orphan.mat.meta;");
}
END_TEST

START_TEST(in_edition_1_the_same_faults_are_notes) {
    const char *all = findings_of("$PROJECT/testdata/check/broken-project --edition 1");
    assert_lacks(all, "error ");
    assert_contains(all, "note missing-script MissingScript;");
    assert_contains(all, "note duplicate-guid");
    assert_contains(all, "note bad-collider");
}
END_TEST

START_TEST(an_inner_folder_named_assets_is_just_a_folder) {
    run_ok("cp -R $PROJECT/testdata/check/nested-assets game && %s",
           _i ? "rm -r game/ProjectSettings" : "true");
    run_ok("bake game/Assets/Events/Level.unity -o a.bin");
    assert_contains(run_ok("bake inspect a.bin --format json").out, "Crate");
}
END_TEST

#define MISSING "error missing-asset A;"
#define UNKNOWN "note unknown-guid ;"

// The manifest's dependencies, a package's folder and its package.json, and what is then found of a
// GUID that no file has.
static const struct {
    const char *dependencies, *folder, *package, *findings;
} packages[] = {
    {NULL, NULL, NULL, UNKNOWN},
    {"", NULL, NULL, MISSING},
    {"'com.unity.modules.physics': '1.0.0'", NULL, NULL, MISSING},
    {"'a.b': '1.0.0'", NULL, NULL, UNKNOWN},
    {"'a.b': '1.0.0'", "Library/PackageCache/a.b@1.0.0", "{'name': 'a.b'}", MISSING},
    {"'a.b': '1.0.0'", "Library/PackageCache/a.c@1.0.0", "{'name': 'a.c'}", UNKNOWN},
    {"'a.b': '1.0.0'", "Library/PackageCache/a.b@1.0.0",
     "{'name': 'a.b', 'dependencies': {'a.c': '1.0.0'}}", UNKNOWN},
    {"'a.b': '1.0.0'", "Library/PackageCache/a.b@1.0.0",
     "{'name': 'a.b', 'dependencies': {'a.b': '1.0.0'}}", MISSING},
    {"'a.b': '1.0.0'", "Packages/Embedded", "{'name': 'a.b'}", MISSING},
    {"'a.b': 'file:../Local'", "Local", "{'name': 'a.b'}", MISSING},
    {"'a.b': 'file:../Local'", NULL, NULL, UNKNOWN},
};

START_TEST(a_guid_is_missing_only_with_every_package_at_hand) {
    level_with(field(link_to(1, "Gone.mat")));
    if (packages[_i].dependencies) {
        manifest(packages[_i].dependencies);
    }
    if (packages[_i].folder) {
        write_json(format("%s/package.json", packages[_i].folder), packages[_i].package);
    }
    ck_assert_str_eq(findings_of("Assets --edition 2"), packages[_i].findings);
}
END_TEST

START_TEST(a_guid_in_a_package_or_the_editor_is_found) {
    manifest("'a.b': '1.0.0'");
    write_json("Library/PackageCache/a.b@1/package.json", "{'name': 'a.b'}");
    write_file("Library/PackageCache/a.b@1/Lit.mat", "");
    write_file("Library/PackageCache/a.b@1/Lit.mat.meta", format("guid: %s\n", guid("Lit.mat")));
    level_with(join(field(link_to(1, "Lit.mat")),
                    "  g: {fileID: 10202, guid: 0000000000000000e000000000000000, type: 0}\n"));
    ck_assert_str_eq(findings_of(CHECK), "");
}
END_TEST

START_TEST(unknown_guids_get_one_note_with_their_count) {
    manifest("'a.b': '1.0.0'");
    level_with(join(field(link_to(1, "One")), "  g: ", link_to(1, "Two"), "\n"));
    asset("Other.unity", object(10, "A", 0, ""), script(12, 10, "S", field(link_to(1, "Two"))),
          instance(20, "Three.prefab", 0, "", ""));
    Result result = run_ok("bake check " CHECK);
    assert_contains(result.err, "Packages/manifest.json: note: 3 GUIDs in 2 scenes could not");
    assert_lacks(result.err, "missing-");
}
END_TEST

START_TEST(a_manifest_that_cannot_be_read_is_told) {
    level_with("");
    write_file("Packages/manifest.json", "{\"dependencies\": {\n<<<<<<< ours\n");
    assert_contains(findings_of(CHECK), "error ");
    assert_contains(run_ok("bake check Assets").err, "Packages/manifest.json:2:1: note: ");
    write_json("Packages/manifest.json", "{'dependencies': {},}");
    ck_assert_str_eq(findings_of(CHECK), "error syntax ;");
    write_file("Packages/manifest.json", "\xEF\xBB\xBF{\"dependencies\": {}}\r\n");
    level_with(field(link_to(1, "Gone.mat")));
    ck_assert_str_eq(findings_of(CHECK), MISSING);
}
END_TEST

START_TEST(a_reference_is_checked_wherever_it_is) {
    const char *gone = link_to(1, "Gone.mat");
    manifest("");
    level_with(format("  list:\n  - inner:\n      deep: %s\n", gone));
    ck_assert_str_eq(findings_of(CHECK), MISSING);
    level_with(join("  m_Enabled: 0\n", field(gone)));
    assert_contains(findings_of(CHECK), MISSING);
    asset("Level.unity", object(10, "A", 0, ""),
          component(82, 12, 10, "AudioSource", format("  m_audioClip: %s\n", gone)));
    assert_contains(findings_of(CHECK), MISSING);
    level_with(field("{fileID: 99}"));
    assert_contains(findings_of(CHECK), "error missing-reference A;");
    level_with(join(field("{fileID: 11}"), "  g: {fileID: 0}\n"));
    ck_assert_str_eq(findings_of(CHECK), "");
}
END_TEST

START_TEST(an_override_breaks_a_reference_or_mends_it) {
    manifest("");
    write_file("Assets/S.cs", "");
    asset("P.prefab", object(10, "A", 0, ""), script(12, 10, "S", field("{fileID: 0}")));
    asset("Level.unity", instance(1, "P.prefab", 0, set_link(12, "f", link_to(1, "Gone")), ""));
    ck_assert_str_eq(findings_of(CHECK), MISSING);
    asset("P.prefab", object(10, "A", 0, ""), script(12, 10, "S", field(link_to(1, "Gone"))));
    asset("Level.unity", instance(1, "P.prefab", 0, set_link(12, "f", "{fileID: 0}"), ""));
    ck_assert_str_eq(findings_of("Assets/Level.unity --edition 2"), "");
    ck_assert_str_eq(findings_of("Assets/P.prefab --edition 2"), MISSING);
}
END_TEST

START_TEST(a_component_may_have_lost_its_script_or_keep_it_in_the_file) {
    manifest("");
    asset("Level.unity", object(10, "A", 0, ""),
          component(114, 12, 10, "MonoBehaviour", "  m_Script: {fileID: 0}\n"));
    assert_contains(findings_of(CHECK), "error missing-script A;");
    asset("Level.unity", object(10, "A", 0, ""),
          component(114, 12, 10, "MonoBehaviour", "  m_Script: {fileID: 13}\n"),
          "--- !u!115 &13\nMonoScript:\n  m_ClassName: SceneIDMap\n");
    assert_lacks(findings_of(CHECK), "error ");
}
END_TEST

START_TEST(a_renderer_needs_a_mesh_unless_a_script_may_make_it) {
    const char *renderer = join(object(10, "A", 0, ""), component(23, 13, 10, "MeshRenderer", ""));
    write_file("Assets/S.cs", "");
    asset("Level.unity", renderer, script(12, 10, "S", ""));
    ck_assert_str_eq(findings_of(CHECK), "");
    asset("Level.unity", renderer);
    ck_assert_str_eq(findings_of(CHECK), "warning empty-slot A;");
    asset("Level.unity", renderer, "  m_Enabled: 0\n");
    assert_lacks(findings_of(CHECK), "empty-slot");
}
END_TEST

START_TEST(objects_that_differ_in_what_is_not_imported_are_no_copies) {
    const char *boxes = join(object(10, "A", 0, ""), component(65, 12, 10, "BoxCollider", ""),
                             object(20, "B", 0, ""), component(65, 22, 20, "BoxCollider", ""));
    const char *loud = component(82, 13, 10, "AudioSource", "  m_Volume: 1\n");
    asset("Level.unity", boxes, loud, component(82, 23, 20, "AudioSource", "  m_Volume: 1\n"));
    assert_contains(findings_of(CHECK), "warning duplicate-object B;");
    asset("Level.unity", boxes, loud, component(82, 23, 20, "AudioSource", "  m_Volume: 0\n"));
    assert_lacks(findings_of(CHECK), "duplicate-object");
}
END_TEST

static const char *solid_model(int64_t id, const char *material) {
    return join(instance(id, "Rock.fbx", 0,
                         set_link(77, "m_Materials.Array.data[0]", link_to(1, material)), ""),
                stripped(1, id + 1, MODEL_OBJECT, id),
                component(65, id + 2, id + 1, "BoxCollider", ""));
}

START_TEST(models_that_differ_in_an_override_of_their_inside_are_no_copies) {
    asset("Rock.fbx", "");
    asset("Level.unity", solid_model(10, "Moss.mat"), solid_model(20, "Moss.mat"));
    assert_contains(findings_of(CHECK), "duplicate-object");
    asset("Level.unity", solid_model(10, "Moss.mat"), solid_model(20, "Snow.mat"));
    assert_lacks(findings_of(CHECK), "duplicate-object");
}
END_TEST

// Commands to run in Assets, beside a sound level, and what is then found.
static const struct {
    const char *command, *findings;
} metas[] = {
    {"touch a.png", "warning missing-meta Assets/a.png;"},
    {"touch a.png a.png.meta", "warning missing-meta Assets/a.png;"},
    {"mkdir Art && cd Art && touch .keep", "warning missing-meta Assets/Art;"},
    {"echo 'TextureImporter:' >a.png.meta", "warning orphan-meta Assets/a.png.meta;"},
    {"touch a.png && cp S.cs.meta a.png.meta", "error duplicate-guid Assets/a.png.meta;"},
    {"mkdir -p Empty/Inner", ""},
    {"echo 'folderAsset: yes' >Empty.meta", ""},
    {"touch .hidden backup~ a.tmp && mkdir cvs && touch cvs/a.png", ""},
    {"mkdir Samples~ && cp S.cs S.cs.meta Samples~", ""},
    {"mkdir a.bundle && touch a.bundle/code && echo 'guid: 9f000000000000000000000000000002' >a.bundle.meta",
     ""},
    {"mkdir -p ../Build && cp S.cs S.cs.meta ../Build", ""},
    {"mkdir ../ProjectSettings ../UserSettings ../Packages && "
     "touch ../ProjectSettings/a.json ../UserSettings/a.json ../Packages/a.json",
     ""},
};

START_TEST(meta_files_are_held_to_what_unity_imports) {
    level_with("");
    run_ok("cd Assets && %s", metas[_i].command);
    ck_assert_str_eq(findings_of(CHECK), metas[_i].findings);
}
END_TEST

START_TEST(only_the_meta_files_under_the_operands_are_checked) {
    level_with("");
    write_file("Assets/a.png", "");
    ck_assert_str_eq(findings_of("Assets/Level.unity --edition 2"), "");
    run_ok("bake check " CHECK " --write-baseline known.json");
    ck_assert_str_eq(findings_of(CHECK " --baseline known.json"), "");
    ck_assert_str_eq(findings_of("Assets/Level.unity --edition 2 --baseline known.json"), "");
}
END_TEST

START_TEST(in_edition_2_a_script_needs_no_baker_and_the_report_counts_it) {
    level_with("  speed: 1\n");
    ck_assert_str_eq(findings_of("Assets --edition 1"), "warning no-baker A;warning empty-scene ;");
    ck_assert_str_eq(findings_of("Assets --edition 2"), "");
    run_ok("bake Assets/Level.unity --edition 2 -o a.bin && " VALIDATE("report") "a.report.json");
    assert_json(parse_json(read_file("a.report.json", NULL)), "unbaked",
                "[{'name':'S','count':1}]");
    write_json("types.json", "{'types': {'S': {'usage': [], 'fields': {'size': 'f32'}}}}");
    assert_contains(findings_of("Assets --edition 1 --with types.json"), "unused-field");
    ck_assert_str_eq(findings_of("Assets --edition 2 --with types.json"), "");
}
END_TEST

SUITE(unity_links) {
    tcase_add_test(tests, the_broken_project_fails_for_each_of_its_faults);
    tcase_add_test(tests, in_edition_1_the_same_faults_are_notes);
    tcase_add_loop_test(tests, an_inner_folder_named_assets_is_just_a_folder, 0, 2);
    tcase_add_loop_test(tests, a_guid_is_missing_only_with_every_package_at_hand, 0,
                        COUNT_OF(packages));
    tcase_add_test(tests, a_guid_in_a_package_or_the_editor_is_found);
    tcase_add_test(tests, unknown_guids_get_one_note_with_their_count);
    tcase_add_test(tests, a_manifest_that_cannot_be_read_is_told);
    tcase_add_test(tests, a_reference_is_checked_wherever_it_is);
    tcase_add_test(tests, an_override_breaks_a_reference_or_mends_it);
    tcase_add_test(tests, a_component_may_have_lost_its_script_or_keep_it_in_the_file);
    tcase_add_test(tests, a_renderer_needs_a_mesh_unless_a_script_may_make_it);
    tcase_add_test(tests, objects_that_differ_in_what_is_not_imported_are_no_copies);
    tcase_add_test(tests, models_that_differ_in_an_override_of_their_inside_are_no_copies);
    tcase_add_loop_test(tests, meta_files_are_held_to_what_unity_imports, 0, COUNT_OF(metas));
    tcase_add_test(tests, only_the_meta_files_under_the_operands_are_checked);
    tcase_add_test(tests, in_edition_2_a_script_needs_no_baker_and_the_report_counts_it);
}
