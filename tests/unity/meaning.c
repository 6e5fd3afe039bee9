// What a Unity file means beyond its poses. Most of the files are in testdata/import.
#include <float.h>

#include "unity/files.h"

#define SECOND "--edition 2"
#define SUBSCENE(id, owner, scene)                                                              \
    component(114, id, owner, "MonoBehaviour",                                                  \
              format("  m_Script: {fileID: 11500000, guid: 45a335734b1572644a6a5d09d87adc65}\n" \
                     "  _SceneAsset: %s\n",                                                     \
                     link_to(102900000, scene)))

static void copy_case(const char *name) {
    run_ok("cp -R \"$PROJECT/testdata/import/%s/.\" .", name);
}

static const char *marker(int64_t id, int64_t owner, const char *script_guid, const char *fields) {
    return component(114, id, owner, "MonoBehaviour",
                     format("  m_Script: {fileID: 11500000, guid: %s}\n%s", script_guid, fields));
}

static const struct {
    const char *folder, *scene, *options, *first, *second;
} differences[] = {
    {"editor-only", "Assets/Level.unity", "", "Guide:immobile Guide/Ruler:immobile Wall:immobile",
     "Wall:immobile"},
    {"legacy-animation", "Assets/Level.unity", "", "Mill:stripped Mill/Sail:immobile",
     "Mill:root Mill/Sail:child"},
    {"markers", "Assets/Markers.unity", "",
     "Town:stripped Town/Mill:root Town/Mill/Sail:child Guides:stripped Guides/Gizmo:immobile Squad:stripped Squad/Slot:stripped",
     "Town:stripped Town/Mill:immobile Town/Mill/Sail:immobile Guides:baking-only Guides/Gizmo:baking-only Squad:no-transform Squad/Slot:no-transform"},
    {"markers", "Assets/Spawn.unity", "--with defs.json",
     "Spawner:no-transform @Assets\\/Rock.prefab:root @Assets\\/Rock.prefab/Empty:stripped",
     "Spawner:no-transform @Assets\\/Rock.prefab:immobile @Assets\\/Rock.prefab/Empty:stripped"},
};

START_TEST(the_first_edition_keeps_its_result_with_a_note) {
    copy_case(differences[_i].folder);
    const char *scene = differences[_i].scene;
    ck_assert_str_eq(outcomes_of(scene, differences[_i].options), differences[_i].first);
    assert_contains(read_file("level.report.json", NULL), "edition 2 would");
    ck_assert_str_eq(outcomes_of(scene, format("%s " SECOND, differences[_i].options)),
                     differences[_i].second);
    assert_lacks(read_file("level.report.json", NULL), "edition-differs");
}
END_TEST

START_TEST(a_static_prefab_stays_static_only_under_the_unity_rules) {
    copy_case("markers");
    outcomes_of("Assets/Spawn.unity", "--with defs.json " SECOND);
    assert_json(components_of("@Assets\\/Rock.prefab"), "Static", "{}");
    outcomes_of("Assets/Spawn.unity", "--with defs.json --rules documented " SECOND);
    assert_json(components_of("@Assets\\/Rock.prefab"), "Static", "absent");
}
END_TEST

START_TEST(old_and_odd_files_open_in_every_edition) {
    const char *edition = _i ? SECOND : "";
    copy_case("unmarked-placeholder");
    outcomes_of("Assets/Level.unity", edition);
    assert_json(components_of("Bay/Buoy"), "LocalToWorld/value/12", "6");
    copy_case("empty-prefab");
    ck_assert_str_eq(outcomes_of("Assets/Later.prefab", edition), "");
    write_file(
        "Assets/Uses.unity",
        join(
            HEADER, object(1, "Dock", 0, ""),
            format(
                "--- !u!1001 &5\nPrefab:\n  m_Modification:\n    m_TransformParent: {fileID: 2}\n  m_ParentPrefab: %s\n",
                link_to(100100000, "Later.prefab"))));
    meta("Later.prefab", "");
    ck_assert_str_eq(outcomes_of("Assets/Uses.unity", edition), "Dock:stripped");
    copy_case("nested-assets");
    assert_contains(outcomes_of("Assets/Events/Level.unity", edition), "Crate:immobile");
}
END_TEST

