// Reporting failures and warnings, and checking steps against their "result" and "error" keys.
#include "sim/sim.h"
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
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        if (match_expected_error(sim, &sim->replay->steps.items[i], fault.code)) {
            return true;
        }
    }
    return false;
}

void sim_raise(Sim *sim, SimFault fault, const char *format, ...) {
    if (is_expected(sim, fault)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&sim->world->arena, format, arguments);
    va_end(arguments);
    const char *path = fault.entity != NONE ? entity_name(sim->world, fault.entity)
                       : fault.step         ? fault.step->name
                                            : NULL;
    array_push(sim->heap, &sim->findings,
               (SimFinding){.tick = sim->tick, .step = fault.step, .diag = sim->diags->list.count});
    Diag *diag =
        diag_add(sim->diags, fault.code, fault.step ? fault.step->place : sim->options.scene,
                 "tick %u: %s", sim->tick, message);
    diag->hint = fault.hint;
    diag->subject = (Subject){.path = path};
    if (sim->options.strict) {
        diag->severity = SEVERITY_ERROR;
    }
    if (fault.step && diag->severity == SEVERITY_ERROR) {
        step_status(sim, fault.step)->failed = true;
    }
}

void step_check_result(Sim *sim, const ReplayStep *step) {
    const StepStatus *status = step_status(sim, step);
    SimFault fault = {.code = CODE_EXPECTATION_FAILED, .step = step, .entity = step->entity};
    uint32_t code = step_index(step, STEP_KEY_ERROR);
    if (code != NONE && !status->raised) {
        sim_raise(sim, fault, "expected \"%s\" to raise %s, found that it %s",
                  verb_names[step->verb], code_info((Code)code)->name,
                  status->pending ? "had not arrived by the last tick" : "did not");
    }
    if (!step_flag(step, STEP_KEY_RESULT, true) && !status->refused) {
        sim_raise(sim, fault, "expected \"%s\" to be refused, found that it was not",
                  verb_names[step->verb]);
    }
}
