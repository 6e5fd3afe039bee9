// The same input gives the same bytes. `make portability` runs this suite again with another
// compiler, with no vector code, and under ThreadSanitizer, so the pins hold across those too.
#include <inttypes.h>
#include <locale.h>

#include "bake/bake.h"
#include "base/hash.h"
#include "support/support.h"
#include "json/print.h"

// Large enough to be read in slices, to fill many pages and to be written past the page cache.
enum { OBJECT_COUNT = 40000 };

static const char definitions[] =
    "{'types': {'RotationSpeed': {'fields': {'radiansPerSecond': 'f32'}}, 'Spinning': {},"
    "  'Gun': {'usage': ['None'], 'fields': {'shot': 'entity', 'aim': 'entity', 'tags': 'string[]'}}},\n"
    " 'bakers': [{'name': 'SpinBaker', 'authoring': 'Spin', 'usage': ['Dynamic'],"
    "  'add': {'RotationSpeed': {'radiansPerSecond': {'from': 'degrees', 'scale': 0.0174533}}},"
    "  'entities': [{'name': 'Dust', 'usage': ['Renderable']}]}],\n"
    " 'systems': [{'name': 'Tag', 'query': {'where': {'RotationSpeed.radiansPerSecond': {'>': 1}}}, 'add': {'Spinning': {}}}],\n"
    " 'prefabs': {'Shot': {'id': 'shot', 'children': [{'name': 'Trail', 'components': {'Light': {}}}]}},\n"
    " 'objects': [";

static void add_numbers(Text *text, const char *key, int count, double reach, int decimals,
                        uint64_t *seed) {
    text_format(text, ", '%s': [", key);
    for (int i = 0; i < count; i++) {
        text_put(text, i ? ", " : "");
        json_fixed(text, random_between(seed, -reach, reach), decimals);
    }
    text_char(text, ']');
}

static void add_keys(Text *text, uint32_t number, uint32_t depth, uint64_t *seed) {
    static const char *const choices[] = {
        "",
        "",
        ", 'usage': 'Dynamic'",
        ", 'usage': 'WorldSpace|NonUniformScale'",
        ", 'static': true",
        ", 'active': false",
        ", 'prefab': 'Shot'",
        ", 'components': {'Unknown': {}}",
        ", 'components': {'Spin': {'degrees': 90}}",
        ", 'components': {'MeshRenderer': {'mesh': 'hull.glb'}}",
        ", 'components': {'BoxCollider': [{}, {'size': [1, 2, 3]}]}",
        ", 'components': {'Gun': {'shot': '@Shot', 'aim': '.', 'tags': ['a', 'b']}}"};
    text_format(text, "{'name': 'n%u'", random_below(seed, 50));
    text_put(text, choices[random_below(seed, COUNT_OF(choices))]);
    add_numbers(text, "position", 3, 500, (int)random_below(seed, 10), seed);
    if (random_below(seed, 2)) {
        add_numbers(text, "euler", 3, 360, 2, seed);
    } else {
        add_numbers(text, "rotation", 4, 1, 7, seed);
    }
    if (random_below(seed, 4) == 0) {
        add_numbers(text, "scale", 3, 2, 1, seed);
    }
    if (number % 7 == 0) {
        text_format(text, ", 'id': 'id%u'", number);
    }
    if (depth == 0) {
        text_format(text, ", 'section': %u", random_below(seed, 3));
    }
}

static void write_scene(void) {
    Text text = {.heap = test_heap()};
    uint64_t seed = 7;
    uint32_t depth = 0;
    text_put(&text, definitions);
    for (uint32_t number = 0; number < OBJECT_COUNT; number++) {
        add_keys(&text, number, depth++, &seed);
        text_put(&text, ", 'children': [\n");
        for (uint32_t closed = depth > 8 ? 3 : random_below(&seed, 3); closed > 0 && depth > 0;
             closed--, depth--) {
            text_put(&text, "]},");
        }
    }
    for (uint32_t open = depth + 1; open > 0; open--) {
        text_put(&text, "]}");
    }
    write_json("scene.json", text_string(&text));
}

static const char *hash_of(const char *data, size_t size) {
    return format("%016" PRIx64, hash_bytes(data, size, 0));
}

// A change to these is a change to what users' builds produce. Make it only on purpose. The wording
// of diagnostics is free to change, so the report is pinned from its objects on.
START_TEST(the_bytes_are_the_pinned_ones) {
    write_scene();
    run_ok("bake scene.json -q");
    size_t size = 0;
    const char *blob = read_file("scene.bin", &size);
    const char *objects = strstr(read_file("scene.report.json", NULL), "\n \"objects\": [");
    ck_assert_str_eq(hash_of(blob, size), "7e169a05d3f9f9c7");
    ck_assert_str_eq(hash_of(objects, strlen(objects)), "f6e6ab56282e16d1");
    // Without the key that it has gained, it is what release 1.0 wrote.
    run_ok("sed 's/, \"transforms\": {[^}]*}}//' scene.report.json >old.json");
    objects = strstr(read_file("old.json", NULL), "\n \"objects\": [");
    ck_assert_str_eq(hash_of(objects, strlen(objects)), "dc79ab0a0859614a");
}
END_TEST

