// bake.exe among Windows' other programs: their open files, the console, DLLs and libraries.
#include <stdio.h>

#include "os/os.h"
#include "support/support.h"

#define SCENE "{'objects': [{'name': 'Kite', 'usage': 1, 'position': [0, -9, 0]}]}"

// Another program uses the file until this is closed. See programs/hold.c.
static FILE *hold(const char *how, const char *name) {
    run_ok("mkfifo .holding");
    FILE *holder =
        popen(format("cd '%s' && wine hold %s %s >.holding", scratch_path(""), how, name), "we");
    run_ok("read -r line <.holding && rm .holding");
    return holder;
}

static const char *const held[][2] = {
    {"read", "a.bin"}, {"map", "a.bin"}, {"read", "a.report.json"}};

START_TEST(an_output_that_is_open_elsewhere_is_kept_with_the_others) {
    write_json("a.json", SCENE);
    const char *before = run_ok("bake -q a.json && cksum a.bin a.report.json && ls -A").out;
    write_json("a.json", "{'objects': [{'usage': 2}]}");
    FILE *holder = hold(held[_i][0], held[_i][1]);
    Result result = run("bake a.json");
    ck_assert_int_eq(result.status, 3);
    assert_contains(result.err, format("cannot write %s: Another program has the file open "
                                       "[cannot-write]",
                                       held[_i][1]));
    ck_assert_str_eq(run_ok("cksum a.bin a.report.json && ls -A").out, before);
    ck_assert_int_eq(pclose(holder), 0);
    ck_assert_str_ne(run_ok("bake -q a.json && cksum a.bin a.report.json && ls -A").out, before);
}
END_TEST

START_TEST(an_editor_that_locks_its_file_is_waited_for) {
    write_json("a.json", "{}");
    FILE *editor = hold("save", "a.json");
    FILE *bake = popen(
        format("cd '%s' && '%s' a.json >out 2>&1", scratch_path(""), build_path("bake")), "re");
    os_sleep(NANOSECONDS_PER_SECOND); // so that bake finds it locked
    fputs("{\"objects\": [{\"usage\": 1}]}", editor);
    ck_assert_int_eq(pclose(editor), 0);
    ck_assert_msg(pclose(bake) == 0, "%s", read_file("out", NULL));
    assert_contains(read_file("out", NULL), "a.bin: 1 entity");
}
END_TEST

START_TEST(the_standard_streams_carry_any_bytes) {
    write_json("a.json", "{'objects': [{'name': '\\r\\n\\u001a\\n', 'usage': 1}]}");
    run_ok("$BAKE_NATIVE -q a.json && $BAKE_NATIVE inspect a.bin --format json >native.json &&"
           " cat a.json | bake -q - -o - | cmp - a.bin &&"
           " cat a.bin | bake inspect - --format json | cmp - native.json");
    ck_assert_str_eq(run_ok("bake -q a.json -o /dev/null --report /dev/stderr").err,
                     read_file("a.report.json", NULL));
    assert_lacks(run("bake absent.json").err, "\r");
}
END_TEST

static const char *on_a_console(const char *command) {
    return run_ok("TERM=xterm $PYTHON -c 'import pty, sys; pty.spawn(sys.argv[1:])' %s", command)
        .out;
}

START_TEST(a_console_gets_colour_and_every_letter) {
    write_json("a.json", "{'objects': [{'name': 'Café', 'components': {'Unknown': {}}}]}");
    const char *coloured = on_a_console("bake a.json");
    assert_contains(coloured, "Café");
    assert_contains(coloured, "[1;33mwarning");
    assert_lacks(on_a_console("env NO_COLOR=1 bake a.json"), "[1;33m");
}
END_TEST

// Wine turns SIGINT into Ctrl-C. The report fills a pipe that nobody reads, after the blob is
// staged.
START_TEST(ctrl_c_leaves_no_temporary_file) {
    run_ok(
        "$PYTHON -c 'print({\"objects\": [{\"usage\": 1}] * 9999})' | tr \\' '\"' >a.json && mkfifo pipe &&"
        " exec 3<>pipe && { env --default-signal=INT bake a.json --report - >pipe & } &&"
        " head -c 1 <&3 && ls -A | grep tmp && kill -INT $! && { wait $! || true; }");
    ck_assert_str_eq(run_ok("ls -A").out, "a.json\npipe\n");
}
END_TEST

