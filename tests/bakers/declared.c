// Bakers that a scene declares.
#include "support/examples.h"

#define TYPES                                                                             \
    "'types': {'Tag': {}, 'Speed': {'fields': {'value': {'type': 'f32', 'default': 3}}}," \
    "  'Count': {'fields': {'n': 'u64'}}, 'Link': {'fields': {'to': 'entity'}},"          \
    "  'Box': {'fields': {'size': {'type': 'vec3', 'default': [1, 1, 1]}}},"              \
    "  'Trip': {'fields': {'from': 'string', 'legs': 'Speed[]'}}},"

// One baker, B, of the authoring component X.
#define BAKER(keys) "{" TYPES "'bakers': [{'name': 'B', 'authoring': 'X', " keys "}],"
#define A(fields) "{'name': 'A', 'components': {'X': " fields "}}"
#define B(fields) "{'name': 'B', 'components': {'X': " fields "}}"
#define C(fields) "{'name': 'C', 'components': {'X': " fields "}}"
#define OBJECTS(list) "'objects': [" list "]}"

static const Example values[] = {
    {"a literal, with a usage of None",
     BAKER("'add': {'Speed': {'value': 5}, 'Tag': {}}") OBJECTS(A("{}")),
     .facts = {{"A", "types", "Speed Tag"},
               {"A", "Speed/value", "5"},
               {"A", "outcome", "no-transform"}}},
    {"the default is in the authoring field's units",
     BAKER("'add': {'Speed': {'value': {'from': 'kmh', 'scale': 0.25, 'default': 40}}}")
         OBJECTS(A("{'kmh': 8}") "," B("{}") "," C("{'kmh': null}")),
     .facts = {{"A", "Speed/value", "2"}, {"B", "Speed/value", "10"}, {"C", "Speed/value", "10"}}},
    {"with no value and no default, the type's default is not scaled",
     BAKER("'add': {'Speed': {'value': {'from': 'kmh', 'scale': 10}}}") OBJECTS(A("{}")),
     .facts = {{"A", "Speed/value", "3"}}},
    {"subfields, parts of vectors and items of lists",
     BAKER("'add': {'Box': {'size': [{'from': 'a.b.c'}, {'from': 'v.y'}, {'from': 'list.2'}]}}")
         OBJECTS(A("{'a': {'b': {'c': 4}}, 'v': [0, 5, 0], 'list': [0, 0, 6]}") "," B(
             "{'a.b.c': 7, 'v': {'x': 0, 'Y': 8, 'z': 0}, 'list': [0, 0, 9]}")),
     .facts = {{"A", "Box/size", "[4,5,6]"}, {"B", "Box/size", "[7,8,9]"}}},
    {"a part of a vector with no value has its default",
     BAKER("'add': {'Box': {'size': [{'from': 'w'}, {'from': 'h', 'scale': 2}, 5]},"
           "        'Motion': {'velocity': {'z': {'from': 'go'}, 'x': 1, 'y': 2}}}")
         OBJECTS(A("{'w': 4}")),
     .facts = {{"A", "Box/size", "[4,1,5]"}, {"A", "Motion/velocity", "[1,2,0]"}}},
    {"a whole vector is scaled",
     BAKER("'add': {'Box': {'size': {'from': 'half', 'scale': 2}}}")
         OBJECTS(A("{'half': [1, 2, 3]}")),
     .facts = {{"A", "Box/size", "[2,4,6]"}}},
    {"a scaled fraction may fill an integer",
     BAKER("'add': {'Count': {'n': {'from': 'share', 'scale': 100}}}")
         OBJECTS(A("{'share': 0.07}")),
     .facts = {{"A", "Count/n", "7"}}},
    {"a field may be called from, and a list may be put together",
     BAKER("'add': {'Trip': {'from': {'from': 'port'},"
           "                 'legs': [{'value': {'from': 'first'}}, {}, {'from': 'absent'}]}}")
         OBJECTS(A("{'port': 'Hull', 'first': 1}")),
     .facts = {{"A", "Trip", "{'from':'Hull','legs':[{'value':1},{'value':3}]}"}}},
    {"a whole component from one field",
     BAKER("'add': {'Speed': {'from': 'speed'}}") OBJECTS(A("{'speed': {'value': 9}}") "," B("{}")),
     .facts = {{"A", "Speed/value", "9"}, {"B", "Speed/value", "3"}}},
    {"null is a value for a reference",
     BAKER("'add': {'Link': {'to': {'from': 'target', 'default': 'C'}}}")
         OBJECTS(A("{'target': null}") "," B("{}") ", {'name': 'C'}"),
     .facts = {{"A", "Link/to", "null"}, {"B", "Link/to", "'C'"}}},
    {"hexadecimal text fills a list of integers, as Unity packs them",
     "{'types': {'T': {'fields': {'ids': 'i32[]', 'on': 'bool[]', 'none': 'u8[]',"
     "                            'modes': {'type': 'u8[]', 'enum': ['a', 'b']}}}},"
     " 'bakers': [{'name': 'B', 'authoring': 'X', 'add': {'T': {'ids': {'from': 'ids'},"
     "   'on': {'from': 'on'}, 'none': {'from': 'none'}, 'modes': {'from': 'modes'}}}}]," OBJECTS(
         A("{'ids': '01010000feffFFff', 'on': '0001', 'none': '', 'modes': '01000000'}")),
     .facts = {{"A", "T", "{'ids':[257,-2],'modes':['b'],'none':[],'on':[false,true]}"}}},
    {"asText turns numbers into text",
     "{'types': {'T': {'fields': {'label': 'string', 'tags': 'string[]'}}},"
     " 'bakers': [{'name': 'B', 'authoring': 'X', 'add': {'T': {"
     "   'label': {'from': 'label', 'asText': true}, 'tags': {'from': 'tags', 'asText': true}}}}]," OBJECTS(
         A("{'label': 12, 'tags': ['a', -1.5]}")),
     .facts = {{"A", "T", "{'label':'12','tags':['a','-1.5']}"}}},
    {"text that is not hexadecimal fills no list",
     "{'types': {'T': {'fields': {'ids': 'i32[]'}}},"
     " 'bakers': [{'name': 'B', 'authoring': 'X', 'add': {'T': {'ids': {'from': 'ids'}}}}]," OBJECTS(
         A("{'ids': '010100'}") "," B("{'ids': 10000000}")),
     .diagnostics = "wrong-type in A; wrong-type in B"},
    {"a value that does not fit is blamed on its object",
     BAKER("'add': {'Count': {'n': {'from': 'n'}}}") OBJECTS(A("{'n': 1}") "," B("{'n': -1}")),
     .diagnostics = "out-of-range in B"},
    {"a bad literal is reported once, used or not",
     BAKER("'add': {'Count': {'n': -1}}") OBJECTS(A("{}") "," B("{}")),
     .diagnostics = "out-of-range"},
    {"a bad default is reported once, used or not",
     BAKER("'add': {'Count': {'n': {'from': 'n', 'default': 1, 'scale': 0.5}}}")
         OBJECTS(A("{'n': 2}")),
     .diagnostics = "wrong-type"},
    {"a misspelled from", BAKER("'add': {'Count': {'n': {'form': 'n'}}}") OBJECTS(A("{'n': 2}")),
     .diagnostics = "wrong-type", .says = "or {'from': 'field'}"},
    {"mistakes in a definition",
     BAKER("'add': {'Sped': {}, 'Count': {'m': 1}, 'Speed': {'value': {'from': 'a', 'scal': 2}}}")
         OBJECTS(A("{'a': 1}")),
     .diagnostics = "unknown-type; unknown-field; unknown-key", .says = "did you mean 'Speed'"},
};
EXAMPLES_TEST(values)

