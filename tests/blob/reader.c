// bake/blob.h as a game uses it, and bake-blob(5) as another language would.
#include "blob/format.h"
#include "runtime/transform.h"
#include "support/support.h"

#define AWKWARD_PATH "\\@a\\/b\\#\xC3\xBC"

typedef struct File {
    char *data;
    size_t size;
} File;

// Of exactly that size, so that a sanitizer sees any read beyond it.
static char *copy_of(const void *data, size_t size) {
    return memcpy(heap_alloc(test_heap(), size), data, size);
}

static File bake_sample(const char *options) {
    File file;
    run_ok("bake $PROJECT/testdata/every-kind.json -o sample.bin %s", options);
    const char *data = read_file("sample.bin", &file.size);
    file.data = copy_of(data, file.size);
    return file;
}

static bake_blob open_file(File file) {
    bake_blob blob;
    ck_assert_int_eq(bake_blob_open(&blob, file.data, file.size, NULL), BAKE_BLOB_OK);
    return blob;
}

static const bake_section *home_of(const bake_blob *blob, bake_entity entity) {
    return bake_blob_section(blob, bake_blob_section_of(blob, entity));
}

static const void *component(const bake_blob *blob, bake_entity entity, const char *type) {
    return bake_section_component(home_of(blob, entity), entity, bake_blob_find_type(blob, type));
}

static const bake_blob_field *field_of(const bake_blob *blob, const char *type_name,
                                       const char *name) {
    const bake_blob_type *type = bake_blob_type_at(blob, bake_blob_find_type(blob, type_name));
    const bake_blob_field *field = bake_blob_fields(blob, type);
    for (uint32_t i = 1; strcmp(bake_blob_text(blob, field->name), name) != 0; i++, field++) {
        ck_assert_uint_lt(i, type->field_count);
    }
    return field;
}

static const void *value_of(const bake_blob *blob, const void *record, const char *type,
                            const char *name) {
    return (const char *)record + field_of(blob, type, name)->offset;
}

START_TEST(the_manual_is_enough_to_read_it) {
    static const char *const options[] = {"", "--strip-names"};
    bake_sample(options[_i]);
    Result result = run_ok(
        "bake inspect sample.bin --format json > dump.json && $PYTHON $PROJECT/tests/blob/reader.py "
        "sample.bin dump.json 'Ship=#ship' 'Ship/Turret=#fore' 'Ship/Turret/Gun=#fore/#gun' "
        "'Ship/Turret#2/Gun=Ship/Turret#2/#gun' '@Turret/Gun=@Turret/#gun'");
    ck_assert_str_eq(result.out, "15 entities\n");
}
END_TEST

START_TEST(the_manual_is_enough_to_read_assets_and_cells) {
    run_ok(
        "cp -R $PROJECT/testdata/samples/project/. . && bake level.json && "
        "bake inspect level.bin --format json > dump.json && $PYTHON $PROJECT/tests/blob/reader.py "
        "level.bin dump.json 'Chest=#gold' 'Chest/Lid=#gold/Lid'");
}
END_TEST

START_TEST(describes_types_and_holds_their_values) {
    bake_blob blob = open_file(bake_sample(""));
    ck_assert_uint_eq(bake_blob_find_type(&blob, "Light"), BAKE_NONE);
    ck_assert_ptr_null(bake_blob_type_at(&blob, blob.type_count));
    ck_assert_uint_eq(bake_blob_type_at(&blob, bake_blob_find_type(&blob, "Parent"))->flags,
                      BAKE_TYPE_BUILT_IN);
    const bake_blob_field *mood = field_of(&blob, "Wave", "mood");
    ck_assert_str_eq(bake_blob_enum_name(&blob, mood, 1), "angry");
    ck_assert_ptr_null(bake_blob_enum_name(&blob, mood, 2));
    ck_assert_uint_eq(bake_blob_element_size(&blob, field_of(&blob, "Sample", "waves")), 24);

    const bake_section *section = bake_blob_section(&blob, 0);
    const void *sample = component(&blob, bake_blob_find(&blob, AWKWARD_PATH), "Sample");
    size_t count = 0;
    ck_assert(*(const int64_t *)value_of(&blob, sample, "Sample", "i64") == INT64_MIN);
    const bake_string *text = value_of(&blob, sample, "Sample", "text");
    ck_assert_str_eq(bake_section_string(section, *text, &count), "two\nlines, \"quoted\"");
    ck_assert_uint_eq(count, 19);
    const bake_list *list = value_of(&blob, sample, "Sample", "waves");
    const char *waves = bake_section_list(section, *list, &count);
    ck_assert_uint_eq(count, 2);
    list = value_of(&blob, waves, "Wave", "targets");
    const bake_entity *targets = bake_section_list(section, *list, &count);
    ck_assert_uint_eq(targets[0], bake_blob_find(&blob, "Ship/Mast"));
    ck_assert_uint_eq(targets[1], BAKE_NONE);
    list = value_of(&blob, waves + 24, "Wave", "targets");
    bake_section_list(section, *list, &count);
    ck_assert_uint_eq(count, 0);
    text = value_of(&blob, waves + 24, "Wave", "name");
    ck_assert_str_eq(bake_section_string(section, *text, NULL), "");
}
END_TEST

