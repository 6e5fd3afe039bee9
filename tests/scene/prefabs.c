// Prefabs: instances, overrides, variants, ids and prefab entities.
#include "support/examples.h"

#define LINK "'types': {'Link': {'usage': [], 'fields': {'to': 'entity'}}},"
#define TO(reference) "'components': {'Link': {'to': '" reference "'}}"
#define CRANE                                                                                \
    "'Crane': {'usage': 'Dynamic', 'position': [1, 2, 3], 'euler': [0, 180, 0], 'scale': 2," \
    "  'components': {'Light': {'range': 5, 'intensity': 7}}, 'children': ["                 \
    "  {'name': 'Arm', 'children': [{'name': 'Hook', 'id': 'hook', 'usage': 'Dynamic'}]},"   \
    "  {'name': 'Leg', 'usage': 1, 'position': [1, 0, 0]},"                                  \
    "  {'name': 'Leg', 'usage': 1, 'position': [2, 0, 0]}]}"
#define WITH_CRANE(objects) "{" LINK "'prefabs': {" CRANE "}, 'objects': [" objects "]}"

static const Example instances[] = {
    {"an instance is ordinary objects, and its children come last",
     WITH_CRANE("{'prefab': 'Crane', 'name': ''},"
                "{'prefab': 'Crane', 'name': 'B', 'children': [{'name': 'Leg'}]}"),
     .paths = "Crane, Crane/Arm, Crane/Arm/Hook, Crane/Leg, Crane/Leg#2, "
              "B, B/Arm, B/Arm/Hook, B/Leg, B/Leg#2, B/Leg#3",
     .facts = {{"Crane", "types", "Light LocalToWorld LocalTransform"}}},
    {"position, rotation and scale are replaced each on its own",
     WITH_CRANE("{'prefab': 'Crane', 'position': [0, 0, 0]},"
                "{'prefab': 'Crane', 'rotation': [0, 0, 0, 1]}, {'prefab': 'Crane', 'scale': 1},"
                "{'prefab': 'Crane', 'matrix': [3,0,0,0, 0,3,0,0, 0,0,3,0, 7,8,9,1]}"),
     .facts = {{"Crane", "LocalTransform", "{'position':[0,0,0],'rotation':[0,1,0,0],'scale':2}"},
               {"Crane#2", "LocalTransform", "{'position':[1,2,3],'rotation':[0,0,0,1],'scale':2}"},
               {"Crane#3", "LocalTransform", "{'position':[1,2,3],'rotation':[0,1,0,0],'scale':1}"},
               {"Crane#4", "LocalTransform",
                "{'position':[7,8,9],'rotation':[0,0,0,1],'scale':3}"}}},
    {"the same, when the prefab has a matrix",
     "{'prefabs': {'P': {'usage': 1, 'matrix': [-2,0,0,0, 0,3,0,0, 0,0,-4,0, 7,8,9,1]}},"
     " 'objects': [{'prefab': 'P', 'position': [0, 0, 0]}, {'prefab': 'P', 'euler': [0, 0, 0]},"
     "   {'prefab': 'P', 'scale': 1}]}",
     .facts = {{"P", "LocalToWorld/value", "[-2,0,0,0,0,3,0,0,0,0,-4,0,0,0,0,1]"},
               {"P#2", "LocalToWorld/value", "[2,0,0,0,0,3,0,0,0,0,4,0,7,8,9,1]"},
               {"P#3", "LocalToWorld/value", "[-1,0,0,0,0,1,0,0,0,0,-1,0,7,8,9,1]"}}},
    {"other keys replace the root's",
     "{'prefabs': {'P': {'name': 'Own', 'usage': 'Renderable', 'static': true, 'active': false}},"
     " 'objects': [{'prefab': 'P'}, {'prefab': 'P', 'usage': [], 'static': false, 'active': true}]}",
     .facts = {{"Own", "types", "Disabled LocalToWorld Static"}, {"Own#2", "types", ""}}},
    {"components merge field by field, and null removes one",
     WITH_CRANE("{'prefab': 'Crane', 'components': {'Light': {'range': 6}, 'Animated': {}}},"
                "{'prefab': 'Crane', 'components': {'Light': null}}, {'prefab': 'Crane'}"),
     .facts = {{"Crane", "Light/range", "6"},
               {"Crane", "Light/intensity", "7"},
               {"Crane", "Animated", "{}"},
               {"Crane#2", "Light", "absent"},
               {"Crane#3", "Light/range", "5"}}},
    {"a null that removes nothing is reported",
     WITH_CRANE("{'prefab': 'Crane', 'components': {'Ligth': null}},"
                "{'prefab': 'Crane', 'overrides': {'Arm': {'components': {'Light': null}}}}"),
     .diagnostics = "nothing-to-remove in Crane; nothing-to-remove in Crane#2",
     .facts = {{"Crane", "Light/range", "5"}}},
    {"records merge, and lists and vectors are replaced",
     "{'types': {'R': {'fields': {'a': 'u8', 'b': 'u8'}},"
     "           'T': {'usage': [], 'fields': {'r': 'R', 'list': 'u8[]', 'v': 'vec2'}}},"
     " 'prefabs': {'P': {'components': {'T': {'r': {'a': 1, 'b': 2}, 'list': [1, 2],"
     "                                        'v': {'x': 1, 'y': 2}}}}},"
     " 'objects': [{'prefab': 'P', 'components': {'T': {'r': {'b': 3}, 'list': [9],"
     "                                                  'v': {'X': 3, 'Y': 4}}}}]}",
     .facts = {{"P", "T", "{'list':[9],'v':[3,4],'r':{'a':1,'b':3}}"}}},
    {"a record whose fields are spelled like two vectors merges too",
     "{'types': {'R': {'fields': {'x': 'u8', 'y': 'u8', 'z': 'u8', 'r': 'u8', 'g': 'u8', 'b': 'u8'}},"
     "           'T': {'usage': [], 'fields': {'dot': 'R'}}},"
     " 'prefabs': {'P': {'components': {'T': {'dot': {'x': 1, 'y': 2, 'z': 3}}}}},"
     " 'objects': [{'prefab': 'P', 'components': {'T': {'dot': {'r': 4, 'g': 5, 'b': 6}}}}]}",
     .facts = {{"P", "T/dot", "{'b':6,'g':5,'r':4,'x':1,'y':2,'z':3}"}}},
    {"several of a kind merge by index",
     "{'prefabs': {'P': {'components': {'Light': [{'range': 1}, {'range': 2}]}}}, 'objects': ["
     "  {'prefab': 'P', 'name': 'A', 'components': {'Light': [{}, {'intensity': 5}, {'range': 3}]}},"
     "  {'prefab': 'P', 'name': 'B', 'components': {'Light': {'range': 9}}},"
     "  {'prefab': 'P', 'name': 'C', 'components': {'Light': [null]}}]}",
     .paths = "A, A/+Light, A/+Light#2, B, B/+Light, C",
     .facts = {{"A", "Light/range", "1"},
               {"A/+Light", "Light/range", "2"},
               {"A/+Light", "Light/intensity", "5"},
               {"A/+Light#2", "Light/range", "3"},
               {"B", "Light/range", "9"},
               {"B/+Light", "Light/range", "2"},
               {"C", "Light/range", "2"}}},
    {"an unknown prefab, with the whole path",
     WITH_CRANE("{'name': 'Dock', 'children': [{'prefab': 'Crane'}, {'prefab': 'Cran'}]}"),
     .diagnostics = "unknown-prefab in Dock/Cran", .says = "did you mean 'Crane'"},
    {"an error in an instance has the name that the prefab gives it",
     "{'prefabs': {'P': {'name': 'Own'}, 'V': {'prefab': 'P'}},"
     " 'objects': [{'name': 'Own'}, {'prefab': 'V', 'overrides': {'X': {}}}]}",
     .diagnostics = "unknown-override in Own#2"},
    {"a cycle is shown",
     "{'prefabs': {'A': {'prefab': 'B'}, 'B': {'children': [{'name': 'In', 'prefab': 'A'}]}},"
     " 'objects': [{'prefab': 'A'}]}",
     .diagnostics = "prefab-cycle in @B/In", .says = "A -> B -> A"},
    {"a cycle through an override",
     "{'prefabs': {'P': {'children': [{'name': 'X'}]},"
     "   'V': {'prefab': 'P', 'overrides': {'X': {'children': [{'prefab': 'V'}]}}}}}",
     .diagnostics = "prefab-cycle in @V", .says = "V -> V"},
};
EXAMPLES_TEST(instances)

