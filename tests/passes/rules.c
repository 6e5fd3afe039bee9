// The cases of bake-rules(7), one by one.
#include "support/examples.h"

#define IMMOBILE "LocalToWorld"
#define ROOT "LocalToWorld LocalTransform"
#define CHILD "LocalToWorld LocalTransform Parent"
#define GUN "'types': {'Gun': {'usage': [], 'fields': {'bullet': 'entity'}}},"

static const Example outcomes[] = {
    {"a window in a building",
     "{'objects': [{'name': 'Building', 'usage': 'Renderable', 'children': ["
     "  {'name': 'Window', 'usage': 'Renderable'}]}]}",
     .facts = {{"Building", "outcome", "immobile"},
               {"Building/Window", "outcome", "immobile"},
               {"Building", "types", IMMOBILE},
               {"Building/Window", "types", IMMOBILE}}},
    {"a window in a ship",
     "{'objects': [{'name': 'Ship', 'usage': 'Dynamic', 'position': [10, 0, 0], 'children': ["
     "  {'name': 'Window', 'usage': 'Renderable', 'position': [0, 2, 0]}]}]}",
     .facts = {{"Ship", "outcome", "root"},
               {"Ship", "types", ROOT},
               {"Ship/Window", "outcome", "child"},
               {"Ship/Window", "types", CHILD},
               {"Ship/Window", "Parent/value", "'Ship'"},
               {"Ship/Window", "LocalTransform/position", "[0,2,0]"},
               {"Ship/Window", "LocalToWorld/value", "[1,0,0,0,0,1,0,0,0,0,1,0,10,2,0,1]"}}},
    {"a helicopter on a building",
     "{'objects': [{'name': 'Building', 'usage': 'Renderable', 'position': [10, 0, 0],"
     "  'euler': [0, 180, 0], 'scale': 2, 'children': ["
     "  {'name': 'Helicopter', 'usage': 'Dynamic', 'position': [1, 5, 0]}]}]}",
     .facts = {{"Building", "outcome", "immobile"},
               {"Building/Helicopter", "outcome", "root"},
               {"Building/Helicopter", "types", ROOT},
               {"Building/Helicopter", "LocalTransform",
                "{'position':[8,10,0],'rotation':[0,1,0,0],'scale':2}"}}},
    {"a helicopter on a ship",
     "{'objects': [{'name': 'Ship', 'usage': 'Dynamic', 'children': ["
     "  {'name': 'Helicopter', 'usage': 'Dynamic'}]}]}",
     .facts = {{"Ship", "outcome", "root"}, {"Ship/Helicopter", "outcome", "child"}}},
    {"a bullet prefab",
     "{" GUN "'prefabs': {'Bullet': {}},"
     " 'objects': [{'components': {'Gun': {'bullet': '@Bullet'}}}]}",
     .facts = {{"@Bullet", "outcome", "root"},
               {"@Bullet", "types", "LinkedEntityGroup " ROOT " Prefab"},
               {"@Bullet", "LinkedEntityGroup/value", "['@Bullet']"}}},
    {"a rock in an offset group",
     "{'objects': [{'name': 'Group', 'position': [5, 0, 0], 'children': ["
     "  {'name': 'Rock', 'usage': 'Renderable', 'position': [0, 0, 1]}]}]}",
     .facts = {{"Group", "outcome", "stripped"},
               {"Group", "types", "(not in the blob)"},
               {"Group/Rock", "LocalToWorld/value", "[1,0,0,0,0,1,0,0,0,0,1,0,5,0,1,1]"}}},
    {"empties between moving objects",
     "{'objects': [{'name': 'A', 'usage': 'Dynamic', 'children': [{'name': 'B', 'children': ["
     "  {'name': 'C', 'children': [{'name': 'D', 'usage': 'Dynamic'}]}]}]}]}",
     .facts = {{"A/B", "reason", "promoted"},
               {"A/B/C", "reason", "promoted"},
               {"A/B", "types", CHILD},
               {"A/B/C/D", "Parent/value", "'A/B/C'"}}},
    {"Dynamic from one baker and WorldSpace from another",
     "{'bakers': [{'name': 'One', 'authoring': 'Fly', 'usage': 'Dynamic'},"
     "            {'name': 'Two', 'authoring': 'Free', 'usage': 'WorldSpace'}],"
     " 'objects': [{'name': 'Ship', 'usage': 'Dynamic', 'children': ["
     "  {'name': 'Gull', 'components': {'Fly': {}, 'Free': {}}}]}]}",
     .facts = {{"Ship/Gull", "outcome", "root"}, {"Ship/Gull", "types", ROOT}}},
    {"None is a request",
     "{'objects': [{'name': 'A', 'usage': []}, {'name': 'B', 'usage': 'None'},"
     "  {'name': 'C', 'usage': 0}, {'name': 'D'}]}",
     .facts = {{"A", "outcome", "no-transform"},
               {"B", "outcome", "no-transform"},
               {"C", "types", ""},
               {"D", "outcome", "stripped"}}},
    {"a reference requests its target",
     "{'types': {'Aim': {'usage': [], 'fields': {"
     "   'at': 'entity', 'with': {'type': 'entity', 'usage': 'Dynamic'}}}},"
     " 'objects': [{'name': 'A'}, {'name': 'B'}, {'components': {'Aim': {'at': 'A', 'with': 'B'}}}]}",
     .facts = {{"A", "outcome", "no-transform"}, {"B", "outcome", "root"}}},
    {"a reference on a BakingOnly object requests nothing",
     "{" GUN "'prefabs': {'Bullet': {}}, 'objects': [{'name': 'A'}, {'name': 'Kept', 'usage': []},"
     "  {'name': 'Note', 'components': {'BakingOnly': {}, 'Gun': {'bullet': 'A'}}, 'children': ["
     "    {'name': 'Gun', 'components': {'Gun': {'bullet': '@Bullet'}}}]}]}",
     .paths = "A, Kept, Note, Note/Gun",
     .facts = {{"A", "outcome", "stripped"}, {"Note/Gun", "outcome", "baking-only"}}},
    {"an additional entity is a child with an identity transform",
     "{'bakers': [{'name': 'B', 'authoring': 'Dusty',"
     "             'entities': [{'name': 'Dust', 'usage': 'Renderable'}]}],"
     " 'objects': [{'name': 'Ship', 'usage': 'Dynamic', 'children': ["
     "    {'name': 'Keel', 'position': [1, 2, 3], 'components': {'Dusty': {}}}]},"
     "  {'name': 'Rock', 'position': [4, 5, 6], 'components': {'Dusty': {}}}]}",
     .facts = {{"Ship/Keel", "reason", "promoted"},
               {"Ship/Keel/+Dust", "Parent/value", "'Ship/Keel'"},
               {"Ship/Keel/+Dust", "LocalTransform",
                "{'position':[0,0,0],'rotation':[0,0,0,1],'scale':1}"},
               {"Rock", "outcome", "no-transform"},
               {"Rock/+Dust", "LocalToWorld/value", "[1,0,0,0,0,1,0,0,0,0,1,0,4,5,6,1]"}}},
    {"descendants cannot opt out of tags",
     "{'objects': [{'name': 'A', 'static': true, 'active': false, 'children': ["
     "  {'name': 'B', 'static': false, 'active': true, 'usage': 'Renderable'}]},"
     "  {'name': 'C', 'usage': 'Renderable'}]}",
     .facts = {{"A/B", "types", "Disabled LocalToWorld Static"}, {"C", "types", IMMOBILE}}},
    {"a prefab entity ignores static, and links whatever is in the blob",
     "{" GUN "'prefabs': {'P': {'static': true, 'children': ["
     "   {'name': 'Z', 'usage': 'Renderable', 'static': true, 'active': false}, {'name': 'Gone'},"
     "   {'name': 'Group', 'children': [{'name': 'Free', 'usage': 'WorldSpace'}]},"
     "   {'name': 'Note', 'components': {'BakingOnly': {}}}, {'name': 'A', 'usage': []}]}},"
     " 'objects': [{'components': {'Gun': {'bullet': '@P'}}}]}",
     .facts = {{"@P", "LinkedEntityGroup/value", "['@P','@P/Z','@P/Group/Free','@P/A']"},
               {"@P/Z", "types", "Disabled " CHILD " Prefab"},
               {"@P/A", "types", "Prefab"}}},
};
EXAMPLES_TEST(outcomes)