static const Example conditions[] = {
    {"a baker that does not match requests nothing",
     BAKER("'when': {'on': true}, 'usage': 'Dynamic', 'add': {'Speed': {'value': {'from': 'v'}}},"
           "'entities': [{'name': 'E'}]")
         OBJECTS(A("{'on': 1}") "," B("{'on': false, 'v': 2}") "," C("{}")),
     .paths = "A, A/+E, B, C",
     .facts = {{"A", "outcome", "root"},
               {"B", "outcome", "stripped"},
               {"C", "outcome", "stripped"}}},
    {"every condition must hold, and an absent field matches none",
     BAKER("'when': {'n': {'>': 1, '<=': 2}, 'm.kind': {'!=': 'off'}}")
         OBJECTS(A("{'n': 2.0, 'm': {'kind': 'on'}}") "," B("{'n': 3, 'm': {'kind': 'on'}}") "," C(
             "{'n': 2}")),
     .facts = {{"A", "outcome", "no-transform"},
               {"B", "outcome", "stripped"},
               {"C", "outcome", "stripped"}}},
    {"an enum matches by name or by index",
     "{'bakers': [{'name': 'B', 'authoring': 'Light', 'when': {'kind': 'spot'}, 'usage': 2}],"
     " 'objects': [{'name': 'A', 'components': {'Light': {'kind': 1}}},"
     "   {'name': 'B', 'components': {'Light': {'kind': 'spot'}}},"
     "   {'name': 'C', 'components': {'Light': {'kind': 'area'}}}]}",
     .facts = {{"A", "outcome", "root"}, {"B", "outcome", "root"}, {"C", "outcome", "immobile"}}},
    {"a list has no order", BAKER("'when': {'n': {'>': [1]}}") OBJECTS(A("{'n': 2}")),
     .diagnostics = "wrong-type"},
    {"conditions keep two bakers of one type apart",
     "{" TYPES "'bakers': ["
     " {'name': 'Slow', 'authoring': 'X', 'when': {'fast': false}, 'add': {'Speed': {'value': 1}}},"
     " {'name': 'Fast', 'authoring': 'X', 'when': {'fast': true}, 'add': {'Speed': {'value': 9}}}]," OBJECTS(
         A("{'fast': true}") "," B("{'fast': false}")),
     .facts = {{"A", "Speed/value", "9"}, {"B", "Speed/value", "1"}}},
    {"two bakers add one type",
     "{" TYPES "'bakers': [{'name': 'Two', 'authoring': 'X', 'add': {'Tag': {}}},"
     "                     {'name': 'One', 'authoring': 'X', 'add': {'Tag': {}}}]," OBJECTS(
         A("{}")),
     .diagnostics = "baker-conflict in A", .says = "One and Two both add Tag"},
    {"a field is used if any baker reads it",
     "{" TYPES "'bakers': ["
     " {'name': 'One', 'authoring': 'X', 'add': {'Speed': {'value': {'from': 'engine.speed'}}}},"
     " {'name': 'Two', 'authoring': 'X', 'add': {'Count': {'n': {'from': 'n'}}}}]," OBJECTS(
         A("{'n': 1, 'engine': {'speed': 2, 'fuel': 3}}")),
     .diagnostics = "unused-field in A", .says = "X.engine.fuel"},
    {"a component that no baker takes requests nothing",
     BAKER("'usage': []") OBJECTS(A("{}") ", {'name': 'B', 'components': {'Y': {'n': 1}}}"),
     .facts = {{"B", "outcome", "stripped"}}, .diagnostics = "no-baker in B"},
    {"a baker needs a name and a component", "{'bakers': [{}]}",
     .diagnostics = "missing-key; missing-key"},
};
EXAMPLES_TEST(conditions)

