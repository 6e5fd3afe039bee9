// Systems that a scene declares: queries, effects and order.
#include "support/examples.h"

#define TYPES                                                                               \
    "'types': {'Hit': {}, 'Red': {'usage': []}, 'Big': {'usage': []},"                      \
    "  'Range': {'fields': {'low': 'f32', 'high': {'type': 'f32', 'default': 9}}},"         \
    "  'Data': {'usage': [], 'fields': {'f': 'f32', 'n': 'u8', 'big': 'u64', 'on': 'bool'," \
    "    's': 'string', 'v': 'vec3', 'to': 'entity', 'range': 'Range', 'list': 'u8[]',"     \
    "    'mode': {'enum': ['off', 'slow', 'fast']}}}},"

static const char *const queried_objects =
    "[{'name': 'A', 'components': {'Red': {}, 'Data': {'f': 0.1, 'n': 1, 'on': true, 's': 'a',"
    "    'big': 9007199254740993, 'v': [1, 2, 3], 'to': 'B', 'mode': 'slow'}}},"
    " {'name': 'B', 'active': false, 'components': {'Red': {}, 'Big': {}, 'Data': {'f': 2, 'n': 2,"
    "    's': 'b', 'big': 9007199254740992, 'range': {'low': 5}, 'mode': 'fast'}}},"
    " {'name': 'C', 'static': true, 'usage': 'Renderable', 'components': {'Big': {}}}]";

static const struct {
    const char *query;
    const char *matches; // or the error
} queries[] = {
    {"null", "ABC"},
    {"{'all': [], 'any': [], 'none': [], 'where': {}}", "ABC"},
    {"{'all': ['Red', 'Big']}", "B"},
    {"{'any': ['Big', 'Hit']}", "BC"},
    {"{'none': ['Static', 'Disabled']}", "A"},
    {"{'all': 'Red', 'none': 'Big'}", "A"},
    {"{'all': ['LocalToWorld']}", "C"},
    {"{'where': {'Data.n': {'<': 2}}}", "A"},
    {"{'where': {'Data.n': {'<=': 2}}}", "AB"},
    {"{'where': {'Data.n': {'==': 2}}}", "B"},
    {"{'where': {'Data.n': {'!=': 2}}}", "A"},
    {"{'where': {'Data.n': {'>=': 1}}}", "AB"},
    {"{'where': {'Data.n': {'>': 1}}}", "B"},
    {"{'where': {'Data.n': {'>': 0.5, '<': 1.5}}}", "A"},
    {"{'where': {'Data.n': {'<': 1000}, 'Data.s': 'b'}}", "B"},
    {"{'where': {'Data.f': 0.1}}", "A"},
    {"{'where': {'Data.f': {'>': 0.1}}}", "B"},
    {"{'where': {'Data.big': 9007199254740993}}", "A"},
    {"{'where': {'Data.on': true}}", "A"},
    {"{'where': {'Data.s': {'>': 'a'}}}", "B"},
    {"{'where': {'Data.v': [1, 2, 3]}}", "A"},
    {"{'where': {'Data.v.y': {'>': 1}}}", "A"},
    {"{'where': {'Data.range.low': 5}}", "B"},
    {"{'where': {'Data.range': {'low': 5}}}", "B"},
    {"{'where': {'Data.mode': 'fast'}}", "B"},
    {"{'where': {'Data.mode': {'>=': 'slow'}}}", "AB"},
    {"{'where': {'Data.to': null}}", "B"},
    {"{'where': {'Data.to': {'!=': null}}}", "A"},
    {"{'all': ['Rde']}", "unknown-type"},
    {"{'every': ['Red']}", "unknown-key"},
    {"{'where': {'Data': 1}}", "unknown-field"},
    {"{'where': {'Data.m': 1}}", "unknown-field"},
    {"{'where': {'Data.n.x': 1}}", "unknown-field"},
    {"{'where': {'Data.n': {'=': 1}}}", "unknown-key"},
    {"{'where': {'Data.n': 'many'}}", "wrong-type"},
    {"{'where': {'Data.mode': 'quick'}}", "unknown-name"},
    {"{'where': {'Data.v': {'<': [1, 2, 3]}}}", "wrong-type"},
    {"{'where': {'Data.list': [1]}}", "wrong-type"},
};

