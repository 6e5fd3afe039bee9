// Outputs whose names are links, or stand for files that are already open.
#include "support/support.h"

static void write_scene(void) {
    write_json("a.json", "{'objects': [{'usage': 1}]}");
    run_ok("bake a.json");
}

static const char *const appending[] = {
    "bake a.json -q -o b.bin --report /dev/stderr 2>>log",
    "bake a.json -q -o b.bin --report /dev/fd/5 5>>log",
    "bake a.json -q -o b.bin --report /proc/self/fd/1 >>log",
    "ln -s /dev/stderr link && bake a.json -q -o b.bin --report link 2>>log",
    "exec 6>>log && bake a.json -q -o b.bin --report /proc/$$/fd/6 && true",
};

START_TEST(an_open_file_is_written_to_and_not_replaced) {
    write_scene();
    write_file("log", "earlier\n");
    run_ok("%s", appending[_i]);
    ck_assert_str_eq(read_file("log", NULL),
                     format("earlier\n%s", read_file("a.report.json", NULL)));
}
END_TEST

START_TEST(messages_follow_an_output_on_the_same_stream) {
    write_scene();
    run_ok("bake a.json -o b.bin --report /dev/stderr 2>log");
    const char *log = read_file("log", NULL);
    const char *report = read_file("a.report.json", NULL);
    ck_assert(strncmp(log, report, strlen(report)) == 0);
    assert_contains(log + strlen(report), "b.bin: 1 entity");
}
END_TEST

static const char *const colliding[] = {
    "ln -s b.bin link && bake a.json -o b.bin --report link",
    "ln -s b.bin link && bake a.json -o link --report b.bin",
    "mkdir d && ln -s ../next d/link && ln -s b.bin next && bake a.json -o b.bin --depfile d/link",
    "ln -s b.bin one && ln -s b.bin two && bake a.json -o one --report two",
    "ln -s b.bin b.report.json && bake a.json -o b.bin",
    "bake a.json -o - --report /dev/stdout",
    "bake a.json -o /dev/fd/1 --report -",
    "bake a.json -o other --report /dev/stdout >other",
    "bake a.json -o b.bin --report /dev/stdout >>a.json",
    "ln -s b.bin link && bake simulate a.json --trace b.bin --dump link",
    // The model names a texture that is not there yet.
    "ln -s b.bin link && bake m.gltf -o link",
};

START_TEST(one_file_under_two_names_is_refused) {
    write_scene();
    write_json("m.gltf", "{'asset': {'version': '2.0'}, 'images': [{'uri': 'b.bin'}]}");
    ck_assert_int_eq(run("%s", colliding[_i]).status, 2);
    ck_assert(!file_exists("b.bin"));
    run_ok("bake a.json");
}
END_TEST

START_TEST(a_descriptor_that_was_not_given_cannot_be_named) {
    write_scene();
    for (int number = 3; number < 7; number++) {
        Result result = run("bake a.json -o b.bin --report /dev/fd/%d 3>&- 4>&- 5>&- 6>&-", number);
        ck_assert_int_eq(result.status, 3);
        ck_assert(!file_exists("b.bin"));
    }
}
END_TEST

SUITE(output_targets) {
    tcase_add_loop_test(tests, an_open_file_is_written_to_and_not_replaced, 0, COUNT_OF(appending));
    tcase_add_test(tests, messages_follow_an_output_on_the_same_stream);
    tcase_add_loop_test(tests, one_file_under_two_names_is_refused, 0, COUNT_OF(colliding));
    tcase_add_test(tests, a_descriptor_that_was_not_given_cannot_be_named);
}
