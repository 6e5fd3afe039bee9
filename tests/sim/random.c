// Seeded sequences of actions. Some are refused, but none may break an invariant.
#include "sim/fixture.h"
#include "sim/network.h"

enum { ACTIVE_TICKS = 60, STEPS = 240, MAX_TESTED_LATENCY = 4 };

static const char *const crates[] = {"Pinned",     "Spare", "Ship/Strapped", "Ship/Loose",
                                     "Truck/Load", "P",     "R/Barrel"};
static const char *const containers[] = {"West", "East", "Ship", "Truck", "R"};
static const char *const others[] = {"Ship/Mast", "Ship/Mast/Flag", "Billboard/Lamp", "P/Tag"};

#define PICK(list) (list)[random_below(seed, COUNT_OF(list))]

static const char *anything(uint64_t *seed) {
    uint32_t kind = random_below(seed, 3);
    return kind == 0 ? PICK(crates) : kind == 1 ? PICK(containers) : PICK(others);
}

static const char *triple(uint64_t *seed, int reach) {
    int parts[3];
    for (size_t i = 0; i < 3; i++) {
        parts[i] = (int)random_below(seed, 20U * (uint32_t)reach) - 10 * reach;
    }
    return format("[%de-1,%de-1,%de-1]", parts[0], parts[1], parts[2]);
}

static const char *random_action(uint64_t *seed) {
    static const char *const workers[] = {"west", "east", "third"};
    const char *crate = PICK(crates);
    const char *container = PICK(containers);
    const char *any = anything(seed);
    const char *other = anything(seed);
    const char *worker = PICK(workers);
    const char *near = triple(seed, 3);
    const char *turn = triple(seed, 180);
    const char *const actions[] = {
        format("'attach','entity':'%s'", crate),
        format("'attach','entity':'%s','container':'%s','position':%s,'euler':%s", crate, container,
               near, turn),
        format("'requestAttach','entity':'%s','container':'%s','on':'%s'", crate, container,
               worker),
        format("'detach','entity':'%s'", crate),
        format("'requestDetach','entity':'%s','on':'%s'", crate, worker),
        format("'place','entity':'%s','container':'%s','position':%s", any, container, near),
        format("'set','entity':'%s','position':%s,'euler':%s", any, near, turn),
        format("'set','entity':'%s','scale':%s", any, worker[0] == 'w' ? "0.8" : "1.25"),
        format("'motion','entity':'%s','velocity':%s,'angularVelocity':%s", any, near, turn),
        format("'move','entity':'%s','ticks':4,'position':%s,'euler':%s", any, near, turn),
        format("'reparent','entity':'%s','parent':'%s'", any, other),
        format("'reparent','entity':'%s','parent':null,'keepWorld':false", any),
        format("'redeal','container':'%s','worker':'%s'", container, worker),
        format("'spawn','prefab':'@Parcel','name':'P','position':%s", near),
        format("'spawn','prefab':'@Raft','name':'R','position':%s", near),
        format("'despawn','entity':'%s','cargo':'%s'", any, worker[0] == 'w' ? "setDown" : "stow"),
        format("'%s','entity':'%s'", worker[0] == 'w' ? "disable" : "enable", any),
        format("'enable','entity':'%s'", any),
        format("'save','entity':'%s'", any),
        format("'restore','entity':'%s'", any),
        worker[0] == 'w' ? "'save'" : "'restore'",
        format("'shiftOrigin','delta':%s", turn),
        "'join','client':'late'",
    };
    return PICK(actions);
}

// Once the updates have had time to arrive, every process has seen what the authority has.
static void assert_copies_agree(const Sim *sim) {
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        const Occupant *occupant = &sim->occupants[i];
        const UpdateChannel *channel = network_channel(sim, occupant);
        for (uint32_t process = 0; process < sim->replay->process_count; process++) {
            const OccupantCopy *copy = &channel->copies[process];
            if (sim->network->joined_at[process] == NONE) {
                continue;
            }
            ck_assert_int_eq(copy->update.attached, occupant->state.attached);
            ck_assert_int_eq(copy->update.exists, entity_exists(sim->world, occupant->entity));
            ck_assert(process >= sim->replay->initial_process_count ||
                      copy->events.count == channel->changes.count);
        }
    }
}

