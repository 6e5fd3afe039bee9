// bake/runtime.h, with structs that a game describes by hand.
#include "bake/runtime.h"

#include "support/support.h"

static const bake_blob *bake_scene(const char *scene) {
    write_json("scene.json", scene);
    run_ok("bake scene.json");
    size_t size = 0;
    const char *data = read_file("scene.bin", &size);
    bake_blob *blob = HEAP_NEW(test_heap(), bake_blob, 1);
    ck_assert_int_eq(bake_blob_open(blob, data, size, NULL), BAKE_BLOB_OK);
    return blob;
}

// A scene whose entity 0 has one component, T.
static const bake_blob *bake_component(const char *fields, const char *value) {
    return bake_scene(format("{'types': {'T': {'usage': 0, 'fields': {%s}},"
                             " 'Wave': {'fields': {'count': 'u8', 'name': 'string'}}},"
                             " 'objects': [{'name': 'A', 'components': {'T': {%s}}}]}",
                             fields, value));
}

static void *storage(void *user, size_t size) {
    (void)user;
    return heap_alloc(test_heap(), size);
}

static void *no_storage(void *user, size_t size) {
    (void)user;
    (void)size;
    return NULL;
}

static uint64_t id_from_key(void *user, bake_entity target, uint64_t key) {
    (void)user;
    return target == BAKE_NONE ? 77 : key;
}