START_TEST(tables_and_entities_agree) {
    File file = bake_sample("");
    bake_blob blob = open_file(file);
    uint32_t places_seen = 0;
    for (uint32_t index = 0; index < blob.section_count; index++) {
        const bake_section *section = bake_blob_section(&blob, index);
        for (uint32_t i = 0; i < section->tables.count; i++) {
            const bake_table *table = &bake_section_tables(section)[i];
            for (uint32_t row = 0; row < table->row_count; row++) {
                bake_entity entity = bake_table_entities(section, table)[row];
                const bake_column *column = bake_table_columns(section, table);
                const char *data = bake_table_column(section, table, column->type);
                ck_assert_int_eq((data - file.data) % 64, 0);
                ck_assert_ptr_eq(bake_section_component(section, entity, column->type),
                                 data + (size_t)row * column->stride);
                ck_assert_uint_eq(bake_blob_section_of(&blob, entity), index);
                places_seen |= 1U << bake_section_authored_order(section, entity);
            }
        }
    }
    ck_assert_uint_eq(places_seen, (1U << 15) - 1);
    ck_assert_ptr_nonnull(component(&blob, bake_blob_find(&blob, "Island/Rock#2"), "Static"));
    ck_assert_ptr_null(component(&blob, bake_blob_find(&blob, "Island/Rock"), "Static"));
    ck_assert_ptr_null(component(&blob, 0, "NoSuchType"));
    ck_assert_ptr_null(bake_section_entity(bake_blob_section(&blob, 1), 0));
    ck_assert_uint_eq(bake_blob_section_of(&blob, 15), BAKE_NONE);
    ck_assert_ptr_null(bake_blob_section(&blob, 3));
}
END_TEST

START_TEST(finds_entities_with_and_without_names) {
    static const char *const names[][2] = {{"Island/Rock#2", "Island/Rock#2"},
                                           {"#ship", "Ship"},
                                           {"#fore/#gun", "Ship/Turret/Gun"},
                                           {"Ship/Turret#2/#gun", "Ship/Turret#2/Gun"},
                                           {"Ship/Cargo/+BoxCollider", "Ship/Cargo/+BoxCollider"},
                                           {"@Turret", "@Turret"},
                                           {AWKWARD_PATH, AWKWARD_PATH}};
    bake_blob named = open_file(bake_sample(""));
    bake_blob bare = open_file(bake_sample("--strip-names"));
    char path[64];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bake_entity entity = bake_blob_find_key(&bare, bake_key(names[i][0]));
        ck_assert_uint_eq(bake_blob_find(&named, names[i][0]), entity);
        ck_assert_uint_eq(bake_blob_find(&named, names[i][1]), entity);
        ck_assert_uint_eq(bake_blob_path(&named, entity, path, sizeof path), strlen(names[i][1]));
        ck_assert_str_eq(path, names[i][1]);
        ck_assert_uint_eq(bake_blob_path(&bare, entity, path, sizeof path), 0);
        ck_assert_str_eq(path, "");
    }
    static const char *const absent[] = {"",     "Island",        "Ship/", "Mast",
                                         "#gun", "Island/Rock#3", "\\"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        ck_assert_uint_eq(bake_blob_find(&named, absent[i]), BAKE_NONE);
    }
    ck_assert_uint_eq(bake_blob_find(&bare, "Ship"), BAKE_NONE);
    ck_assert_ptr_null(memmem(bare.header, bare.header->file_size, "Island", 6));
}
END_TEST

