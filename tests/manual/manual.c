// The README and the manual, held to what the program does.
#include "support/support.h"

// Runs each line that starts with "$ " in a page's `console` blocks, and returns how many blocks
// there were. The folder is a copy of testdata/ that also has the README's scene.
static int run_blocks(const char *page) {
    int count = 0;
    const char *text = read_file(page, NULL);
    for (const char *shown = NULL; (shown = next_block(&text, "console")) != NULL; count++) {
        write_file("../shown", shown);
        Result result = run("sed -n 's/^\\$ //p' ../shown | while IFS= read -r line; do "
                            "printf '$ %%s\\n' \"$line\"; sh -c \"$line\" 2>&1 </dev/null; done");
        ck_assert_msg(strcmp(result.out, shown) == 0,
                      "%s shows:\n%.1500s\nbut bake prints:\n%.1500s", page, shown, result.out);
    }
    return count;
}

START_TEST(every_session_prints_what_is_shown) {
    run_ok("cp -R $PROJECT/testdata/. .");
    write_block("ship.json", "README.md", "json");
    ck_assert_int_ge(run_blocks(project_path("README.md")), 1);
    int count = 0;
    char *rest = NULL;
    for (char *page = strtok_r(format("%s", run_ok("ls $PROJECT/man/*.md").out), "\n", &rest); page;
         page = strtok_r(NULL, "\n", &rest)) {
        count += run_blocks(page);
    }
    ck_assert_int_ge(count, 2);
}
END_TEST

START_TEST(bake_1_has_every_command_and_option) {
    const char *page = read_file(project_path("man/bake.1.md"), NULL);
    const char *words =
        run_ok("for name in $(sed -n 's/^COMMAND(\\(.*\\))/\\1/p' $PROJECT/src/cli/commands.def); "
               "do test $name = bake || echo \"## bake $name\"; bake help $name; done | "
               "grep -o -e '^## .*' -e '--[a-z][a-z-]*'")
            .out;
    assert_contains(words, "--strip-names\n");
    char *rest = NULL;
    for (char *word = strtok_r(format("%s", words), "\n", &rest); word;
         word = strtok_r(NULL, "\n", &rest)) {
        ck_assert_msg(strstr(page, word), "bake(1) lacks %s", word);
    }
}
END_TEST

START_TEST(the_readme_links_every_page_and_only_files_that_exist) {
    run_ok(
        "cd $PROJECT && for page in man/*.md; do grep -qF \"($page\" README.md || { echo $page; exit 1; }; done");
    run_ok("cd $PROJECT && grep -o '](\\([^)#]*\\)' README.md | cut -c3- | xargs ls -d");
}
END_TEST

SUITE(manual) {
    tcase_add_test(tests, every_session_prints_what_is_shown);
    tcase_add_test(tests, bake_1_has_every_command_and_option);
    tcase_add_test(tests, the_readme_links_every_page_and_only_files_that_exist);
}
