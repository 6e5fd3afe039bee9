// Installing as a packager and as a new user would, and building against the result.
#include "base/version.h"
#include "install/forts.h"
#include "support/support.h"

// Optimising would only make these tests slow, and the make that runs them may export a BUILD.
#define MAKE "make -s CFLAGS=-O0 BUILD=build "

// With the sources gone, builds the examples that were installed, and runs them.
static void use_installation(const char *program) {
    Result result = run_ok(
        "rm -rf source && unset CPATH PROJECT && prefix=$PWD/prefix && bake=$prefix/bin/%s &&"
        " export PKG_CONFIG_PATH=$prefix/lib/pkgconfig &&"
        " cp -r \"$(pkg-config --variable=datadir bake)/bake/examples\" work && cd work &&"
        " cc -shared -fPIC $(pkg-config --cflags bake) route.c -o route.so &&"
        " $bake -q patrol.json --plugin route.so &&"
        " $bake header patrol.json --plugin route.so -o components.h &&"
        " cc game.c $(pkg-config --cflags --libs bake) -o game &&"
        " cc tool.c $(pkg-config --cflags --libs bake) -o tool &&"
        // A game needs nothing but the reader.
        " cc game.c $(pkg-config --cflags bake) $prefix/lib/libbake.a -o static-game &&"
        " cc tool.c -rdynamic $prefix/lib/libbake.a -Wl,--as-needed $(pkg-config --static --cflags --libs bake) -o static-tool &&"
        " ./static-game patrol.bin >static.txt && ./static-tool patrol.json route.so | cmp - patrol.bin &&"
        " export LD_LIBRARY_PATH=$prefix/lib && ./tool patrol.json route.so | cmp - patrol.bin &&"
        // A plugin that is linked with the library wants versioned symbols, and must still load.
        " cc -shared -fPIC route.c $(pkg-config --cflags --libs bake) -o linked.so &&"
        " $bake -q patrol.json --plugin linked.so -o linked.bin && cmp linked.bin patrol.bin &&"
        " ./game patrol.bin | cmp - static.txt && cat static.txt",
        program);
    ck_assert_str_eq(result.out, "Patrol goes to 10 0 0 at 2.5 m/s\n"
                                 "Patrol goes to 15 0 20 at 2.5 m/s\n"
                                 "Patrol goes to -20 0 40 at 2.5 m/s\n");
}

#define CMAKE "unset CFLAGS CPATH MAKEFLAGS MAKELEVEL && cmake "

// The installation is moved first, which pkg-config's file would not survive.
static void use_cmake_package(void) {
    run_ok("mv prefix 'moved prefix'");
    ck_assert_str_eq(run_ok("$PROJECT/tests/install/forts.sh \"$PWD/moved prefix\"").out,
                     FORTS_PRINTS);
    run_ok(CMAKE "--build forts/build");
    assert_lacks(run_ok(CMAKE "--build forts/build").out, "Generating");
    run_ok("sed -i s/75/80/ forts/types.json && " CMAKE "--build forts/build");
    assert_contains(run_ok("forts/build/forts forts/older.bin </dev/null").out, "range 80");
    assert_lacks(run_ok("readelf -d forts/build/forts").out, "bake");

    for (int is_static = 0; is_static < 2; is_static++) {
        run_ok("examples=\"$PWD/moved prefix/share/bake/examples\" && " CMAKE
               "-S \"$examples\" -B examples -G Ninja -DCMAKE_PREFIX_PATH=\"$PWD/moved prefix\""
               " -Dbake_USE_STATIC_LIBS=%d && cd examples && ninja && ./game patrol.bin &&"
               " ./tool \"$examples/patrol.json\" libroute.so | cmp - patrol.bin",
               is_static);
        ck_assert_int_eq(run("readelf -d examples/tool | grep libbake").status, is_static);
    }

    write_file(
        "versions/CMakeLists.txt",
        "cmake_minimum_required(VERSION 3.21)\nproject(versions NONE)\n"
        "foreach(wanted 1.0 " BAKE_VERSION " 99 1.0...1.0.9)\n"
        "  find_package(bake ${wanted} QUIET)\n  message(\"${bake_FOUND}\")\nendforeach()\n");
    ck_assert_str_eq(
        run_ok(CMAKE "-S versions -B versions -DCMAKE_PREFIX_PATH=\"$PWD/moved prefix\"").err,
        "1\n1\n0\n0\n");
}

static void unpack_tarball(void) {
    run_ok(MAKE "-C $PROJECT dist BUILD=$PWD/dist && tar -xzf dist/bake-" BAKE_VERSION ".tar.gz"
                " && mv bake-" BAKE_VERSION " source");
}

