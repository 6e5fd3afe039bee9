// Scenes of several files: includes, --with and prefab files.
#include "support/examples.h"

#define BEFORE "InheritTags ResolveUsage CollapseToWorld "
#define AFTER " LinkGroups Strip CheckPoses"
#define AN_OBJECT "'objects': [{'usage': []}]"

static const Example includes[] = {
    {"every kind of definition is added, and nothing else",
     "{'include': ['lib/all.json'], 'objects': [{'prefab': 'P'}]}",
     .files = {{"lib/all.json",
                "{'rules': 'unity', 'include': ['types.json'],"
                " 'bakers': [{'name': 'B', 'authoring': 'X', 'usage': 8, 'add': {'One': {}}}],"
                " 'systems': [{'name': 'S', 'add': {'Two': {}}}],"
                " 'prefabs': {'P': {'components': {'X': {}}}}}"},
               {"lib/types.json", "{'types': {'One': {}, 'Two': {}}}"}},
     .facts = {{"P", "types", "LocalToWorld One Two"}}},
    {"the order is includes, the file, --with, and each is read once",
     "{'systems': [{'name': 'Main'}], 'include': ['a.json', 'lib/../b.json'], " AN_OBJECT "}",
     .files = {{"a.json", "{'systems': [{'name': 'A'}], 'include': ['b.json']}"},
               {"b.json", "{'systems': [{'name': 'B'}]}"},
               {"lib/with.json", "{'systems': [{'name': 'With'}], 'include': ['../a.json']}"}},
     .with = "lib/with.json", .systems = BEFORE "B A Main With" AFTER},
    {"definitions are visible in every direction",
     "{'include': 'a.json', 'types': {'Outer': {'usage': [], 'fields': {'late': 'Late'}}},"
     " 'objects': [{'prefab': 'P'}]}",
     .files = {{"a.json", "{'prefabs': {'P': {'components': {'Outer': {}}}}}"},
               {"with.json", "{'types': {'Late': {'fields': {'n': 'u8'}}}}"}},
     .with = "with.json", .facts = {{"P", "Outer", "{'late':{'n':0}}"}}},
    {"one name defined twice",
     "{'include': ['a.json'], 'types': {'T': {}}, 'prefabs': {'P': {}},"
     " 'bakers': [{'name': 'B', 'authoring': 'X'}], 'systems': [{'name': 'S'}]}",
     .files = {{"a.json",
                "{'types': {'T': {}}, 'prefabs': {'P': {}},"
                " 'bakers': [{'name': 'B', 'authoring': 'Y'}], 'systems': [{'name': 'S'}]}"}},
     .diagnostics =
         "duplicate-definition; duplicate-definition; duplicate-definition; duplicate-definition"},
    {"objects in an included file, however often it is included",
     "{'include': ['a.json', './a.json']}", .files = {{"a.json", "{" AN_OBJECT "}"}},
     .diagnostics = "misplaced-key"},
    {"objects in a --with file", "{}", .files = {{"a.json", "{" AN_OBJECT "}"}}, .with = "a.json",
     .diagnostics = "misplaced-key"},
    {"a cycle is shown", "{'include': ['a.json']}",
     .files = {{"a.json", "{'include': ['b.json']}"}, {"b.json", "{'include': ['a.json']}"}},
     .diagnostics = "include-cycle", .says = "a.json -> b.json -> a.json"},
    {"a missing file does not make its definitions unknown",
     "{'include': ['absent.json', 'gone.json'], 'objects': [{'prefab': 'P'}]}",
     .diagnostics = "missing-file; missing-file"},
    {"names that are none", "{'include': [3, '']}", .diagnostics = "wrong-type; wrong-type"},
};
EXAMPLES_TEST(includes)

