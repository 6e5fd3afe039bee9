// The calls of bake/bake.h, from inside the test's own process.
#include <pthread.h>

#include "bake/bake.h"
#include "bake/blob.h"
#include "support/support.h"

static void assert_blob_is(const bake_result *result, const char *name) {
    size_t size = 0;
    const char *data = read_file(name, &size);
    ck_assert_msg(result->status == BAKE_OK, "%s", result->messages);
    ck_assert(result->blob_size == size && memcmp(result->blob, data, size) == 0);
    ck_assert_uint_eq((uintptr_t)result->blob % 64, 0);
}

START_TEST(gives_what_the_program_gives) {
    const char *scene = project_path("tests/programs/examples/patrol.json");
    const char *plugin = build_path("plugins/route.so");
    write_json("more.json", "{'systems': [{'name': 'S', 'add': {'Persistent': {}}}]}");
    run_ok("bake '%s' -o a.bin --plugin '%s' --with more.json --rules unity --strip-names", scene,
           plugin);
    bake_options options = {.size = sizeof options,
                            .with = (const char *[]){scratch_path("more.json"), NULL},
                            .plugins = (const char *[]){plugin, NULL},
                            .rules = "unity",
                            .strip_names = true,
                            .report = true};
    const bake_result *result = bake_file(scene, &options);
    assert_blob_is(result, "a.bin");
    ck_assert_str_eq(result->report, read_file("a.report.json", NULL));
    ck_assert_str_eq(result->inputs[0], scene);
    ck_assert(result->inputs[2] && !result->inputs[3] && !result->diagnostics[0]);
    bake_result_free(result);
}
END_TEST

START_TEST(bakes_from_memory_beside_a_name) {
    const char text[] =
        "{\"prefabs\": {\"P\": {\"file\": \"p.json\"}}, \"objects\": [{\"prefab\": \"P\"}]}junk";
    write_json("p.json", "{'objects': [{'usage': 2}]}");
    write_bytes("scene.json", text, sizeof text - sizeof "junk");
    run_ok("bake scene.json");
    const bake_result *result =
        bake_memory(scratch_path("unsaved.json"), text, sizeof text - sizeof "junk", NULL);
    assert_blob_is(result, "scene.bin");
    ck_assert(!result->report && !result->inputs[1]);
    bake_result_free(result);
}
END_TEST

START_TEST(reports_faults_as_data) {
    const char text[] = "{\"objects\": [\n{\"name\": \"Ship\", \"usage\": \"Dynamc\"}]}";
    const bake_result *result = bake_memory("s.json", text, sizeof text - 1, NULL);
    const bake_diagnostic *first = result->diagnostics[0];
    ck_assert(result->status == BAKE_BAD_CONTENT && !result->blob);
    ck_assert(first->severity == BAKE_ERROR && first->line == 2);
    ck_assert_str_eq(format("%s %s %s", first->code, first->file, first->path),
                     "unknown-flag s.json Ship");
    assert_contains(first->hint, "Dynamic");
    assert_contains(result->messages, "s.json:2:");
    bake_result_free(result);

    result = bake_file(scratch_path("absent.json"), NULL);
    ck_assert_int_eq(result->status, BAKE_SYSTEM_ERROR);
    bake_result_free(result);
    result = bake_memory("s.json", NULL, 0, NULL);
    ck_assert_str_eq(result->diagnostics[0]->code, "empty-file");
    bake_result_free(result);
    bake_result_free(NULL);
}
END_TEST

static bake_status status_with(const bake_options *options) {
    const bake_result *result = bake_file(project_path("testdata/harbour.json"), options);
    bake_status status = result->status;
    bake_result_free(result);
    return status;
}

START_TEST(takes_options_from_a_later_release_only_if_unused) {
    struct {
        bake_options known;
        uint64_t later;
    } options = {.known.size = sizeof options};
    ck_assert_int_eq(status_with(&options.known), BAKE_OK);
    options.later = 1;
    ck_assert_int_eq(status_with(&options.known), BAKE_BAD_OPTIONS);
    ck_assert_int_eq(status_with(&(bake_options){0}), BAKE_BAD_OPTIONS);
    ck_assert_int_eq(status_with(&(bake_options){.size = sizeof(bake_options), .rules = "mine"}),
                     BAKE_BAD_OPTIONS);
}
END_TEST

static void *bake_on_thread(void *path) {
    return (void *)bake_file(path, NULL);
}

START_TEST(bakes_run_side_by_side) {
    pthread_t threads[4];
    run_ok("bake $PROJECT/testdata/harbour.json -o a.bin");
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        pthread_create(&threads[i], NULL, bake_on_thread,
                       (void *)project_path("testdata/harbour.json"));
    }
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result = NULL;
        pthread_join(threads[i], &result);
        assert_blob_is(result, "a.bin");
        bake_result_free(result);
    }
}
END_TEST

START_TEST(the_version_macros_match_the_library) {
    int number = BAKE_VERSION_NUMBER;
    ck_assert_str_eq(bake_version(),
                     format("%d.%d.%d", number / 10000, number / 100 % 100, number % 100));
}
END_TEST

SUITE(library) {
    tcase_add_test(tests, the_version_macros_match_the_library);
    tcase_add_test(tests, gives_what_the_program_gives);
    tcase_add_test(tests, bakes_from_memory_beside_a_name);
    tcase_add_test(tests, reports_faults_as_data);
    tcase_add_test(tests, takes_options_from_a_later_release_only_if_unused);
    tcase_add_test(tests, bakes_run_side_by_side);
}