START_TEST(the_bytes_of_edition_2_are_the_pinned_ones) {
    write_scene();
    write_json("bake.json", "{'format': 'bake-project', 'edition': 2, 'streaming': {'cell': 200},"
                            " 'targets': {'server': {'without': 'Light', 'drop': 'Unknown'}}}");
    run_ok(
        "cp $PROJECT/testdata/town/art/ship.glb hull.glb && sed -i 's/, .section.: [12]//' scene.json "
        "&& bake scene.json -qj1 --target server -o alone.bin && bake scene.json -qj5 --target server");
    size_t size = 0;
    const char *blob = read_file("scene.bin", &size);
    ck_assert_str_eq(hash_of(blob, size), "2a5f27164a15f56c");
    ck_assert(files_equal("scene.bin", "alone.bin"));
    ck_assert(files_equal("scene.report.json", "alone.report.json"));
}
END_TEST

START_TEST(the_thread_count_changes_nothing) {
    write_scene();
    const char *alone = run_ok("bake scene.json -j 1 -o alone.bin").err;
    for (int threads = 2; threads < 20; threads += 7) {
        ck_assert(strcmp(run_ok("bake scene.json -j %d", threads).err, alone) == 0);
        ck_assert(files_equal("scene.bin", "alone.bin"));
        ck_assert(files_equal("scene.report.json", "alone.report.json"));
    }
}
END_TEST

START_TEST(folder_name_and_time_zone_change_nothing) {
    write_scene();
    run_ok(
        "bake scene.json -q && mkdir deep && cp scene.json deep/other.json && cd deep && "
        "TZ=Asia/Tokyo bake \"$PWD/other.json\" -q && bake - -q -o - <other.json | cat >piped.bin");
    ck_assert(files_equal("scene.bin", "deep/other.bin"));
    ck_assert(files_equal("scene.bin", "deep/piped.bin"));
    ck_assert(files_equal("scene.report.json", "deep/other.report.json"));
}
END_TEST

// The locale is built here, since few machines have it. A program that calls the library may set
// it.
START_TEST(a_decimal_comma_changes_nothing) {
    write_json(
        "scene.json",
        "{'types': {'T': {'usage': ['Dynamic'], 'fields': {'wide': 'f64[]', 'narrow': 'f32[]'}}},"
        " 'objects': [{'position': [0.5, 1.25e-3, 1.00000000000000011102230246251565404],"
        "  'components': {'T': {'wide': [0.30000000000000004, 1.5e300], 'narrow': [1.5e-30, 2.5]}}}]}");
    run_ok("bake scene.json && localedef -i de_DE -f ISO-8859-1 ./comma");
    setenv("LOCPATH", scratch_path("."), 1);
    ck_assert_ptr_nonnull(setlocale(LC_NUMERIC, "comma"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");

    run_ok("LC_ALL=comma bake scene.json -o comma.bin");
    ck_assert(files_equal("scene.bin", "comma.bin"));
    ck_assert(files_equal("scene.report.json", "comma.report.json"));

    const bake_result *result = bake_file(
        scratch_path("scene.json"), &(bake_options){.size = sizeof(bake_options), .report = true});
    write_bytes("library.bin", result->blob, result->blob_size);
    ck_assert(files_equal("scene.bin", "library.bin"));
    ck_assert_str_eq(result->report, read_file("scene.report.json", NULL));
    bake_result_free(result);
}
END_TEST

// With no report, the nodes are freed before the blob is written.
START_TEST(leaving_out_the_report_changes_nothing) {
    write_scene();
    write_json("budget.json",
               "{'checks': {'budgets': {'depth': 1}, 'severity': {'budget': 'warning'}}}");
    const char *with = run_ok("bake scene.json --with budget.json").err;
    assert_contains(with, "[budget]");
    ck_assert(strcmp(run_ok("bake scene.json --with budget.json --no-report -o bare.bin").err,
                     with) == 0);
    ck_assert(files_equal("scene.bin", "bare.bin"));
}
END_TEST

// A pipe gets plain writes, so this holds the direct ones to them.
START_TEST(a_large_report_is_the_same_in_a_file_as_in_a_pipe) {
    write_scene();
    run_ok("bake scene.json -q && bake scene.json -q --report - | cat >piped.json");
    size_t size = 0;
    read_file("piped.json", &size);
    ck_assert_uint_gt(size, 10 << 20);
    ck_assert(files_equal("scene.report.json", "piped.json"));
}
END_TEST

SUITE(repeatable) {
    tcase_add_test(tests, the_bytes_are_the_pinned_ones);
    tcase_add_test(tests, the_bytes_of_edition_2_are_the_pinned_ones);
    tcase_add_test(tests, the_thread_count_changes_nothing);
    tcase_add_test(tests, folder_name_and_time_zone_change_nothing);
    tcase_add_test(tests, a_decimal_comma_changes_nothing);
    tcase_add_test(tests, leaving_out_the_report_changes_nothing);
    tcase_add_test(tests, a_large_report_is_the_same_in_a_file_as_in_a_pipe);
}