static const Example values[] = {
    {"shear is kept",
     "{'objects': [{'name': 'Hall', 'usage': 'Renderable', 'scale': [2, 1, 1], 'children': ["
     "  {'name': 'Door', 'usage': 'Dynamic', 'euler': [0, 45, 0]}]}]}",
     .facts = {{"Hall/Door", "outcome", "root"},
               {"Hall/Door", "LocalTransform",
                "{'position':[0,0,0],'rotation':[0,0.38268343,0,0.9238795],'scale':1}"},
               {"Hall/Door", "PostTransformMatrix/value",
                "[1.5,0,0.5,0,0,1,0,0,0.5,0,1.5,0,0,0,0,1]"}}},
    {"uniformity is relative to the scale's size",
     "{'objects': [{'name': 'Tiny', 'usage': 'Dynamic', 'scale': [0.001, 0.0015, 0.001]},"
     "  {'name': 'Near', 'usage': 'Dynamic', 'scale': [1000, 1000.003, 1000.006]},"
     "  {'name': 'Far', 'usage': 'Dynamic', 'scale': [1000, 1000, 1000.03]}]}",
     .facts = {{"Tiny", "PostTransformMatrix/value",
                "[0.001,0,0,0,0,0.0015,0,0,0,0,0.001,0,0,0,0,1]"},
               {"Tiny", "LocalTransform/scale", "1"},
               {"Near", "types", ROOT},
               {"Near", "LocalTransform/scale", "1000.003"},
               {"Far", "types", ROOT " PostTransformMatrix"}},
     .diagnostics = "pose-drift in Near"},
    {"negative and zero scales keep the rotation",
     "{'objects': [{'name': 'A', 'usage': 'Dynamic', 'euler': [180, 0, 0], 'scale': [-1, 1, 1]},"
     "  {'name': 'B', 'usage': 'Dynamic', 'euler': [180, 0, 0], 'scale': -2},"
     "  {'name': 'C', 'usage': 'Dynamic', 'euler': [180, 0, 0], 'scale': [1, 1, 0]},"
     "  {'name': 'D', 'usage': 'Dynamic', 'euler': [180, 0, 0], 'scale': 0}]}",
     .facts = {{"A", "LocalTransform/rotation", "[1,0,0,0]"},
               {"A", "PostTransformMatrix/value", "[-1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]"},
               {"B", "LocalTransform", "{'position':[0,0,0],'rotation':[1,0,0,0],'scale':-2}"},
               {"B", "types", ROOT},
               {"C", "LocalTransform/rotation", "[1,0,0,0]"},
               {"C", "PostTransformMatrix/value", "[1,0,0,0,0,1,0,0,0,0,0,0,0,0,0,1]"},
               {"D", "LocalTransform", "{'position':[0,0,0],'rotation':[1,0,0,0],'scale':0}"},
               {"D", "types", ROOT}}},
    {"a mirror above turns the other way, and adds no shear",
     "{'objects': [{'name': 'Mirror', 'scale': [-1, 1, 1], 'children': ["
     "  {'name': 'A', 'usage': 'Dynamic', 'euler': [0, 90, 0]}]}]}",
     .facts = {{"Mirror/A", "LocalTransform/rotation", "[0,-0.70710677,0,0.70710677]"},
               {"Mirror/A", "LocalToWorld/value", "[0,0,-1,0,0,1,0,0,-1,0,0,0,0,0,0,1]"}}},
    {"NonUniformScale keeps even a uniform scale apart",
     "{'objects': [{'name': 'A', 'usage': 'Dynamic|NonUniformScale', 'scale': 2},"
     "  {'name': 'B', 'usage': 'NonUniformScale', 'scale': [1, 2, 3]}]}",
     .facts = {{"A", "LocalTransform/scale", "1"},
               {"A", "PostTransformMatrix/value", "[2,0,0,0,0,2,0,0,0,0,2,0,0,0,0,1]"},
               {"B", "types", IMMOBILE}}},
    {"a matrix has its mirror on x, and may lack an axis",
     "{'objects': ["
     "  {'name': 'A', 'usage': 'Dynamic', 'matrix': [1,0,0,0, 0,1,0,0, 0,0,-1,0, 7,8,9,1]},"
     "  {'name': 'B', 'usage': 'Dynamic', 'matrix': [0,0,0,0, 0,-2,0,0, 0,0,-3,0, 0,0,0,1]}]}",
     .facts = {{"A", "LocalTransform", "{'position':[7,8,9],'rotation':[0,1,0,0],'scale':1}"},
               {"A", "PostTransformMatrix/value", "[-1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1]"},
               {"B", "LocalTransform/rotation", "[1,0,0,0]"},
               {"B", "PostTransformMatrix/value", "[0,0,0,0,0,2,0,0,0,0,3,0,0,0,0,1]"}}},
    {"quaternions are unit with w >= 0, and euler goes Z, X, Y",
     "{'objects': [{'name': 'A', 'usage': 'Dynamic', 'rotation': [0, 3, 0, -4]},"
     "  {'name': 'B', 'usage': 'Renderable', 'euler': [90, 90, 90]},"
     "  {'name': 'C', 'usage': 'Renderable', 'euler': [90, 90, 0]}]}",
     .facts = {{"A", "LocalTransform/rotation", "[0,-0.6,0,0.8]"},
               {"B", "LocalToWorld/value", "[1,0,0,0,0,0,1,0,0,-1,0,0,0,0,0,1]"},
               {"C", "LocalToWorld/value", "[0,0,-1,0,1,0,0,0,0,-1,0,0,0,0,0,1]"}}},
    {"poses are composed in double precision",
     "{'objects': [{'name': 'A', 'position': [1e9, 0, 0], 'children': ["
     "  {'name': 'B', 'usage': 'Dynamic', 'position': [-999999999.75, 0, 0]}]}]}",
     .facts = {{"A/B", "LocalTransform/position", "[0.25,0,0]"}}},
    {"a pose that only overflows with its ancestors'",
     "{'objects': [{'name': 'A', 'scale': 1e30, 'children': ["
     "  {'name': 'B', 'usage': 'Renderable', 'scale': 1e30}]}]}",
     .diagnostics = "bad-pose in A/B"},
};
EXAMPLES_TEST(values)