START_TEST(infinity_is_the_largest_value_of_a_field) {
    asset(
        "Level.unity", object(1, "Rope", 0, ""),
        script(
            3, 1, "Rope",
            "  force: Infinity\n  slack: -Infinity\n  reach: {x: 1, y: Infinity}\n  turns: Infinity\n  grip: Infinity\n  label: Infinity\n"),
        component(20, 4, 1, "Camera", "  far clip plane: Infinity\n"));
    write_json(
        "rope.json",
        "{'types': {'Rope': {'usage': 'None', 'fields': {'force': 'f32', 'slack': 'f64', 'reach': 'vec2',"
        "'turns': 'u8', 'grip': {'type': 'f32', 'max': 5}, 'label': 'string'}}}}");
    outcomes_of("Assets/Level.unity", "--with rope.json");
    const cJSON *baked = components_of("Rope");
    ck_assert((float)json_at(baked, "Rope/force")->valuedouble == FLT_MAX);
    ck_assert((float)json_at(baked, "Rope/reach/1")->valuedouble == FLT_MAX);
    ck_assert((float)json_at(baked, "Camera/far")->valuedouble == FLT_MAX);
    ck_assert(json_at(baked, "Rope/slack")->valuedouble == -DBL_MAX);
    assert_json(baked, "Rope/turns", "255");
    assert_json(baked, "Rope/grip", "5");
    assert_json(baked, "Rope/label", "'Infinity'");
}
END_TEST

START_TEST(an_override_can_make_an_object_editor_only) {
    asset("Lamp.prefab", object(1, "Lamp", 0, ""), component(108, 3, 1, "Light", ""));
    asset("Level.unity", instance(10, "Lamp.prefab", 0, set(1, "m_TagString", "EditorOnly"), ""),
          stripped(1, 11, 1, 10), object(20, "Switch", 0, ""),
          script(22, 20, "Switch", "  lamp: {fileID: 11}\n"));
    write_json("switch.json",
               "{'types': {'Switch': {'usage': 'None', 'fields': {'lamp': 'entity'}}}}");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", "--with switch.json --strict " SECOND),
                     "Switch:no-transform");
    assert_json(components_of("Switch"), "Switch/lamp", "null");
}
END_TEST

START_TEST(a_reference_into_another_section_becomes_null) {
    const char *section = "6c5b58f8d31375342a221ed113e71008";
    asset("Level.unity", object(1, "Far", 0, ""), marker(3, 1, section, "  SectionIndex: 2\n"),
          object(10, "Lamp", 2, ""), object(20, "Switch", 0, ""),
          script(22, 20, "Switch", "  lamp: {fileID: 10}\n"));
    write_json("switch.json",
               "{'types': {'Switch': {'usage': 'None', 'fields': {'lamp': 'entity'}}}}");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", "--with switch.json " SECOND),
                     "Far:no-transform Far/Lamp:no-transform Switch:no-transform");
    assert_json(parse_json(read_file("level.report.json", NULL)), "objects/1/section", "2");
    assert_contains(read_file("level.report.json", NULL), "dropped-reference");
    assert_json(components_of("Switch"), "Switch/lamp", "null");
    asset("Level.unity", object(1, "Far", 0, ""), marker(3, 1, section, "  SectionIndex: -1\n"));
    assert_contains(run("bake Assets/Level.unity " SECOND).err, "[out-of-range]");
}
END_TEST

