// Asset fields, the list of assets, and the bounds of meshes.
#include "support/examples.h"

#define SOUND                                                         \
    "{'types': {'Sound': {'usage': [], 'fields': {'more': 'asset[]'," \
    " 'clip': {'type': 'asset', 'extensions': ['.wav', '.ogg']}}}},"
#define PLAYS(clip) \
    SOUND "'objects': [{'name': 'A', 'components': {'Sound': {'clip': '" clip "'}}}]}"
#define BELL \
    { "sounds/Bell.wav", "" }

static const Example asset_examples[] = {
    {"a file that exists", PLAYS("sounds/Bell.wav#intro"), .files = {BELL},
     .facts = {{"A", "Sound/clip", "'sounds/Bell.wav#intro'"}}},
    {"an empty value", PLAYS(""), .facts = {{"A", "Sound/clip", "''"}}},
    {"a typo", PLAYS("sounds/Bel.wav"), .files = {BELL}, .diagnostics = "missing-asset in A",
     .says = "did you mean 'sounds/Bell.wav'?"},
    {"a typo in a folder", PLAYS("sonds/Bell.wav"), .files = {BELL},
     .diagnostics = "missing-asset in A", .says = "did you mean 'sounds/Bell.wav'?"},
    {"a folder", PLAYS("a.wav"), .files = {{"a.wav/b", ""}}, .diagnostics = "missing-asset in A"},
    {"letter case", PLAYS("Sounds/bell.wav"), .files = {BELL}, .diagnostics = "asset-case in A",
     .says = "the file is 'sounds/Bell.wav'"},
    {"the wrong extension", PLAYS("a.mp3"), .files = {{"a.mp3", ""}},
     .diagnostics = "bad-asset in A"},
    {"an absolute path", PLAYS("/a.wav"), .diagnostics = "bad-asset in A"},
    {"a drive", PLAYS("C:/a.wav"), .diagnostics = "bad-asset in A"},
    {"a backslash", PLAYS("sounds\\\\Bell.wav"), .files = {BELL}, .diagnostics = "bad-asset in A"},
    {"the project's assets folder", PLAYS("Bell.wav"),
     .files = {BELL, {"bake.json", "{'format': 'bake-project', 'assets': 'sounds'}"}},
     .facts = {{"A", "Sound/clip", "'Bell.wav'"}}},
    {"leaving that folder", PLAYS("x/../../a.wav"),
     .files = {{"a.wav", ""},
               BELL,
               {"bake.json", "{'format': 'bake-project', 'assets': 'sounds'}"}},
     .diagnostics = "bad-asset in A"},
    {"in a list, and from a system",
     SOUND "'objects': [{'name': 'A', 'usage': 0}],"
           "'systems': [{'name': 'S', 'add': {'Sound': {'more': ['', 'gone.png']}}}]}",
     .diagnostics = "missing-asset in A"},
    {"lowered", PLAYS("gone.wav"),
     .files = {{"lax.json", "{'checks': {'severity': {'missing-asset': 'warning'}}}"}},
     .with = "lax.json", .diagnostics = "missing-asset in A",
     .facts = {{"A", "Sound/clip", "'gone.wav'"}}},
    {"edition 1 leaves a mesh unchecked",
     "{'objects': [{'name': 'A', 'components': {'MeshRenderer': {'mesh': 'gone.glb'}}}]}",
     .facts = {{"A", "types", "LocalToWorld MeshRenderer"}}},
};
EXAMPLES_TEST(asset_examples)

// The second mesh has two primitives. The scene doubles the first, and moves it along X.
#define MODEL                                                                                               \
    {                                                                                                       \
        "m.gltf",                                                                                           \
            "{'asset': {'version': '2.0'}, 'scenes': [{'nodes': [0]}],"                                     \
            " 'nodes': [{'translation': [10, 0, 0], 'children': [1]}, {'mesh': 0, 'scale': [2, 2, 2]}],"    \
            " 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}, {'name': 'Roof', "              \
            " 'primitives': [{'attributes': {'POSITION': 0}}, {'attributes': {'POSITION': 1}}]}],"          \
            " 'accessors': [{'min': [-1, 0, -1], 'max': [1, 3, 1]}, {'min': [0, 3, 0], 'max': [5, 4, 1]}]}" \
    }
