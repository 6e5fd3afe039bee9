// The built-in components: their defaults, their requests, and replacing one.
#include "support/examples.h"

static const struct {
    const char *name, *given;
    const char *usage, *baked;
    bool may_repeat;
} components[] = {
    {"MeshRenderer", "{'mesh': 'a'}", "['Renderable']", "{'materials':[],'mesh':'a'}", true},
    {"MeshRenderer", "{'mesh': 'a', 'materials': ['b']}", "['Renderable']",
     "{'materials':['b'],'mesh':'a'}", true},
    {"Light", "{}", "['Renderable']",
     "{'color':[1,1,1],'intensity':1,'range':0,'spotAngle':0,'kind':'point'}", true},
    {"Light", "{'kind': 3, 'color': {'r': 1, 'g': 0, 'b': 0}}", "['Renderable']",
     "{'color':[1,0,0],'intensity':1,'range':0,'spotAngle':0,'kind':'area'}", true},
    {"Camera", "{}", "['Renderable']",
     "{'far':1000,'fieldOfView':60,'near':0.3,'size':0,'orthographic':false}", false},
    {"Animated", "{}", "['Dynamic']", "{}", false},
    {"Motion", "{}", "['Dynamic']", "{'angularVelocity':[0,0,0],'velocity':[0,0,0]}", false},
    {"BoxCollider", "{}", "['Renderable']", "{'center':[0,0,0],'size':[1,1,1],'isTrigger':false}",
     true},
    {"SphereCollider", "{}", "['Renderable']", "{'center':[0,0,0],'radius':0.5,'isTrigger':false}",
     true},
    {"CapsuleCollider", "{}", "['Renderable']",
     "{'center':[0,0,0],'height':2,'radius':0.5,'axis':'y','isTrigger':false}", true},
    {"Rigidbody", "{}", "['Dynamic','WorldSpace']",
     "{'mass':1,'maxDepenetrationVelocity':10,'velocity':[0,0,0],'kinematic':false,"
     "'useGravity':true}",
     false},
    {"Rigidbody", "{'kinematic': true}", "['Dynamic']",
     "{'mass':1,'maxDepenetrationVelocity':10,'velocity':[0,0,0],'kinematic':true,"
     "'useGravity':true}",
     false},
    {"Container", "{}", "['Renderable']",
     "{'worker':'','center':[0,0,0],'size':[1,1,1],'kind':'fixed'}", false},
    {"Container", "{'kind': 'frame'}", "['Dynamic']",
     "{'worker':'','center':[0,0,0],'size':[1,1,1],'kind':'frame'}", false},
    {"Container", "{'kind': 'carrier', 'worker': 'w'}", "['Dynamic']",
     "{'worker':'w','center':[0,0,0],'size':[1,1,1],'kind':'carrier'}", false},
    {"FrameAttachment", "{}", "['Dynamic','WorldSpace']",
     "{'container':null,'detachDepenetrationVelocity':1,'detachSettleTicks':10,"
     "'position':[0,0,0],'rotation':[0,0,0,1]}",
     false},
    {"Persistent", "{}", "['None']", "{}", false},
    {"CustomLocalToWorld", "{}", "['Dynamic']", "{}", false},
    {"LinkedEntityGroup", "{}", "['None']", "{'value':['A']}", false},
};

static Job *bake_component(const char *name, const char *given) {
    return bake_json(format("{'objects': [{'name': 'A', 'components': {'%s': %s}}]}", name, given),
                     (JobOptions){0});
}

START_TEST(each_bakes_with_its_defaults_and_requests) {
    Job *job = bake_component(components[_i].name, components[_i].given);
    ck_assert_str_eq(diagnostics_of(job), "");
    ck_assert_str_eq(json_text(parse_json(report_of(job)), "objects/0/usage"),
                     components[_i].usage);
    ck_assert_str_eq(json_text(parse_json(dump_of(job)),
                               format("entities/0/components/%s", components[_i].name)),
                     components[_i].baked);
}
END_TEST

START_TEST(only_renderers_lights_and_colliders_repeat) {
    const char *first = strcmp(components[_i].name, "MeshRenderer") == 0 ? "{'mesh': 'z'}" : "{}";
    Job *job = bake_component(components[_i].name, format("[%s, %s]", first, components[_i].given));
    ck_assert_str_eq(diagnostics_of(job),
                     components[_i].may_repeat ? "" : "repeated-component in A");
    if (components[_i].may_repeat) {
        const cJSON *second = json_at(parse_json(dump_of(job)), "entities/1");
        ck_assert_str_eq(json_text(second, "path"), format("'A/+%s'", components[_i].name));
        ck_assert_str_eq(json_text(json_at(second, "components"), components[_i].name),
                         components[_i].baked);
    }
}
END_TEST

#define SHIP                                                                    \
    "{'name': 'Ship', 'position': [10, 0, 0], 'euler': [0, 90, 0], 'scale': 2," \
    " 'components': {'Container': {'kind': 'carrier'}}"

