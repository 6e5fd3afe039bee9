// The replays in testdata/, and each way that a step can fail.
#include "sim/fixture.h"

START_TEST(the_examples_pass_from_a_scene_and_from_a_blob) {
    assert_passes(run("bake simulate $PROJECT/testdata/harbour.json "
                      "$PROJECT/testdata/harbour.replay.json"));
    run_ok("bake " YARD " -o yard.bin");
    Result all = run("for replay in $PROJECT/testdata/replays/*.replay.json; do "
                     "bake simulate yard.bin $replay 2>>findings || exit; done | "
                     "grep -c '^passed: '");
    assert_passes(all);
    // One replay starts bodies in the ground, and one attaches outside a box. The rest are silent.
    ck_assert_str_eq(
        run_ok("sed -nE 's/.*(note|warning|error): .* \\[(.*)]$/\\1 \\2/p' findings | sort").out,
        "note attached-outside\nnote starts-overlapping\n");
    ck_assert_int_ge(strtol(all.out, NULL, 10), 11);
}
END_TEST

static const char *const wrong_claims[][2] = {
    {"'entity':'Ship','position':[0,100,0]", "expected position [0, 100, 0], found [0, 100, 1]"},
    {"'entity':'Ship','position':[0,100,1.002]", "expected position"},
    {"'entity':'Ship','position':[0,100,1.0005],'tolerance':0.0001", "expected position"},
    {"'entity':'Ship/Mast','in':'Ship','position':[0,104,-4]", "found [0, 4, -5]"},
    {"'entity':'Ship','rotation':[0,1,0,0]", "found [0, 0, 0, 1]"},
    {"'entity':'Ship','forward':[1,0,0]", "expected forward [1, 0, 0], found [0, 0, 1]"},
    {"'entity':'Ship','right':[0,1,0]", "found [1, 0, 0]"},
    {"'entity':'Ship','up':[0,-1,0]", "found [0, 1, 0]"},
    {"'entity':'Ship','scale':2", "expected scale 2, found [1, 1, 1]"},
    {"'entity':'Ship','scale':[1,-1,1]", "found [-1, -1, 1]"},
    {"'entity':'Ship','exists':false", "expected exists false, found true"},
    {"'entity':'Ship/Mast','parent':null", "expected parent null, found \"Ship\""},
    {"'entity':'Ship','has':['Motion','Light']", "expected has \"Light\", found none"},
    {"'entity':'Ship','lacks':['Container']", "expected lacks \"Container\""},
    {"'entity':'Spare','attached':true", "expected attached true, found false"},
    {"'entity':'Spare','container':'East'", "found \"West\""},
    {"'entity':'Spare','authority':'east'", "found \"west\""},
    {"'entity':'Pinned','kinematic':false", "expected kinematic false, found true"},
    {"'entity':'West','kinematic':false", "found no Rigidbody"},
    {"'entity':'Spare','depenetrationCap':1", "expected depenetrationCap 1, found 10"},
    {"'entity':'Truck/Load','velocity':[0,0,0]", "found [4, 0, 0]"},
    {"'entity':'Truck/Load','maxSpeed':3.9", "expected maxSpeed 3.9, found 4"},
    {"'entity':'Pinned','events':[]", "expected events [], found [true]"},
    {"'entity':'Pinned','events':[false]", "found [true]"},
    {"'entity':'Ship','on':'east','position':[0,100,1]", "on \"east\", found [0, 100, 0.9]"},
};

START_TEST(each_kind_of_expectation_can_fail) {
    Text steps = {.heap = test_heap()};
    for (size_t i = 0; i < COUNT_OF(wrong_claims); i++) {
        text_format(&steps, "\n{'tick':10,'expect':{%s}},", wrong_claims[i][0]);
    }
    write_json("replay.json",
               format("{'dt':0.02,'workers':['west','east'],'steps':[%s]}", text_string(&steps)));
    Result result = run("bake simulate " YARD " replay.json --format json");
    ck_assert_int_eq(result.status, 1);
    const cJSON *all = json_at(parse_json(result.out), "diagnostics");
    ck_assert_int_eq(cJSON_GetArraySize(all), COUNT_OF(wrong_claims));
    for (size_t i = 0; i < COUNT_OF(wrong_claims); i++) {
        const cJSON *found = cJSON_GetArrayItem(all, (int)i);
        assert_contains(json_at(found, "message")->valuestring, wrong_claims[i][1]);
        ck_assert_int_eq(json_at(found, "line")->valueint, i + 2);
        ck_assert_str_eq(json_text(found, "tick"), "10");
    }
}
END_TEST

