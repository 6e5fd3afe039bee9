// The scenes in testdata/simulation/, each of which once passed wrongly or went wrong. Some of
// their replays expect the wrong thing, and so must fail.
#include <math.h>

#include "sim/fixture.h"

static const struct {
    const char *name, *findings, *text;
} cases[] = {
    {"level-no-floor", "error fell-out Crate;", "\"Floor\", which is drawn but not solid"},
    {"level-dock", "error fell-out Crate;", "\"Dock\", which is solid only in another space"},
    {"level-tunnel", "error tunnelled Ball;", "passed through \"Floor\""},
    {"level-in-wall", "warning starts-overlapping Crate;", "inside \"Wall\""},
    {"level-attached-500m", "warning attached-outside Crate;", "495 m outside"},
    {"flap", "warning handover-flapping Buoy;", "5 times since tick 2"},
    {"exists-typo", "error unknown-reference Crat;", "did you mean \"Crate\""},
    {"lacks-typo", "error unknown-type Crate;", "did you mean \"Rigidbody\""},
    {"request-unjudged", "warning request-refused Ship;", "tick 10: "},
    {"until-cut", "warning not-checked Ship;", "from tick 11 until 1000"},
    {"worker-typo", "warning unknown-worker Ship;", "did you mean \"port\""},
    {"ghost-offset", "", "6 expectations"},
    {"turret-left", "", "1 expectation"},
    {"forklift", "", "2 expectations"},
    {"stow-deck", "", "2 actions"},
    {"stow-lost", "warning cannot-stow Ship;", "its cargo is set down"},
    {"prefab-cargo-vanishes", "", "1 expectation"},
    {"prefab-resurrect", "", "1 expectation"},
    {"client-restore", "error step-refused Crate;error expectation-failed Crate;",
     "expected attached false"},
    {"request-before-spawn", "error step-refused box;error expectation-failed box;",
     "holds a copy"},
    {"slope-yaw45", "error expectation-failed R/B;", "expected maxSpeed"},
    {"friction", "", "120 ticks"},
};

static const char *files_of(const char *name) {
    bool has_replay = file_exists(project_path(format("testdata/simulation/%s.replay.json", name)));
    return format(CASES "%s.json %s", name, has_replay ? format(CASES "%s.replay.json", name) : "");
}

START_TEST(each_case_gives_its_right_result) {
    const char *files = files_of(cases[_i].name);
    ck_assert_str_eq(sim_findings(format("--edition 2 %s", files)), cases[_i].findings);
    assert_contains(run("bake simulate --edition 2 %s 2>&1", files).out, cases[_i].text);
}
END_TEST

START_TEST(edition_1_makes_notes_of_the_new_findings) {
    ck_assert_str_eq(sim_findings(format("--strict %s", files_of("level-no-floor"))),
                     "note fell-out Crate;");
    ck_assert_str_eq(sim_findings(files_of("exists-typo")), "note unknown-reference Crat;");
    ck_assert_str_eq(sim_findings(files_of("level-tunnel")), ""); // it stops after 60 ticks
    ck_assert_str_eq(sim_findings(files_of("turret-left")), "error expectation-failed Ship/T;");
    write_json("raise.json", "{'checks':{'severity':{'fell-out':'error'}}}");
    ck_assert_str_eq(sim_findings(format("--with raise.json %s", files_of("level-no-floor"))),
                     "error fell-out Crate;");
}
END_TEST

START_TEST(a_blob_cannot_tell_a_typo_from_what_was_stripped) {
    run_ok("bake --edition 2 " CASES "exists-typo.json -o a.bin");
    ck_assert_str_eq(sim_findings("--strict a.bin " CASES "exists-typo.replay.json"),
                     "note unknown-reference Crat;");
    ck_assert_str_eq(sim_findings("a.bin " CASES "lacks-typo.replay.json"),
                     "note unknown-type Crate;");
    ck_assert_str_eq(sim_findings("a.bin " CASES "until-cut.replay.json"),
                     "warning not-checked Ship;");
    assert_passes(
        simulate_scene("{'edition':2,'bakers':[{'name':'B','authoring':'Spin','usage':1}],"
                       "'objects':[{'name':'Empty'},{'name':'A','components':{'Spin':{}}}]}",
                       "{'steps':[{'tick':0,'expect':{'entity':'Empty','exists':false}},"
                       "{'tick':0,'expect':{'entity':'A','lacks':['Spin','Light','Parent']}}]}"));
}
END_TEST

START_TEST(steps_past_the_last_tick_are_a_warning) {
    Result result = run_ok("bake simulate --edition 2 --ticks 5 %s", files_of("stow-deck"));
    assert_contains(result.err,
                    "warning: tick 5: the run ends here, so 1 step from tick 6 on never ran");
}
END_TEST