static void write_random_replay(int number, uint32_t active_ticks) {
    uint64_t state = (uint64_t)number;
    uint64_t *seed = &state;
    Text steps = {.heap = test_heap()};
    for (int i = 0; i < STEPS; i++) {
        uint32_t tick = 1 + random_below(seed, active_ticks);
        text_format(&steps, "{'tick':%u,'do':%s},\n", tick, random_action(seed));
    }
    write_json("replay.json",
               format("{'ticks':%d,'latency':%d,'workers':['west','east','third'],'clients':['c'],"
                      "'steps':[{'tick':1,'do':'spawn','prefab':'@Parcel','name':'P'},"
                      "{'tick':1,'do':'spawn','prefab':'@Raft','name':'R'},\n%s]}",
                      ACTIVE_TICKS + 2 * MAX_TESTED_LATENCY, number % (MAX_TESTED_LATENCY + 1),
                      text_string(&steps)));
}

START_TEST(random_actions_keep_every_invariant) {
    write_random_replay(_i, ACTIVE_TICKS);
    Sim *sim = sim_open(project_path("testdata/replays/yard.json"), scratch_path("replay.json"),
                        (SimOptions){0});
    const char *broken = strstr(sim_run_to_end(sim), "broken-invariant");
    ck_assert_msg(!broken, "seed %d: %.300s", _i, broken);
    ck_assert_uint_lt(sim->findings.count, STEPS * 2 / 3); // so plenty were done
    assert_copies_agree(sim);
}
END_TEST

// The simulator asserts that each despawn has noticed what the steps before it changed.
START_TEST(many_actions_on_one_tick_keep_every_invariant) {
    write_random_replay(2000 + _i, 2);
    Sim *sim = sim_open(project_path("testdata/replays/yard.json"), scratch_path("replay.json"),
                        (SimOptions){0});
    assert_lacks(sim_run_to_end(sim), "broken-invariant");
    assert_copies_agree(sim);
}
END_TEST

// The poses, parents and attachments of a dump.
static const char *recorded_part(const char *dump) {
    static const char *const keys[] = {"path",
                                       "components/LocalTransform",
                                       "components/LocalToWorld",
                                       "components/Parent",
                                       "components/PostTransformMatrix",
                                       "components/FrameAttachment",
                                       "components/Disabled"};
    Text text = {.heap = test_heap()};
    const cJSON *entity = NULL;
    cJSON_ArrayForEach(entity, json_at(parse_json(read_file(dump, NULL)), "entities")) {
        for (size_t i = 0; i < COUNT_OF(keys); i++) {
            text_put(&text, json_text(entity, keys[i]));
        }
    }
    return text_string(&text);
}

START_TEST(any_run_in_edition_2_can_be_recorded_and_verified) {
    write_random_replay(1000 + _i, ACTIVE_TICKS);
    run_ok("sed -E 's/[a-z_-]+[.]glb/a.fbx/' " YARD " >yard.json && touch a.fbx");
    Result simulated =
        run("bake simulate --edition 2 yard.json replay.json --record r.jsonl --dump a.json");
    assert_lacks(simulated.err, "broken-invariant");
    assert_contains(
        run_ok("bake simulate --edition 2 yard.json replay.json --verify r.jsonl --dump b.json")
            .out,
        "recorded changes");
    ck_assert_msg(strcmp(recorded_part("a.json"), recorded_part("b.json")) == 0,
                  "seed %d ends elsewhere", _i);
}
END_TEST

SUITE(random_replays) {
    tcase_add_loop_test(tests, any_run_in_edition_2_can_be_recorded_and_verified, 0, 20);
    tcase_add_loop_test(tests, random_actions_keep_every_invariant, 0, 40);
    tcase_add_loop_test(tests, many_actions_on_one_tick_keep_every_invariant, 0, 20);
    // With this seed, a worker is an authority for only part of a tick.
    tcase_add_loop_test(tests, random_actions_keep_every_invariant, 82, 83);
}