#define MEMBER(Type, member, ...) \
    { .name = #member, .offset = offsetof(Type, member), .kind = __VA_ARGS__ }
#define STRUCT(name, Type, defaults, members) \
    { name, sizeof(Type), defaults, members, COUNT_OF(members) }

typedef struct Wave {
    const char *name;
    double count;
    int added;
} Wave;

typedef struct Spawner {
    char own; // no member describes it
    float added;
    Wave first;
    bake_array waves, weights;
} Spawner;

static const bake_member wave_members[] = {MEMBER(Wave, name, BAKE_KIND_STRING),
                                           MEMBER(Wave, count, BAKE_KIND_F64),
                                           MEMBER(Wave, added, BAKE_KIND_I32)};
static const Wave wave_defaults = {"none", 0, 5};
static const bake_struct wave_struct = STRUCT("Wave", Wave, &wave_defaults, wave_members);
static const bake_member spawner_members[] = {
    MEMBER(Spawner, added, BAKE_KIND_F32),
    MEMBER(Spawner, first, BAKE_KIND_RECORD, .record = &wave_struct),
    MEMBER(Spawner, waves, BAKE_KIND_RECORD, BAKE_MEMBER_LIST, &wave_struct),
    MEMBER(Spawner, weights, BAKE_KIND_F32, BAKE_MEMBER_LIST)};
static const Spawner spawner_defaults = {.own = 'x', .added = 2.5F, .first = {"unnamed", 0, 6}};
static const bake_struct spawner_struct = STRUCT("T", Spawner, &spawner_defaults, spawner_members);

static const bake_blob *bake_spawner(void) {
    return bake_component(
        "'dropped': 'mat4', 'first': 'Wave', 'waves': 'Wave[]', 'weights': 'f32[]'",
        "'first': {'count': 1, 'name': 'one'}, 'weights': [0.5, 4],"
        " 'waves': [{'count': 2}, {'count': 3, 'name': 'three'}]");
}

START_TEST(a_copy_goes_by_name_and_outlives_the_blob) {
    const bake_blob *blob = bake_spawner();
    Spawner copy;
    ck_assert_int_eq(bake_copy_component(&(bake_loader){.blob = blob, .storage = storage}, 0,
                                         &spawner_struct, &copy),
                     BAKE_COPY_OK);
    memset((void *)blob->header, 0xFF, blob->header->file_size);
    ck_assert(copy.own == 'x' && copy.added == 2.5F);
    ck_assert(copy.first.count == 1 && copy.first.added == 6);
    ck_assert_str_eq(copy.first.name, "one");
    const Wave *waves = copy.waves.items;
    ck_assert(copy.waves.count == 2 && waves[0].count == 2 && waves[1].count == 3);
    ck_assert(waves[0].added == 5 && waves[1].added == 5);
    ck_assert_str_eq(waves[0].name, "");
    ck_assert_str_eq(waves[1].name, "three");
    ck_assert(copy.weights.count == 2 && ((const float *)copy.weights.items)[1] == 4);
}
END_TEST

START_TEST(without_storage_a_copy_borrows_what_it_can) {
    bake_loader loader = {.blob = bake_spawner()};
    Spawner copy;
    ck_assert_int_eq(bake_copy_component(&loader, 0, &spawner_struct, &copy), BAKE_COPY_NO_STORAGE);
    ck_assert_str_eq(copy.first.name, "one");
    ck_assert(copy.weights.count == 2 && ((const float *)copy.weights.items)[1] == 4);
    ck_assert_uint_eq(copy.waves.count, 0);

    loader.storage = no_storage;
    ck_assert_int_eq(bake_copy_component(&loader, 0, &spawner_struct, &copy), BAKE_COPY_NO_STORAGE);
    ck_assert_str_eq(copy.first.name, "unnamed");
    ck_assert(copy.first.count == 1 && copy.weights.count == 0);
}
END_TEST

START_TEST(what_is_absent_writes_nothing) {
    bake_loader loader = {.blob = bake_spawner()};
    Spawner copy = {.own = 'y'};
    ck_assert_int_eq(bake_copy_component(&loader, 1, &spawner_struct, &copy), BAKE_COPY_ABSENT);
    ck_assert_int_eq(bake_copy_component(&loader, BAKE_NONE, &spawner_struct, &copy),
                     BAKE_COPY_ABSENT);
    ck_assert_int_eq(bake_copy_component(&loader, 0, &wave_struct, &copy), BAKE_COPY_ABSENT);
    ck_assert(copy.own == 'y');
    ck_assert_uint_eq(bake_content_hash(&loader, 1), 0);
    ck_assert_uint_eq(bake_prefab_of(&loader, 1).count, 0);
}
END_TEST

START_TEST(a_value_is_converted_only_if_it_fits) {
    static const char *const moods[] = {"bored", "calm", "angry"};
    const uint64_t kept = 0;
    const struct {
        const char *type, *value;
        bake_kind kind;
        uint64_t bits;
        size_t enum_count;
    } cases[] = {
        {"'u8'", "255", BAKE_KIND_I16, 255, 0},
        {"'u8'", "128", BAKE_KIND_I8, kept, 0},
        {"'i16'", "-128", BAKE_KIND_I8, 0x80, 0},
        {"'i16'", "-129", BAKE_KIND_I8, kept, 0},
        {"'i8'", "-1", BAKE_KIND_U64, kept, 0},
        {"'i8'", "-1", BAKE_KIND_I64, UINT64_MAX, 0},
        {"'u64'", "9223372036854775808", BAKE_KIND_I64, kept, 0},
        {"'u64'", "18446744073709551615", BAKE_KIND_F32, 0x5F800000, 0},
        {"'i32'", "-2", BAKE_KIND_F32, 0xC0000000, 0},
        {"'f32'", "-2", BAKE_KIND_I16, 0xFFFE, 0},
        {"'f32'", "2.5", BAKE_KIND_I32, kept, 0},
        {"'f32'", "1.5", BAKE_KIND_F64, 0x3FF8000000000000, 0},
        {"'f64'", "1e39", BAKE_KIND_F32, kept, 0},
        {"'f64'", "1e19", BAKE_KIND_U64, 10000000000000000000U, 0},
        {"'f64'", "2e19", BAKE_KIND_U64, kept, 0},
        {"'f64'", "-1e19", BAKE_KIND_I64, kept, 0},
        {"'bool'", "true", BAKE_KIND_U32, 1, 0},
        {"'u8'", "2", BAKE_KIND_BOOL, kept, 0},
        {"'vec2'", "[1, 2]", BAKE_KIND_F32, kept, 0},
        {"'u8[]'", "[1]", BAKE_KIND_U8, kept, 0},
        {"'string'", "'1'", BAKE_KIND_U64, kept, 0},
        {"'entity'", "'A'", BAKE_KIND_U32, kept, 0},
        {"{'enum': ['calm', 'angry']}", "'angry'", BAKE_KIND_U8, 2, 3},
        {"{'enum': ['sad', 'calm']}", "'calm'", BAKE_KIND_U32, 1, 3},
        {"{'enum': ['calm', 'sad']}", "'sad'", BAKE_KIND_U8, kept, 3},
        {"{'enum': ['calm', 'sad']}", "'sad'", BAKE_KIND_U8, 1, 0},
        {"'i32'", "2", BAKE_KIND_U8, 2, 3},
        {"'u8'", "3", BAKE_KIND_U8, kept, 3},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const bake_blob *blob =
            bake_component(format("'x': %s", cases[i].type), format("'x': %s", cases[i].value));
        bake_member member = {"x", 0, cases[i].kind, 0, NULL, moods, (uint32_t)cases[i].enum_count};
        uint64_t copy = 99;
        bake_copy_status status = bake_copy_component(
            &(bake_loader){.blob = blob}, 0, &(bake_struct){"T", 8, NULL, &member, 1}, &copy);
        ck_assert_msg(copy == cases[i].bits &&
                          status == (copy == kept ? BAKE_COPY_MISMATCH : BAKE_COPY_OK),
                      "%s %s has the status %d", cases[i].type, cases[i].value, status);
    }
}
END_TEST

typedef struct Link {
    uint64_t to;
    bake_array all;
} Link;

static const bake_member link_members[] = {
    MEMBER(Link, to, BAKE_KIND_ENTITY, BAKE_MEMBER_WIDE),
    MEMBER(Link, all, BAKE_KIND_ENTITY, BAKE_MEMBER_LIST | BAKE_MEMBER_WIDE)};
static const bake_struct link_struct = STRUCT("Link", Link, NULL, link_members);

#define LINK_TYPE "'Link': {'usage': 0, 'fields': {'to': 'entity', 'all': 'entity[]'}}"

START_TEST(a_streamed_column_has_its_references_remapped) {
    const bake_blob *whole = bake_scene(
        "{'types': {" LINK_TYPE "}, 'objects': [{'name': 'Home', 'usage': 0},"
        " {'name': 'A', 'section': 5, 'components': {'Link': {'to': 'B'}}},"
        " {'name': 'B', 'section': 5, 'components': {'Link': {'all': ['Home', null, 'A']}}}]}");
    bake_blob head;
    ck_assert_int_eq(bake_blob_open_head(&head, whole->header, whole->header->head_size, NULL),
                     BAKE_BLOB_OK);
    bake_loader loader = {.blob = &head,
                          .section_0 = bake_blob_section(whole, 0),
                          .section = bake_blob_section(whole, 1),
                          .remap = id_from_key,
                          .storage = storage};
    Link links[2];
    const bake_table *table = bake_section_tables(loader.section);
    ck_assert_uint_eq(table->row_count, 2);
    ck_assert_int_eq(bake_copy_column(&loader, loader.section, table, &link_struct, links),
                     BAKE_COPY_OK);
    ck_assert(links[0].to == bake_key("B") && links[0].all.count == 0 && links[1].to == 77);
    const uint64_t all[] = {bake_key("Home"), 77, bake_key("A")};
    ck_assert_uint_eq(links[1].all.count, 3);
    ck_assert(memcmp(links[1].all.items, all, sizeof all) == 0);

    loader.remap = NULL;
    bake_copy_column(&loader, loader.section, table, &link_struct, links);
    ck_assert(links[0].to == bake_blob_find(whole, "B") && links[1].to == BAKE_NONE);
}
END_TEST

START_TEST(references_inside_a_prefab_go_to_the_instance) {
    const bake_blob *blob = bake_scene(
        "{'edition': 2, 'types': {" LINK_TYPE "}, 'prefabs': {'Shell': {},"
        " 'Tank': {'export': true, 'components': {'Link': {'all': ['#gun', '@Shell', '#hatch']}},"
        "  'children': [{'name': 'Gun', 'id': 'gun', 'usage': 1}, {'name': 'Hatch', 'id': 'hatch'}]}},"
        " 'objects': [{'name': 'Group', 'components': {'LinkedEntityGroup': {}}}]}");
    bake_loader loader = {.blob = blob, .remap = id_from_key, .storage = storage};
    bake_entity root = bake_blob_find(blob, "@Tank");
    bake_entity gun = bake_blob_find(blob, "@Tank/Gun");
    ck_assert_uint_eq(bake_prefab_of(&loader, gun).count, 0);
    ck_assert_uint_eq(bake_prefab_of(&loader, bake_blob_find(blob, "Group")).count, 0);
    loader.prefab = bake_prefab_of(&loader, root);
    const bake_entity entities[] = {root, gun, bake_blob_find(blob, "@Tank/Hatch")};
    ck_assert_uint_eq(loader.prefab.count, 3);
    ck_assert(memcmp(loader.prefab.entities, entities, sizeof entities) == 0);

    loader.instance = (const uint64_t[]){500, 300, 400};
    Link link;
    ck_assert_int_eq(bake_copy_component(&loader, root, &link_struct, &link), BAKE_COPY_OK);
    const uint64_t all[] = {300, bake_key("@Shell"), 400};
    ck_assert(link.all.count == 3 && memcmp(link.all.items, all, sizeof all) == 0);
    uint32_t parent[2] = {0, 9};
    bake_member value = {.name = "value", .kind = BAKE_KIND_ENTITY};
    bake_copy_component(&loader, gun, &(bake_struct){"Parent", 4, NULL, &value, 1}, parent);
    ck_assert(parent[0] == 500 && parent[1] == 9);
}
END_TEST

// The hash of an entity with these components, in a scene that starts with `others`.
static uint64_t hash_of(const char *components, const char *others) {
    const bake_blob *blob = bake_scene(
        format("{'types': {" LINK_TYPE ", 'Aa': {'usage': 0}, 'Ab': {'usage': 0},"
               "  'Note': {'fields': {'text': 'string', 'size': 'u8'}},"
               "  'Book': {'usage': 0, 'fields': {'a': 'Note[]', 'b': 'Note[]', 'c': 'f32[]'}}},"
               " 'objects': [%s {'name': 'A', 'usage': 0}, {'name': 'B', 'usage': 0},"
               "  {'name': 'It', 'components': {%s}}]}",
               others, components));
    return bake_content_hash(&(bake_loader){.blob = blob}, bake_blob_find(blob, "It"));
}

START_TEST(a_hash_follows_the_content_and_nothing_else) {
    static const char *const contents[] = {
        "'Aa': {}",
        "'Ab': {}",
        "'Aa': {}, 'Ab': {}",
        "'Link': {}",
        "'Link': {'to': 'A'}",
        "'Link': {'to': 'B'}",
        "'Link': {'all': [null]}",
        "'Link': {'all': ['A', 'B']}",
        "'Link': {'all': ['B', 'A']}",
        "'Book': {'a': [{'text': 'x'}]}",
        "'Book': {'b': [{'text': 'x'}]}",
        "'Book': {'a': [{'text': 'y'}]}",
        "'Book': {'a': [{'text': 'x', 'size': 1}]}",
        "'Book': {'c': [1, 2]}",
        "'Book': {'c': [1, 3]}",
    };
    // This shifts every entity, type index, string and list.
    const char *others = "{'components': {'Animated': {}, 'Link': {'all': ['B']},"
                         " 'Book': {'a': [{'text': 'first'}], 'c': [7]}}},";
    uint64_t hashes[COUNT_OF(contents)];
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        hashes[i] = hash_of(contents[i], "");
        ck_assert_msg(hash_of(contents[i], others) == hashes[i], "%s is unstable", contents[i]);
        for (size_t j = 0; j < i; j++) {
            ck_assert_msg(hashes[i] != hashes[j], "%s is as %s", contents[i], contents[j]);
        }
    }
}
END_TEST

