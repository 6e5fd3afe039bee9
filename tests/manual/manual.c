// The README and the manual, held to what the program does.
#include "support/support.h"

#define TUTORIAL "man/bake-tutorial.7.md"
#define VIEW "bake view levels/dock.json -o dock.html"

// Keeps the tester's own git settings out, and lets pkg-config find the file that a test wrote.
#define ENVIRONMENT                                                                             \
    "unset GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE; export PKG_CONFIG_PATH=\"$PWD\" "              \
    "GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_AUTHOR_NAME=a GIT_COMMITTER_NAME=a " \
    "EMAIL=a@b.c; "

// Runs the lines that start with "$ " in one shell, and returns the folder that they end in.
static const char *run_session(const char *page, const char *folder, const char *shown) {
    write_file("shown", shown);
    Result result = run_ok(ENVIRONMENT "sed -n 's/^\\$ //p' shown | { cd '%s' && "
                                       "while IFS= read -r line; do printf '$ %%s\\n' \"$line\"; "
                                       "eval \"$line\" 2>&1 </dev/null; done; "
                                       "printf %%s \"$PWD\" >&2; }",
                           folder);
    ck_assert_msg(strcmp(result.out, shown) == 0, "%s shows:\n%.1500s\nbut bake prints:\n%.1500s",
                  page, shown, result.out);
    return result.err;
}

// The NAME of text that ends in "as `NAME`:" and a blank line. Null if it ends otherwise.
static const char *name_to_save_as(const char *text, const char *end) {
    const char *name = NULL;
    for (const char *at = text; (at = strstr(at, "as `")) != NULL && at < end;) {
        name = at += strlen("as `");
    }
    int length = name ? (int)strcspn(name, "`") : 0;
    return name && name + length + strlen("`:\n\n") == end ? format("%.*s", length, name) : NULL;
}

typedef struct BlockCounts {
    int sessions;
    int others; // neither run nor saved
} BlockCounts;

// Does what a reader of the page would, starting in `folder`: saves each block that follows
// "as `NAME`:", and runs each `console` block, which must print what it shows.
static BlockCounts follow_page(const char *page, const char *folder) {
    BlockCounts counts = {0};
    const char *text = read_file(project_path(page), NULL);
    for (const char *fence = NULL; (fence = strstr(text, "```")) != NULL; text += strlen("```")) {
        const char *name = name_to_save_as(text, fence);
        const char *language = format("%.*s", (int)strcspn(fence + 3, "\n"), fence + 3);
        const char *block = next_block(&text, language);
        if (strcmp(language, "console") == 0) {
            folder = run_session(page, folder, block);
            counts.sessions++;
        } else if (name) {
            write_file(format("%s/%s", folder, name), block);
        } else {
            counts.others++;
        }
    }
    return counts;
}

// Each page starts in its own copy of testdata/.
START_TEST(every_session_prints_what_is_shown) {
    Result listed =
        run_ok("cd $PROJECT && grep -l '^```console' README.md man/*.md | grep -vxF " TUTORIAL);
    char *pages = format("%s", listed.out);
    int count = 0;
    char *rest = NULL;
    for (char *page = strtok_r(pages, "\n", &rest); page; page = strtok_r(NULL, "\n", &rest)) {
        run_ok("rm -rf copy && cp -R $PROJECT/testdata copy");
        count += follow_page(page, "copy").sessions;
    }
    ck_assert_int_ge(count, 10);
}
END_TEST

// Runs the commands of the tutorial's workflow on a commit, as GitHub would on a pull request.
static Result run_workflow(const char *commit) {
    return run(ENVIRONMENT "export GITHUB_STEP_SUMMARY=\"$PWD/summary\" && cd empty/game && "
                           "git checkout -q %s && "
                           "sed -n 's/^[ -]*run: //p' .github/workflows/levels.yml | sh -e",
               commit);
}

START_TEST(the_tutorial_works_from_an_empty_folder) {
    // The reader's sources stand in for an installation, which the suite `install` tests.
    run_ok("mkdir empty && echo \"Name: bake\nDescription: bake\nVersion: 1\n"
           "Cflags: -I$PROJECT/include\nLibs: $(echo $PROJECT/src/blob/*.c)\" >bake.pc");
    BlockCounts counts = follow_page(TUTORIAL, "empty");
    ck_assert_int_gt(counts.sessions, 0);
    ck_assert_int_eq(counts.others, 0);

    ck_assert_int_eq(run_workflow("main").status, 0);
    assert_contains(read_file("summary", NULL), "`Ferry` is now stripped");
    Result before_the_fix = run_workflow("moor^");
    ck_assert_int_eq(before_the_fix.status, 1);
    assert_contains(before_the_fix.out, "::error file=levels/dock.json,line=8,");

    // The page gives this command in its prose.
    assert_contains(read_file(project_path(TUTORIAL), NULL), "`" VIEW "`");
    run_ok("cd empty/game && " VIEW " && test -s dock.html");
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
    tcase_add_test(tests, the_tutorial_works_from_an_empty_folder);
    tcase_add_test(tests, bake_1_has_every_command_and_option);
    tcase_add_test(tests, the_readme_links_every_page_and_only_files_that_exist);
}
