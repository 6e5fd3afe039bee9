// The scanner, against cJSON on valid documents and against known faults on the rest.
#include "support/support.h"
#include "json/print.h"
#include "json/scan.h"
#include "json/span.h"

typedef struct Reading {
    const Value *value;
    Diags diags;
} Reading;

static Reading read_bytes(const char *text, size_t size) {
    static Interner *interner;
    interner = interner ? interner : strings_interner(strings_create(test_heap(), 1), 0);
    Sources sources = {.heap = test_heap()};
    Reading reading = {.diags.arena = test_arena()};
    reading.value = json_read(sources_add_text(&sources, "text", text, size), test_arena(),
                              interner, &reading.diags);
    return reading;
}

static const char *reprint(const char *text, size_t size) {
    Reading reading = read_bytes(text, size);
    ck_assert_msg(reading.value && !reading.diags.list.count, "%.2000s is refused", text);
    Text printed = {.heap = test_heap()};
    json_value(&printed, reading.value);
    return text_string(&printed);
}

#define PICK(random, choices) (choices)[random_below(random, COUNT_OF(choices))]

static void put_space(Text *text, uint64_t *random) {
    static const char *const spaces[] = {"", "", " ", "\r\n", "\t", "\n                    "};
    text_put(text, PICK(random, spaces));
}

static void put_string(Text *text, uint64_t *random, uint32_t serial) {
    static const char *const pieces[] = {"a",
                                         "sixteen letters.",
                                         "\\\"",
                                         "\\\\",
                                         "\\/",
                                         "\\b\\f\\n\\r\\t",
                                         "\\u00e9",
                                         "\\u001F",
                                         "\\uD83D\\ude00",
                                         "\xE8\xA1\x80",
                                         "\xF0\x9F\x98\x80",
                                         "/*",
                                         "//",
                                         "{[,:",
                                         "\x7F"};
    text_format(text, "\"%u ", serial);
    for (uint32_t count = random_below(random, 5); count > 0; count--) {
        text_put(text, PICK(random, pieces));
    }
    text_char(text, '"');
}

static void put_value(Text *text, uint64_t *random, int depth) {
    static const char *const words[] = {"true", "false", "null", "0", "-0.0", "1E+2", "5e-324"};
    uint32_t kind = depth == 0 ? 4 : random_below(random, depth < 5 ? 6 : 4);
    put_space(text, random);
    if (kind == 0) {
        text_put(text, PICK(random, words));
    } else if (kind == 1) {
        text_format(text, "%d", (int32_t)random_next(random));
    } else if (kind == 2) {
        text_format(text, "%.*g", 1 + (int)random_below(random, 20),
                    random_between(random, -1e4, 1e4));
    } else if (kind == 3) {
        put_string(text, random, 0);
    } else {
        text_char(text, kind == 4 ? '{' : '[');
        for (uint32_t i = 0, count = random_below(random, depth ? 5 : 24); i < count; i++) {
            text_put(text, i ? "," : "");
            put_space(text, random);
            if (kind == 4) {
                put_string(text, random, i);
                put_space(text, random);
                text_char(text, ':');
            }
            put_value(text, random, depth + 1);
        }
        text_char(text, kind == 4 ? '}' : ']');
    }
    put_space(text, random);
}

static bool same(const Value *value, const cJSON *json) {
    if (!json || (value->key && strcmp(value->key->text, json->string) != 0)) {
        return false;
    }
    switch (value->kind) {
    case VALUE_NULL:
        return cJSON_IsNull(json);
    case VALUE_BOOL:
        return value->boolean ? cJSON_IsTrue(json) : cJSON_IsFalse(json);
    case VALUE_STRING:
        return cJSON_IsString(json) && strcmp(value->string->text, json->valuestring) == 0;
    case VALUE_INTEGER:
    case VALUE_REAL:
        return cJSON_IsNumber(json) && value_double(value) == json->valuedouble;
    default:
        break;
    }
    bool equal = value->kind == VALUE_ARRAY ? cJSON_IsArray(json) : cJSON_IsObject(json);
    const cJSON *item = json->child;
    for (uint32_t i = 0; equal && i < value->count; i++) {
        equal = same(&value->items[i], item);
        item = item ? item->next : NULL;
    }
    return equal && !item;
}

START_TEST(agrees_with_cjson_both_ways) {
    for (uint64_t seed = 1; seed <= 300; seed++) {
        uint64_t random = seed;
        Text text = {.heap = test_heap()};
        put_value(&text, &random, 0);
        const char *document = text_string(&text);
        const char *printed = reprint(document, text.length);
        const Value *value = read_bytes(document, text.length).value;
        ck_assert_msg(same(value, parse_json(document)), "seed %d is read wrongly", (int)seed);
        ck_assert_msg(same(value, parse_json(printed)), "seed %d is printed wrongly", (int)seed);
    }
}
END_TEST

#define BYTES(literal) literal, sizeof(literal) - 1

START_TEST(reads_files_as_people_save_them) {
    ck_assert_str_eq(reprint(BYTES("\xEF\xBB\xBF// a\r{/* b */\"a\"/**/:[1,2,],}// c")),
                     "{\"a\": [1, 2]}");
    ck_assert_str_eq(reprint(BYTES("\xFF\xFE\"\0\xE9\0\x3D\xD8\x00\xDE\"\0")),
                     "\"\xC3\xA9\xF0\x9F\x98\x80\"");
    ck_assert_str_eq(reprint(BYTES("\xFE\xFF\0[\0"
                                   "7\0]")),
                     "[7]");
    ck_assert_str_eq(
        reprint(BYTES("[18446744073709551615,-9223372036854775808,9007199254740993.0,1.2e1]")),
        "[18446744073709551615, -9223372036854775808, 9007199254740993, 12]");
}
END_TEST

