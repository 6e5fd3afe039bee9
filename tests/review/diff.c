#include "review/diff_told.h"

#define MESH "'components': {'MeshRenderer': {}}"
#define TYPES \
    "'types': {'Hp': {'usage': [], 'fields': {'max': 'f32', 'n': 'u64', 'at': 'entity', 'tags': 'string[]'}}}"
#define KIDS \
    "'children': [{'name': 'B', 'usage': 1, 'position': [9, 0, 0]}, {'name': 'C', 'usage': 1, 'position': [0, 1, 70]}]"
#define HOLD "'children': [{'name': 'Hold', " KIDS "}]"
#define ROCK(x) "{'name': 'Rock', 'usage': 1, 'position': [" #x ", 0, 0]},"
#define HP(fields) "{'name': 'G', 'components': {'Hp': {" fields "}}},"

// The objects before and after, and what is told of them apart from the totals.
static const struct {
    const char *old, *new, *told;
} cases[] = {
    {"{'name': 'A', 'usage': 3, " HOLD "}", "{'name': 'A', 'usage': 1, " HOLD "}",
     "A: no longer Dynamic\n  2 descendants lose Parent and LocalTransform (A/Hold/B, A/Hold/C)\n"
     "  A/Hold is now stripped\n  A loses LocalTransform\n"},
    {"{'name': 'A', " KIDS "}", "{'name': 'A', 'position': [0, 0, 2], " KIDS "}",
     "A moved by (0, 0, 2); 2 descendants follow\n"},
    {"{'name': 'A', 'euler': [10, 0, 0], " KIDS "}",
     "{'name': 'A', 'euler': [-23, 0, 0], 'scale': 0.3, " KIDS "}",
     "A turned by -33 degrees about x, scaled from (1, 1, 1) to (0.3, 0.3, 0.3); 2 descendants follow\n"},
    {"{'name': 'A', 'children': [" ROCK(1) "]}",
     "{'name': 'A', 'position': [0, 5, 0], 'children': [" ROCK(2) "]}",
     "A moved by (0, 5, 0)\nA/Rock moved by (1, 0, 0) relative to A\n"},
    {HP("'max': 100"), HP("'max': 80"), "G: Hp.max 100 -> 80\n"},
    {HP("'n': 18446744073709551614"), HP("'n': 18446744073709551615"),
     "G: Hp.n 18446744073709551614 -> 18446744073709551615\n"},
    {HP("'tags': ['a', 'b']"), HP("'tags': ['a', 'c']"), "G: Hp.tags[1] \"b\" -> \"c\"\n"},
    {"{'name': 'A', 'usage': 1}", "{'name': 'A', " MESH "}", "A: MeshRenderer added\n"},
    {HP("'at': 'A/B'") "{'name': 'A', " KIDS "}", HP("'at': 'Z/B'") "{'name': 'Z', " KIDS "}",
     "A renamed to Z\n"},
    {"{'name': 'A', 'id': 'x', " KIDS "}",
     "{'name': 'Z', 'id': 'x', 'position': [1, 0, 0], " KIDS "}",
     "A renamed to Z\nZ moved by (1, 0, 0); 2 descendants follow\n"},
    {"{'name': 'A', 'id': 'x', 'usage': 1}, {'name': 'B', 'id': 'y', 'usage': 1}",
     "{'name': 'A', 'id': 'y', 'usage': 1}, {'name': 'B', 'id': 'x', 'usage': 1}",
     "B renamed to A\nA renamed to B\n"},
    {"{'name': 'A', 'id': 'x', 'usage': 1}", "{'name': 'A', 'id': 'y', 'usage': 1}",
     "A: id x -> y\n"},
    {"{'name': 'A', 'usage': 2}, " ROCK(1), "{'name': 'A', 'usage': 2, 'children': [" ROCK(1) "]}",
     "Rock reparented to A\n  A/Rock gains Parent and LocalTransform\n"},
    {ROCK(1) ROCK(2) ROCK(3), ROCK(2) ROCK(3),
     "Rock removed\nRock#2 renumbered\nRock#3 renumbered\n"},
    {ROCK(1), "{'name': 'Tree', 'usage': 1, 'position': [5, 0, 0], " KIDS "}",
     "Rock removed\nTree added, with 2 descendants\n"},
    {"{'name': 'A', 'usage': 2, 'children': [{'name': 'G'}]}",
     "{'name': 'A', 'usage': 2, 'children': [{'name': 'G', 'children': [" ROCK(1) "]}]}",
     "A/G/Rock added\n  A/G is now in the blob, as child\n"},
    {"{'name': 'A', 'usage': 2, 'children': [{'name': 'G', 'children': [" ROCK(1) "]}]}",
     "{'name': 'A', 'usage': 2, 'children': [{'name': 'G'}]}",
     "A/G/Rock removed\n  A/G is now stripped\n"},
    {"{'name': 'A', 'usage': 1, " KIDS "}",
     "{'name': 'A', 'usage': 1, 'active': false, 'section': 3, " KIDS "}",
     "A: section 0 -> 3\n  2 descendants change section (A/B, A/C)\nA: now Disabled\n  2 descendants gain Disabled (A/B, A/C)\n"},
    {ROCK(1) "{'name': 'A', " KIDS "}",
     ROCK(1) "{'name': 'A', 'components': {'BakingOnly': {}}, " KIDS "}",
     "A: now BakingOnly\n  2 descendants are now baking-only (A/B, A/C)\n"},
    {"{'prefab': 'P', 'position': [1, 0, 0]}, {'prefab': 'P', 'position': [2, 0, 0]}",
     "{'prefab': 'P', 'position': [2, 0, 0]}", "P removed, with 1 descendant\nP#2 renumbered\n"},
    {"{'prefab': 'P'}",
     "{'prefab': 'P', 'overrides': {'#in': {'name': 'Out', 'position': [1, 0, 0]}}}",
     "P/In renamed to Out\nP/Out moved by (1, 0, 0)\n"},
};

