// A large file is read in slices, by guessing where objects start. No guess may show.
#include "support/examples.h"

enum { FILE_BYTES = 3200000 };

typedef struct Style {
    bool flat, indented, sorted_keys;
    bool decoys;       // comments, strings and values that look like objects
    const char *fault; // the members of a few objects
    const char *code;  // that it raises
} Style;

static const Style styles[] = {
    {0},
    {.flat = true},
    {.indented = true, .sorted_keys = true},
    {.decoys = true},
    {.flat = true, .indented = true, .decoys = true},
    {.fault = "'components': {'Ligth': {}, 'Light': {'rang': 1}}", .code = "[unused-field]"},
    {.sorted_keys = true, .fault = "'postion': [1, 2, 3]", .code = "[unknown-key]"},
    {.decoys = true,
     .fault = "'components': {'Link': {'to': 'Thing'}}",
     .code = "[unknown-reference]"},
    {.fault = "'parent': 'o0'", .code = "[misplaced-key]"},
    {.flat = true, .fault = "'prefab': 'Lmap'", .code = "[unknown-prefab]"},
    {.indented = true, .fault = "'scale': 2 2", .code = "[syntax]"},
};

typedef struct Writer {
    Style style;
    Text text;
    uint64_t seed;
    uint32_t count;
} Writer;

static const char *const decoys[] = {
    "/* [{'name': 'Ghost', 'usage': 1}, {'name': 'Ghost'}], */",
    "// , {'name': 'Ghost', 'children': [\n",
    "'_note': ', {}, {\\'name\\': \\'Ghost\\'}, [{}]',",
    "'extras': {'children': [{'name': 'Ghost', 'usage': 2}, {'name': 'Ghost'}]},",
    "'_note': '/* , {',",
};

static const char *const kinds[] = {
    "'usage': 'Dynamic'",
    "'usage': null",
    "'prefab': 'Lamp', 'overrides': {'Bulb': {'children': [{}, {'usage': 1}]}}",
    "'components': {'BoxCollider': [{}, {}], 'Link': {'to': '#o0'}}",
    "'components': {'MeshRenderer': {'mesh': 'rock'}, 'Link': {'to': '@Lamp'}}",
};

static void add_members(Writer *writer, uint32_t number) {
    const Style *style = &writer->style;
    bool faulty = style->fault && writer->text.length > FILE_BYTES / 2 && number % 97 == 0;
    text_format(&writer->text, "'id': 'o%u', 'name': 'N%u', 'position': [%u.5, 0, 1], %s,", number,
                random_below(&writer->seed, 50), number % 100,
                faulty ? style->fault : kinds[random_below(&writer->seed, COUNT_OF(kinds))]);
    text_put(&writer->text, style->decoys ? decoys[number % COUNT_OF(decoys)] : "");
}

static void add_object(Writer *writer, uint32_t parent, int depth) {
    const Style *style = &writer->style;
    Text *text = &writer->text;
    uint32_t number = writer->count++;
    text_format(text, "%s%*s{", style->indented ? "\r\n" : "", style->indented ? 8 * depth : 0, "");
    if (style->flat && parent != NONE) {
        text_format(text, "'parent': 'o%u',", parent);
    }
    if (!style->sorted_keys) {
        add_members(writer, number);
    }
    text_put(text, style->flat ? "}," : "'children': [");
    for (uint32_t left = depth < 9 ? 1 + random_below(&writer->seed, 4) : 0;
         left > 0 && text->length < FILE_BYTES; left--) {
        add_object(writer, number, depth + 1);
    }
    text_put(text, style->flat ? "" : "],");
    if (style->sorted_keys) {
        add_members(writer, number);
    }
    text_put(text, style->flat ? "" : "},");
}

START_TEST(threads_change_nothing) {
    Writer writer = {styles[_i], {.heap = test_heap()}, (uint64_t)_i, 0};
    text_put(&writer.text, "{'objects': [");
    while (writer.text.length < FILE_BYTES) {
        add_object(&writer, NONE, 0);
    }
    text_put(&writer.text, "], 'types': {'Link': {'usage': [], 'fields': {'to': 'entity'}}},"
                           " 'prefabs': {'Lamp': {'children': [{'name': 'Bulb', 'usage': 1}]}}}");
    write_json("scene.json", text_string(&writer.text));

    const char *bake = "mkdir %d && cd %d && bake ../scene.json -o scene.bin -j%d";
    Result alone = run(bake, 1, 1, 1);
    bool bakes = !writer.style.code || strstr(writer.style.code, "unused");
    ck_assert_int_eq(alone.status, bakes ? 0 : 1);
    assert_contains(alone.err, writer.style.code ? writer.style.code : "");
    for (int threads = 2; threads <= 7; threads += 5) {
        Result together = run(bake, threads, threads, threads);
        ck_assert_int_eq(together.status, alone.status);
        ck_assert_msg(strcmp(together.err, alone.err) == 0, "%.1500s\nand not\n%.1500s",
                      together.err, alone.err);
        run_ok("diff -rq 1 %d", threads);
    }
    if (bakes) {
        ck_assert_str_eq(run("grep -c '\"id\": \"o' 1/scene.report.json").out,
                         format("%u\n", writer.count));
        ck_assert_int_eq(run("grep -q Ghost 1/scene.report.json").status, 1);
    }
}
END_TEST

// Objects with the same text share their components, but each keeps its own places.
START_TEST(repeated_text_is_reported_where_it_is) {
    enum { LINES = 30000 };
    Text scene = {.heap = test_heap()};
    text_put(&scene, "{'prefabs': {'P': {'components': {'Light': {}}}}, 'objects': [\n");
    for (int i = 0; i < LINES; i++) {
        text_format(&scene, "{%-20s'components': {'Light': {'rang': 1}}},\n",
                    i % 2 ? "'prefab': 'P'," : "");
    }
    text_put(&scene, "]}");
    Job *job = bake_json(text_string(&scene), (JobOptions){.threads = (unsigned)_i});
    ck_assert_uint_eq(job->diags.list.count, LINES);
    for (uint32_t i = 0; i < LINES; i += 101) {
        LineColumn at = sources_locate(&job->sources, job->diags.list.items[i].place);
        ck_assert_str_eq(format("%u:%u", at.line, at.column), format("%u:47", i + 2));
    }
}
END_TEST

SUITE(threads) {
    tcase_add_loop_test(tests, repeated_text_is_reported_where_it_is, 1, 3);
    tcase_add_loop_test(tests, threads_change_nothing, 0, COUNT_OF(styles));
}