// How a program gets libbake, for which it needs no other flag.
static const char *const libraries[] = {"lib/libbake.a", "lib/libbake.dll.a"};

START_TEST(a_program_with_the_library_loads_plugins) {
    write_json("a.json", SCENE);
    write_file("tool.c",
               "#include <bake/bake.h>\n#include <stdio.h>\n"
               "int lua_close, cJSON_Parse, heap_create; // names that libbake must not take\n"
               "int main(void) {\n"
               "    const char *plugins[] = {\".\\\\tag.dll\", \"route.dll\", NULL};\n"
               "    bake_options options = {.size = sizeof options, .plugins = plugins};\n"
               "    const bake_result *result = bake_file(\".\\\\a.json\", &options);\n"
               "    fputs(result->messages, stderr);\n"
               "    for (int i = 0; result->inputs[i]; i++) printf(\"%s \", result->inputs[i]);\n"
               "    fwrite(result->blob, 1, result->blob_size, fopen(\"tool.bin\", \"wb\"));\n"
               "    return result->status;\n"
               "}\n");
    const char *inputs =
        run_ok("P=$BAKE_WINDOWS_PREFIX && cp '%s' tag.dll && cp '%s' route.dll &&"
               " ${MINGW}gcc -I$P/include tool.c $P/%s -o tool.exe && %s wine tool.exe",
               build_path("plugins/tag.so"), build_path("plugins/route.so"), libraries[_i],
               _i ? "cp $P/bin/libbake.dll . &&" : "")
            .out;
    assert_contains(inputs, "./a.json ");
    assert_lacks(inputs, "\\");
    assert_contains(run_ok("bake inspect tool.bin Kite").out, "Underwater");
}
END_TEST

START_TEST(the_program_stands_alone_under_any_name) {
    write_json("a.json", SCENE);
    ck_assert_str_eq(run_ok("cp $BAKE_WINDOWS_PREFIX/bin/bake.exe scenebake.exe &&"
                            " ${MINGW}objdump -p scenebake.exe | sed -n 's/.*DLL Name: //p'")
                         .out,
                     "KERNEL32.dll\nmsvcrt.dll\n");
    run_ok("wine scenebake.exe a.json --plugin '%s'", build_path("plugins/tag.so"));
    assert_contains(read_file("a.report.json", NULL), "Underwater");
}
END_TEST

START_TEST(a_plugin_that_wants_a_later_function_is_refused) {
    write_json("a.json", SCENE);
    Result result = run("LC_ALL=C sed s/bake_version/bake_unknown/g '%s' >p.dll &&"
                        " bake a.json --plugin p.dll",
                        build_path("plugins/tag.so"));
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "undefined symbol: bake_unknown [bad-plugin]");
}
END_TEST

START_TEST(the_system_layer_keeps_its_promises) {
    run_ok("wine os_checks");
}
END_TEST

SUITE(windows_system) {
    tcase_add_loop_test(tests, an_output_that_is_open_elsewhere_is_kept_with_the_others, 0,
                        COUNT_OF(held));
    tcase_add_test(tests, an_editor_that_locks_its_file_is_waited_for);
    tcase_add_test(tests, the_standard_streams_carry_any_bytes);
    tcase_add_test(tests, a_console_gets_colour_and_every_letter);
    tcase_add_test(tests, ctrl_c_leaves_no_temporary_file);
    tcase_add_loop_test(tests, a_program_with_the_library_loads_plugins, 0, COUNT_OF(libraries));
    tcase_add_test(tests, the_program_stands_alone_under_any_name);
    tcase_add_test(tests, a_plugin_that_wants_a_later_function_is_refused);
    tcase_add_test(tests, the_system_layer_keeps_its_promises);
}
