// Running a "do" step: checking its entity and its process, and calling its do_* function.
#include "sim/network.h"

typedef enum ActionNeeds {
    NEEDS_NOTHING,
    NEEDS_ENTITY,    // an entity that exists
    NEEDS_AUTHORITY, // that, and the step runs on the entity's authority
} ActionNeeds;

static const struct {
    Refusal (*run)(Sim *sim, const ReplayStep *step);
    ActionNeeds needs;
} actions[] = {
    [DO_SET] = {do_set, NEEDS_AUTHORITY},
    [DO_MOTION] = {do_motion, NEEDS_AUTHORITY},
    [DO_MOVE] = {do_move, NEEDS_AUTHORITY},
    [DO_REPARENT] = {do_reparent, NEEDS_AUTHORITY},
    [DO_SPAWN] = {do_spawn, NEEDS_NOTHING},
    [DO_DESPAWN] = {do_despawn, NEEDS_AUTHORITY},
    [DO_ENABLE] = {do_enable_or_disable, NEEDS_AUTHORITY},
    [DO_DISABLE] = {do_enable_or_disable, NEEDS_AUTHORITY},
    [DO_WRITE_MATRIX] = {do_write_matrix, NEEDS_AUTHORITY},
    [DO_READ_MATRIX] = {do_read_matrix, NEEDS_ENTITY},
    [DO_ATTACH] = {do_attach, NEEDS_AUTHORITY},
    [DO_DETACH] = {do_detach, NEEDS_AUTHORITY},
    [DO_REQUEST_ATTACH] = {do_request, NEEDS_NOTHING},
    [DO_REQUEST_DETACH] = {do_request, NEEDS_NOTHING},
    [DO_PLACE] = {do_place, NEEDS_AUTHORITY},
    [DO_REDEAL] = {do_redeal, NEEDS_ENTITY},
    [DO_JOIN] = {do_join, NEEDS_NOTHING},
    [DO_SAVE] = {do_save, NEEDS_AUTHORITY},
    [DO_RESTORE] = {do_restore, NEEDS_NOTHING},
    [DO_SHIFT_ORIGIN] = {do_shift_origin, NEEDS_NOTHING},
};

// Checks that a step can act on the entity, and brings its pose up to date.
static Refusal prepare_entity(Sim *sim, uint32_t entity) {
    if (!entity_exists(sim->world, entity)) {
        return "it does not exist on this tick";
    }
    if (entity_has(sim->world, entity, SIM_PREFAB)) {
        return "it is a prefab, which takes no part until it is spawned";
    }
    occupants_follow_above(sim, entity);
    return NULL;
}

// A restore may bring back what is gone, but changes what exists as any other step does.
static ActionNeeds needs_of(const Sim *sim, const ReplayStep *step) {
    if (step->entity == NONE) {
        return NEEDS_NOTHING;
    }
    bool restores_existing = step->verb == DO_RESTORE && store_accepts(sim, step->entity);
    return restores_existing ? NEEDS_AUTHORITY : actions[step->verb].needs;
}

static Refusal attempt(Sim *sim, const ReplayStep *step) {
    const char *const *names = sim->replay->processes;
    ActionNeeds needs = needs_of(sim, step);
    uint32_t process = step_index(step, STEP_KEY_ON);
    uint32_t authority = network_authority(sim, step->entity);
    if (process != NONE && sim->network->joined_at[process] == NONE && step->verb != DO_JOIN) {
        return arena_format(&sim->world->arena, "\"%s\" has not joined yet", names[process]);
    }
    Refusal refusal = needs == NEEDS_NOTHING ? NULL : prepare_entity(sim, step->entity);
    if (!refusal && needs == NEEDS_AUTHORITY && process != NONE && process != authority) {
        return arena_format(&sim->world->arena, "its authority is \"%s\", not \"%s\"",
                            names[authority], names[process]);
    }
    bool is_client = process != NONE && process >= sim->replay->worker_count;
    if (!refusal && is_client && step->verb != DO_JOIN && step->verb != DO_READ_MATRIX) {
        return arena_format(&sim->world->arena, "\"%s\" is a client, and only a worker can do that",
                            names[process]);
    }
    return refusal ? refusal : actions[step->verb].run(sim, step);
}

void action_run(Sim *sim, const ReplayStep *step) {
    assert(step->verb < COUNT_OF(actions));
    Refusal refusal = attempt(sim, step);
    if (refusal) {
        sim_raise(sim,
                  (SimFault){.code = CODE_STEP_REFUSED,
                             .step = step,
                             .entity = step->entity,
                             .hint = "if it should be, add \"result\": false"},
                  "\"%s\" was refused: %s", verb_names[step->verb], refusal);
    }
}

void action_run_request(Sim *sim, const ReplayStep *step) {
    assert(step->verb == DO_REQUEST_ATTACH || step->verb == DO_REQUEST_DETACH);
    Refusal refusal = prepare_entity(sim, step->entity);
    if (!refusal) {
        refusal = step->verb == DO_REQUEST_ATTACH ? do_attach(sim, step) : do_detach(sim, step);
    }
    if (refusal) {
        sim_raise(sim,
                  (SimFault){.code = CODE_REQUEST_REFUSED, .step = step, .entity = step->entity},
                  "\"%s\" was refused when it arrived: %s", verb_names[step->verb], refusal);
    }
}
