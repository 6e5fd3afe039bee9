// Levels that are authored with Blender's custom properties, which reach a glTF file as extras.
#include "base/text.h"
#include "gltf/files.h"

#define POINTER(name) "{'name':'" name "','type':'Object'}"

static void write_definitions(void) {
    write_project(
        "'types':{'Enemy':{'usage':[]},'Bare':{},'Health':{'usage':[],'fields':{'points':'u8'}},"
        "'Game.Door':{'usage':[],'fields':{'to':'entity','all':'entity[]','lock':'Health'}}},"
        "'prefabs':{'Thug':{'position':[1,2,3],'scale':2,'usage':['Dynamic'],'components':{'Enemy':{},"
        "'Health':{'points':5}},'children':[{'name':'Hat','id':'hat','usage':[]}]}},"
        "'targets':{'server':{'drop':['Decoration']}}");
}

static cJSON *bake_nodes(const char *nodes) {
    write_definitions();
    write_gltf(format("'meshes':[{}],'nodes':[%s]", nodes));
    return bake_entities("model.gltf");
}

static const char *errors_of_nodes(const char *nodes) {
    write_definitions();
    write_gltf(format("'nodes':[%s]", nodes));
    Result result = run("bake model.gltf --strict");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "model.gltf:1:");
    return result.err;
}

static const char *path_of(const char *reference) {
    return run_ok("bake inspect direct.bin '%s' | head -n 1", reference).out;
}

// blender_level.py makes it.
START_TEST(a_whole_level_bakes_as_it_was_authored) {
    static const char *const expected[][3] = {
        {"Ground", "Static", "{}"},
        {"Ground", "MeshCollider/mesh", "'level.gltf#/meshes/0'"},
        {"Start", "PlayerStart", "{}"},
        {"Key.001", "Key", "{'code':'Docks'}"},
        {"Key.001", "Disabled", "{}"},
        {"Gate", "Door", "{'opener':'Key.001','locked':true}"},
        {"Gate", "BoxCollider/size", "[4,3,0.25]"},
        {"Thug", "Health", "{'points':50}"},
        {"Thug", "Enemy", "{}"},
        {"Thug.001", "Health", "{'points':80}"},
        {"Thug.001", "Enemy", "absent"},
        {"Thug.001", "MeshRenderer", "absent"},
        {"Crate", "Rigidbody/mass", "20"},
        {"Lamp", "Light/range", "12"},
        {"Lamp", "Static", "{}"},
        {"House/Walls/Door", "Door/opener", "'House/Lever'"},
        {"House.001/Walls/Door", "Door/opener", "'House.001/Lever'"},
        {"South/Right/Walls/Door", "Door/opener", "'South/Right/Lever'"},
        {"Pole/Flag", "Skin", "{'joints':['Pole/Halyard']}"},
        {"Rock", "Key", "absent"},
    };
    run_ok("cp $PROJECT/testdata/blender/* .");
    write_block("shown.json", "man/bake-blender.7.md", "json");
    ck_assert(files_equal("shown.json", "bake.json"));
    cJSON *entities = bake_entities("level.gltf --strict");
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_str_eq(component_of(entities, expected[i][0], expected[i][1]), expected[i][2]);
    }
    ck_assert_str_eq(path_of("#key"), "Key.001\n");
    ck_assert_str_eq(path_of("#forge/#door"), "House.001/Walls/Door\n");
    ck_assert_str_eq(path_of("#north/#right/#lever"), "North/Right/Lever\n");
    ck_assert_str_eq(json_text(find_by_path(entities, "House.001/Lever"), "section"), "2");
    ck_assert_str_eq(json_text(find_by_path(entities, "North/Left/Walls"), "section"), "3");
    const char *notes = run_ok("bake check --strict --simulate").err;
    assert_contains(notes, "give no component: \"scatter\", \"lod.bias\" [");
    assert_contains(notes, "the extras of meshes: \"Key.code\" [");
    assert_contains(notes, "the scene's own extras: \"author\" [");
}
END_TEST