static const Example additional[] = {
    {"they follow the children, by component and then by baker",
     "{'bakers': [{'name': 'B', 'authoring': 'Y', 'entities': [{'name': 'Last'}]},"
     "  {'name': 'Z', 'authoring': 'X', 'entities': [{'name': 'Dust'}, {}]},"
     "  {'name': 'C', 'authoring': 'X', 'entities': [{'name': 'Smoke'}, {'name': 'Dust'}]}],"
     " 'objects': [{'name': 'A', 'components': {'Y': {}, 'X': {}}, 'children': [{'name': 'Dust'}]},"
     "  {'name': 'B'}]}",
     .paths = "A, A/Dust, A/+Smoke, A/+Dust, A/+Dust#2, A/+Object, A/+Last, B"},
    {"they have their own components, and inherit tags and the section",
     BAKER(
         "'add': {'Link': {'to': './+E'}},"
         "'entities': [{'name': 'E', 'add': {'Link': {'to': '.'}, 'Count': {'n': {'from': 'n'}}}}]")
         OBJECTS("{'name': 'A', 'active': false, 'section': 2, 'components': {'X': {'n': 5}}}"),
     .facts = {{"A", "Link/to", "'A/+E'"},
               {"A/+E", "Link/to", "'A'"},
               {"A/+E", "Count/n", "5"},
               {"A/+E", "types", "Count Disabled Link"},
               {"A/+E", "section", "2"}}},
    {"each later one of a kind is on its own entity, and requests both",
     "{" TYPES "'bakers': [{'name': 'B', 'authoring': 'X', 'when': {'n': {'>': 0}},"
     "  'usage': 'Dynamic', 'add': {'Count': {'n': {'from': 'n'}}}},"
     "  {'name': 'C', 'authoring': 'X', 'when': {'n': 3}, 'add': {'Tag': {}}}]," OBJECTS(
         A("[{'n': 0}, {'n': 2}, {'n': 0}, {'n': 3}]")),
     .paths = "A, A/+X, A/+X#2",
     .facts = {{"A", "types", "LocalToWorld LocalTransform"},
               {"A/+X", "Count/n", "2"},
               {"A/+X", "outcome", "child"},
               {"A/+X#2", "Count/n", "3"},
               {"A/+X#2", "Tag", "{}"}}},
    {"an empty list is no component", BAKER("'usage': []") OBJECTS(A("[]") "," B("[{}]")),
     .paths = "A, B", .facts = {{"A", "outcome", "stripped"}, {"B", "outcome", "no-transform"}}},
    {"a reference to one that does not exist",
     BAKER("'add': {'Link': {'to': './+Dusk'}}, 'entities': [{'name': 'Dust'}]") OBJECTS(A("{}")),
     .diagnostics = "unknown-reference in A", .says = "additional entity"},
};
EXAMPLES_TEST(additional)

