// What lets a tick skip entities, against plain searches and against what it could miss.
#include "sim/fixture.h"
#include "sim/network.h"

#define SPAWNER(prefab)                                                                   \
    "{'types':{'Gun':{'usage':0,'fields':{'shot':'entity'}}},'prefabs':{'B':" prefab "}," \
    "'objects':[{'name':'Gun','components':{'Gun':{'shot':'@B'}}}]}"

// The numbers lie close together, at the ends of words, or far apart.
START_TEST(a_set_gives_its_members_in_order) {
    enum { COUNT = 200 };
    static const uint32_t strides[] = {1, 63, 64, 4096, 300007};
    uint64_t seed = 1;
    bool has[COUNT] = {false};
    IndexSet set = {0};
    for (int round = 0; round < 2000; round++) {
        uint32_t changed = random_below(&seed, COUNT);
        has[changed] = random_below(&seed, round < 600 ? 2 : 40) == 0;
        index_set_put(test_heap(), &set, changed * strides[_i], has[changed]);
        uint32_t next = NONE;
        bool agrees = index_set_next(&set, NONE) == NONE;
        for (uint32_t i = COUNT; i-- > 0;) {
            agrees &= index_set_next(&set, i * strides[_i] + 1) == next;
            next = has[i] ? i * strides[_i] : next;
            agrees &= index_set_next(&set, i * strides[_i]) == next;
        }
        ck_assert_msg(agrees, "round %d", round);
    }
}
END_TEST

START_TEST(an_item_is_only_in_its_latest_group) {
    enum { COUNT = 12 };
    uint64_t seed = 1;
    uint32_t expected[COUNT];
    Groups groups = {0};
    memset(expected, 0xFF, sizeof expected);
    for (int round = 0; round < 1000; round++) {
        uint32_t moved = random_below(&seed, COUNT);
        expected[moved] = random_below(&seed, 4) ? random_below(&seed, 3) * 5 : NONE;
        groups_move(test_heap(), &groups, moved, expected[moved]);
        uint32_t found[COUNT];
        memset(found, 0xFF, sizeof found);
        for (uint32_t group = 0; group < COUNT; group++) {
            for (EACH_IN_GROUP(item, &groups, group)) {
                ck_assert(found[item] == NONE && group_of(&groups, item) == group);
                found[item] = group;
            }
        }
        ck_assert_mem_eq(found, expected, sizeof found);
    }
}
END_TEST

static Sim *open_run(const char *scene, const char *replay) {
    write_json("scene.json", scene);
    write_json("replay.json", replay);
    return sim_open(scratch_path("scene.json"), scratch_path("replay.json"), (SimOptions){0});
}

START_TEST(what_is_gone_is_no_longer_looked_at) {
    Sim *sim = open_run(SPAWNER("{'components':{'Rigidbody':{},'Motion':{}}}"),
                        "{'ticks':9,'workers':['a','b'],'latency':3,'steps':["
                        "{'tick':1,'do':'spawn','prefab':'@B','name':'S'},"
                        "{'tick':2,'do':'despawn','entity':'S'},"
                        "{'tick':4,'expect':{'entity':'S','on':'b','if':'self.name == [[S]]'}},"
                        "{'tick':5,'expect':{'entity':'S','on':'b','exists':false}}]}");
    ck_assert_str_eq(sim_run_to_end(sim), "");
    ck_assert(!index_set_has(&sim->world->present, sim_world_find(sim->world, "S")));
    ck_assert_ptr_null(occupant_present_from(sim, 0));
    ck_assert_uint_eq(index_set_next(&sim->network->open_channels, 0), NONE);
}
END_TEST

START_TEST(a_fixed_entity_may_come_back_after_a_shift) {
    assert_passes(simulate_scene(
        SPAWNER("{'usage':['Renderable'],'components':{'Persistent':{}}}"),
        "{'steps':[{'tick':1,'do':'spawn','prefab':'@B','name':'S','position':[1,0,0]},"
        "{'tick':1,'do':'despawn','entity':'S','cargo':'stow'},"
        "{'tick':4,'do':'shiftOrigin','delta':[5,0,0]},{'tick':7,'do':'restore','entity':'S'},"
        "{'tick':7,'until':9,'expect':{'entity':'S','exists':true}}]}"));
}
END_TEST