START_TEST(a_lasting_failure_is_reported_once_and_the_run_goes_on) {
    Result result = simulate_yard(
        "{'dt':0.02,'steps':[{'tick':0,'until':90,'expect':{'entity':'Ship','position':[0,100,0],"
        "'tolerance':0.45}},{'tick':50,'do':'despawn','entity':'Spare'},"
        "{'tick':60,'expect':{'entity':'Spare','attached':false}}]}");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, "tick 5: expected position");
    assert_contains(result.err, "tick 60: expected exists true, found false");
    ck_assert_str_eq(result.out, "FAILED: 90 ticks, 1 action, 2 expectations, 2 failures\n");
}
END_TEST

static const char *const wrong_actions[][2] = {
    {"'do':'attach','entity':'Spare','on':'east'", "its authority is \"west\", not \"east\""},
    {"'do':'attach','entity':'Ship/Mast'", "it has no FrameAttachment"},
    {"'do':'attach','entity':'Spare','container':'Ground'", "that has no Container"},
    {"'do':'detach','entity':'Spare'", "it is not attached"},
    {"'do':'detach','entity':'Pinned','result':false", "to be refused, found that it was not"},
    {"'do':'set','entity':'Spare','error':'not-movable'", "to raise not-movable, found that it"},
    {"'do':'set','entity':'West','error':'world-as-local'", "it lacks the flag Dynamic"},
    {"'do':'set','entity':'@Parcel'", "it is a prefab"},
    {"'do':'place','entity':'Ship','container':'Truck'", "can only be in a larger one"},
    {"'do':'redeal','container':'Spare','worker':'east'", "it has no Container"},
    {"'do':'join','client':'east'", "is there already"},
    {"'do':'requestDetach','entity':'Pinned','on':'c'", "only a worker"},
    {"'do':'requestDetach','entity':'Pinned','error':'request-refused'", "it did not"},
    {"'do':'move','entity':'Pinned','ticks':2", "it is attached"},
    {"'do':'move','entity':'West','ticks':2", "it lacks the flag Dynamic"},
    {"'do':'spawn','prefab':'Parcel','name':'P','on':'c'", "is a client"},
    {"'do':'shiftOrigin','delta':[1,0,0],'on':'c'", "is a client"},
    {"'do':'restore','on':'c'", "is a client"},
};

START_TEST(a_step_that_goes_wrong_says_why) {
    Result result =
        simulate_yard(format("{'workers':['west','east'],'clients':['c'],'steps':[{'tick':1,%s}]}",
                             wrong_actions[_i][0]));
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, wrong_actions[_i][1]);
}
END_TEST

static const char *const bad_replays[][2] = {
    {"{'step':[]}", "1:2: error: unknown key"},
    {"{'steps':[{'tick':1,'do':'atach','entity':'Spare'}]}", "did you mean \"attach\""},
    {"{'steps':[{'tick':1,'do':'detach','entity':'Spar'}]}", "did you mean \"Spare\""},
    {"{'steps':[{'tick':1,'do':'detach','entity':'Spare','euler':[0,0,0]}]}", "1:52: error"},
    {"{'steps':[{'tick':1,'do':'detach'}]}", "[missing-key]"},
    {"{'steps':[{'do':'save'}]}", "[missing-key]"},
    {"{'steps':[{'tick':1}]}", "needs \"do\" or \"expect\""},
    {"{'steps':[{'tick':0,'do':'save'}]}", "start at tick 1"},
    {"{'steps':[{'tick':1,'do':'save','on':'mian'}]}", "did you mean \"main\""},
    {"{'steps':[{'tick':1,'do':'save','error':'not-moveable'}]}", "did you mean \"not-movable\""},
    {"{'steps':[{'tick':2,'until':1,'expect':{'entity':'Ship'}}]}", "is before"},
    {"{'steps':[{'tick':1,'expect':{'entity':'Nobody','attached':false}}]}", "[unknown-reference]"},
    {"{'steps':[{'tick':1,'expect':{'entity':'Ship','speed':1}}]}", "[unknown-key]"},
    {"{'steps':[{'tick':1,'expect':{'entity':'Ship','has':[1]}}]}", "[wrong-type]"},
    {"{'steps':[{'tick':1,'do':'set','entity':'Ship','scale':[1,2,1]}]}", "one scale"},
    {"{'steps':[{'tick':1,'do':'set','entity':'Ship','rotation':[0,0,0,0]}]}", "all zeros"},
    {"{'steps':[{'tick':1,'do':'set','entity':'Ship','position':[1e39,0,0]}]}", "[out-of-range]"},
    {"{'steps':[{'tick':1,'do':'set','entity':'Ship','euler':[0,0,0],'rotation':[0,0,0,1]}]}",
     "[pose-conflict]"},
    {"{'steps':[{'tick':1,'do':'spawn','prefab':'Ship','name':'A'}]}", "not a prefab entity"},
    {"{'steps':[{'tick':1,'do':'spawn','prefab':'@Raft','name':'Ship'}]}", "another entity"},
    {"{'ticks':1,'steps':[{'tick':2,'do':'save'}]}", "after the last tick"},
    {"{'ticks':10000001}", "[out-of-range]"},
    {"{'latency':1001}", "[out-of-range]"},
    {"{'dt':0}", "[out-of-range]"},
    {"{'workers':[]}", "needs a worker"},
    {"{'workers':['a'],'clients':['a']}", "already"},
};

