// Documents that cJSON builds, and the values that it would print wrongly by itself.
#include "json/tree.h"

#include "support/support.h"

static const char *printed(const cJSON *document, JsonStyle style) {
    Text text = {.heap = test_heap()};
    json_print(&text, document, style);
    return text_string(&text);
}

START_TEST(strings_are_raw_only_where_cjson_cannot_escape_them) {
    static const struct {
        const char *value, *json;
        bool is_raw;
    } cases[] = {
        {"a\"b\\\n\x1B", "\"a\\\"b\\\\\\n\\u001b\"", false},
        {"\xC2\xA0\xE2\x82\xAC", "\"\xC2\xA0\xE2\x82\xAC\"", false},
        {"\x7F", "\"\\u007f\"", true},
        {"\xC2\x9B", "\"\\u009b\"", true},
        {"a\xFF", "\"a\\ufffd\"", true},
        {"a\xC2", "\"a\\ufffd\"", true},
        {NULL, "null", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cJSON *document = json_document(test_heap());
        json_add_string(test_heap(), document, "s", cases[i].value);
        ck_assert_str_eq(printed(document, JSON_ONE_LINE), format("{\"s\":%s}\n", cases[i].json));
        ck_assert_int_eq(cJSON_IsRaw(document->child), cases[i].is_raw);
    }
}
END_TEST

START_TEST(numbers_keep_every_digit) {
    static const int64_t integers[] = {0,
                                       -1,
                                       UINT32_MAX,
                                       999999999999999,
                                       1000000000000000,
                                       -1000000000000001,
                                       9007199254740991,
                                       INT64_MIN,
                                       INT64_MAX};
    for (size_t i = 0; i < COUNT_OF(integers); i++) {
        cJSON *document = json_document(test_heap());
        json_add_integer(document, "n", integers[i]);
        json_add_fixed(test_heap(), document, "f", 0.00001234, 6);
        ck_assert_str_eq(printed(document, JSON_ONE_LINE),
                         format("{\"n\":%lld,\"f\":0.000012}\n", (long long)integers[i]));
    }
}
END_TEST

START_TEST(finished_items_have_a_line_each) {
    cJSON *document = json_document(test_heap());
    cJSON *list = json_add_array(document, "list");
    ck_assert_str_eq(printed(document, JSON_INDENTED), "{\n\t\"list\":\t[]\n}\n");
    for (int i = 0; i < 3; i++) {
        json_add_integer(json_add_object(list, NULL), "i", i);
        json_finish_line(test_heap(), list);
    }
    ck_assert_str_eq(printed(document, JSON_ONE_LINE),
                     "{\"list\":[\n {\"i\":0},\n {\"i\":1},\n {\"i\":2}\n]}\n");
}
END_TEST

SUITE(json_tree) {
    tcase_add_test(tests, strings_are_raw_only_where_cjson_cannot_escape_them);
    tcase_add_test(tests, numbers_keep_every_digit);
    tcase_add_test(tests, finished_items_have_a_line_each);
}
