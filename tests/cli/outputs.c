// Where outputs go, and what they must never replace.
#include "support/support.h"

static void write_scene(void) {
    write_json("a.json", "{'include':['types.json'],'objects':[{'usage':1}]}");
    write_json("types.json", "{}");
}

static const char *listing(void) {
    return run_ok("find . -type f | LC_ALL=C sort | cut -c3- | tr '\\n' ' '").out;
}

// Every file's name and content.
static const char *snapshot(void) {
    return run_ok("find . -type f | sort | xargs cksum").out;
}

START_TEST(names_follow_the_scene_and_the_blob) {
    write_scene();
    run_ok("mkdir out && cd out && bake ../a.json && bake ../a.json -o b.blob && "
           "bake ../a.json -o c --no-report && bake ../a.json -o d.bin --report d.txt");
    ck_assert_str_eq(listing(), "a.bin a.json a.report.json out/b.blob out/b.report.json out/c "
                                "out/d.bin out/d.txt types.json ");
}
END_TEST

START_TEST(streams_get_only_their_own_bytes) {
    write_scene();
    Result result = run_ok("bake - -o - < a.json | cat > piped.bin");
    assert_contains(result.err, "1 entity");
    run_ok(
        "mkfifo fifo && { cat fifo > queued.bin & bake a.json -o fifo && wait; } && test -p fifo");
    ck_assert_str_eq(listing(), "a.json piped.bin queued.bin types.json ");
    const char *report = run_ok("bake a.json --report -").out;
    ck_assert(files_equal("piped.bin", "a.bin") && files_equal("queued.bin", "a.bin"));
    run_ok("bake a.json");
    ck_assert_str_eq(report, read_file("a.report.json", NULL));
}
END_TEST

static const char *const overwrites[] = {
    "a.json -o a.json",
    "a.json -o ./types.json",
    "a.json -o soft.json",
    "a.json -o hard.json",
    "a.json --report a.json",
    "a.json --depfile types.json",
    "a.json --with other.json -o other.json",
    "- -o a.json < a.json",
    "a.json -o new.bin --report ./new.bin",
    "a.json -o new.bin --depfile new.report.json",
    "a.json -o - --report -",
    "other.json",
    "import a.json -o a.json",
};

START_TEST(refuses_to_overwrite) {
    write_scene();
    run_ok("ln -s a.json soft.json && ln a.json hard.json && cp types.json other.json && "
           "echo 'mesh data' > other.bin");
    const char *before = snapshot();
    Result result = run("bake %s", overwrites[_i]);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "[would-overwrite]");
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(snapshot(), before);
}
END_TEST

START_TEST(replaces_a_file_through_its_link_and_keeps_its_mode) {
    write_scene();
    run_ok("echo old > real.bin && chmod 640 real.bin && ln -s real.bin link.bin && "
           "bake a.json -o link.bin && test -L link.bin && bake a.json && bake a.json");
    ck_assert(files_equal("real.bin", "a.bin"));
    assert_contains(run_ok("ls -l real.bin").out, "-rw-r-----");
}
END_TEST

static const struct {
    const char *command;
    int status;
} failures[] = {
    {"bake bad.json -o a.bin", 1},
    {"bake over-budget.json -o a.bin", 1},
    {"bake $PROJECT/testdata/harbour.json -o a.bin --report absent/r.json", 3},
    {"bake $PROJECT/testdata/harbour.json -o a.bin --report .", 3},
    {"bake $PROJECT/testdata/harbour.json -o a.bin --depfile absent/a.d", 3},
    {"bake $PROJECT/testdata/harbour.json -o - --report absent/r.json", 3},
    {"ulimit -f 4 && bake $PROJECT/testdata/harbour.json -o a.bin", 3},
};

START_TEST(a_failure_leaves_every_file_as_it_was) {
    write_scene();
    write_json("bad.json", "{'objects':[{'usage':1},{'usage':99}]}");
    write_json("over-budget.json", "{'checks':{'budgets':{'bytes':1}},'objects':[{'usage':2}]}");
    run_ok("bake a.json");
    const char *before = snapshot();
    Result result = run("%s", failures[_i].command);
    ck_assert_int_eq(result.status, failures[_i].status);
    assert_contains(result.err, "error: ");
    ck_assert_str_eq(result.out, "");
    ck_assert_str_eq(snapshot(), before);
}
END_TEST

// Opening a pipe that nobody reads holds the bake up after it has staged the blob.
START_TEST(a_signal_leaves_no_temporary_file) {
    write_scene();
    Result result = run("mkfifo fifo; bake a.json --report fifo & "
                        "until ls -A | grep -q tmp; do kill -0 $! || exit; sleep 0.01; done; "
                        "kill $!; wait $!");
    ck_assert_int_eq(result.status, 128 + 15);
    ck_assert_str_eq(listing(), "a.json types.json ");
}
END_TEST

START_TEST(the_bytes_do_not_depend_on_where_or_how) {
    run_ok("bake $PROJECT/testdata/every-kind.json -o one.bin -j1 && mkdir 'b c' && cd 'b c' && "
           "cp $PROJECT/testdata/every-kind.json two.json && TZ=Asia/Tokyo bake two.json -j7");
    ck_assert(files_equal("one.bin", "b c/two.bin"));
    ck_assert(files_equal("one.report.json", "b c/two.report.json"));
}
END_TEST

SUITE(outputs) {
    tcase_add_test(tests, names_follow_the_scene_and_the_blob);
    tcase_add_test(tests, streams_get_only_their_own_bytes);
    tcase_add_loop_test(tests, refuses_to_overwrite, 0, COUNT_OF(overwrites));
    tcase_add_test(tests, replaces_a_file_through_its_link_and_keeps_its_mode);
    tcase_add_loop_test(tests, a_failure_leaves_every_file_as_it_was, 0, COUNT_OF(failures));
    tcase_add_test(tests, a_signal_leaves_no_temporary_file);
    tcase_add_test(tests, the_bytes_do_not_depend_on_where_or_how);
}
