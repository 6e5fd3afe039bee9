// A scene that is written out reads back as the same scene.
#include "support/support.h"

static const char *const scene =
    "{'name': 'all', 'rules': 'unity', 'include': ['types.json'],"
    " 'checks': {'severity': {'left-behind': 'off'}},"
    " 'bakers': [{'name': 'B', 'authoring': 'X', 'add': {'Count': {'n': {'from': 'n'}}}}],"
    " 'systems': [{'name': 'S', 'query': {'all': ['Count']}, 'add': {'Persistent': {}}}],"
    " 'prefabs': {'File': {'file': 'file.json', 'scale': 1},"
    "   'P': {'position': [1, 2, 3], 'euler': [10, 20, 30], 'scale': 2, 'usage': 2, 'active': false,"
    "     'section': 3, 'components': {'Light': {}}, 'children': [{'name': 'A', 'usage': 1},"
    "       {'name': 'B', 'id': 'b', 'static': true, 'usage': 1, 'position': [4, 0, 0]}]}},"
    " 'objects': [{'prefab': 'File'},"
    "   {'prefab': 'P', 'position': [0, 0, 0], 'euler': [0, 0, 0], 'scale': 1, 'active': true,"
    "    'section': 0, 'components': {'Light': null},"
    "    'overrides': {'A': null, '#b': {'static': false, 'position': [0, 0, 0]}}},"
    "   {'name': 'a\\n/\\u00e9', 'parent': 7, 'components': {'X': {'n': 18446744073709551615}}},"
    "   {'id': 7, 'usage': 9, 'matrix': [0.1,0,0,0, 0.5,1,0,0, 0,0,-1,0, 1e-9,8,9,1]},"
    "   {'prefab': 'P', 'usage': []}]}";

START_TEST(what_is_written_bakes_the_same) {
    write_json("types.json", "{'types': {'Count': {'fields': {'n': 'u64'}}}}");
    write_json("file.json", "{'objects': [{'usage': 2, 'scale': 5}]}");
    write_json("a.json", scene);
    run_ok("bake import a.json -o b.json && bake import b.json -o c.json");
    run_ok("bake a.json && bake b.json");
    ck_assert(files_equal("a.bin", "b.bin"));
    ck_assert(files_equal("a.report.json", "b.report.json"));
    ck_assert(files_equal("b.json", "c.json"));
}
END_TEST

SUITE(scene_write) {
    tcase_add_test(tests, what_is_written_bakes_the_same);
}
