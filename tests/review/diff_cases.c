// What `bake diff` once missed, and authored changes in Unity files.
#include "review/diff_told.h"
#include "unity/files.h"

#define CASES "\"$PROJECT/testdata/diff\"/"

static const struct {
    const char *name, *told, *of_blobs; // the last is null if it is the same
} cases[] = {
    {"field-type", "Type T: x u32 -> f32; 1 entity has it, and games must be rebuilt\n", NULL},
    {"enum-order", "Type T: x u8 (a, b) -> u8 (b, a); 1 entity has it, and games must be rebuilt\n",
     NULL},
    {"manual-transform", "A: LocalTransform.position [1, 0, 0] -> [99, 0, 0]\n", NULL},
    {"hidden-move",
     "Level turned by 90 degrees about y\nLevel/Door moved by (0, 0, 1.5) relative to Level\n",
     "Level/Door moved by (-98.5, 0, -100), turned by 90 degrees about y\n"},
};

START_TEST(every_kind_of_input_shows_the_change) {
    run_ok("for s in old new; do cp " CASES "%s.$s.json $s.json && bake -q $s.json; done",
           cases[_i].name);
    ck_assert_str_eq(told("old.json new.json"), cases[_i].told);
    ck_assert_str_eq(told("old.report.json new.report.json"), cases[_i].told);
    ck_assert_str_eq(told("old.report.json new.json"), cases[_i].told);
    ck_assert_str_eq(told("old.bin new.bin"),
                     cases[_i].of_blobs ? cases[_i].of_blobs : cases[_i].told);
}
END_TEST

START_TEST(a_manual_matrix_is_not_a_move) {
    run_ok("cp " CASES "manual-matrix.json a.json && bake -q a.json");
    ck_assert_str_eq(run_ok("bake diff a.json a.bin && bake diff a.bin a.report.json").out,
                     "No differences\nNo differences\n");
}
END_TEST

START_TEST(tells_a_reference_whose_path_names_another_object) {
    static const char scene[] =
        "{'types': {'Aim': {'usage': [], 'fields': {'at': 'entity', 'label': 'string'}}}, 'objects': ["
        "{'name': '%s', 'id': 'a', 'usage': 1}, {'name': '%s', 'id': 'b', 'usage': 1},"
        "{'name': 'Gun', 'components': {'Aim': {'at': 'A', 'label': '%s'}}}]}";
    write_json("old.json", format(scene, "A", "B", "A"));
    write_json("new.json", format(scene, "B", "A", "B"));
    run_ok("bake -q old.json && bake -q new.json");
    static const char expected[] = "A renamed to B\nB renamed to A\nGun: Aim.label \"A\" -> \"B\"\n"
                                   "Gun: Aim.at \"A\" -> \"A\", which is now another object\n";
    ck_assert_str_eq(told("old.json new.json"), expected);
    ck_assert_str_eq(told("old.report.json new.report.json"), expected);
    ck_assert_str_eq(told("old.bin new.report.json"), expected);
}
END_TEST

START_TEST(tells_a_post_transform_matrix) {
    write_json("old.json", "{'objects': [{'name': 'A', 'usage': 2}]}");
    write_json("new.json", "{'objects': [{'name': 'A', 'usage': 2, 'scale': [1, 1, 1.00003]}]}");
    run_ok("bake -q old.json && bake -q new.json");
    ck_assert_str_eq(told("old.json new.json"),
                     "A scaled from (1, 1, 1) to (1, 1, 1.00003)\n  A gains PostTransformMatrix\n");
    ck_assert_str_eq(told("old.report.json new.report.json"), "A: gains PostTransformMatrix\n");
}
END_TEST

START_TEST(tells_a_move_that_the_world_does_not_show) {
    static const char scene[] = "{'objects': [{'name': 'Ship', 'usage': 2, %s, 'children': "
                                "[{'name': 'Mast', 'usage': 1, 'position': [%d, 0, 0]}]}]}";
    write_json("old.json", format(scene, "'position': [0, 0, 0]", 1));
    write_json("new.json", format(scene, "'position': [1, 0, 0]", 0));
    ck_assert_str_eq(told("old.json new.json"),
                     "Ship moved by (1, 0, 0)\nShip/Mast moved by (-1, 0, 0) relative to Ship\n");
    ck_assert_str_eq(json_text(parse_json(run("bake diff old.json new.json --format json").out),
                               "changes/1/relativeTo"),
                     "'Ship'");
    write_json("old.json", format(scene, "'scale': 0", 1));
    write_json("new.json", format(scene, "'scale': 0", 3));
    ck_assert_str_eq(told("old.json new.json"), "Ship/Mast moved by (2, 0, 0) relative to Ship\n");
}
END_TEST