static void write_scene(const char *name, const char *objects) {
    write_json(
        name,
        format(
            "{" TYPES
            ", 'prefabs': {'P': {'children': [{'name': 'In', 'id': 'in', 'usage': 1}]}}, 'objects': [%s]}",
            objects));
}

static void write_scenes(const char *old, const char *new) {
    write_scene("old.json", old);
    write_scene("new.json", new);
}

START_TEST(tells_causes_and_consequences) {
    write_scenes(cases[_i].old, cases[_i].new);
    ck_assert_str_eq(told("old.json new.json"), cases[_i].told);
    ck_assert_ptr_nonnull(json_at(parse_json(run("bake diff new.json old.json --format json").out),
                                  "changes/0/text"));
    run_ok("bake -q new.json && bake -q new.json -o bare.bin --strip-names --no-report && "
           "for other in new.report.json new.bin bare.bin; do "
           "bake diff new.json $other && bake diff $other new.bin || exit 1; done");
    ck_assert_str_ne(told("old.json new.bin"), "");
}
END_TEST

START_TEST(compares_blobs) {
    write_scenes("{'name': 'A', 'usage': 3, " HOLD "}, {'name': 'T', " KIDS "}, " HP("'max': 1"),
                 "{'name': 'A', 'usage': 1, " HOLD "}, {'name': 'T', 'position': [0, 0, 2], " KIDS
                 "}, " HP("'max': 2"));
    run_ok(
        "for s in old new; do bake -q $s.json && bake -q $s.json -o $s.bare --strip-names; done");
    ck_assert_str_eq(told("old.bin new.bin"),
                     "A: root -> immobile\n"
                     "  2 descendants lose Parent and LocalTransform (A/Hold/B, A/Hold/C)\n"
                     "  A/Hold is now stripped\nT moved by (0, 0, 2); 2 descendants follow\n"
                     "G: Hp.max 1 -> 2\n");
    assert_contains(told("old.bare new.bare"), ": Hp.max 1 -> 2\n");
    assert_contains(run("bake diff old.bin new.bin").out,
                    "3 changes; entities 7 -> 6 (-1), bytes ");
}
END_TEST