START_TEST(a_query_picks_its_entities) {
    Job *job = bake_json(format("{" TYPES "'systems': [{'name': 'S', 'query': %s,"
                                " 'add': {'Hit': {}}}], 'objects': %s}",
                                queries[_i].query, queried_objects),
                         (JobOptions){0});
    Text found = {.heap = test_heap()};
    text_put(&found, diagnostics_of(job));
    const cJSON *dump = job->blob.data ? parse_json(dump_of(job)) : NULL;
    for (int i = 0; i < 3; i++) {
        text_add(&found, &"ABC"[i], json_at(dump, format("entities/%d/components/Hit", i)) != NULL);
    }
    ck_assert_str_eq(text_string(&found), queries[_i].matches);
}
END_TEST

static const Example effects[] = {
    {"entities with RotationSpeed are tagged",
     "{'types': {'RotationSpeed': {'fields': {'radiansPerSecond': 'f32'}}, 'Spinning': {}},"
     " 'bakers': [{'name': 'SpinBaker', 'authoring': 'Spin', 'usage': 'Dynamic', 'add': {"
     "   'RotationSpeed': {'radiansPerSecond': {'from': 'degrees', 'scale': 0.0174533}}}}],"
     " 'systems': [{'name': 'TagSpinning', 'add': {'Spinning': {}}, 'query': {"
     "   'all': ['RotationSpeed'], 'where': {'RotationSpeed.radiansPerSecond': {'>': 0}}}}],"
     " 'objects': [{'name': 'Fan', 'components': {'Spin': {'degrees': 100}}},"
     "   {'name': 'Still', 'components': {'Spin': {}}}, {'name': 'Rock', 'usage': 'Dynamic'}]}",
     .facts = {{"Fan", "RotationSpeed/radiansPerSecond", "1.74533"},
               {"Fan", "Spinning", "{}"},
               {"Still", "Spinning", "absent"},
               {"Rock", "Spinning", "absent"}}},
    {"add sets only the fields that it names, at any depth",
     "{" TYPES "'systems': [{'name': 'S', 'add': {'Data': {'n': 5, 'range': {'high': 7}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Data': {'f': 1, 'range': {'low': 2}}}},"
     "   {'name': 'B', 'usage': []}]}",
     .facts = {{"A", "Data/f", "1"},
               {"A", "Data/n", "5"},
               {"A", "Data/range", "{'high':7,'low':2}"},
               {"B", "Data/f", "0"},
               {"B", "Data/range", "{'high':7,'low':0}"}}},
    {"a part of a vector with no value has its default",
     "{" TYPES "'systems': [{'name': 'S', 'add': {'Data': {'v': [{'from': 'Range.low'}, 5, 6]}}}],"
     " 'objects': [{'name': 'A', 'usage': []}]}",
     .facts = {{"A", "Data/v", "[0,5,6]"}}},
    {"from reads the entity as it was before the system",
     "{" TYPES "'systems': [{'name': 'S', 'add': {"
     "   'Data': {'f': {'from': 'Data.n'}, 'n': {'from': 'Data.f', 'scale': 2},"
     "            's': {'from': 'Data.mode'}, 'list': [{'from': 'Data.mode'}]},"
     "   'Range': {'low': {'from': 'Data.f'}, 'high': {'from': 'Light.range', 'default': 4}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Data': {'f': 3, 'n': 1, 'mode': 'fast'}}}]}",
     .facts = {{"A", "Data/f", "1"},
               {"A", "Data/n", "6"},
               {"A", "Data/s", "'fast'"},
               {"A", "Data/list", "[2]"},
               {"A", "Range", "{'high':4,'low':3}"}}},
    {"from reads the transform",
     "{" TYPES "'systems': [{'name': 'S', 'query': {'all': ['Parent']}, 'add': {"
     "   'Data': {'to': {'from': 'Parent.value'}, 'v': {'from': 'LocalTransform.position'}}}}],"
     " 'objects': [{'name': 'A', 'usage': 'Dynamic', 'children': ["
     "   {'name': 'B', 'usage': 'Dynamic', 'position': [1, 2, 3]}]}]}",
     .facts = {{"A/B", "Data/to", "'A'"}, {"A/B", "Data/v", "[1,2,3]"}}},
    {"a value that does not fit names its entity",
     "{" TYPES "'systems': [{'name': 'S', 'add': {'Data': {'n': {'from': 'Data.f'}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Data': {'f': 300}}}]}",
     .diagnostics = "out-of-range in A"},
    {"remove, after the values are read",
     "{" TYPES "'systems': [{'name': 'S', 'remove': ['Data', 'Red'],"
     "   'add': {'Range': {'low': {'from': 'Data.f'}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Data': {'f': 3}, 'Big': {}}}]}",
     .facts = {{"A", "types", "Big Range"}, {"A", "Range/low", "3"}}},
    {"adding and removing one type is a mistake",
     "{" TYPES "'systems': [{'name': 'S', 'remove': ['Hit'], 'add': {'Hit': {}}}]}",
     .diagnostics = "duplicate-key", .says = "both adds and removes Hit"},
    {"prefab entities match, and stripped ones are not saved",
     "{" TYPES "'systems': [{'name': 'S', 'add': {'Hit': {}}}], 'prefabs': {'P': {}},"
     " 'objects': [{'name': 'A', 'components': {'Data': {'to': '@P'}}}, {'name': 'Empty'}]}",
     .facts = {{"@P", "Hit", "{}"}, {"Empty", "outcome", "stripped"}}},
    {"a system's reference to a stripped entity becomes null",
     "{" TYPES "'systems': [{'name': 'S', 'query': {'all': ['Red']},"
     "   'add': {'Data': {'to': '../Empty'}}}],"
     " 'objects': [{'name': 'A', 'components': {'Red': {}}}, {'name': 'Empty'}]}",
     .facts = {{"A", "Data/to", "null"}, {"Empty", "outcome", "stripped"}},
     .diagnostics = "dropped-reference in A"},
    {"a system's reference does not put a prefab in the blob",
     "{" TYPES "'include': ['p.json'], 'systems': [{'name': 'S', 'add': {'Data': {'to': '@P'}}}],"
     " 'objects': [{'name': 'A', 'usage': []}]}",
     .files = {{"p.json", "{'prefabs': {'P': {}}}"}}, .paths = "A",
     .diagnostics = "dropped-reference in A"},
    {"a tag added before InheritTags is inherited",
     "{" TYPES "'systems': [{'name': 'S', 'group': 'Transform', 'before': ['InheritTags'],"
     "   'query': {'all': ['Red']}, 'add': {'Static': {}}}],"
     " 'objects': [{'name': 'A', 'components': {'Red': {}}, 'children': [{'usage': 1}]}]}",
     .facts = {{"A/Object", "types", "LocalToWorld Static"}}},
    {"a system may drop a subtree with BakingOnly",
     "{" TYPES "'systems': [{'name': 'S', 'query': {'all': ['Red']}, 'add': {'BakingOnly': {}}}],"
     " 'objects': [{'name': 'A', 'components': {'Red': {}}, 'children': [{'usage': 1}]},"
     "   {'name': 'B', 'usage': []}]}",
     .facts = {{"A/Object", "outcome", "baking-only"}, {"B", "types", ""}}},
};
EXAMPLES_TEST(effects)