static const Example prefab_files[] = {
    {"one object is the root, and the file's definitions come too",
     "{'prefabs': {'Crane': {'file': 'lib/crane.json'}}, 'objects': [{'prefab': 'Crane'}]}",
     .files =
         {{"lib/crane.json",
           "{'types': {'Lift': {'usage': 'Dynamic'}}, 'prefabs': {'Hook': {'file': 'hook.json'}},"
           " 'objects': [{'components': {'Lift': {}}, 'id': 'c'}, {'prefab': 'Hook', 'parent': 'c'}]}"},
          {"lib/hook.json", "{'objects': [{'name': 'Claw', 'usage': 1}]}"}},
     .paths = "Crane, Crane/Claw",
     .facts = {{"Crane", "Lift", "{}"}, {"Crane/Claw", "Parent/value", "'Crane'"}}},
    {"several objects get a common root",
     "{'prefabs': {'Pair': {'file': 'pair.json'}},"
     " 'objects': [{'prefab': 'Pair', 'position': [5, 0, 0], 'overrides': {'#b': {'name': 'C'}}}]}",
     .files = {{"pair.json", "{'objects': [{'name': 'A', 'usage': 1}, {'name': 'B', 'id': 'b'}]}"}},
     .paths = "Pair, Pair/A, Pair/C",
     .facts = {{"Pair/A", "LocalToWorld/value", "[1,0,0,0,0,1,0,0,0,0,1,0,5,0,0,1]"}}},
    {"a definition's keys go over the file's, which two prefabs may share",
     "{'prefabs': {'Plain': {'file': 'a.json'},"
     "   'Big': {'file': 'a.json', 'name': 'Big', 'scale': 3, 'overrides': {'In': null}}},"
     " 'objects': [{'prefab': 'Big'}, {'prefab': 'Plain'}]}",
     .files = {{"a.json",
                "{'types': {'T': {}},"
                " 'objects': [{'name': 'A', 'usage': 2, 'children': [{'name': 'In'}]}]}"}},
     .paths = "Big, A, A/In",
     .facts = {{"Big", "LocalTransform/scale", "3"}, {"A", "LocalTransform/scale", "1"}}},
    {"a prefab's file may include the library that names it",
     "{'include': ['lib.json'], 'objects': [{'prefab': 'P'}]}",
     .files = {{"lib.json",
                "{'types': {'T': {'usage': []}}, 'prefabs': {'P': {'file': 'p.json'}}}"},
               {"p.json", "{'include': ['lib.json'], 'objects': [{'components': {'T': {}}}]}"}},
     .facts = {{"P", "types", "T"}}},
    {"a file with no objects",
     "{'prefabs': {'P': {'file': 'a.json'}},"
     " 'objects': [{'prefab': 'P', 'usage': []}]}",
     .files = {{"a.json", "{}"}}, .paths = "P"},
    {"a file that holds an instance of itself",
     "{'prefabs': {'P': {'file': 'a.json'}}, 'objects': [{'prefab': 'P'}]}",
     .files = {{"a.json",
                "{'objects': [{'name': 'A', 'children': [{'name': 'B', 'prefab': 'P'}]}]}"}},
     .diagnostics = "prefab-cycle in A/B", .says = "P -> P"},
    {"a missing file", "{'prefabs': {'P': {'file': 'absent.json'}}}",
     .diagnostics = "missing-file"},
};
EXAMPLES_TEST(prefab_files)

START_TEST(includes_may_be_64_deep) {
    for (int i = 0; i < 65; i++) {
        write_json(format("%d.json", i), format("{'include': ['%d.json']}", i + 1));
    }
    write_json("65.json", "{}");
    ck_assert_str_eq(diagnostics_of(bake_json("{'include': '2.json'}", (JobOptions){0})),
                     "empty-scene");
    ck_assert_str_eq(diagnostics_of(bake_json("{'include': '1.json'}", (JobOptions){0})), "limit");
}
END_TEST

START_TEST(an_error_shows_the_file_and_the_instances_that_it_came_through) {
    write_json("lib/lamp.json", "{'objects': [\n{'components': {'Light': {'range': 'far'}}}]}");
    write_json("with.json", "{'prefabs': {'Lamp': {'file': 'lib/lamp.json'},\n"
                            "'Post': {'children': [{'prefab': 'Lamp'}]}}}");
    write_json("scene.json", "{'objects': [\n\n{'prefab': 'Post'}]}");
    Result result = run("bake scene.json --with with.json");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "lib/lamp.json:2:36: error:");
    assert_contains(result.err, "in Post/Lamp");
    assert_contains(result.err, "with.json:2:34");
    assert_contains(result.err, "scene.json:3:12");
    ck_assert(!file_exists("scene.bin"));
}
END_TEST

SUITE(scene_files) {
    add_examples(tests, includes);
    add_examples(tests, prefab_files);
    tcase_add_test(tests, includes_may_be_64_deep);
    tcase_add_test(tests, an_error_shows_the_file_and_the_instances_that_it_came_through);
}
