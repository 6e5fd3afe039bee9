// The order of a tick.
#include "sim/bodies.h"
#include "sim/network.h"

static void end_phase(Sim *sim, Phase phase) {
    if (sim->options.after_phase) {
        sim->options.after_phase(sim, phase, sim->options.context);
    }
}

static void take_steps(Sim *sim) {
    const Replay *replay = sim->replay;
    sim->first_step = sim->end_step;
    while (sim->end_step < replay->steps.count &&
           replay->steps.items[sim->end_step].tick == sim->tick) {
        sim->end_step++;
    }
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        sim->verdicts[i].ran = true;
        if (replay->steps.items[i].verb == DO_EXPECT) {
            array_push(sim->heap, &sim->standing, (uint32_t)i);
        } else {
            action_run(sim, &replay->steps.items[i]);
        }
    }
}

static bool is_driven(const Stage *stage, uint32_t entity) {
    return stage_is_active(stage, entity) && stage_has(stage, entity, PART_MOTION) &&
           stage_has(stage, entity, PART_LOCAL);
}

// A dynamic body's pose in its space is taken before that space moves on.
static void run_motions(Sim *sim, bool of_bodies) {
    Stage *stage = sim->stage;
    for (size_t i = 0; i < stage->drives.count; i++) {
        const Drive *drive = &stage->drives.items[i];
        Rider *rider = sim_rider(sim, drive->entity);
        if (is_driven(stage, drive->entity) &&
            (rider && rider_is_dynamic(sim, rider)) == of_bodies) {
            stage_set_local(stage, drive->entity,
                            drive_advance(drive, stage->exact[drive->entity], sim->replay->dt));
            rider_note_pose(sim, of_bodies ? rider : NULL);
        }
    }
}

// Gives the containers the tick of history that their Motion implies, so that a detach on the first
// tick has a velocity to take.
static void imagine_the_past(Sim *sim) {
    Stage *stage = sim->stage;
    Rigid *present = HEAP_NEW(sim->heap, Rigid, stage->drives.count + 1);
    for (size_t i = 0; i < stage->drives.count; i++) {
        const Drive *drive = &stage->drives.items[i];
        present[i] = stage->exact[drive->entity];
        if (is_driven(stage, drive->entity)) {
            stage->exact[drive->entity] = drive_advance(drive, present[i], -sim->replay->dt);
        }
    }
    containers_measure(sim);
    containers_begin(sim);
    for (size_t i = 0; i < stage->drives.count; i++) {
        stage->exact[stage->drives.items[i].entity] = present[i];
    }
    containers_measure(sim);
    heap_free(sim->heap, present);
}

static void check(Sim *sim) {
    bodies_check_shear(sim);
    verify_tick(sim);
    expectations_check(sim);
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        if (!sim->verdicts[i].pending) {
            sim_judge(sim, &sim->replay->steps.items[i]);
        }
    }
}

Sim *sim_start(Stage *stage, const Replay *replay, Diags *diags, SimOptions options) {
    Heap *heap = stage->heap;
    Sim *sim = HEAP_NEW(heap, Sim, 1);
    *sim = (Sim){heap, stage, replay, diags, options, .reparented = {.heap = heap}};
    sim->verdicts = HEAP_NEW(heap, SimVerdict, replay->steps.count + 1);
    riders_load(sim);
    network_create(sim);
    bodies_create(sim);
    Indices present = {0};
    for (uint32_t i = 0; i < sim->rider_count; i++) {
        if (stage_exists(stage, sim->riders[i].entity)) {
            array_push(heap, &present, sim->riders[i].entity);
        }
    }
    riders_arrive(sim, present.items, present.count);
    imagine_the_past(sim);
    take_steps(sim);
    network_send(sim);
    check(sim);
    return sim;
}

void sim_tick(Sim *sim) {
    sim->tick++;
    sim->events.count = 0;
    sim->first_step = sim->end_step;
    network_receive(sim);
    end_phase(sim, PHASE_MESSAGES);

    take_steps(sim);
    riders_follow(sim);
    containers_begin(sim);
    bodies_begin(sim);
    end_phase(sim, PHASE_STEPS);

    run_motions(sim, true);
    run_motions(sim, false);

    bodies_step(sim);
    containers_measure(sim);
    containers_assign(sim);
    end_phase(sim, PHASE_BODIES);

    stage_run_transforms(sim->stage, sim->options.pool);
    end_phase(sim, PHASE_TRANSFORMS);

    contract_check_reads(sim);
    network_send(sim);
    check(sim);
}

void sim_finish(Sim *sim) {
    for (size_t i = 0; i < sim->end_step; i++) {
        if (sim->verdicts[i].pending) {
            sim_judge(sim, &sim->replay->steps.items[i]);
        }
    }
}
