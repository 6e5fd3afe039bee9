// What the instances of a prefab share, and the indices that overrides use: neither may show.
#include "support/examples.h"
#include "unity/files.h"

START_TEST(a_link_stays_within_its_instance) {
    asset("Gun.prefab", object(100, "Gun", 0, ""), object(200, "Muzzle", 101, ""),
          script(102, 100, "Gun", "  aim: {from: {fileID: 200}}\n  size: {x: 1}\n"));
    asset("Level.unity", instance(1, "Gun.prefab", 0, "", ""),
          instance(2, "Gun.prefab", 0, "", ""));
    cJSON *scene = import_level();
    assert_json(scene, "objects/0/components/Gun", "{'aim':{'from':'#1:200'},'size':{'x':1}}");
    assert_json(scene, "objects/1/components/Gun", "{'aim':{'from':'#2:200'},'size':{'x':1}}");
}
END_TEST

START_TEST(an_outer_override_changes_no_other_use_of_a_nested_one) {
    asset("Gun.prefab", object(100, "Gun", 0, ""),
          script(102, 100, "Gun", "  size: {x: 1, y: 1}\n"));
    asset("Big.prefab",
          instance(1024, "Gun.prefab", 0,
                   join(set(102, "size.x", "2"), set(101, "m_LocalPosition.x", "2")), ""));
    asset("Level.unity",
          instance(1, "Big.prefab", 0,
                   join(set(1024 ^ 102, "size.y", "3"), set(1024 ^ 101, "m_LocalPosition.y", "3")),
                   ""),
          instance(2, "Big.prefab", 0, "", ""),
          instance(3, "Big.prefab", 0, "", "    m_RemovedComponents:\n    - {fileID: 1126}\n"),
          instance(4, "Gun.prefab", 0, "", ""));
    cJSON *scene = import_level();
    assert_json(scene, "objects/0/components/Gun/size", "{'x':2,'y':3}");
    assert_json(scene, "objects/0/position", "[2,3,0]");
    assert_json(scene, "objects/1/components/Gun/size", "{'x':2,'y':1}");
    assert_json(scene, "objects/1/position", "[2,0,0]");
    assert_json(scene, "objects/2/components", "absent");
    assert_json(scene, "objects/3/components/Gun/size", "{'x':1,'y':1}");
}
END_TEST

START_TEST(each_instance_has_its_own_layer_and_tag) {
    write_json("bake.json", "{'format': 'bake-project', 'version': 1, 'edition': 2}");
    asset("Rock.prefab", object(100, "Rock", 0, ""));
    asset("Level.unity", instance(1, "Rock.prefab", 0, "", ""),
          instance(2, "Rock.prefab", 0, set(100, "m_Layer", "5"), ""),
          instance(3, "Rock.prefab", 0, set(100, "m_TagString", "Ore"), ""));
    cJSON *scene = import_level();
    assert_json(scene, "objects/0/components", "absent");
    assert_json(scene, "objects/1/components/GameObject", "{'layer':5,'tag':'Untagged'}");
    assert_json(scene, "objects/2/components/GameObject", "{'layer':0,'tag':'Ore'}");
}
END_TEST

START_TEST(notes_count_every_instance) {
    meta("Hull.fbx", "");
    write_file("Assets/Hull.fbx", "");
    asset("Boat.prefab", object(100, "Boat", 0, ""),
          component(65, 102, 100, "BoxCollider", "  m_Enabled: 0\n"),
          script(103, 100, "Boat", "  size: {x: 1, x: 2}\n"),
          instance(1024, "Hull.fbx", 101,
                   join(set(MODEL_OBJECT, "m_Name", "Hull"), set(7, "a", "1"), set(7, "b", "1")),
                   ""));
    asset("Level.unity", instance(1, "Boat.prefab", 0, "", ""),
          instance(2, "Boat.prefab", 0, "", ""),
          instance(3, "Boat.prefab", 0, set(103, "speed", "1"), ""));
    const char *log = run_ok("bake import Assets/Level.unity -o level.json").err;
    assert_contains(log, "disabled components (3)");
    assert_contains(log, "repeats of a script's field (3)");
    assert_contains(log, "overrides inside a model or a missing prefab (6)");
}
END_TEST

// There are enough items and overrides for both the map and the list to get an index.
START_TEST(many_overrides_find_their_fields_and_references) {
    enum { COUNT = 50 };
    const char *fields = "";
    const char *references = "  references:\n    RefIds:\n";
    const char *overrides = "";
    for (int i = 0; i < COUNT; i++) {
        fields = format("%s  f%d: 0\n", fields, i);
        references = format("%s    - rid: %d\n      data: {v: 0}\n", references, i);
        overrides = join(overrides, set(102, format("f%d", i), "1"),
                         set(102, format("managedReferences[%d].v", i), "1"));
    }
    asset("Big.prefab", object(100, "Big", 0, ""),
          script(102, 100, "Big", join(fields, "  f49: 0\n", references)));
    asset("Level.unity",
          instance(1, "Big.prefab", 0,
                   join(overrides, set(102, "added.x", "2"), set(102, "added.y", "3"),
                        set(102, "references.RefIds.Array.data[0].rid", "77"),
                        set(102, "managedReferences[77].v", "4")),
                   ""));
    cJSON *big = json_at(import_level(), "objects/0/components/Big");
    assert_json(big, "f49", "1");
    assert_json(big, "added", "{'x':2,'y':3}");
    assert_json(big, "references/RefIds/0", "{'rid':77,'data':{'v':4}}");
    assert_json(big, "references/RefIds/49", "{'rid':49,'data':{'v':1}}");
    assert_json(big, "references/RefIds/50", "absent");
}
END_TEST

