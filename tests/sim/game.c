// A small game that writes recordings, with and without the usual bugs. Its maths is cglm's, and it
// shares no code with the simulator.
#include <cglm/cglm.h>

#include "base/text.h"
#include "support/support.h"

enum { TICKS = 60, FIRST_BAD_TICK = 23 };
enum { SHIP, CABIN, WINDOW, CRATE, BUOY, THING_COUNT, NO_PARENT = -1 };

typedef enum Bug {
    NO_BUG,
    PARENT_LAGS,
    SYSTEM_RUNS_FIRST,
    CARGO_LAGS,
    WRONG_ORDER,
    POST_LEFT_OUT,
    TRANSPOSED,
    WRITES_MATRIX,
    CARGO_SLIPS,
} Bug;

static const char scene[] =
    "{'objects':[{'name':'Ship','position':[10,0,5],'usage':['Dynamic'],'components':{'Container':{'size':[20,20,20]}},"
    "'children':[{'name':'Cabin','position':[0,2,-3],'scale':[2,1,3],'usage':['Dynamic'],"
    "'children':[{'name':'Window','position':[0.5,0.25,0],'usage':['Dynamic']}]}]},"
    "{'name':'Crate','position':[12,1,6],'components':{'FrameAttachment':{'container':'Ship'}}},"
    "{'name':'Buoy','position':[-4,0,0],'usage':['Dynamic']}]}";

typedef struct Thing {
    const char *path;
    int parent;
    vec3 position, stretch;
    versor rotation;
    mat4 world;
} Thing;

static void local_matrix(Thing *thing, bool with_stretch, mat4 local) {
    glm_translate_make(local, thing->position);
    glm_quat_rotate(local, thing->rotation, local);
    if (with_stretch) {
        glm_scale(local, thing->stretch);
    }
}

// `before` is the things as the last tick left them.
static void run_transforms(Thing *things, Thing *before, Bug bug) {
    for (int i = 0; i < THING_COUNT; i++) {
        Thing *thing = &things[i];
        mat4 local;
        local_matrix(bug == SYSTEM_RUNS_FIRST && i == SHIP ? &before[i] : thing,
                     bug != POST_LEFT_OUT, local);
        if (thing->parent == NO_PARENT) {
            glm_mat4_copy(local, thing->world);
        } else if (bug == WRONG_ORDER && i == WINDOW) {
            glm_mat4_mul(local, things[thing->parent].world, thing->world);
        } else {
            Thing *parents = bug == PARENT_LAGS && i == WINDOW ? before : things;
            glm_mat4_mul(parents[thing->parent].world, local, thing->world);
        }
    }
    if (bug == TRANSPOSED) {
        glm_mat4_transpose(things[WINDOW].world);
    } else if (bug == WRITES_MATRIX) {
        things[BUOY].world[3][1] = 0.5F;
    }
}

static void run_gameplay(Thing *things, Thing *before, int tick, Bug bug) {
    things[SHIP].position[2] += 0.1F;
    glm_quatv(things[SHIP].rotation, 0.01F * (float)tick, GLM_YUP);
    Thing *ship = bug == CARGO_LAGS ? &before[SHIP] : &things[SHIP];
    glm_quat_rotatev(ship->rotation, (vec3){bug == CARGO_SLIPS ? 2.05F : 2, 1, 1},
                     things[CRATE].position);
    glm_vec3_add(things[CRATE].position, ship->position, things[CRATE].position);
    glm_quat_copy(ship->rotation, things[CRATE].rotation);
}

static void put_floats(Text *text, const char *before, const float *numbers, int count) {
    for (int i = 0; i < count; i++) {
        text_put(text, format("%s%.9g", i ? "," : before, numbers[i]));
    }
}

