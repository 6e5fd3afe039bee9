// Recordings as files: what they may say, and what is wrong with one that is refused.
#include "sim/fixture.h"
#include "sim/run.h"

#define HEADER "{'format':'bake-recording','version':1,'dt':0.02}\n"
#define AT(x)                           \
    "'LocalTransform':{'position':[" #x \
    ",0,0]},'LocalToWorld':{'value':[1,0,0,0,0,1,0,0,0,0,1,0," #x ",0,0,1]}"
#define TICK(number, items) "{'tick':" #number ",'entities':[" items "]}\n"
#define ITEM(path, components) "{'path':'" path "','components':{" components "}}"
#define MOVES_BUOY(number) TICK(number, ITEM("Buoy", AT(number)))

static void bake_harbour(void) {
    write_json(
        "scene.json",
        "{'prefabs':{'Bullet':{'export':true,'children':[{'name':'Trail','usage':['Dynamic']}]}},"
        "'objects':[{'name':'Ship','usage':['Dynamic'],'components':{'Container':{}},"
        "'children':[{'name':'Mast','usage':['Dynamic']}]},"
        "{'name':'Crate','components':{'FrameAttachment':{'container':'Ship'}}},"
        "{'name':'Buoy','id':'b','usage':['Dynamic']},{'name':'Rock','static':true,'usage':['Renderable']}]}");
    run_ok("bake scene.json");
}

static Result verify(const char *recording, const char *more) {
    bake_harbour();
    write_json("r.jsonl", recording);
    return run("bake simulate scene.bin %s --verify r.jsonl", more);
}

static const char *const refused[][2] = {
    {"", "r.jsonl: error: the recording is empty"},
    {HEADER "\n", "r.jsonl: error: the recording has no ticks"},
    {MOVES_BUOY(1), "r.jsonl:1:1: error: this is not a recording"},
    {"{'format':'bake-recording','version':2,'new':1}\n",
     "r.jsonl:1:38: error: this recording is version 2"},
    {"{\n'format':'bake-recording'}\n", "r.jsonl:1:2: error: the line ends before"},
    {HEADER MOVES_BUOY(1) "{'tick':2,'entities':[{'pa",
     "r.jsonl:3:27: error: the recording is cut short"},
    {HEADER MOVES_BUOY(2) "\n" MOVES_BUOY(1), "r.jsonl:4:9: error: tick 1 comes after tick 2"},
    {HEADER MOVES_BUOY(2) MOVES_BUOY(2), "r.jsonl:3:9: error: tick 2 comes after tick 2"},
    {HEADER MOVES_BUOY(0), "r.jsonl:2:9: error"},
    {HEADER TICK(1, ITEM("Tower", "")), "r.jsonl:2:31: error: the blob has no entity \"Tower\""},
    {HEADER TICK(1, ITEM("Buoy", "'Parent':{'value':'Shop'}")), "did you mean \"Ship\""},
    {HEADER TICK(1, "{'path':'S','prefab':'@Arrow'}"),
     "r.jsonl:2:44: error: the blob has no prefab"},
    {HEADER TICK(1, "{'path':'Ship','prefab':'@Bullet'}"), "is the path of another entity"},
    {HEADER TICK(1, "{'path':'Buoy','gone':true}") MOVES_BUOY(2),
     "r.jsonl:3:31: error: \"Buoy\" does not exist on tick 2"},
    {HEADER TICK(1, ITEM("Buoy", "'LocalTransform':{'postion':[1,0,0]}")),
     "did you mean \"position\""},
    {HEADER TICK(1, ITEM("Buoy", "'LocalToWorld':{'value':[1,0,0]}")), "r.jsonl:2:76: error"},
    {HEADER "{'tick':1,'entitys':[]}\n", "r.jsonl:2:11: error: unknown key"},
    // These are read, and break an invariant.
    {HEADER TICK(1, ITEM("Buoy", "'LocalToWorld':{'value':[1,0,0,0,0,1,0,0,0,0,1,0,null,0,0,1]}")),
     "found NaN"},
    {HEADER TICK(1, ITEM("Buoy", "'LocalToWorld':{'value':[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,0]}")),
     "the last row"},
    {HEADER TICK(1, ITEM("Rock", "'LocalToWorld':{'value':[1,0,0,0,0,1,0,0,0,0,1,0,3,0,0,1]}")),
     "written alone"},
    {HEADER TICK(1, ITEM("Rock", AT(3))), "it is static"},
    {HEADER TICK(1, ITEM("Ship", AT(1)) "," ITEM("Crate", AT(1))), "in Ship/Mast; one tick of lag"},
    {HEADER TICK(1, ITEM("Ship", "'Parent':{'value':'Ship/Mast'}")), "makes a loop"},
    {HEADER TICK(1, "{'path':'Ship','gone':true}"), "expected its Parent \"Ship\" to exist"},
    {HEADER TICK(1, "{'path':'Ship','gone':true}"), "expected its container \"Ship\" to exist"},
    {HEADER TICK(1, "{'path':'S','prefab':'Bullet','components':{" AT(2) "}}"), "in S/Trail"},
};