START_TEST(a_type_is_told_once) {
    static const char scene[] =
        "{'types': {'Part': {'fields': {%s}}, 'Kit': {'usage': [], 'fields': {'parts': 'Part[]'}}}, 'objects': ["
        "{'name': 'A', 'components': {'Kit': {'parts': [{}, {}]}}}, {'name': 'B', 'components': {'Kit': {'parts': [{%s}]}}}]}";
    write_json("old.json", format(scene, "'a': 'u8', 'b': 'u8', 'gone': 'u8'", ""));
    write_json("new.json", format(scene, "'b': 'u8', 'a': 'u8', 'fresh': 'u8'", "'fresh': 4"));
    ck_assert_str_eq(told("old.json new.json"),
                     "Type Part: gone removed, fresh u8 added; 2 entities have it, and "
                     "games must be rebuilt\nB: Kit.parts[0].fresh (none) -> 4\n");
}
END_TEST

START_TEST(says_what_it_could_not_compare_and_what_is_no_difference) {
    run_ok(
        "cp \"$PROJECT\"/testdata/v1/built-ins.* . && bake -q built-ins.json -o bare.bin --strip-names --no-report");
    assert_contains(run_ok("bake diff built-ins.report.json built-ins.bin | tail -n 1").out,
                    "Not compared: types, ");
    assert_contains(run_ok("bake diff built-ins.bin bare.bin").out,
                    "\nNames are now stripped\nNot compared: names ");
    write_json("old.json",
               "{'objects': [{'name': 'A', 'components': {'Odd': {}}}, {'name': 'B'}]}");
    write_json("new.json",
               "{'objects': [{'name': 'B'}, {'name': 'A', 'components': {'Odd': {}}}]}");
    ck_assert_str_eq(run_ok("bake diff old.json new.json").out,
                     "No differences\nSiblings are in another order at the top\n");
    assert_contains(
        run_ok("bake -q old.json && bake diff old.report.json old.json --format json").out,
        "\"notCompared\": \"authored data");
}
END_TEST

// ---- Unity

START_TEST(tells_what_unity_has_and_no_baker_takes) {
    const char *sides = CASES "unbaked/Assets/Old.unity " CASES "unbaked/Assets/New.unity";
    ck_assert_str_eq(
        told(sides),
        "Enemy: GameObject.layer 0 -> 8 (not baked)\n"
        "Enemy: GameObject.tag \"Untagged\" -> \"Player\" (not baked)\n"
        "Enemy: EnemyAuthoring.Health 100 -> 1 (not baked)\n"
        "Floor: MeshCollider removed (not baked)\n"
        "Ball: Rigidbody.m_Drag 0 -> 50 (not baked)\n"
        "Tree: Model.m_Materials[0] of -7511558181221131132 \"Assets/Red.mat#2100000\" -> "
        "\"Assets/Blue.mat#2100000\" (not baked)\n");
    ck_assert_str_eq(
        json_text(parse_json(run("bake diff %s --format json", sides).out), "changes/2"),
        "{'kind':'value','path':'Enemy','field':'EnemyAuthoring.Health','old':100,'new':1,"
        "'baked':false,'text':'Enemy: EnemyAuthoring.Health 100 -> 1 (not baked)','consequences':[]}");
    ck_assert_str_eq(run_ok("bake diff %s --baked", sides).out, "No differences\n");
}
END_TEST

// `fields` are the parts of the level that the edits below replace.
static void write_level(const char *name, const char *const fields[7]) {
    asset("Lamp.prefab", object(10, "Lamp", 0, ""),
          component(82, 12, 10, "AudioSource", "  m_Volume: 1\n  m_Curve: [{time: 0}]\n"));
    asset(name, format("--- !u!104 &2\nRenderSettings:\n  m_Fog: %s\n", fields[0]),
          object(100, "A", 0, fields[1]), component(108, 102, 100, "Light", fields[2]),
          component(65, 103, 100, "BoxCollider", ""),
          component(65, 104, 100, "BoxCollider", fields[3]), script(105, 100, "Follow", fields[4]),
          object(200, fields[5], 0, ""), instance(300, "Lamp.prefab", 0, fields[6], ""));
}

static const char *const plain_level[] = {
    "0",
    "  m_RootOrder: 0\n",
    "  m_Enabled: 1\n  m_Range: 1\n  m_Shadows: {m_Type: 0}\n",
    "  m_Enabled: 0\n  m_Size: {x: 1, y: 1, z: 1}\n",
    "  body: {fileID: 103}\n  next: {fileID: 200}\n",
    "B",
    ""};

