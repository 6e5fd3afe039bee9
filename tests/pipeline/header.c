// `bake header`: what it writes is compiled and run.
#include "support/support.h"

#define STRICT "-Wall -Wextra -Wpedantic -Werror -I$PROJECT/include "

START_TEST(awkward_names_compile_as_c_and_cpp) {
    write_json(
        "scene.json",
        "{'types': {"
        " 'int': {'fields': {'class': 'u8', 'class_': 'i64', 'a b': 'f32', 'a-b': 'f64', 'a_b': 'bool', '': 'u16'}},"
        " '3D?\?/\\\\': {'fields': {'linux': 'int', 'int_': 'int[]', 'line\\nend\\\\': 'mat4', 'NULL': 'string'}},"
        " '\xE9\x80\x9F': {'fields': {'__x': {'enum': ['a b', 'a_b', '*/']}, 'Gun_NAME': 'entity', 'uint8_t': 'u8'}},"
        " 'Gun': {'fields': {'Gun': 'vec2', 'INT8_MAX': 'quat', 'bake_entity': 'entity'}},"
        " 'Gun_NAME': {'fields': {'x': 'Gun'}}, 'check_layouts': {'fields': {'x': 'i8'}},"
        " 'bake_blob': {'fields': {'x': 'i8'}}, 'blob': {'fields': {'x': 'i8'}}, '\\\"': {}}}");
    write_file("use.c",
               "#include \"a.h\"\n#include \"a.h\"\n#include <bake/runtime.h>\n"
               "#include \"a.h\"\n#include \"a.h\"\n#include \"b.h\"\n"
               "const bake_struct *described[] = {&Gun_struct, &GameGun_struct, &Static_struct};\n"
               "static_assert(sizeof(((int_ *)0)->class_) == 8 && sizeof(((int_ *)0)->a_b) == 1,"
               " \"plain names are kept\");\n"
               "static_assert(sizeof(GameGun) == sizeof(Gun) && Light_kind_spot == 1, \"\");\n");
    run_ok("bake header scene.json -o a.h && bake header scene.json --prefix Game >b.h"
           " && cc -std=c11 " STRICT "-fsyntax-only use.c && cc -std=gnu2x " STRICT
           "-fsyntax-only use.c"
           " && c++ -std=gnu++17 " STRICT "-fsyntax-only -x c++ use.c");
    assert_contains(read_file("a.h", NULL), "#define u901F_NAME \"\\351\\200\\237\"");
}
END_TEST

static void bake_gun(const char *fields, const char *blob) {
    write_json("scene.json",
               format("{'types': {'Gun': {'usage': 0, 'fields': {%s}}, 'Unused': {}},"
                      " 'objects': [{'name': 'A', 'components': {'Gun': {'ammo': 9}}}]}",
                      fields));
    run_ok("bake scene.json -o %s", blob);
}

START_TEST(a_game_refuses_another_layout) {
    bake_gun("'ammo': 'f32', 'range': 'u32'", "other.bin");
    bake_gun("'ammo': 'u32', 'range': 'f32'", "same.bin");
    write_file(
        "game.c",
        "#include <stdio.h>\n#include \"gun.h\"\n"
        "static _Alignas(64) char data[9999];\n"
        "int main(void) {\n"
        "    bake_blob blob;\n"
        "    if (bake_blob_open(&blob, data, fread(data, 1, sizeof data, stdin), NULL)) return 2;\n"
        "    if (check_layouts(&blob)) return puts(check_layouts(&blob)), 1;\n"
        "    const Gun *gun = bake_section_component(bake_blob_section(&blob, 0),\n"
        "        bake_blob_find(&blob, \"A\"), bake_blob_find_type(&blob, Gun_NAME));\n"
        "    return printf(\"%u\", gun->ammo) < 0;\n"
        "}\n");
    run_ok(
        "bake header scene.json -o gun.h && cc -I$PROJECT/include game.c $PROJECT/src/blob/*.c -o game");
    ck_assert_str_eq(run_ok("./game <same.bin").out, "9");
    Result refused = run("./game <other.bin");
    ck_assert_int_eq(refused.status, 1);
    assert_contains(refused.out, "another layout of Gun");
    assert_contains(run("cc -fpack-struct -fsyntax-only -I$PROJECT/include game.c").err,
                    "as in the blob");

    // A blob has only the types that it uses, with the same hashes.
    run_ok(
        "bake header same.bin -o blob.h && grep -qF \"$(grep 'define Gun_LAYOUT' gun.h)\" blob.h");
    assert_contains(read_file("gun.h", NULL), "Unused_NAME");
    assert_lacks(read_file("blob.h", NULL), "Unused_NAME");
}
END_TEST