static const Example guards[] = {
    {"static cargo under a ship",
     "{'objects': [{'name': 'Ship', 'usage': 'Dynamic', 'children': ["
     "  {'name': 'Cargo', 'usage': 'Renderable', 'static': true},"
     "  {'name': 'Buoy', 'usage': 'WorldSpace', 'static': true}]}]}",
     .facts = {{"Ship/Cargo", "outcome", "immobile"},
               {"Ship/Cargo", "types", "LocalToWorld Static"}},
     .diagnostics = "left-behind in Ship/Cargo"},
    {"a moving door in a static building",
     "{'objects': [{'name': 'Building', 'static': true, 'children': ["
     "  {'name': 'Door', 'usage': 'Dynamic', 'children': [{'usage': 'Renderable'}]}]}]}",
     .facts = {{"Building/Door", "outcome", "immobile"}},
     .diagnostics = "static-dynamic in Building/Door"},
    {"a baker adds LocalTransform",
     "{'bakers': [{'name': 'Meddler', 'authoring': 'X', 'add': {'LocalTransform': {}}}],"
     " 'objects': [{'name': 'A', 'components': {'X': {}}}]}",
     .diagnostics = "transform-conflict in A", .says = "baker Meddler"},
    {"a baker adds Parent to an additional entity",
     "{'bakers': [{'name': 'Meddler', 'authoring': 'X', 'usage': 'ManualOverride',"
     "             'entities': [{'name': 'E', 'add': {'Parent': {'value': '.'}}}]}],"
     " 'objects': [{'name': 'A', 'components': {'X': {}}}]}",
     .diagnostics = "transform-conflict in A/+E", .says = "Parent"},
    {"a system adds Parent",
     "{'systems': [{'name': 'Meddler', 'add': {'Parent': {}}}],"
     " 'objects': [{'name': 'A', 'usage': 'Dynamic'}]}",
     .diagnostics = "transform-conflict in A", .says = "system Meddler"},
    {"a system may only fail to remove what is there",
     "{'systems': [{'name': 'Orphan', 'remove': ['Parent', 'PostTransformMatrix']}],"
     " 'objects': [{'name': 'A', 'usage': 'Dynamic', 'children': [{'usage': 'Dynamic'}]}]}",
     .diagnostics = "transform-conflict in A/Object", .says = "changes Parent"},
    {"ManualOverride hands the transform to bakers and systems",
     "{'bakers': [{'name': 'B', 'authoring': 'X', 'usage': 'ManualOverride',"
     "             'add': {'LocalTransform': {'position': [1, 2, 3]}, 'LocalToWorld': {}}}],"
     " 'systems': [{'name': 'S', 'add': {'LocalTransform': {'scale': 4}}}],"
     " 'objects': [{'name': 'A', 'position': [9, 9, 9], 'components': {'X': {}}}]}",
     .facts = {{"A", "outcome", "manual"},
               {"A", "LocalTransform", "{'position':[1,2,3],'rotation':[0,0,0,1],'scale':4}"}}},
};
EXAMPLES_TEST(guards)