START_TEST(a_game_can_copy_it_and_it_calls_no_allocator) {
    static const char *const compilers[] = {"cc -std=c11", "c++ -std=c++11 -x c++"};
    run_ok("mkdir bake && cp $PROJECT/include/bake/blob.h $PROJECT/include/bake/runtime.h bake &&"
           " cp -r $PROJECT/src/blob $PROJECT/src/runtime . &&"
           " %s -Wall -Wextra -Wpedantic -Werror -I. -O1 -fno-stack-protector -c runtime/*.c &&"
           " ld -r *.o -o all",
           compilers[_i]);
    const char *calls = "nm -u all | awk '{print $2}' | grep -vE '^(bake_(blob|section|table)_|"
                        "_GLOBAL_OFFSET|__gxx_personality|(memcpy|memset|strcmp|strlen)$)'";
    ck_assert_str_eq(run("%s", calls).out, "");
    assert_contains(run_ok("nm -u all").out, "bake_blob_find_type");
}
END_TEST

SUITE(runtime) {
    tcase_add_test(tests, a_copy_goes_by_name_and_outlives_the_blob);
    tcase_add_test(tests, without_storage_a_copy_borrows_what_it_can);
    tcase_add_test(tests, what_is_absent_writes_nothing);
    tcase_add_test(tests, a_value_is_converted_only_if_it_fits);
    tcase_add_test(tests, a_streamed_column_has_its_references_remapped);
    tcase_add_test(tests, references_inside_a_prefab_go_to_the_instance);
    tcase_add_test(tests, a_hash_follows_the_content_and_nothing_else);
    tcase_add_loop_test(tests, a_game_can_copy_it_and_it_calls_no_allocator, 0, 2);
}