START_TEST(a_bad_recording_gets_a_located_error) {
    Result result = verify(refused[_i][0], "");
    ck_assert_int_eq(result.status, 1);
    assert_contains(result.err, refused[_i][1]);
}
END_TEST

static const char *const sound[] = {
    HEADER TICK(5, ITEM("#b", AT(1) ",'Health':{'points':3}")),
    HEADER TICK(1, ITEM("Crate", AT(4) ",'FrameAttachment':{'container':null}")),
    HEADER TICK(1, ITEM("Crate", AT(4) ",'FrameAttachment':{'position':[4,0,0]}")),
    HEADER TICK(1, ITEM("Crate", AT(4) ",'FrameAttachment':null")),
    // A parent and its child change places, in whichever order the line has them.
    HEADER TICK(
        1, ITEM("Ship", "'Parent':{'value':'Ship/Mast'}") "," ITEM("Ship/Mast", "'Parent':null")),
    HEADER TICK(1,
                ITEM("S/Trail",
                     "'Parent':null") ",{'path':'S','prefab':'@Bullet','components':{" AT(2) "}}"),
    HEADER MOVES_BUOY(1) TICK(2, "{'path':'S','prefab':'@Bullet'}")
        TICK(3, "{'path':'S','gone':true}"),
    HEADER TICK(1, "{'path':'Buoy','gone':true}") TICK(2, "{'path':'Buoy','gone':false}")
        MOVES_BUOY(3),
    HEADER TICK(
        1, ITEM("Ship", AT(1)) "," ITEM("Crate", AT(1)) "," ITEM("Ship/Mast", "'Disabled':{}")),
    HEADER "{'tick':1,'shiftOrigin':[9,0,0]}\n" TICK(
        2, ITEM("Rock", "'LocalToWorld':{'value':[1,0,0,0,0,1,0,0,0,0,1,0,9,0,0,1]}")),
};

START_TEST(a_game_may_do_all_this) {
    assert_passes(verify(sound[_i], ""));
    run_ok("split -l 1 r.jsonl line && " VALIDATE("recording") "line*");
}
END_TEST

START_TEST(a_recording_is_read_however_it_was_saved) {
    static const char *const ways[] = {
        "sed 's/$/\\r/'", "tr '\\n' '\\r'", "sed G", "head -c -1", "sed '1s/^/\\xEF\\xBB\\xBF/'",
        "iconv -t UTF-16"};
    // It is longer than one read, and has characters that a read could end inside.
    Text text = {.heap = test_heap()};
    text_put(&text, HEADER);
    for (int tick = 1; tick <= 15000; tick++) {
        text_format(&text, "{'tick':%d,'entities':[" ITEM("Buoy", AT(1)) "],'_':'", tick);
        for (int i = 0; i < 40; i++) {
            text_put(&text, "\U0001F6A2");
        }
        text_put(&text, "'}\n");
    }
    const char *clean = verify(text_string(&text), "").out;
    ck_assert_str_eq(clean, "passed: 15000 ticks, 15000 recorded changes\n");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        ck_assert_str_eq(run_ok("%s <r.jsonl | bake simulate scene.bin --verify -", ways[i]).out,
                         clean);
    }
    assert_contains(
        run("(cat r.jsonl; echo '{}') | sed 's/$/\\r/' | bake simulate scene.bin --verify -").err,
        "<stdin>:15002:1: error");
}
END_TEST

START_TEST(expectations_are_judged_on_a_recording) {
    static const char recording[] =
        HEADER MOVES_BUOY(2) TICK(4, "{'path':'Shot','prefab':'@Bullet'}")
            TICK(6, "{'path':'Shot','gone':true}") TICK(7, "{'path':'Other','prefab':'@Bullet'}");
    write_json(
        "good.json",
        "{'steps':[{'tick':2,'until':7,'expect':{'entity':'Buoy','position':[2,0,0]}},"
        "{'tick':5,'expect':{'entity':'Shot/Trail','parent':'Shot','if':'self.parent.name == \\'Shot\\''}},"
        "{'tick':6,'until':7,'expect':{'entity':'Shot/Trail','exists':false}},"
        "{'tick':7,'expect':{'entity':'Crate','attached':true,'container':'Ship'}}]}");
    assert_passes(verify(recording, "good.json"));
    write_json(
        "bad.json",
        "{'steps':[{'tick':1,'until':7,'expect':{'entity':'Buoy','position':[0,0,0]}},"
        "{'tick':3,'expect':{'entity':'Ship','parent':'Shoot'}},{'tick':4,'expect':{'entity':'Shoot'}},"
        "{'tick':5,'do':'detach','entity':'Crate'},{'tick':9,'expect':{'entity':'Ship'}}]}");
    ck_assert_str_eq(
        sim_findings("scene.bin bad.json --verify r.jsonl"),
        "error expectation-failed Buoy;error expectation-failed Ship;error expectation-failed Shoot;"
        "note not-checked Crate;warning not-checked Ship;");
    ck_assert_str_eq(sim_findings("scene.bin --ticks 3 --verify r.jsonl"), "warning not-checked ;");
    assert_contains(verify(HEADER TICK(1, ""), "").err, "the recording changes no component");
}
END_TEST