static const cJSON *dumped(const char *name, const char *entity) {
    run_ok("bake simulate --edition 2 --dump d.json %s", files_of(name));
    const cJSON *found =
        find_by_path(json_at(parse_json(read_file("d.json", NULL)), "entities"), entity);
    ck_assert_ptr_nonnull(found);
    return json_at(found, "components");
}

START_TEST(a_stowed_ship_comes_back_whole) {
    ck_assert_str_eq(json_text(dumped("stow-deck", "Ship/Deck"), "Parent/value"), "'Ship'");
    ck_assert_double_eq_tol(
        json_at(dumped("stow-deck", "Ship/Deck"), "LocalToWorld/value/14")->valuedouble, 64, 1e-3);
    ck_assert_double_eq_tol(
        json_at(dumped("stow-deck", "Crate"), "LocalToWorld/value/13")->valuedouble, 0.5, 1e-3);
    ck_assert_str_eq(json_text(dumped("stow-lost", "Crate"), "FrameAttachment/container"), "null");
    assert_passes(simulate_scene(
        "{'edition':2,'prefabs':{'Boat':{'export':true,'components':{'Container':{'size':[9,9,9]},'Persistent':{},"
        "'Motion':{'velocity':[6,0,0]}},'children':[{'name':'Oar','position':[1,0,0],"
        "'components':{'FrameAttachment':{'container':'..'}}}]}},'objects':[]}",
        "{'steps':[{'tick':1,'do':'spawn','prefab':'Boat','name':'b'},{'tick':3,'do':'despawn','entity':'b','cargo':'stow'},"
        "{'tick':3,'expect':{'entity':'b/Oar','exists':false}},{'tick':5,'do':'restore','entity':'b'},"
        "{'tick':9,'expect':{'entity':'b/Oar','attached':true,'in':'b','position':[1,0,0]}}]}"));
}
END_TEST

// The closed form is v^2 / (2 mu g).
START_TEST(a_slide_is_as_long_at_every_heading) {
    double angle = _i * 15 * M_PI / 180;
    write_json(
        "scene.json",
        format("{'objects':[{'name':'Ground','components':{'BoxCollider':{'center':[0,-0.5,0],"
               "'size':[400,1,400]}}},{'name':'A','position':[0,0.5,0],'euler':[0,%d,0],"
               "'components':{'BoxCollider':{},'Rigidbody':{'velocity':[%f,0,%f]}}}]}",
               _i % 3 * 20, 6 * cos(angle), 6 * sin(angle)));
    double length = 6 * 6 / (2 * 0.6 * 9.81);
    write_json(
        "replay.json",
        format(
            "{'steps':[{'tick':120,'expect':{'entity':'A','position':[%f,0.5,%f],'tolerance':%f}}]}",
            length * cos(angle), length * sin(angle), 0.03 * length));
    assert_passes(run("bake simulate scene.json replay.json"));
}
END_TEST

// Friction of 0.6 holds up to 31 degrees. At 33 the box gains 9.81 (sin 33 - 0.6 cos 33) m/s a
// second.
START_TEST(a_slope_holds_or_not_at_every_heading) {
    static const char scene[] =
        "{'objects':[{'name':'R','euler':[%d,%d,0],'children':[{'name':'F','components':"
        "{'BoxCollider':{'center':[0,-0.5,0],'size':[100,1,100]}}},{'name':'B','position':[0,0.25,0],"
        "'components':{'BoxCollider':{'size':[1,0.5,1]},'Rigidbody':{}}}]}]}";
    assert_passes(simulate_scene(
        format(scene, 30, _i * 15),
        "{'steps':[{'tick':0,'until':120,'expect':{'entity':'R/B','maxSpeed':0.001}}]}"));
    double slope = 33 * M_PI / 180;
    double heading = _i * 15 * M_PI / 180;
    double speed = 2 * 9.81 * (sin(slope) - 0.6 * cos(slope));
    assert_passes(simulate_scene(
        format(scene, 33, _i * 15),
        format(
            "{'steps':[{'tick':120,'expect':{'entity':'R/B','velocity':[%f,%f,%f],'tolerance':%f}}]}",
            speed * cos(slope) * sin(heading), -speed * sin(slope),
            speed * cos(slope) * cos(heading), 0.03 * speed)));
}
END_TEST

#define TWO_BOXES                                                                                 \
    "'objects':[{'name':'W','position':[-5,0,0],'components':{'Container':{'size':[10,10,10]}}}," \
    "{'name':'E','position':[5,0,0],'components':{'Container':{'size':[10,10,10]}}},"             \
    "{'name':'Buoy','position':[-1,0,0],'components':{'FrameAttachment':{}}}]}"

