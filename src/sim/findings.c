// Failures and warnings, and holding steps to what they said would happen.
#include "sim/sim.h"
#include "json/print.h"

const char *sim_numbers(Sim *sim, const double *numbers, size_t count) {
    Text text = {.heap = sim->heap};
    for (size_t i = 0; i < count; i++) {
        text_put(&text, i ? ", " : count > 1 ? "[" : "");
        if (!isfinite(numbers[i])) {
            text_put(&text, isnan(numbers[i]) ? "NaN" : "infinity");
        } else if (fabs(numbers[i]) < 1e9) {
            json_fixed(&text, numbers[i], 6);
        } else {
            json_double(&text, numbers[i]);
        }
    }
    text_put(&text, count > 1 ? "]" : "");
    return text_keep(&text, &sim->stage->arena);
}

const char *sim_vector(Sim *sim, Vec3 vector) {
    return sim_numbers(sim, (const double[]){vector.x, vector.y, vector.z}, 3);
}

static bool was_foretold(Sim *sim, const Step *step, Code code) {
    bool named = step_index(step, WORD_ERROR) == (uint32_t)code;
    sim_verdict(sim, step)->raised |= named;
    return named;
}

// What no step raised itself, such as shear, may still be what one of this tick's was to cause.
static bool is_expected(Sim *sim, Fault fault) {
    if (fault.code == CODE_EXPECTATION_FAILED) {
        return false;
    }
    if (fault.step) {
        bool refuses = code_severity(fault.code) == SEVERITY_ERROR;
        sim_verdict(sim, fault.step)->refused |= refuses;
        return was_foretold(sim, fault.step, fault.code) ||
               (refuses && !step_flag(fault.step, WORD_RESULT, true));
    }
    for (size_t i = sim->first_step; i < sim->end_step; i++) {
        if (was_foretold(sim, &sim->replay->steps.items[i], fault.code)) {
            return true;
        }
    }
    return false;
}

void sim_raise(Sim *sim, Fault fault, const char *format, ...) {
    if (is_expected(sim, fault)) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    const char *message = arena_vformat(&sim->stage->arena, format, arguments);
    va_end(arguments);
    const char *path = fault.entity != NONE ? stage_name(sim->stage, fault.entity)
                       : fault.step         ? fault.step->name
                                            : NULL;
    array_push(sim->heap, &sim->findings,
               (SimFinding){sim->tick, fault.step, sim->diags->list.count});
    Diag *diag =
        diag_add(sim->diags, fault.code, fault.step ? fault.step->place : sim->options.scene,
                 "tick %u: %s", sim->tick, message);
    diag->hint = fault.hint;
    diag->subject = (Subject){.path = path};
    if (sim->options.strict) {
        diag->severity = SEVERITY_ERROR;
    }
    if (fault.step && diag->severity == SEVERITY_ERROR) {
        sim_verdict(sim, fault.step)->failed = true;
    }
}

void sim_judge(Sim *sim, const Step *step) {
    const SimVerdict *verdict = sim_verdict(sim, step);
    Fault fault = {CODE_EXPECTATION_FAILED, step, step->entity, NULL};
    uint32_t code = step_index(step, WORD_ERROR);
    if (code != NONE && !verdict->raised) {
        sim_raise(sim, fault, "expected \"%s\" to raise %s, found that it %s",
                  verb_names[step->verb], code_info((Code)code)->name,
                  verdict->pending ? "had not arrived by the last tick" : "did not");
    }
    if (!step_flag(step, WORD_RESULT, true) && !verdict->refused) {
        sim_raise(sim, fault, "expected \"%s\" to be refused, found that it was not",
                  verb_names[step->verb]);
    }
}