static const Example behaviours[] = {
    {"an attachment is placed where it was authored",
     "{'objects': [" SHIP "}, {'name': 'Crate', 'position': [10, 2, -4],"
     "  'components': {'FrameAttachment': {'container': 'Ship'}}}]}",
     .facts = {{"Crate", "FrameAttachment/position", "[2,1,0]"},
               {"Crate", "FrameAttachment/rotation", "[0,-0.70710677,0,0.70710677]"}}},
    {"an attachment under its container has no Parent",
     "{'objects': [" SHIP ", 'children': [{'name': 'Crate', 'position': [1, 2, 3],"
     "  'components': {'FrameAttachment': {'container': '..'}}}]}]}",
     .facts = {{"Ship/Crate", "outcome", "root"},
               {"Ship/Crate", "FrameAttachment/position", "[1,2,3]"},
               {"Ship/Crate", "FrameAttachment/rotation", "[0,0,0,1]"}}},
    {"a mirrored container is turned as its LocalToWorld says",
     "{'objects': [{'name': 'Ship', 'scale': [1, 1, -1], 'usage': 2}, {'name': 'Crate',"
     "  'position': [1, 2, 3], 'components': {'FrameAttachment': {'container': 'Ship'}}}]}",
     .facts = {{"Crate", "FrameAttachment/position", "[1,2,-3]"},
               {"Crate", "FrameAttachment/rotation", "[0,-1,0,0]"}}},
    {"an attachment's own place wins",
     "{'objects': [" SHIP "}, {'name': 'Crate', 'components': {'FrameAttachment': {"
     "  'container': 'Ship', 'position': [1, 1, 1], 'rotation': [0, 0, 0, -2]}}}]}",
     .facts = {{"Crate", "FrameAttachment/position", "[1,1,1]"},
               {"Crate", "FrameAttachment/rotation", "[0,0,0,1]"}}},
    {"an attachment's rotation is all zeros",
     "{'objects': [{'components': {'FrameAttachment': {'rotation': [0, 0, 0, 0]}}}]}",
     .diagnostics = "bad-pose in Object"},
    {"a linked group keeps and lists its descendants",
     "{'objects': [{'name': 'A', 'components': {'LinkedEntityGroup': {}}, 'children': ["
     "  {'name': 'B', 'components': {'LinkedEntityGroup': {}}, 'children': [{'name': 'C'}]},"
     "  {'name': 'Note', 'components': {'BakingOnly': {}}}, {'name': 'D'}]}, {'name': 'E'}]}",
     .facts = {{"A", "LinkedEntityGroup/value", "['A','A/B','A/B/C','A/D']"},
               {"A/B", "LinkedEntityGroup/value", "['A/B','A/B/C']"},
               {"A/D", "outcome", "no-transform"},
               {"E", "outcome", "stripped"}}},
    {"a reference into a BakingOnly subtree becomes null",
     "{'objects': [{'name': 'Note', 'components': {'BakingOnly': {}}, 'children': [{'name': 'N'}]},"
     "  {'name': 'A', 'components': {'FrameAttachment': {'container': 'Note/N'}}}]}",
     .facts = {{"Note/N", "outcome", "baking-only"}, {"A", "FrameAttachment/container", "null"}},
     .diagnostics = "dropped-reference in A"},
};
EXAMPLES_TEST(behaviours)

static const Example replacements[] = {
    {"a type replaces the built-in type and its baker",
     "{'types': {'Rigidbody': {'usage': 'Renderable', 'fields': {'kg': 'u8'}}},"
     " 'objects': [{'name': 'A', 'components': {'Rigidbody': [{'kg': 1}, {'kg': 2}]}}]}",
     .facts = {{"A", "Rigidbody", "{'kg':1}"},
               {"A", "outcome", "immobile"},
               {"A/+Rigidbody", "Rigidbody", "{'kg':2}"}}},
    {"a type with no usage leaves the component to the scene's bakers",
     "{'types': {'Light': {'fields': {'lux': 'u8'}}}, 'bakers': [{'name': 'LightBaker',"
     "  'authoring': 'Light', 'add': {'Light': {'lux': {'from': 'power'}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Light': {'power': 9}}}]}",
     .facts = {{"A", "types", "Light"}, {"A", "Light", "{'lux':9}"}}},
    {"a baker replaces the built-in baker of its name",
     "{'bakers': [{'name': 'Light', 'authoring': 'Light', 'usage': 'Dynamic',"
     "             'add': {'Light': {'intensity': {'from': 'watts', 'scale': 2}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Light': {'watts': 30}}}]}",
     .facts = {{"A", "Light/intensity", "60"}, {"A", "outcome", "root"}}},
    {"a baker of another name works beside the built-in one",
     "{'types': {'Lit': {}}, 'bakers': [{'name': 'Mark', 'authoring': 'Light', 'add': {'Lit': {}}}],"
     " 'objects': [{'name': 'A', 'components': {'Light': {}}}]}",
     .facts = {{"A", "types", "Light Lit LocalToWorld"}}},
    {"a baker that makes the built-in component itself replaces the built-in baker",
     "{'bakers': [{'name': 'LightBaker', 'authoring': 'Light',"
     "             'add': {'Light': {'range': {'from': 'reach'}}}}],"
     " 'objects': [{'name': 'A', 'components': {'Light': {'reach': 30}}}]}",
     .facts = {{"A", "Light/range", "30"}, {"A", "types", "Light"}}},
    {"a scene's own BakingOnly drops nothing",
     "{'types': {'BakingOnly': {'usage': []}},"
     " 'objects': [{'name': 'A', 'components': {'BakingOnly': {}}}]}",
     .facts = {{"A", "types", "BakingOnly"}}},
};
EXAMPLES_TEST(replacements)

SUITE(built_in) {
    tcase_add_loop_test(tests, each_bakes_with_its_defaults_and_requests, 0, COUNT_OF(components));
    tcase_add_loop_test(tests, only_renderers_lights_and_colliders_repeat, 0, COUNT_OF(components));
    add_examples(tests, behaviours);
    add_examples(tests, replacements);
}