START_TEST(edition_1_passes_over_the_level_and_says_so) {
    run_ok("cp $PROJECT/testdata/blender/level.gltf .");
    cJSON *entities = bake_entities("level.gltf --strict");
    ck_assert_ptr_null(find_by_path(entities, "Start"));
    ck_assert_str_eq(component_of(entities, "Key.001", "Disabled"), "absent");
    ck_assert_str_eq(component_of(entities, "Lamp", "Static"), "absent");
    ck_assert_str_eq(json_text(find_by_path(entities, "House/Lever"), "section"), "0");
    const char *notes = run_ok("bake check level.gltf").err;
    const char *actions[] = {"read the property \"id\"",
                             "read the property \"section\"",
                             "read the property \"active\"",
                             "read the property \"prefab\"",
                             "read the property \"components\" as JSON text",
                             "add each component"};
    for (size_t i = 0; i < COUNT_OF(actions); i++) {
        assert_contains(notes, format("note: edition 2 would %s", actions[i]));
    }
    assert_contains(notes, "components: \"MeshCollider\", \"PlayerStart\", \"Key.code\", ");
}
END_TEST

// Its gate is in section 0, and points to a key in section 1. Only a `key` field may do that.
START_TEST(an_export_with_nested_properties_bakes) {
    copy_case("blender-properties.gltf");
    copy_case("blender-types.json");
    write_project("'include':'blender-types.json'");
    ck_assert_str_eq(findings_of("blender-properties.gltf"),
                     "note not-imported ;error cross-section Gate;");
    run_ok("sed 's/\"entity\"/\"key\"/' blender-types.json >keys.json");
    write_project("'include':'keys.json'");
    cJSON *entities = bake_entities("blender-properties.gltf --strict");
    ck_assert_str_eq(component_of(entities, "Start", "PlayerStart"), "{}");
    ck_assert_str_eq(component_of(entities, "Flat", "PlayerStart"), "{}");
    ck_assert_str_eq(component_of(entities, "Flat", "Key/code"), "'x'");
    ck_assert_str_eq(component_of(entities, "Thug", "LocalTransform/scale"), "1");
    ck_assert_str_eq(component_of(entities, "Key", "Disabled"), "{}");
    ck_assert_str_eq(path_of("#h1/#door"), "House1/Walls/Door\n");
    assert_contains(read_file("scene.json", NULL), "{\"key\": \"Key\"}");
}
END_TEST

START_TEST(the_import_does_not_depend_on_the_definitions) {
    write_gltf("'nodes':[{'extras':{'Enemy':1}}]");
    write_json("game.json", "{'types':{'Enemy':{'usage':[]}}}");
    run_ok(
        "bake import model.gltf --edition 2 -o a.json && bake a.json --with game.json && "
        "bake model.gltf --edition 2 --with game.json && bake inspect a.bin node_0 | grep Enemy");
    ck_assert(files_equal("a.bin", "model.bin"));
    run_ok(VALIDATE("scene") "a.json");
}
END_TEST

// ---- Extras that are not bake's

START_TEST(another_application_may_use_the_same_keys) {
    copy_case("extras.gltf");
    ck_assert_int_eq(cJSON_GetArraySize(bake_entities(format("extras.gltf --edition %d", _i))), 2);
    assert_contains(read_file("direct.report.json", NULL),
                    "not in bake's form: \\\"usage\\\", \\\"components\\\"");
}
END_TEST

static const char *const foreign[] = {
    "'usage':35044",
    "'usage':true",
    "'usage':{'Dynamic':1}",
    "'usage':['Office',2.5]",
    "'usage':'none of the above'",
    "'static':'geometry'",
    "'static':[1]",
    "'components':3",
    "'components':'hinge'",
    "'components':{'hinge':'steel','parts':[1,2]}",
    "'id':{'guid':1}",
    "'section':'A-A'",
    "'active':7",
    "'prefab':4",
    "'height':1",
    "'Health':100",
    "'Camera':'Main'",
    "'cycles.samples':4",
    "'addon':{'target':" POINTER("Gone") "}",
    "'Health.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a.a':1",
};

