// However a write fails, each output is the old one or a whole new one.
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "robustness/samples.h"

// A baseline replaces only another, and the other commands replace anything.
#define OLD "{\"format\": \"bake-baseline\", \"version\": 1, \"findings\": []}\n"

// Each writes out/a, and more than 512 bytes of it.
static const char *const writers[] = {
    "yard.json -o out/a",
    "yard.json -o /dev/null --report out/a",
    "import yard.gltf -o out/a",
    "header yard.json -o out/a",
    "check yard.json yard.glb Assets/Yard.unity --write-baseline out/a",
    "simulate harbour.json yard.replay.json --dump out/a",
    "simulate harbour.json --trace out/a",
    "view yard.json -o out/a",
};

static const char *const printers[] = {
    "yard.json -o -",
    "inspect yard.bin",
    "inspect yard.bin --format json",
    "import yard.gltf",
    "header yard.bin",
    "explain yard.json Cart",
    "check yard.json --format sarif",
    "diff yard.json harbour.json",
    "simulate harbour.json --format json",
    "view yard.json -o -",
    "--help",
};

static void start_with_old_output(void) {
    copy_samples();
    write_file("out/a", OLD);
}

static void assert_nothing_changed(void) {
    ck_assert_str_eq(run_ok("ls -A out").out, "a\n");
    ck_assert_str_eq(read_file("out/a", NULL), OLD);
}

static void assert_failed_cleanly(Result result, const char *cause) {
    assert_contains(result.out, format("%s [cannot-write]", cause));
    assert_contains(result.out, "exit 3\n");
    assert_nothing_changed();
}

// The messages go through a pipe, to which the limit does not apply. A block is 512 bytes.
static Result run_with_size_limit(size_t blocks, const char *arguments) {
    return run("(ulimit -f %zu; bake %s; echo \"exit $?\") 2>&1 | cat", blocks, arguments);
}

START_TEST(a_file_size_limit_keeps_the_old_output) {
    start_with_old_output();
    assert_failed_cleanly(run_with_size_limit(1, writers[_i]), "File too large");
}
END_TEST

// Permissions do not bind root. The command must be in the test's folder, which others can reach.
static const char *unprivileged(void) {
    return geteuid() == 0 ? "setpriv --reuid=65534 --regid=65534 --clear-groups" : "";
}

START_TEST(a_read_only_folder_keeps_the_old_output) {
    start_with_old_output();
    run_ok("cp \"$(command -v bake)\" . && chmod -R a+rX .. && chmod a-w out");
    Result result =
        run("%s ./bake %s 2>&1; echo \"exit $?\"; chmod u+w out", unprivileged(), writers[_i]);
    assert_failed_cleanly(result, "Permission denied");
}
END_TEST

START_TEST(an_unreadable_file_is_not_taken_for_a_blob_or_for_another_kind) {
    write_json("a.json", "{'objects': [{'usage': 'Dynamic'}]}");
    run_ok("bake a.json && cp \"$(command -v bake)\" . && chmod -R a+rX .. && chmod a-r a.bin");
    Result result = run("%s ./bake a.json", unprivileged());
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "a.bin exists and cannot be read");
}
END_TEST

START_TEST(a_full_disk_under_one_output_keeps_the_others) {
    static const char *const pairs[] = {"yard.json -o out/a --report /dev/full",
                                        "yard.json -o /dev/full --report out/a",
                                        "yard.json -o out/a --depfile /dev/full",
                                        "simulate harbour.json --dump out/a --trace /dev/full",
                                        "simulate harbour.json --trace out/a --dump /dev/full"};
    start_with_old_output();
    assert_failed_cleanly(run("bake %s 2>&1; echo \"exit $?\"", pairs[_i]),
                          "No space left on device");
}
END_TEST

START_TEST(a_full_or_closed_standard_output_is_exit_3) {
    copy_samples();
    Result full = run("bake %s >/dev/full", printers[_i]);
    assert_contains(full.err, "No space left on device [cannot-write]");
    ck_assert_int_eq(full.status, 3);
    // The pipe's only reader is closed before the command starts.
    Result closed = run("mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && bake %s >&4", printers[_i]);
    ck_assert_int_eq(closed.status, 3);
}
END_TEST

