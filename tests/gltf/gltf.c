// glTF and GLB, through the real program.
#include "base/text.h"
#include "gltf/files.h"

#define INSTANCED(attributes)                                                                             \
    "'meshes':[{}],'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{" attributes \
    "}}}}],"
#define POSITIONS(accessor, view, buffer)                                             \
    INSTANCED("'TRANSLATION':0")                                                      \
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3'," accessor "}]," \
    "'bufferViews':[{'buffer':0," view "}],'buffers':[{" buffer "}]"
#define TWO_POSITIONS(buffer) POSITIONS("'count':2", "'byteLength':24", "'byteLength':24" buffer)

static const float two_positions[] = {1, 2, 3, -4, 5, 6.5F};

static void put_u32(Text *text, size_t number) {
    for (int shift = 0; shift < 32; shift += 8) {
        text_char(text, (char)(number >> shift));
    }
}

static Text make_glb(const char *members, char padding) {
    write_gltf(members);
    size_t size = 0;
    const char *json = read_file("model.gltf", &size);
    size_t padded = align_up(size + 1, 4);
    Text glb = {.heap = test_heap()};
    text_put(&glb, "glTF");
    put_u32(&glb, 2);
    put_u32(&glb, 28 + padded + sizeof two_positions);
    put_u32(&glb, padded);
    text_format(&glb, "JSON%s", json);
    for (; size < padded; size++) {
        text_char(&glb, padding);
    }
    put_u32(&glb, sizeof two_positions);
    text_add(&glb, "BIN", 4);
    text_add(&glb, (const char *)two_positions, sizeof two_positions);
    return glb;
}

START_TEST(keeps_poses_and_prefers_the_matrix) {
    cJSON *objects =
        import("'nodes':[{'name':'Arm','translation':[1,2,3],'rotation':[0,1,0,0],'scale':[2,2,2],"
               "'children':[1],'Scale':7,'unheard-of':[]},{'name':'','translation':[9,9,9],"
               "'matrix':[1,0,0,0,0,3,0,0,0,0,1,0,1,0,0,1],'extras':{'usage':'Renderable'}}]");
    ck_assert_str_eq(json_text(objects, "0/children/0/name"), "'node_1'");
    cJSON *dump = parse_json(run_ok("bake inspect direct.bin --format json").out);
    ck_assert_str_eq(json_text(dump, "entities/0/path"), "'Arm/node_1'");
    ck_assert_str_eq(json_text(dump, "entities/0/components/LocalToWorld/value"),
                     "[-2,0,0,0,0,6,0,0,0,0,-2,0,-1,2,3,1]");
}
END_TEST

START_TEST(chooses_a_scene) {
    const char *nodes = "'nodes':[{'name':'A','children':[2]},{'name':'B'},{'name':'C'}]";
    const char *scenes = "'scenes':[{'nodes':[1]},{'nodes':[0]},{'nodes':[2]},{}]";
    const char *first = "[{'name':'A','children':[{'name':'C'}]}";
    ck_assert_str_eq(json_text(import(nodes), ""), format("%s,{'name':'B'}]", first));
    ck_assert_str_eq(json_text(import(format("%s,%s", nodes, scenes)), ""), "[{'name':'B'}]");
    ck_assert_str_eq(json_text(import(format("%s,%s,'scene':1", nodes, scenes)), ""),
                     format("%s]", first));
    ck_assert_str_eq(json_text(import_file("model.gltf --scene 2"), ""), "[{'name':'C'}]");
    ck_assert_str_eq(json_text(import_file("model.gltf --scene 3"), ""), "[]");
    Result result = run("bake model.gltf --scene 4");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "there is no scene 4");
}
END_TEST