START_TEST(the_order_of_bakers_and_components_changes_nothing) {
    const char *scene = "{" TYPES "'bakers': [%s, %s], 'objects': [{'components': {%s}}]}";
    const char *one = "{'name': 'One', 'authoring': 'X', 'add': {'Tag': {}}, 'entities': [{}]}";
    const char *two = "{'name': 'Two', 'authoring': 'Y', 'entities': [{'usage': 'Dynamic'}]}";
    write_json("a.json", format(scene, one, two, "'X': {}, 'Y': {}"));
    write_json("b.json", format(scene, two, one, "'Y': {}, 'X': {}"));
    run_ok("bake a.json && bake b.json");
    ck_assert(files_equal("a.bin", "b.bin"));
    ck_assert(files_equal("a.report.json", "b.report.json"));
}
END_TEST

START_TEST(fields_are_found_in_two_very_wide_objects) {
    Text fields = {.heap = test_heap()};
    for (int i = 0; i < 300; i++) {
        text_format(&fields, "'f%d': %d, ", i, i);
    }
    const char *scene =
        "{'types': {'Pair': {'fields': {'a': 'u32', 'b': 'u32', 'c': 'u32'}}},"
        " 'bakers': [{'name': 'B', 'authoring': 'X', 'usage': [], 'add': {'Pair': {"
        "   'a': {'from': 'f299'}, 'b': {'from': 'in.last'}, 'c': {'from': 'last', 'default': 5}}}}],"
        " 'objects': [{'components': {'X': {%s 'in': {%s 'last': 7}}}}]}";
    Job *job =
        bake_json(format(scene, text_string(&fields), text_string(&fields)), (JobOptions){0});
    const uint32_t expected[] = {299, 7, 5};
    ck_assert_mem_eq(component_of(job, 0, "Pair"), expected, sizeof expected);
}
END_TEST

SUITE(declared_bakers) {
    tcase_add_test(tests, fields_are_found_in_two_very_wide_objects);
    add_examples(tests, values);
    add_examples(tests, conditions);
    add_examples(tests, additional);
    tcase_add_test(tests, the_order_of_bakers_and_components_changes_nothing);
}