#define SHOWS(mesh, more)                                                             \
    "{'edition': 2, 'objects': [{'name': 'A', 'position': [0, 50, 0], 'components': " \
    "{'MeshRenderer': {'mesh': '" mesh "'}" more "}}]}"

static const Example mesh_examples[] = {
    {"one mesh", SHOWS("m.gltf#/meshes/1", ""), .files = {MODEL},
     .facts = {{"A", "RenderBounds", "{'max':[5,4,1],'min':[-1,0,-1]}"}}},
    {"the default scene", SHOWS("m.gltf", ""), .files = {MODEL},
     .facts = {{"A", "RenderBounds", "{'max':[12,6,2],'min':[8,0,-2]}"}}},
    {"written bounds are kept", SHOWS("m.gltf", ", 'RenderBounds': {'max': [9, 9, 9]}"),
     .files = {MODEL}, .facts = {{"A", "RenderBounds/max", "[9,9,9]"}}},
    {"Unity's capsule", SHOWS("0000000000000000e000000000000000#10208", ""),
     .facts = {{"A", "RenderBounds/max", "[0.5,1,0.5]"}}},
    {"a mesh past the last", SHOWS("m.gltf#/meshes/2", ""), .files = {MODEL},
     .diagnostics = "missing-asset in A", .says = "the file has 2"},
    {"a mesh by its name", SHOWS("m.gltf#Roof", ""), .files = {MODEL},
     .diagnostics = "missing-asset in A", .says = "did you mean 'm.gltf#/meshes/1'?"},
    {"a collider's mesh", SHOWS("", ", 'MeshCollider': {'mesh': 'n.gltf'}"), .files = {MODEL},
     .diagnostics = "missing-asset in A; empty-slot in A"},
    {"a damaged model", SHOWS("m.gltf", ""), .files = {{"m.gltf", "{'asset':"}},
     .diagnostics = "bad-asset in A"},
    {"another format", SHOWS("m.fbx", ""), .files = {{"m.fbx", "x"}},
     .diagnostics = "unmeasured-mesh", .facts = {{"A", "types", "LocalToWorld MeshRenderer"}}},
    {"an LFS pointer", SHOWS("m.glb#/meshes/0", ""),
     .files = {{"m.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 9\n"}},
     .diagnostics = "unmeasured-mesh", .facts = {{"A", "types", "LocalToWorld MeshRenderer"}}},
    {"a system changes the mesh",
     "{'edition': 2, 'objects': [{'name': 'A', 'components': {'MeshRenderer': {'mesh': 'm.gltf'}}}],"
     " 'systems': [{'name': 'S', 'add': {'MeshRenderer': {'mesh': 'm.gltf#/meshes/0'}}}]}",
     .files = {MODEL}, .facts = {{"A", "RenderBounds/max", "[1,3,1]"}}},
};
EXAMPLES_TEST(mesh_examples)

static const char *section_bounds(const char *components, int edition) {
    Job *job = bake_json(format("{'edition': %d, 'objects': [{'position': [10, 0, 0], 'scale': "
                                "[1, 2, 1], 'euler': [0, 90, 0], 'components': {%s}}]}",
                                edition, components),
                         (JobOptions){0});
    const bake_section *section = bake_blob_section(&job->blob.view, 0);
    const float *min = section->bounds_min;
    const float *max = section->bounds_max;
    return format("%.4g %.4g %.4g, %.4g %.4g %.4g", min[0], min[1], min[2], max[0], max[1], max[2]);
}

START_TEST(a_sections_bounds_enclose_shapes_in_edition_2) {
    const char *box = "'BoxCollider': {'center': [0, 1, 0], 'size': [2, 4, 6]}";
    ck_assert_str_eq(section_bounds(box, 1), "10 0 0, 10 0 0");
    ck_assert_str_eq(section_bounds(box, 2), "7 -2 -1, 13 6 1");
    ck_assert_str_eq(section_bounds("'RenderBounds': {'min': [-1, -1, -3], 'max': [1, 1, 3]}", 2),
                     "7 -2 -1, 13 2 1");
}
END_TEST