static const struct {
    const char *text;
    size_t size;
    Code code;
    uint32_t offset;
} faults[] = {
    {BYTES(" \n"), CODE_EMPTY_FILE, 0},
    {BYTES("[1 2]"), CODE_SYNTAX, 3},
    {BYTES("[,]"), CODE_SYNTAX, 1},
    {BYTES("[1,,]"), CODE_SYNTAX, 3},
    {BYTES("{a:1}"), CODE_SYNTAX, 1},
    {BYTES("{\"a\" 1}"), CODE_SYNTAX, 5},
    {BYTES("[1}"), CODE_SYNTAX, 2},
    {BYTES("{} x"), CODE_SYNTAX, 3},
    {BYTES("[01]"), CODE_SYNTAX, 1},
    {BYTES("[1.]"), CODE_SYNTAX, 1},
    {BYTES("[1e]"), CODE_SYNTAX, 1},
    {BYTES("[tru]"), CODE_SYNTAX, 1},
    {BYTES("[/* 1]"), CODE_SYNTAX, 1},
    {BYTES("[\"a\nb\"]"), CODE_SYNTAX, 1},
    {BYTES("[\"a\\q\"]"), CODE_SYNTAX, 3},
    {BYTES("[-Infinity]"), CODE_NOT_FINITE, 1},
    {BYTES("[1e999]"), CODE_NOT_FINITE, 1},
    {BYTES("[\"a\\u0000\"]"), CODE_NUL_IN_TEXT, 3},
    {BYTES("[1,2]\0 "), CODE_NUL_IN_TEXT, 5},
    {BYTES("[\"a\\ud800\"]"), CODE_BAD_ENCODING, 3},
    {BYTES("[\"a\xE9\"]"), CODE_BAD_ENCODING, 3},
    {BYTES("[\0"
           "1\0]\0"),
     CODE_BAD_ENCODING, NONE},
    {BYTES("{\"a\":1,\"\\u0061\":2}"), CODE_DUPLICATE_KEY, 7},
    {BYTES("[\n<<<<<<< ours\n1]"), CODE_MERGE_CONFLICT, 2},
    {BYTES("version https://git-lfs.github.com/spec/v1\n"), CODE_LFS_POINTER, 0},
};

START_TEST(reports_a_fault_once_at_its_byte) {
    Diags diags = read_bytes(faults[_i].text, faults[_i].size).diags;
    ck_assert_uint_eq(diags.list.count, 1);
    ck_assert_str_eq(diag_code_name(diags.list.items), code_info(faults[_i].code)->name);
    ck_assert_uint_eq(diags.list.items[0].place.offset, faults[_i].offset);
    ck_assert_ptr_nonnull(diags.list.items[0].hint);
}
END_TEST

START_TEST(refuses_a_document_cut_anywhere) {
    static const char whole[] =
        "{\"a\\u00e9\\ud83d\\ude00\xE8\xA1\x80\": [-1.5e+3, true, null, /* c */ {}], // d\n\"b\": 0}";
    ck_assert_ptr_nonnull(read_bytes(BYTES(whole)).value);
    for (size_t size = 0; size < strlen(whole); size++) {
        Reading reading = read_bytes(whole, size);
        ck_assert_msg(!reading.value && reading.diags.list.count == 1 &&
                          reading.diags.list.items[0].place.offset <= size,
                      "cut at %zu", size);
    }
}
END_TEST

START_TEST(limits_nesting) {
    char text[2 * MAX_JSON_DEPTH + 2];
    memset(text, '[', MAX_JSON_DEPTH + 1);
    memset(text + MAX_JSON_DEPTH + 1, ']', MAX_JSON_DEPTH + 1);
    ck_assert_ptr_nonnull(read_bytes(text + 1, sizeof text - 2).value);
    ck_assert_int_eq(read_bytes(text, sizeof text).diags.list.items[0].code, CODE_LIMIT);
}
END_TEST

START_TEST(kernels_match_their_portable_versions) {
    static const char *const fillers[] = {" \t\r\n", "text ~\x7F",
                                          "{{}}abcdefghijklmnopqrstuvwxyz"};
    uint64_t random = 1;
    for (int round = 0; round < 30000; round++) {
        char text[256 + FILE_PADDING] = {0};
        const char *filler = fillers[round % 3];
        uint32_t length = 1 + random_below(&random, 255);
        for (uint32_t i = 0; i < length; i++) {
            text[i] = filler[random_below(&random, (uint32_t)strlen(filler))];
        }
        text[random_below(&random, length)] = (char)random_next(&random);
        char *at = text + random_below(&random, length);
        bool agree = span_space(at) == span_space_portable(at) &&
                     span_plain_text(at) == span_plain_text_portable(at);
        size_t most = random_below(&random, 300);
        *at = '{';
        if (!agree || span_braces(at, most) != span_braces_portable(at, most)) {
            ck_abort_msg("they differ in round %d", round);
        }
    }
}
END_TEST

SUITE(scanner) {
    tcase_add_test(tests, agrees_with_cjson_both_ways);
    tcase_add_test(tests, reads_files_as_people_save_them);
    tcase_add_loop_test(tests, reports_a_fault_once_at_its_byte, 0, COUNT_OF(faults));
    tcase_add_test(tests, refuses_a_document_cut_anywhere);
    tcase_add_test(tests, limits_nesting);
    tcase_add_test(tests, kernels_match_their_portable_versions);
}
