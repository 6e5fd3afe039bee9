// Input past each limit is refused, and within a memory cap that expanding it would break.
#include "robustness/samples.h"

#define GLTF "{'asset': {'version': '2.0'}, "
#define YAML "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n"

// A sanitizer reserves far more addresses than the cap.
static Result run_within(int mib, const char *arguments) {
    const char *cap = UNDER_ADDRESS_SANITIZER ? "" : format("ulimit -v %d;", mib * 1024);
    return run("%s bake %s -j2", cap, arguments);
}

static Result run_capped(const char *arguments) {
    return run_within(2048, arguments);
}

static void assert_refused(const char *arguments, const char *code) {
    Result result = run_capped(arguments);
    assert_contains(result.err, format("[%s]", code));
    ck_assert_int_eq(result.status, strncmp(arguments, "diff", 4) == 0 ? 3 : 1);
    ck_assert_uint_lt(strlen(result.err), 1 << 16);
}

static void assert_accepted(const char *arguments) {
    Result result = run_capped(arguments);
    ck_assert_msg(result.status == 0, "%s: %.1000s", arguments, result.err);
}

// `count` copies of a pattern, in which $ is the copy's number and ^ is the next one's.
static const char *repeat(const char *pattern, int count) {
    Text text = {.heap = test_heap()};
    for (int i = 0; i < count; i++) {
        for (const char *at = pattern; *at; at++) {
            if (*at == '$' || *at == '^') {
                text_unsigned(&text, (uint64_t)i + (*at == '^'));
            } else {
                text_char(&text, *at);
            }
        }
    }
    return text_string(&text);
}

static const char *nest(const char *open, const char *middle, const char *close, int depth) {
    return format("%s%s%s", repeat(open, depth), middle, repeat(close, depth));
}

static void write_prefabs(const char *children, int depth, const char *object) {
    write_json("a.json",
               format("{'types': {'Gun': {'usage': 'None', 'fields': {'shot': 'entity'}}},"
                      "'prefabs': {%s 'P%d': {}}, 'objects': [%s]}",
                      repeat(format("'P$': {'children': [%s]},", children), depth), depth, object));
}

START_TEST(a_prefab_bomb_is_counted_and_not_expanded) {
    static const char *const uses[] = {"{'prefab': 'P0'}",
                                       "{'components': {'Gun': {'shot': '@P0'}}}"};
    write_prefabs("{'prefab': 'P^'}, {'prefab': 'P^'}", 24, uses[_i]);
    assert_refused("a.json", "limit");
    // This many wraps a 64-bit count round to nothing.
    write_prefabs("{'prefab': 'P^'}, {'prefab': 'P^'}, {'prefab': 'P^'}, {'prefab': 'P^'}", 40,
                  uses[_i]);
    assert_refused("a.json", "limit");
}
END_TEST

START_TEST(prefabs_nest_64_deep) {
    write_prefabs("{'prefab': 'P^'}", 63, "{'prefab': 'P0'}");
    assert_accepted("a.json");
    write_prefabs("{'prefab': 'P^'}", 64, "{'prefab': 'P0'}");
    assert_refused("a.json", "limit");
    write_prefabs("{'prefab': 'P^'}", 20000, "{'prefab': 'P0'}");
    assert_refused("a.json", "limit");
    write_json("a.json", format("{'prefabs': {%s 'P20000': {'prefab': 'P0'}},"
                                "'objects': [{'prefab': 'P0'}]}",
                                repeat("'P$': {'prefab': 'P^'},", 20000)));
    assert_refused("a.json", "limit");
}
END_TEST

START_TEST(lists_are_counted_across_instances) {
    write_json("a.json", format("{'types': {'L': {'usage': 'None', 'fields': {'v': 'entity[]'}}},"
                                "'prefabs': {'A': {'components': {'L': {'v': [%s]}}},"
                                "'B': {'children': [%s]}}, 'objects': [%s]}",
                                repeat("'.',", 30000), repeat("{'prefab': 'A'},", 100),
                                repeat("{'prefab': 'B'},", 100)));
    assert_refused("a.json", "limit");
}
END_TEST

START_TEST(linked_groups_are_counted) {
    write_json("a.json", format("{'prefabs': {'A': {'children': [%s]}}, 'objects': [%s]}",
                                repeat("{},", 1000),
                                nest("{'components': {'LinkedEntityGroup': {}}, 'children': [",
                                     repeat("{'prefab': 'A'},", 300), "]}", 1000)));
    assert_refused("a.json", "limit");
}
END_TEST

