// The start of a simulation, and the order of the phases of a tick.
#include "sim/level/level.h"
#include "sim/network.h"
#include "sim/recording/recording.h"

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
    map_clear(&sim->expecting_steps);
    for (size_t i = sim->end_step; i-- > sim->first_step;) {
        uint32_t code = step_index(&replay->steps.items[i], STEP_KEY_ERROR);
        if (code != NONE) {
            map_insert(&sim->expecting_steps, code, NULL)->index = i;
        }
    }
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        const ReplayStep *step = &replay->steps.items[i];
        sim->step_statuses[i].ran = true;
        if (sim->recording) {
            step_note_unrecorded(sim, step);
        }
        if (sim->step_statuses[i].skipped) {
            continue;
        }
        if (step->verb == DO_EXPECT) {
            array_push(sim->heap, &sim->active_expectations, (uint32_t)i);
        } else {
            action_run(sim, step);
        }
    }
}

Attachment entity_attachment(const Sim *sim, uint32_t entity) {
    if (sim->recording) {
        return sim->recording->entities.items[entity].attachment;
    }
    const Occupant *occupant = sim_occupant(sim, entity);
    return occupant && occupant->state.attached
               ? (Attachment){occupant->state.container->entity, occupant->state.attached_pose}
               : ATTACHMENT_NONE;
}

Attachment entity_baked_attachment(const SimWorld *world, uint32_t entity) {
    const FrameAttachment *baked = entity_baked_component(world, entity, SIM_FRAME_ATTACHMENT);
    return baked ? (Attachment){entity_resolve_reference(world, entity, baked->container),
                                {vec3_of(baked->position), quat_of(baked->rotation)}}
                 : ATTACHMENT_NONE;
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

static void start_simulating(Sim *sim) {
    occupants_load(sim);
    network_create(sim);
    level_create(sim);
    unknown_physics_gather(sim);
    colliders_gather(sim);
    bodies_create(sim);
    Indices present = {0};
    for (uint32_t i = 0; i < sim->occupant_count; i++) {
        if (entity_exists(sim->world, sim->occupants[i].entity)) {
            array_push(sim->heap, &present, sim->occupants[i].entity);
        }
    }
    occupants_enter_world(sim, present.items, present.count);
    motions_seed_containers(sim);
    start_due_steps(sim);
    network_send(sim);
    check_tick(sim);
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
                 .recording = options.recording,
                 .expecting_steps = {.heap = heap},
                 .reparented = {.heap = heap},
                 .unknown_workers = {.heap = heap},
                 .removed_by = {.heap = heap}};
    sim->step_statuses = HEAP_NEW(heap, StepStatus, replay->steps.count + 1);
    if (sim->recording) {
        recording_start(sim);
        start_due_steps(sim);
        verify_tick(sim);
        expectations_check(sim);
    } else {
        start_simulating(sim);
    }
    return sim;
}

bool sim_is_over(const Sim *sim) {
    if (sim->recording) {
        return recording_is_over(sim);
    }
    return sim->tick >= sim->replay->ticks &&
           (!sim->options.until_rest || sim->tick >= MAX_TICKS_UNTIL_REST || level_is_at_rest(sim));
}

// The world is as it was on a tick that has no line, so only the expectations are checked again.
static void verify_recorded_tick(Sim *sim) {
    if (recording_apply(sim)) {
        verify_tick(sim);
    }
    if (!sim->recording->reader->failed) {
        start_due_steps(sim);
        expectations_check(sim);
    }
    recording_end_tick(sim);
}

static void simulate_tick(Sim *sim) {
    moves_end_finished(sim);
    network_receive(sim);
    end_phase(sim, PHASE_MESSAGES);

    start_due_steps(sim);
    changes_note_all(sim);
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

void sim_tick(Sim *sim) {
    sim_world_drop_removed(sim->world);
    sim->tick++;
    sim->events.count = 0;
    sim->first_step = sim->end_step;
    if (sim->recording) {
        verify_recorded_tick(sim);
    } else {
        simulate_tick(sim);
    }
}

void sim_finish(Sim *sim) {
    if (sim->recording) {
        recording_finish(sim);
    } else {
        network_drain_requests(sim);
        unknown_report(sim);
    }
    unchecked_report(sim);
}
