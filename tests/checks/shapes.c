// Renderers that show nothing, colliders that physics cannot use, and copies in one place.
#include "support/examples.h"

#define OBJECTS(list) "{'edition': 2, 'objects': [" list "]}"
#define ONE(keys, components) OBJECTS("{'name': 'A', " keys " 'components': {" components "}}")
#define BOX "'components': {'BoxCollider': {}}"
#define SIBLINGS(a, b) OBJECTS("{'name': 'A', " a "}, {'name': 'B', " b "}")
#define DOOR "'types': {'Door': {'usage': [], 'fields': {'key': 'entity'}}}"
#define LOCK(name, id, key)                                                         \
    "{'name': '" name "', 'components': {'BoxCollider': {}, 'Door': {'key': '#" key \
    "'}}, 'children': [{'id': '" id "', 'usage': 1}]}"

static const Example shape_examples[] = {
    {"no mesh", ONE("", "'MeshRenderer': {}"), .diagnostics = "empty-slot in A",
     .says = "has no mesh"},
    {"an empty material", ONE("", "'MeshRenderer': {'mesh': 'm', 'materials': ['a', '']}"),
     .files = {{"m", ""}, {"a", ""}}, .diagnostics = "unmeasured-mesh; empty-slot in A",
     .says = "material slot"},
    {"an inactive object", ONE("'active': false,", "'MeshRenderer': {}"), .diagnostics = NULL},
    {"a flat box", ONE("", "'BoxCollider': {'size': [1, 0, 1]}"),
     .diagnostics = "bad-collider in A", .says = "no volume"},
    {"a box of negative size", ONE("", "'BoxCollider': {'size': [-1, -1, 1]}"),
     .diagnostics = "bad-collider in A", .says = "negative size"},
    {"a box under a mirror",
     OBJECTS("{'name': 'P', 'scale': [1, -1, 1], 'children': [{'name': 'A', " BOX "}]}"),
     .diagnostics = "bad-collider in P/A", .says = "mirror"},
    {"two mirrors are a turn", ONE("'scale': [-1, -1, 1],", "'BoxCollider': {}"),
     .diagnostics = NULL},
    {"a sphere under a mirror", ONE("'scale': [-1, 1, 1],", "'SphereCollider': {}"),
     .diagnostics = NULL},
    {"a sphere of no radius", ONE("", "'SphereCollider': {'radius': 0}"),
     .diagnostics = "bad-collider in A", .says = "no volume"},
    {"a negative radius", ONE("", "'CapsuleCollider': {'radius': -1}"),
     .diagnostics = "bad-collider in A", .says = "negative radius"},
    {"a capsule of no height is a sphere", ONE("", "'CapsuleCollider': {'height': 0}"),
     .diagnostics = NULL},

    {"a copy", SIBLINGS(BOX, BOX), .diagnostics = "duplicate-object in B", .says = "repeats A"},
    {"minus zero", SIBLINGS(BOX, "'position': [-0.0, 0, 0], " BOX),
     .diagnostics = "duplicate-object in B"},
    {"moved", SIBLINGS(BOX, "'position': [0, 0.001, 0], " BOX), .diagnostics = NULL},
    {"turned", SIBLINGS(BOX, "'euler': [0, 45, 0], " BOX), .diagnostics = NULL},
    {"another value", SIBLINGS(BOX, "'components': {'BoxCollider': {'isTrigger': true}}"),
     .diagnostics = NULL},
    {"inactive", SIBLINGS("'active': false, " BOX, "'active': false, " BOX), .diagnostics = NULL},
    {"neither draws nor collides", SIBLINGS("'usage': 2", "'usage': 2"), .diagnostics = NULL},
    {"children that collide", SIBLINGS("'children': [{" BOX "}]", "'children': [{" BOX "}]"),
     .diagnostics = "duplicate-object in B"},
    {"children that differ",
     SIBLINGS("'children': [{" BOX "}]", "'children': [{'scale': 2, " BOX "}]"),
     .diagnostics = NULL},
    {"cousins", SIBLINGS(BOX, "'children': [{" BOX "}]"), .diagnostics = NULL},
    {"each refers to its own child",
     "{'edition': 2, " DOOR ", 'objects': [" LOCK("A", "a", "a") ", " LOCK("B", "b", "b") "]}",
     .diagnostics = "duplicate-object in B"},
    {"one refers to the other's child",
     "{'edition': 2, " DOOR ", 'objects': [" LOCK("A", "a", "a") ", " LOCK("B", "b", "a") "]}",
     .diagnostics = NULL},
    {"a copy in a prefab is told once",
     "{'edition': 2, 'prefabs': {'P': {'children': [{'name': 'A', " BOX "}, {'name': 'B', " BOX
     "}]}}, 'objects': [{'name': 'I', 'prefab': 'P'}, {'prefab': 'P', 'position': [1, 0, 0]}]}",
     .diagnostics = "duplicate-object in I/B"},
};
EXAMPLES_TEST(shape_examples)

START_TEST(copies_are_found_among_many_siblings) {
    const char *objects = "";
    for (int i = 0; i < 100; i++) {
        objects = format("%s{'name': 'N%d', 'position': [%d, 0, 0], " BOX "},", objects, i, i % 99);
    }
    Job *job = bake_json(format(OBJECTS("%s"), objects), (JobOptions){0});
    ck_assert_str_eq(diagnostics_of(job), "duplicate-object in N99");
}
END_TEST

START_TEST(only_eight_copies_of_one_object_are_reported) {
    const char *objects = "";
    for (int i = 0; i < 20; i++) {
        objects = format("%s{'name': 'N%d', " BOX "},", objects, i);
    }
    const char *found = diagnostics_of(bake_json(format(OBJECTS("%s"), objects), (JobOptions){0}));
    assert_contains(found, "in N8");
    assert_lacks(found, "in N9");
}
END_TEST

SUITE(shapes) {
    tcase_add_test(tests, only_eight_copies_of_one_object_are_reported);
    add_examples(tests, shape_examples);
    tcase_add_test(tests, copies_are_found_among_many_siblings);
}
