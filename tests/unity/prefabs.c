// Instances: nesting, variants, overrides, additions, removals and models.
#include "unity/files.h"

static void write_ship(void) {
    asset("Ship.prefab", object(100, "Ship", 0, "  m_LocalPosition: {x: 1, y: 2, z: 3}\n"),
          component(65, 102, 100, "BoxCollider", ""), object(200, "Mast", 101, ""),
          object(300, "Sail", 201, ""), object(400, "Anchor", 101, ""));
}

START_TEST(overrides_one_instance_only) {
    write_ship();
    asset("Level.unity", object(10, "Port", 0, ""),
          instance(1000, "Ship.prefab", 11,
                   join(set(100, "m_Name", "Swift"), set(101, "m_LocalPosition.y", "20"),
                        set(200, "m_IsActive", "0"), set(102, "m_Enabled", "0")),
                   ""),
          instance(2000, "Ship.prefab", 0, "", ""));
    cJSON *scene = import_level();
    ck_assert_str_eq(outline(scene), "Port(Swift(Mast(Sail) Anchor)) Ship(Mast(Sail) Anchor)");
    assert_json(scene, "objects/0/children/0/position", "[1,20,3]");
    assert_json(scene, "objects/0/children/0/components", "absent");
    assert_json(scene, "objects/0/children/0/children/0/active", "false");
    assert_json(scene, "objects/1/id", "'2000:100'");
    assert_json(scene, "objects/1/position", "[1,2,3]");
    assert_json(scene, "objects/1/components", "{'BoxCollider':{}}");
}
END_TEST

START_TEST(outer_overrides_reach_through_nine_variants) {
    write_ship();
    int64_t sail = 301;
    const char *base = "Ship.prefab";
    for (int level = 1; level <= 9; level++) {
        int64_t id = (level % 2 ? -1 : 1) * ((int64_t)level << 40);
        const char *name = format("Variant%d.prefab", level);
        asset(name, instance(id, base, 0,
                             set(sail, level == 4 ? "m_LocalPosition.y" : "m_LocalPosition.x",
                                 format("%d", level)),
                             ""));
        sail = (sail ^ id) & INT64_MAX;
        base = name;
    }
    asset("Level.unity", instance(5, base, 0, set(sail, "m_LocalPosition.z", "-1"), ""));
    assert_json(import_level(), "objects/0/children/0/children/0/position", "[9,4,-1]");
    assert_lacks(level_log(0), "stale-override");
}
END_TEST

START_TEST(removes_and_adds) {
    write_ship();
    asset("Level.unity",
          instance(1000, "Ship.prefab", 0, "",
                   "    m_RemovedComponents:\n    - {fileID: 102}\n"
                   "    m_RemovedGameObjects:\n    - {fileID: 200}\n"
                   "    m_AddedGameObjects:\n"
                   "    - {insertIndex: 0, addedObject: {fileID: 31}}\n"
                   "    - {insertIndex: -1, addedObject: {fileID: 8}}\n"
                   "    - {insertIndex: -1, addedObject: {fileID: 21}}\n"
                   "    m_AddedComponents:\n    - {insertIndex: -1, addedObject: {fileID: 40}}\n"),
          stripped(4, 5, 101, 1000), stripped(1, 6, 100, 1000), object(20, "Flag", 5, ""),
          object(30, "Prow", 5, ""), component(95, 40, 6, "Animator", ""),
          instance(2000, "Ship.prefab", 5, set(100, "m_Name", "Boat"), ""),
          stripped(4, 8, 101, 2000));
    cJSON *scene = import_level();
    ck_assert_str_eq(outline(scene), "Ship(Prow Anchor Boat(Mast(Sail) Anchor) Flag)");
    assert_json(scene, "objects/0/components", "{'Animated':{}}");
}
END_TEST

START_TEST(older_additions_go_by_root_order) {
    write_ship();
    asset("Level.unity", object(10, "Rock", 0, "  m_RootOrder: 1\n"),
          instance(1000, "Ship.prefab", 0, set(101, "m_RootOrder", "0"), ""),
          stripped(4, 5, 201, 1000), object(20, "Late", 5, "  m_RootOrder: 2\n"),
          object(30, "Early", 5, "  m_RootOrder: 1\n"));
    ck_assert_str_eq(outline(import_level()), "Ship(Mast(Sail Early Late) Anchor) Rock");
}
END_TEST

