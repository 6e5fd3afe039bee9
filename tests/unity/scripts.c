// MonoBehaviours, their references, and the project that names them.
#include "unity/files.h"

START_TEST(keeps_fields) {
    asset(
        "Level.unity", object(10, "Sign", 0, ""),
        script(12, 10, "Sign",
               "  _speed: 1.5\n  old: -.25\n  code: 007\n  price: 1.50\n"
               "  quoted: '12'\n  far: Infinity\n  blank: \n  word: null\n  twice: 1\n  twice: 2\n"
               "  mask:\n    serializedVersion: 2\n    m_Bits: 5\n"),
        script(13, 10, "Sign", ""));
    cJSON *scene = import_level();
    assert_json(
        scene, "objects/0/components/Sign",
        "[{'_speed':1.5,'old':-0.25,'code':'007','price':'1.50','quoted':'12','far':'Infinity',"
        "'blank':'','word':'null','twice':1,'mask':{'m_Bits':5}},{}]");
}
END_TEST

START_TEST(a_baker_gives_fields_their_types) {
    asset("Level.unity", object(10, "Sign", 0, ""),
          script(
              12, 10, "Sign",
              "  label: 007\n  ids: 01000000feffffff\n  one: 10000000\n  flags: 0100\n  none: \n"));
    write_json(
        "game.json",
        "{'types': {'Data': {'fields': {'label': 'string', 'ids': 'i32[]', 'one': 'i32[]', 'flags': 'bool[]', 'none': 'i32[]'}}},"
        " 'bakers': [{'name': 'B', 'authoring': 'Sign', 'add': {'Data': {'label': {'from': 'label'}, 'ids': {'from': 'ids'}, 'one': {'from': 'one'},"
        " 'flags': {'from': 'flags'}, 'none': {'from': 'none'}}}}]}");
    cJSON *data = json_at(
        parse_json(
            run_ok(
                "bake Assets/Level.unity --with game.json -q -o - | bake inspect - --format json")
                .out),
        "entities/0/components/Data");
    assert_json(data, "label", "'007'");
    assert_json(data, "ids", "[1,-2]");
    assert_json(data, "one", "[16]");
    assert_json(data, "flags", "[true,false]");
    assert_json(data, "none", "[]");
}
END_TEST

START_TEST(names_scripts_that_are_not_there) {
    const char *absent = join("  m_Script: ", link_to(11500000, "Absent.cs"), "\n");
    asset(
        "Level.unity", object(10, "A", 0, ""), component(114, 12, 10, "MonoBehaviour", absent),
        component(114, 13, 10, "MonoBehaviour",
                  join(absent, "  m_EditorClassIdentifier: Game::Ui.Button\n")),
        component(114, 14, 10, "MonoBehaviour", join("  m_Script: ", link_to(-5, "Ui.dll"), "\n")));
    assert_json(import_level(), "objects/0/components",
                format("{'script:%s':{},'Button':{},'script:%s#-5':{}}", guid("Absent.cs"),
                       guid("Ui.dll")));
}
END_TEST

START_TEST(references_become_entities) {
    meta("Tar.mat", "");
    asset("Ball.prefab", object(100, "Ball", 0, ""), object(200, "Trail", 101, ""),
          script(102, 100, "Links",
                 join("  to:\n  - {fileID: 201}\n  - ", link_to(100, "Ball.prefab"), "\n")));
    asset("Gun.prefab", object(100, "Gun", 0, ""), object(200, "Muzzle", 101, ""),
          object(300, "Cap", 101, ""),
          script(102, 100, "Links",
                 "  to: [{fileID: 201}, {fileID: 201}, {fileID: 201}, {fileID: 300}]\n"));
    asset("Level.unity", object(200, "Fort", 0, ""), stripped(4, 5, 201, 1),
          script(202, 200, "Links",
                 join("  to:\n  - {fileID: 5}\n  - ", link_to(101, "Ball.prefab"), "\n  - ",
                      link_to(200, "Ball.prefab"), "\n  paint: ", link_to(21, "Tar.mat"), "\n")),
          instance(1, "Gun.prefab", 0,
                   join(set_link(102, "to.Array.data[1]", "{fileID: 201}"),
                        set(102, "to.Array.data[2]", "")),
                   "    m_RemovedGameObjects:\n    - {fileID: 300}\n"));
    write_json(
        "game.json",
        "{'types': {'Links': {'usage': [], 'fields': {'to': 'entity[]', 'paint': 'string'}}}}");
    import_level();
    run_ok(
        "bake Assets/Level.unity --with game.json -o a.bin && bake level.json --with game.json -o b.bin");
    ck_assert(files_equal("a.bin", "b.bin"));
    cJSON *entities =
        json_at(parse_json(run_ok("bake inspect a.bin --format json").out), "entities");
    const char *ball = "@Assets\\\\/Ball.prefab";
    assert_json(find_by_path(entities, "Fort"), "components/Links/to",
                format("['Gun/Muzzle','%s','%s/Trail']", ball, ball));
    assert_json(find_by_path(entities, "Fort"), "components/Links/paint", "'Assets/Tar.mat#21'");
    assert_json(find_by_path(entities, "Gun"), "components/Links/to",
                "['Gun/Muzzle','Fort',null,null]");
    assert_json(find_by_path(entities, "@Assets\\/Ball.prefab"), "components/Links/to",
                format("['%s/Trail','%s']", ball, ball));
}
END_TEST