START_TEST(a_baker_can_take_a_layer_a_tag_or_any_class) {
    write_file(
        "Assets/Level.unity",
        join(HEADER,
             "--- !u!1 &1\nGameObject:\n  m_Name: Bell\n  m_Layer: 4\n  m_TagString: Player\n",
             component(4, 2, 1, "Transform", "  m_Father: {fileID: 0}\n"),
             component(82, 3, 1, "AudioSource", "  m_Enabled: 1\n  m_Volume: 0.5\n"),
             object(10, "Mute", 0, ""), component(82, 12, 10, "AudioSource", "  m_Enabled: 0\n")));
    write_json(
        "game.json",
        "{'types': {'Sound': {'fields': {'volume': 'f32'}}, 'Layer': {'fields': {'index': 'u8'}}}, 'bakers': ["
        "{'name': 'a', 'authoring': 'AudioSource', 'add': {'Sound': {'volume': {'from': 'm_Volume'}}}},"
        "{'name': 'b', 'authoring': 'GameObject', 'when': {'tag': 'Player'}, 'add': {'Layer': {'index': {'from': 'layer'}}}}]}");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", "--with game.json " SECOND),
                     "Bell:no-transform Mute:stripped");
    assert_json(components_of("Bell"), "Sound/volume", "0.5");
    assert_json(components_of("Bell"), "Layer/index", "4");
    ck_assert_str_eq(outcomes_of("Assets/Level.unity", "--with game.json"),
                     "Bell:stripped Mute:stripped");
}
END_TEST

// An animated object that is static, which is the warning static-dynamic.
static const char *stuck(void) {
    return join("--- !u!1 &50\nGameObject:\n  m_Name: Mill\n  m_StaticEditorFlags: 1\n",
                component(4, 51, 50, "Transform", "  m_Father: {fileID: 0}\n"),
                component(95, 52, 50, "Animator", ""));
}

START_TEST(only_subscenes_and_their_prefabs_get_warnings_about_baking) {
    asset("Main.unity", stuck(), object(1, "Sub", 0, ""), SUBSCENE(3, 1, "Sub.unity"));
    asset("Sub.unity", stuck(), object(1, "Spawner", 0, ""),
          script(3, 1, "Spawner", format("  what: %s\n", link_to(50, "Used.prefab"))));
    asset("Menu.unity", stuck());
    asset("Used.prefab", stuck());
    asset("Unused.prefab", stuck());
    static const char *const files[] = {"Sub.unity", "Used.prefab", "Main.unity", "Menu.unity",
                                        "Unused.prefab"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ck_assert_int_eq(
            strstr(findings_of(format("Assets/%s " SECOND, files[i])), "static-dynamic") != NULL,
            i < 2);
        assert_contains(findings_of(format("Assets/%s", files[i])), "static-dynamic");
    }
    run_ok("bake Assets/Main.unity -o main.bin --strict " SECOND
           " && " VALIDATE("report") "main.report.json");
    assert_json(parse_json(read_file("main.report.json", NULL)), "subScenes",
                "['Assets/Sub.unity']");
    assert_contains(run_ok("bake diff main.report.json Assets/Main.unity " SECOND).out,
                    "No differences");
    assert_contains(run_ok("bake Assets/Menu.unity " SECOND).err, "static-dynamic");
}
END_TEST

SUITE(unity_meaning) {
    tcase_add_loop_test(tests, the_first_edition_keeps_its_result_with_a_note, 0,
                        COUNT_OF(differences));
    tcase_add_test(tests, a_static_prefab_stays_static_only_under_the_unity_rules);
    tcase_add_loop_test(tests, old_and_odd_files_open_in_every_edition, 0, 2);
    tcase_add_test(tests, infinity_is_the_largest_value_of_a_field);
    tcase_add_test(tests, an_override_can_make_an_object_editor_only);
    tcase_add_test(tests, a_reference_into_another_section_becomes_null);
    tcase_add_test(tests, a_baker_can_take_a_layer_a_tag_or_any_class);
    tcase_add_test(tests, only_subscenes_and_their_prefabs_get_warnings_about_baking);
}