START_TEST(honours_the_tolerance) {
    write_scenes(ROCK(1) HP("'max': 1.5"), ROCK(1.01) HP("'max': 1.505"));
    ck_assert_str_eq(told("old.json new.json --tolerance 0.01"), "");
    ck_assert_str_eq(told("old.json new.json --tolerance 0.009"), "Rock moved by (0.01, 0, 0)\n");
    assert_contains(told("old.json new.json"), "Hp.max 1.5 -> 1.505");
    write_scenes(HP("'n': 1"), HP("'n': 2"));
    ck_assert_str_eq(told("old.json new.json --tolerance 5"), "G: Hp.n 1 -> 2\n");
    ck_assert_int_eq(run("bake diff old.json new.json --tolerance -1").status, 2);
    ck_assert_int_eq(run("bake diff old.json new.json --tolerance nan").status, 2);
}
END_TEST

START_TEST(folds_and_cuts_short_unless_all_is_asked_for) {
    const char *old = "";
    const char *new = "";
    for (int i = 0; i < 60; i++) {
        old = format("%s{'name': 'G%d', 'components': {'Hp': {}}},", old, i);
        new =
            format("%s{'name': 'G%d', 'components': {'Hp': {'max': 2, 'n': %d}}},", new, i, i + 1);
    }
    write_scenes(old, new);
    const char *brief = told("old.json new.json");
    assert_contains(brief, "60 objects: Hp.max 0 -> 2 (G0, G1, G2, ...)\n");
    assert_contains(brief, "and 11 more; --all lists everything\n");
    assert_contains(told("old.json new.json --all"), "G59: Hp.max 0 -> 2\n");
    write_scenes("{'name': 'A', " KIDS "}", "{'name': 'A', 'position': [1, 0, 0], " KIDS "}");
    assert_contains(told("old.json new.json --all"), "  A/B follows\n  A/C follows\n");
}
END_TEST

START_TEST(json_lists_every_object) {
    write_scenes("{'name': 'A', 'id': 'a', 'usage': 3, " KIDS "}",
                 "{'name': 'Z', 'id': 'a', 'usage': 1, " KIDS "}");
    cJSON *diff = parse_json(run("bake diff old.json new.json --format json").out);
    ck_assert_str_eq(
        json_text(diff, "changes/0"),
        "{'kind':'renamed','path':'Z','oldPath':'A','text':'A renamed to Z','consequences':[]}");
    ck_assert_str_eq(
        json_text(diff, "changes/1/consequences/0"),
        "{'kind':'outcome','old':'child','new':'immobile','lost':['Parent','LocalTransform'],'paths':['Z/B','Z/C']}");
    ck_assert_str_eq(json_text(diff, "summary/entities"), "{'old':3,'new':3}");
}
END_TEST

START_TEST(names_stay_text) {
    write_scenes(ROCK(1), ROCK(1) "{'name': '`<b>@team\\n\\u0003**', 'usage': 1}");
    assert_lacks(told("old.json new.json"), "\x03");
    const char *markdown = told("old.json new.json --format markdown");
    ck_assert_int_eq(strncmp(markdown, "- `` `<b>@team\\", 15), 0);
    assert_contains(markdown, "** `` added\n");
    ck_assert_ptr_eq(strchr(markdown, '\n'), markdown + strlen(markdown) - 1);
}
END_TEST