static void play(Bug bug) {
    Thing things[THING_COUNT] = {
        {"Ship", NO_PARENT, {10, 0, 5}, {1, 1, 1}, {0, 0, 0, 1}, {{0}}},
        {"Ship/Cabin", SHIP, {0, 2, -3}, {2, 1, 3}, {0, 0, 0, 1}, {{0}}},
        {"Ship/Cabin/Window", CABIN, {0.5F, 0.25F, 0}, {1, 1, 1}, {0, 0, 0, 1}, {{0}}},
        {"Crate", NO_PARENT, {12, 1, 6}, {1, 1, 1}, {0, 0, 0, 1}, {{0}}},
        {"Buoy", NO_PARENT, {-4, 0, 0}, {1, 1, 1}, {0, 0, 0, 1}, {{0}}}};
    Text text = {.heap = test_heap()};
    text_put(&text, "{'format':'bake-recording','version':1,'dt':0.02}\n");
    for (int tick = 1; tick <= TICKS; tick++) {
        Thing before[THING_COUNT];
        memcpy(before, things, sizeof things);
        run_gameplay(things, before, tick, tick < FIRST_BAD_TICK ? NO_BUG : bug);
        run_transforms(things, before, tick < FIRST_BAD_TICK ? NO_BUG : bug);
        text_format(&text, "{'tick':%d,'entities':[", tick);
        for (int i = 0; i < THING_COUNT; i++) {
            text_format(&text, "%s{'path':'%s','components':{", i ? "," : "", things[i].path);
            put_floats(&text, "'LocalTransform':{'position':[", things[i].position, 3);
            put_floats(&text, "],'rotation':[", things[i].rotation, 4);
            put_floats(&text, "]},'LocalToWorld':{'value':[", (const float *)things[i].world, 16);
            text_put(&text, "]}}}");
        }
        text_put(&text, "]}\n");
    }
    write_json("game.jsonl", text_string(&text));
    write_json("scene.json", scene);
    run_ok("bake scene.json");
}

START_TEST(the_correct_game_passes) {
    play(NO_BUG);
    Result result = run_ok("bake simulate --strict scene.bin --verify game.jsonl");
    ck_assert_str_eq(result.out, "passed: 60 ticks, 300 recorded changes\n");
    ck_assert_str_eq(result.err, "");
}
END_TEST

static const struct {
    Bug bug;
    const char *entity, *hint;
} bugs[] = {
    {PARENT_LAGS, "'Ship/Cabin/Window'", "one tick of lag: it was made from its parent's"},
    {SYSTEM_RUNS_FIRST, "'Ship'", "one tick of lag: it is where the tick before put it"},
    {CARGO_LAGS, "'Crate'", "one tick of lag: it is where its container's"},
    {WRONG_ORDER, "'Ship/Cabin/Window'", "the order of multiplication is wrong"},
    {POST_LEFT_OUT, "'Ship/Cabin'", "its PostTransformMatrix was left out"},
    {TRANSPOSED, "'Ship/Cabin/Window'", "the matrix is transposed"},
    {WRITES_MATRIX, "'Buoy'", "LocalToWorld was written alone"},
    {CARGO_SLIPS, "'Crate'", NULL},
};

// What is below the entity, or attached to it, is wrong too, but is not at fault.
START_TEST(a_bug_is_found_on_its_tick_and_entity_and_is_named) {
    play(bugs[_i].bug);
    Result result = run("bake simulate scene.bin --verify game.jsonl --format json");
    const cJSON *findings = json_at(parse_json(result.out), "diagnostics");
    ck_assert_int_eq(result.status, 1);
    ck_assert_msg(cJSON_GetArraySize(findings) == 1, "%s", result.out);
    ck_assert_str_eq(json_text(findings, "0/code"), "'broken-invariant'");
    ck_assert_str_eq(json_text(findings, "0/path"), bugs[_i].entity);
    ck_assert_str_eq(json_text(findings, "0/file"), "'game.jsonl'");
    ck_assert_int_eq(json_at(findings, "0/tick")->valueint, FIRST_BAD_TICK);
    ck_assert_int_eq(json_at(findings, "0/line")->valueint, FIRST_BAD_TICK + 1);
    const char *hint = cJSON_GetStringValue(json_at(findings, "0/hint"));
    if (bugs[_i].hint) {
        assert_contains(hint ? hint : "", bugs[_i].hint);
    } else {
        ck_assert_ptr_null(hint);
    }
}
END_TEST

SUITE(game) {
    tcase_add_test(tests, the_correct_game_passes);
    tcase_add_loop_test(tests, a_bug_is_found_on_its_tick_and_entity_and_is_named, 0,
                        COUNT_OF(bugs));
}
