// Every diagnostic code has an explanation, and an example that raises it.
#include <stdlib.h>

#include "diag/code.h"
#include "support/support.h"

static const struct {
    Code code;
    const char *reason;
} without_example[] = {
    {CODE_KEY_COLLISION, "it takes two paths with the same 64-bit hash"},
    {CODE_OUT_OF_MEMORY, "a limit on memory stops a sanitized build before it starts"},
    {CODE_BAD_LIBRARY, "it takes another build of ODE, which the suite levels imitates"},
};

static const char *example(const char *code, const char *ending) {
    const char *path = project_path(format("testdata/diagnostics/%s.%s", code, ending));
    return file_exists(path) ? path : NULL;
}

// As `bake help CODE` says to run it. Null if there is no example.
static const char *command_for(const char *code) {
    static const char *const scene_endings[] = {"json", "gltf", "unity"};
    if (example(code, "sh")) {
        return format("sh '%s'", example(code, "sh"));
    }
    if (example(code, "replay.json")) {
        const char *scene = example(code, "scene.json");
        return format("bake simulate '%s' '%s'",
                      scene ? scene : project_path("testdata/harbour.json"),
                      example(code, "replay.json"));
    }
    for (size_t i = 0; i < COUNT_OF(scene_endings); i++) {
        if (example(code, scene_endings[i])) {
            return format("bake check '%s'", example(code, scene_endings[i]));
        }
    }
    return NULL;
}

START_TEST(is_explained_and_raised) {
    const CodeInfo *info = code_info((Code)_i);
    const char *help = run_ok("bake help %s", info->name).out;
    const char *command = command_for(info->name);
    ck_assert_msg(strlen(info->explanation) > 20, "%s has no explanation", info->name);
    assert_contains(help, format("%.20s", info->explanation));
    for (size_t i = 0; i < COUNT_OF(without_example); i++) {
        if (without_example[i].code == (Code)_i) {
            ck_assert_msg(!command, "%s has an example after all", info->name);
            return;
        }
    }
    ck_assert_msg(command, "%s has no input in testdata/diagnostics/", info->name);
    assert_contains(help, "\nFor example, ");
    assert_contains(run("%s 2>&1", command).out,
                    format(_i == CODE_RULE ? "[%s/" : "[%s]", info->name));
}
END_TEST

START_TEST(help_shows_the_example_and_finds_near_names) {
    assert_contains(run_ok("bake help left-behind").out, "\"static\": true");
    assert_contains(run_ok("bake help rule/my-own").out, "rule (error)");
    ck_assert_int_eq(strtol(run_ok("bake help codes | wc -l").out, NULL, 10), CODE_COUNT);
    Result result = run("bake help left-behnd");
    ck_assert_int_eq(result.status, 2);
    assert_contains(result.err, "did you mean \"left-behind\"?");
}
END_TEST

SUITE(codes) {
    tcase_add_loop_test(tests, is_explained_and_raised, 0, CODE_COUNT);
    tcase_add_test(tests, help_shows_the_example_and_finds_near_names);
}