START_TEST(cuts_a_path_as_snprintf_does) {
    static const char whole[] = "Ship/Turret#2/Gun";
    bake_blob blob = open_file(bake_sample(""));
    bake_entity entity = bake_blob_find(&blob, whole);
    ck_assert_uint_eq(bake_blob_path(&blob, entity, NULL, 0), strlen(whole));
    for (size_t size = 1; size <= sizeof whole + 1; size++) {
        char *buffer = heap_alloc(test_heap(), size);
        ck_assert_uint_eq(bake_blob_path(&blob, entity, buffer, size), strlen(whole));
        ck_assert_str_eq(buffer, format("%.*s", (int)size - 1, whole));
    }
}
END_TEST

START_TEST(streams_a_section_alone) {
    File file = bake_sample("");
    size_t head_size = open_file(file).header->head_size;
    char *head = copy_of(file.data, head_size);
    bake_blob blob;
    ck_assert_int_eq(bake_blob_open_head(&blob, head, head_size - 1, NULL), BAKE_BLOB_TRUNCATED);
    ck_assert_int_eq(bake_blob_open_head(&blob, head, head_size, NULL), BAKE_BLOB_OK);
    ck_assert_ptr_null(bake_blob_section(&blob, 0));
    ck_assert_uint_eq(bake_blob_find(&blob, "#ship"), BAKE_NONE);
    ck_assert_uint_eq(bake_blob_find_section(&blob, 3), BAKE_NONE);
    uint32_t index = bake_blob_find_section(&blob, 7);
    const bake_part *part = bake_blob_section_part(&blob, index);
    char *data = copy_of(file.data + part->offset, part->size);
    const bake_section *section = NULL;
    ck_assert_int_eq(bake_section_open(&section, &blob, index, data, part->size, NULL),
                     BAKE_BLOB_OK);
    bake_entity rock = bake_section_find_key(section, bake_key("Island/Rock"));
    const void *renderer =
        bake_section_component(section, rock, bake_blob_find_type(&blob, "MeshRenderer"));
    const bake_string *mesh = value_of(&blob, renderer, "MeshRenderer", "mesh");
    ck_assert_str_eq(bake_section_string(section, *mesh, NULL), "rock");
    ck_assert_uint_eq(section->strings.count, 12); // both rocks share it
    ck_assert_mem_eq(section->bounds_min, ((float[]){99, 0, 0}), sizeof section->bounds_min);
    ck_assert_mem_eq(section->bounds_max, ((float[]){101, 5, 3}), sizeof section->bounds_max);

    ck_assert_int_eq(bake_section_open(&section, &blob, index, data, part->size - 1, NULL),
                     BAKE_BLOB_TRUNCATED);
    ck_assert_int_eq(bake_section_open(&section, &blob, 3, data, part->size, NULL),
                     BAKE_BLOB_NOT_A_BLOB);
    data[part->size - 1] ^= 1;
    ck_assert_int_eq(bake_section_open(&section, &blob, index, data, part->size, NULL),
                     BAKE_BLOB_DAMAGED);
    ck_assert_ptr_null(section);
}
END_TEST

START_TEST(one_pass_over_the_movers_gives_the_baked_matrices) {
    bake_blob blob = open_file(bake_sample(""));
    bake_matrix *worlds = NEW_ARRAY(test_arena(), bake_matrix, blob.header->entity_count);
    unsigned moved = 0;
    for (uint32_t index = 0; index < blob.section_count; index++) {
        const bake_section *section = bake_blob_section(&blob, index);
        for (uint32_t i = 0; i < section->movers.count; i++, moved++) {
            bake_mover mover = bake_section_movers(section)[i];
            const bake_matrix *baked = component(&blob, mover.entity, "LocalToWorld");
            worlds[mover.entity] =
                transform_to_world(mover.parent == BAKE_NONE ? NULL : &worlds[mover.parent],
                                   component(&blob, mover.entity, "LocalTransform"),
                                   component(&blob, mover.entity, "PostTransformMatrix"));
            for (size_t j = 0; j < 16; j++) {
                ck_assert_float_eq_tol(worlds[mover.entity].value[j], baked->value[j], 1e-5F);
            }
        }
    }
    ck_assert_uint_eq(moved, 12);
}
END_TEST

