// The start of a simulation, and the order of the phases of a tick.
#include "sim/level/level.h"
#include "sim/network.h"

enum { MAX_TICKS_UNTIL_REST = 600 };

static void end_phase(Sim *sim, TickPhase phase) {
    if (sim->options.after_phase) {
        sim->options.after_phase(sim, phase, sim->options.context);
    }
}

// Runs the "do" steps of this tick, and puts its "expect" steps in force.
static void start_due_steps(Sim *sim) {
    const Replay *replay = sim->replay;
    sim->first_step = sim->end_step;
    assert(sim->end_step == replay->steps.count ||
           replay->steps.items[sim->end_step].tick >= sim->tick);
    while (sim->end_step < replay->steps.count &&
           replay->steps.items[sim->end_step].tick == sim->tick) {
        sim->end_step++;
    }
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        sim->step_statuses[i].ran = true;
        if (replay->steps.items[i].verb == DO_EXPECT) {
            unchecked_names_report(sim, &replay->steps.items[i]);
            array_push(sim->heap, &sim->active_expectations, (uint32_t)i);
        } else {
            action_run(sim, &replay->steps.items[i]);
        }
    }
}

static void check_tick(Sim *sim) {
    bodies_check_shear(sim);
    verify_tick(sim);
    expectations_check(sim);
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        if (!sim->step_statuses[i].pending) {
            step_check_result(sim, &sim->replay->steps.items[i]);
        }
    }
}

Sim *sim_start(Job *job, SimWorld *world, const Replay *replay, SimOptions options) {
    assert(replay->worker_count >= 1 && replay->worker_count <= replay->initial_process_count);
    assert(replay->initial_process_count <= replay->process_count);
    assert(replay->process_count <= MAX_PROCESSES);
    Heap *heap = world->heap;
    Sim *sim = HEAP_NEW(heap, Sim, 1);
    *sim = (Sim){.heap = heap,
                 .world = world,
                 .replay = replay,
                 .job = job,
                 .diags = &job->diags,
                 .options = options,
                 .reparented = {.heap = heap}, .unknown_workers = {.heap = heap}, .removed_by = {.heap = heap}};
    sim->step_statuses = HEAP_NEW(heap, StepStatus, replay->steps.count + 1);
    occupants_load(sim);
    network_create(sim);
    level_create(sim);
    unknown_physics_gather(sim);
    colliders_gather(sim);
    bodies_create(sim);
    Indices present = {0};
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        if (entity_exists(world, sim->occupants[i].entity)) {
            array_push(heap, &present, sim->occupants[i].entity);
        }
    }
    occupants_enter_world(sim, present.items, present.count);
    motions_seed_containers(sim);
    start_due_steps(sim);
    network_send(sim);
    check_tick(sim);
    return sim;
}

bool sim_is_over(const Sim *sim) {
    return sim->tick >= sim->replay->ticks && (!sim->options.until_rest || sim->tick >= MAX_TICKS_UNTIL_REST || level_is_at_rest(sim));
}

void sim_tick(Sim *sim) {
    sim->tick++;
    sim->events.count = 0;
    sim->first_step = sim->end_step;
    moves_end_finished(sim);
    network_receive(sim);
    end_phase(sim, PHASE_MESSAGES);

    start_due_steps(sim);
    occupants_follow(sim);
    containers_capture_start(sim);
    bodies_capture_start(sim);
    end_phase(sim, PHASE_STEPS);

    motions_run(sim);
    bodies_step(sim);
    level_check_step(sim);
    containers_measure(sim);
    containers_assign(sim);
    end_phase(sim, PHASE_BODIES);

    sim_world_run_transforms(sim->world, sim->job->workers.pool);
    end_phase(sim, PHASE_TRANSFORMS);

    check_matrix_reads(sim);
    network_send(sim);
    check_tick(sim);
}

void sim_finish(Sim *sim) {
    network_drain_requests(sim);
    unknown_report(sim);
    unchecked_steps_report(sim);
}
