// Places, diagnostics as text, and suggestions.
#include "diag/render.h"
#include "diag/suggest.h"
#include "support/support.h"
#include "threads/workers.h"

static Sources sources;
static Diags diags;
static Source *source;

static void start(const char *text) {
    sources = (Sources){.heap = test_heap()};
    diags = (Diags){.arena = test_arena()};
    source = sources_add_text(&sources, "a.json", text, strlen(text));
    source->text = source->file.data;
    source->size = source->file.size;
}

static Place place_of(const char *part) {
    return source_place(source, (size_t)(strstr(source->text, part) - source->text));
}

static const char *render(RenderOptions options) {
    Text text = {.heap = test_heap()};
    diags_render(&diags, &sources, options, &text);
    return text_string(&text);
}

START_TEST(shows_the_place_the_path_the_hint_and_the_instances) {
    start("{\"first\": 1,\r\n\t\"usage\": [\"Dyn\\\"amc\"]}");
    Interner *interner = strings_interner(strings_create(test_heap(), 1), 0);
    InstanceChain instance_chain = {NULL, intern_text(interner, "Boat"), place_of("1")};
    diags.subject = (Subject){.path = "Ship/Mast", .instance_chain = &instance_chain};
    diag_add(&diags, CODE_UNKNOWN_FLAG, place_of("\"Dyn"), "no such flag")->related = place_of("{");
    diag_hint(&diags, "try %s", "another");
    ck_assert_str_eq(render((RenderOptions){0}), "a.json:2:12: error: no such flag [unknown-flag]\n"
                                                 "  2 |   \"usage\": [\"Dyn\\\"amc\"]}\n"
                                                 "    |             ^^^^^^^^^^\n"
                                                 "  in Ship/Mast; try another\n"
                                                 "  see also a.json:1:1\n"
                                                 "  through an instance of Boat at a.json:1:11\n");
    assert_contains(render((RenderOptions){.colour = true}), "\x1B[1;31merror: \x1B[0m");
}
END_TEST

START_TEST(places_may_be_a_whole_file_or_nowhere) {
    start("{}");
    diag_add(&diags, CODE_LIMIT, source_whole(source), "big");
    diag_add(&diags, CODE_CANNOT_WRITE, (Place){0}, "full");
    ck_assert_str_eq(render((RenderOptions){0}),
                     "a.json: error: big [limit]\nbake: error: full [cannot-write]\n");
}
END_TEST

START_TEST(carets_allow_for_wide_and_escaped_characters) {
    start("[\"\xE8\xA1\x80\xC3\xA9\x1B\", oops]");
    diags.subject.path = "a\nb";
    diag_add(&diags, CODE_SYNTAX, place_of("oops"), "bad \x1B[2J");
    ck_assert_str_eq(render((RenderOptions){0}), "a.json:1:9: error: bad \\x1b[2J [syntax]\n"
                                                 "  1 | [\"\xE8\xA1\x80\xC3\xA9\\x1b\", oops]\n"
                                                 "    |             ^^^^\n"
                                                 "  in a\\nb\n");
}
END_TEST

START_TEST(cuts_a_long_line_between_characters) {
    Text side = {.heap = test_heap()};
    for (int i = 0; i < 1000; i++) {
        text_put(&side, "\xE8\xA1\x80");
    }
    start(format("%s oops %s", text_string(&side), text_string(&side)));
    diag_add(&diags, CODE_SYNTAX, place_of("oops"), "bad");
    const char *text = render((RenderOptions){0});
    assert_contains(text, "a.json:1:1002:");
    assert_contains(text, "| ...\xE8\xA1\x80");
    assert_contains(text, "\xE8\xA1\x80...\n");
    ck_assert_uint_lt(strlen(text), 300);
    ck_assert_str_eq(brief(side.data, side.length).text, format("%.123s...", side.data));
}
END_TEST

START_TEST(folds_repeats_without_hiding_an_error) {
    start("abcdefgh");
    for (size_t i = 0; i < 7; i++) {
        diag_add(&diags, CODE_NO_BAKER, source_place(source, i), "same");
    }
    diags.list.items[5].severity = SEVERITY_OFF;
    diags.list.items[6].severity = SEVERITY_ERROR;
    const char *text = render((RenderOptions){0});
    assert_contains(text, "  and 4 more like it (5 in all):\n"
                          "    a.json:1:2\n    a.json:1:3\n    a.json:1:4\n    ...\n"
                          "a.json:1:7: error: same");
    text = render((RenderOptions){.least = SEVERITY_ERROR});
    assert_contains(text, "error: same");
    assert_lacks(text, "warning");
}
END_TEST

START_TEST(counts_lines_and_columns_in_any_order) {
    static const char *const ends[] = {"\n", "\r\n", "\r"};
    Text text = {.heap = test_heap()};
    for (int line = 1; line <= 900; line++) {
        text_format(&text, "\xC3\xA9<%d>%s", line, ends[line % 3]);
    }
    start(text_string(&text));
    for (uint32_t i = 0; i < 900; i++) {
        uint32_t line = 1 + i * 541 % 900;
        LineColumn at = sources_locate(&sources, place_of(format("<%u>", line)));
        ck_assert_msg(at.line == line && at.column == 2, "line %u is at %u:%u", line, at.line,
                      at.column);
    }
}
END_TEST

static const char *hint_for(const char *wanted) {
    static const char *const keys[] = {"position", "rotation", "id", NULL};
    diag_add(&diags, CODE_UNKNOWN_KEY, (Place){0}, "unknown");
    suggest_from(&diags, wanted, keys);
    return diags.list.items[diags.list.count - 1].hint;
}

START_TEST(suggests_only_what_is_near) {
    start("");
    ck_assert_str_eq(hint_for("POSITOIN"), "did you mean \"position\"?");
    ck_assert_str_eq(hint_for("rotaton"), "did you mean \"rotation\"?");
    ck_assert_str_eq(hint_for("di"), "did you mean \"id\"?");
    ck_assert_str_eq(hint_for("colour"), "expected one of: position, rotation, id");
}
END_TEST

static void report_index(void *context, size_t index, Worker *worker) {
    (void)context;
    diag_add(worker->diags, CODE_LIMIT, (Place){0, (uint32_t)index}, "fault");
}

START_TEST(threads_report_in_the_order_of_their_tasks) {
    start("");
    Workers workers = workers_create(test_heap(), pool_create(test_heap(), 4),
                                     strings_create(test_heap(), 4), &diags);
    workers_run(&workers, 2000, report_index, NULL);
    size_t ordered = 0;
    while (ordered < diags.list.count && diags.list.items[ordered].place.offset == ordered) {
        ordered++;
    }
    ck_assert_uint_eq(ordered, 2000);
}
END_TEST

SUITE(diag_render) {
    tcase_add_test(tests, shows_the_place_the_path_the_hint_and_the_instances);
    tcase_add_test(tests, places_may_be_a_whole_file_or_nowhere);
    tcase_add_test(tests, carets_allow_for_wide_and_escaped_characters);
    tcase_add_test(tests, cuts_a_long_line_between_characters);
    tcase_add_test(tests, folds_repeats_without_hiding_an_error);
    tcase_add_test(tests, counts_lines_and_columns_in_any_order);
    tcase_add_test(tests, suggests_only_what_is_near);
    tcase_add_test(tests, threads_report_in_the_order_of_their_tasks);
}
