// Keys and references that survive edits, with the cases of testdata/project.
#include "support/examples.h"

static bake_blob bake_case(const char *name, const char *options) {
    run_ok("bake $PROJECT/testdata/project/%s.json -o out.bin --strict %s", name, options);
    size_t size = 0;
    const char *data = read_file("out.bin", &size);
    bake_blob blob;
    ck_assert_int_eq(bake_blob_open(&blob, data, size, NULL), BAKE_BLOB_OK);
    return blob;
}

static const bake_section *section_of(const bake_blob *blob, bake_entity entity) {
    ck_assert_uint_ne(entity, BAKE_NONE);
    return bake_blob_section(blob, bake_blob_section_of(blob, entity));
}

static uint64_t key_of(const bake_blob *blob, const char *name) {
    bake_entity entity = bake_blob_find(blob, name);
    return bake_section_entity(section_of(blob, entity), entity)->key;
}

static const void *door_of(const bake_blob *blob, const char *name) {
    bake_entity gate = bake_blob_find(blob, name);
    return bake_section_component(section_of(blob, gate), gate, bake_blob_find_type(blob, "Door"));
}

START_TEST(deleting_a_chest_leaves_the_other_lids_key) {
    bake_blob before = bake_case("keys.old", "--edition 2");
    bake_blob after = bake_case("keys.new", "--edition 2 --strip-names");
    ck_assert_uint_eq(key_of(&before, "Chest#2/Lid"), bake_key("#junk/Lid"));
    ck_assert_uint_eq(key_of(&after, "#junk/Lid"), bake_key("#junk/Lid"));
    ck_assert_uint_eq(bake_blob_find_key(&after, key_of(&before, "#gold/Lid")), BAKE_NONE);
    assert_contains(run_ok("bake inspect out.bin '#junk/Lid'").out, "LocalTransform");
    bake_blob first_edition = bake_case("keys.new", "");
    ck_assert_uint_eq(key_of(&first_edition, "Chest/Lid"), bake_key("Chest/Lid"));
}
END_TEST

START_TEST(a_key_field_crosses_sections) {
    bake_blob blob = bake_case("across-sections", "");
    ck_assert_uint_eq(*(const uint64_t *)door_of(&blob, "Gate"), bake_key("#key"));
    ck_assert_uint_eq(section_of(&blob, bake_blob_find(&blob, "#key"))->id, 1);
}
END_TEST

START_TEST(a_path_in_a_prefabs_file_starts_there_in_edition_2) {
    bake_blob blob = bake_case("room-outer", "--edition 2");
    ck_assert_uint_eq(*(const bake_entity *)door_of(&blob, "Room/Gate"),
                      bake_blob_find(&blob, "Room/Key"));
    blob = bake_case("room-outer", "");
    ck_assert_uint_eq(*(const bake_entity *)door_of(&blob, "Room/Gate"),
                      bake_blob_find(&blob, "Key"));
    assert_contains(read_file("out.report.json", NULL), "ambiguous-path");
}
END_TEST

START_TEST(an_exported_prefab_needs_no_reference) {
    bake_blob blob = bake_case("prefab-library", "");
    ck_assert_uint_eq(key_of(&blob, "@Bullet"), bake_key("@Bullet"));
}
END_TEST

#define DOOR "'types': {'Door': {'usage': [], 'fields': {'at': 'entity', 'keys': 'key[]'}}}, "
#define KEPT "'components': {'Persistent': {}}"

static const Example key_examples[] = {
    {"a path from an id",
     "{'edition': 2, " DOOR "'objects': [{'name': 'A', 'id': 'a', 'children': [{'name': 'Lid'}]},"
     " {'name': 'B', 'components': {'Door': {'at': '#a/Lid'}}}]}",
     .facts = {{"B", "Door/at", "'A/Lid'"}}},
    {"a key keeps its target, and null is 0",
     "{" DOOR
     "'objects': [{'name': 'A'}, {'name': 'B', 'components': {'Door': {'keys': [null, 'A']}}}]}",
     .facts = {{"A", "outcome", "no-transform"}, {"B", "Door/keys/0", "0"}}},
    {"a path that the prefab's file lacks starts at the scene",
     "{'edition': 2, " DOOR "'prefabs': {'R': {'file': 'r.json'}},"
     " 'objects': [{'name': 'Key'}, {'prefab': 'R'}]}",
     .files = {{"r.json", "{'objects': [{'components': {'Door': {'at': 'Key'}}}]}"}},
     .facts = {{"R", "Door/at", "'Key'"}}},
    {"siblings of one name",
     "{'edition': 2, 'objects': [{'name': 'A', " KEPT "}, {'name': 'A', 'children': [{" KEPT "}]},"
     " {'name': 'A', 'id': 'a', 'children': [{" KEPT "}]}, {'name': 'B', " KEPT "}]}",
     .diagnostics = "unstable-key in A; unstable-key in A#2/Object"},
};
EXAMPLES_TEST(key_examples)

START_TEST(a_new_finding_is_a_note_in_edition_1_unless_it_is_raised) {
    write_json("a.json", "{'objects': [{'name': 'A', " KEPT "}, {'name': 'A'}]}");
    write_json("raise.json", "{'checks': {'severity': {'unstable-key': 'error'}}}");
    assert_contains(run_ok("bake a.json --strict").err, "note: ");
    assert_contains(run_ok("bake a.json --edition 2").err, "warning: ");
    ck_assert_int_eq(run("bake a.json --with raise.json").status, 1);
}
END_TEST

SUITE(keys) {
    tcase_add_test(tests, deleting_a_chest_leaves_the_other_lids_key);
    tcase_add_test(tests, a_key_field_crosses_sections);
    tcase_add_test(tests, a_path_in_a_prefabs_file_starts_there_in_edition_2);
    tcase_add_test(tests, an_exported_prefab_needs_no_reference);
    add_examples(tests, key_examples);
    tcase_add_test(tests, a_new_finding_is_a_note_in_edition_1_unless_it_is_raised);
}