START_TEST(blames_the_rules) {
    write_json("old.json", "{'objects': [{'name': 'A', 'usage': 16, " KIDS "}]}");
    run_ok("bake -q old.json --rules unity");
    ck_assert_str_eq(
        told("old.json old.report.json"),
        "Rules: documented -> unity\n  2 objects gain Parent and LocalTransform (A/B, A/C)\n");
}
END_TEST

START_TEST(reads_a_report_that_was_formatted_again) {
    run_ok("bake \"$PROJECT/testdata/harbour.json\" -o h.bin && ${PYTHON:-python3} -m json.tool "
           "--sort-keys h.report.json | sed 's/$/\\r/' | bake diff h.report.json -");
    write_json("late.json",
               "{'objects': [{'outcome': 'root', 'path': 'A'}], 'format': 'bake-report'}");
    ck_assert_str_eq(told("/dev/null late.json"), "A added\n");
}
END_TEST

static void write_report(const char *name, const char *objects) {
    write_json(name, format("{'format': 'bake-report', 'objects': [%s]}", objects));
}

#define POSED(position, rest)                                                 \
    "{'path': 'A', 'outcome': 'root', 'world': {'position': [" position "], " \
    "'rotation': [0, 0.6, 0, 0.8], 'scale': [" rest "]}}"