START_TEST(notices_any_changed_or_missing_byte) {
    File file = bake_sample("");
    bake_blob blob;
    size_t accepted = 0;
    for (size_t at = 0; at < file.size; at++) {
        accepted += bake_blob_open(&blob, file.data, at, NULL) == BAKE_BLOB_OK;
        file.data[at] ^= 0x10;
        accepted += bake_blob_open(&blob, file.data, file.size, NULL) == BAKE_BLOB_OK;
        file.data[at] ^= 0x10;
    }
    ck_assert_uint_eq(accepted, 0);
    char *shifted = heap_zeroed(test_heap(), file.size + 4, 1);
    memcpy(shifted + 4, file.data, file.size);
    ck_assert_int_eq(bake_blob_open(&blob, shifted + 4, file.size, NULL), BAKE_BLOB_MISALIGNED);
    memcpy(shifted, file.data, file.size);
    ck_assert_int_eq(bake_blob_open(&blob, shifted, file.size + 1, NULL), BAKE_BLOB_DAMAGED);
}
END_TEST

// Makes the checksums fit whatever has been changed.
static void seal(File file) {
    const bake_blob_header *header = (void *)file.data;
    bake_part *parts = (void *)(file.data + sizeof *header);
    for (uint32_t i = 0; i < header->part_count; i++) {
        parts[i].checksum = blob_checksum(file.data + parts[i].offset, parts[i].size);
    }
    uint64_t covered = blob_directory_size(header->part_count) - sizeof(uint64_t);
    *(uint64_t *)(void *)(file.data + covered) = blob_checksum(file.data, covered);
}

static void assert_refused_at(File file, const void *where, uint32_t bad, const char *message) {
    size_t offset = (size_t)((const char *)where - file.data);
    File changed = {copy_of(file.data, file.size), file.size};
    memcpy(changed.data + offset, &bad, sizeof bad);
    seal(changed);
    bake_blob blob;
    bake_blob_error error;
    ck_assert_int_eq(bake_blob_open(&blob, changed.data, file.size, &error), BAKE_BLOB_DAMAGED);
    assert_contains(error.message, message);
    ck_assert_msg(offset - error.offset < 24, "\"%s\" is placed at %zu, not %zu", message,
                  (size_t)error.offset, offset);
}

START_TEST(says_what_is_wrong_behind_good_checksums) {
    File file = bake_sample("");
    bake_blob blob = open_file(file);
    const bake_section *section = bake_blob_section(&blob, 0);
    const void *sample = component(&blob, bake_blob_find(&blob, AWKWARD_PATH), "Sample");
    assert_refused_at(file, value_of(&blob, sample, "Sample", "other"),
                      bake_blob_find(&blob, "Island/Rock"), "an entity reference");
    assert_refused_at(file, value_of(&blob, sample, "Sample", "text"), 1U << 30, "a string");
    assert_refused_at(file, value_of(&blob, sample, "Sample", "bytes"), 8, "a list");
    assert_refused_at(file, value_of(&blob, sample, "Sample", "flag"), 2, "a bool");
    assert_refused_at(file, &section->tables.offset, 65, "multiple of 64");
    assert_refused_at(file, &section->columns.count, 1U << 30, "outside its part");
    assert_refused_at(file, &bake_section_entity(section, 0)->row, 99, "row disagree");
    assert_refused_at(file, &bake_section_movers(section)[1].parent_mover, 1, "follow its Parent");
    assert_refused_at(file, &field_of(&blob, "Sample", "first")->record,
                      bake_blob_find_type(&blob, "Sample"), "no known kind");
}
END_TEST

