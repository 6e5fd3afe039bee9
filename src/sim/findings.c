// Reporting failures and warnings, and checking steps against their "result" and "error" keys.
#include "sim/recording/recording.h"
#include "json/print.h"

const char *sim_numbers(Sim *sim, const double *numbers, size_t count) {
    Text text = {.heap = sim->heap};
    text_put(&text, count > 1 ? "[" : "");
    for (size_t i = 0; i < count; i++) {
        text_put(&text, i ? ", " : "");
        if (!isfinite(numbers[i])) {
            text_put(&text, isnan(numbers[i]) ? "NaN" : "infinity");
        } else if (fabs(numbers[i]) < 1e9) {
            json_fixed(&text, numbers[i], 6);
        } else {
            json_double(&text, numbers[i]);
        }
    }
    text_put(&text, count > 1 ? "]" : "");
    return text_keep(&text, &sim->world->arena);
}

const char *sim_vector(Sim *sim, Vec3 vector) {
    return sim_numbers(sim, (const double[]){vector.x, vector.y, vector.z}, 3);
}

// Whether the step's "error" key names this code. If so, the step is marked as having raised it.
static bool match_expected_error(Sim *sim, const ReplayStep *step, Code code) {
    bool named = step_index(step, STEP_KEY_ERROR) == (uint32_t)code;
    step_status(sim, step)->raised |= named;
    return named;
}

// Whether the replay expects this fault. A fault with no step of its own, such as shear, may be
// expected by any step of this tick. An error also marks its step as refused.
static bool is_expected(Sim *sim, SimFault fault) {
    if (fault.code == CODE_EXPECTATION_FAILED) {
        return false;
    }
    if (fault.step) {
        bool refuses = code_severity(fault.code) == SEVERITY_ERROR;
        step_status(sim, fault.step)->refused |= refuses;
        return match_expected_error(sim, fault.step, fault.code) ||
               (refuses && !step_flag(fault.step, STEP_KEY_RESULT, true));
    }
    uint32_t step =
        sim->first_step < sim->end_step ? map_index(&sim->expecting_steps, fault.code) : NONE;
    return step != NONE && match_expected_error(sim, &sim->replay->steps.items[step], fault.code);
}

uint32_t sim_baked_entity(Sim *sim, uint32_t entity) {
    const Job *job = sim->job;
    if (!job->has_world) {
        return NONE;
    }
    if (!sim->baked_entities) {
        sim->baked_entities = HEAP_NEW(sim->heap, uint32_t, job->result.world->count + 1);
        for (uint32_t baked = 0; baked < job->result.world->count; baked++) {
            if (job->blob.numbers[baked] != NONE) {
                sim->baked_entities[job->blob.numbers[baked]] = baked;
            }
        }
    }
    return sim->baked_entities[sim->world->entities[entity].source];
}

// Whether a run of release 1.0 could not raise the code.
static bool is_new_code(Code code) {
    return code == CODE_FELL_OUT || code == CODE_TUNNELLED || code == CODE_STARTS_OVERLAPPING ||
           code == CODE_ATTACHED_OUTSIDE || code == CODE_HANDOVER_FLAPPING ||
           code == CODE_NOT_CHECKED || code == CODE_UNKNOWN_WORKER || code == CODE_CANNOT_STOW ||
           code == CODE_UNKNOWN_REFERENCE || code == CODE_UNKNOWN_TYPE;
}

// A fault is placed at its step, at its line of the recording, or else at its entity's object.
static void locate(Sim *sim, SimFault fault, Diag *diag) {
    uint32_t baked = fault.entity == NONE ? NONE : sim_baked_entity(sim, fault.entity);
    Place recorded =
        sim->recording && !fault.step ? recording_place(sim, fault.entity) : (Place){0};
    if (fault.step || recorded.source) {
        diag->place = fault.step ? fault.step->place : recorded;
    } else if (baked != NONE) {
        diag->place = result_node(&sim->job->result, baked)->place;
    }
    if (baked != NONE && sim->world->entities[fault.entity].instance == NONE) {
        diag->subject = result_subject(&sim->job->result, baked);
    } else {
        const char *path = fault.entity != NONE ? entity_name(sim->world, fault.entity)
                           : fault.step         ? fault.step->name
                                                : NULL;
        diag->subject = (Subject){.path = arena_string(sim->diags->arena, path)};
    }
}

static void set_severity(const Sim *sim, SimFault fault, Diag *diag) {
    diag->is_new_finding = is_new_code(fault.code) && !fault.is_only_note;
    job_set_severity(sim->job, diag, sim->options.full_severities);
    diag->severity = fault.is_only_note ? MIN(diag->severity, SEVERITY_NOTE) : diag->severity;
}

void sim_raise(Sim *sim, SimFault fault, const char *format, ...) {
    if (is_expected(sim, fault)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&sim->world->arena, format, arguments);
    va_end(arguments);
    array_push(sim->heap, &sim->findings,
               (SimFinding){sim->tick, fault.entity, fault.step, sim->diags->list.count});
    Diag *diag =
        diag_add(sim->diags, fault.code, sim->options.scene, "tick %u: %s", sim->tick, message);
    diag->hint = arena_string(sim->diags->arena, fault.hint);
    locate(sim, fault, diag);
    set_severity(sim, fault, diag);
    if (fault.step && code_severity(fault.code) == SEVERITY_ERROR && !is_new_code(fault.code)) {
        step_status(sim, fault.step)->failed = true;
    }
}

void step_check_result(Sim *sim, const ReplayStep *step) {
    const StepStatus *status = step_status(sim, step);
    SimFault fault = {.code = CODE_EXPECTATION_FAILED, .step = step, .entity = step->entity};
    uint32_t code = step_index(step, STEP_KEY_ERROR);
    if (code != NONE && !status->raised) {
        sim_raise(sim, fault, "expected \"%s\" to raise %s, found that it did not",
                  verb_names[step->verb], code_info((Code)code)->name);
    }
    if (!step_flag(step, STEP_KEY_RESULT, true) && !status->refused) {
        sim_raise(sim, fault, "expected \"%s\" to be refused, found that it was not",
                  verb_names[step->verb]);
    }
}