static const Example overrides[] = {
    {"by path and by id, for this instance alone",
     WITH_CRANE("{'prefab': 'Crane', 'overrides': {'Leg#2': {'position': [5, 0, 0]},"
                "  '#hook': {'name': 'Claw', 'children': [{'name': 'Load'}]}}},"
                "{'prefab': 'Crane', 'name': 'B'}"),
     .paths = "Crane, Crane/Arm, Crane/Arm/Claw, Crane/Arm/Claw/Load, Crane/Leg, Crane/Leg#2, "
              "B, B/Arm, B/Arm/Hook, B/Leg, B/Leg#2",
     .facts = {{"Crane/Leg#2", "LocalTransform/position", "[5,0,0]"},
               {"B/Leg#2", "LocalTransform/position", "[2,0,0]"}}},
    {"all targets are found before any is changed",
     WITH_CRANE("{'prefab': 'Crane', 'overrides': {'Arm': {'name': 'Jib'}, 'Leg': null,"
                "  'Arm/Hook': {'scale': 3}, 'Leg#2': {'scale': 4}}}"),
     .paths = "Crane, Crane/Jib, Crane/Jib/Hook, Crane/Leg",
     .facts = {{"Crane/Jib/Hook", "LocalTransform/scale", "3"},
               {"Crane/Leg", "LocalTransform",
                "{'position':[2,0,0],'rotation':[0,0,0,1],'scale':4}"}}},
    {"removing an object removes what is under it",
     WITH_CRANE("{'prefab': 'Crane', 'overrides': {'#hook': {'scale': 3}, 'Arm': null}}"),
     .paths = "Crane, Crane/Leg, Crane/Leg#2"},
    {"an unknown target", WITH_CRANE("{'prefab': 'Crane', 'overrides': {'Arm/Hok': {}}}"),
     .diagnostics = "unknown-override in Crane", .says = "did you mean 'Arm/Hook'"},
    {"a name where its path is needed",
     WITH_CRANE("{'prefab': 'Crane', 'overrides': {'Hook': {}}}"),
     .diagnostics = "unknown-override in Crane", .says = "did you mean 'Arm/Hook'"},
    {"a path that starts with the root",
     WITH_CRANE("{'prefab': 'Crane', 'overrides': {'Crane/Arm': {}}}"),
     .diagnostics = "unknown-override in Crane", .says = "did you mean 'Arm'"},
    {"the root cannot be removed", WITH_CRANE("{'prefab': 'Crane', 'overrides': {'.': null}}"),
     .diagnostics = "unknown-override in Crane", .says = "remove the instance"},
    {"two keys for one object",
     WITH_CRANE("{'prefab': 'Crane', 'overrides': {'Arm/Hook': {}, '#hook': {}}}"),
     .diagnostics = "duplicate-key in Crane"},
    {"a mistake in an override is blamed on its instance",
     WITH_CRANE("{'prefab': 'Crane', 'overrides': {'Arm': {'scal': 2}}}"),
     .diagnostics = "unknown-key in Crane"},
    {"variants stack, and the outermost wins",
     "{'prefabs': {" CRANE ","
     "  'Tall': {'prefab': 'Crane', 'components': {'Light': {'range': 50}},"
     "    'overrides': {'#hook': {'scale': 3, 'position': [0, 9, 0]}, 'Leg#2': null},"
     "    'children': [{'name': 'Flag', 'id': 'flag'}]},"
     "  'Taller': {'prefab': 'Tall', 'overrides': {'#flag': {'usage': 1}}}},"
     " 'objects': [{'prefab': 'Taller', 'overrides': {'#hook': {'scale': 4}}}]}",
     .paths = "Taller, Taller/Arm, Taller/Arm/Hook, Taller/Leg, Taller/Flag",
     .facts = {{"Taller", "Light/range", "50"},
               {"Taller", "Light/intensity", "7"},
               {"Taller/Flag", "outcome", "child"},
               {"Taller/Arm/Hook", "LocalTransform",
                "{'position':[0,9,0],'rotation':[0,0,0,1],'scale':4}"}}},
    {"into a nested instance",
     "{'prefabs': {" CRANE ", 'Dock': {'children': ["
     "    {'prefab': 'Crane', 'id': 'left', 'overrides': {'Arm': {'name': 'Jib'}}},"
     "    {'prefab': 'Crane'}]}},"
     " 'objects': [{'prefab': 'Dock', 'overrides': {'#left/#hook': {'scale': 3},"
     "    'Crane#2': {'overrides': {'Arm/Hook': {'scale': 4}}}}}]}",
     .facts = {{"Dock/Crane/Jib/Hook", "LocalTransform/scale", "3"},
               {"Dock/Crane#2/Arm/Hook", "LocalTransform/scale", "4"}}},
};
EXAMPLES_TEST(overrides)