// A closed descriptor's number goes to the next file that is opened.
START_TEST(closed_standard_streams_do_not_leak_into_outputs) {
    copy_samples();
    run_ok("bake yard.json -q -o a.bin <&- >&- 2>&-");
    ck_assert(files_equal("a.bin", "yard.bin") && files_equal("a.report.json", "yard.report.json"));
    write_file("out/a", OLD);
    ck_assert_int_eq(run("bake yard.json -q -o out/a --report - >&-").status, 3);
    assert_nothing_changed();
}
END_TEST

// Its blob and its report are both large enough to be written past the page cache.
static void write_large_scene(const char *name, int fill) {
    enum { LENGTH = 11 << 20 };
    char *mesh = memset(heap_zeroed(test_heap(), LENGTH + 1, 1), fill, LENGTH);
    write_json(name,
               format("{'objects': [{'components': {'MeshRenderer': {'mesh': '%s'}}}]}", mesh));
}

START_TEST(large_outputs_are_whole_or_old) {
    write_large_scene("a.json", 'a');
    write_file("out/a", OLD);
    run_ok("bake a.json && bake a.json -o - --report piped.json | cmp - a.bin && "
           "bake a.json -o /dev/null --report - | cmp - a.report.json");
    static const char *const commands[] = {"a.json --no-report -o out/a",
                                           "a.json -o /dev/null --report out/a"};
    for (size_t which = 0; which < COUNT_OF(commands); which++) {
        size_t size = 0;
        read_file(which == 0 ? "a.bin" : "a.report.json", &size);
        // Early, at a place that is no whole disk block, and in the last few bytes.
        size_t limits[] = {8192, 12289, (size - 1) / 512};
        for (size_t i = 0; i < COUNT_OF(limits); i++) {
            assert_failed_cleanly(run_with_size_limit(limits[i], commands[which]),
                                  "File too large");
        }
    }
}
END_TEST

// The blob is staged and written while the report, a pipe that is not being read, holds it up.
START_TEST(a_signal_in_mid_write_keeps_the_old_output) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGKILL};
    write_large_scene("a.json", 'a');
    write_file("out/a", OLD);
    int report[2];
    ck_assert_int_eq(pipe(report), 0);
    pid_t child = fork();
    if (child == 0) {
        signal(signals[_i], SIG_DFL);
        dup2(report[1], STDOUT_FILENO);
        execl(build_path("bake"), "bake", scratch_path("a.json"), "-o", scratch_path("out/a"),
              "--report", "-", (char *)NULL);
        _exit(EXIT_FAILURE);
    }
    close(report[1]);
    char first = 0;
    ck_assert_int_eq(read(report[0], &first, 1), 1);
    assert_contains(run_ok("ls -A out").out, ".bake-");
    int status = 0;
    ck_assert(kill(child, signals[_i]) == 0 && waitpid(child, &status, 0) == child);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == signals[_i]);
    if (signals[_i] == SIGKILL) {
        run_ok("rm out/.bake-%d-0.tmp", (int)child);
    }
    assert_nothing_changed();
}
END_TEST

START_TEST(two_bakes_to_one_output_leave_one_of_them_whole) {
    write_large_scene("a.json", 'a');
    write_large_scene("b.json", 'b');
    run_ok("bake a.json && bake b.json");
    for (int round = 0; round < 2; round++) {
        run_ok("bake a.json -o out.bin & bake b.json -o out.bin && wait $!");
        run_ok("cmp out.bin a.bin || cmp out.bin b.bin");
        run_ok("cmp out.report.json a.report.json || cmp out.report.json b.report.json");
        assert_no_temporary();
    }
}
END_TEST

SUITE(writes) {
    tcase_add_loop_test(tests, a_file_size_limit_keeps_the_old_output, 0, COUNT_OF(writers));
    tcase_add_loop_test(tests, a_read_only_folder_keeps_the_old_output, 0, COUNT_OF(writers));
    tcase_add_test(tests, an_unreadable_file_is_not_taken_for_a_blob_or_for_another_kind);
    tcase_add_loop_test(tests, a_full_disk_under_one_output_keeps_the_others, 0, 5);
    tcase_add_loop_test(tests, a_full_or_closed_standard_output_is_exit_3, 0, COUNT_OF(printers));
    tcase_add_test(tests, closed_standard_streams_do_not_leak_into_outputs);
    tcase_add_test(tests, large_outputs_are_whole_or_old);
    tcase_add_loop_test(tests, a_signal_in_mid_write_keeps_the_old_output, 0, 4);
    tcase_add_test(tests, two_bakes_to_one_output_leave_one_of_them_whole);
}