#define SYSTEMS(list) "{'objects': [{'usage': []}], 'systems': [" list "]}"
#define TRANSFORM "InheritTags ResolveUsage CollapseToWorld"
#define FINISH "LinkGroups Strip CheckPoses"

static const Example orders[] = {
    {"by group, then built-ins, then as declared",
     SYSTEMS("{'name': 'Z', 'group': 'post'}, {'name': 'Y'}, {'name': 'X', 'group': 'Transform'},"
             "{'name': 'W', 'group': 'Baking'}"),
     .systems = TRANSFORM " X Y W Z " FINISH},
    {"after and before",
     SYSTEMS("{'name': 'A', 'after': ['C']}, {'name': 'B'}, {'name': 'C'},"
             "{'name': 'D', 'before': 'B', 'after': ['ResolveUsage']}"),
     .systems = TRANSFORM " C A D B " FINISH},
    {"between built-ins, which still come before a bystander",
     SYSTEMS(
         "{'name': 'Idle', 'group': 'Transform'},"
         "{'name': 'A', 'group': 'Transform', 'after': 'InheritTags', 'before': 'ResolveUsage'}"),
     .systems = "InheritTags A ResolveUsage CollapseToWorld Idle " FINISH},
    {"a later system sees an earlier one's work",
     "{" TYPES "'objects': [{'name': 'A', 'usage': []}], 'systems': ["
     "  {'name': 'Second', 'after': 'First', 'query': {'all': 'Red'}, 'add': {'Hit': {}}},"
     "  {'name': 'First', 'add': {'Red': {}}}]}",
     .facts = {{"A", "types", "Hit Red"}}},
    {"a cycle is shown",
     SYSTEMS(
         "{'name': 'Idle', 'after': 'A'}, {'name': 'A', 'after': 'B'}, {'name': 'B', 'after': 'C'},"
         "{'name': 'C', 'after': 'A'}"),
     .diagnostics = "system-order", .says = "A after B after C after A"},
    {"a cycle through built-ins",
     SYSTEMS(
         "{'name': 'A', 'group': 'Transform', 'after': 'ResolveUsage', 'before': 'InheritTags'}"),
     .diagnostics = "system-order", .says = "A after ResolveUsage after InheritTags after A"},
    {"against the order of the groups", SYSTEMS("{'name': 'A', 'before': 'ResolveUsage'}"),
     .diagnostics = "system-order", .says = "give A the 'group' Transform"},
    {"nothing runs after the finish", SYSTEMS("{'name': 'A', 'group': 'Post', 'after': 'Strip'}"),
     .diagnostics = "system-order", .says = "A cannot run after Strip"},
    {"Pre is for systems in C", SYSTEMS("{'name': 'A', 'group': 'Pre'}"),
     .diagnostics = "system-order"},
    {"an unknown system", SYSTEMS("{'name': 'A', 'after': 'Strp'}"),
     .diagnostics = "unknown-system", .says = "did you mean 'Strip'"},
    {"names that are taken", SYSTEMS("{'name': 'A'}, {'name': 'A'}, {'name': 'Strip'}"),
     .diagnostics = "duplicate-definition; reserved-name"},
};
EXAMPLES_TEST(orders)

