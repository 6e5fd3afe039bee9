// UTF-8, text for terminals, paths of objects, and files.
#include <errno.h>

#include "base/tree.h"
#include "base/utf8.h"
#include "input/disk.h"
#include "output/output.h"
#include "support/support.h"

START_TEST(utf8_round_trips_and_refuses_other_spellings) {
    uint32_t read = 0;
    for (uint32_t point = 0; point <= 0x10FFFF; point++) {
        char bytes[4];
        size_t size = point >= 0xD800 && point < 0xE000 ? 0 : utf8_encode(point, bytes);
        if (size && (utf8_decode(bytes, size, &read) != size || read != point ||
                     (size > 1 && utf8_decode(bytes, size - 1, &read)))) {
            ck_abort_msg("U+%04X", point);
        }
    }
    static const char *const invalid[] = {
        "\x80",         "\xC0\xAF",         "\xE0\x9F\xBF", "\xF0\x8F\xBF\xBF",
        "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xC3(",        "\xFF"};
    for (size_t i = 0; i < COUNT_OF(invalid); i++) {
        ck_assert_uint_eq(utf8_decode(invalid[i], strlen(invalid[i]), &read), 0);
    }
}
END_TEST

START_TEST(printable_text_cannot_steer_a_terminal) {
    static const char raw[] = "\x1B[2J\n\xC2\x9B\xE2\x80\xA8\xFF\xC3\xA9";
    Text text = {.heap = test_heap()};
    text_printable(&text, raw, sizeof raw);
    ck_assert_str_eq(text_string(&text), "\\x1b[2J\\n\\u009b\\u2028\\xff\xC3\xA9\\x00");
}
END_TEST

START_TEST(a_path_step_reads_back_as_its_label) {
    static const char letters[] = "a2/#\\@+. ";
    static const LabelMark marks[] = {MARK_NONE, MARK_PREFAB, MARK_ADDITIONAL};
    Interner *interner = strings_interner(strings_create(test_heap(), 1), 0);
    Text path = {.heap = test_heap()};
    Text scratch = {.heap = test_heap()};
    uint64_t random = 1;
    for (int round = 0; round < 5000; round++) {
        char name[4];
        for (size_t i = 0; i < sizeof name; i++) {
            name[i] = letters[random_below(&random, sizeof letters - 1)];
        }
        Label label = {intern(interner, name, 1 + random_below(&random, sizeof name)),
                       1 + random_below(&random, 12), marks[round % 3]};
        path.length = 0;
        path_add_label(&path, label);
        text_put(&path, "/next");
        const char *rest = text_string(&path);
        PathStep step;
        ck_assert_msg(path_next(&rest, interner, &scratch, &step) && step.kind == STEP_LABEL &&
                          step.label.name == label.name && step.label.ordinal == label.ordinal &&
                          step.label.mark == label.mark && strcmp(rest, "next") == 0,
                      "%s", path.data);
    }
}
END_TEST

START_TEST(only_a_plain_positive_number_is_an_ordinal) {
    static const char *const names[] = {"A#",   "A#0",  "A#+2",         "A#-2",
                                        "A# 2", "A#2x", "A#4294967295", "A#18446744073709551618"};
    Interner *interner = strings_interner(strings_create(test_heap(), 1), 0);
    Text scratch = {.heap = test_heap()};
    PathStep step;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *rest = names[i];
        ck_assert(path_next(&rest, interner, &scratch, &step));
        ck_assert_str_eq(step.label.name->text, names[i]);
        ck_assert_uint_eq(step.label.ordinal, 1);
    }
    const char *largest = "A#4294967294";
    ck_assert(path_next(&largest, interner, &scratch, &step));
    ck_assert_uint_eq(step.label.ordinal, 4294967294U);
}
END_TEST

START_TEST(numbers_and_finds_siblings_in_families_of_any_size) {
    Interner *interner = strings_interner(strings_create(test_heap(), 1), 0);
    const Str *names[] = {intern_text(interner, "Rock"), intern_text(interner, "Tree")};
    Label labels[40];
    uint32_t ends[COUNT_OF(labels)];
    for (uint32_t count = 1; count <= COUNT_OF(labels); count++) {
        for (uint32_t i = 0; i < count; i++) {
            labels[i] = (Label){.name = names[i % 2]};
            ends[i] = i + 1;
        }
        labels_number(labels, count, &(Map){.heap = test_heap()});
        uint32_t parents[COUNT_OF(labels)];
        memset(parents, 0xFF, sizeof parents);
        Tree tree = {count, parents, ends, labels};
        ChildFinder finder = {.index.heap = test_heap()};
        for (uint32_t i = 0; i <= count; i++) {
            Label wanted = {names[i % 2], i / 2 + 1, MARK_NONE};
            ck_assert_uint_eq(tree_find_child(&tree, &finder, NONE, wanted), i < count ? i : NONE);
        }
    }
}
END_TEST

START_TEST(makes_file_names) {
    ck_assert_str_eq(file_beside(test_arena(), "a/b.json", "../c"), "a/../c");
    ck_assert_str_eq(file_beside(test_arena(), "a/b.json", "/c"), "/c");
    ck_assert_str_eq(file_beside(test_arena(), "b.json", "-"), "./-");
    ck_assert_str_eq(file_with_extension(test_arena(), "v1.2/a.b.json", ".bin"), "v1.2/a.b.bin");
    ck_assert_str_eq(file_with_extension(test_arena(), "v1.2/.a", ".bin"), "v1.2/.a.bin");
    ck_assert(file_has_extension("A.GLB", ".glb") && !file_has_extension("glb", ".glb"));
}
END_TEST

// The sizes lie around those at which reading and writing change method.
START_TEST(files_come_back_whole_and_padded) {
    static const size_t sizes[] = {0, 4095, 1 << 20, (4 << 20) + 1, (9 << 20) + 12345};
    static const char zeros[FILE_PADDING];
    size_t size = sizes[_i];
    uint64_t random = 1;
    uint64_t *words = HEAP_NEW(test_heap(), uint64_t, size / 8 + 1);
    for (size_t i = 0; i <= size / 8; i++) {
        words[i] = random_next(&random);
    }
    Outputs *outputs = outputs_create(test_heap());
    Sink sink = outputs_open(outputs, scratch_path("data"));
    for (size_t at = 0, piece = 1; at < size; at += piece, piece *= 7) {
        ck_assert(sink.write(sink.context, (char *)words + at, MIN(piece, size - at)));
    }
    ck_assert(!file_exists("data"));
    ck_assert(outputs_commit(outputs));
    FileData file;
    ck_assert_int_eq(disk_read(test_heap(), scratch_path("data"), (ReadOptions){0}, &file), 0);
    ck_assert(file.size == size && memcmp(file.data, words, size) == 0);
    ck_assert_mem_eq(file.data + size, zeros, sizeof zeros);
    ck_assert_int_eq(
        disk_read(test_heap(), scratch_path("data"), (ReadOptions){.max_size = 4095}, &file),
        size > 4095 ? EFBIG : 0);
}
END_TEST

SUITE(base_text) {
    tcase_add_test(tests, utf8_round_trips_and_refuses_other_spellings);
    tcase_add_test(tests, printable_text_cannot_steer_a_terminal);
    tcase_add_test(tests, a_path_step_reads_back_as_its_label);
    tcase_add_test(tests, only_a_plain_positive_number_is_an_ordinal);
    tcase_add_test(tests, numbers_and_finds_siblings_in_families_of_any_size);
    tcase_add_test(tests, makes_file_names);
    tcase_add_loop_test(tests, files_come_back_whole_and_padded, 0, 5);
}
