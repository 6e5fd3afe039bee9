// Objects: paths, references, flat parents and sections.
#include "support/examples.h"

#define LINK "'types': {'Link': {'usage': [], 'fields': {'to': 'entity'}}},"
#define TO(reference) "'components': {'Link': {'to': '" reference "'}}"

static const Example paths[] = {
    {"siblings of one name are numbered",
     "{'objects': [{'usage': []}, {'name': ''}, {'name': 'A', 'children': [{'name': 'A'},"
     "  {'name': 'a'}, {'name': 'A'}]}, {'name': 'Object'}, {'name': 'A'}]}",
     .paths = "Object, Object#2, A, A/A, A/a, A/A#2, Object#3, A#2"},
    {"what would mean something in a path is escaped",
     "{'objects': [{'name': 'a/b', 'usage': []}, {'name': 'a#2'}, {'name': 'a\\\\b'},"
     "  {'name': '@a@'}, {'name': '+a+'}, {'name': '..'}, {'name': ' a '}]}",
     .paths = "a\\/b, a\\#2, a\\\\b, \\@a@, \\+a+, \\..,  a "},
    {"an error has the whole path, though names come later",
     "{'objects': [{'name': 'A'}, {'children': [{'scale': 'big', 'name': 'x/y'}], 'name': 'A'}],"
     " 'prefabs': {'P': {'children': [{'static': 3}]}}}",
     .diagnostics = "wrong-type in A#2/x\\/y; wrong-type in @P/Object"},
};
EXAMPLES_TEST(paths)

// Each is written on Ship/Deck.
static const struct {
    const char *reference;
    const char *target; // null if it names nothing
    const char *says;
} references[] = {
    {"Ship", "Ship", NULL},
    {"Ship/Mast", "Ship/Mast", NULL},
    {"Ship/Mast#2", "Ship/Mast#2", NULL},
    {".", "Ship/Deck", NULL},
    {"..", "Ship", NULL},
    {"./Hatch", "Ship/Deck/Hatch", NULL},
    {"../Mast#2", "Ship/Mast#2", NULL},
    {"../../Port", "Port", NULL},
    {"#top", "Ship/Mast#2", NULL},
    {"#ship/Deck/Hatch", "Ship/Deck/Hatch", NULL},
    {"#7", "Port", NULL},
    {"a\\\\/b", "a\\\\/b", NULL},
    {"\\\\@home", "\\\\@home", NULL},
    {"\\\\.", "\\\\.", NULL},
    {"@Flag", "@Flag", NULL},
    {"@Flag/Cloth", "@Flag/Cloth", NULL},
    {"Ship/Mats", NULL, "did you mean 'Ship/Mast'"},
    {"Shp/Mast", NULL, "did you mean 'Ship/Mast'"},
    {"port", NULL, "did you mean 'Port'"},
    {"Hatch", NULL, "did you mean 'Ship/Deck/Hatch'"},
    {"./Htach", NULL, "did you mean './Hatch'"},
    {"#tpo", NULL, "did you mean '#top'"},
    {"top", NULL, "did you mean '#top'"},
    {"#Hatch", NULL, "did you mean 'Ship/Deck/Hatch'"},
    {"a/b", NULL, "did you mean 'a\\/b'"},
    {"@Flg", NULL, "did you mean '@Flag'"},
    {"Flag", NULL, "did you mean '@Flag'"},
    {"@Flag/Clot", NULL, "did you mean '@Flag/Cloth'"},
    {"Ship/Mast#3", NULL, "did you mean 'Ship/Mast#2'"},
    {"/Ship/Mast", NULL, "did you mean 'Ship/Mast'"},
    {"../..", NULL, "a reference is"},
    {"../../..", NULL, "a reference is"},
    {"", NULL, "null"},
};

START_TEST(a_reference_finds_its_target) {
    write_json("flag.json", "{'prefabs': {'Flag': {'children': [{'name': 'Cloth'}]}}}");
    Example example = {references[_i].reference, .says = references[_i].says};
    example.scene = format(
        "{" LINK
        "'include': ['flag.json'], 'objects': [{'name': 'Ship', 'id': 'ship', 'children': ["
        "  {'name': 'Mast'}, {'name': 'Mast', 'id': 'top'},"
        "  {'name': 'Deck', " TO(
            "%s") ", 'children': [{'name': 'Hatch'}]}]},"
                  " {'name': 'Port', 'id': 7}, {'name': 'a/b'}, {'name': '@home'}, {'name': '.'}]}",
        references[_i].reference);
    if (references[_i].target) {
        example.facts[0] = (Fact){"Ship/Deck", "Link/to", format("'%s'", references[_i].target)};
    } else {
        example.diagnostics = "unknown-reference in Ship/Deck";
    }
    check_example(&example);
}
END_TEST