START_TEST(translates_meshes_cameras_and_lights) {
    cJSON *objects = import(
        "'materials':[{'name':'Oak'},{}],'meshes':[{'primitives':[{}]},"
        "{'name':'Hull','primitives':[{'material':1},{},{'material':0}]}],'cameras':["
        "{'type':'perspective','perspective':{'yfov':1.5707963267948966,'znear':1,'zfar':9}},"
        "{'type':'orthographic','orthographic':{'xmag':4,'ymag':3,'znear':0,'zfar':5}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','spot':{}},{'type':'spot',"
        "'color':[1,0,0.5],'intensity':7,'range':2,'spot':{'outerConeAngle':0.39269908169872414}}]}},"
        "'nodes':[{'mesh':0},{'mesh':1},{'camera':0},{'camera':1},"
        "{'extensions':{'KHR_lights_punctual':{'light':0}}},"
        "{'extensions':{'KHR_lights_punctual':{'light':1}}}]");
    const char *expected[] = {
        "{'MeshRenderer':{'mesh':'mesh_0'}}",
        "{'MeshRenderer':{'mesh':'Hull','materials':['material_1','','Oak']}}",
        "{'Camera':{'fieldOfView':90,'near':1,'far':9}}",
        "{'Camera':{'orthographic':true,'size':3,'near':0,'far':5}}",
        "{'Light':{'kind':'spot','spotAngle':90}}",
        "{'Light':{'kind':'spot','color':[1,0,0.5],'intensity':7,'range':2,'spotAngle':45}}"};
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        ck_assert_str_eq(json_text(objects, format("%zu/components", i)), expected[i]);
    }
}
END_TEST

START_TEST(only_nodes_whose_pose_moves_are_animated) {
    cJSON *objects = import(
        "'nodes':[{},{},{},{},{},{},{'skin':0},{}],'skins':[{'joints':[4]}],'animations':[{"
        "'channels':[{'target':{'node':0,'path':'translation'}},{'target':{'path':'scale'}},"
        "{'target':{'node':1,'path':'rotation'}},{'target':{'node':2,'path':'scale'}},"
        "{'target':{'node':5,'path':'weights'}},{'target':{'path':'pointer','extensions':"
        "{'KHR_animation_pointer':{'pointer':'/nodes/3/rotation'}}}},{'target':{'path':'pointer',"
        "'extensions':{'KHR_animation_pointer':{'pointer':'/nodes/7/weights'}}}}]}]");
    for (int i = 0; i < 8; i++) {
        ck_assert_str_eq(json_text(objects, format("%d/components/Animated", i)),
                         i < 5 ? "{}" : "absent");
    }
}
END_TEST

START_TEST(extras_author_the_object) {
    cJSON *objects =
        import("'meshes':[{'name':'Hull'}],'nodes':[{'mesh':0,'extras':{'static':1,'usage':"
               "'WorldSpace','components':{'MeshRenderer':{'materials':['Tar']},'BoxCollider':"
               "{'size':[1,2,3]}}}},{'mesh':0},{'mesh':0,'extras':{'components':{'MeshRenderer':"
               "null}}},{'extras':42}]");
    ck_assert_str_eq(json_text(objects, "0"),
                     "{'name':'node_0','usage':['WorldSpace'],'static':true,'components':{"
                     "'MeshRenderer':{'mesh':'Hull','materials':['Tar']},"
                     "'BoxCollider':{'size':[1,2,3]}}}");
    ck_assert_str_eq(json_text(objects, "1/components"), "{'MeshRenderer':{'mesh':'Hull'}}");
    ck_assert_str_eq(
        json_text(parse_json(read_file("scene.report.json", NULL)), "objects/2/outcome"),
        "'stripped'");
}
END_TEST

static void assert_two_instances(const cJSON *objects) {
    ck_assert_str_eq(json_text(objects, "0"),
                     "{'name':'node_0','children':[{'name':'instance_0','position':[1,2,3],"
                     "'components':{'MeshRenderer':{'mesh':'mesh_0'}}},{'name':'instance_1',"
                     "'position':[-4,5,6.5],'components':{'MeshRenderer':{'mesh':'mesh_0'}}}]}");
}