static const Example ids[] = {
    {"an id is looked for from the innermost instance outwards",
     "{" LINK "'prefabs': {"
     "  'Gun': {'id': 'self', 'children': [{'name': 'Own', " TO(
         "#tip") "}, {'name': 'Tip', 'id': 'tip'},"
                 "    {'name': 'Root', " TO("#self") "}, {'name': 'Up', " TO(
                     "#hull") "},"
                              "    {'name': 'Out', " TO(
                                  "#sea") "}]},"
                                          "  'Ship': {'children': [{'name': 'Hull', 'id': 'hull'}, {'prefab': 'Gun', 'id': 'gun'}]}},"
                                          " 'objects': [{'name': 'Sea', 'id': 'sea'}, {'id': 'tip'}, {'id': 'hull'}, {'prefab': 'Ship'},"
                                          "  {'prefab': 'Ship', 'name': 'B', 'id': 'b'}, {'name': 'In', " TO(
                                              "#b/#gun/#tip") "}]}",
     .facts = {{"Ship/Gun/Own", "Link/to", "'Ship/Gun/Tip'"},
               {"B/Gun/Own", "Link/to", "'B/Gun/Tip'"},
               {"B/Gun/Root", "Link/to", "'B/Gun'"},
               {"B/Gun/Up", "Link/to", "'B/Hull'"},
               {"B/Gun/Out", "Link/to", "'Sea'"},
               {"In", "Link/to", "'B/Gun/Tip'"}}},
    {"an id inside an instance is hidden from outside",
     WITH_CRANE("{'prefab': 'Crane', 'id': 'c'}, {'name': 'A', " TO("#hook") "}"),
     .diagnostics = "unknown-reference in A", .says = "did you mean 'Crane/#hook'"},
    {"an appended child's id belongs where it was written",
     WITH_CRANE("{'prefab': 'Crane', 'children': [{'name': 'A', 'id': 'a', " TO(
         "#hook") "}],"
                  " 'overrides': {'Arm': {'children': [{'name': 'B', 'id': 'b'}]}}},"
                  "{'name': 'ToA', " TO("#a") "}, {'name': 'ToB', " TO("#b") "}"),
     .facts = {{"ToA", "Link/to", "'Crane/A'"},
               {"ToB", "Link/to", "'Crane/Arm/B'"},
               {"Crane/A", "Link/to", "'Crane/Arm/Hook'"}}},
    {"ids are unique in an instance, a variant's too",
     "{'prefabs': {" CRANE ", 'V': {'prefab': 'Crane', 'children': [{'name': 'X', 'id': 'hook'}]}},"
     " 'objects': [{'prefab': 'V'}]}",
     .diagnostics = "duplicate-id in V/X"},
};
EXAMPLES_TEST(ids)