// Each file in testdata/limits is a few kilobytes, and would take far more than the cap to expand.
static const char *const small_inputs[] = {
    "additional.json",
    "baker-list.json",
    "collider-list.json",
    "copied-list.json",
    "default-list.json",
    "linked-groups.json",
    "list-system.json",
    "nested-default-references.json",
    "nested-defaults.json",
    "referenced-colliders.json",
    "referenced-prefabs.json",
    "repeats-of-entities.json",
    "short-lists.json",
    "two-colliders.json",
    "unity-few-sizes/Assets/s.unity",
    "unity-nested-sizes/Assets/s.unity",
    "unity-nested-values/Assets/s.unity",
    "unity-referenced-sizes/Assets/s.unity",
    "unity-removed-object/Assets/s.unity",
    "unity-values/Assets/s.unity",
    "unity-variant-sizes/Assets/s.unity",
};

START_TEST(a_small_input_past_a_limit_is_refused_in_little_memory) {
    Result result =
        run_within(200, format("\"$PROJECT/testdata/limits/%s\" -o a.bin", small_inputs[_i]));
    assert_contains(result.err, "[limit]");
    ck_assert_int_eq(result.status, 1);
}
END_TEST

// The prefabs P0, P1 and so on, each of which has ten instances of the next.
static const char *tenfold_prefabs(int count) {
    const char *ten = repeat("{'prefab': 'P*'},", 10);
    return repeat(replace_all(format("'P$': {'children': [%s]},", ten), '*', '^'), count);
}

// Ways in which a list that is on 100,000 objects stays out of the blob.
static const struct {
    const char *root, *leaf, *systems;
} absent_lists[] = {
    {"'BakingOnly': {}", "'Big': {}", ""},
    {"", "'Scratch': {}", ""},
    {"", "'Big': {}", "{'name': 's', 'remove': 'Big'}"},
    {"", "'Big': {}", "{'name': 's', 'query': {'all': 'Big'}, 'add': {'Big': {'v': []}}}"},
    {"", "'Big': {}", "{'name': 's', 'query': {'none': 'Parent'}, 'remove': 'Big'}"},
    {"'Mark': {}", "'Big': {}",
     "{'name': 's', 'query': {'all': 'Mark'}, 'add': {'BakingOnly': {}}}"},
    {"'Mark': {}", "'Big': {}",
     "{'name': 's', 'group': 'Transform', 'before': 'InheritTags', 'query': {'all': 'Mark'},"
     "'add': {'Disabled': {}}}, {'name': 't', 'query': {'all': 'Disabled'}, 'remove': 'Big'}"},
    {"", "", "{'name': 's', 'add': {'Big': {}}}"},
    {"", "'Mark': {}", "{'name': 's', 'query': {'all': 'LocalToWorld'}, 'add': {'Big': {}}}"},
    {"", "'Light': {}",
     "{'name': 's', 'query': {'where': {'Light.range': 5}}, 'add': {'Big': {}}}"},
    {"", "'Light': {}, 'Mark': {'e': '.'}",
     "{'name': 's', 'query': {'all': 'LocalToWorld'}, 'add': {'Big': {}}}"},
    {"", "'Mark': {'e': '.'}",
     "{'name': 's', 'query': {'where': {'Mark.e': null}}, 'add': {'Big': {}}}"},
};

START_TEST(lists_that_miss_the_blob_are_not_counted) {
    const char *list = format("{'v': {'type': 'u8[]', 'default': [%s]}}", repeat("1,", 3000));
    write_json("a.json", format("{'types': {'Big': {'usage': 'None', 'fields': %s},"
                                "'Scratch': {'usage': 'None', 'bakingOnly': true, 'fields': %s},"
                                "'Mark': {'usage': 'None',"
                                "'fields': {'e': {'type': 'entity', 'usage': 'ManualOverride'}}}},"
                                "'prefabs': {%s 'P5': {'components': {%s}}}, 'systems': [%s],"
                                "'objects': [{'prefab': 'P0', 'components': {%s}}]}",
                                list, list, tenfold_prefabs(5), absent_lists[_i].leaf,
                                absent_lists[_i].systems, absent_lists[_i].root));
    assert_accepted("a.json");
}
END_TEST

