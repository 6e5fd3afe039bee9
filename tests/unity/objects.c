// GameObjects, transforms and components, without prefabs.
#include "unity/files.h"

START_TEST(keeps_pose_name_and_flags) {
    asset(
        "Level.unity",
        object(10,
               "\"\\u8840 \\uD83D\\uDE00 \"\n  m_IsActive: 0\n  m_StaticEditorFlags: 4294967295", 0,
               "  m_LocalPosition: {x: -.5, y: 1e-05,\n    z: -0}\n"
               "  m_LocalRotation: {x: 0, y: 1, z: 0, w: 0}\n  m_LocalScale: {x: 1, y: 2, z: 3}\n"),
        object(INT64_MIN, "12", 0, "  m_LocalRotation: {x: 0, y: 0, z: 0, w: 0}\n"));
    cJSON *scene = import_level();
    assert_json(scene, "rules", "'unity'");
    assert_json(scene, "objects/0",
                "{'name':'血 😀 ','id':'10','position':[-0.5,1e-05,0],'rotation':[0,1,0,0],"
                "'scale':[1,2,3],'static':true,'active':false}");
    assert_json(scene, "objects/1", "{'name':'12','id':'-9223372036854775808'}");
    assert_contains(level_log(0), "rotations that are all zeros");
}
END_TEST

START_TEST(orders_siblings) {
    const char *family = join(object(10, "A", 0,
                                     "  m_RootOrder: 1\n  m_Children:\n"
                                     "  - {fileID: 41}\n  - {fileID: 31}\n"),
                              object(20, "B", 0, "  m_RootOrder: 0\n"), object(30, "C", 11, ""),
                              object(40, "D", 11, ""));
    asset("Level.unity", family);
    ck_assert_str_eq(outline(import_level()), "B A(D C)");
    asset("Level.unity", family,
          "--- !u!1660057539 &9223372036854775807\nSceneRoots:\n  m_Roots:\n  - {fileID: 11}\n"
          "  - {fileID: 21}\n");
    ck_assert_str_eq(outline(import_level()), "A(D C) B");
    asset("Level.unity", object(20, "First", 0, ""), object(10, "Second", 0, ""));
    ck_assert_str_eq(outline(import_level()), "First Second");
}
END_TEST

static const char *rect(const char *low, const char *high, const char *at, const char *size,
                        const char *pivot) {
    return format(
        "  m_LocalPosition: {x: 999, y: 999, z: 3}\n  m_AnchorMin: {%s}\n  m_AnchorMax: {%s}\n"
        "  m_AnchoredPosition: {%s}\n  m_SizeDelta: {%s}\n  m_Pivot: {%s}\n",
        low, high, at, size, pivot);
}

START_TEST(lays_out_rect_transforms) {
    const char *zero = "x: 0, y: 0";
    const char *one = "x: 1, y: 1";
    const char *half = "x: 0.5, y: 0.5";
    asset("Level.unity",
          object(10, "Canvas", 0, rect(one, one, "x: 7, y: 8", "x: 200, y: 100", zero)),
          object(20, "Panel", 11, rect(zero, one, zero, "x: -20, y: -20", half)),
          object(30, "Corner", 21, rect(one, one, "x: -5, y: -1", one, half)));
    cJSON *scene = import_level();
    assert_json(scene, "objects/0/position", "[7,8,3]");
    assert_json(scene, "objects/0/children/0/position", "[100,50,3]");
    assert_json(scene, "objects/0/children/0/children/0/position", "[85,39,3]");
}
END_TEST

