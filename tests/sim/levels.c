// The checks of a level: what they accuse, and above all what they must not.
#include "sim/fixture.h"

#define BODY(name, position, collider) \
    "{'name':'" name "','position':" position ",'components':{'" collider "':{},'Rigidbody':{}}}"
#define CRATE BODY("Crate", "[0,2,0]", "BoxCollider")
#define MESH(mesh, pose) \
    "{'name':'Floor'," pose "'components':{'MeshCollider':{'mesh':'" mesh "'}}}"
#define PRIMITIVE(id) "0000000000000000e000000000000000#" id
#define SLAB(position, size) \
    "{'name':'Slab','position':" position ",'components':{'BoxCollider':{'size':" size "}}}"

static void write_level(const char *objects) {
    run_ok("cp " CASES
           "floor.gltf . && touch rock.fbx && sed 's/\"bufferView\": 0,//' floor.gltf >draco.gltf");
    write_json("level.json", format("{'edition':2,'objects':[%s]}", objects));
}

static const struct {
    const char *objects, *findings;
} levels[] = {
    {SLAB("[0,-60,0]", "[9,9,9]") "," CRATE, ""}, // a long fall that ends
    {SLAB(
         "[8,-20,0]",
         "[9,9,9]") ",{'name':'Ball','components':{'SphereCollider':{},'Rigidbody':{'velocity':[3,0,0]}}}",
     "error fell-out Ball;"}, // it lands, and rolls off
    {SLAB(
         "[12,-20,0]",
         "[12,9,9]") ",{'name':'Crate','components':{'BoxCollider':{},'Rigidbody':{'velocity':[4,0,0]}}}",
     ""},
    {SLAB("[9,0,0]", "[9,1,9]") "," CRATE "," BODY("Top", "[0,3,0]", "BoxCollider"),
     "error fell-out Crate;error fell-out Top;"},
    {SLAB("[0,0,0]",
          "[9,1,9]") ",{'name':'Ghost','position':[0,2,0],'components':{'Rigidbody':{}}}",
     "error fell-out Ghost;"},
    {"{'name':'Pad','components':{'BoxCollider':{'isTrigger':true}}}," CRATE,
     "error fell-out Crate;"},
    {"{'name':'Drone','components':{'BoxCollider':{},'Rigidbody':{'useGravity':false,'velocity':[0,-5,0]}}}",
     ""},
    {"{'name':'Lift','position':[-6,-18,0],'components':{'BoxCollider':{'size':[6,4,6]},'Motion':{'velocity':[3,0,0]}}}," CRATE,
     ""},
    {SLAB("[0,1.005,0]", "[9,1,9]") "," CRATE, ""},
    {SLAB("[0,1.02,0]", "[9,1,9]") "," CRATE, "warning starts-overlapping Crate;"},
    {SLAB(
         "[0,0,0]",
         "[9,1,9]") ",{'name':'Wall','position':[5,2,0],'components':{'BoxCollider':{'size':[0.1,9,9]}}},"
                    "{'name':'Shot','position':[0,2,0],'components':{'SphereCollider':{'radius':0.05},'Rigidbody':{'velocity':[90,0,0]}}}",
     "error tunnelled Shot;"},
    {"{'name':'Dock','position':[0,-5,0],'components':{'BoxCollider':{'size':[9,10,9]}}},"
     "{'name':'Ship','position':[0,3,0],'components':{'Container':{'kind':'frame','size':[8,8,8]}}}," CRATE,
     "error fell-out Crate;"},
    {MESH(
         "floor.gltf",
         "") ",{'name':'Ball','position':[0,1,0],'components':{'SphereCollider':{'radius':0.1},'Rigidbody':{'velocity':[0,-40,0]}}}",
     "error tunnelled Ball;"},
    {MESH("floor.gltf", "'position':[9,0,0],") "," CRATE, "error fell-out Crate;"},
    {MESH("rock.fbx", "") "," CRATE, "note not-simulated ;"},
    {MESH("draco.gltf", "") "," CRATE, "note not-simulated ;"},
    {MESH("draco.gltf", "'position':[50,0,0],") "," CRATE,
     "error fell-out Crate;note not-simulated ;"},
    {"{'name':'Rock','components':{'MeshCollider':{'mesh':'rock.fbx'},'Rigidbody':{}}}",
     "note not-simulated ;"},
    {MESH("rock.fbx", ""), ""}, // with no body, nothing is missed
};