START_TEST(entities_that_are_never_made_are_not_counted) {
    static const char *const objects[] = {
        "{'prefab': 'P3', 'components': {'A': {'on': false}}}",
        "{'components': {'BakingOnly': {}}, 'children': [{'components': {'Gun': {'shot': '@P0'}}}]}"};
    write_json(
        "a.json",
        format(
            "{'types': {'Gun': {'usage': 'None', 'fields': {'shot': 'entity'}}},"
            "'bakers': [{'name': 'b', 'authoring': 'A', 'when': {'on': true}, 'entities': [%s]}],"
            "'prefabs': {%s 'P6': {'components': {'A': {'on': %s}}}}, 'objects': [%s]}",
            repeat("{},", 20000), tenfold_prefabs(6), _i ? "true" : "false", objects[_i]));
    assert_accepted("a.json");
}
END_TEST

// What a scene does to a prefab whose script has ten billion values. 332 and 330 are the script and
// its object, whose ids 12 and 10 are combined with those of two instances, 64 and 256.
static const char *const unity_rescues[] = {
    "m_Modifications: [{target: {fileID: 332}, propertyPath: p.Array.size, value: 1}]",
    "m_Modifications: [{target: {fileID: 332}, propertyPath: m_Enabled, value: 0}]",
    "m_RemovedComponents: [{fileID: 332}]",
    "m_RemovedGameObjects: [{fileID: 330}]",
};

START_TEST(unity_values_that_an_override_takes_away_are_not_counted) {
    run_ok("cp -R \"$PROJECT/testdata/limits/unity-variant-sizes/Assets\" . && "
           "mv Assets/s.unity Assets/p3.prefab");
    write_file("Assets/p3.prefab.meta", format("guid: %032d\n", 3));
    write_file("Assets/s.unity", format("%s--- !u!1001 &5\nPrefabInstance:\n  m_Modification:\n"
                                        "    m_TransformParent: {fileID: 0}\n    %s\n"
                                        "  m_SourcePrefab: {fileID: 100100000, guid: %032d}\n",
                                        YAML, unity_rescues[_i], 3));
    assert_accepted("Assets/s.unity");
}
END_TEST

// Each writes a chain of `depth` objects, and returns the file's name.
static const char *nested_chain(int depth) {
    write_json("a.json", format("{'objects': [%s]}", nest("{'children': [", "", "]}", depth)));
    return "a.json";
}

static const char *flat_chain(int depth) {
    write_json("a.json", format("{'objects': [%s {'id': 'n%d'}]}",
                                repeat("{'id': 'n$', 'parent': 'n^'},", depth - 1), depth - 1));
    return "a.json";
}

static const char *chain_through_a_prefab(int depth) {
    write_json("a.json", format("{'prefabs': {'P': %s}, 'objects': [%s]}",
                                nest("{'children': [", "", "]}", 1000),
                                nest("{'children': [", "{'prefab': 'P'}", "]}", depth - 1000)));
    return "a.json";
}

static const char *gltf_chain(int depth) {
    write_json("a.gltf", format(GLTF "'nodes': [%s {}]}", repeat("{'children': [^]},", depth - 1)));
    return "a.gltf";
}

static void write_unity_chain(int depth, int first_father) {
    Text text = {.heap = test_heap()};
    text_put(&text, YAML);
    for (int i = 1; i <= depth; i++) {
        text_format(&text,
                    "--- !u!1 &%d1\nGameObject:\n  m_Component:\n  - component: {fileID: %d0}\n"
                    "--- !u!4 &%d0\nTransform:\n  m_GameObject: {fileID: %d1}\n"
                    "  m_Father: {fileID: %d}\n",
                    i, i, i, i, 10 * (i == 1 ? first_father : i - 1));
    }
    write_file("Assets/a.unity", text_string(&text));
}

static const char *unity_chain(int depth) {
    write_unity_chain(depth, 0);
    return "Assets/a.unity";
}

static const char *(*const chains[])(int depth) = {nested_chain, flat_chain, chain_through_a_prefab,
                                                   gltf_chain, unity_chain};

START_TEST(trees_are_1024_deep_in_every_form) {
    assert_accepted(chains[_i](1024));
    assert_refused(chains[_i](1025), "limit");
    assert_refused(chains[_i](20000), "limit");
}
END_TEST

