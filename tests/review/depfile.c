// Depfiles, as real Make, Ninja and CMake read them.
#include "support/support.h"

#define MAKE "env -u MAKEFLAGS -u MAKELEVEL make"

static const char *const tools[] = {MAKE, "ninja"};

// They keep a log of what was baked.
static void write_build_files(void) {
    write_file("Makefile", "all: a.bin b.bin\n"
                           "%.bin: %.json\n"
                           "\tbake $< -o $@ --depfile $@.d && echo $< >> log\n"
                           "-include a.bin.d b.bin.d\n");
    write_file("build.ninja", "rule bake\n"
                              "  command = bake $in -o $out --depfile $out.d && echo $in >> log\n"
                              "  depfile = $out.d\n"
                              "  deps = gcc\n"
                              "build a.bin: bake a.json\n"
                              "build b.bin: bake b.json\n");
}

static const char *baked_by(int tool) {
    return run_ok(": > log && %s > /dev/null && sort log", tools[tool]).out;
}

// Waits for the file system's clock to pass the outputs' times.
static void touch(const char *name) {
    write_file("name", name);
    run_ok("name=$(cat name); touch log; "
           "until touch \"$name\" && [ \"$name\" -nt log ]; do sleep 0.01; done");
}

START_TEST(a_nested_prefab_rebakes_only_the_scenes_that_use_it) {
    write_build_files();
    write_json("types.json", "{'types': {'Enemy': {}}}");
    write_json("parts/hook.json", "{'objects': [{'usage': 2}]}");
    write_json("parts/crane.json",
               "{'prefabs': {'Hook': {'file': 'hook.json'}}, 'objects': [{'prefab': 'Hook'}]}");
    write_json("a.json", "{'include': ['types.json'], 'prefabs': {'Crane': {'file': "
                         "'parts/crane.json'}}, 'objects': [{'prefab': 'Crane'}]}");
    write_json("b.json", "{'include': ['types.json'], 'objects': [{'usage': 1}]}");
    ck_assert_str_eq(baked_by(_i), "a.json\nb.json\n");
    ck_assert_str_eq(baked_by(_i), "");
    touch("parts/hook.json");
    ck_assert_str_eq(baked_by(_i), "a.json\n");
    ck_assert_str_eq(baked_by(_i), "");
    touch("types.json");
    ck_assert_str_eq(baked_by(_i), "a.json\nb.json\n");
    write_json("parts/crane.json", "{'objects': [{'usage': 1}]}");
    run_ok("rm parts/hook.json");
    ck_assert_str_eq(baked_by(_i), "a.json\n");
    ck_assert_str_eq(baked_by(_i), "");
}
END_TEST

START_TEST(awkward_names_are_escaped) {
    static const char *const names[] = {"a b#1.json", "$HOME: (é).json", "50%=half.json",
                                        "only;for|make&*.json"};
    size_t count = COUNT_OF(names) - (size_t)_i;
    const char *includes = "";
    write_build_files();
    for (size_t i = 0; i < count; i++) {
        write_file(names[i], "{}");
        includes = format("%s'%s',", includes, names[i]);
    }
    write_json("a.json", format("{'include': [%s], 'objects': [{'usage': 1}]}", includes));
    write_json("b.json", "{'objects': [{'usage': 1}]}");
    baked_by(_i);
    for (size_t i = 0; i < count; i++) {
        ck_assert_str_eq(baked_by(_i), "");
        touch(names[i]);
        ck_assert_str_eq(baked_by(_i), "a.json\n");
    }
}
END_TEST

START_TEST(no_name_is_taken_for_an_assignment_or_a_pattern) {
    const char *blob = _i / 2 ? "x=1.bin" : "5%.bin";
    const char *command = format("bake x=1.json -o %s --depfile d && echo baked >> log", blob);
    write_json("x=1.json", "{'objects': [{'usage': 1}]}");
    write_file("Makefile",
               format("name := %s\nall: $(name)\n%%.bin:\n\t%s\n-include d\n", blob, command));
    write_file("build.ninja",
               format("rule bake\n  command = %s\n  depfile = d\n  deps = gcc\nbuild %s: bake\n",
                      command, blob));
    ck_assert_str_eq(baked_by(_i % 2), "baked\n");
    ck_assert_str_eq(baked_by(_i % 2), "");
    touch("x=1.json");
    ck_assert_str_eq(baked_by(_i % 2), "baked\n");
}
END_TEST

// As a pattern, the name would find rock1.json.
START_TEST(brackets_are_no_pattern) {
    write_build_files();
    run_ok("sed -i 's/--depfile/--build-tool ninja &/' build.ninja");
    write_file("rock[1].json", "{}");
    write_file("rock1.json", "{}");
    write_json("a.json", "{'include': ['rock[1].json'], 'objects': [{'usage': 1}]}");
    write_json("b.json", "{'objects': [{'usage': 1}]}");
    baked_by(_i);
    touch("rock1.json");
    ck_assert_str_eq(baked_by(_i), "");
    touch("rock[1].json");
    ck_assert_str_eq(baked_by(_i), "a.json\n");
    run_ok("cp b.json a.json && rm 'rock[1].json'");
    ck_assert_str_eq(baked_by(_i), "a.json\n");
}
END_TEST