START_TEST(hysteresis_delays_leaving_a_container) {
    static const char replay[] =
        "{%s'steps':[{'tick':1,'do':'set','entity':'Buoy','position':[0.2,0,0]},"
        "{'tick':1,'expect':{'entity':'Buoy','container':'%s'}},"
        "{'tick':2,'do':'set','entity':'Buoy','position':[0.3,0,0]},"
        "{'tick':2,'expect':{'entity':'Buoy','container':'%s'}}]}";
    assert_passes(simulate_scene("{" TWO_BOXES, format(replay, "", "E", "E")));
    assert_passes(simulate_scene("{'edition':2," TWO_BOXES, format(replay, "", "W", "E")));
    assert_passes(simulate_scene("{" TWO_BOXES, format(replay, "'hysteresis':1,", "W", "W")));
    assert_contains(simulate_scene("{" TWO_BOXES, "{'hysteresis':-1}").err, "[out-of-range]");
}
END_TEST

START_TEST(a_move_is_smooth_and_carries_and_releases_cargo) {
    assert_passes(simulate_scene(
        "{'objects':[{'name':'Truck','usage':['Dynamic'],'components':{'BoxCollider':{'size':[8,1,8]},"
        "'Container':{'kind':'carrier','size':[8,8,8]}}},{'name':'Load','position':[0,1,0],'components':"
        "{'BoxCollider':{},'Rigidbody':{},'FrameAttachment':{'container':'Truck'}}},"
        "{'name':'Sign','usage':['Dynamic'],'components':{'Motion':{'velocity':[0,1,0]}}}]}",
        "{'dt':0.02,'steps':[{'tick':1,'do':'move','entity':'Truck','position':[2,0,0],'ticks':100},"
        "{'tick':10,'do':'detach','entity':'Load'},{'tick':10,'until':100,'expect':{'entity':'Load','velocity':[1,0,0]}},"
        "{'tick':25,'expect':{'entity':'Truck','position':[0.5,0,0],'velocity':[1,0,0]}},"
        "{'tick':100,'until':110,'expect':{'entity':'Truck','position':[2,0,0]}},"
        "{'tick':1,'do':'move','entity':'Sign','euler':[0,90,0],'scale':3,'ticks':10},"
        "{'tick':3,'do':'shiftOrigin','delta':[0,0,5]},{'tick':8,'do':'shiftOrigin','delta':[0,0,-5]},"
        "{'tick':5,'expect':{'entity':'Sign','position':[0,0,5],'forward':[1,0,1],'scale':2}},"
        "{'tick':11,'expect':{'entity':'Sign','position':[0,0.02,0],'forward':[1,0,0],'scale':[3,3,3]}}]}"));
}
END_TEST

START_TEST(motions_and_moves_aboard_a_frame_are_in_its_space) {
    assert_passes(simulate_scene(
        "{'edition':2,'objects':[{'name':'Ship','euler':[0,90,0],'components':{'Motion':{'velocity':[0,0,60],"
        "'angularVelocity':[0,30,0]},'Container':{'kind':'frame','size':[40,40,40]}}},"
        "{'name':'Cart','components':{'Motion':{'velocity':[0,0,1]},'Container':{'kind':'carrier','size':[2,2,2]}}},"
        "{'name':'Load','components':{'Rigidbody':{'useGravity':false},'FrameAttachment':{'container':'Cart'}}},"
        "{'name':'Crane','position':[0,5,0],'components':{'FrameAttachment':{}}}]}",
        "{'steps':[{'tick':1,'do':'detach','entity':'Load'},{'tick':1,'expect':{'entity':'Load','velocity':[0,0,1]}},"
        "{'tick':60,'expect':{'entity':'Cart','in':'Ship','position':[0,0,1],'velocity':[0,0,1]}},"
        "{'tick':1,'do':'move','entity':'Crane','position':[4,5,0],'ticks':20},"
        "{'tick':10,'expect':{'entity':'Crane','in':'Ship','position':[2,5,0]}},"
        "{'tick':20,'until':60,'expect':{'entity':'Crane','in':'Ship','position':[4,5,0]}}]}"));
}
END_TEST

SUITE(simulation_cases) {
    tcase_add_loop_test(tests, each_case_gives_its_right_result, 0, COUNT_OF(cases));
    tcase_add_test(tests, edition_1_makes_notes_of_the_new_findings);
    tcase_add_test(tests, a_blob_cannot_tell_a_typo_from_what_was_stripped);
    tcase_add_test(tests, steps_past_the_last_tick_are_a_warning);
    tcase_add_test(tests, a_stowed_ship_comes_back_whole);
    tcase_add_loop_test(tests, a_slide_is_as_long_at_every_heading, 0, 24);
    tcase_add_loop_test(tests, a_slope_holds_or_not_at_every_heading, 0, 7);
    tcase_add_test(tests, hysteresis_delays_leaving_a_container);
    tcase_add_test(tests, a_move_is_smooth_and_carries_and_releases_cargo);
    tcase_add_test(tests, motions_and_moves_aboard_a_frame_are_in_its_space);
}