START_TEST(skips_only_the_unknown_parts_that_say_it_may) {
    File file = bake_sample("");
    bake_blob_header *header = (void *)file.data;
    bake_part *last = (bake_part *)(void *)(header + 1) + header->part_count - 1;
    bake_blob blob;
    last->kind[0] = 'X';
    seal(file);
    blob = open_file(file);
    ck_assert_uint_eq(bake_blob_path(&blob, 0, NULL, 0), 0);
    last->flags = 0;
    seal(file);
    ck_assert_int_eq(bake_blob_open(&blob, file.data, file.size, NULL), BAKE_BLOB_TOO_NEW);
    last->flags = PART_SKIPPABLE;
    header->version++;
    seal(file);
    ck_assert_int_eq(bake_blob_open(&blob, file.data, file.size, NULL), BAKE_BLOB_TOO_NEW);
}
END_TEST

START_TEST(finds_a_part_by_its_kind) {
    File file = bake_sample("");
    bake_blob_header *header = (void *)file.data;
    bake_part *last = (bake_part *)(void *)(header + 1) + header->part_count - 1;
    memcpy(last->kind, "NAVM", sizeof last->kind);
    seal(file);
    bake_blob blob = open_file(file);
    const void *data = NULL;
    ck_assert_ptr_eq(bake_blob_find_part(&blob, "NAVM", 0, &data), last);
    ck_assert_ptr_eq(data, file.data + last->offset);
    for (uint32_t index = 0; index <= blob.section_count; index++) {
        ck_assert_ptr_eq(bake_blob_find_part(&blob, "SECT", index, &data),
                         bake_blob_section_part(&blob, index));
        ck_assert_ptr_eq(data, bake_blob_section(&blob, index));
    }
    static const char *const absent[] = {"NAME", "navm", "NAV", "NAVMESH", ""};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        const char *kind = copy_of(absent[i], strlen(absent[i]) + 1);
        ck_assert_ptr_null(bake_blob_find_part(&blob, kind, 0, NULL));
    }

    // The head alone says where the part lies, and does not hold its bytes.
    char *head = copy_of(file.data, header->head_size);
    ck_assert_int_eq(bake_blob_open_head(&blob, head, header->head_size, NULL), BAKE_BLOB_OK);
    data = head;
    ck_assert_mem_eq(bake_blob_find_part(&blob, "NAVM", 0, &data), last, sizeof *last);
    ck_assert_ptr_null(data);
}
END_TEST

START_TEST(a_game_can_copy_the_reader_and_compile_it_alone) {
    static const char *const compilers[] = {"cc -std=c11", "c++ -std=c++11 -x c++"};
    bake_sample("");
    write_file(
        "game.c",
        "#include <stdio.h>\n#include \"bake/blob.h\"\n"
        "static uint64_t data[9999];\n"
        "int main(void) {\n"
        "    bake_blob blob;\n"
        "    if (bake_blob_open(&blob, data, fread(data, 1, sizeof data, stdin), NULL)) return 1;\n"
        "    return printf(\"%u\", bake_blob_find_part(&blob, \"SECT\", 2, NULL)->section_id) < 0;\n"
        "}\n");
    run_ok("mkdir bake && cp $PROJECT/include/bake/blob.h bake && cp $PROJECT/src/blob/* . &&"
           " %s -Wall -Wextra -Wpedantic -Werror -fvisibility=hidden -rdynamic -I. *.c -o game",
           compilers[_i]);
    ck_assert_str_eq(run_ok("./game <sample.bin").out, "7");
    assert_lacks(run_ok("nm -D game").out, "bake_");
}
END_TEST

SUITE(blob_reader) {
    tcase_add_loop_test(tests, the_manual_is_enough_to_read_it, 0, 2);
    tcase_add_test(tests, the_manual_is_enough_to_read_assets_and_cells);
    tcase_add_test(tests, describes_types_and_holds_their_values);
    tcase_add_test(tests, tables_and_entities_agree);
    tcase_add_test(tests, finds_entities_with_and_without_names);
    tcase_add_test(tests, cuts_a_path_as_snprintf_does);
    tcase_add_test(tests, streams_a_section_alone);
    tcase_add_test(tests, one_pass_over_the_movers_gives_the_baked_matrices);
    tcase_add_test(tests, notices_any_changed_or_missing_byte);
    tcase_add_test(tests, says_what_is_wrong_behind_good_checksums);
    tcase_add_test(tests, skips_only_the_unknown_parts_that_say_it_may);
    tcase_add_test(tests, finds_a_part_by_its_kind);
    tcase_add_loop_test(tests, a_game_can_copy_the_reader_and_compile_it_alone, 0, 2);
}