static const Example flat[] = {
    {"a parent may come earlier or later, and its own children come first",
     "{'objects': [{'name': 'Early', 'parent': 'ship', 'position': [0, 1, 0], 'usage': 1},"
     "  {'name': 'Ship', 'id': 'ship', 'position': [5, 0, 0], 'usage': 2,"
     "   'children': [{'name': 'Own', 'id': 'own'}]},"
     "  {'name': 'Late', 'parent': '#ship'}, {'name': 'Deep', 'parent': 'own'}, {'name': 'Top'}]}",
     .paths = "Ship, Ship/Own, Ship/Own/Deep, Ship/Early, Ship/Late, Top",
     .facts = {{"Ship/Early", "LocalToWorld/value", "[1,0,0,0,0,1,0,0,0,0,1,0,5,1,0,1]"},
               {"Ship/Early", "Parent/value", "'Ship'"}}},
    {"an instance may be a parent and have one",
     "{'prefabs': {'P': {'usage': [], 'children': [{'name': 'In'}]}}, 'objects': ["
     "  {'name': 'Added', 'parent': 1}, {'prefab': 'P', 'id': 1, 'parent': 0}, {'id': 0}]}",
     .paths = "Object, Object/P, Object/P/In, Object/P/Added"},
    {"an unknown parent", "{'objects': [{'id': 'ship'}, {'name': 'A', 'parent': 'shop'}]}",
     .diagnostics = "unknown-parent in A", .says = "did you mean 'ship'"},
    {"its own parent", "{'objects': [{'name': 'A', 'id': 'a', 'parent': 'a'}]}",
     .diagnostics = "parent-cycle in A", .says = "a -> a"},
    {"a cycle through children",
     "{'objects': [{'name': 'A', 'id': 'a', 'parent': 'b', 'children': [{'id': 'b'}]}]}",
     .diagnostics = "parent-cycle in A", .says = "a -> b -> a"},
    {"only at the top", "{'objects': [{'id': 'a'}, {'name': 'B', 'children': [{'parent': 'a'}]}]}",
     .diagnostics = "misplaced-key in B"},
    {"ids are unique",
     "{'objects': [{'id': 'a'}, {'name': 'B', 'children': [{'name': 'C', 'id': 'a'}]}]}",
     .diagnostics = "duplicate-id in B/C"},
};
EXAMPLES_TEST(flat)

static const Example sections[] = {
    {"a section is inherited, and may be left",
     "{'objects': [{'name': 'A', 'section': 3, 'usage': 1, 'children': ["
     "  {'name': 'B', 'usage': 1}, {'name': 'C', 'usage': 1, 'section': 0}]},"
     "  {'name': 'D', 'usage': 1}]}",
     .facts = {{"A", "section", "3"},
               {"A/B", "section", "3"},
               {"A/C", "section", "0"},
               {"D", "section", "0"}}},
    {"anything may point into its own section or section 0",
     "{" LINK "'objects': [{'name': 'A', 'usage': 2, 'children': ["
     "  {'name': 'B', 'usage': 1, 'section': 1, " TO("C") "}]},"
                                                          "  {'name': 'C', 'section': 1, " TO(
                                                              "A") "}]}",
     .facts = {{"A/B", "Parent/value", "'A'"}, {"A/B", "Link/to", "'C'"}, {"C", "Link/to", "'A'"}}},
    {"a Parent in another section",
     "{'objects': [{'name': 'A', 'usage': 2, 'section': 1, 'children': ["
     "  {'name': 'B', 'usage': 1, 'section': 0}]}]}",
     .diagnostics = "cross-section in A/B"},
    {"a reference into another section",
     "{" LINK "'objects': [{'name': 'A', 'section': 1}, {'name': 'B', 'section': 2, " TO("A") "}]}",
     .diagnostics = "cross-section in B", .says = "from section 2 to A in section 1"},
    {"a prefab entity is in section 0, and an instance where it says",
     "{" LINK "'prefabs': {'P': {'section': 4, 'usage': 1}},"
     " 'objects': [{'prefab': 'P'}, {'prefab': 'P', 'section': 5, " TO("@P") "}]}",
     .facts = {{"P", "section", "4"}, {"P#2", "section", "5"}, {"@P", "section", "0"}}},
    {"a section is a whole number", "{'objects': [{'section': -1}, {'section': 0.5}]}",
     .diagnostics = "out-of-range in Object; wrong-type in Object#2"},
};
EXAMPLES_TEST(sections)