// Each ship is spawned, and some are then moved or despawned, before a smaller one is spawned at
// each place. The container that this starts in is the one that it is in when it is attached.
START_TEST(a_spawn_finds_the_containers_of_its_own_tick) {
    enum { SHIPS = 60 };
    Text steps = {.heap = test_heap()};
    for (int i = 0; i < SHIPS; i++) {
        text_format(&steps,
                    "{'tick':1,'do':'spawn','prefab':'@B','name':'S%d','position':[%d,0,0]},", i,
                    9 * i);
    }
    for (int i = 0; i < SHIPS; i += 3) {
        text_format(&steps,
                    "{'tick':1,'do':'despawn','entity':'S%d'},"
                    "{'tick':1,'do':'place','entity':'S%d','position':[%d,0,0]},",
                    i, i + 1, 9 * i);
    }
    for (int i = 0; i < SHIPS; i++) {
        const char *container = i % 3 == 1 ? "null" : format("'S%d'", i + (i % 3 == 0));
        text_format(
            &steps,
            "{'tick':1,'do':'spawn','prefab':'@B','name':'C%d','position':[%d,0,0],'scale':0.1},"
            "{'tick':1,'do':'attach','entity':'C%d','result':%s},"
            "{'tick':1,'expect':{'entity':'C%d','container':%s}},",
            i, 9 * i, i, i % 3 == 1 ? "false" : "true", i, container);
    }
    assert_passes(simulate_scene(
        SPAWNER(
            "{'components':{'Container':{'kind':'carrier','size':[4,4,4]},'FrameAttachment':{}}}"),
        format("{'steps':[%s{'tick':1,'do':'save'}]}", text_string(&steps))));
}
END_TEST

// There are two stacks, with the same sizes in a shuffled order, and a twin of each box that comes
// later in the scene.
START_TEST(a_deeply_nested_container_is_in_the_next_larger) {
    enum { DEPTH = 50 };
    Text objects = {.heap = test_heap()};
    Text steps = {.heap = test_heap()};
    for (int i = 0; i < 4 * DEPTH; i++) {
        int level = i * 7 % DEPTH;
        int copy = i / DEPTH;
        text_format(
            &objects,
            "%s{'name':'B%d_%d','position':[%d,0,0],'components':{'Container':{'size':[%d,9,9],'worker':'%s'}}}",
            i ? "," : "", copy, level, copy % 2 * 500, 1 + level, level == DEPTH - 1 ? "b" : "");
        text_format(
            &steps,
            "{'tick':0,'until':2,'expect':{'entity':'B%d_%d','container':%s,'authority':'b'}},",
            copy, level, level == DEPTH - 1 ? "null" : format("'B%d_%d'", copy % 2, level + 1));
    }
    assert_passes(simulate_scene(
        format("{'objects':[%s]}", text_string(&objects)),
        format(
            "{'workers':['a','b'],'steps':[%s{'tick':3,'do':'redeal','container':'B0_9','worker':'a'},"
            "{'tick':4,'expect':{'entity':'B0_0','authority':'a'}}]}",
            text_string(&steps))));
}
END_TEST

// The second despawn has to notice that the first ship has moved since the first.
START_TEST(cargo_is_set_down_where_an_earlier_step_took_it) {
    assert_passes(simulate_scene(
        "{'objects':[{'name':'A','components':{'Container':{'kind':'frame','size':[4,4,4]}}},"
        "{'name':'B','position':[0,50,0],'components':{'Container':{'kind':'frame'}}},"
        "{'name':'Crate','position':[1,0,0],'components':{'Rigidbody':{'useGravity':false}}}]}",
        "{'steps':[{'tick':1,'do':'despawn','entity':'B'},"
        "{'tick':1,'do':'set','entity':'A','position':[20,0,0]},{'tick':1,'do':'despawn','entity':'A'},"
        "{'tick':1,'expect':{'entity':'Crate','position':[21,0,0],'container':null}}]}"));
}
END_TEST

SUITE(simulation_indices) {
    tcase_add_loop_test(tests, a_set_gives_its_members_in_order, 0, 5);
    tcase_add_test(tests, an_item_is_only_in_its_latest_group);
    tcase_add_test(tests, what_is_gone_is_no_longer_looked_at);
    tcase_add_test(tests, a_fixed_entity_may_come_back_after_a_shift);
    tcase_add_test(tests, a_spawn_finds_the_containers_of_its_own_tick);
    tcase_add_test(tests, a_deeply_nested_container_is_in_the_next_larger);
    tcase_add_test(tests, cargo_is_set_down_where_an_earlier_step_took_it);
}
