// Containers and bodies, in scenes of their own.
#include "sim/fixture.h"

#define FLOOR "{'name':'Floor','components':{'BoxCollider':{'center':[0,-0.5,0],'size':[50,1,50]}}}"

START_TEST(each_shape_comes_to_rest_and_a_trigger_stops_nothing) {
    assert_passes(simulate_scene(
        "{'objects':[" FLOOR ","
        "{'position':[0,1,0],'components':{'BoxCollider':{'size':[50,0.2,50],'isTrigger':true}}},"
        "{'name':'Box','position':[0,2,0],'scale':[1,0.5,1],'components':{'BoxCollider':{},'Rigidbody':{}}},"
        "{'name':'Ball','position':[3,2,0],'scale':2,'components':{'SphereCollider':{},'Rigidbody':{}}},"
        "{'name':'Log','position':[8,2,0],'components':{'CapsuleCollider':{'axis':'x'},'Rigidbody':{}}},"
        "{'name':'Table','position':[-5,2,0],'components':{'Rigidbody':{}},'children':["
        " {'position':[-1,-1,0],'components':{'BoxCollider':{}}},"
        " {'position':[1,-1,0],'components':{'BoxCollider':{}}}]},"
        "{'name':'Mote','position':[0,9,0],'components':{'Rigidbody':{'useGravity':false,'velocity':[1,0,0]}}},"
        "{'name':'Post','position':[0,9,5],'components':{'Rigidbody':{'kinematic':true}}}]}",
        "{'steps':[{'tick':180,'expect':{'entity':'Box','position':[0,0.25,0],'maxSpeed':0.001}},"
        "{'tick':180,'expect':{'entity':'Ball','position':[3,1,0]}},"
        "{'tick':180,'expect':{'entity':'Log','position':[8,0.5,0],'right':[1,0,0]}},"
        "{'tick':180,'expect':{'entity':'Table','position':[-5,1.5,0]}},"
        "{'tick':180,'expect':{'entity':'Mote','position':[3,9,0]}},"
        "{'tick':180,'expect':{'entity':'Post','position':[0,9,5],'kinematic':true}}]}"));
}
END_TEST

START_TEST(the_smallest_container_wins_and_then_the_first) {
    assert_passes(simulate_scene(
        "{'objects':[{'name':'Hall','components':{'Container':{'size':[40,40,40],'worker':'b'}}},"
        "{'name':'First','euler':[10,33,7],'components':{'Container':{'size':[9,9,9]}}},"
        "{'name':'Second','components':{'Container':{'size':[9,9,9],'worker':'c'}}},"
        "{'name':'Shrunk','position':[0,-2,0],'scale':0.01,'components':{'Container':{'size':[99,99,99]}}},"
        "{'name':'A','components':{'FrameAttachment':{}}},"
        "{'name':'Twin','position':[15,0,0],'components':{'Container':{'kind':'carrier'},'FrameAttachment':{}}},"
        "{'name':'Other','position':[15,0,0],'components':{'Container':{'kind':'carrier'}}}]}",
        "{'workers':['a','b','c'],'steps':["
        "{'tick':0,'expect':{'entity':'A','container':'First','authority':'b'}},"
        "{'tick':0,'until':5,'expect':{'entity':'Twin','container':'Hall'}},"
        "{'tick':1,'do':'attach','entity':'Twin','container':'Twin','result':false},"
        "{'tick':1,'do':'attach','entity':'Twin','container':'Other','result':false},"
        "{'tick':1,'do':'set','entity':'A','position':[0,-2,0]},"
        "{'tick':1,'expect':{'entity':'A','container':'Shrunk'}},"
        "{'tick':2,'do':'set','entity':'A','position':[0,99,0]},"
        "{'tick':3,'do':'attach','entity':'A','result':false},"
        "{'tick':5,'expect':{'entity':'A','container':null,'authority':'b'}}]}"));
}
END_TEST