// A system works a page at a time, so this has several, with several archetypes in each.
START_TEST(a_system_reaches_every_page_and_counts_its_changes) {
    enum { COUNT = 3 * PAGE_ENTITIES + 6 };
    Text scene = {.heap = test_heap()};
    text_put(&scene, "{" TYPES "'systems': [{'name': 'S', 'query': {'where': {'Data.n': 1}},"
                     " 'add': {'Range': {'low': {'from': 'Data.f'}}}}], 'objects': [");
    for (int i = 0; i < COUNT; i++) {
        text_format(&scene, "{'usage': %d, 'components': {'Data': {'n': %d, 'f': %d}}},", i % 2,
                    i % 3, i);
    }
    text_put(&scene, "]}");
    Job *job = bake_json(text_string(&scene), (JobOptions){.threads = 3});
    ck_assert_str_eq(json_text(parse_json(report_of(job)), "systems/3"),
                     format("{'name':'S','group':'Baking','changed':%d}", COUNT / 3));
    for (uint32_t i = 0; i < COUNT; i++) {
        const float *high_and_low = component_of(job, i, "Range");
        if (i % 3 == 1 ? !high_and_low || high_and_low[1] != (float)i : high_and_low != NULL) {
            ck_abort_msg("entity %u has the wrong Range", i);
        }
    }
}
END_TEST

// Each system that counts asks what the one before it asked, of a world that has changed since.
START_TEST(a_search_sees_what_earlier_systems_did) {
#define COUNTING(name, type)                                              \
    "{'name': '" name "', 'query': {'all': 'Red'}, 'add': {'" type "': {" \
    "  'tagged': {'expr': '#all([[Hit]])'}, 'solid': {'expr': '#inside(self.position)'}}}}"
#define COUNTS "{'fields': {'tagged': 'u8', 'solid': 'u8'}}"
    check_example(&(Example){
        "counts between changes",
        "{'types': {'Hit': {}, 'Red': {'usage': 'Renderable'}, 'A': " COUNTS ", 'B': " COUNTS
        ", 'C': " COUNTS ", 'D': " COUNTS "},"
        " 'systems': [" COUNTING("S1", "A") ", {'name': 'S2', 'add': {'Hit': {}}}," COUNTING("S3", "B") ", {'name': 'S4', 'add': {'BoxCollider': {}}}," COUNTING(
            "S5",
            "C") ", {'name': 'S6', 'remove': ['Hit', 'BoxCollider']}," COUNTING("S7",
                                                                                "D") "],"
                                                                                     " 'objects': [{'name': 'X', 'components': {'Red': {}}}]}",
        .facts = {{"X", "A", "{'solid':0,'tagged':0}"},
                  {"X", "B", "{'solid':0,'tagged':1}"},
                  {"X", "C", "{'solid':1,'tagged':1}"},
                  {"X", "D", "{'solid':0,'tagged':0}"}}});
}
END_TEST

SUITE(systems) {
    tcase_add_test(tests, a_search_sees_what_earlier_systems_did);
    tcase_add_loop_test(tests, a_query_picks_its_entities, 0, COUNT_OF(queries));
    add_examples(tests, effects);
    add_examples(tests, orders);
    tcase_add_test(tests, a_system_reaches_every_page_and_counts_its_changes);
}
