// The start of a simulation, and the order of the phases of a tick.
#include "sim/bodies.h"
#include "sim/network.h"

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
            array_push(sim->heap, &sim->active_expectations, (uint32_t)i);
        } else {
            action_run(sim, &replay->steps.items[i]);
        }
    }
}

static bool has_active_motion(const SimWorld *world, uint32_t entity) {
    return entity_is_active(world, entity) && entity_has(world, entity, SIM_MOTION) &&
           entity_has(world, entity, SIM_LOCAL_TRANSFORM);
}

// Advances the Motions of dynamic bodies, or else all the other Motions. The bodies must go first:
// each one's pose is recorded relative to its space, before that space's own Motion moves it.
static void run_motions(Sim *sim, bool of_bodies) {
    SimWorld *world = sim->world;
    for (size_t i = 0; i < world->motions.count; i++) {
        const SimMotion *motion = &world->motions.items[i];
        Occupant *occupant = sim_occupant(sim, motion->entity);
        bool is_body = occupant && occupant_is_dynamic(sim, occupant);
        if (has_active_motion(world, motion->entity) && is_body == of_bodies) {
            entity_set_local_pose(
                world, motion->entity,
                motion_advance(motion, world->exact[motion->entity], sim->replay->dt));
            occupant_capture_pose(sim, of_bodies ? occupant : NULL);
        }
    }
}

// Runs the Motions one tick backwards to give each container a previous pose, so that a detach on
// the first tick has a velocity to take.
static void seed_container_history(Sim *sim) {
    SimWorld *world = sim->world;
    Rigid *present = HEAP_NEW(sim->heap, Rigid, world->motions.count + 1);
    for (size_t i = 0; i < world->motions.count; i++) {
        const SimMotion *motion = &world->motions.items[i];
        present[i] = world->exact[motion->entity];
        if (has_active_motion(world, motion->entity)) {
            world->exact[motion->entity] = motion_advance(motion, present[i], -sim->replay->dt);
        }
    }
    containers_measure(sim);
    containers_capture_start(sim);
    for (size_t i = 0; i < world->motions.count; i++) {
        world->exact[world->motions.items[i].entity] = present[i];
    }
    containers_measure(sim);
    heap_free(sim->heap, present);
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

Sim *sim_start(SimWorld *world, const Replay *replay, Diags *diags, SimOptions options) {
    assert(replay->worker_count >= 1 && replay->worker_count <= replay->initial_process_count);
    assert(replay->initial_process_count <= replay->process_count);
    assert(replay->process_count <= MAX_PROCESSES);
    Heap *heap = world->heap;
    Sim *sim = HEAP_NEW(heap, Sim, 1);
    *sim = (Sim){.heap = heap,
                 .world = world,
                 .replay = replay,
                 .diags = diags,
                 .options = options,
                 .reparented = {.heap = heap}};
    sim->step_statuses = HEAP_NEW(heap, StepStatus, replay->steps.count + 1);
    occupants_load(sim);
    network_create(sim);
    bodies_create(sim);
    Indices present = {0};
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        if (entity_exists(world, sim->occupants[i].entity)) {
            array_push(heap, &present, sim->occupants[i].entity);
        }
    }
    occupants_enter_world(sim, present.items, present.count);
    seed_container_history(sim);
    start_due_steps(sim);
    network_send(sim);
    check_tick(sim);
    return sim;
}

void sim_tick(Sim *sim) {
    sim->tick++;
    sim->events.count = 0;
    sim->first_step = sim->end_step;
    network_receive(sim);
    end_phase(sim, PHASE_MESSAGES);

    start_due_steps(sim);
    occupants_follow(sim);
    containers_capture_start(sim);
    bodies_capture_start(sim);
    end_phase(sim, PHASE_STEPS);

    run_motions(sim, true);
    run_motions(sim, false);

    bodies_step(sim);
    containers_measure(sim);
    containers_assign(sim);
    end_phase(sim, PHASE_BODIES);

    sim_world_run_transforms(sim->world, sim->options.pool);
    end_phase(sim, PHASE_TRANSFORMS);

    check_matrix_reads(sim);
    network_send(sim);
    check_tick(sim);
}

void sim_finish(Sim *sim) {
    for (size_t i = 0; i < sim->end_step; i++) {
        if (sim->step_statuses[i].pending) {
            step_check_result(sim, &sim->replay->steps.items[i]);
        }
    }
}
