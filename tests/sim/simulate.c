// The options of `bake simulate`, and what it writes.
#include "sim/fixture.h"

#define HARBOUR "$PROJECT/testdata/harbour.json $PROJECT/testdata/harbour.replay.json"

START_TEST(with_no_replay_it_runs_60_ticks) {
    ck_assert_str_eq(run_ok("bake simulate " YARD).out, "passed: 60 ticks\n");
    ck_assert_str_eq(run_ok("bake simulate - --ticks 1 < " YARD).out, "passed: 1 tick\n");
    ck_assert_str_eq(run_ok("bake simulate -q " YARD).out, "");
    assert_contains(run_ok("bake simulate " HARBOUR " --ticks 100").out, "1 step not reached");
}
END_TEST

START_TEST(the_dump_of_tick_0_is_the_blob) {
    run_ok("bake $PROJECT/testdata/%s.json -o a.bin && bake inspect a.bin --format json > baked && "
           "bake simulate a.bin --ticks 0 --dump - > dumped; cmp baked dumped",
           _i ? "harbour" : "every-kind");
}
END_TEST

START_TEST(the_dump_shows_what_changed) {
    write_json(
        "replay.json",
        "{'dt':0.5,'workers':['west','east','relief'],'steps':["
        "{'tick':1,'do':'redeal','container':'East','worker':'relief'},"
        "{'tick':1,'do':'spawn','prefab':'@Parcel','name':'P','position':[9,9,9]},"
        "{'tick':1,'do':'attach','entity':'P','container':'East','position':[1,2,3]},"
        "{'tick':1,'do':'motion','entity':'Billboard/Lamp','velocity':[2,0,0]},"
        "{'tick':1,'do':'despawn','entity':'Ship/Mast'},{'tick':1,'do':'disable','entity':'Spare'},"
        "{'tick':1,'do':'detach','entity':'Pinned'}]}");
    run_ok("bake simulate " YARD " replay.json --dump dump.json && " VALIDATE("dump") "dump.json");
    const cJSON *all = json_at(parse_json(read_file("dump.json", NULL)), "entities");
    static const char *const facts[][3] = {
        {"P", "LinkedEntityGroup/value", "['P','P/Tag']"},
        {"P", "Prefab", "absent"},
        {"P", "FrameAttachment/container", "'East'"},
        {"P", "FrameAttachment/position", "[1,2,3]"},
        {"P/Tag", "Parent/value", "'P'"},
        {"P/Tag", "Label/of", "'P'"},
        {"@Parcel/Tag", "Label/of", "'@Parcel'"},
        {"Billboard/Lamp", "Motion/velocity", "[2,0,0]"},
        {"Billboard/Lamp", "LocalTransform/position", "[1,1,0]"},
        {"Ship/Mast/Flag", "Parent", "absent"},
        {"Ship/Mast/Flag", "LocalTransform/position", "[0,106,-5]"},
        {"Spare", "Disabled", "{}"},
        {"Pinned", "FrameAttachment/container", "null"},
        {"East", "Container/worker", "'relief'"},
        {"West", "Container/worker", "'west'"},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        ck_assert_str_eq(
            json_text(find_by_path(all, facts[i][0]), format("components/%s", facts[i][1])),
            facts[i][2]);
    }
    ck_assert_ptr_null(find_by_path(all, "Ship/Mast"));
}
END_TEST

START_TEST(the_trace_has_each_tick_and_repeats) {
    run_ok("bake simulate " HARBOUR " --trace a && bake $PROJECT/testdata/harbour.json -o h.bin && "
           "bake simulate h.bin $PROJECT/testdata/harbour.replay.json -j1 --trace - > b");
    ck_assert(files_equal("a", "b"));
    ck_assert_str_eq(run_ok("cut -d, -f2 a | sort -u | wc -l").out, "121\n");
    ck_assert_str_eq(json_text(parse_json(run_ok("sed -n 62p a").out), "events/1"),
                     "{'event':'handover','entity':'Crate','from':'sea','to':'port'}");
    ck_assert_str_eq(json_text(parse_json(run_ok("sed -n 81p a").out), "events"),
                     "[{'event':'step','entity':'Crate','do':'detach','result':true},"
                     "{'event':'AttachedChanged','entity':'Crate','on':'port','attached':false}]");
}
END_TEST

START_TEST(a_blob_with_no_names_still_takes_paths) {
    run_ok("bake $PROJECT/testdata/harbour.json --strip-names -o h.bin");
    write_json("replay.json",
               "{'steps':[{'tick':1,'do':'spawn','prefab':'@Bullet','name':'Shot'},"
               "{'tick':60,'expect':{'entity':'Ship/Cabin/Window','position':[1,2,-3]}}]}");
    assert_passes(run("bake simulate h.bin replay.json"));
}
END_TEST

START_TEST(junit_has_a_case_for_each_step) {
    write_json("scene.json", "{'objects':[{'name':'<a&b>','usage':2}]}");
    write_json("replay.json", "{'steps':[{'tick':1,'expect':{'entity':'<a&b>','exists':false}},"
                              "{'tick':1,'do':'save'},{'tick':9,'do':'save'}]}");
    ck_assert_int_eq(
        run("bake simulate scene.json replay.json --ticks 2 --format junit > out.xml").status, 1);
    ck_assert_str_eq(
        run_ok(
            "$PYTHON -c \"import xml.etree.ElementTree as E; s = E.parse('out.xml').getroot()[0]; "
            "print(s.get('tests'), s.get('failures'), [(c.get('name'), [x.tag for x in c]) for c in s])\"")
            .out,
        "4 1 [('step 1, tick 1: expect <a&b>', ['failure']), ('step 2, tick 1: save', []), "
        "('step 3, tick 9: save', ['skipped']), ('invariants', [])]\n");
    write_json("replay.json", "{'tics':1}");
    assert_contains(run("bake simulate scene.json replay.json --format junit").out,
                    "type=\"unknown-key\"");
    ck_assert_str_eq(
        json_text(parse_json(run("bake simulate scene.json replay.json --format json").out),
                  "summary/passed"),
        "false");
}
END_TEST

START_TEST(wrong_usage_writes_nothing) {
    write_json("scene.json", "{'objects':[{'usage':2}]}");
    write_json("replay.json", "{}");
    static const char *const options[] = {"--ticks -1",           "--ticks 10000001",
                                          "--dump scene.json",    "--trace replay.json",
                                          "--trace x --dump ./x", "--dump - --format json"};
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        ck_assert_int_eq(run("bake simulate scene.json replay.json %s", options[i]).status, 2);
    }
    ck_assert_int_eq(run("bake simulate scene.json --trace x --dump no/such").status, 3);
    ck_assert_int_eq(run("bake simulate scene.json absent.json").status, 3);
    ck_assert_str_eq(run_ok("ls; cat replay.json").out, "replay.json\nscene.json\n{}");
}
END_TEST

SUITE(simulate) {
    tcase_add_test(tests, with_no_replay_it_runs_60_ticks);
    tcase_add_loop_test(tests, the_dump_of_tick_0_is_the_blob, 0, 2);
    tcase_add_test(tests, the_dump_shows_what_changed);
    tcase_add_test(tests, the_trace_has_each_tick_and_repeats);
    tcase_add_test(tests, a_blob_with_no_names_still_takes_paths);
    tcase_add_test(tests, junit_has_a_case_for_each_step);
    tcase_add_test(tests, wrong_usage_writes_nothing);
}