START_TEST(long_cycles_get_short_messages) {
    write_json("a.json", format("{'objects': [%s {'id': 'n20000', 'parent': 'n0'}]}",
                                repeat("{'id': 'n$', 'parent': 'n^'},", 20000)));
    assert_refused("a.json", "parent-cycle");
    write_json("a.gltf", format(GLTF "'nodes': [%s {'children': [0]}]}",
                                repeat("{'children': [^]},", 20000)));
    assert_refused("a.gltf", "bad-gltf");
    write_unity_chain(5000, 5000);
    assert_refused("Assets/a.unity", "parent-cycle");
    write_json("a.json", format("{'systems': [%s {'name': 'S20000', 'after': ['S0']}]}",
                                repeat("{'name': 'S$', 'after': ['S^']},", 20000)));
    assert_refused("a.json", "system-order");
    write_json("a.json", format("{'types': {%s 'T1000': {'fields': {'f': 'T0'}}}}",
                                repeat("'T$': {'fields': {'f': 'T^'}},", 1000)));
    assert_refused("a.json", "bad-type");
}
END_TEST

static const struct {
    const char *pattern, *arguments;
} nestings[] = {
    {"{'extras': %s}", "a.json"},
    {"{'objects': [{'components': {'A': {'b': %s}}}]}", "a.json"},
    {GLTF "'nodes': [{'extras': {'a': %s}}]}", "a.gltf"},
    {YAML "--- !u!1 &1\nGameObject:\n  m_Name: %s\n", "a.unity"},
    {"{'steps': %s}", "simulate harbour.json a.json"},
    {"{'format': 'bake-baseline', 'version': 1, 'findings': %s}",
     "check yard.json --baseline a.json"},
    {"{'format': 'bake-report', 'version': 1, 'objects': [{'path': 'A', 'components': {'B': %s}}]}",
     "diff yard.report.json a.json"},
};

START_TEST(no_reader_follows_deep_nesting) {
    const char *pattern = nestings[_i].pattern;
    const char *hole = strstr(pattern, "%s");
    const char *arguments = nestings[_i].arguments;
    copy_samples();
    write_json(strstr(arguments, "a."), format("%.*s%s%s", (int)(hole - pattern), pattern,
                                               nest("[", "", "]", 200000), hole + 2));
    assert_refused(arguments, "limit");
}
END_TEST

START_TEST(includes_end) {
    static const char *const forms[] = {"{'include': ['%d.json']}",
                                        "{'prefabs': {'P%d': {'file': '%d.json'}}}"};
    for (int i = 0; i < 100; i++) {
        write_json(format("%d.json", i), format(forms[_i], i + 1, i + 1));
    }
    write_json("100.json", "{}");
    assert_refused("0.json", "limit");
    write_json("3.json", format(forms[_i], 0, 0));
    write_json("a.json", "{'prefabs': {'A': {'file': 'a.json'}}, 'objects': [{'prefab': 'A'}]}");
    assert_refused(_i == 0 ? "0.json" : "a.json", _i == 0 ? "include-cycle" : "prefab-cycle");
}
END_TEST

START_TEST(a_file_included_by_many_routes_is_read_once) {
    for (int i = 0; i < 60; i++) {
        write_json(format("%d.json", i),
                   format("{'include': ['%d.json', './%d.json']}", i + 1, i + 1));
    }
    write_json("60.json", "{'types': {'Once': {}}}");
    assert_accepted("0.json");
}
END_TEST

START_TEST(a_unity_prefab_bomb_is_counted) {
    for (int i = 0; i < 40; i++) {
        const char *instance = format("--- !u!1001 &1$\nPrefabInstance:\n  m_Modification:\n"
                                      "    m_TransformParent: {fileID: 2}\n"
                                      "  m_SourcePrefab: {fileID: 100100000, guid: a%031d}\n",
                                      i + 1);
        write_file(format("Assets/%d.prefab.meta", i), format("guid: a%031d\n", i));
        write_file(format("Assets/%d.prefab", i),
                   format("%s--- !u!1 &1\nGameObject:\n  m_Component:\n  - component: {fileID: 2}\n"
                          "--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n%s",
                          YAML, repeat(instance, i < 39 ? 2 : 0)));
    }
    assert_accepted("Assets/35.prefab");
    assert_refused("Assets/0.prefab", "limit");
}
END_TEST

START_TEST(false_counts_in_gltf_allocate_nothing) {
    static const char *const counts[] = {"16000001", "4294967295"};
    write_json("a.gltf", format(GLTF "'meshes': [{}], 'nodes': [{'mesh': 0, 'extensions': {"
                                     "'EXT_mesh_gpu_instancing': {'attributes': {'SCALE': 0}}}}],"
                                     "'accessors': [{'componentType': 5126, 'type': 'VEC3',"
                                     "'count': %s}]}",
                                counts[_i]));
    assert_refused("a.gltf", "limit");
}
END_TEST