START_TEST(a_foreign_value_changes_nothing_and_is_named) {
    write_definitions();
    const char *key = format("\"%.*s\"", (int)strcspn(foreign[_i] + 1, "'"), foreign[_i] + 1);
    for (int edition = 1; edition <= 2; edition++) {
        write_gltf("'meshes':[{}],'nodes':[{'mesh':0}]");
        run_ok("bake model.gltf --edition %d -o plain.bin", edition);
        write_gltf(format("'meshes':[{}],'nodes':[{'mesh':0,'extras':{%s}}]", foreign[_i]));
        assert_contains(run_ok("bake model.gltf --strict --edition %d", edition).err,
                        format(": %s [not-imported]", key));
        ck_assert(files_equal("plain.bin", "model.bin"));
    }
}
END_TEST

START_TEST(the_note_names_the_first_keys_once) {
    Text keys = {.heap = test_heap()};
    for (int i = 0; i < 23; i++) {
        text_format(&keys, "'k%d':'',", i);
    }
    write_gltf(format("'nodes':[{'extras':{'k0':1}},{'extras':{%s}}]", text_string(&keys)));
    const char *notes = run_ok("bake model.gltf --edition %d", _i).err;
    assert_contains(notes, ": \"k0\", \"k1\", ");
    assert_contains(notes, "\"k19\" and 3 more [");
}
END_TEST

static const struct {
    const char *extras, *message;
} mistakes[] = {
    {"'usage':'Dynamc'", "did you mean \"Dynamic\""},
    {"'usage':['Dynamic','Office']", "unknown usage flag \"Office\""},
    {"'usage':'Dynamic|Office'", "unknown usage flag \"Office\""},
    {"'static':'ture'", "static must be true or false"},
    {"'section':-1", "section is out of range"},
    {"'section':1.5", "section must be a whole number"},
    {"'prefab':'Thug.001'", "unknown prefab \"Thug.001\""},
    {"'components':{'Health':3}", "the component Health must be an object"},
    {"'components':'{Enemy: {}}'", "at character 2 of \"components\": expected a key"},
    {"'components':'{\\'Enemy\\':{}} x'", "expected the end of the file"},
    {"'components':'{\\'Enemy\\':{},\\'Enemy\\':{}}'", "the key \"Enemy\" is repeated"},
    {"'components':'{\\'Health\\':{\\'points\\':-1}}'", "Health.points is out of range"},
    {"'Enmey':1", "did you mean \"Enemy\""},
    {"'health.points':1", "did you mean \"Health\""},
    {"'Health.pionts':1", "did you mean \"points\""},
    {"'Health.points':2.5", "Health.points must be a whole number"},
    {"'Bare':1", "give its type a \"usage\""},
    {"'Game.Door.to':" POINTER("Gone"), "the reference \"Gone\" names nothing"},
};

START_TEST(a_mistake_is_reported_on_its_object) {
    const char *errors =
        errors_of_nodes(format("{'name':'Gate','extras':{%s}}", mistakes[_i].extras));
    assert_contains(errors, mistakes[_i].message);
    assert_contains(errors, "in Gate");
}
END_TEST

// ---- Properties