static const Example mistakes[] = {
    {"a pose given twice",
     "{'objects': [{'scale': 2, 'matrix': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]},"
     "  {'euler': [0, 0, 0], 'rotation': [0, 0, 0, 1]}]}",
     .diagnostics = "pose-conflict in Object; pose-conflict in Object#2"},
    {"poses that are none",
     "{'objects': [{'name': 'A', 'rotation': [0, 0, 0, 0]}, {'name': 'B', 'position': [1e39, 0, 0]},"
     "  {'name': 'C', 'matrix': [1,0,0,5, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]}",
     .diagnostics = "bad-pose in A; bad-pose in B; bad-pose in C"},
    {"usages that are none",
     "{'objects': [{'usage': 32}, {'usage': 'Dynamic|Fast'}, {'usage': {}}]}",
     .diagnostics = "out-of-range in Object; unknown-flag in Object#2; wrong-type in Object#3"},
    {"one run finds every independent error",
     "{" LINK "'bakers': [{'name': 'B'}], 'objects': [{'name': 'A', 'postion': []},"
     "  {'name': 'B', 'prefab': 'P'}, {'name': 'C', " TO("D") "}]}",
     .diagnostics = "unknown-key in A; missing-key; unknown-prefab in B; unknown-reference in C"},
    {"a newer version is the only error", "{'things': [], 'version': 2}",
     .diagnostics = "newer-version"},
    {"every key is optional", "{}", .paths = "", .diagnostics = "empty-scene"},
};
EXAMPLES_TEST(mistakes)

static const char *chain_of(int depth, bool as_flat) {
    Text scene = {.heap = test_heap()};
    text_put(&scene, "{'objects': [{'id': 0, 'usage': 2");
    for (int i = 1; i < depth; i++) {
        text_put(&scene,
                 as_flat ? format("}, {'id': %d, 'parent': %d", i, i - 1) : ", 'children': [{");
        text_put(&scene, as_flat ? ", 'usage': 2" : "'usage': 2");
    }
    for (int i = 1; i < depth && !as_flat; i++) {
        text_put(&scene, "}]");
    }
    text_put(&scene, "}]}");
    return text_string(&scene);
}

START_TEST(a_tree_may_be_1024_deep_in_either_form) {
    ck_assert_str_eq(diagnostics_of(bake_json(chain_of(1024, _i), (JobOptions){0})), "");
    ck_assert_str_eq(diagnostics_of(bake_json(chain_of(1025, _i), (JobOptions){0})), "limit");
}
END_TEST

START_TEST(a_path_may_be_32_kib_long) {
    const char *scene = "{'objects': [{'name': '%0*d', 'children': [{'name': 'A', 'usage': 1}]}]}";
    ck_assert_str_eq(diagnostics_of(bake_json(format(scene, 32766, 0), (JobOptions){0})), "");
    ck_assert_str_eq(diagnostics_of(bake_json(format(scene, 32767, 0), (JobOptions){0})), "limit");
}
END_TEST

static const char *const same_scene[] = {
    "\xef\xbb\xbf{'objects': [{'name': 'A', 'position': [1, 2, 3], 'usage': 6, 'section': 1000}]}",
    "// A\r\n{'objects': /* B */ [\r{'name': 'A', 'position': [1, 2, 3,], 'usage': 6,\n"
    " 'section': 1000,},],}",
    "{'OBJECTS': [{'Section': 1e3, 'Usage': 'worldspace | DYNAMIC', 'POSITION': ['1', 2.0, 3],"
    " 'Name': 'A'}], 'Version': 1.0}",
    "{'$schema': 'x', 'types': null, 'objects': [{'name': 'A', '_note': [{}], 'extras': {'id': 1},"
    " 'position': {'x': 1, 'y': 2, 'z': 3}, 'usage': ['Dynamic', 'WorldSpace'], 'section': '1000',"
    " 'id': null, 'scale': null, 'matrix': null, 'children': null, 'components': null}]}",
};

START_TEST(spelling_changes_nothing) {
    write_json("clean.json",
               "{'objects': [{'name': 'A', 'position': [1, 2, 3], 'usage': 6, 'section': 1000}]}");
    write_json("other.json", same_scene[_i]);
    run_ok("bake clean.json --strict && bake other.json --strict");
    ck_assert(files_equal("clean.bin", "other.bin"));
}
END_TEST

SUITE(objects) {
    add_examples(tests, paths);
    tcase_add_loop_test(tests, a_reference_finds_its_target, 0, COUNT_OF(references));
    add_examples(tests, flat);
    add_examples(tests, sections);
    add_examples(tests, mistakes);
    tcase_add_loop_test(tests, a_tree_may_be_1024_deep_in_either_form, 0, 2);
    tcase_add_test(tests, a_path_may_be_32_kib_long);
    tcase_add_loop_test(tests, spelling_changes_nothing, 0, COUNT_OF(same_scene));
}