static const Example entities[] = {
    {"only a baked reference makes a prefab entity, and they go by name",
     "{" LINK "'prefabs': {'Z': {" TO("@a/b") "}, 'a/b': {'name': 'Own', " TO(
         "@M") "},"
               "   'M': {" TO("@Z") "}, 'Placed': {}, 'Spare': {}},"
                                    " 'objects': [{'name': 'A', " TO(
                                        "@Z") "}, {'prefab': 'Placed'}]}",
     .paths = "A, Placed, @M, @Z, @a\\/b",
     .facts = {{"A", "Link/to", "'@Z'"}, {"@M", "Link/to", "'@Z'"}, {"@a\\/b", "Link/to", "'@M'"}},
     .diagnostics = "unused-prefab in @Spare"},
    {"references inside stay inside",
     "{" LINK "'prefabs': {'P': {" TO("#tip") ", 'children': [{'name': 'T', 'id': 'tip', " TO(
         "..") "}]}},"
               " 'objects': [{'prefab': 'P'}, {" TO("@P") "}]}",
     .facts = {{"P", "Link/to", "'P/T'"},
               {"@P", "Link/to", "'@P/T'"},
               {"@P/T", "Link/to", "'@P'"}}},
    {"a reference that no baker reads makes none",
     "{'include': ['p.json'], 'objects': [{'usage': [], 'components': {'Gun': {'ammo': '@P'}}}]}",
     .files = {{"p.json", "{'prefabs': {'P': {}}}"}}, .paths = "Object",
     .diagnostics = "no-baker in Object"},
};
EXAMPLES_TEST(entities)

// P0 holds `copies` of P1, and so on.
static Job *bake_nested(int depth, int copies) {
    Text scene = {.heap = test_heap()};
    text_put(&scene, "{'objects': [{'prefab': 'P0'}], 'prefabs': {");
    for (int i = 0; i < depth; i++) {
        text_format(&scene, "'P%d': {'usage': [], 'children': [", i);
        for (int j = 0; j < copies && i + 1 < depth; j++) {
            text_format(&scene, "{'prefab': 'P%d'},", i + 1);
        }
        text_put(&scene, "]},");
    }
    text_put(&scene, "}}");
    return bake_json(text_string(&scene), (JobOptions){0});
}

START_TEST(prefabs_are_held_to_the_limits) {
    ck_assert_str_eq(diagnostics_of(bake_nested(64, 1)), "");
    ck_assert_str_eq(diagnostics_of(bake_nested(65, 1)), "limit");
    ck_assert_str_eq(diagnostics_of(bake_nested(5000, 1)), "limit");
    ck_assert_str_eq(diagnostics_of(bake_nested(60, 10)), "limit");
}
END_TEST

SUITE(prefabs) {
    add_examples(tests, instances);
    add_examples(tests, overrides);
    add_examples(tests, ids);
    add_examples(tests, entities);
    tcase_add_test(tests, prefabs_are_held_to_the_limits);
}
