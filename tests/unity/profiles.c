// The profiles for Unity's own bakers, and the keys of a baker that they and the draft use.
#include "unity/files.h"

#define BOTH "--edition 2 --with both.json"
#define TWICE_AS_LARGE "  m_LocalScale: {x: 2, y: 2, z: 2}\n"

static void write_profiles(void) {
    write_json(
        "both.json",
        "{'profiles': ['unity-graphics', 'unity-physics'], 'types': {'Mover': {'usage': 'Dynamic'}}}");
}

static const char *box(int64_t owner) {
    return component(65, owner + 2, owner, "BoxCollider", "");
}

static const char *mover(int64_t owner) {
    return script(owner + 3, owner, "Mover", "");
}

static const char *package_script(int64_t id, int64_t owner, const char *script_guid,
                                  const char *fields) {
    return component(114, id, owner, "MonoBehaviour",
                     format("  m_Script: {fileID: 11500000, guid: %s}\n%s", script_guid, fields));
}

START_TEST(init_picks_them_from_the_manifest) {
    run_ok("cp -R \"$PROJECT/testdata/import/built-ins/.\" .");
    write_json("Packages/manifest.json",
               "{'dependencies': {'com.unity.physics': '1', 'com.unity.entities.graphics': '1'}}");
    run_ok("bake init && bake check --strict && " VALIDATE("project") "bake.json && " VALIDATE(
        "scene") "bakers.json");
    assert_json(parse_json(read_file("bake.json", NULL)), "profiles",
                "['unity-graphics','unity-physics']");
    ck_assert_str_eq(
        outcomes_of("Assets/S.unity", ""),
        "Truck:root Truck/KinematicFlap:root Wall:root Wall/Poster:child MeshColliderOnly:root "
        "Lod:immobile Lamp:root BakingOnly:baking-only Section3:immobile");
    assert_json(parse_json(read_file("level.report.json", NULL)), "objects/8/section", "3");
}
END_TEST

START_TEST(what_no_package_bakes_is_switched_off) {
    asset("Level.unity", object(10, "Wall", 0, ""), box(10), object(20, "Eye", 0, ""),
          component(20, 22, 20, "Camera", ""), component(95, 23, 20, "Animator", ""),
          object(30, "Lamp", 0, ""), component(108, 32, 30, "Light", ""));
    write_json("Packages/manifest.json", "{'dependencies': {'com.unity.entities.graphics': '1'}}");
    run_ok("bake init");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", "--strict"),
                     "Wall:stripped Eye:stripped Lamp:root");
    write_json("Packages/manifest.json", "{'dependencies': {'com.unity.timeline': '1'}}");
    run_ok("rm bake.json bakers.json imported.json && bake init");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", ""), "Wall:immobile Eye:root Lamp:immobile");
}
END_TEST

START_TEST(a_fixed_body_keeps_its_parent_only_if_it_has_no_scale) {
    write_profiles();
    asset("Level.unity", object(10, "Ship", 0, ""), mover(10), object(20, "Plain", 11, ""), box(20),
          object(30, "Hold", 11, ""), object(40, "Scaled", 31, TWICE_AS_LARGE), box(40),
          object(50, "Part", 41, TWICE_AS_LARGE), box(50));
    ck_assert_str_eq(
        outcomes_of("Assets/Level.unity", BOTH),
        "Ship:root Ship/Plain:child Ship/Hold:child Ship/Hold/Scaled:root Ship/Hold/Scaled/Part:child");
}
END_TEST

START_TEST(the_topmost_static_object_is_the_body) {
    write_profiles();
    const char *is_static = "--- !u!1 &%d\nGameObject:\n  m_Name: %s\n  m_StaticEditorFlags: 1\n";
    asset("Level.unity", format(is_static, 10, "Town"),
          component(4, 11, 10, "Transform", "  m_Father: {fileID: 0}\n"),
          object(20, "Wall", 11, ""), box(20), component(108, 24, 20, "Light", ""),
          format(is_static, 30, "Rock"),
          component(4, 31, 30, "Transform", "  m_Father: {fileID: 0}\n"), box(30));
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", BOTH " --strict"),
                     "Town:immobile Town/Wall:immobile Rock:root");
    assert_json(components_of("Rock"), "Static", "{}");
    assert_contains(run_ok("bake explain Assets/Level.unity Town " BOTH).out,
                    "unity-physics/BoxCollider");
    run_ok("bake simulate Assets/Level.unity " BOTH);
}
END_TEST

START_TEST(a_moving_body_keeps_its_shear) {
    write_profiles();
    asset("Level.unity", object(10, "Shelf", 0, "  m_LocalScale: {x: 3, y: 1, z: 1}\n"),
          object(20, "Crate", 11, "  m_LocalRotation: {x: 0, y: 0, z: 0.38268343, w: 0.9238795}\n"),
          component(54, 22, 20, "Rigidbody", ""));
    assert_contains(run_ok("bake Assets/Level.unity --edition 2").err, "[pose-drift]");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", BOTH " --strict"),
                     "Shelf:stripped Shelf/Crate:root");
    ck_assert_str_ne(json_text(components_of("Shelf/Crate"), "PostTransformMatrix/value/1"), "0");
}
END_TEST