START_TEST(reads_instances_from_files_data_uris_and_chunks) {
    write_bytes("data/my trees.bin", two_positions, sizeof two_positions);
    assert_two_instances(import(TWO_POSITIONS(",'uri':'data/my%20trees.bin'")));
    assert_two_instances(import(TWO_POSITIONS(
        ",'uri':'data:application/gltf-buffer;base64,AACAPwAAAEAAAEBAAACAwAAAoEAAANBAAA=='")));
    for (int zeros = 0; zeros < 2; zeros++) {
        Text glb = make_glb(TWO_POSITIONS(""), zeros ? 0 : ' ');
        write_bytes("model.glb", glb.data, glb.length);
        assert_two_instances(import_file("model.glb"));
    }
}
END_TEST

START_TEST(reads_strided_normalised_and_sparse_accessors) {
    // Two rotations of signed bytes, 8 apart; a sparse index; its scale, in unsigned shorts.
    const unsigned char bytes[] = {9, 9, 0,   127, 0, 0,   9,   9, 9, 9,  0,
                                   0, 0, 128, 1,   9, 255, 255, 0, 0, 51, 51};
    write_bytes("data.bin", bytes, sizeof bytes);
    cJSON *objects = import(INSTANCED(
        "'ROTATION':0,'SCALE':1") "'buffers':[{'uri':'data.bin','byteLength':22}],"
                                  "'bufferViews':[{'buffer':0,'byteOffset':1,'byteLength':13,'byteStride':8},"
                                  "{'buffer':0,'byteOffset':14,'byteLength':8}],'accessors':[{'bufferView':0,'byteOffset':1,"
                                  "'componentType':5120,'normalized':true,'count':2,'type':'VEC4'},{'componentType':5123,"
                                  "'normalized':true,'count':2,'type':'VEC3','sparse':{'count':1,'indices':{'bufferView':1,"
                                  "'componentType':5121},'values':{'bufferView':1,'byteOffset':2}}}]");
    ck_assert_str_eq(json_text(objects, "0/children/0/rotation"), "[0,1,0,0]");
    ck_assert_str_eq(json_text(objects, "0/children/1/rotation"), "[0,0,0,-1]");
    ck_assert_str_eq(json_text(objects, "0/children/0/scale"), "[0,0,0]");
    ck_assert_str_eq(json_text(objects, "0/children/1/scale"), "[1,0,0.2]");
}
END_TEST

START_TEST(never_overwrites_a_file_that_a_uri_names) {
    write_file("model.bin", "vertices");
    write_gltf("'buffers':[{'uri':'./mod%65l.bin'}],'images':[{'uri':'absent.png'}]");
    ck_assert_int_eq(run("bake model.gltf").status, 2);
    ck_assert_int_eq(run("bake model.gltf -o model.bin").status, 2);
    ck_assert_int_eq(run("bake import model.gltf -o absent.png").status, 2);
    ck_assert_str_eq(read_file("model.bin", NULL), "vertices");
    ck_assert(!file_exists("absent.png"));
    run_ok("bake model.gltf -o baked.bin");
}
END_TEST

START_TEST(notes_each_kind_of_omission_once) {
    write_gltf("'extensionsUsed':['KHR_lights_punctual','EXT_odd'],'scenes':[{'nodes':[0,1]},{}],"
               "'nodes':[{'extras':{'a':1}},{'extras':{'b':2,'usage':0}},{}],'images':[{},{}]");
    run_ok("bake model.gltf");
    const cJSON *notes = json_at(parse_json(read_file("model.report.json", NULL)), "diagnostics");
    const char *kinds[] = {"extras other", "1 other scene", "1 node outside", "textures",
                           "EXT_odd"};
    ck_assert_int_eq(cJSON_GetArraySize(notes), COUNT_OF(kinds));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        assert_contains(json_text(notes, ""), kinds[i]);
        ck_assert_str_eq(json_text(notes, format("%zu/code", i)), "'not-imported'");
    }
}
END_TEST