START_TEST(maps_built_in_components) {
    meta("Hull.fbx", "");
    asset(
        "Level.unity", object(10, "All", 0, ""),
        component(23, 12, 10, "MeshRenderer",
                  join("  m_Materials:\n  - ", link_to(21, "Gone.mat"), "\n  - {fileID: 0}\n")),
        component(33, 13, 10, "MeshFilter", join("  m_Mesh: ", link_to(-43, "Hull.fbx"), "\n")),
        component(108, 14, 10, "Light",
                  "  m_Type: 0\n  m_Color: {r: 1, g: 0.5, b: 0, a: 1}\n  m_Intensity: 2\n"
                  "  m_Range: 9\n  m_SpotAngle: 30\n"),
        component(20, 15, 10, "Camera",
                  "  near clip plane: 1\n  far clip plane: 50\n  field of view: 40\n"
                  "  orthographic: 1\n  orthographic size: 5\n"),
        component(54, 16, 10, "Rigidbody", "  m_Mass: 3\n  m_UseGravity: 0\n  m_IsKinematic: 1\n"),
        component(65, 17, 10, "BoxCollider", "  m_Size: {x: 1, y: 2, z: 3}\n"),
        component(65, 18, 10, "BoxCollider", "  m_IsTrigger: 1\n"),
        component(135, 19, 10, "SphereCollider", "  m_Center: {x: 0, y: 1, z: 0}\n"),
        component(136, 20, 10, "CapsuleCollider", "  m_Height: 4\n  m_Direction: 2\n"),
        component(95, 21, 10, "Animator", ""), component(54, 22, 10, "Rigidbody", ""),
        object(30, "Skin", 0, ""),
        component(137, 32, 30, "SkinnedMeshRenderer", "  m_Mesh: {fileID: 33}\n"),
        "--- !u!43 &33\nMesh:\n  m_Name: Kept here\n");
    cJSON *scene = import_level();
    cJSON *all = json_at(scene, "objects/0/components");
    assert_json(
        all, "MeshRenderer",
        format("{'mesh':'Assets/Hull.fbx#-43','materials':['%s#21','']}", guid("Gone.mat")));
    assert_json(all, "Light",
                "{'kind':'spot','color':[1,0.5,0],'intensity':2,'range':9,'spotAngle':30}");
    assert_json(all, "Camera", "{'orthographic':true,'fieldOfView':40,'size':5,'near':1,'far':50}");
    assert_json(all, "Rigidbody", "{'mass':3,'kinematic':true,'useGravity':false}");
    assert_json(all, "BoxCollider", "[{'size':[1,2,3]},{'isTrigger':true}]");
    assert_json(all, "SphereCollider", "{'center':[0,1,0]}");
    assert_json(all, "CapsuleCollider", "{'height':4,'axis':'z'}");
    assert_json(all, "Animated", "{}");
    assert_json(scene, "objects/1/components/MeshRenderer/mesh", "'#33'");
}
END_TEST

START_TEST(reports_what_it_leaves_out) {
    meta("Docks.unity", "");
    asset("Level.unity", "--- !u!104 &2\nRenderSettings:\n  m_Fog: 0\n", object(10, "Bell", 0, ""),
          component(82, 12, 10, "AudioSource", ""), component(82, 13, 10, "AudioSource", ""),
          component(108, 14, 10, "Light", "  m_Enabled: 0\n"),
          script(15, 10, "Off", "  m_Enabled: 0\n"),
          component(114, 16, 10, "MonoBehaviour", "  m_Script: {fileID: 0}\n"),
          component(114, 17, 10, "MonoBehaviour",
                    join("  m_Script: {fileID: 11500000, guid: 45a335734b1572644a6a5d09d87adc65}\n"
                         "  _SceneAsset: ",
                         link_to(102900000, "Docks.unity"), "\n")));
    assert_json(import_level(), "objects/0/components", "absent");
    const char *log = level_log(0);
    assert_contains(log, "AudioSource components (2)");
    assert_contains(log, "disabled components (2)");
    assert_contains(log, "MonoBehaviours with no script (1)");
    assert_contains(log, "settings and assets kept in the file (1)");
    assert_contains(log, "the SubScene Assets/Docks.unity");
}
END_TEST

START_TEST(reads_files_as_they_are_saved) {
    asset("Level.unity", object(10, "Månen", 0, "  m_LocalPosition: {x: 1, y: 2,\n    z: 3}\n"),
          component(95, 12, 10, "Animator", ""));
    import_level();
    run_ok(
        "sed 's/$/\\r/' Assets/Level.unity >crlf.unity && tr '\\n' '\\r' <Assets/Level.unity >cr.unity &&"
        "(printf '\\357\\273\\277'; cat Assets/Level.unity) >bom.unity &&"
        "iconv -f UTF-8 -t UTF-16 Assets/Level.unity >wide.unity &&"
        "for name in crlf cr bom wide; do bake $name.unity && cmp $name.bin direct.bin || exit 1; done &&"
        "bake - -o piped.bin <bom.unity && cmp piped.bin direct.bin");
}
END_TEST

SUITE(unity_objects) {
    tcase_add_test(tests, keeps_pose_name_and_flags);
    tcase_add_test(tests, orders_siblings);
    tcase_add_test(tests, lays_out_rect_transforms);
    tcase_add_test(tests, maps_built_in_components);
    tcase_add_test(tests, reports_what_it_leaves_out);
    tcase_add_test(tests, reads_files_as_they_are_saved);
}