static const struct {
    const char *extras, *steps, *value;
} forms[] = {
    {"'Enemy':true", "Enemy", "{}"},
    {"'Enemy':''", "Enemy", "{}"},
    {"'Enemy':2", "Enemy", "{}"},
    {"'Enemy':0.0", "Enemy", "absent"},
    {"'Enemy':'False'", "Enemy", "absent"},
    {"'Enemy':null", "Enemy", "absent"},
    {"'Enemy':0,'components':{'Enemy':{}}", "Enemy", "absent"},
    {"'Health':'yes'", "Health", "{'points':0}"},
    {"'Health':{'points':3}", "Health", "{'points':3}"},
    {"'Health.points':'4','Health':1", "Health", "{'points':4}"},
    {"'Health.points':4,'components':{'Health':{'points':9}}", "Health", "{'points':4}"},
    {"'Game.Door.lock.points':6,'Game.Door.to':'.'", "Game.Door/lock", "{'points':6}"},
    {"'Game.Door.all':[" POINTER("It") ",null]", "Game.Door/all", "['It',null]"},
    {"'MeshRenderer.materials':['Tar']", "MeshRenderer",
     "{'materials':['Tar'],'mesh':'model.gltf#/meshes/0'}"},
    {"'MeshCollider.convex':1", "MeshCollider/mesh", "'model.gltf#/meshes/0'"},
    {"'components':{'MeshCollider':{}}", "MeshCollider/mesh", "'model.gltf#/meshes/0'"},
    {"'MeshCollider':0", "MeshCollider", "absent"},
    {"'MeshCollider':'by hand'", "MeshCollider", "absent"},
    {"'Components':' {\\'Enemy\\': {},}'", "Enemy", "{}"},
    {"'active':'off'", "Disabled", "{}"},
    {"'active':1,'Active':0", "Disabled", "absent"},
    {"'prefab':{'name':'Thug','type':'Collection'}", "Health", "{'points':5}"},
    {"'prefab':'','id':''", "Health", "absent"},
    {"'prefab':'Thug'", "LocalTransform", "{'position':[0,0,0],'rotation':[0,0,0,1],'scale':1}"},
    {"'prefab':'Thug','Light':0,'Health':0", "Health", "absent"},
};

START_TEST(a_property_may_be_typed_in_many_ways) {
    cJSON *entities = bake_nodes(format("{'name':'It','mesh':0,'extras':{%s}}", forms[_i].extras));
    ck_assert_str_eq(component_of(entities, "It", forms[_i].steps), forms[_i].value);
    run_ok("bake check --strict model.gltf");
}
END_TEST

START_TEST(a_property_may_be_the_marker_of_a_target) {
    ck_assert_int_eq(
        cJSON_GetArraySize(bake_nodes("{'mesh':0,'extras':{'Decoration':1}},{'mesh':0}")), 2);
    assert_contains(run_ok("bake model.gltf --target server").out, "1 entity");
}
END_TEST

START_TEST(a_scene_file_may_have_properties_in_an_override) {
    write_definitions();
    write_json("a.json", "{'objects':[{'prefab':'Thug','overrides':{'Hat':{'properties':"
                         "{'Health.points':2}}}}]}");
    ck_assert_str_eq(component_of(bake_entities("a.json"), "Thug/Hat", "Health"), "{'points':2}");
    write_json("b.json", "{'objects':[{'usage':[],'properties':[]}]}");
    ck_assert_str_eq(findings_of("b.json"), "error wrong-type Object;");
}
END_TEST

// ---- Collections

// A node that refers to `target`, which is JSON.
static const char *door(const char *name, const char *id, const char *target) {
    return format("{'name':'%s','extras':{'id':'%s','Game.Door.to':%s}}", name, id, target);
}

static const char *two_houses(const char *first_door, const char *second_door) {
    return format("{'name':'A','children':[1]},%s,{'name':'B','children':[3]},%s", first_door,
                  second_door);
}

START_TEST(a_collection_may_be_in_the_scene_as_well_as_instanced) {
    const char *inn = "{'name':'Inn','children':[2,3],'extras':{'id':7,'prefab':'Thug'}}";
    const char *repeated = door("Door", "door", "'#door'");
    cJSON *entities = bake_nodes(format("%s,%s,%s,%s,%s", repeated, inn, repeated,
                                        door("Sign", "sign", POINTER("Door")),
                                        door("Gate", "", POINTER("Door"))));
    ck_assert_str_eq(component_of(entities, "Door", "Game.Door/to"), "'Door'");
    ck_assert_str_eq(component_of(entities, "Inn/Door", "Game.Door/to"), "'Inn/Door'");
    ck_assert_str_eq(component_of(entities, "Inn/Sign", "Game.Door/to"), "'Inn/Door'");
    ck_assert_str_eq(component_of(entities, "Gate", "Game.Door/to"), "'Door'");
    ck_assert_str_eq(path_of("#7/#door"), "Inn/Door\n");
    ck_assert_str_eq(path_of("#7/#hat"), "Inn/Hat\n");
    ck_assert_str_eq(path_of("#sign"), "Inn/Sign\n");
}
END_TEST