// Every kind, with the defaults that are hardest to spell in C.
static const char later_fields[] =
    "'mood': {'enum': ['bored', 'calm', 'angry']}, 'ammo': 'f64',"
    " 'on': {'type': 'bool', 'default': true}, 'i32': {'type': 'i32', 'default': -2147483648},"
    " 'i64': {'type': 'i64', 'default': -9223372036854775808},"
    " 'u64': {'type': 'u64', 'default': 18446744073709551615},"
    " 'f32': {'type': 'f32', 'default': 0.1}, 'f64': {'type': 'f64', 'default': 1e300},"
    " 'turn': 'quat', 'target': 'entity', 'label': {'type': 'string', 'default': 'a\\n\\\"b'},"
    " 'path': {'type': 'vec2[]', 'default': [[1, 2], [3, 4e20]]}, 'none': 'u8[]',"
    " 'shot': {'type': 'Shot', 'default': {'size': 4}},"
    " 'shots': {'type': 'Shot[]', 'default': [{}, {'tags': ['c']}]}";

START_TEST(an_older_blob_loads_with_the_defaults_of_new_fields) {
    static const char *const compilers[] = {"cc -std=c11", "c++ -std=c++11 -x c++"};
    bake_gun("'ammo': 'u8', 'mood': {'enum': ['calm', 'angry'], 'default': 'angry'}", "old.bin");
    write_json("later.json",
               format("{'types': {'Gun': {'fields': {%s}}, 'Shot': {'fields': {'size': 'u8',"
                      " 'tags': {'type': 'string[]', 'default': ['a', 'b']}}}}}",
                      later_fields));
    write_file(
        "game.c",
        "#include <bake/runtime.h>\n#include <stdio.h>\n#include <string.h>\n#include \"gun.h\"\n"
        "#define TAG(shot, i) ((const char *const *)(shot).tags.items)[i]\n"
        "static uint64_t data[9999];\n"
        "static bake_loader loader;\n"
        "int main(void) {\n"
        "    bake_blob blob;\n"
        "    if (bake_blob_open(&blob, data, fread(data, 1, sizeof data, stdin), NULL)) return 2;\n"
        "    loader.blob = &blob;\n"
        "    Gun_copy gun;\n"
        "    assert(bake_copy_component(&loader, 0, &Gun_struct, &gun) == BAKE_COPY_OK);\n"
        "    assert(gun.ammo == 9 && gun.mood == Gun_mood_angry && gun.on);\n"
        "    assert(gun.i32 == INT32_MIN && gun.i64 == INT64_MIN && gun.u64 == UINT64_MAX);\n"
        "    assert(gun.f32 == 0.1F && gun.f64 == 1e300 && gun.turn[3] == 1);\n"
        "    assert(gun.target == BAKE_NONE && !strcmp(gun.label, \"a\\n\\\"b\"));\n"
        "    assert(gun.path.count == 2 && ((const float *)gun.path.items)[3] == 4e20F);\n"
        "    const Shot_copy *shots = (const Shot_copy *)gun.shots.items;\n"
        "    printf(\"%d %d %s %s %s\", (int)gun.none.count, gun.shot.size, TAG(gun.shot, 1),\n"
        "           TAG(shots[0], 0), TAG(shots[1], 0));\n"
        "}\n");
    run_ok("bake header later.json -o gun.h && %s " STRICT "-I$PROJECT/src game.c"
           " $PROJECT/src/blob/*.c $PROJECT/src/runtime/*.c -o game",
           compilers[_i]);
    ck_assert_str_eq(run_ok("./game <old.bin").out, "0 4 b a c");
    assert_lacks(run_ok("bake header old.bin").out, "Gun_defaults");
}
END_TEST

START_TEST(the_tables_take_no_name_from_a_program_or_a_type) {
    write_json("scene.json", "{'types': {'Light_copy': {'fields': {'own': 'u8'}},"
                             " 'Gun': {'fields': {'a': {'enum': ['names']}}}}}");
    write_file("old.c", "#include \"a.h\"\nint Light_defaults, bake_loader;\n");
    write_file("new.c", "#include <bake/runtime.h>\n#include \"a.h\"\n"
                        "static_assert(sizeof(Light_copy) == 1 && Gun_a_names == 0, \"\");\n");
    run_ok("bake header scene.json -o a.h && cc -std=c11 " STRICT "-fsyntax-only old.c new.c");
}
END_TEST

START_TEST(needs_only_sound_definitions) {
    write_json("scene.json", "{'objects': [{'components': {'Fault': {'kind': 'size'}}}]}");
    assert_contains(
        run_ok("bake header scene.json --plugin '%s'", build_path("plugins/probe.so")).out,
        "typedef struct Seen");
    ck_assert_int_eq(run("bake header scene.json -o scene.json").status, 2);
    ck_assert_int_eq(run("bake header scene.json --prefix 9").status, 2);
    write_json("bad.json", "{'types': {'A': {'fields': {'x': 'f33'}}}}");
    ck_assert_int_eq(run("bake header bad.json -o bad.h").status, 1);
    ck_assert(!file_exists("bad.h"));
}
END_TEST

SUITE(header) {
    tcase_add_test(tests, awkward_names_compile_as_c_and_cpp);
    tcase_add_test(tests, a_game_refuses_another_layout);
    tcase_add_loop_test(tests, an_older_blob_loads_with_the_defaults_of_new_fields, 0, 2);
    tcase_add_test(tests, the_tables_take_no_name_from_a_program_or_a_type);
    tcase_add_test(tests, needs_only_sound_definitions);
}