// Those that bake spells as it would are kept as integers, and the rest as matrices.
START_TEST(compares_a_reports_poses_however_they_are_spelled) {
    static const char *const pairs[][3] = {
        {POSED("1.5, 0, -2", "1, 1, 1"), POSED("1.50000, -0, -0.2e1", "1, 1, 1"), ""},
        {POSED("0.1, 0, 0", "1, 1, 1"), POSED("0.1,0,0", "1.0, 1, 1"), ""},
        {POSED("0, 0, 0", "1, 1, 1"), POSED("0, 0, 0", "1, 1, 1], 'shear': [0, 0, 0, 0, 0, 0"), ""},
        {POSED("0, 0, 0", "1, 1, 1"), POSED("0, 0, 0.00001", "1, 1, 1"), "A moved by"},
        {POSED("0, 0, 0", "1, 1, 1"), POSED("1.0234, 0.567, -0.89", "1, 1, 1"),
         "by (1.0234, 0.567, -0.89)"},
        {POSED("0, 0, 1", "1, 1, 1"), POSED("0, 0, -1", "1, 1, 1"), "A moved by (0, 0, -2)"},
        {POSED("0, 0, 0", "1, 1, 1"), POSED("429496.7296, 0, 0", "1, 1, 1"), "by (429496.7296,"},
        {POSED("0, 0, 0", "1, 1, 1"), POSED("268435456, 0, 0", "1, 1, 1"), "by (268435456,"},
        {POSED("0, 0, 0", "1, 1, 2"), POSED("0, 0, 0", "1, 1, 3"), "to (1, 1, 3)"},
        {POSED("0, 0, 0", "1, 1, 2], 'shear': [0, 0, 0, 0, 0, 0.1"),
         POSED("0, 0, 0", "1, 1, 2], 'shear': [0, 0, 0, 0, 0, 0.2"), "A sheared"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        write_report("old.json", pairs[i][0]);
        write_report("new.json", pairs[i][1]);
        const char *changes = told("old.json new.json");
        ck_assert_msg(*pairs[i][2] ? strstr(changes, pairs[i][2]) != NULL : !*changes, "%zu: %s", i,
                      changes);
    }
}
END_TEST

#define WITH_TEXT(path, rest) \
    "{'path': '" path "', 'outcome': 'root', 'components': {'T': {'s': " rest "}}},"

START_TEST(components_that_start_alike_are_told_apart) {
    write_report("old.json", WITH_TEXT("A", "'}}a'") WITH_TEXT("B", "'}}a'") WITH_TEXT("C", "'{'"));
    write_report("new.json", WITH_TEXT("A", "'}}a'") WITH_TEXT("B", "'}}b'") WITH_TEXT("C", "'{'"));
    ck_assert_str_eq(told("old.json new.json"), "B: T.s \"}}a\" -> \"}}b\"\n");
    write_report("new.json", WITH_TEXT("A", "'}}a'") WITH_TEXT("B", "'}}a' 1"));
    assert_contains(run("bake diff old.json new.json").err, "new.json:1:172: error: expected");
}
END_TEST

#define USED(path, usage) \
    "{'path': '" path "', 'outcome': 'root', 'reason': 'a-reason-that-is-long'" usage "},"

START_TEST(outcomes_and_paths_that_start_alike_are_told_apart) {
    write_report("old.json", USED("A/x", "") USED("AB/x", "") USED("C", ", 'usage': ['Dynamic']")
                                 USED("D", ""));
    write_report("new.json",
                 USED("C", ", 'usage': ['Dynamic']") USED("D", ", 'usage': ['Renderable']")
                     USED("AB/x", "") USED("A/x", ""));
    const char *changes = told("old.json new.json");
    assert_contains(changes, "D: now Renderable");
    assert_lacks(changes, "A");
    assert_lacks(changes, "C");
}
END_TEST

#define SQUASHED(name, z) "{'name': '" name "', 'usage': 2, 'scale': [1, 1, " #z "], " MESH "},"
#define AIMED(name) "{'name': '" name "', 'components': {'Hp': {'at': 'Rock'}}},"

START_TEST(components_that_repeat_in_a_report_may_still_differ) {
    write_scenes(ROCK(1) ROCK(2) AIMED("G") AIMED("H"), ROCK(2) AIMED("G") AIMED("H"));
    run_ok("bake -q old.json && bake -q new.json");
    assert_contains(told("old.report.json new.report.json"),
                    "G: Hp.at \"Rock\" -> \"Rock\", which is now another object\n"
                    "H: Hp.at \"Rock\" -> \"Rock\", which is now another object\n");
    write_scenes(SQUASHED("A", 2) SQUASHED("B", 2), SQUASHED("A", 2) SQUASHED("B", 2.00001));
    run_ok("bake -q old.json && bake -q new.json");
    assert_contains(told("old.report.json new.report.json"), "B: PostTransformMatrix.value");
}
END_TEST

// Each section has its own strings, so the two entities' components have the same bytes.
START_TEST(equal_bytes_in_two_sections_are_not_equal_content) {
#define IN_SECTION(name, section, mesh)                                                            \
    "{'name': '" name "', 'section': " #section ", 'components': {'MeshRenderer': {'mesh': '" mesh \
    "'}}},"
    write_scenes(IN_SECTION("A", 1, "x") IN_SECTION("B", 2, "y"),
                 IN_SECTION("C", 2, "y") IN_SECTION("D", 1, "x"));
    run_ok("bake -q old.json && bake -q new.json");
    ck_assert_str_eq(told("old.bin new.bin"), "B renamed to C\nA renamed to D\n");
}
END_TEST

START_TEST(finds_the_fields_of_a_wide_type_in_any_order) {
    const char *fields[] = {"'gone': 'u8'", "'new': 'u8'"};
    for (int i = 0; i < 40; i++) {
        fields[0] = format("%s, 'f%d': 'u8'", fields[0], i);
        fields[1] = format("'f%d': 'u8', %s", i, fields[1]);
    }
    for (int i = 0; i < 2; i++) {
        write_json(
            i ? "new.json" : "old.json",
            format("{'types': {'T': {'usage': 1, 'fields': {%s}}}, 'objects': [{'name': 'A', "
                   "'components': {'T': {'f7': %d}}}]}",
                   fields[i], i));
    }
    run_ok("bake -q old.json");
    const char *changes = told("old.report.json new.json");
    assert_contains(changes, "Type T: gone removed, new u8 added;");
    assert_contains(changes, "\nA: T.f7 0 -> 1\n");
}
END_TEST

START_TEST(what_it_cannot_read_exits_with_3) {
    static const char *const inputs[][2] = {
        {"", "empty-file"},
        {"{'objects': [{'usage': 'Dynamc'}]}", "unknown-flag"},
        {"{'entities': []}", "wrong-file"},
        {"{'format': 'bake-report'}", "wrong-file"},
        {"{'format': 'bake-report', 'version': 2, 'objects': []}", "newer-version"},
        {"{'format': 'bake-report', 'objects': [{'path': 'A', 'outc", "syntax"},
        {"{'format': 'bake-report', 'objects': [{'path': 'A', 'outcome': 'odd'}]}", "syntax"},
        {"{'format': 'bake-report', 'objects': [{'outcome': 'root'}]}", "wrong-file"},
        {"{'format': 'bake-report', 'objects': [{'world': {'position': [1]}}]}", "syntax"},
        {"{'format': 'bake-report', 'objects': [" POSED("1., 0, 0", "1, 1, 1") "]}", "syntax"},
        {"{'format': 'bake-report', 'objects': [" POSED("01, 0, 0", "1, 1, 1") "]}", "syntax"},
        {"{'format': 'bake-report', 'objects': [" POSED("0, 0, 0", "1, 1, 1, 1") "]}", "syntax"},
        {"{'format': 'bake-report', 'summary': {'objects': 99999999999999}}", "wrong-file"},
    };
    write_scene("old.json", ROCK(1));
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        write_json("bad.json", inputs[i][0]);
        Result result = run("bake diff old.json bad.json");
        ck_assert_int_eq(result.status, 3);
        assert_contains(result.err, format("[%s]", inputs[i][1]));
    }
    ck_assert_int_eq(run("bake -q old.json; head -c 200 old.bin | bake diff - old.bin").status, 3);
    ck_assert_int_eq(run("bake diff old.json").status, 2);
}
END_TEST