START_TEST(a_bad_replay_gets_a_located_error_and_no_tick_runs) {
    run_ok("bake " YARD " -o yard.bin");
    for (size_t i = 0; i < COUNT_OF(bad_replays); i++) {
        write_json("replay.json", bad_replays[i][0]);
        Result result = run("bake simulate yard.bin replay.json --trace trace");
        ck_assert_msg(result.status == 1 && !*result.out && !file_exists("trace"), "%s ran",
                      bad_replays[i][0]);
        assert_contains(result.err, "replay.json:1:");
        assert_contains(result.err, bad_replays[i][1]);
    }
}
END_TEST

START_TEST(there_may_be_64_processes) {
    Text names = {.heap = test_heap()};
    for (int i = 1; i < MAX_PROCESSES; i++) {
        text_format(&names, "'c%d',", i);
    }
    assert_passes(simulate_yard(format("{'ticks':3,'clients':[%s]}", text_string(&names))));
    assert_contains(simulate_yard(format("{'clients':[%s'one more']}", text_string(&names))).err,
                    "[limit]");
}
END_TEST

START_TEST(an_entity_with_an_id_is_found_by_either_name_however_often) {
    Text steps = {.heap = test_heap()};
    for (int i = 0; i < 50; i++) {
        text_put(&steps, "{'tick':0,'expect':{'entity':'A/B','position':[1,0,0]}},"
                         "{'tick':0,'expect':{'entity':'#b','position':[1,0,0]}},"
                         "{'tick':0,'expect':{'entity':'A/C','exists':false}},");
    }
    assert_passes(
        simulate_scene("{'objects':[{'name':'A','usage':1,'children':["
                       "{'name':'B','id':'b','position':[1,0,0],'usage':1},{'name':'C'}]}]}",
                       format("{'steps':[%s]}", text_string(&steps))));
}
END_TEST

START_TEST(the_schema_fits_the_examples_and_the_manual) {
    run_ok("for replay in $PROJECT/testdata/*.replay.json $PROJECT/testdata/replays/*.replay.json; "
           "do grep -v '^ *//' $replay > ${replay##*/}; done");
    write_block("manual.replay.json", "man/bake-replay.5.md", "json");
    run_ok(VALIDATE("replay") "*.replay.json");
    assert_passes(run("bake simulate $PROJECT/testdata/harbour.json manual.replay.json"));
    const char *schema = read_file(project_path("schemas/replay.schema.json"), NULL);
    const char *manual = read_file(project_path("man/bake-replay.5.md"), NULL);
    for (size_t i = 0; i < STEP_KEY_COUNT + DO_EXPECT; i++) {
        const char *name = i < STEP_KEY_COUNT ? step_key_names[i] : verb_names[i - STEP_KEY_COUNT];
        assert_contains(schema, format("\"%s\"", name));
        assert_contains(manual, format("`%s`", name));
    }
    static const size_t misshapen[] = {0, 1, 3, 4, 5, 6, 7, 12, 13, 14, 17, 21, 22, 23, 24};
    for (size_t i = 0; i < COUNT_OF(misshapen); i++) {
        write_json(format("bad%zu.json", i), bad_replays[misshapen[i]][0]);
    }
    const char *faults = run(VALIDATE("replay") "bad*.json").err;
    for (size_t i = 0; i < COUNT_OF(misshapen); i++) {
        assert_contains(faults, format("bad%zu.json: ", i));
    }
}
END_TEST

SUITE(replays) {
    tcase_add_test(tests, the_examples_pass_from_a_scene_and_from_a_blob);
    tcase_add_test(tests, each_kind_of_expectation_can_fail);
    tcase_add_test(tests, a_lasting_failure_is_reported_once_and_the_run_goes_on);
    tcase_add_loop_test(tests, a_step_that_goes_wrong_says_why, 0, COUNT_OF(wrong_actions));
    tcase_add_test(tests, a_bad_replay_gets_a_located_error_and_no_tick_runs);
    tcase_add_test(tests, there_may_be_64_processes);
    tcase_add_test(tests, an_entity_with_an_id_is_found_by_either_name_however_often);
    tcase_add_test(tests, the_schema_fits_the_examples_and_the_manual);
}
