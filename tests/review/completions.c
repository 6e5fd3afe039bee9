#include "support/support.h"

// Each prints what is offered for a command line, one to a line.
static const char *const drivers[] = {
    "bash -c '. \"$PROJECT/src/cli/completions/bake.bash\"; COMP_WORDS=(bake \"$@\"); "
    "COMP_CWORD=$#; _bake bake; printf \"%s\\n\" \"${COMPREPLY[@]}\"' -",
    "zsh -fc '_describe() { print -rl -- ${${(P)4}%%:*}; }; _files() { ls; }; "
    "_arguments() { print -rl -- ${${@#\\*}%%[=+\\[]*} \"$@\"; }; words=(bake \"$@\"); "
    "CURRENT=$#words; fpath=($PROJECT/src/cli/completions); autoload _bake; _bake; true' -"};

static const char *offered(int shell, const char *words) {
    Result result = run_ok("%s %s", drivers[shell], words);
    ck_assert_str_eq(result.err, "");
    return format("\n%s", result.out);
}

static void assert_offers_each(const char *offers, const char *lines) {
    ck_assert_str_ne(lines, "");
    for (size_t length = 0; *lines; lines += length + 1) {
        length = strcspn(lines, "\n");
        assert_contains(offers, format("\n%.*s\n", (int)length, lines));
    }
}

START_TEST(knows_every_command_and_option) {
    const char *commands = run_ok("sed -n 's/^COMMAND(\\(.*\\))/\\1/p' "
                                  "\"$PROJECT/src/cli/commands.def\" | grep -vx bake")
                               .out;
    assert_offers_each(offered(_i, "''"), commands);
    assert_offers_each(offered(_i, "--"),
                       run_ok("bake --help | sed 1,/^Options/d | grep -oE -e '--[a-z-]+'").out);
    for (size_t length = 0; *commands; commands += length + 1) {
        length = strcspn(commands, "\n");
        const char *name = format("%.*s", (int)length, commands);
        const char *options = run("bake help %s | grep -oE -e '--[a-z-]+'", name).out;
        if (*options) {
            assert_offers_each(offered(_i, format("%s --", name)), options);
        }
    }
    assert_lacks(offered(_i, "inspect --"), "--strict");
    assert_offers_each(offered(_i, "help ''"), "left-behind\ncodes\ncheck\n");
}
END_TEST

START_TEST(bash_completes_arguments) {
    write_file("my level.json", "");
    write_file("maps/a.json", "");
    ck_assert_str_eq(offered(0, "check --format s"), "\nsarif\n");
    ck_assert_str_eq(offered(0, "diff --format = m"), "\nmarkdown\n");
    ck_assert_str_eq(offered(0, "a.json --rules ''"), "\ndocumented\nunity\n");
    ck_assert_str_eq(offered(0, "a.json -o my"), "\nmy level.json\n");
    ck_assert_str_eq(offered(0, "check --project m"), "\nmaps\n");
    ck_assert_str_eq(offered(0, "check -j m"), "\n\n");
    ck_assert_str_eq(offered(0, "check --strict my"), "\nmy level.json\n");
}
END_TEST

START_TEST(zsh_completes_arguments) {
    const char *specs = offered(1, "check --");
    assert_contains(specs, ":name:(text json sarif github junit)\n");
    assert_contains(specs, "\n-j+[use N threads (default\\: every core)]:n: \n");
    assert_contains(specs, "\n*--with=[");
}
END_TEST

SUITE(completions) {
    tcase_add_loop_test(tests, knows_every_command_and_option, 0, COUNT_OF(drivers));
    tcase_add_test(tests, bash_completes_arguments);
    tcase_add_test(tests, zsh_completes_arguments);
}
