// What a glTF file says beyond poses, and what each edition makes of it.
#include <stdlib.h>

#include "gltf/files.h"

#define HIDDEN "'KHR_node_visibility':{'visible':false}"
#define LIT "'KHR_lights_punctual':{'light':0}"
#define LIGHTS "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point'}]}}"

static void assert_edition_1_notes(const char *file, const char *message) {
    assert_contains(run_ok("bake check --strict --edition 1 %s", file).err,
                    format("note: edition 2 would %s", message));
    assert_lacks(run("bake check --edition 2 %s", file).err, "edition-differs");
}

START_TEST(a_light_with_no_range_has_no_limit) {
    copy_case("light.gltf");
    cJSON *entities = bake_entities(format("light.gltf --edition %d", _i));
    ck_assert_str_eq(component_of(entities, "Lamp", "Light/range"), "0");
    ck_assert_str_eq(component_of(entities, "Lamp", "Light/intensity"), "500");
}
END_TEST

START_TEST(a_camera_with_no_far_plane_sees_to_the_largest_float) {
    write_gltf(
        "'nodes':[{'camera':0}],'cameras':[{'type':'perspective','perspective':{'yfov':1}}]");
    ck_assert_str_eq(component_of(bake_entities("model.gltf"), "node_0", "Camera/far"), "1000");
    const char *limit =
        component_of(bake_entities("model.gltf --edition 2"), "node_0", "Camera/far");
    ck_assert(strtof(limit, NULL) == 0x1.fffffep127F);
    assert_edition_1_notes("model.gltf", "put an infinite far plane");
}
END_TEST

START_TEST(meshes_and_materials_of_one_name_stay_apart) {
    copy_case("names.gltf");
    assert_contains(findings_of("names.gltf"), "note ambiguous-mesh");
    ck_assert_str_eq(
        component_of(bake_entities("names.gltf --edition 2"), "Boulder", "MeshRenderer"),
        "{'materials':['names.gltf#/materials/1'],'mesh':'names.gltf#/meshes/1'}");
}
END_TEST

START_TEST(a_file_that_needs_a_later_version_is_refused) {
    copy_case("minversion.gltf");
    Result result = run("bake minversion.gltf --edition 2");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "minversion.gltf:4:17: error: the file needs glTF 2.1");
    assert_edition_1_notes("minversion.gltf", "refuse");
    write_json("a.json", "{'edition':2,'objects':[{'components':{'MeshRenderer':"
                         "{'mesh':'minversion.gltf'}}}]}");
    ck_assert_str_eq(findings_of("a.json"), "error bad-asset Object;");
    const char *versions[] = {"2.0", "1.9", "2", "2.10", "3.0"};
    for (size_t i = 0; i < COUNT_OF(versions); i++) {
        write_json("b.gltf", format("{'asset':{'version':'2.10','minVersion':'%s'}}", versions[i]));
        ck_assert_int_eq(run("bake b.gltf --edition 2").status, i >= 3);
    }
}
END_TEST

START_TEST(a_hidden_node_and_its_descendants_draw_nothing) {
    copy_case("hidden.gltf");
    ck_assert_int_eq(cJSON_GetArraySize(bake_entities("hidden.gltf")), 3);
    cJSON *entities = bake_entities("hidden.gltf --edition 2");
    ck_assert_int_eq(cJSON_GetArraySize(entities), 1);
    ck_assert_str_eq(json_text(entities, "0/path"), "'Floor'");
    assert_edition_1_notes("hidden.gltf", "give a hidden node");
}
END_TEST

START_TEST(a_hidden_node_keeps_all_that_is_not_seen) {
    write_gltf(
        LIGHTS
        ",'meshes':[{}],'cameras':[{'type':'orthographic'}],'accessors':[{'count':2,"
        "'type':'VEC3','componentType':5126}],'nodes':[{'name':'Wall','mesh':0,'camera':0,"
        "'children':[1,2],'extensions':{" HIDDEN "," LIT "},'extras':{'MeshCollider':1,"
        "'Light.range':2,'components':{'MeshRenderer':{'materials':['Tar']}}}},"
        "{'mesh':0,'extensions':{'KHR_node_visibility':{'visible':true}," LIT "}},"
        "{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}]");
    cJSON *entities = bake_entities("model.gltf --edition 2");
    ck_assert_int_eq(cJSON_GetArraySize(entities), 1);
    ck_assert_str_eq(component_of(entities, "Wall", "MeshRenderer"), "absent");
    ck_assert_str_eq(component_of(entities, "Wall", "Light"), "absent");
    ck_assert_str_eq(component_of(entities, "Wall", "Camera/orthographic"), "true");
    ck_assert_str_eq(component_of(entities, "Wall", "MeshCollider/mesh"), "'model.gltf#/meshes/0'");
}
END_TEST

