// Each reader's sample, saved as Windows, editors and exporters save files. It must give the clean
// file's result, or an error that names the cause.
#include "robustness/samples.h"

typedef struct Reader {
    const char *file, *command; // the command prints its result
    bool is_json;
} Reader;

enum { SCENE, INCLUDE, GLTF, UNITY, PREFAB, REPLAY, REPORT, BASELINE };

static const Reader readers[] = {
    [SCENE] = {"yard.json", "yard.json -o -", true},
    [INCLUDE] = {"kinds.json", "yard.json -o -", true},
    [GLTF] = {"yard.gltf", "yard.gltf -o -", true},
    [UNITY] = {"Assets/Yard.unity", "Assets/Yard.unity --with kinds.json -o -", false},
    [PREFAB] = {"Assets/Cart.prefab", "Assets/Yard.unity --with kinds.json -o -", false},
    [REPLAY] = {"yard.replay.json", "simulate harbour.json yard.replay.json --dump -", true},
    [REPORT] = {"yard.report.json", "diff yard.report.json yard.json", true},
    [BASELINE] = {"yard.baseline.json", "check yard.json --strict --baseline yard.baseline.json",
                  true},
};

// Runs the command on the clean file, and returns that file.
static const char *start(const Reader *reader) {
    copy_samples();
    run_ok("bake %s -q >clean", reader->command);
    return read_file(reader->file, NULL);
}

static void assert_same(const Reader *reader, const char *form) {
    Result result = run("bake %s -q >result", reader->command);
    ck_assert_msg(result.status == 0 && files_equal("result", "clean"), "%s, with %.200s: %.1000s",
                  reader->file, form, result.err);
}

static void assert_named(const Reader *reader, const char *code) {
    Result result = run("bake %s -q", reader->command);
    assert_contains(result.err, format("[%s]", code));
    assert_contains(result.err, format("%s:", reader->file));
    ck_assert_int_eq(result.status, reader == &readers[REPORT] ? 3 : 1);
}

static const char *replaced(const char *text, const char *from, const char *to) {
    Text result = {.heap = test_heap()};
    assert_contains(text, from);
    for (const char *at; (at = strstr(text, from)); text = at + strlen(from)) {
        text_add(&result, text, (size_t)(at - text));
        text_put(&result, to);
    }
    text_put(&result, text);
    return text_string(&result);
}

static void save_as(const Reader *reader, const char *text, const char *encoding) {
    write_file("utf8", text);
    run_ok("iconv -f UTF-8 -t %s utf8 >%s", encoding, reader->file);
}

#define BOM "\xEF\xBB\xBF"

START_TEST(encodings_and_line_ends_change_nothing) {
    const Reader *reader = &readers[_i];
    const char *clean = start(reader);
    const char *windows = format(BOM "%s", replaced(clean, "\n", "\r\n"));
    const char *forms[] = {windows,
                           format(BOM "%s", clean),
                           replaced(clean, "\n", "\r"),
                           replaced(clean, "\n", "\r\r\n"),
                           replaced(clean, "\n", " \n"),
                           format("%.*s", (int)strlen(clean) - 1, clean),
                           format("%s\n\n", clean),
                           format("\n%s", clean)};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_file(reader->file, forms[i]);
        assert_same(reader, format("form %zu", i));
    }
    save_as(reader, windows, "UTF-16LE");
    assert_same(reader, "UTF-16LE");
    save_as(reader, windows, "UTF-16BE");
    assert_same(reader, "UTF-16BE");
    if (reader->is_json) {
        write_file(reader->file, format("/* a */\t// b\n%s", replaced(clean, "\n", " // c\r")));
        assert_same(reader, "comments");
        write_file(reader->file, replaced(clean, "}\n", ",}\n"));
        assert_same(reader, "trailing commas");
    }
}
END_TEST

START_TEST(damage_is_named) {
    const Reader *reader = &readers[_i];
    const char *clean = start(reader);
    int half = (int)(strchr(clean + strlen(clean) / 3, '\n') + 1 - clean);
    const char *forms[][2] = {
        {"", "empty-file"},
        {BOM "\r\n", "empty-file"},
        {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "lfs-pointer"},
        {format("%.*s<<<<<<< HEAD\n=======\n>>>>>>> b\n%s", half, clean, clean + half),
         "merge-conflict"},
        {format("<<<<<<< HEAD\r\n%s=======\r\n%s>>>>>>> b\r\n", clean, clean), "merge-conflict"},
        {replaced(clean, reader->is_json ? ": \"" : "m_Name: ",
                  reader->is_json ? ": \"\xE9" : "m_Name: \xE9"),
         "bad-encoding"},
    };
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        write_file(reader->file, forms[i][0]);
        assert_named(reader, forms[i][1]);
    }
    save_as(reader, clean, "UTF-16LE");
    assert_named(reader, "bad-encoding");
    save_as(reader, format(BOM "%s", clean), "UTF-32LE");
    assert_named(reader, "bad-encoding");
}
END_TEST

