// A scene that leaves out the unused prefabs of a large library must bake as one that reads them
// all.
#include "base/text.h"
#include "support/examples.h"

#define LIGHT "'components':{'Light':{}}"
#define GUN "'types':{'Gun':{'usage':[],'fields':{'shot':'entity'}}}"
#define WITH_LIBRARY(keys) "{'include':['../all.json']," keys "}"
#define USES_P3 WITH_LIBRARY("'objects':[{'prefab':'P3'}]")
#define MODEL(extras) \
    "{'asset':{'version':'2.0'},'meshes':[{'name':'Cube'}],'nodes':[{'mesh':0" extras "}]}"

enum { FILE_COUNT = 20, ALL = -1 };

static const struct {
    const char *title, *scene;
    const char *more_prefabs; // in all.json, after P0 to P19
    struct {
        const char *name, *text;
    } files[2];
    int prefabs_read; // or ALL
    const char *diagnostics;
} cases[] = {
    {"one instance", USES_P3, .prefabs_read = 1},
    {"a variant that holds another prefab", WITH_LIBRARY("'objects':[{'prefab':'V'}]"),
     ",'V':{'prefab':'P1','overrides':{'C':{'children':[{'prefab':'P2'}]}}}", .prefabs_read = 3},
    {"references", WITH_LIBRARY(GUN ",'objects':[{'components':{'Gun':{'shot':'@R'}}}]"),
     ",'R':{'components':{'Gun':{'shot':'@P5/C'}}}", .prefabs_read = 2},
    {"an exported prefab", USES_P3, ",'E':{'export':true,'prefab':'P4'}", .prefabs_read = 3},
    {"a type in an unused prefab's file",
     WITH_LIBRARY("'objects':[{'prefab':'P3','components':{'Gun':{}}}]"),
     .files = {{"p/7.json", "{" GUN ",'objects':[{}]}"}}, .prefabs_read = 1},
    {"a finding in an unused prefab's file", USES_P3,
     .files = {{"p/7.json", "{'objects':[{'name':'A','positon':[1,2,3]}]}"}}, .prefabs_read = 1,
     .diagnostics = "unknown-key in A"},
    {"properties in an unused model",
     WITH_LIBRARY("'edition':2,'objects':[{'prefab':'P3'}]"),
     ",'M':{'file':'m.gltf'}",
     {{"m.gltf", MODEL(",'extras':{'author':1}")}},
     2,
     "not-imported; not-imported"},
    {"a mesh name in a model that only an unused prefab holds",
     WITH_LIBRARY("'objects':[{'prefab':'N'}]"),
     ",'M':{'file':'m.gltf'},'N':{'file':'n.gltf'},'H':{'prefab':'M'}",
     {{"m.gltf", MODEL("")}, {"n.gltf", MODEL("")}},
     3,
     "not-imported; not-imported; ambiguous-mesh"},
    {"a fault in an unused prefab", USES_P3, ",'B':{'prefab':'Nothing'}", .prefabs_read = ALL,
     .diagnostics = "unknown-prefab in @B"},
    {"a misspelt prefab", WITH_LIBRARY("'objects':[{'prefab':'p13','usage':[]}]"),
     .prefabs_read = ALL, .diagnostics = "unknown-prefab in p13"},
    {"a name that the library has too", WITH_LIBRARY("'prefabs':{'P9':{'export':true," LIGHT "}}"),
     .prefabs_read = ALL, .diagnostics = "duplicate-definition"},
    {"a reference that an expression makes",
     WITH_LIBRARY(GUN ",'bakers':[{'name':'B','authoring':'Arm','usage':[],'add':{'Gun':{'shot':"
                      "{'expr':'string.char(64) .. [[P6]]'}}}}],"
                      "'objects':[{'components':{'Arm':{}}}]"),
     .prefabs_read = ALL},
    {"a scene that is itself one of the prefabs", USES_P3, ",'S':{'file':'levels/scene.json'}",
     .prefabs_read = 1},
};

static void write_library(const char *more_prefabs) {
    Text all = {.heap = test_heap()};
    for (int i = 0; i < FILE_COUNT; i++) {
        text_format(&all, "%s'P%d':{'file':'p/%d.json'}", i ? "," : "", i, i);
        write_json(
            format("p/%d.json", i),
            format("{'objects':[{'children':[{'name':'C','position':[%d,0,0]," LIGHT "}]}]}", i));
    }
    write_json("all.json", format("{'prefabs':{%s%s}}", text_string(&all), more_prefabs));
}

START_TEST(leaving_prefabs_out_changes_nothing) {
    write_library(cases[_i].more_prefabs ? cases[_i].more_prefabs : "");
    write_json("levels/scene.json", cases[_i].scene);
    for (size_t i = 0; i < COUNT_OF(cases[_i].files) && cases[_i].files[i].name; i++) {
        write_json(cases[_i].files[i].name, cases[_i].files[i].text);
    }
    Job *whole = bake_existing("levels/scene.json", (JobOptions){0});
    Job *part = bake_existing("levels/scene.json", (JobOptions){.import.is_one_of_many = true});
    ck_assert_str_eq(diagnostics_of(part), cases[_i].diagnostics ? cases[_i].diagnostics : "");
    ck_assert_str_eq(findings_in_full(part), findings_in_full(whole));
    ck_assert_uint_eq(part->blob.size, whole->blob.size);
    if (whole->blob.size) {
        ck_assert_mem_eq(part->blob.data, whole->blob.data, whole->blob.size);
    }
    size_t expected = cases[_i].prefabs_read == ALL ? whole->library.prefabs.count
                                                    : (size_t)cases[_i].prefabs_read;
    ck_assert_msg(part->library.prefabs.count == expected, "%s: %zu prefabs were read",
                  cases[_i].title, part->library.prefabs.count);
}
END_TEST

START_TEST(scenes_in_different_folders_share_an_index_and_keep_their_own_paths) {
    write_library("");
    write_json("p/3.json", "{'objects':[{'components':{'Light':{'range':'far'}}}]}");
    write_json("a/scene.json", USES_P3);
    write_json("b/scene.json", USES_P3);
    JobOptions options = {.import.is_one_of_many = true,
                          .input_cache = input_cache_create(test_heap(), (InputCacheOptions){0})};
    Job *first = bake_existing("a/scene.json", options);
    run_ok("rm p/4.json"); // so a second index could not be made
    Job *second = bake_existing("b/scene.json", options);
    assert_contains(findings_in_full(first), "a/../p/3.json");
    assert_contains(findings_in_full(second), "b/../p/3.json");
    ck_assert_uint_eq(second->diags.list.count, 1);
}
END_TEST

START_TEST(two_libraries_may_not_give_one_name_to_unused_prefabs) {
    write_library("");
    run_ok("sed 's/\"P/\"Q/g; s/Q11/P11/' all.json >other.json");
    write_json("levels/a.json",
               "{'include':['../all.json','../other.json'],'objects':[{'prefab':'P3'}]}");
    write_json("levels/b.json", USES_P3);
    ck_assert_str_eq(findings_of("levels"), "error duplicate-definition ;");
}
END_TEST

SUITE(library_index) {
    tcase_add_loop_test(tests, leaving_prefabs_out_changes_nothing, 0, COUNT_OF(cases));
    tcase_add_test(tests, scenes_in_different_folders_share_an_index_and_keep_their_own_paths);
    tcase_add_test(tests, two_libraries_may_not_give_one_name_to_unused_prefabs);
}