static const struct {
    const char *members, *message;
} faults[] = {
    {"'nodes':[{'children':[1]}]", "no node with this index [bad-gltf]"},
    {"'nodes':[{'children':[-1]}]", "no node with this index"},
    {"'nodes':[{'mesh':4294967296}],'meshes':[{}]", "no mesh with this index"},
    {"'nodes':[{'camera':0}],'scenes':[{}]", "no camera with this index"},
    {"'nodes':[{'skin':0}]", "no skin with this index"},
    {"'nodes':[{'extensions':{'KHR_lights_punctual':{'light':0}}}]", "no light with this index"},
    {"'nodes':[{'mesh':0}],'meshes':[{'primitives':[{'material':0}]}]", "no material with"},
    {"'skins':[{'joints':[0]}]", "no node with this index"},
    {"'scene':0", "no scene with this index"},
    {"'nodes':[{'children':[2]},{'children':[2]},{}]", "node 2 has two parents, nodes 0 and 1"},
    {"'nodes':[{'children':[1]},{}],'scenes':[{'nodes':[1,0]}]", "node 0 and the scene"},
    {"'nodes':[{'children':[1,1]},{}]", "node 1 is listed twice"},
    {"'nodes':[{}],'scenes':[{'nodes':[0,0]}]", "node 0 is listed twice"},
    {"'nodes':[{'children':[0]}]", "cycle"},
    {"'nodes':[{'children':[1]},{'children':[0]}],'scenes':[{'nodes':[0]}]", "cycle"},
    {"'nodes':{}", "[wrong-type]"},
    {"'nodes':[7]", "[wrong-type]"},
    {"'nodes':[{'name':'A','children':[1]},{'rotation':[0,0,0,0]}]", "in A/node_1"},
    {"'nodes':[{'extras':{'usage':'Dynamc'}}]", "[unknown-flag]"},
    {"'nodes':[{'extras':{'components':{'Light':3}}}]", "[wrong-type]"},
    {TWO_POSITIONS(""), "has no \"uri\""},
    {TWO_POSITIONS(",'uri':'absent.bin'"), "[missing-file]"},
    {TWO_POSITIONS(",'uri':'https://example.invalid/data.bin'"), "neither a relative file"},
    {TWO_POSITIONS(",'uri':'%2Fabsent.bin'"), "neither a relative file"},
    {TWO_POSITIONS(",'uri':'data:;base64,AA*A'"), "not valid base64"},
    {TWO_POSITIONS(",'uri':'data:;base64,AAAA'"), "has only 3 bytes"},
    {POSITIONS("'count':3", "'byteLength':24", "'byteLength':24,'uri':'data.bin'"),
     "accessor runs past"},
    {POSITIONS("'count':2,'byteOffset':1", "'byteLength':24", "'byteLength':24,'uri':'data.bin'"),
     "accessor runs past"},
    {POSITIONS("'count':1", "'byteLength':24,'byteOffset':1", "'byteLength':24,'uri':'data.bin'"),
     "view runs past"},
    {POSITIONS("'count':2", "'byteLength':24,'byteStride':0", "'byteLength':24,'uri':'data.bin'"),
     "byteStride"},
    {POSITIONS(
         "'count':2,'sparse':{'count':1,'indices':{'bufferView':0,'componentType':5125},'values':{'bufferView':0}}",
         "'byteLength':24", "'byteLength':24,'uri':'data.bin'"),
     "a sparse index"},
    {INSTANCED("'SCALE':0,'ROTATION':1") "'accessors':[{'count':1},{'count':2}]",
     "ROTATION has 2 elements"},
    {INSTANCED("'ROTATION':0") "'accessors':[{'count':1,'type':'VEC3','componentType':5126}]",
     "must be VEC4"},
    {INSTANCED("'SCALE':0") "'accessors':[{'count':16000000}]", "[limit]"},
};

