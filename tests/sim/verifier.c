// Faults are injected into the simulator, and the verifier must catch each one.
#include "sim/fixture.h"
#include "sim/network.h"

enum { BREAK_AT = 5 };

static uint32_t find(const Sim *sim, const char *name) {
    return sim_world_find(sim->world, name);
}

// The crate is put back before the ship moves, and not after.
static void attachment_lags(Sim *sim, TickPhase phase, void *saved) {
    uint32_t crate = find(sim, "Ship/Strapped");
    if (phase == PHASE_STEPS) {
        *(Rigid *)saved = sim->world->exact[crate];
    } else if (phase == PHASE_BODIES && sim->tick >= BREAK_AT) {
        entity_set_local_pose(sim->world, crate, *(Rigid *)saved);
    }
}

static bake_transform_node *node_of(const Sim *sim, const char *name) {
    bake_transform_node *node = sim->world->order.nodes.items;
    while (node->self != find(sim, name)) {
        node++;
    }
    return node;
}

// The child goes first, so it sees its parent's matrix of the last tick.
static void child_lags(Sim *sim, TickPhase phase, void *unused) {
    (void)unused;
    if (phase == PHASE_BODIES && sim->tick == BREAK_AT) {
        bake_transform_node *parent = node_of(sim, "Ship/Mast");
        bake_transform_node *child = node_of(sim, "Ship/Mast/Flag");
        bake_transform_node first = *parent;
        *parent = *child;
        *child = first;
    }
}

static void branch_is_skipped(Sim *sim, TickPhase phase, void *unused) {
    (void)unused;
    if (phase == PHASE_BODIES && sim->tick == BREAK_AT) {
        *node_of(sim, "Ship/Mast") = *node_of(sim, "Ship");
    }
}

static char *bytes_handed_over(const Sim *sim, const char *name) {
    for (size_t i = 0; i < sim->network->handovers.count; i++) {
        if (sim->network->handovers.items[i].occupant->entity == find(sim, name)) {
            return sim->network->bytes.data + sim->network->handovers.items[i].start;
        }
    }
    return NULL;
}

// The next three functions damage a handover's record. They run between ticks, while it is in
// flight.
static void attachment_is_lost(Sim *sim) {
    char *record = bytes_handed_over(sim, "Pinned");
    record[1] = 0;
    memmove(record + 2, record + 2 + sizeof(Rigid), 13 + sizeof(Rigid) + sizeof(Velocity));
}

static void attached_pose_is_lost(Sim *sim) {
    memcpy(bytes_handed_over(sim, "Pinned") + 2, &RIGID_IDENTITY, sizeof(Rigid));
}

static void record_is_garbled(Sim *sim) {
    bytes_handed_over(sim, "Pinned")[0] = 99;
}

static void old_authority_holds_on(Sim *sim, TickPhase phase, void *unused) {
    (void)unused;
    if (phase == PHASE_MESSAGES && sim->tick == BREAK_AT) {
        network_channel(sim, sim_occupant(sim, find(sim, "Pinned")))->copies[0].owns = true;
    }
}

static void static_entity_creeps(Sim *sim, TickPhase phase, void *unused) {
    (void)unused;
    if (phase == PHASE_TRANSFORMS) {
        sim->world->matrices[find(sim, "Ground")].value[12] += 0.00022F;
    }
}

static void first_tick_nudges(Sim *sim, TickPhase phase, void *unused) {
    (void)unused;
    if (phase == PHASE_STEPS && sim->tick == 1) {
        uint32_t idle = find(sim, "Idle");
        entity_set_local_pose(sim->world, idle, (Rigid){{0, 0.01, 0}, QUAT_IDENTITY});
    }
}

static void nan_gets_in(Sim *sim, TickPhase phase, void *unused) {
    (void)unused;
    if (phase == PHASE_BODIES && sim->tick == BREAK_AT) {
        sim->world->locals[find(sim, "Ship/Mast/Flag")].scale = NAN;
    }
}