START_TEST(only_a_broken_level_is_accused) {
    write_level(levels[_i].objects);
    ck_assert_str_eq(sim_findings("level.json"), levels[_i].findings);
}
END_TEST

static const struct {
    const char *floor;
    double top;
} floors[] = {
    {MESH("floor.gltf", ""), 0},
    {MESH("floor.gltf#/meshes/0", "'euler':[180,30,0],'scale':[-2,0,1],"), 0},
    {MESH(PRIMITIVE("10209"), ""), 0},
    {MESH(PRIMITIVE("10210"), "'euler':[90,0,0],'scale':9,"), 0},
    {MESH(PRIMITIVE("10202"), "'scale':[9,1,9],"), 0.5},
    {MESH(PRIMITIVE("10206"), "'scale':[12,0.25,12],"), 0.25},
};

START_TEST(bodies_come_to_rest_on_a_mesh) {
    write_level(format(
        "%s," CRATE "," BODY(
            "Ball", "[2,2,0]",
            "SphereCollider") ","
                              "{'name':'Log','position':[-2,2,1],'euler':[90,0,0],'components':{'CapsuleCollider':{},'Rigidbody':{}}}",
        floors[_i].floor));
    write_json(
        "replay.json",
        format(
            "{'steps':[{'tick':200,'expect':{'entity':'Crate','position':[0,%g,0],'tolerance':0.01}},"
            "{'tick':200,'expect':{'entity':'Ball','position':[2,%g,0],'tolerance':0.02}},"
            "{'tick':200,'expect':{'entity':'Log','position':[-2,%g,1],'tolerance':0.02}}]}",
            floors[_i].top + 0.5, floors[_i].top + 0.5, floors[_i].top + 0.5));
    assert_passes(run("bake simulate level.json replay.json"));
    assert_passes(run("bake level.json && bake simulate level.bin replay.json"));
}
END_TEST

START_TEST(a_run_goes_on_until_the_bodies_rest) {
    write_level(SLAB("[0,1,0]", "[9,1,9]") "," CRATE);
    ck_assert_str_eq(run_ok("bake simulate level.json").out, "passed: 60 ticks\n");
    write_level(SLAB("[0,-24,0]", "[9,9,9]") "," CRATE);
    int ticks =
        json_at(parse_json(run_ok("bake simulate level.json --format json").out), "summary/ticks")
            ->valueint;
    ck_assert(ticks > 124 && ticks < 200); // it lands on tick 124
    ck_assert_str_eq(run_ok("bake simulate level.json --edition 1").out, "passed: 60 ticks\n");
    write_level(
        "{'name':'Drone','components':{'Rigidbody':{'useGravity':false,'velocity':[1,0,0]}}}");
    ck_assert_str_eq(run_ok("bake simulate level.json").out, "passed: 600 ticks\n");
}
END_TEST

static const char *unity_object(int id, const char *name, int y, const char *components) {
    return format(
        "--- !u!1 &%d0\nGameObject:\n  m_Name: %s\n--- !u!4 &%d1\nTransform:\n  m_GameObject: {fileID: %d0}\n"
        "  m_LocalPosition: {x: 0, y: %d, z: 0}\n  m_Father: {fileID: 0}\n%s",
        id, name, id, id, y, components);
}

