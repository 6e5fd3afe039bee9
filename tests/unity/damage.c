// Files that are cut, edited or made to explode.
#include "pipeline/job.h"
#include "unity/files.h"

#define THING \
    "--- !u!1 &1\nGameObject:\n  m_Name: A\n--- !u!4 &2\nTransform:\n  m_GameObject: {fileID: 1}\n"

static const struct {
    const char *body, *expected;
} faults[] = {
    {"", ":3:1: error: the file ends before its first GameObject"},
    {"{}\n", ":3:1: error: this is not a Unity text scene"},
    {THING "--- !u!4 &x\n", ":9:1: error: this is not the header"},
    {THING "--- !u!4 &9223372036854775808\n", ":9:1: error: this is not the header"},
    {THING "--- !u!4 &3\n", ":9:1: error: the object has no class or no fields"},
    {THING THING, ":9:1: error: two objects have the fileID 1"},
    {THING "Light:\n  m_Type: 1\n", ":9:1: error: this belongs to no object"},
    {THING "  ö: {å: 1, b: [}\n", ":9:17: error: this is not Unity's YAML"},
    {THING "  a: \xFF\n", ":9:6: error: this is not Unity's YAML"},
    {THING "  a: &b 1\n  c: *b\n",
     ":10:6: error: this is not Unity's YAML: Unity writes no aliases"},
    {THING "<<<<<<< ours\n", ":9:1: error: the file has an unresolved merge conflict"},
    {THING "  m_Father: {fileID: 2}\n",
     ":6:1: error: the object with fileID 2 is its own ancestor"},
    {THING "  m_Father: {fileID: 1}\n",
     ":9:13: error: m_Father names an object of the wrong class"},
    {THING "  m_Father: 7\n", ":9:13: error: m_Father must be a reference"},
    {THING "  m_Children:\n  - {fileID: 7}\n",
     ":10:5: error: m_Children names an object that is not"},
    {THING "  m_GameObject: {fileID: 1}\n", ":9:3: error:"},
    {THING "  m_LocalScale: {x: 1, y: NaN, z: 1}\n", ":9:27: error:"},
    {THING "  m_LocalScale: {x: 1, y: 1}\n", ":9:17: error: m_LocalScale has no z"},
    {THING "--- !u!1 &3\nGameObject:\n  m_Name: B\n",
     ":9:1: error: the GameObject has no transform"},
    {THING "--- !u!108 &3\nLight:\n  m_GameObject: {fileID: 1}\n  m_Type: 99\n", ":12:11: error:"},
};

START_TEST(locates_each_fault) {
    asset("Level.unity", faults[_i].body);
    assert_contains(level_log(1), faults[_i].expected);
    ck_assert(!file_exists("level.bin"));
}
END_TEST

#define FROM_EDITOR "  m_ObjectHideFlags: 0\n  m_PrefabAsset: {fileID: 0}\n"

START_TEST(every_cut_is_an_error) {
    static const char whole[] = HEADER
        "--- !u!1 &1\nGameObject:\n" FROM_EDITOR
        "  m_Component:\n  - component: {fileID: 2}\n  - component: {fileID: 3}\n  m_Name: A\n"
        "  m_IsActive: 1\n--- !u!4 &2\nTransform:\n" FROM_EDITOR "  m_GameObject: {fileID: 1}\n"
        "  m_LocalRotation: {x: 0, y: 0, z: 0, w: 1}\n  m_LocalPosition: {x: 0, y: 0, z: 0}\n"
        "  m_LocalScale: {x: 1, y: 1, z: 1}\n  m_Father: {fileID: 0}\n--- !u!54 &3\nRigidbody:\n" FROM_EDITOR
        "  m_GameObject: {fileID: 1}\n  m_IsKinematic: 0\n  m_Mass: 15\n";
    for (size_t size = 0; size < sizeof whole; size++) {
        Job *job = job_create(test_heap(), &(JobOptions){.threads = 1});
        Status status =
            job_bake_source(job, sources_add_text(&job->sources, "cut.unity", whole, size));
        ck_assert_msg(status == (size == strlen(whole) ? STATUS_DONE : STATUS_CONTENT),
                      "cut at %zu", size);
        ck_assert(status == STATUS_DONE || job->diags.list.items[0].place.source);
        heap_destroy(job->heap);
    }
}
END_TEST

START_TEST(an_empty_scene_from_the_editor_is_whole) {
    asset("Level.unity", "--- !u!196 &4\nNavMeshSettings:\n  m_NavMeshData: {fileID: 0}\n");
    assert_json(import_level(), "objects", "[]");
}
END_TEST

START_TEST(a_damaged_prefab_is_blamed_through_its_instance) {
    asset("Gun.prefab", THING "  a: [\n");
    asset("Level.unity", instance(1, "Gun.prefab", 0, "", ""));
    const char *log = level_log(1);
    assert_contains(log, "Assets/Gun.prefab:");
    assert_contains(log, "through an instance of Assets/Gun.prefab at Assets/Level.unity:3:1");
}
END_TEST

START_TEST(shows_a_cycle) {
    asset("A.prefab", instance(1, "B.prefab", 0, "", ""));
    asset("B.prefab", instance(1, "A.prefab", 0, "", ""));
    asset("Level.unity", instance(1, "A.prefab", 0, "", ""));
    assert_contains(level_log(1),
                    "Assets/A.prefab -> Assets/B.prefab -> Assets/A.prefab [prefab-cycle]");
}
END_TEST

static void write_tower(int levels, int copies) {
    asset("0.prefab", object(10, "Brick", 0, ""));
    for (int level = 1; level <= levels; level++) {
        const char *body = object(10, "Floor", 0, "");
        for (int i = 0; i < copies; i++) {
            body = join(body, instance(100 + i, format("%d.prefab", level - 1), 11, "", ""));
        }
        asset(level == levels ? "Level.unity" : format("%d.prefab", level), body);
    }
}

START_TEST(refuses_what_is_past_the_limits) {
    write_tower(64, 1);
    level_log(0);
    write_tower(65, 1);
    assert_contains(level_log(1), "prefabs nest more than 64 deep");
    write_tower(60, 3);
    assert_contains(level_log(1), "more than 16 million entities");

    asset("List.prefab", THING, script(3, 1, "List", "  items: [1]\n"));
    asset("Level.unity",
          instance(1, "List.prefab", 0, set(3, "items.Array.size", "2000000000"), ""));
    assert_contains(level_log(1), "[limit]");

    Text text = {.heap = test_heap()};
    for (int64_t i = 1; i <= MAX_TREE_DEPTH + 1; i++) {
        text_put(&text, object(2 * i, "A", i == 1 ? 0 : 2 * i - 1, ""));
    }
    asset("Level.unity", text_string(&text));
    assert_contains(level_log(1), "more than 1024 deep");

    char brackets[1000] = {0};
    memset(brackets, '[', sizeof brackets - 1);
    asset("Level.unity", THING "  a: ", brackets, "\n");
    assert_contains(level_log(1), "values nest more than 120 deep");
}
END_TEST

SUITE(unity_damage) {
    tcase_add_loop_test(tests, locates_each_fault, 0, COUNT_OF(faults));
    tcase_add_test(tests, every_cut_is_an_error);
    tcase_add_test(tests, an_empty_scene_from_the_editor_is_whole);
    tcase_add_test(tests, a_damaged_prefab_is_blamed_through_its_instance);
    tcase_add_test(tests, shows_a_cycle);
    tcase_add_test(tests, refuses_what_is_past_the_limits);
}
