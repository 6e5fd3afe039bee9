// The headers and the CMake package on Windows. `make test-windows` runs these, with an
// installation in $BAKE_WINDOWS_PREFIX.
#include "install/forts.h"
#include "support/support.h"

#define CROSS "-DCMAKE_SYSTEM_NAME=Windows -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc"

// A program's standard output is in text mode.
#define WITHOUT_CR " >printed && tr -d '\\r' <printed"

START_TEST(the_example_game_runs) {
    Result played = run_ok("RUN=wine EXE=.exe $PROJECT/tests/install/forts.sh"
                           " \"$BAKE_WINDOWS_PREFIX\" " CROSS WITHOUT_CR);
    ck_assert_str_eq(played.out, FORTS_PRINTS);
}
END_TEST

START_TEST(cmake_links_a_plugin_and_both_libraries) {
    run_ok(
        "unset CPATH && cmake -S \"$BAKE_WINDOWS_PREFIX/share/bake/examples\" -B . -G Ninja " CROSS
        " -DCMAKE_PREFIX_PATH=\"$BAKE_WINDOWS_PREFIX\" && ninja && mv tool.exe shared.exe &&"
        " cmake -Dbake_USE_STATIC_LIBS=ON . && ninja tool");
    assert_contains(run_ok("wine game.exe patrol.bin").out, "Patrol goes to 15 0 20 at 2.5 m/s");
    write_json("empty.json", "{'objects': [{'usage': 1}]}");
    assert_contains(run_ok("wine tool.exe empty.json").out, "BAKE");
    assert_contains(
        run_ok("cp \"$BAKE_WINDOWS_PREFIX/bin/libbake.dll\" . && wine shared.exe empty.json").out,
        "BAKE");
}
END_TEST

START_TEST(a_depfile_leaves_the_colon_of_a_drive_alone) {
    write_json("a b.json", "{'objects': [{'usage': 1}]}");
    run_ok("bake \"Z:$PWD/a b.json\" -o a.bin --depfile make.d &&"
           " bake \"Z:$PWD/a b.json\" -o a.bin --depfile cmake.d --build-tool cmake-make");
    assert_contains(read_file("make.d", NULL), format("\n  Z:%s\n", scratch_path("a\\ b.json")));
    ck_assert(files_equal("make.d", "cmake.d"));
}
END_TEST

SUITE(windows_game) {
    tcase_add_test(tests, a_depfile_leaves_the_colon_of_a_drive_alone);
    tcase_add_test(tests, the_example_game_runs);
    tcase_add_test(tests, cmake_links_a_plugin_and_both_libraries);
}

#define STRICT " -Wall -Wextra -Wpedantic -Werror -fsyntax-only -I$PROJECT/include "

// Uses all of the public headers and one from `bake header`, between two other texts.
static void write_program(const char *before, const char *after) {
    write_json("scene.json",
               "{'types': {'Door': {'fields': {'small': 'bool', 'interface': {'enum': ['a', 'b']},"
               " 'IN': {'type': 'string[]', 'default': ['hall']}, 'min': 'f32', 'max': 'f32'}}}}");
    run_ok("bake header scene.json -o components.h");
    write_file("use.c", format("%s#include <bake/plugin.h>\n#include <bake/runtime.h>\n"
                               "#include \"components.h\"\n%s"
                               "float depth(const Camera *c) { return c->far - c->near; }\n"
                               "const bake_struct *door = &Door_struct;\n"
                               "static void set_up(bake_plugin *plugin) { (void)plugin; }\n"
                               "BAKE_PLUGIN(set_up);\n",
                               before, after));
}

START_TEST(they_compile_among_the_headers_of_windows) {
    static const char *const compilers[] = {
        "x86_64-w64-mingw32-gcc -std=c11", "x86_64-w64-mingw32-g++ -std=c++11 -x c++",
        "clang --target=x86_64-w64-mingw32 -fms-extensions -std=c11"};
    // A header that comes later still needs FAR, IN and interface.
    write_program("#include <winsock2.h>\n#include <windows.h>\n",
                  "#include <ws2tcpip.h>\n#include <dxgi.h>\n"
                  "void declared(IN char FAR *a, interface IUnknown NEAR *b);\n");
    run_ok("%s" STRICT "use.c", compilers[_i]);
}
END_TEST

// Microsoft's own headers are not to be had, so the program defines what it needs of them. Clang
// would let the extensions of GNU C pass, unless they are poisoned.
START_TEST(they_need_nothing_that_msvc_lacks) {
    static const char *const languages[] = {"-std=c11", "-std=c++14 -x c++"};
    write_file("sdk/assert.h",
               "#ifndef __cplusplus\n#define static_assert _Static_assert\n#endif\n");
    write_program(
        "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
        "#pragma GCC poison __attribute__ __typeof__ __extension__ __inline__ __restrict__\n"
        "#define near\n#define far\n#define small char\n#define interface struct\n",
        "small restored;\n");
    run_ok(
        "clang --target=x86_64-pc-windows-msvc -fms-compatibility -ffreestanding -isystem sdk -Wgnu %s" STRICT
        "use.c",
        languages[_i]);
}
END_TEST

SUITE(windows_headers) {
    tcase_add_loop_test(tests, they_compile_among_the_headers_of_windows, 0, 3);
    tcase_add_loop_test(tests, they_need_nothing_that_msvc_lacks, 0, 2);
}