#define ON_FLOOR "  m_GameObject: {fileID: 10}\n"
#define ON_CRATE "  m_GameObject: {fileID: 20}\n"
#define PLANE                                 \
    "--- !u!64 &12\nMeshCollider:\n" ON_FLOOR \
    "  m_Mesh: {fileID: 10209, guid: 0000000000000000e000000000000000, type: 0}\n"

static const struct {
    const char *floor, *rigidbody, *findings;
} unity_levels[] = {
    {PLANE, "", ""},
    {"", "", "error fell-out Crate;"},
    {PLANE "  m_Enabled: 0\n", "", "error fell-out Crate;"},
    {PLANE "  m_IsTrigger: 1\n", "", "error fell-out Crate;"},
    {"--- !u!154 &12\nTerrainCollider:\n" ON_FLOOR, "", "note not-simulated ;"},
    {"--- !u!154 &12\nTerrainCollider:\n" ON_FLOOR "  m_Enabled: 0\n", "", "error fell-out Crate;"},
    {"", "  m_Constraints: 4\n", "note not-simulated ;"},
    {"", "  m_Constraints: 112\n", "error fell-out Crate;"},
    {"", "--- !u!59 &24\nHingeJoint:\n" ON_CRATE, "note not-simulated ;"},
    {"--- !u!138 &12\nFixedJoint:\n" ON_FLOOR "  m_ConnectedBody: {fileID: 23}\n", "",
     "note not-simulated ;"},
};

static void write_unity_level(const char *path, const char *floor, int height,
                              const char *rigidbody) {
    write_file(path, format("%%YAML 1.1\n%%TAG !u! tag:unity3d.com,2011:\n%s%s",
                            unity_object(1, "Floor", 0, floor),
                            unity_object(2, "Crate", height,
                                         format("--- !u!65 &22\nBoxCollider:\n" ON_CRATE
                                                "--- !u!54 &23\nRigidbody:\n" ON_CRATE "%s",
                                                rigidbody))));
}

START_TEST(what_the_unity_importer_leaves_out_is_allowed_for) {
    write_unity_level("Assets/a.unity", unity_levels[_i].floor, 2, unity_levels[_i].rigidbody);
    ck_assert_str_eq(sim_findings("--edition 2 Assets/a.unity"), unity_levels[_i].findings);
}
END_TEST

START_TEST(unity_levels_that_cannot_be_judged_get_a_note) {
    write_unity_level("Assets/a.unity", PLANE, 2, "");
    assert_contains(run_ok("bake simulate Assets/a.unity").err,
                    "1 collider (\"Floor\", which has a MeshCollider)");
    write_unity_level("Assets/a.unity", PLANE, 200, "");
    ck_assert_str_eq(sim_findings("--edition 2 Assets/a.unity"), "error tunnelled Crate;");
    write_unity_level("Assets/a.unity", PLANE, 200, "  m_CollisionDetection: 1\n");
    ck_assert_str_eq(sim_findings("--edition 2 Assets/a.unity"), "note not-simulated ;");
    write_unity_level("Assets/b.prefab", "", 2, "");
    ck_assert_str_eq(sim_findings("--edition 2 Assets/b.prefab"), "note fell-out Crate;");
    run_ok("bake --edition 2 Assets/b.prefab -o b.bin");
    ck_assert_str_eq(sim_findings("b.bin"), "note fell-out Crate;");
}
END_TEST

START_TEST(the_example_project_passes_until_its_floor_goes) {
    run_ok("cp -R $PROJECT/testdata/town/. . && git init -q && " COMMIT);
    assert_contains(run_ok("bake check --simulate --strict").out,
                    "1 simulated, with 3 dynamic bodies and 0 replays");
    run_ok("sed -i 's/\"name\": \"Land\",/& \"active\": false,/' levels/harbour.json");
    run_ok("bake check");
    assert_contains(findings_of("--simulate"), "error fell-out ");
    assert_contains(findings_of("--simulate --rev HEAD"), "error fell-out ");
    run_ok(COMMIT " && bake check --simulate --rev HEAD");
    run_ok(
        "bake check --simulate --write-baseline known.json && bake check --simulate --baseline known.json");
    assert_lacks(run_ok("bake check --baseline known.json").out, "stale");
}
END_TEST