START_TEST(repeated_names_alone_leave_ids_where_they_are) {
    bake_nodes(two_houses(door("Door", "front", "'.'"), door("Door", "back", "'.'")));
    ck_assert_str_eq(path_of("#back"), "B/Door\n");
}
END_TEST

START_TEST(a_duplicated_object_may_not_keep_its_id) {
    const char *nodes = two_houses(door("Door", "door", "'.'"), door("Door.001", "door", "'.'"));
    assert_contains(errors_of_nodes(nodes), "two objects have the id \"door\"");
}
END_TEST

START_TEST(a_pointer_from_outside_cannot_choose_an_instance) {
    const char *repeated = door("Door", "door", "'.'");
    const char *errors = errors_of_nodes(
        format("%s,%s", two_houses(repeated, repeated), door("Gate", "", POINTER("Door"))));
    assert_contains(errors, "a pointer to \"Door\", of which there are several");
    assert_contains(errors, "[unknown-reference]");
}
END_TEST

START_TEST(a_pointer_never_means_a_bone) {
    write_definitions();
    write_gltf(
        format("'skins':[{'joints':[0]}],'nodes':[{'name':'Head'},{'name':'Body','children':[2]},"
               "{'name':'Head'},%s]",
               door("Hat", "", POINTER("Head"))));
    ck_assert_str_eq(component_of(bake_entities("model.gltf"), "Hat", "Game.Door/to"),
                     "'Body/Head'");
}
END_TEST

START_TEST(a_level_serves_as_a_prefab) {
    run_ok("cp $PROJECT/testdata/blender/* .");
    write_json("world.json",
               "{'prefabs':{'Town':{'file':'level.gltf'}},'objects':[{'prefab':'Town',"
               "'name':'East'},{'prefab':'Town','name':'West','id':'west'}]}");
    cJSON *entities = bake_entities("world.json");
    ck_assert_str_eq(component_of(entities, "West/Gate", "Door/opener"), "'West/Key.001'");
    ck_assert_str_eq(component_of(entities, "West/North/Left/Walls/Door", "Door/opener"),
                     "'West/North/Left/Lever'");
    ck_assert_str_eq(path_of("#west/#inn/#door"), "West/House/Walls/Door\n");
}
END_TEST

SUITE(blender) {
    tcase_add_test(tests, a_whole_level_bakes_as_it_was_authored);
    tcase_add_test(tests, edition_1_passes_over_the_level_and_says_so);
    tcase_add_test(tests, an_export_with_nested_properties_bakes);
    tcase_add_test(tests, the_import_does_not_depend_on_the_definitions);
    tcase_add_loop_test(tests, another_application_may_use_the_same_keys, 1, 3);
    tcase_add_loop_test(tests, a_foreign_value_changes_nothing_and_is_named, 0, COUNT_OF(foreign));
    tcase_add_loop_test(tests, the_note_names_the_first_keys_once, 1, 3);
    tcase_add_loop_test(tests, a_mistake_is_reported_on_its_object, 0, COUNT_OF(mistakes));
    tcase_add_loop_test(tests, a_property_may_be_typed_in_many_ways, 0, COUNT_OF(forms));
    tcase_add_test(tests, a_property_may_be_the_marker_of_a_target);
    tcase_add_test(tests, a_scene_file_may_have_properties_in_an_override);
    tcase_add_test(tests, a_collection_may_be_in_the_scene_as_well_as_instanced);
    tcase_add_test(tests, repeated_names_alone_leave_ids_where_they_are);
    tcase_add_test(tests, a_duplicated_object_may_not_keep_its_id);
    tcase_add_test(tests, a_pointer_from_outside_cannot_choose_an_instance);
    tcase_add_test(tests, a_pointer_never_means_a_bone);
    tcase_add_test(tests, a_level_serves_as_a_prefab);
}
