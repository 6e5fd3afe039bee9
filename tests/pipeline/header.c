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
               "#include \"a.h\"\n#include \"a.h\"\n#include \"b.h\"\n"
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
    tcase_add_test(tests, needs_only_sound_definitions);
}