static void parent_vanishes(Sim *sim, TickPhase phase, void *unused) {
    (void)unused;
    if (phase == PHASE_STEPS && sim->tick == BREAK_AT) {
        entity_set_flag(sim->world, find(sim, "Ship/Mast"), ENTITY_EXISTS, false);
    }
}

static const struct {
    void (*after_phase)(Sim *sim, TickPhase phase, void *context);
    void (*in_transit)(Sim *sim);
    const char *caught;
} breaks[] = {
    {NULL, NULL, NULL},
    {attachment_lags, NULL, "Ship/Strapped: tick 5: it is not at its attached pose"},
    {child_lags, NULL, "Ship/Mast/Flag: tick 5: LocalToWorld is not its chain"},
    {branch_is_skipped, NULL, "Ship/Mast: tick 5: LocalToWorld is not its chain"},
    {NULL, attachment_is_lost, "Pinned: tick 5: expected it attached to West, found"},
    {NULL, attached_pose_is_lost, "Pinned: tick 5: it is not at its attached pose"},
    {NULL, record_is_garbled, "Pinned: tick 5: the record of its handover cannot be read"},
    {old_authority_holds_on, NULL, "Pinned: tick 5: expected one authority, found 2"},
    {static_entity_creeps, NULL, "Ground: tick 5: it moved with no LocalTransform"},
    {nan_gets_in, NULL, "Ship/Mast/Flag: tick 5: expected a finite LocalToWorld"},
    {parent_vanishes, NULL, "Ship/Mast/Flag: tick 5: expected its Parent \"Ship/Mast\" to exist"},
};

START_TEST(a_break_is_caught_on_its_tick) {
    Rigid saved;
    write_json("replay.json", "{'ticks':8,'workers':['west','east'],'steps':["
                              "{'tick':4,'do':'redeal','container':'West','worker':'east'}]}");
    Sim *sim = sim_open(project_path("testdata/replays/yard.json"), scratch_path("replay.json"),
                        (SimOptions){.after_phase = breaks[_i].after_phase, .context = &saved});
    while (sim->tick < BREAK_AT - 1) {
        sim_tick(sim);
    }
    if (breaks[_i].in_transit) {
        breaks[_i].in_transit(sim);
    }
    const char *found = sim_run_to_end(sim);
    if (breaks[_i].caught) {
        assert_contains(found, format("broken-invariant %s", breaks[_i].caught));
    } else {
        ck_assert_str_eq(found, "");
    }
}
END_TEST

START_TEST(a_move_with_no_cause_is_caught) {
    write_json("scene.json", "{'objects':[{'name':'Idle','usage':['Dynamic']}]}");
    write_json("replay.json", "{'ticks':2}");
    Sim *sim = sim_open(scratch_path("scene.json"), scratch_path("replay.json"),
                        (SimOptions){.after_phase = first_tick_nudges});
    assert_contains(sim_run_to_end(sim), "Idle: tick 1: the first tick moved it with no cause");
}
END_TEST

START_TEST(dropped_shear_is_only_a_warning) {
    write_json("scene.json",
               "{'objects':[{'scale':[2,1,1],'children':[{'name':'A','euler':[0,45,0],"
               "'usage':['Dynamic'],'children':[{'position':[1,0,0],'usage':1}]}]}]}");
    assert_passes(run("bake simulate scene.json"));
    run_ok("bake scene.json --rules unity");
    assert_contains(run_ok("bake simulate scene.bin").err, "warning: tick 0: the unity rules");
    ck_assert_int_eq(run("bake simulate scene.bin --strict").status, 1);
}
END_TEST

SUITE(verifier) {
    tcase_add_loop_test(tests, a_break_is_caught_on_its_tick, 0, COUNT_OF(breaks));
    tcase_add_test(tests, a_move_with_no_cause_is_caught);
    tcase_add_test(tests, dropped_shear_is_only_a_warning);
}