START_TEST(the_report_the_blob_and_the_depfile_list_the_assets) {
    write_file("b c.wav", "");
    write_file("a.png", "");
    write_file("unused.wav", "");
    write_json("scene.json",
               SOUND "'objects': [{'section': 7, 'components': {'Sound': {'clip': 'b c.wav#1'}}},"
                     "{'components': {'Sound': {'clip': './b c.wav', 'more': ['a.png']}}},"
                     "{'components': {'Sound': {'clip': 'unused.wav'}, 'BakingOnly': {}}}]}");
    run_ok("bake scene.json --depfile scene.d");
    const char *listed = "[{'path':'a.png','sections':[0]},{'path':'b c.wav','sections':[0,7]}]";
    ck_assert_str_eq(json_text(parse_json(read_file("scene.report.json", NULL)), "assets"), listed);
    ck_assert_str_eq(
        json_text(parse_json(run_ok("bake inspect scene.bin --assets --format json").out),
                  "assets"),
        listed);
    ck_assert_str_eq(run_ok("bake inspect scene.bin --assets").out, "a.png\nb c.wav\n");
    assert_contains(read_file("scene.d", NULL), "b\\ c.wav");
    ck_assert_int_eq(run("bake scene.json -o a.png").status, 2);

    size_t size = 0;
    const char *data = read_file("scene.bin", &size);
    bake_blob head;
    bake_asset asset;
    ck_assert_int_eq(bake_blob_open(&head, data, size, NULL), BAKE_BLOB_OK);
    size_t before_sections = bake_blob_section_part(&head, 0)->offset;
    ck_assert_int_eq(bake_blob_open_head(&head, data, before_sections, NULL), BAKE_BLOB_OK);
    ck_assert(bake_blob_asset(&head, 1, &asset) && asset.section_count == 2);
    ck_assert_uint_eq(asset.sections[1], 7);
    ck_assert(!bake_blob_asset(&head, 2, &asset));
}
END_TEST

static const char *meshes_of(const char *arguments) {
    return run_ok("bake %s -qo out.bin && bake inspect out.bin --format json | "
                  "grep -o '\"mesh\": \"[^\"]*' | cut -c10- | xargs",
                  arguments)
        .out;
}

START_TEST(two_models_get_two_names_in_edition_2) {
    run_ok("cp $PROJECT/testdata/project/* .");
    assert_contains(run_ok("bake two-models.json --strict").err, "[ambiguous-mesh]");
    ck_assert_str_eq(meshes_of("two-models.json"), "Cube Cube\n");
    ck_assert_str_eq(meshes_of("two-models.json --edition 2"),
                     "barrel.glb#/meshes/0 tower.glb#/meshes/0\n");
}
END_TEST

START_TEST(an_imported_model_bakes_the_same_wherever_its_assets_folder_is) {
    static const char *const folders[][2] = {{"models", "ship.glb#/meshes/0 ship.glb#/meshes/1\n"},
                                             {"levels", "../models/ship.glb#/meshes/0 "
                                                        "../models/ship.glb#/meshes/1\n"}};
    run_ok("mkdir models levels && cp $PROJECT/testdata/town/art/ship.glb models");
    write_json("bake.json",
               format("{'format': 'bake-project', 'edition': 2, 'assets': '%s'}", folders[_i][0]));
    ck_assert_str_eq(meshes_of("models/ship.glb"), folders[_i][1]);
    run_ok("bake import models/ship.glb -o levels/ship.json && bake levels/ship.json -o again.bin");
    assert_contains(read_file("levels/ship.json", NULL), "ship.glb#/materials/2");
    ck_assert(files_equal("out.bin", "again.bin"));
}
END_TEST

SUITE(assets) {
    add_examples(tests, asset_examples);
    add_examples(tests, mesh_examples);
    tcase_add_test(tests, a_sections_bounds_enclose_shapes_in_edition_2);
    tcase_add_test(tests, the_report_the_blob_and_the_depfile_list_the_assets);
    tcase_add_test(tests, two_models_get_two_names_in_edition_2);
    tcase_add_loop_test(tests, an_imported_model_bakes_the_same_wherever_its_assets_folder_is, 0,
                        2);
}