static const struct {
    int field;
    const char *value, *told;
} unity_edits[] = {
    {0, "1", "RenderSettings.m_Fog 0 -> 1 (not baked)\n"},
    {1,
     "  m_RootOrder: 0\n  serializedVersion: 2\n  m_ObjectHideFlags: 1\n  m_LocalEulerAnglesHint: {x: 1, y: 0, z: 0}\n",
     ""},
    {2, "  m_Enabled: 1\n  m_Range: 2\n  m_Shadows: {m_Type: 2}\n",
     "A: Light.range 1 -> 2\nA: Light.m_Shadows.m_Type 0 -> 2 (not baked)\n"},
    {2, "  m_Enabled: 0\n  m_Range: 1\n  m_Shadows: {m_Type: 0}\n", "A: Light removed\n"},
    {3, "  m_Enabled: 0\n  m_Size: {x: 1, y: 5, z: 1}\n",
     "A: BoxCollider#2.m_Size [1, 1, 1] -> [1, 5, 1] (not baked)\n"},
    {4, "  body: {fileID: 104}\n  next: {fileID: 200}\n",
     "A: Follow.body \"A (BoxCollider 103)\" -> \"A (BoxCollider 104)\" (not baked)\n"},
    {5, "C", "B renamed to C (not baked)\n"},
    {6,
     "    - target: {fileID: 12}\n      propertyPath: m_Curve.Array.data[0].time\n      value: 0.5\n",
     "Lamp: AudioSource.m_Curve[0].time 0 -> 0.5 (not baked)\n"},
    {6, "    - target: {fileID: 12}\n      propertyPath: m_Volume\n      value: 1\n", ""},
};

START_TEST(tells_each_serialised_field_once) {
    const char *fields[COUNT_OF(plain_level)];
    memcpy((void *)fields, (const void *)plain_level, sizeof fields);
    write_level("Old.unity", fields);
    fields[unity_edits[_i].field] = unity_edits[_i].value;
    write_level("New.unity", fields);
    ck_assert_str_eq(told("Assets/Old.unity Assets/New.unity"), unity_edits[_i].told);
}
END_TEST

START_TEST(tells_the_layer_of_an_object_that_has_children) {
    asset("Old.unity", object(10, "A", 0, ""), object(20, "B", 11, ""), object(30, "C", 11, ""));
    run_ok("sed -i 's/^  m_Name: A/&\\n  m_Layer: 0/' Assets/Old.unity && "
           "sed 's/m_Layer: 0/m_Layer: 3/' Assets/Old.unity >Assets/New.unity");
    ck_assert_str_eq(told("Assets/Old.unity Assets/New.unity"),
                     "A: GameObject.layer 0 -> 3 (not baked)\n");
}
END_TEST

START_TEST(folds_the_fields_that_an_editor_adds_and_drops) {
    for (int is_new = 0; is_new < 2; is_new++) {
        const char *all = "";
        for (long i = 1; i <= 3; i++) {
            all = join(all, object(10 * i, format("S%ld", i), 0, ""),
                       component(82, 10 * i + 2, 10 * i, "AudioSource",
                                 is_new ? format("  m_Volume: %d\n  m_Fresh: 0\n", i == 2)
                                        : format("  m_Volume: 0\n  m_Gone: %ld\n", i)));
        }
        asset(is_new ? "New.unity" : "Old.unity", all);
    }
    ck_assert_str_eq(told("Assets/Old.unity Assets/New.unity"),
                     "S2: AudioSource.m_Volume 0 -> 1 (not baked)\n"
                     "AudioSource.m_Gone removed on 3 objects (S1, S2, S3) (not baked)\n"
                     "AudioSource.m_Fresh added as 0 on 3 objects (S1, S2, S3) (not baked)\n");
}
END_TEST

START_TEST(tells_what_is_done_inside_a_model) {
    meta("Tree.fbx", "");
    for (int is_new = 0; is_new < 2; is_new++) {
        asset(is_new ? "New.unity" : "Old.unity",
              instance(1, "Tree.fbx", 0, set(MODEL_OBJECT, "m_Name", "Tree"),
                       is_new ? "    m_RemovedComponents:\n    - {fileID: 77}\n" : ""),
              stripped(4, 2, is_new ? 56 : 55, 1), object(10, "Nest", 2, ""), stripped(1, 3, 66, 1),
              component(82, 4, 3, "AudioSource", format("  m_Volume: %d\n", is_new)));
    }
    ck_assert_str_eq(told("Assets/Old.unity Assets/New.unity"),
                     "Tree: AudioSource.m_Volume 0 -> 1 (not baked)\n"
                     "Tree: Model.removal of 77 (none) -> true (not baked)\n"
                     "Tree/Nest: Model.parent 55 -> 56 (not baked)\n");
}
END_TEST

SUITE(diff_cases) {
    tcase_add_loop_test(tests, every_kind_of_input_shows_the_change, 0, COUNT_OF(cases));
    tcase_add_test(tests, a_manual_matrix_is_not_a_move);
    tcase_add_test(tests, tells_a_reference_whose_path_names_another_object);
    tcase_add_test(tests, tells_a_post_transform_matrix);
    tcase_add_test(tests, tells_a_move_that_the_world_does_not_show);
    tcase_add_test(tests, a_type_is_told_once);
    tcase_add_test(tests, says_what_it_could_not_compare_and_what_is_no_difference);
    tcase_add_test(tests, tells_what_unity_has_and_no_baker_takes);
    tcase_add_loop_test(tests, tells_each_serialised_field_once, 0, COUNT_OF(unity_edits));
    tcase_add_test(tests, tells_the_layer_of_an_object_that_has_children);
    tcase_add_test(tests, folds_the_fields_that_an_editor_adds_and_drops);
    tcase_add_test(tests, tells_what_is_done_inside_a_model);
}