START_TEST(refuses_with_a_place) {
    write_bytes("data.bin", two_positions, sizeof two_positions);
    write_gltf(faults[_i].members);
    Result result = run("bake model.gltf");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, faults[_i].message);
    assert_contains(result.err, "model.gltf:1:");
    ck_assert(!file_exists("model.bin"));
}
END_TEST

START_TEST(refuses_other_versions) {
    write_json("old.gltf", "{'asset':{'version':'1.0'},'nodes':{}}");
    assert_contains(run("bake old.gltf").err, "is glTF 1.0, not 2.0");
    write_json("scene.gltf", "{'objects':[]}");
    assert_contains(run("bake scene.gltf").err, "needs \"asset\"");
}
END_TEST

START_TEST(refuses_a_damaged_glb) {
    const struct {
        size_t offset;
        const char *message;
    } damages[] = {{4, "version"}, {10, "shorter than"}, {15, "runs past"}, {16, "JSON chunk"}};
    for (size_t i = 0; i < COUNT_OF(damages); i++) {
        Text glb = make_glb(TWO_POSITIONS(""), ' ');
        glb.data[damages[i].offset] ^= 0x7F;
        write_bytes("model.glb", glb.data, glb.length);
        assert_contains(run("bake model.glb").err, damages[i].message);
    }
    Text glb = make_glb("'scene':3", ' ');
    write_bytes("model.glb", glb.data, glb.length);
    assert_contains(run("bake model.glb").err, "model.glb:1:36: error");
    for (size_t size = 0; size < glb.length; size += 5) {
        write_bytes("model.glb", glb.data, size);
        ck_assert_int_eq(run("bake model.glb").status, 1);
    }
}
END_TEST

static Result bake_chain(unsigned length) {
    Text nodes = {.heap = test_heap()};
    for (unsigned i = 1; i < length; i++) {
        text_format(&nodes, "{'children':[%u]},", i);
    }
    write_gltf(format("'nodes':[%s{}]", text_string(&nodes)));
    return run("bake model.gltf --no-report");
}

START_TEST(limits_depth) {
    ck_assert_int_eq(bake_chain(1024).status, 0);
    assert_contains(bake_chain(1025).err, "[limit]");
    assert_contains(bake_chain(100000).err, "[limit]");
}
END_TEST

START_TEST(serves_as_a_prefab) {
    write_gltf("'meshes':[{}],'nodes':[{'name':'Crane','children':[1]},{'name':'Hook','mesh':0}]");
    write_json("port.json", "{'prefabs':{'Crane':{'file':'model.gltf'}},'objects':[{'prefab':"
                            "'Crane','name':'North','overrides':{'Hook':{'position':[0,7,0]}}}]}");
    cJSON *dump =
        parse_json(run_ok("bake port.json -q && bake inspect port.bin --format json").out);
    ck_assert_str_eq(json_text(dump, "entities/0/path"), "'North/Hook'");
    ck_assert_str_eq(json_text(dump, "entities/0/components/LocalToWorld/value/13"), "7");
}
END_TEST

SUITE(gltf) {
    tcase_add_test(tests, keeps_poses_and_prefers_the_matrix);
    tcase_add_test(tests, chooses_a_scene);
    tcase_add_test(tests, translates_meshes_cameras_and_lights);
    tcase_add_test(tests, only_nodes_whose_pose_moves_are_animated);
    tcase_add_test(tests, extras_author_the_object);
    tcase_add_test(tests, reads_instances_from_files_data_uris_and_chunks);
    tcase_add_test(tests, reads_strided_normalised_and_sparse_accessors);
    tcase_add_test(tests, never_overwrites_a_file_that_a_uri_names);
    tcase_add_test(tests, notes_each_kind_of_omission_once);
    tcase_add_loop_test(tests, refuses_with_a_place, 0, COUNT_OF(faults));
    tcase_add_test(tests, refuses_other_versions);
    tcase_add_test(tests, refuses_a_damaged_glb);
    tcase_add_test(tests, limits_depth);
    tcase_add_test(tests, serves_as_a_prefab);
}