// One change each, with ' for ". With no code, it must change nothing.
static const struct {
    int reader;
    const char *from, *to, *code;
} edits[] = {
    {SCENE, "'position'", "'Position'", NULL},
    {SCENE, "'objects'", "'OBJECTS'", NULL},
    {SCENE, "'query'", "'Query'", NULL},
    {SCENE, "'from'", "'From'", NULL},
    {SCENE, "'budgets': {'entities'", "'Budgets': {'Entities'", NULL},
    {SCENE, "['Dynamic']", "'dynamic'", NULL},
    {SCENE, "1000", "1e3", NULL},
    {SCENE, "1000", "'1000'", NULL},
    {SCENE, "'section': 2", "'section': 2.0", NULL},
    {SCENE, "[1, 2, 3]", "{'z': 3, 'X': 1.0, 'y': '2'}", NULL},
    {SCENE, "'static': true", "'static': true, 'matrix': null, 'children': null", NULL},
    {SCENE, "'name': 'yard'", "'$schema': 'a', '_by': 1, 'extras': {}, 'name': 'yard'", NULL},
    {SCENE, "Caf\xC3\xA9 \xF0\x9F\x8F\xA0", "Caf\\u00e9 \\ud83c\\uDFE0", NULL},
    {SCENE, "'position'", "'postion'", "unknown-key"},
    {SCENE, "'section': 2", "'section': 2, 'Section': 3", "duplicate-key"},
    {SCENE, "'weight': 1000", "'weight': 1, 'weight': 2", "duplicate-key"},
    {SCENE, "'Door'", "'Do\\u0000or'", "nul-in-text"},
    {SCENE, "'Door'", "'Do\\ud83cor'", "bad-encoding"},
    {SCENE, "[1, 2, 3]", "[1, NaN, 3]", "not-finite"},
    {SCENE, "[1, 2, 3]", "[1, -Infinity, 3]", "not-finite"},
    {SCENE, "[1, 2, 3]", "[1, 1e999, 3]", "not-finite"},
    {SCENE, "[1, 2, 3]", "[1, '2,5', 3]", "wrong-type"},
    {SCENE, "[1, 2, 3]", "[1,5, 2, 3]", "wrong-type"},
    {SCENE, "'weight': 1000", "'weight': 4294967296", "out-of-range"},
    {INCLUDE, "'fields'", "'Fields'", NULL},
    {GLTF, "[1, 2, 3]", "[1.0, 2e0, 0.3E+1]", NULL},
    {GLTF, "'mesh': 0", "'mesh': 0.0", NULL},
    {GLTF, "'camera': 0", "'camera': 0, 'children': null", NULL},
    {GLTF, "application/octet-stream", "application\\/gltf-buffer", NULL},
    {GLTF, "'camera': 0", "'camera': 0, 'camera': 1", "duplicate-key"},
    {GLTF, "[1, 2, 3]", "[1, NaN, 3]", "not-finite"},
    {UNITY, "{x: 1, y: 2, z: 3}", "{z: 3.0, x: 1e0,\n    y: 2}", NULL},
    {UNITY, " {x: 1, y: 2, z: 3}", "\n    x: 1\n    y: 2\n    z: 3", NULL},
    {UNITY, "'Caf\\xE9 \\U0001F3E0'", "Caf\xC3\xA9 \xF0\x9F\x8F\xA0", NULL},
    {UNITY, "\\U0001F3E0", "\\uD83C\\uDFE0", NULL},
    {UNITY, "y: 2,", "y: NaN,", "not-finite"},
    {UNITY, "value: 5", "value: 5,5", "wrong-type"},
    {UNITY, "  m_IsActive: 1\n", "  m_IsActive: 1\n  m_IsActive: 0\n", "duplicate-key"},
    {REPLAY, "'tick'", "'Tick'", NULL},
    {REPLAY, "'ticks': 6", "'ticks': '6', 'latency': null, '_note': 1", NULL},
    {REPLAY, "[0, 2, 16]", "{'x': 0, 'y': 2.0, 'z': 1.6e1}", NULL},
    {REPLAY, "'until'", "'untill'", "unknown-key"},
    {REPLAY, "'until': 6", "'until': 6, 'until': 5", "duplicate-key"},
    {REPLAY, "0.02", "NaN", "not-finite"},
    {REPORT, "[1, 2, 3]", "[1.0, 2e0,\n3]", NULL},
    {REPORT, "Caf\xC3\xA9", "Caf\\u00e9", NULL},
    {BASELINE, "rule/", "rule\\/", NULL},
};

START_TEST(spellings_are_read_rightly_or_refused) {
    const Reader *reader = &readers[edits[_i].reader];
    const char *clean = start(reader);
    const char *from = replace_all(format("%s", edits[_i].from), '\'', '"');
    const char *to = replace_all(format("%s", edits[_i].to), '\'', '"');
    write_file(reader->file, replaced(clean, from, to));
    if (edits[_i].code) {
        assert_named(reader, edits[_i].code);
    } else {
        assert_same(reader, edits[_i].to);
    }
}
END_TEST

START_TEST(sorted_keys_and_indentation_change_nothing) {
    const Reader *reader = &readers[_i];
    start(reader);
    if (reader->is_json) {
        run_ok("$PYTHON -m json.tool --sort-keys %s sorted && mv sorted %s", reader->file,
               reader->file);
    } else {
        write_file(reader->file, replaced(read_file(reader->file, NULL), "\n  ", "\n    "));
    }
    assert_same(reader, "another layout");
}
END_TEST

SUITE(forms) {
    tcase_add_loop_test(tests, encodings_and_line_ends_change_nothing, 0, COUNT_OF(readers));
    tcase_add_loop_test(tests, damage_is_named, 0, COUNT_OF(readers));
    tcase_add_loop_test(tests, spellings_are_read_rightly_or_refused, 0, COUNT_OF(edits));
    tcase_add_loop_test(tests, sorted_keys_and_indentation_change_nothing, 0, COUNT_OF(readers));
}