START_TEST(a_node_that_an_animation_shows_starts_disabled) {
    write_gltf(
        "'meshes':[{}],'nodes':[{'name':'Ghost','mesh':0,'children':[1,2],'extensions':{" HIDDEN
        "}},{'name':'Chain','mesh':0},{'name':'Rig','mesh':0,'extensions':{" HIDDEN "}}],"
        "'animations':[{'channels':[{'target':{'path':'pointer','extensions':"
        "{'KHR_animation_pointer':{'pointer':'/nodes/0/extensions/KHR_node_visibility/visible'}}}}]}]");
    cJSON *entities = bake_entities("model.gltf --edition 2");
    ck_assert_str_eq(component_of(entities, "Ghost", "Animated"), "absent");
    ck_assert_str_eq(component_of(entities, "Ghost/Chain", "Disabled"), "{}");
    ck_assert_str_eq(component_of(entities, "Ghost/Chain", "MeshRenderer/mesh"),
                     "'model.gltf#/meshes/0'");
    ck_assert_ptr_null(find_by_path(entities, "Ghost/Rig"));
}
END_TEST

START_TEST(a_skinned_mesh_has_joints_and_no_bounds) {
    copy_case("skin.gltf");
    ck_assert_str_eq(component_of(bake_entities("skin.gltf"), "Body", "Skin"), "absent");
    cJSON *entities = bake_entities("skin.gltf --edition 2");
    ck_assert_str_eq(component_of(entities, "Body", "Skin"), "{'joints':['Hip']}");
    ck_assert_str_eq(component_of(entities, "Body", "MeshRenderer/mesh"), "'skin.gltf#/meshes/0'");
    ck_assert_str_eq(component_of(entities, "Body", "RenderBounds"), "absent");
    assert_lacks(findings_of("skin.gltf --edition 2"), "unmeasured-mesh");
    assert_edition_1_notes("skin.gltf", "give a skinned mesh a Skin");
}
END_TEST

START_TEST(each_instance_of_a_skinned_model_has_its_own_joints) {
    write_gltf("'meshes':[{}],'skins':[{'joints':[3,2,4]}],'scenes':[{'nodes':[0]}],'nodes':["
               "{'name':'Rig','children':[1,2,3]},{'name':'Body','mesh':0,'skin':0},"
               "{'name':'#a/b'},{'name':'#a/b'},{'name':'Elsewhere'}]");
    write_json("level.json", "{'edition':2,'prefabs':{'Man':{'file':'model.gltf'}},'objects':["
                             "{'prefab':'Man','name':'A'},{'prefab':'Man','name':'B'}]}");
    ck_assert_str_eq(component_of(bake_entities("level.json"), "B/Body", "Skin/joints"),
                     "['B/\\\\#a\\\\/b#2','B/\\\\#a\\\\/b',null]");
    assert_contains(read_file("direct.report.json", NULL), "joints outside the scene");
}
END_TEST

START_TEST(a_skinned_mesh_is_not_moved_by_its_node_in_a_whole_model) {
    copy_case("skin.gltf");
    write_json("a.json",
               "{'edition':2,'objects':[{'components':{'MeshRenderer':{'mesh':'skin.gltf'}}}]}");
    ck_assert_str_eq(component_of(bake_entities("a.json"), "Object", "RenderBounds"),
                     "{'max':[1,1,0],'min':[0,0,0]}");
}
END_TEST

START_TEST(a_type_named_skin_wins) {
    write_json("a.json", "{'edition':2,'types':{'Skin':{'usage':[],'fields':{'tone':'u8'}}},"
                         "'objects':[{'components':{'Skin':{'tone':3}}}]}");
    ck_assert_str_eq(component_of(bake_entities("a.json"), "Object", "Skin"), "{'tone':3}");
    write_json("b.json", "{'objects':[{'usage':[],'components':{'Skin':{}}}]}");
    ck_assert_str_eq(findings_of("b.json"), "warning no-baker Object;");
}
END_TEST

SUITE(gltf_meaning) {
    tcase_add_loop_test(tests, a_light_with_no_range_has_no_limit, 1, 3);
    tcase_add_test(tests, a_camera_with_no_far_plane_sees_to_the_largest_float);
    tcase_add_test(tests, meshes_and_materials_of_one_name_stay_apart);
    tcase_add_test(tests, a_file_that_needs_a_later_version_is_refused);
    tcase_add_test(tests, a_hidden_node_and_its_descendants_draw_nothing);
    tcase_add_test(tests, a_hidden_node_keeps_all_that_is_not_seen);
    tcase_add_test(tests, a_node_that_an_animation_shows_starts_disabled);
    tcase_add_test(tests, a_skinned_mesh_has_joints_and_no_bounds);
    tcase_add_test(tests, each_instance_of_a_skinned_model_has_its_own_joints);
    tcase_add_test(tests, a_skinned_mesh_is_not_moved_by_its_node_in_a_whole_model);
    tcase_add_test(tests, a_type_named_skin_wins);
}