// Both libraries define exactly the functions that the headers declare, and in the shared one each
// has a version.
static void check_exports(void) {
    run_ok(
        "cat prefix/include/bake/*.h | grep -v -e '^ *//' -e ^typedef | grep -o '\\bbake_[a-z_]*(' | tr -d '(' | sort -u >declared"
        " && nm -D --defined-only prefix/lib/libbake.so | awk '$2 != \"A\" {print $3}' >exported"
        " && ! grep -v '@@BAKE_1\\.[0-9]*$' exported && sed 's/@.*//' exported | sort | diff declared -"
        " && nm -g --defined-only prefix/lib/libbake.a | awk 'NF == 3 {print $3}' | sort | diff declared -");
    const char *dynamic = run_ok("readelf -d prefix/lib/libbake.so").out;
    assert_contains(dynamic, "[libbake.so.1]");
    assert_lacks(dynamic, "libode");
}

static void install_from_tarball(void) {
    static const char *const files[] = {"lib/libbake.so.1",
                                        "share/man/man1/bake-watch.1",
                                        "share/man/man3/libbake.3",
                                        "share/man/man7/bake-tutorial.7",
                                        "share/bash-completion/completions/bake",
                                        "share/bake/schemas/scene.schema.json"};
    run_ok(MAKE "-C source install PREFIX=$PWD/prefix");
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        ck_assert_msg(file_exists(format("prefix/%s", files[i])), "%s is missing", files[i]);
    }
    check_exports();

    run_ok(MAKE "-C source install PREFIX=/usr \"DESTDIR=$PWD/a stage\"");
    assert_contains(read_file("a stage/usr/lib/pkgconfig/bake.pc", NULL), "prefix=/usr\n");
    assert_contains(read_file("prefix/lib/pkgconfig/bake.pc", NULL), "Version: " BAKE_VERSION "\n");
    run_ok(MAKE "-C source uninstall PREFIX=/usr \"DESTDIR=$PWD/a stage\"");
    ck_assert_str_eq(run_ok("find 'a stage' ! -type d -o -name bake").out, "");
}

// The files are committed afresh, since the checkout may have changes, or be no repository.
static void clone_sources(void) {
    run_ok(
        "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE && cp -r source origin && cd origin && git init -q && git add -A &&"
        " git -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false commit -qm test &&"
        " cd .. && git clone -q origin clone && rm -rf origin && diff -r -x .git source clone");
}

START_TEST(installs_from_the_tarball_and_from_a_clone) {
    unpack_tarball();
    clone_sources();
    install_from_tarball();
    // The sources are the same, so the clone takes the objects: compiling is most of this test.
    run_ok("mkdir clone/build && mv source/build/src clone/build &&"
           " find clone/build -type f -exec touch -r clone/build {} +");
    use_installation("bake");
    use_cmake_package();

    run_ok("rm -rf work && mv clone source && " MAKE
           "-C source install PREFIX=$PWD/prefix PROGRAM=scenebake");
    ck_assert_str_eq(run_ok("git -C source status --porcelain").out, "");
    ck_assert_str_eq(run_ok("ls prefix/bin").out, "scenebake\n");
    run_ok(
        "bash -c '. prefix/share/bash-completion/completions/scenebake && complete -p scenebake && ! complete -p bake'");
    use_installation("scenebake");
    run_ok(CMAKE "-S versions -B renamed -DCMAKE_PREFIX_PATH=$PWD/prefix &&"
                 " grep \"=$PWD/prefix/bin/scenebake$\" renamed/CMakeCache.txt");
}
END_TEST

START_TEST(the_manual_shows_the_examples_as_they_are) {
    static const char *const names[] = {"game.c", "tool.c", "tag.c", "route.c", "forts/forts.c"};
    const char *page = read_file(project_path("man/libbake.3.md"), NULL);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = project_path(format("tests/programs/examples/%s", names[i]));
        ck_assert_msg(strstr(page, read_file(path, NULL)), "libbake(3) has another %s", names[i]);
    }
    write_block("CMakeLists.txt", "man/bake-build.7.md", "cmake");
    run_ok("cmp CMakeLists.txt $PROJECT/tests/programs/examples/forts/CMakeLists.txt");
    run_ok("test $(wc -l <$PROJECT/tests/programs/examples/forts/forts.c) -lt 100");
}
END_TEST

SUITE(install) {
    tcase_add_test(tests, the_manual_shows_the_examples_as_they_are);
    tcase_add_test(tests, installs_from_the_tarball_and_from_a_clone);
}