START_TEST(the_example_bakes_its_own_components) {
    run_ok(
        "bake \"$PROJECT/testdata/unity/Assets/Harbour.unity\" --with \"$PROJECT/testdata/unity/game.json\" "
        "--strict -o h.bin --depfile h.d");
    cJSON *entities =
        json_at(parse_json(run_ok("bake inspect h.bin --format json").out), "entities");
    assert_json(find_by_path(entities, "Ship/Cannon"), "components/Cannon/target", "'Fort'");
    const char *depfile = read_file("h.d", NULL);
    assert_contains(depfile, "Prefabs/Ball.prefab ");
    assert_contains(depfile, "Prefabs/Ship.prefab.meta");
    assert_contains(depfile, "Scripts/SpinAuthoring.cs.meta");
}
END_TEST

static const struct {
    const char *folder, *asset_path;
} homes[] = {
    {"Packages/tools/Examples~", "Packages/tools/Examples~"},
    {"Library/PackageCache/com.tools@1.2/Art", "Packages/com.tools/Art"},
    {"Assets/Library", "Assets/Library"},
    {"Library/Artifacts", NULL},
    {"Temp", NULL},
    {".git", NULL},
};

START_TEST(indexes_the_right_folders) {
    write_file(format("%s/Hull.mesh.meta", homes[_i].folder),
               format("\xEF\xBB\xBFguid: %s\r\nnot: yaml: [", guid("Hull")));
    asset("Level.unity", object(10, "A", 0, ""),
          script(12, 10, "S", join("  mesh: ", link_to(1, "Hull"), "\n")));
    run_ok("ln -s .. Assets/circle");
    assert_json(import_level(), "objects/0/components/S/mesh",
                homes[_i].asset_path ? format("'%s/Hull.mesh#1'", homes[_i].asset_path)
                                     : format("'%s#1'", guid("Hull")));
}
END_TEST

START_TEST(finds_the_root_from_anywhere) {
    asset("Gun.prefab", object(100, "Gun", 0, ""), component(95, 102, 100, "Animator", ""));
    asset("Deep/Er/Level.unity", instance(1, "Gun.prefab", 0, "", ""));
    run_ok(
        "bake Assets/Deep/Er/Level.unity -o a.bin && (cd Assets/Deep/Er && bake ./Level.unity -o ../../../b.bin)"
        " && cmp a.bin b.bin && mkdir Assets/Deep/Packages");
    run_ok("bake Assets/Deep/Er/Level.unity -o c.bin && cmp a.bin c.bin");
    run_ok("mkdir Assets/Deep/ProjectSettings Assets/Deep/Assets");
    ck_assert_int_eq(run("bake Assets/Deep/Er/Level.unity -o c.bin").status, 1);
    run_ok("bake Assets/Deep/Er/Level.unity --project . -o c.bin && cmp a.bin c.bin");
    run_ok("bake check Assets --project . -j 4");
    ck_assert_int_eq(run("bake Assets/Gun.prefab --project absent").status, 3);
}
END_TEST

START_TEST(a_scene_file_takes_a_prefab) {
    asset("Gun.prefab", object(100, "Gun", 0, ""), component(95, 102, 100, "Animator", ""));
    write_json("fort.json", "{'prefabs': {'Gun': {'file': 'Assets/Gun.prefab'}},"
                            " 'objects': [{'prefab': 'Gun'}, {'prefab': 'Gun'}]}");
    assert_contains(run_ok("bake fort.json").out, "2 entities");
}
END_TEST

SUITE(unity_scripts) {
    tcase_add_test(tests, keeps_fields);
    tcase_add_test(tests, a_baker_gives_fields_their_types);
    tcase_add_test(tests, names_scripts_that_are_not_there);
    tcase_add_test(tests, references_become_entities);
    tcase_add_test(tests, the_example_bakes_its_own_components);
    tcase_add_loop_test(tests, indexes_the_right_folders, 0, COUNT_OF(homes));
    tcase_add_test(tests, finds_the_root_from_anywhere);
    tcase_add_test(tests, a_scene_file_takes_a_prefab);
}
