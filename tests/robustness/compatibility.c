// The files in testdata/v1 are as the first release wrote them. If a test here fails, mend the
// reader: users have such files too, and cannot make them again.
#include "blob/format.h"
#include "robustness/blob_walk.h"
#include "robustness/samples.h"

static void copy_old_files(void) {
    run_ok("cp \"$PROJECT\"/testdata/v1/* .");
}

START_TEST(the_files_have_not_been_made_again) {
    static const struct {
        const char *name;
        uint64_t hash;
    } files[] = {
        {"scene.json", 0x22E4DD9D7353B68A},
        {"scene.bin", 0xB28C4489B2B400AD},
        {"scene.report.json", 0x669CD555CBB33634},
        {"scene.dump.json", 0x585AE59991EFD650},
    };
    size_t size = 0;
    const char *data = read_file(project_path(format("testdata/v1/%s", files[_i].name)), &size);
    ck_assert_uint_eq(blob_checksum(data, size), files[_i].hash);
}
END_TEST

// Later releases may add keys, so the new may have more.
static void assert_holds(const cJSON *now, const cJSON *old, const char *where) {
    ck_assert_msg(now && now->type == old->type, "%s is gone or of another kind", where);
    int index = 0;
    for (const cJSON *item = old->child; item; item = item->next, index++) {
        assert_holds(item->string ? cJSON_GetObjectItemCaseSensitive(now, item->string)
                                  : cJSON_GetArrayItem(now, index),
                     item,
                     format("%s/%s", where, item->string ? item->string : format("%d", index)));
    }
    bool same = cJSON_IsObject(old) || (cJSON_IsArray(old) ? cJSON_GetArraySize(now) == index
                                                           : cJSON_Compare(now, old, true));
    ck_assert_msg(same, "%s has changed", where);
}

static void assert_dumps_as_before(const char *blob) {
    const char *dump = run_ok("bake inspect %s --format json", blob).out;
    assert_holds(parse_json(dump), parse_json(read_file("scene.dump.json", NULL)), "dump");
    assert_contains(dump, "18446744073709551615"); // which cJSON rounds
}

START_TEST(the_blob_opens_whole) {
    copy_old_files();
    size_t size = 0;
    const char *data = read_file("scene.bin", &size);
    bake_blob blob;
    ck_assert_int_eq(bake_blob_open(&blob, data, size, NULL), BAKE_BLOB_OK);
    ck_assert_uint_eq(blob.header->version, 1);
    ck_assert_pstr_eq(blob_walk(&blob), NULL);
    // Save files hold keys.
    char path[64];
    bake_blob_path(&blob, bake_blob_find_key(&blob, bake_key("#fore/#gun")), path, sizeof path);
    ck_assert_str_eq(path, "Ship/Turret/Gun");
    assert_dumps_as_before("scene.bin");
    run_ok("bake simulate scene.bin && bake header scene.bin");
}
END_TEST

START_TEST(the_scene_bakes_to_the_same_entities_and_report) {
    copy_old_files();
    run_ok("bake scene.json -o new.bin");
    assert_dumps_as_before("new.bin");
    run_ok("bake diff scene.report.json new.report.json");
    Result changed = run("sed 's/\"rock\"/\"stone\"/' scene.json >b.json; "
                         "bake diff scene.report.json b.json");
    ck_assert_int_eq(changed.status, 1);
    assert_contains(changed.out, "stone");
}
END_TEST

static const struct {
    const char *file, *text, *command;
} newer[] = {
    {"a.json", "{'later': [1], 'version': 2}", "a.json"},
    {"kinds.json", "{'version': 2, 'later': [1]}", "yard.json"},
    {"a.json", "{'format': 'bake-report', 'version': 2, 'objects': {}}", "diff a.json yard.json"},
    {"a.json", "{'format': 'bake-baseline', 'version': 2}", "check yard.json --baseline a.json"},
    {"a.json", "{'later': [1], 'version': 2}", "simulate harbour.json a.json"},
};

START_TEST(a_newer_file_is_refused_as_that) {
    copy_samples();
    write_json(newer[_i].file, newer[_i].text);
    Result result = run("bake %s", newer[_i].command);
    ck_assert_int_ne(result.status, 0);
    assert_contains(result.err, "[newer-version]");
    assert_lacks(result.err, "[unknown-key]");
}
END_TEST

START_TEST(a_newer_blob_is_refused_as_that) {
    static const char *const commands[] = {"inspect", "header", "simulate"};
    size_t size = 0;
    char *data = read_file(project_path("testdata/v1/scene.bin"), &size);
    data[offsetof(bake_blob_header, version)] = BAKE_BLOB_VERSION + 1;
    write_bytes("a.bin", data, size);
    Result result = run("bake %s a.bin", commands[_i]);
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "[newer-version]");
}
END_TEST

SUITE(compatibility) {
    tcase_add_loop_test(tests, the_files_have_not_been_made_again, 0, 4);
    tcase_add_test(tests, the_blob_opens_whole);
    tcase_add_test(tests, the_scene_bakes_to_the_same_entities_and_report);
    tcase_add_loop_test(tests, a_newer_file_is_refused_as_that, 0, COUNT_OF(newer));
    tcase_add_loop_test(tests, a_newer_blob_is_refused_as_that, 0, 3);
}