START_TEST(cmake_follows_awkward_names) {
    const char *generator = _i ? "Ninja" : "Unix Makefiles";
    const char *build = _i ? "ninja -C out" : MAKE " -C out";
    static const char *const names[] = {"a:b: c.json", "$HOME (é).json", "rock[1].json",
                                        "50%=half.json", "only#for;make.json"};
    size_t count = COUNT_OF(names) - (size_t)_i;
    const char *includes = "";
    for (size_t i = 0; i < count; i++) {
        write_file(names[i], "{}");
        includes = format("%s'%s',", includes, names[i]);
    }
    write_file("rock1.json", "{}");
    write_json("the: $cene.json", format("{'include': [%s], 'objects': [{'usage': 1}]}", includes));
    write_file("CMakeLists.txt",
               "cmake_minimum_required(VERSION 3.21)\nproject(levels NONE)\n"
               "find_program(BAKE_PROGRAM bake)\n"
               "include($ENV{PROJECT}/src/install/cmake/bake-functions.cmake)\n"
               "bake_add_scene(a SCENE [[the: $cene.json]] OUTPUT levels/a.bin)\n");
    assert_contains(run_ok("cmake -B out -G '%s' && %s", generator, build).out,
                    "levels/a.bin: 1 entity");
    for (size_t i = 0; i < count; i++) {
        assert_lacks(run_ok("%s", build).out, "1 entity");
        touch(names[i]);
        assert_contains(run_ok("%s", build).out, "1 entity");
    }
    run_ok("rm *.json");
    write_json("the: $cene.json", "{'objects': [{'usage': 1}]}");
    assert_contains(run_ok("%s", build).out, "1 entity");
    assert_lacks(run_ok("%s", build).out, "1 entity");
}
END_TEST

START_TEST(a_header_lists_the_files_of_its_types) {
    write_json("types.json", "{'types': {'Enemy': {}}}");
    write_json("s.json", "{'include': ['types.json']}");
    run_ok("bake header s.json -o s.h --depfile s.d");
    ck_assert_str_eq(read_file("s.d", NULL), "s.h: \\\n  s.json \\\n  types.json\n\ntypes.json:\n");
    ck_assert_int_eq(run("bake header s.json --depfile t.d").status, 2);
    ck_assert_int_eq(run("bake header s.json -o t.h --depfile ./t.h").status, 2);
    ck_assert_int_eq(run("bake header s.json -o t.h --depfile types.json").status, 2);
    ck_assert_int_eq(run("bake header s.json -o t.h --depfile t.d --build-tool ant").status, 2);
    ck_assert(!file_exists("t.h") && !file_exists("t.d"));
}
END_TEST

START_TEST(lists_each_file_that_was_read_once) {
    write_json("more.json", "{}");
    write_json("m.gltf", "{'asset': {'version': '2.0'}, 'nodes': [{}]}");
    write_json("s.json", "{'include': ['more.json'], 'prefabs': {'M': {'file': 'm.gltf'}}}");
    write_json("with.json", "{'include': ['more.json']}");
    run_ok("bake s.json --with with.json --depfile s.d");
    ck_assert_str_eq(read_file("s.d", NULL),
                     "s.bin: \\\n  s.json \\\n  more.json \\\n  m.gltf \\\n  with.json\n\n"
                     "more.json:\n\nm.gltf:\n\nwith.json:\n");
    write_json("a\nb.json", "{}");
    ck_assert_int_eq(run("bake s.json -o t.bin --with a?b.json --depfile t.d").status, 3);
    ck_assert(!file_exists("t.bin"));
}
END_TEST

START_TEST(the_recipes_in_the_manual_work) {
    static const char *const recipes[][2] = {{"make", "Makefile"}, {"ninja", "build.ninja"}};
    write_json("parts/types.json", "{}");
    write_json("levels/dock.json",
               "{'include': ['../parts/types.json'], 'objects': [{'usage': 1}]}");
    write_block(recipes[_i][1], "man/bake-build.7.md", recipes[_i][0]);
    assert_contains(run_ok("%s", tools[_i]).out, "out/dock.bin: 1 entity");
    assert_lacks(run_ok("%s", tools[_i]).out, "1 entity");
    touch("parts/types.json");
    assert_contains(run_ok("%s", tools[_i]).out, "1 entity");
}
END_TEST

SUITE(depfile) {
    tcase_add_loop_test(tests, the_recipes_in_the_manual_work, 0, 2);
    tcase_add_loop_test(tests, a_nested_prefab_rebakes_only_the_scenes_that_use_it, 0, 2);
    tcase_add_loop_test(tests, awkward_names_are_escaped, 0, 2);
    tcase_add_loop_test(tests, no_name_is_taken_for_an_assignment_or_a_pattern, 0, 4);
    tcase_add_loop_test(tests, brackets_are_no_pattern, 0, 2);
    tcase_add_loop_test(tests, cmake_follows_awkward_names, 0, 2);
    tcase_add_test(tests, a_header_lists_the_files_of_its_types);
    tcase_add_test(tests, lists_each_file_that_was_read_once);
}