START_TEST(false_lengths_in_a_glb_are_refused) {
    static const uint32_t lengths[] = {0x7FFFFFFC, 0xFFFFFFF8, 0xFFFFFFFF};
    size_t size = 0;
    char *glb = read_file(project_path("testdata/samples/yard.glb"), &size);
    size_t places[] = {8, 12, size - 32}; // of the file, the JSON and the buffer
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        memcpy(glb + places[_i], &lengths[i], sizeof lengths[i]);
        write_bytes("a.glb", glb, size);
        assert_refused("a.glb", "bad-gltf");
    }
}
END_TEST

START_TEST(a_file_past_2_gib_is_not_read) {
    copy_samples();
    run_ok("truncate -s 2049M big.json big.gltf big.unity");
    write_json("a.json", "{'include': ['big.json']}");
    static const char *const commands[] = {"big.json",
                                           "big.gltf",
                                           "big.unity",
                                           "a.json",
                                           "check yard.json --baseline big.json",
                                           "simulate harbour.json big.json",
                                           "simulate big.json",
                                           "header big.json"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        assert_refused(commands[i], "limit");
    }
}
END_TEST

START_TEST(a_path_is_at_most_32_kib) {
    const char *object = format("{'name': '%s', 'children': [", repeat("x", 1000));
    write_json("a.json", format("{'objects': [%s]}", nest(object, "", "]}", 32)));
    assert_accepted("a.json");
    write_json("a.json", format("{'objects': [%s]}", nest(object, "", "]}", 33)));
    assert_refused("a.json", "limit");
}
END_TEST

START_TEST(a_type_cannot_double_itself_without_end) {
    write_json("a.json", format("{'types': {%s 'T30': {'fields': {'a': 'mat4'}}}}",
                                repeat("'T$': {'fields': {'a': 'T^', 'b': 'T^'}},", 30)));
    assert_refused("a.json", "limit");
}
END_TEST

START_TEST(replays_have_limits) {
    const char *replays[] = {"{'ticks': 10000001}", "{'latency': 1001}",
                             format("{'workers': [%s]}", repeat("'w$',", 65))};
    write_json("a.json", replays[_i]);
    assert_refused("simulate \"$PROJECT/testdata/harbour.json\" a.json",
                   _i < 2 ? "out-of-range" : "limit");
}
END_TEST

SUITE(limits) {
    tcase_add_loop_test(tests, a_prefab_bomb_is_counted_and_not_expanded, 0, 2);
    tcase_add_test(tests, prefabs_nest_64_deep);
    tcase_add_test(tests, lists_are_counted_across_instances);
    tcase_add_test(tests, linked_groups_are_counted);
    tcase_add_loop_test(tests, a_small_input_past_a_limit_is_refused_in_little_memory, 0,
                        COUNT_OF(small_inputs));
    tcase_add_loop_test(tests, lists_that_miss_the_blob_are_not_counted, 0, COUNT_OF(absent_lists));
    tcase_add_loop_test(tests, entities_that_are_never_made_are_not_counted, 0, 2);
    tcase_add_loop_test(tests, unity_values_that_an_override_takes_away_are_not_counted, 0,
                        COUNT_OF(unity_rescues));
    tcase_add_loop_test(tests, trees_are_1024_deep_in_every_form, 0, COUNT_OF(chains));
    tcase_add_test(tests, long_cycles_get_short_messages);
    tcase_add_loop_test(tests, no_reader_follows_deep_nesting, 0, COUNT_OF(nestings));
    tcase_add_loop_test(tests, includes_end, 0, 2);
    tcase_add_test(tests, a_file_included_by_many_routes_is_read_once);
    tcase_add_test(tests, a_unity_prefab_bomb_is_counted);
    tcase_add_loop_test(tests, false_counts_in_gltf_allocate_nothing, 0, 2);
    tcase_add_loop_test(tests, false_lengths_in_a_glb_are_refused, 0, 3);
    tcase_add_test(tests, a_file_past_2_gib_is_not_read);
    tcase_add_test(tests, a_path_is_at_most_32_kib);
    tcase_add_test(tests, a_type_cannot_double_itself_without_end);
    tcase_add_loop_test(tests, replays_have_limits, 0, 3);
}
