// Options and exit statuses, through the real program.
#include "base/version.h"
#include "support/support.h"

static void write_scenes(void) {
    write_json("a.json", "{'objects':[{'usage':1}]}");
    write_json("warns.json", "{'objects':[{'usage':1,'components':{'Odd':{}}}]}");
}

static const char *const misuses[][2] = {
    {"", "Usage:"},
    {"-q", "too few arguments"},
    {"inspect", "too few arguments"},
    {"a.json b.json", "unexpected argument \"b.json\""},
    {"inpsect a.bin", "did you mean `bake inspect"},
    {"a.json --no-rep", "unknown option --no-rep; did you mean --no-report?"},
    {"a.json --out=a.bin", "unknown option --out; did you mean --output?"},
    {"a.json --out", "unknown option --out;"},
    {"a.json --stri", "unknown option --stri"},
    {"a.json -qx", "unknown option -x"},
    {"a.json --format json", "unknown option --format"},
    {"inspect a.bin --strict", "unknown option --strict"},
    {"a.json -o", "--output needs a BLOB"},
    {"a.json -o ''", "--output needs a BLOB"},
    {"a.json --strict=yes", "--strict takes no value"},
    {"a.json -j 0", "--jobs takes a whole number"},
    {"a.json -j -1", "--jobs takes a whole number"},
    {"a.json -j 2x", "--jobs takes a whole number"},
    {"a.json --scene 4294967296", "--scene takes a whole number"},
    {"a.json --rules godot", "--rules takes documented or unity"},
    {"inspect a.bin --format xml", "--format takes text or json"},
    {"a.json --report r.json --no-report", "contradict"},
    {"- < a.json", "needs -o"},
    {"a.json '--\x1B[2J'", "--\\x1b[2J"},
};

START_TEST(wrong_usage_exits_with_2_and_writes_nothing) {
    write_scenes();
    Result result = run("bake %s", misuses[_i][0]);
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, misuses[_i][1]);
    ck_assert_str_eq(result.out, "");
    ck_assert(!file_exists("a.bin"));
}
END_TEST

START_TEST(options_go_anywhere_and_in_any_spelling) {
    write_scenes();
    run_ok("bake -qj2 -oone.bin a.json && POSIXLY_CORRECT=1 bake a.json --output=two.bin --jobs 3 "
           "&& cp a.json ./-a.json && bake -- -a.json && cp a.json check && bake ./check");
    ck_assert(files_equal("one.bin", "two.bin"));
    ck_assert(files_equal("one.bin", "-a.bin"));
    ck_assert(files_equal("one.bin", "check.bin"));
}
END_TEST

START_TEST(help_and_version_are_results) {
    ck_assert_str_eq(run_ok("bake --version").out, "bake " BAKE_VERSION "\n");
    ck_assert_str_eq(run_ok("bake --help").out, run_ok("bake help").out);
    ck_assert_str_eq(run_ok("bake inspect -h").out, run_ok("bake help inspect").out);
    assert_contains(run_ok("bake help inspect").out, "bake inspect BLOB [ENTITY]");
}
END_TEST

START_TEST(strict_and_quiet_change_warnings) {
    write_scenes();
    Result result = run("bake warns.json --strict -q");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "error: ");
    ck_assert(!file_exists("warns.bin"));
    result = run_ok("bake warns.json");
    assert_contains(result.err, "warning: ");
    assert_lacks(result.err, "\x1B");
    assert_contains(result.out, "warns.bin: 1 entity from 1 object");
    result = run_ok("bake warns.json -q");
    ck_assert_str_eq(format("%s%s", result.out, result.err), "");
}
END_TEST

START_TEST(baking_options_reach_the_bake) {
    write_scenes();
    write_json("types.json", "{'types':{'Tag':{}}}");
    write_json("bakers.json", "{'bakers':[{'name':'B','authoring':'Odd','add':{'Tag':{}}}]}");
    Result result = run_ok("bake warns.json --strict --with bakers.json --with types.json "
                           "--rules unity --timings");
    const cJSON *report = parse_json(read_file("warns.report.json", NULL));
    ck_assert_str_eq(json_text(report, "rules"), "'unity'");
    ck_assert_str_eq(json_text(report, "objects/0/components"), "{'Tag':{}}");
    assert_contains(result.err, "ResolveUsage");
    assert_contains(run_ok("bake inspect warns.bin").out, "unity rules");
}
END_TEST

START_TEST(the_status_says_whose_fault_it_is) {
    write_scenes();
    write_json("names.json", "{'include':['absent.json']}");
    write_json("bad.json", "{'objects':[{'usage':'Dynamc'},{'scale':[1]},{'colour':1}]}");
    Result result = run("bake bad.json");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "\n3 errors\n");
    ck_assert_int_eq(run("bake names.json").status, 1);
    ck_assert_int_eq(run("bake absent.json").status, 3);
    ck_assert_int_eq(run("bake a.json --with absent.json").status, 3);
    ck_assert_int_eq(run("bake . -o a.bin").status, 3);
    ck_assert_int_eq(run("bake inspect absent.bin").status, 3);
    ck_assert_int_eq(run("bake a.json -o absent/a.bin").status, 3);
    ck_assert_int_eq(run("bake a.json && bake inspect a.bin >&-").status, 3);
}
END_TEST

SUITE(options) {
    tcase_add_loop_test(tests, wrong_usage_exits_with_2_and_writes_nothing, 0, COUNT_OF(misuses));
    tcase_add_test(tests, options_go_anywhere_and_in_any_spelling);
    tcase_add_test(tests, help_and_version_are_results);
    tcase_add_test(tests, strict_and_quiet_change_warnings);
    tcase_add_test(tests, baking_options_reach_the_bake);
    tcase_add_test(tests, the_status_says_whose_fault_it_is);
}