START_TEST(scripts_of_packages_are_known_without_their_files) {
    write_profiles();
    const char *body = "ccea9ea98e38942e0b0938c27ed1903e";
    const char *shape = "b275e5f92732148048d7b77e264ac30e";
    asset("Level.unity", object(10, "Ship", 0, ""), mover(10), object(20, "Loose", 11, ""),
          package_script(22, 20, body, "  m_MotionType: 1\n"),
          object(30, "Shape", 21, TWICE_AS_LARGE), package_script(32, 30, shape, ""),
          object(40, "Fixed", 11, ""), package_script(42, 40, body, "  m_MotionType: 2\n"),
          object(50, "Fog", 0, ""), package_script(52, 50, "172515602e62fb746b5d573b38a5fe58", ""));
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", BOTH),
                     "Ship:root Ship/Loose:root Ship/Loose/Shape:child Ship/Fixed:child Fog:root");
}
END_TEST

START_TEST(joints_and_skins_request_other_objects) {
    write_profiles();
    asset("Level.unity", object(10, "Door", 0, ""),
          component(59, 12, 10, "HingeJoint", "  m_ConnectedBody: {fileID: 20}\n"),
          component(82, 13, 10, "AudioSource", ""), component(82, 14, 10, "AudioSource", ""),
          object(20, "Frame", 0, ""), object(30, "Hero", 0, ""),
          component(137, 32, 30, "SkinnedMeshRenderer", "  m_RootBone: {fileID: 41}\n"),
          object(40, "Hips", 0, ""));
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", BOTH),
                     "Door:root Door/+Joint:child Frame:root Hero:root Hips:immobile");
}
END_TEST

START_TEST(requests_take_references_objects_and_lists) {
    write_json(
        "level.json",
        "{'bakers': [{'name': 'b', 'authoring': 'Wants', 'usage': false, 'requests': [{'from': 'one', 'usage': 'Dynamic'},"
        "{'from': 'absent'}, {'expr': '{data.many, false}', 'usage': 'Renderable'},"
        "{'expr': 'collect(self.subtree, function(o) return #o.ancestry == 3 and o end)'}]}], 'prefabs': {'P': {}},"
        "'objects': [{'name': 'A', 'components': {'Wants': {'one': '@P', 'many': ['D', null]}}, 'children': [{'name': 'B', 'children': [{'name': 'C'}]}]}, {'name': 'D'}]}");
    ck_assert_str_eq(outcomes_of("level.json", "--strict"),
                     "A:stripped A/B:stripped A/B/C:no-transform D:immobile @P:root");
}
END_TEST

static const struct {
    const char *keys, *fault;
} wrong[] = {
    {"'profiles': ['unity-phisics']", "unity-physics"},
    {"'profiles': 3", "\"profiles\""},
    {"'bakers': [{'name': 'b', 'authoring': 'A', 'script': 'abc'}]", "32 digits"},
    {"'bakers': [{'name': 'b', 'authoring': 'A', 'usage': false, 'add': {'Persistent': {}}}]",
     "[misplaced-key]"},
    {"'bakers': [{'name': 'b', 'authoring': 'A', 'requests': [{'usage': 'None'}]}]", "either"},
    {"'bakers': [{'name': 'b', 'authoring': 'A', 'requests': [{'from': 'n'}]}]", "a reference"},
    {"'bakers': [{'name': 'b', 'authoring': 'A', 'requests': [{'from': 's'}]}]",
     "[unknown-reference]"},
};

START_TEST(refuses_wrong_keys) {
    write_json(
        "level.json",
        format("{%s, 'objects': [{'components': {'A': {'n': 1, 's': 'Gone'}}}]}", wrong[_i].keys));
    Result result = run("bake level.json");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "level.json:1:");
    assert_contains(result.err, wrong[_i].fault);
}
END_TEST

SUITE(unity_profiles) {
    tcase_add_test(tests, init_picks_them_from_the_manifest);
    tcase_add_test(tests, what_no_package_bakes_is_switched_off);
    tcase_add_test(tests, a_fixed_body_keeps_its_parent_only_if_it_has_no_scale);
    tcase_add_test(tests, the_topmost_static_object_is_the_body);
    tcase_add_test(tests, a_moving_body_keeps_its_shear);
    tcase_add_test(tests, scripts_of_packages_are_known_without_their_files);
    tcase_add_test(tests, joints_and_skins_request_other_objects);
    tcase_add_test(tests, requests_take_references_objects_and_lists);
    tcase_add_loop_test(tests, refuses_wrong_keys, 0, COUNT_OF(wrong));
}