static const Example unity[] = {
    {"a manual ancestor carries",
     "{'rules': 'unity', 'objects': [{'name': 'A', 'usage': 'ManualOverride', 'children': ["
     "  {'name': 'B', 'usage': 'Renderable', 'position': [1, 0, 0]}]}]}",
     .facts = {{"A", "types", ""}, {"A/B", "Parent/value", "'A'"}}},
    {"manual, static and BakingOnly objects promote",
     "{'rules': 'unity', 'objects': [{'name': 'S', 'usage': 'Dynamic', 'children': ["
     "  {'name': 'A', 'children': [{'usage': 'ManualOverride'}]},"
     "  {'name': 'B', 'static': true, 'children': [{'usage': 'Renderable'}]},"
     "  {'name': 'C', 'children': [{'components': {'BakingOnly': {}}}]}]}]}",
     .facts = {{"S/A", "outcome", "child"},
               {"S/B", "outcome", "immobile"},
               {"S/C", "outcome", "child"}},
     .diagnostics = "left-behind in S/B/Object"},
    {"an immobile object keeps NonUniformScale, unless it is static",
     "{'rules': 'unity', 'objects': [{'name': 'A', 'usage': 'NonUniformScale', 'scale': [1, 2, 3]},"
     "  {'name': 'B', 'usage': 'NonUniformScale', 'static': true}]}",
     .facts = {{"A", "PostTransformMatrix/value", "[1,0,0,0,0,2,0,0,0,0,3,0,0,0,0,1]"},
               {"A", "types", "LocalToWorld PostTransformMatrix"},
               {"B", "types", "LocalToWorld Static"}}},
    {"shear is dropped, and the cost is shown",
     "{'rules': 'unity', 'objects': [{'name': 'Hall', 'scale': [2, 1, 1], 'children': ["
     "  {'name': 'Door', 'usage': 'Dynamic', 'euler': [0, 45, 0]}]}]}",
     .facts = {{"Hall/Door", "PostTransformMatrix/value", "[1.5,0,0,0,0,1,0,0,0,0,1.5,0,0,0,0,1]"}},
     .diagnostics = "pose-drift in Hall/Door", .says = "0.5 m"},
    {"the tolerance is the scene's to set",
     "{'rules': 'unity', 'checks': {'poseTolerance': 0.6}, 'objects': [{'scale': [2, 1, 1],"
     "  'children': [{'usage': 'Dynamic', 'euler': [0, 45, 0]}]}]}",
     .paths = "Object, Object/Object"},
    {"uniformity is absolute and needs one sign",
     "{'rules': 'unity', 'objects': ["
     "  {'name': 'A', 'usage': 'Dynamic', 'scale': [0.001, 0.0015, 0.001]},"
     "  {'name': 'B', 'usage': 'Dynamic', 'scale': [0.0002, -0.0002, 0.0002]}]}",
     .facts = {{"A", "types", ROOT},
               {"A", "LocalTransform/scale", "0.001"},
               {"B", "types", ROOT " PostTransformMatrix"}}},
};
EXAMPLES_TEST(unity)

START_TEST(the_option_overrides_the_scenes_rules) {
    write_json("scene.json", "{'rules': 'unity', 'objects': [{'usage': 'NonUniformScale'}]}");
    assert_contains(run_ok("bake scene.json && bake inspect scene.bin").out, "PostTransformMatrix");
    assert_lacks(run_ok("bake scene.json --rules documented && bake inspect scene.bin").out,
                 "PostTransformMatrix");
}
END_TEST

SUITE(rules) {
    add_examples(tests, outcomes);
    add_examples(tests, values);
    add_examples(tests, guards);
    add_examples(tests, unity);
    tcase_add_test(tests, the_option_overrides_the_scenes_rules);
}