START_TEST(overrides_lists) {
    asset(
        "Waves.prefab", object(100, "Waves", 0, ""),
        script(
            102, 100, "Waves",
            "  waves:\n  - count: 1\n    names: [a]\n  cut: [1, 2, 3]\n  packed: 0100000002000000\n"
            "  effect: {rid: 7}\n  references:\n    RefIds:\n    - rid: 7\n      data: {speed: 1}\n"));
    asset("Level.unity",
          instance(1, "Waves.prefab", 0,
                   join(set(102, "'waves.Array.data[1].names.Array.data[1]'", "b"),
                        set(102, "waves.Array.data[1].names.Array.size", "2"),
                        set(102, "waves.Array.size", "3"),
                        set(102, "waves.Array.data[2].count", "9"), set(102, "cut.Array.size", "1"),
                        set(102, "cut.Array.data[2]", "5"), set(102, "packed.Array.data[1]", "-4"),
                        set(102, "added", "1"), set(102, "managedReferences[7].speed", "2")),
                   ""),
          instance(2, "Waves.prefab", 0, "", ""));
    cJSON *scene = import_level();
    cJSON *fields = json_at(scene, "objects/0/components/Waves");
    assert_json(
        fields, "waves",
        "[{'count':1,'names':['a']},{'count':1,'names':['a','b']},{'count':9,'names':['a']}]");
    assert_json(fields, "cut", "[1]");
    assert_json(fields, "packed", "[1,-4]");
    assert_json(fields, "added", "1");
    assert_json(fields, "references/RefIds/0/data", "{'speed':2}");
    assert_json(scene, "objects/1/components/Waves/waves", "[{'count':1,'names':['a']}]");
}
END_TEST

START_TEST(leftovers_are_notes) {
    write_ship();
    asset("Level.unity", instance(1000, "Ship.prefab", 0, set(999, "m_Name", "Gone"), ""),
          stripped(4, 5, 998, 1000), object(20, "Orphan", 5, ""));
    ck_assert_str_eq(outline(import_level()), "Ship(Mast(Sail) Anchor Orphan)");
    const char *log = level_log(0);
    assert_contains(log, "Level.unity:8:7: note: an instance has overrides whose target is gone");
    assert_contains(log, "note: an added object's parent is gone");
}
END_TEST

START_TEST(reads_the_format_before_nested_prefabs) {
    asset(
        "Old.prefab",
        "--- !u!1 &100000\nGameObject:\n  m_Component:\n  - 4: {fileID: 400000}\n  m_Name: Old\n",
        component(4, 400000, 100000, "Transform", "  m_PrefabInternal: {fileID: 100100000}\n"),
        "--- !u!1001 &100100000\nPrefab:\n  m_ParentPrefab: {fileID: 0}\n  m_IsPrefabParent: 1\n");
    const char *tail = join("  m_ParentPrefab: ", link_to(100100000, "Old.prefab"), "\n");
    asset("Level.unity", "--- !u!1001 &1\nPrefab:\n  m_Modification:\n    m_Modifications:\n",
          set(100000, "m_Name", "Kept"), tail,
          "--- !u!4 &2 stripped\nTransform:\n  m_PrefabParentObject: {fileID: 400000}\n",
          "  m_PrefabInternal: {fileID: 1}\n", object(10, "Added", 2, ""),
          "--- !u!1001 &3\nPrefab:\n  m_Modification: {}\n", tail,
          object(20, "WrittenOut", 0,
                 "  m_PrefabParentObject: {fileID: 400000}\n  m_PrefabInternal: {fileID: 3}\n"));
    ck_assert_str_eq(outline(import_level()), "Kept(Added) WrittenOut");
}
END_TEST

static const struct {
    const char *file, *meta;
    int64_t transform;
} models[] = {
    {"Crane.fbx", "ModelImporter:\n", MODEL_TRANSFORM},
    {"Crane.fbx", "ModelImporter:\n", 400000},
    {"Crane.fbx",
     "ModelImporter:\n  fileIDToRecycleName:\n    100004: //RootNode\n    400000: Arm\n"
     "    400004: //RootNode\n",
     400004},
    {"Crane.obj",
     "ModelImporter:\n  internalIDToNameTable:\n  - first:\n      1: 55\n"
     "    second: //RootNode\n  - first:\n      4: -66\n    second: //RootNode\n",
     -66},
    {"Crane.glb", "ScriptedImporter:\n", -77},
};