START_TEST(drives_git_diff) {
    write_json("levels/types.json", "{" TYPES "}");
    write_json("levels/a.json", "{'include': ['types.json'], 'objects': [" HP("'max': 1") "]}");
    write_file(".gitattributes", "levels/?.json diff=bake\n");
    run_ok("git init -q && git config diff.bake.command 'bake diff --git' && git add . && "
           "sed -i 's/: 1/: 2/' levels/a.json && cp levels/a.json levels/b.json && git add -N .");
    const char *out = run_ok("git --no-pager diff levels").out;
    assert_contains(out, "=== levels/a.json\nG: Hp.max 1 -> 2\n");
    assert_contains(out, "=== levels/b.json\nG added\n");
}
END_TEST

SUITE(diff) {
    tcase_add_loop_test(tests, tells_causes_and_consequences, 0, COUNT_OF(cases));
    tcase_add_test(tests, compares_blobs);
    tcase_add_test(tests, honours_the_tolerance);
    tcase_add_test(tests, folds_and_cuts_short_unless_all_is_asked_for);
    tcase_add_test(tests, json_lists_every_object);
    tcase_add_test(tests, names_stay_text);
    tcase_add_test(tests, blames_the_rules);
    tcase_add_test(tests, reads_a_report_that_was_formatted_again);
    tcase_add_test(tests, compares_a_reports_poses_however_they_are_spelled);
    tcase_add_test(tests, components_that_start_alike_are_told_apart);
    tcase_add_test(tests, outcomes_and_paths_that_start_alike_are_told_apart);
    tcase_add_test(tests, components_that_repeat_in_a_report_may_still_differ);
    tcase_add_test(tests, equal_bytes_in_two_sections_are_not_equal_content);
    tcase_add_test(tests, finds_the_fields_of_a_wide_type_in_any_order);
    tcase_add_test(tests, what_it_cannot_read_exits_with_3);
    tcase_add_test(tests, drives_git_diff);
}