START_TEST(check_runs_the_replays_beside_each_scene) {
    static const char fails[] =
        "{'steps':[{'tick':50,'expect':{'entity':'Crate','attached':true}}]}";
    write_json("a.json", "{'objects':[" CRATE "]}");
    write_json("a.b.json", "{'objects':[" SLAB("[0,1,0]", "[9,1,9]") "," CRATE "]}");
    write_json("a.replay.json", fails);
    write_json("a.night.replay.json", fails);
    write_json("a.b.replay.json", "{'ticks':1}");
    write_json("ab.replay.json", fails);
    // Asking for it gives the findings their full severity in edition 1 too. Each is told once.
    ck_assert_str_eq(
        findings_of("--simulate a.json"),
        "error fell-out Crate;error expectation-failed Crate;error expectation-failed Crate;");
    assert_contains(run("bake check --simulate .").out,
                    "2 simulated, with 2 dynamic bodies and 3 replays");
    write_file("a.b.replay.json", "{\"ticks\": }");
    assert_contains(run("bake check --simulate a.b.json").err, "a.b.replay.json:1:11: error");
}
END_TEST

START_TEST(each_folder_and_revision_has_its_own_replays) {
    static const char fails[] = "{'steps':[{'tick':1,'expect':{'entity':'A','exists':false}}]}";
    write_json("x/a.json", "{'objects':[{'name':'A','usage':1}]}");
    write_json("y/a.json", "{'objects':[{'name':'A','usage':1}]}");
    write_json("x/a.old.replay.json", fails);
    run_ok("git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a");
    write_json("y/a.new.replay.json", fails);
    Result result = run("bake check --simulate --rev HEAD");
    assert_contains(result.out, "and 2 replays");
    assert_contains(result.err, "y/a.new.replay.json:1:");
    assert_lacks(result.err, "a.old.replay.json");
    assert_lacks(result.err, "cannot");
}
END_TEST

START_TEST(an_ode_of_single_precision_is_refused) {
    write_file("single.c", "int dCheckConfiguration(const char *token) { return !token; }\n");
    Result result =
        run("$CC -shared -fPIC single.c -o single.so && ASAN_OPTIONS=verify_asan_link_order=0 "
            "LD_PRELOAD=./single.so bake simulate " YARD);
    ck_assert_int_eq(result.status, 3);
    assert_contains(result.err, "[bad-library]");
    assert_contains(
        run("$CC -DdIDESINGLE -I$PROJECT/src -I$PROJECT/include -D_GNU_SOURCE -fsyntax-only "
            "$PROJECT/src/sim/physics/contacts.h")
            .err,
        "needs an ODE of double precision");
}
END_TEST

SUITE(levels) {
    tcase_add_loop_test(tests, only_a_broken_level_is_accused, 0, COUNT_OF(levels));
    tcase_add_loop_test(tests, bodies_come_to_rest_on_a_mesh, 0, COUNT_OF(floors));
    tcase_add_test(tests, a_run_goes_on_until_the_bodies_rest);
    tcase_add_loop_test(tests, what_the_unity_importer_leaves_out_is_allowed_for, 0,
                        COUNT_OF(unity_levels));
    tcase_add_test(tests, unity_levels_that_cannot_be_judged_get_a_note);
    tcase_add_test(tests, the_example_project_passes_until_its_floor_goes);
    tcase_add_test(tests, check_runs_the_replays_beside_each_scene);
    tcase_add_test(tests, each_folder_and_revision_has_its_own_replays);
    tcase_add_test(tests, an_ode_of_single_precision_is_refused);
}