START_TEST(additions_may_be_listed_in_any_order) {
    asset("Row.prefab", object(100, "Row", 0, ""), object(200, "A", 101, ""),
          object(300, "B", 101, ""));
    asset("Level.unity",
          instance(1, "Row.prefab", 0, "",
                   "    m_AddedGameObjects:\n"
                   "    - {insertIndex: 2, addedObject: {fileID: 11}}\n"
                   "    - {insertIndex: 0, addedObject: {fileID: 21}}\n"
                   "    - {insertIndex: 2, addedObject: {fileID: 31}}\n"
                   "    - {insertIndex: 2, addedObject: {fileID: 41}}\n"),
          stripped(4, 5, 101, 1), object(10, "W", 5, ""), object(20, "X", 5, ""),
          object(30, "Y", 5, ""), object(40, "Z", 5, ""));
    ck_assert_str_eq(outline(import_level()), "Row(X A Z Y B W)");
}
END_TEST

static const char *links_to(const char *first, const char *second) {
    return script(102, 100, "Gun",
                  format("  shot: %s\n  other: %s\n", link_to(100, first), link_to(100, second)));
}

static const char *unconfirmed_of(Job *job) {
    const UnconfirmedLinks *links = &job->library.main->unconfirmed;
    const char *all = "";
    for (size_t i = 0; i < links->count; i++) {
        all = format("%s%s@%u ", all, links->items[i].guid, links->items[i].diag.place.offset);
    }
    return all;
}

// A, B and C lead to one another. Each has a part that is the same for any file that links to it,
// or one that depends on what was imported before.
START_TEST(a_check_of_many_files_finds_in_each_what_a_check_of_one_does) {
    const char *off = component(65, 103, 100, "BoxCollider", "  m_Enabled: 0\n");
    const char *parts[] = {
        off,
        instance(1024, "Nested.prefab", 101, "", ""),
        instance(1024, "Nested.prefab", 101, set(999, "gone", "1"), ""),
        instance(1024, "Hull.fbx", 101, set(7, "a", "1"), ""),
        instance(1024, "Absent.prefab", 101, "", ""),
        component(59, 104, 100, "HingeJoint",
                  format("  m_ConnectedBody: %s\n", link_to(777, "Side.prefab"))),
    };
    write_json("Packages/manifest.json", "{'dependencies': {'a.b': '1.0.0'}}");
    write_json(
        "bake.json",
        "{'format': 'bake-project', 'version': 1, 'edition': 2, 'types': {'Gun': {'usage': [], "
        "'fields': {'shot': 'entity', 'other': 'string'}}}}");
    meta("Hull.fbx", "");
    write_file("Assets/Hull.fbx", "");
    asset("Nested.prefab", object(100, "Nested", 0, ""), off,
          links_to("B.prefab", "InPackage.mat"));
    asset("Side.prefab", object(100, "Side", 0, ""));
    asset("A.prefab", object(100, "A", 0, ""), links_to("B.prefab", "Side.prefab"), off);
    asset("B.prefab", object(100, "B", 0, ""), links_to("C.prefab", "InPackage.mat"), parts[_i]);
    asset("C.prefab", object(100, "C", 0, ""), links_to("A.prefab", "C.prefab"), parts[_i]);
    asset("Level.unity", instance(1, "Nested.prefab", 0, "", ""));
    JobOptions alone = {.import.is_for_check = true};
    JobOptions together = {.import = {.is_for_check = true, .is_one_of_many = true},
                           .input_cache = input_cache_create(test_heap(), (InputCacheOptions){0})};
    const char *files[] = {"Assets/A.prefab", "Assets/B.prefab", "Assets/C.prefab",
                           "Assets/Level.unity"};
    const Node *roots_of_side[COUNT_OF(files)];
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        Job *expected = bake_existing(files[i], alone);
        Job *job = bake_existing(files[i], together);
        ck_assert_str_eq(findings_in_full(job), findings_in_full(expected));
        ck_assert_str_eq(unconfirmed_of(job), unconfirmed_of(expected));
        ck_assert_str_eq(dump_of(job), dump_of(expected));
        const Str *side = intern_text(workers_main(&job->workers).interner, "Assets/Side.prefab");
        roots_of_side[i] = library_prefab(&job->library, side)->definition.root;
        ck_assert_ptr_eq(roots_of_side[i], roots_of_side[0]);
    }
}
END_TEST

SUITE(unity_sharing) {
    tcase_add_loop_test(tests, a_check_of_many_files_finds_in_each_what_a_check_of_one_does, 0, 6);
    tcase_add_test(tests, a_link_stays_within_its_instance);
    tcase_add_test(tests, an_outer_override_changes_no_other_use_of_a_nested_one);
    tcase_add_test(tests, each_instance_has_its_own_layer_and_tag);
    tcase_add_test(tests, notes_count_every_instance);
    tcase_add_test(tests, many_overrides_find_their_fields_and_references);
    tcase_add_test(tests, additions_may_be_listed_in_any_order);
}