// The crate is authored before what carries it, and each level turns.
START_TEST(nested_containers_have_no_lag) {
    assert_passes(simulate_scene(
        "{'objects':["
        "{'name':'Crate','position':[1,1.5,0],'scale':[1,1,2],'components':{'FrameAttachment':"
        " {'container':'Cart'},'Rigidbody':{},'BoxCollider':{}}},"
        "{'name':'Cart','position':[0,1,0],'components':{'FrameAttachment':{'container':'Ship/Turntable'},"
        " 'Container':{'kind':'carrier','size':[4,4,4]}}},"
        "{'name':'Ship','components':{'Motion':{'velocity':[30,0,0],'angularVelocity':[0,0,50]},"
        " 'Container':{'kind':'frame','size':[60,60,60]}},'children':[{'name':'Turntable','scale':2,"
        " 'components':{'Motion':{'angularVelocity':[0,90,0]},'Container':{'kind':'carrier','size':[5,5,5]}}}]}]}",
        "{'dt':0.01,'gravity':[0,0,0],'steps':["
        "{'tick':0,'until':100,'expect':{'entity':'Crate','in':'Ship/Turntable','position':[0.5,0.75,0]}},"
        "{'tick':101,'do':'detach','entity':'Crate'},"
        "{'tick':101,'expect':{'entity':'Crate','velocity':[-1.571,0,0],'tolerance':0.02}}]}"));
}
END_TEST

START_TEST(a_mirrored_container_turns_nothing_on_the_first_tick) {
    assert_passes(simulate_scene(
        "{'objects':[{'name':'Hall','scale':[1,-2,1],'components':{'Container':{'size':[9,9,9]}}},"
        "{'name':'A','position':[1,2,3],'components':{'FrameAttachment':{'container':'Hall'}}}]}",
        "{'steps':[{'tick':0,'until':2,'expect':{'entity':'A','position':[1,2,3],'up':[0,1,0]}}]}"));
}
END_TEST

START_TEST(a_body_does_not_collide_with_what_it_carries) {
    assert_passes(simulate_scene(
        "{'objects':[{'name':'Sled','components':{'Rigidbody':{'useGravity':false,'velocity':[3,0,0]},"
        " 'BoxCollider':{'size':[4,1,4]},'Container':{'kind':'carrier','size':[4,4,4]}}},"
        "{'name':'Crate','position':[1,0.8,0],'components':{'Rigidbody':{},'BoxCollider':{},"
        " 'FrameAttachment':{'container':'Sled'}}}]}",
        "{'steps':[{'tick':60,'expect':{'entity':'Crate','position':[4,0.8,0],'velocity':[3,0,0]}}]}"));
}
END_TEST

START_TEST(a_frame_that_is_a_body_keeps_its_deck) {
    assert_passes(simulate_scene(
        "{'objects':[{'name':'Lift','components':{'Rigidbody':{},'BoxCollider':{'size':[4,1,4]},"
        " 'Container':{'kind':'frame','size':[4,4,4]}}},"
        "{'name':'Crate','position':[1,1,0],'components':{'Rigidbody':{},'BoxCollider':{}}}]}",
        "{'steps':[{'tick':0,'until':40,'expect':{'entity':'Crate','in':'Lift','position':[1,1,0]}},"
        "{'tick':40,'expect':{'entity':'Lift','velocity':[0,-6.54,0]}}]}"));
}
END_TEST

START_TEST(a_body_authored_kinematic_stays_so_and_stays_aboard) {
    assert_passes(simulate_scene(
        "{'objects':[{'name':'Ship','components':{'Motion':{'velocity':[9,0,0]},"
        " 'Container':{'kind':'frame','size':[4,4,4]}}},{'name':'Crate','position':[1,1,0],"
        " 'components':{'Rigidbody':{'kinematic':true},'FrameAttachment':{'container':'Ship'}}}]}",
        "{'steps':[{'tick':5,'do':'detach','entity':'Crate'},{'tick':5,'until':60,'expect':"
        "{'entity':'Crate','kinematic':true,'in':'Ship','position':[1,1,0],'maxSpeed':0}}]}"));
}
END_TEST

