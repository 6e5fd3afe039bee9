// Reading the value of each key of a step, according to its form in step_keys.def.
#include <float.h>

#include "diag/suggest.h"
#include "sim/replay/reader.h"
#include "json/expect.h"

typedef enum ValueForm {
    FORM_OTHER, // read with the step as a whole
    FORM_TICK,
    FORM_FLAG,
    FORM_AMOUNT,
    FORM_VECTOR,
    FORM_DIRECTION,
    FORM_ROTATION,
    FORM_EULER,
    FORM_SCALE,
    FORM_MATRIX,
    FORM_ENTITY,
    FORM_PROCESS,
    FORM_WORKER,
    FORM_CODE,
    FORM_CARGO,
    FORM_NAMES,
    FORM_FLAGS,
    FORM_CONDITION
} ValueForm;

static const ValueForm forms[] = {
#define STEP_KEY(id, name, form) FORM_##form,
#include "sim/replay/step_keys.def"
#undef STEP_KEY
};

const char *const step_key_names[] = {
#define STEP_KEY(id, name, form) name,
#include "sim/replay/step_keys.def"
#undef STEP_KEY
};

uint32_t replay_find_entity(const ReplayReader *reader, const char *name) {
    uint32_t entity = sim_world_find(reader->world, name);
    if (reader->replay->awaits_names &&
        (entity == NONE || reader->world->entities[entity].instance != NONE)) {
        map_insert(&reader->replay->awaited, bake_key(name), NULL);
    }
    return entity;
}

// Null unless the argument is the name of an entity.
static const char *named_entity(const StepArgument *argument) {
    return forms[argument->key] == FORM_ENTITY && !value_absent(argument->value)
               ? argument->value->string->text
               : NULL;
}

void step_find_entities(ReplayStep *step, const SimWorld *world) {
    step->entity = step->name ? sim_world_find(world, step->name) : NONE;
    for (uint32_t i = 0; i < step->argument_count; i++) {
        const char *name = named_entity(&step->arguments[i]);
        if (name) {
            step->arguments[i].index = sim_world_find(world, name);
        }
    }
}

static void list_under_name(const ReplayReader *reader, const char *name, uint32_t step) {
    if (name) {
        MapValue *steps = map_insert(&reader->replay->steps_by_name, bake_key(name), NULL);
        steps->pointer = steps->pointer ? steps->pointer : NEW(&reader->world->arena, Indices);
        array_push(reader->world->heap, (Indices *)steps->pointer, step);
    }
}

void replay_list_steps_by_name(const ReplayReader *reader) {
    for (uint32_t i = 0; i < reader->replay->steps.count; i++) {
        const ReplayStep *step = &reader->replay->steps.items[i];
        list_under_name(reader, step->name, i);
        for (uint32_t j = 0; j < step->argument_count; j++) {
            list_under_name(reader, named_entity(&step->arguments[j]), i);
        }
    }
}

uint32_t replay_read_entity(const ReplayReader *reader, const Value *value, const char *what) {
    const Str *name = NULL;
    if (!expect_string(value, what, &name, reader->diags)) {
        return NONE;
    }
    uint32_t entity = replay_find_entity(reader, name->text);
    if (entity == NONE && !reader->replay->awaits_names) {
        diag_add(reader->diags, CODE_UNKNOWN_REFERENCE, value->place,
                 "there is no entity \"%s\", and no step spawns one", BRIEF(name))
            ->hint = "if it was stripped, `bake explain` says why";
        suggest_entity(reader->world, name->text, reader->diags);
    }
    return entity;
}

uint32_t replay_find_process(const Replay *replay, const char *name) {
    for (uint32_t i = 0; i < replay->process_count; i++) {
        if (strcmp(replay->processes[i], name) == 0) {
            return i;
        }
    }
    return NONE;
}

static bool read_process(const ReplayReader *reader, StepArgument *argument, bool only_workers) {
    const Replay *replay = reader->replay;
    uint32_t count = only_workers ? replay->worker_count : replay->process_count;
    const Str *name = NULL;
    if (!expect_string(argument->value, step_key_names[argument->key], &name, reader->diags)) {
        return false;
    }
    argument->index = replay_find_process(replay, name->text);
    if (argument->index >= count) {
        const char *known[MAX_PROCESSES + 1] = {0};
        memcpy((void *)known, (const void *)replay->processes, count * sizeof *known);
        diag_add(reader->diags, CODE_UNKNOWN_NAME, argument->value->place,
                 "the replay has no %s \"%s\"", only_workers ? "worker" : "worker or client",
                 BRIEF(name));
        suggest_from(reader->diags, name->text, known);
    }
    return argument->index < count;
}

static bool read_code(StepArgument *argument, Diags *diags) {
    const Str *name = NULL;
    if (!expect_string(argument->value, "error", &name, diags)) {
        return false;
    }
    argument->index = code_find(name->text);
    if (argument->index == CODE_COUNT) {
        Suggestion suggestion = {.wanted = name->text};
        diag_add(diags, CODE_UNKNOWN_NAME, argument->value->place, "there is no code \"%s\"",
                 BRIEF(name))
            ->hint = "bake-replay(5) lists the codes that a step can raise";
        suggest_offer_codes(&suggestion);
        suggest_hint(&suggestion, diags);
    }
    return argument->index != CODE_COUNT;
}

