// `bake watch`, through the real program. Each step waits for the line that a pass prints.
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "support/support.h"

typedef struct Watcher {
    pid_t process;
    FILE *out;
} Watcher;

static Watcher watch(const char *arguments) {
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    pid_t process = fork();
    if (process == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); // a failed test must not leave it running
        signal(SIGINT, SIG_DFL);
        dup2(ends[1], STDOUT_FILENO);
        execl("/bin/sh", "sh", "-c",
              format("cd '%s' && exec '%s' watch %s 2>errors", scratch_path(""), build_path("bake"),
                     arguments),
              (char *)NULL);
        _exit(127);
    }
    close(ends[1]);
    return (Watcher){process, fdopen(ends[0], "r")};
}

static const char *next_line(Watcher watcher) {
    char line[512];
    ck_assert_msg(fgets(line, sizeof line, watcher.out), "it ended: %s", read_file("errors", NULL));
    return format("%s", line);
}

static void interrupt(Watcher watcher) {
    int status = 0;
    kill(watcher.process, SIGINT);
    ck_assert_int_eq(waitpid(watcher.process, &status, 0), watcher.process);
    // Wine makes a Ctrl-C of the signal, after which the program exits.
    ck_assert(bake_is_for_windows() ? WIFEXITED(status)
                                    : WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
    fclose(watcher.out);
}

static void save_by_rename(const char *name, const char *json) {
    write_json("saving", json);
    ck_assert_int_eq(rename(scratch_path("saving"), scratch_path(name)), 0);
}

static void assert_as_clean(void) {
    run_ok("bake scene.json -o clean.bin --no-report && cmp clean.bin out/live.bin");
}

START_TEST(follows_saves_and_survives_a_broken_one) {
    write_json(
        "scene.json",
        "{'prefabs': {'P': {'file': 'parts/p.json'}},"
        " 'objects': [{'name': 'A', 'prefab': 'P'}, {'name': 'B', 'components': {'Light': {}}}]}");
    write_json("parts/p.json",
               "{'objects': [{'usage': 1, 'children': [{'name': 'Old', 'usage': 1}]}]}");
    run_ok("mkdir out");
    Watcher watcher = watch("scene.json -o out/live.bin");
    assert_contains(next_line(watcher), "out/live.bin: 3 entities in ");
    assert_as_clean();

    save_by_rename("parts/p.json", "{'objects': [{'usage': 2, 'position': [1, 0, 0],"
                                   " 'children': [{'name': 'New\\u001b', 'usage': 1}]}]}");
    assert_contains(next_line(watcher), "reused 1 of 2 files and 1 of 1 baked object\n");
    ck_assert_str_eq(next_line(watcher), "  ~ A: LocalToWorld, +LocalTransform\n");
    const char *added = next_line(watcher);
    assert_contains(added, "  + A/New");
    assert_lacks(added, "\033");
    ck_assert_str_eq(next_line(watcher), "  - A/Old\n");
    assert_as_clean();

    save_by_rename("parts/p.json", "{'objects': [{'usage': 2");
    assert_contains(next_line(watcher), "left as it was");
    assert_contains(read_file("errors", NULL), "parts/p.json:1:");
    run_ok("cmp clean.bin out/live.bin");

    write_json("parts/p.json", "{'objects': [{'usage': 1}]}"); // in place
    while (!strstr(next_line(watcher), "2 entities")) {
    }
    assert_as_clean();
    interrupt(watcher);
    ck_assert_str_eq(run_ok("ls -A out").out, "live.bin\n");
}
END_TEST

START_TEST(finds_entities_that_changed_places_among_many_sections) {
    write_json("scene.json", "{'objects': [{'name': 'A', 'usage': 1, 'section': 1},"
                             "{'name': 'B', 'usage': 1, 'section': 2}]}");
    Watcher watcher = watch("scene.json -o live.bin");
    next_line(watcher);
    save_by_rename("scene.json", "{'objects': [{'name': 'C', 'usage': 1},"
                                 "{'name': 'A', 'usage': 1, 'section': 3},"
                                 "{'name': 'B', 'usage': 1, 'section': 2}]}");
    next_line(watcher);
    ck_assert_str_eq(next_line(watcher), "  + C\n");
    ck_assert_str_eq(next_line(watcher), "  ~ A: section 3\n");
    interrupt(watcher);
}
END_TEST

START_TEST(sees_a_change_behind_a_link) {
    write_json("elsewhere/real.json", "{'objects': [{'usage': 1}]}");
    run_ok("ln -s elsewhere/real.json scene.json");
    Watcher watcher = watch("scene.json -o live.bin --report live.json --format json");
    ck_assert_str_eq(json_text(parse_json(next_line(watcher)), "written"), "true");
    save_by_rename("elsewhere/real.json", "{'objects': [{'usage': 1}, {'usage': 1}]}");
    ck_assert_str_eq(json_text(parse_json(next_line(watcher)), "added"), "1");
    interrupt(watcher);
    run_ok("bake scene.json && cmp scene.report.json live.json");
}
END_TEST

START_TEST(loads_a_rebuilt_plugin) {
    // Like many a C++ library on Linux, this one cannot be unloaded.
    const char *flags = bake_is_for_windows() ? "" : "-Wl,-z,nodelete";
    const char *build =
        "sed 's/< 0/%s 0/' $PROJECT/tests/programs/examples/tag.c >tag.c &&"
        " cc -shared -fPIC %s -I$PROJECT/include tag.c -o new.so && mv new.so tag.so";
    write_json("scene.json", "{'objects': [{'name': 'Kite', 'usage': 1, 'position': [0, 9, 0]}]}");
    run_ok(build, "<", flags);
    Watcher watcher = watch("scene.json -o live.bin --plugin tag.so");
    next_line(watcher);
    run_ok(build, ">", flags);
    while (strcmp(next_line(watcher), "  ~ Kite: +Underwater\n") != 0) {
    }
    interrupt(watcher);
}
END_TEST

START_TEST(tries_a_failed_write_again_on_the_next_save) {
    const char *two = "{'objects': [{'usage': 1}, {'usage': 1}]}";
    write_json("scene.json", "{'objects': [{'usage': 1}]}");
    run_ok("mkdir out");
    Watcher watcher = watch("scene.json -o out/live.bin");
    next_line(watcher);
    run_ok("rm -r out");
    save_by_rename("scene.json", two);
    assert_contains(next_line(watcher), "left as it was");
    run_ok("mkdir out");
    (_i ? write_json : save_by_rename)("scene.json", two);
    while (!strstr(next_line(watcher), "2 entities")) {
    }
    assert_as_clean();
    interrupt(watcher);
}
END_TEST

START_TEST(refuses_what_no_edit_can_mend) {
    write_json("scene.json", "{'objects': [{'usage': 1}]}");
    ck_assert_int_eq(run("bake watch scene.json").status, 2);
    ck_assert_int_eq(run("bake watch - -o a.bin").status, 2);
    ck_assert_int_eq(run("bake watch scene.json -o -").status, 2);
    ck_assert_int_eq(run("bake watch scene.json -o scene.json").status, 2);
    ck_assert_int_eq(run("bake watch absent.json -o a.bin").status, 3);
    ck_assert_int_eq(run("bake watch scene.json -o absent/a.bin").status, 3);
}
END_TEST

SUITE(watch) {
    tcase_add_test(tests, follows_saves_and_survives_a_broken_one);
    tcase_add_test(tests, finds_entities_that_changed_places_among_many_sections);
    tcase_add_test(tests, sees_a_change_behind_a_link);
    tcase_add_test(tests, loads_a_rebuilt_plugin);
    tcase_add_loop_test(tests, tries_a_failed_write_again_on_the_next_save, 0, 2);
    tcase_add_test(tests, refuses_what_no_edit_can_mend);
}
