// Whatever the scanner for Unity's usual YAML accepts, it must read exactly as libyaml does.
#include "support/support.h"
#include "unity/same_yaml.h"

// Every form that the scanner is meant to accept.
static const char *const bodies[] = {
    "GameObject:\n  m_Component:\n  - component: {fileID: 2}\n  - 4: {fileID: -3}\n"
    "  m_Name: Big crate (1)\n  m_Icon: \n  m_Tag:\n  m_Children: []\n  m_Empty: {}\n",
    "PrefabInstance:\n  m_Modifications:\n  - target: {fileID: 1, guid: 0f,\n      type: 3}\n"
    "    propertyPath: 'a.Array.data[0]'\n    value: -.5\n  - - a\n    - [1, [2], {b: c}]\n  -\n",
    "MonoBehaviour:\r\n  type: {class: A, ns: , asm: B}\r\n  url: http://a/b\r\n  list:\r\n"
    "    - x: 1\r\n      y: \"two\"\r\n",
    "A:\n  long: one\n    two\n\n    three\n  b: 'it''s\n\n    here'\n  c: \"\\u00E9\\n\\\n    \\0\"\n"
    "  'quoted key': ''\n  \"\": a:b\n  d:\n  - first\n    more\n  - 'x'\n",
};

static void assert_no_difference(const char *text, size_t size) {
    if (scan_beside_libyaml(text, size) == SCAN_DIFFERS) {
        ck_abort_msg("the scanner and libyaml differ on:\n%.*s", (int)size, text);
    }
}

START_TEST(accepts_what_unity_writes) {
    ck_assert_int_eq(scan_beside_libyaml(bodies[_i], strlen(bodies[_i])), SCAN_AGREES);
}
END_TEST

// The scanner declines text that does not end in a line feed, so each cut is also given one.
START_TEST(agrees_on_every_cut) {
    for (size_t size = 0; bodies[_i][size]; size++) {
        assert_no_difference(bodies[_i], size);
        assert_no_difference(format("%.*s\n", (int)size, bodies[_i]), size + 1);
        assert_no_difference(bodies[_i] + size, strlen(bodies[_i] + size));
    }
}
END_TEST

// Puts one of the pieces that mean something to YAML in place of up to two bytes.
static size_t mutate(char *text, size_t size, uint64_t *random) {
    static const char *const pieces[] = {"",
                                         " ",
                                         "  ",
                                         "\n",
                                         "\n  ",
                                         "\n    ",
                                         "\r",
                                         "\r\n",
                                         "\t",
                                         ":",
                                         ": ",
                                         "-",
                                         "- ",
                                         "#",
                                         " #",
                                         "'",
                                         "\"",
                                         "\\",
                                         ",",
                                         "{",
                                         "}",
                                         "[",
                                         "]",
                                         "?",
                                         "? ",
                                         "&a",
                                         "*a",
                                         "!",
                                         "|",
                                         ">",
                                         "%",
                                         "\n---",
                                         "\n...",
                                         "@",
                                         "a",
                                         "é",
                                         "\x7F",
                                         "\xFF",
                                         "\xC2\x85",
                                         "\xE2\x80\xA8",
                                         "\xEF\xBB\xBF"};
    const char *piece = pieces[random_below(random, COUNT_OF(pieces))];
    size_t length = strlen(piece);
    size_t at = random_below(random, (uint32_t)size);
    size_t removed = random_below(random, 3);
    removed = MIN(removed, size - 1 - at);
    memmove(text + at + length, text + at + removed, size - at - removed);
    for (size_t i = 0; i < length; i++) {
        text[at + i] = piece[i];
    }
    return size + length - removed;
}

START_TEST(agrees_on_mutations) {
    enum { ROUNDS = 10000, MOST_EDITS = 3 };
    uint64_t random = 1;
    for (int round = 0; round < ROUNDS; round++) {
        char text[512];
        size_t size = strlen(bodies[_i]);
        memcpy(text, bodies[_i], size + 1);
        for (int edit = 0; edit <= round % MOST_EDITS; edit++) {
            size = mutate(text, size, &random);
        }
        assert_no_difference(text, size);
    }
}
END_TEST

// libyaml refuses a key of more than 1024 characters, and yaml_read values more than 120 deep.
START_TEST(agrees_at_the_limits) {
    char opening[130];
    char closing[130];
    memset(opening, '[', sizeof opening);
    memset(closing, ']', sizeof closing);
    for (int extra = 0; extra < 50; extra++) {
        const char *texts[] = {format("%0*d: 1\n", 990 + extra, 0),
                               format("a: {%0*d: 1}\n", 990 + extra, 0),
                               format("a: %.*s%.*s\n", 80 + extra, opening, 80 + extra, closing)};
        for (size_t i = 0; i < COUNT_OF(texts); i++) {
            assert_no_difference(texts[i], strlen(texts[i]));
        }
    }
}
END_TEST

SUITE(unity_scanner) {
    tcase_add_loop_test(tests, accepts_what_unity_writes, 0, COUNT_OF(bodies));
    tcase_add_loop_test(tests, agrees_on_every_cut, 0, COUNT_OF(bodies));
    tcase_add_loop_test(tests, agrees_on_mutations, 0, COUNT_OF(bodies));
    tcase_add_test(tests, agrees_at_the_limits);
}
