// Jobs that share an input cache.
#include <unistd.h>

#include "diag/render.h"
#include "input/disk.h"
#include "support/examples.h"

static const char *counted_ending;
static unsigned read_count;

static int read_and_count(const FileSystem *files, const char *path, ReadOptions options,
                          Heap *heap, FileData *file) {
    read_count += file_has_extension(path, counted_ending);
    return disk.read(files, path, options, heap, file);
}

static JobOptions options_that_count(const char *ending, uint32_t spare_strings) {
    static FileSystem counting;
    counting = disk;
    counting.read = read_and_count;
    counted_ending = ending;
    ck_assert_int_eq(chdir(scratch_path("")), 0);
    return (JobOptions){.threads = 1,
                        .files = &counting,
                        .input_cache = input_cache_create(
                            test_heap(), (InputCacheOptions){.spare_strings = spare_strings})};
}

static const char *messages_of(Job *job) {
    Text text = {.heap = test_heap()};
    diags_render(&job->diags, &job->sources, (RenderOptions){.least = SEVERITY_NOTE}, &text);
    return text_string(&text);
}

// Bakes with the shared cache and without, which must give the same. Returns the messages.
static const char *bake_both_ways(const JobOptions *shared, const char *scene) {
    Job *job = job_create(test_heap(), shared);
    Job *alone = job_create(test_heap(), &(JobOptions){.threads = 1});
    ck_assert_int_eq(job_bake(job, scene), job_bake(alone, scene));
    const char *messages = messages_of(job);
    ck_assert_str_eq(messages, messages_of(alone));
    ck_assert_uint_eq(job->blob.size, alone->blob.size);
    ck_assert(!job->blob.data || memcmp(job->blob.data, alone->blob.data, job->blob.size) == 0);
    heap_destroy(alone->heap);
    heap_destroy(job->heap);
    return messages;
}

START_TEST(a_file_is_parsed_once_by_whatever_path) {
    write_json("common/crate.json", "{'include': 'types.json', 'objects': [{'usage': 1}]}");
    write_json("common/types.json", "{'types': {'Lid': {}}}");
    const char *scene = "{'prefabs': {'P': {'file': '%s'}}, 'objects': [{'prefab': 'P'}]}";
    write_json("a.json", format(scene, "common/crate.json"));
    write_json("deep/b.json", format(scene, "../common/crate.json"));
    JobOptions options = options_that_count("crate.json", 0);
    ck_assert_str_eq(bake_both_ways(&options, "common/crate.json"), "");
    ck_assert_str_eq(bake_both_ways(&options, "a.json"), "");
    ck_assert_str_eq(bake_both_ways(&options, "deep/b.json"), "");
    ck_assert_uint_eq(read_count, 1);
}
END_TEST

START_TEST(each_scene_gets_the_faults_of_a_shared_file_under_its_own_path) {
    write_json("types.json", "{\n'typos': {}}");
    write_json("a.json", "{'include': 'types.json'}");
    write_json("deep/b.json", "{'include': '../types.json'}");
    JobOptions options = options_that_count("types.json", 0);
    assert_contains(bake_both_ways(&options, "a.json"), "types.json:2:1: error");
    assert_contains(bake_both_ways(&options, "deep/b.json"), "deep/../types.json:2:1: error");
    ck_assert_uint_eq(read_count, 1);
}
END_TEST

START_TEST(a_unity_prefab_is_kept_once_another_file_uses_it) {
    run_ok("cp -r $PROJECT/testdata/unity/Assets . && cp Assets/Harbour.unity Assets/Other.unity");
    JobOptions options = options_that_count("Ship.prefab", 0);
    bake_both_ways(&options, "Assets/Prefabs/Ship.prefab");
    bake_both_ways(&options, "Assets/Harbour.unity");
    bake_both_ways(&options, "Assets/Other.unity");
    bake_both_ways(&options, "Assets/Prefabs/Ship.prefab");
    ck_assert_uint_eq(read_count, 2); // alone at first, and for Harbour
}
END_TEST

START_TEST(a_model_is_read_once) {
    run_ok("cp $PROJECT/testdata/town/art/ship.glb .");
    const char *scene =
        "{'edition': 2, 'objects': [{'components': {'MeshRenderer': {'mesh': '%s'}}},"
        " {'components': {'MeshCollider': {'mesh': 'ship.glb#/meshes/1'}}}]}";
    write_json("a.json", format(scene, "ship.glb"));
    write_json("b.json", format(scene, "./ship.glb#/meshes/0"));
    JobOptions options = options_that_count("ship.glb", 0);
    ck_assert_str_eq(bake_both_ways(&options, "a.json"), "");
    ck_assert_str_eq(bake_both_ways(&options, "b.json"), "");
    ck_assert_uint_eq(read_count, 1);
}
END_TEST

START_TEST(the_names_of_finished_scenes_are_let_go) {
    write_json("types.json", "{'types': {'Lid': {'usage': 1}}}");
    JobOptions options = options_that_count("types.json", 1000);
    unsigned restarts = 0;
    for (unsigned scene = 0; scene < 12; scene++) {
        Text objects = {.heap = test_heap()};
        for (unsigned i = 0; i < 500; i++) {
            text_format(&objects, "{'name': '%u-%u', 'components': {'Lid': {}}},", scene, i);
        }
        const char *name = format("%u.json", scene);
        write_json(name,
                   format("{'include': 'types.json', 'objects': [%s]}", text_string(&objects)));
        restarts += input_cache_begin_round(options.input_cache);
        ck_assert_str_eq(bake_both_ways(&options, name), "");
    }
    ck_assert(restarts >= 1 && restarts <= 3);
    ck_assert_uint_eq(read_count, 1 + restarts);
}
END_TEST

// More scenes than one batch, on threads that reach the shared file at the same moment.
START_TEST(check_gives_the_same_on_any_number_of_threads) {
    write_json("crate.txt", "{'objects': [{'components': {'Unheard': {}}}]}");
    for (unsigned i = 0; i < 300; i++) {
        write_json(format("%u/s%u.json", i % 7, i),
                   "{'prefabs': {'P': {'file': '../crate.txt'}}, 'objects': [{'prefab': 'P'}]}");
    }
    const char *alone = run_ok("bake check . -j1 --format json").out;
    ck_assert_str_eq(json_text(parse_json(alone), "summary/warnings"), "600");
    ck_assert(strcmp(run_ok("bake check . -j4 --format json").out, alone) == 0);
}
END_TEST

SUITE(input_sharing) {
    tcase_add_test(tests, a_file_is_parsed_once_by_whatever_path);
    tcase_add_test(tests, each_scene_gets_the_faults_of_a_shared_file_under_its_own_path);
    tcase_add_test(tests, a_unity_prefab_is_kept_once_another_file_uses_it);
    tcase_add_test(tests, a_model_is_read_once);
    tcase_add_test(tests, the_names_of_finished_scenes_are_let_go);
    tcase_add_test(tests, check_gives_the_same_on_any_number_of_threads);
}