START_TEST(what_is_gone_makes_room_for_what_is_spawned) {
    Text text = {.heap = test_heap()};
    text_put(&text, HEADER "{'tick':1,'entities':[{'path':'S1','prefab':'@Bullet'}]}\n");
    for (int tick = 2; tick <= 3000; tick++) {
        text_format(
            &text,
            "{'tick':%d,'entities':[{'path':'S%d','prefab':'@Bullet'},{'path':'S%d','gone':true}," ITEM(
                "S%d/Trail", AT(1)) "]}\n",
            tick, tick, tick - 1, tick);
    }
    assert_passes(verify(text_string(&text), "--dump d.json"));
    assert_contains(read_file("d.json", NULL), "\"S3000/Trail\"");
    Job *job = job_create(test_heap(), &(JobOptions){.threads = 1});
    ck_assert_int_eq(job_bake(job, scratch_path("scene.json")), STATUS_DONE);
    Sim *sim =
        run_start(job, &(RunRequest){.blob = &job->blob.view, .recording = scratch_path("r.jsonl")},
                  job->heap);
    ck_assert_str_eq(sim_run_to_end(sim), "");
    ck_assert_uint_eq(sim->world->instances.count, 2);
    ck_assert_uint_lt(sim->world->spawned.count, 1100);
}
END_TEST

START_TEST(each_example_replay_verifies_against_its_own_recording) {
    Result result =
        run_ok("bake " YARD " --strip-names -o bare.bin && bake " YARD " -o yard.bin && "
               "for replay in $PROJECT/testdata/replays/*.replay.json; do "
               "bake simulate -q yard.bin $replay --record r.jsonl && "
               "bake simulate --strict yard.bin $replay --verify r.jsonl || exit; done");
    assert_contains(result.out, "900 ticks, 8099 recorded changes, 5 expectations");
    run_ok(
        "bake simulate bare.bin --ticks 5 --record - | tee r.jsonl | bake simulate yard.bin --verify -");
    run_ok("split -l 1 r.jsonl line && " VALIDATE("recording") "line*");
    ck_assert_int_eq(run("bake simulate yard.bin --verify r.jsonl --dump r.jsonl").status, 2);
    ck_assert_int_eq(run("bake simulate yard.bin --verify r.jsonl --record other.jsonl").status, 2);
    ck_assert_int_eq(run("bake simulate yard.bin --verify absent.jsonl").status, 3);
}
END_TEST

START_TEST(the_manuals_recording_and_the_example_program_verify) {
    write_block("manual.jsonl", "man/bake-replay.5.md", "jsonl");
    bake_harbour();
    assert_passes(run("bake simulate scene.bin --verify manual.jsonl"));
    run_ok(
        "$CC -std=c11 -I$PROJECT/include -I$PROJECT/src $PROJECT/tests/programs/examples/record.c "
        "$PROJECT/src/blob/*.c -o record && ./record scene.bin Buoy >r.jsonl");
    ck_assert_str_eq(run_ok("bake simulate scene.bin --verify r.jsonl").out,
                     "passed: 100 ticks, 100 recorded changes\n");
    assert_contains(run("./record scene.bin Ship | bake simulate scene.bin --verify -").err,
                    "in Ship/Mast");
}
END_TEST

START_TEST(a_page_shows_a_recording) {
    verify(HEADER TICK(1, "{'path':'Shot','prefab':'@Bullet'}") TICK(9, ITEM("Crate", AT(3))), "");
    Result result = run("bake view scene.json --verify r.jsonl -o page.html");
    ck_assert_int_eq(result.status, 1);
    const char *page = read_file("page.html", NULL);
    assert_contains(page, "\"replay\":{\"ticks\":9,");
    assert_contains(page, "Shot/Trail");
    assert_contains(page, "it is not at its attached pose");
}
END_TEST

SUITE(recordings) {
    tcase_add_loop_test(tests, a_bad_recording_gets_a_located_error, 0, COUNT_OF(refused));
    tcase_add_loop_test(tests, a_game_may_do_all_this, 0, COUNT_OF(sound));
    tcase_add_test(tests, a_recording_is_read_however_it_was_saved);
    tcase_add_test(tests, expectations_are_judged_on_a_recording);
    tcase_add_test(tests, what_is_gone_makes_room_for_what_is_spawned);
    tcase_add_test(tests, each_example_replay_verifies_against_its_own_recording);
    tcase_add_test(tests, the_manuals_recording_and_the_example_program_verify);
    tcase_add_test(tests, a_page_shows_a_recording);
}