// The wall has too many contacts for the exact stepper, so this tests the quick one, which shuffles
// its rows.
START_TEST(a_wall_of_crates_stands_and_repeats) {
    Text crates = {.heap = test_heap()};
    for (int i = 0; i < 18; i++) {
        text_format(&crates,
                    ",{'name':'C%d','position':[%d,%d.5,0],'components':{'BoxCollider':{},"
                    "'Rigidbody':{}}}",
                    i, i % 6, i / 6);
    }
    assert_passes(simulate_scene(
        format("{'objects':[" FLOOR "%s]}", text_string(&crates)),
        "{'steps':[{'tick':60,'expect':{'entity':'C14','position':[2,2.5,0],'tolerance':0.02}}]}"));
    run_ok("bake simulate scene.json --trace a -j1 && bake simulate scene.json --trace b -j2");
    ck_assert(files_equal("a", "b"));
}
END_TEST

START_TEST(no_number_makes_the_solver_print_or_abort) {
    static const char *const numbers[] = {"0",     "0",    "1",   "1",   "1",    "-1",
                                          "1e-30", "1e-5", "1e4", "1e8", "3e38", "-3e38"};
    static const char *const settings[] = {"'dt':0.02", "'dt':0.000001", "'dt':3600",
                                           "'gravity':[1e300,-1e300,0]"};
    uint64_t seed = (uint64_t)_i;
    Text objects = {.heap = test_heap()};
    for (int i = 0; i < 24; i++) {
        const char *n[7];
        for (size_t j = 0; j < COUNT_OF(n); j++) {
            n[j] = numbers[random_below(&seed, COUNT_OF(numbers))];
        }
        const char *shape = i % 3 == 0 ? format("'BoxCollider':{'size':[%s,%s,1]}", n[0], n[1])
                            : i % 3 == 1
                                ? format("'SphereCollider':{'radius':%s}", n[0])
                                : format("'CapsuleCollider':{'radius':%s,'height':%s}", n[0], n[1]);
        text_format(
            &objects,
            ",{'position':[%d,%s,0],'scale':%d,'components':{%s,'Motion':{'angularVelocity':[%s,0,0]},"
            "'Rigidbody':{'mass':%s,'velocity':[0,%s,0],'maxDepenetrationVelocity':%s,'kinematic':%d}}}",
            i / 4 * 3, n[2], i % 7 != 0, shape, n[3], n[4], n[5], n[6], i % 5 == 0);
    }
    Result result = simulate_scene(format("{'objects':[" FLOOR "%s]}", text_string(&objects)),
                                   format("{'ticks':12,%s}", settings[_i % COUNT_OF(settings)]));
    ck_assert_msg(result.status <= 1, "%s", result.err);
    assert_contains(result.out, ": 12 ticks");
    assert_lacks(result.err, "ODE");
}
END_TEST

SUITE(physics) {
    tcase_add_test(tests, each_shape_comes_to_rest_and_a_trigger_stops_nothing);
    tcase_add_test(tests, the_smallest_container_wins_and_then_the_first);
    tcase_add_test(tests, nested_containers_have_no_lag);
    tcase_add_test(tests, a_mirrored_container_turns_nothing_on_the_first_tick);
    tcase_add_test(tests, a_body_does_not_collide_with_what_it_carries);
    tcase_add_test(tests, a_frame_that_is_a_body_keeps_its_deck);
    tcase_add_test(tests, a_body_authored_kinematic_stays_so_and_stays_aboard);
    tcase_add_test(tests, a_wall_of_crates_stands_and_repeats);
    tcase_add_loop_test(tests, no_number_makes_the_solver_print_or_abort, 0, 24);
    // This seed has a contact very far from a very small body.
    tcase_add_loop_test(tests, no_number_makes_the_solver_print_or_abort, 336, 337);
}