static bool reject(const StepArgument *argument, Code code, const char *fault, Diags *diags) {
    diag_add(diags, code, argument->value->place, "\"%s\" %s", step_key_names[argument->key],
             fault);
    return false;
}

// Reads `count` numbers, each of which must fit in a float. A scale may be one number for all three
// axes.
static bool read_floats(const StepArgument *argument, uint32_t count, double *parts, Diags *diags) {
    const Value *value = argument->value;
    const char *what = step_key_names[argument->key];
    if (forms[argument->key] == FORM_SCALE && !value_has_items(value)) {
        if (!expect_number(value, what, parts, diags)) {
            return false;
        }
        parts[1] = parts[2] = parts[0];
    } else if (!expect_vector(value, what, count, parts, diags)) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        if (fabs(parts[i]) > FLT_MAX) {
            return reject(argument, CODE_OUT_OF_RANGE, "is beyond what a float holds", diags);
        }
    }
    return true;
}

static bool read_geometry(const ReplayReader *reader, StepArgument *argument, ValueForm form) {
    double n[16] = {0};
    uint32_t count = form == FORM_MATRIX ? 16 : form == FORM_ROTATION ? 4 : 3;
    if (!read_floats(argument, count, n, reader->diags)) {
        return false;
    }
    Vec3 vector = {n[0], n[1], n[2]};
    if ((form == FORM_ROTATION || form == FORM_DIRECTION) &&
        vec3_dot(vector, vector) + n[3] * n[3] < DBL_MIN) {
        return reject(argument, CODE_BAD_POSE, "is all zeros", reader->diags);
    }
    if (form == FORM_MATRIX) {
        if (fabs(n[3]) + fabs(n[7]) + fabs(n[11]) + fabs(n[15] - 1) > 1e-6) {
            return reject(argument, CODE_BAD_POSE,
                          "must be column-major, with a last row of 0, 0, 0, 1", reader->diags);
        }
        Affine matrix = {{vector, {n[4], n[5], n[6]}, {n[8], n[9], n[10]}}, {n[12], n[13], n[14]}};
        argument->matrix = arena_copy(&reader->world->arena, &matrix, sizeof matrix);
    } else if (form == FORM_ROTATION) {
        argument->rotation = quat_normalize((Quat){n[0], n[1], n[2], n[3]});
    } else if (form == FORM_EULER) {
        argument->rotation = quat_normalize(quat_from_euler(vector));
    } else {
        argument->vector = vec3_scale(vector, form == FORM_DIRECTION ? 1 / vec3_length(vector) : 1);
    }
    return true;
}

// Only checks the items of a list. They are later read from the argument's `value`.
static bool read_list(const StepArgument *argument, ValueForm form, Diags *diags) {
    const char *what = step_key_names[argument->key];
    if (!expect_array(argument->value, what, diags)) {
        return false;
    }
    bool fine = true;
    for (uint32_t i = 0; i < argument->value->count; i++) {
        const Value *item = &argument->value->items[i];
        if (item->kind != (form == FORM_NAMES ? VALUE_STRING : VALUE_BOOL)) {
            expect_failed(item, form == FORM_NAMES ? "a component's name" : "an event",
                          form == FORM_NAMES ? "text" : "true or false", diags);
            fine = false;
        }
    }
    return fine;
}

bool replay_read_argument(const ReplayReader *reader, StepArgument *argument) {
    assert(argument->key < STEP_KEY_COUNT);
    static const char *const cargo_names[] = {
        [CARGO_SET_DOWN] = "setDown", [CARGO_STOW] = "stow", NULL};
    const Value *value = argument->value;
    const char *what = step_key_names[argument->key];
    Diags *diags = reader->diags;
    ValueForm form = forms[argument->key];
    int64_t tick = 0;
    switch (form) {
    case FORM_OTHER:
        return true;
    case FORM_TICK: {
        bool fine = expect_integer(value, what, 0, MAX_TICKS, &tick, diags);
        argument->index = (uint32_t)tick;
        return fine;
    }
    case FORM_FLAG:
        return expect_bool(value, what, &argument->flag, diags);
    case FORM_AMOUNT:
        return expect_number(value, what, &argument->number, diags) &&
               (argument->number >= 0 || reject(argument, CODE_OUT_OF_RANGE, "is negative", diags));
    case FORM_ENTITY:
        argument->index = value_absent(value) ? NONE : replay_read_entity(reader, value, what);
        return value_absent(value) || value_is(value, VALUE_STRING);
    case FORM_PROCESS:
    case FORM_WORKER:
        return read_process(reader, argument, form == FORM_WORKER);
    case FORM_CODE:
        return read_code(argument, diags);
    case FORM_CARGO:
        return expect_keyword(value, what, cargo_names, &argument->index, diags);
    case FORM_NAMES:
    case FORM_FLAGS:
        return read_list(argument, form, diags);
    case FORM_CONDITION:
        argument->condition = expression_read(reader->scripts, value, "\"if\"", OUTSIDE_BAKERS,
                                              &reader->replay->worker);
        return argument->condition != NULL;
    default:
        return read_geometry(reader, argument, form);
    }
}