START_TEST(a_model_is_one_object) {
    meta(models[_i].file, models[_i].meta);
    asset("Level.unity",
          instance(1, models[_i].file, 0,
                   join(set(models[_i].transform, "m_LocalPosition.x", "4"),
                        set(12345, "m_LocalPosition.y", "9")),
                   ""),
          stripped(4, 2, 12345, 1), object(10, "Hook", 2, ""));
    cJSON *scene = import_level();
    ck_assert_str_eq(outline(scene), "Crane(Hook)");
    assert_json(scene, "objects/0/position", "[4,0,0]");
    assert_json(scene, "objects/0/usage", "['Renderable']");
    assert_json(scene, "objects/0/components/MeshRenderer/mesh",
                format("'Assets/%s'", models[_i].file));
    assert_contains(level_log(0), "[model-instance]");
}
END_TEST

START_TEST(a_variant_of_a_model_takes_overrides) {
    meta("Crane.fbx", "ModelImporter:\n");
    asset("Crane.prefab",
          instance(64, "Crane.fbx", 0, set(MODEL_TRANSFORM, "m_LocalScale.x", "2"), ""));
    asset("Level.unity",
          instance(1, "Crane.prefab", 0,
                   join(set((MODEL_TRANSFORM ^ 64) & INT64_MAX, "m_LocalScale.y", "3"),
                        set(MODEL_OBJECT ^ 64, "m_Name", "Tall")),
                   ""));
    cJSON *scene = import_level();
    assert_json(scene, "objects/0/name", "'Tall'");
    assert_json(scene, "objects/0/scale", "[2,3,1]");
}
END_TEST

START_TEST(a_missing_prefab_may_be_lowered) {
    asset("Level.unity",
          instance(1, "Lost.prefab", 0,
                   join(set(8, "m_Name", "Buoy"), set(9, "m_LocalPosition.x", "4")), ""),
          stripped(4, 2, 9, 1), object(10, "Bell", 2, ""));
    assert_contains(level_log(1),
                    format("\"Buoy\" is missing (GUID %s) [missing-prefab]", guid("Lost.prefab")));
    write_json("lax.json",
               "{'checks': {'severity': {'missing-prefab': 'warning'},"
               " 'rules': [{'name': 'r', 'message': 'm', 'query': {'all': ['Light']}}]}}");
    run_ok("bake Assets/Level.unity --with lax.json");
    cJSON *scene = parse_json(run_ok("bake import Assets/Level.unity --with lax.json").out);
    ck_assert_str_eq(outline(scene), "Buoy(Bell)");
    assert_json(scene, "objects/0/position", "[4,0,0]");
}
END_TEST

START_TEST(diagnostics_show_the_chain) {
    asset("Gun.prefab", object(100, "Gun", 0, ""), script(102, 100, "Aim", ""));
    asset("Big.prefab", instance(7, "Gun.prefab", 0, "", ""));
    asset("Level.unity", instance(1, "Big.prefab", 0, "", ""), stripped(4, 2, 101 ^ 7, 1),
          object(10, "Sight", 2, ""), script(12, 10, "Zoom", ""));
    const char *log = level_log(0);
    assert_contains(log, "Assets/Gun.prefab:10:1: warning: no baker takes the component \"Aim\"");
    assert_contains(log, "  through an instance of Assets/Gun.prefab at Assets/Big.prefab:3:1\n"
                         "  through an instance of Assets/Big.prefab at Assets/Level.unity:3:1\n");
    assert_lacks(strstr(log, "Zoom"), "through an instance");
}
END_TEST

SUITE(unity_prefabs) {
    tcase_add_test(tests, overrides_one_instance_only);
    tcase_add_test(tests, outer_overrides_reach_through_nine_variants);
    tcase_add_test(tests, removes_and_adds);
    tcase_add_test(tests, older_additions_go_by_root_order);
    tcase_add_test(tests, overrides_lists);
    tcase_add_test(tests, leftovers_are_notes);
    tcase_add_test(tests, reads_the_format_before_nested_prefabs);
    tcase_add_loop_test(tests, a_model_is_one_object, 0, COUNT_OF(models));
    tcase_add_test(tests, a_variant_of_a_model_takes_overrides);
    tcase_add_test(tests, a_missing_prefab_may_be_lowered);
    tcase_add_test(tests, diagnostics_show_the_chain);
}
