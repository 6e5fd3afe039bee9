// Which keys each kind of step takes, and what they must agree on.
#include "sim/replay/reader.h"
#include "json/expect.h"

typedef uint64_t Words;

#define W(id) ((Words)1 << WORD_##id)
#define ANY_ACTION (W(TICK) | W(DO) | W(ON) | W(RESULT) | W(ERROR))
#define RIGID (W(POSITION) | W(ROTATION) | W(EULER))
#define POSE (RIGID | W(SCALE))
#define ATTACH (RIGID | W(CONTAINER) | W(TELEPORT))
#define CLAIMS                                                                                    \
    (W(POSITION) | W(ROTATION) | W(FORWARD) | W(RIGHT) | W(UP) | W(EXISTS) | W(PARENT) | W(HAS) | \
     W(LACKS) | W(ATTACHED) | W(CONTAINER) | W(AUTHORITY) | W(KINEMATIC) | W(DEPENETRATION_CAP) | \
     W(VELOCITY) | W(MAX_SPEED) | W(EVENTS))

const char *const verb_names[] = {"set",
                                  "motion",
                                  "reparent",
                                  "spawn",
                                  "despawn",
                                  "enable",
                                  "disable",
                                  "writeLocalToWorld",
                                  "readLocalToWorld",
                                  "attach",
                                  "detach",
                                  "requestAttach",
                                  "requestDetach",
                                  "place",
                                  "redeal",
                                  "join",
                                  "save",
                                  "restore",
                                  "shiftOrigin",
                                  NULL};

static const struct {
    Words needed, optional;
} grammar[] = {
    [DO_SET] = {W(ENTITY), POSE | W(POSITION_OF)},
    [DO_MOTION] = {W(ENTITY), W(VELOCITY) | W(ANGULAR_VELOCITY)},
    [DO_REPARENT] = {W(ENTITY) | W(PARENT), W(KEEP_WORLD)},
    [DO_SPAWN] = {W(PREFAB) | W(NAME), POSE},
    [DO_DESPAWN] = {W(ENTITY), W(CARGO)},
    [DO_ENABLE] = {W(ENTITY), 0},
    [DO_DISABLE] = {W(ENTITY), 0},
    [DO_WRITE_MATRIX] = {W(ENTITY), POSE | W(MATRIX)},
    [DO_READ_MATRIX] = {W(ENTITY), W(ACCEPT_STALE)},
    [DO_ATTACH] = {W(ENTITY), ATTACH},
    [DO_DETACH] = {W(ENTITY), 0},
    [DO_REQUEST_ATTACH] = {W(ENTITY), ATTACH},
    [DO_REQUEST_DETACH] = {W(ENTITY), 0},
    [DO_PLACE] = {W(ENTITY), POSE | W(CONTAINER)},
    [DO_REDEAL] = {W(CONTAINER) | W(WORKER), 0},
    [DO_JOIN] = {W(CLIENT), 0},
    [DO_SAVE] = {0, W(ENTITY)},
    [DO_RESTORE] = {0, W(ENTITY)},
    [DO_SHIFT_ORIGIN] = {W(DELTA), 0},
    [DO_EXPECT] = {W(ENTITY), CLAIMS | W(ON) | W(TOLERANCE) | W(IN)},
};

typedef struct Draft {
    const ReplayReader *reader;
    Step *step;
    Argument arguments[WORD_COUNT];
} Draft;

const Value *replay_peek(const Value *object, const char *key) {
    for (uint32_t i = 0; value_is(object, VALUE_OBJECT) && i < object->count; i++) {
        const Value *member = &object->items[i];
        if (keyword_is(member->key->text, member->key->length, key) && !value_absent(member)) {
            return member;
        }
    }
    return NULL;
}

static void read_keys(Draft *draft, const Value *object, const char *what, Words needed,
                      Words optional) {
    const char *keys[WORD_COUNT + 1] = {0};
    const Value *found[WORD_COUNT];
    Word words[WORD_COUNT];
    size_t count = 0;
    for (Word word = 0; word < WORD_COUNT; word++) {
        if ((needed | optional) >> word & 1) {
            keys[count] = word_names[word];
            words[count++] = word;
        }
    }
    if (!expect_keys_or_null(object, what, keys, found, draft->reader->diags)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        bool takes_null = words[i] == WORD_PARENT ||
                          (words[i] == WORD_CONTAINER && draft->step->verb != DO_REDEAL);
        Argument argument = {.word = words[i], .value = found[i]};
        if (!found[i] || (value_absent(found[i]) && !takes_null)) {
            if (needed >> words[i] & 1) {
                expect_present(NULL, object, what, keys[i], draft->reader->diags);
            }
            continue;
        }
        if (replay_read_argument(draft->reader, &argument)) {
            draft->arguments[draft->step->argument_count++] = argument;
        }
    }
}

static void read_subject(const ReplayReader *reader, Step *step) {
    Word word = step->verb == DO_SPAWN ? WORD_NAME : WORD_ENTITY;
    const Argument *subject = step_get(step, step->verb == DO_REDEAL ? WORD_CONTAINER : word);
    if (!subject) {
        return;
    }
    const Value *value = subject->value;
    step->name = value->kind == VALUE_STRING ? value->string->text : NULL;
    // A spawn's name has been checked, and it is fair to expect that a stripped object is absent.
    if (step->verb == DO_SPAWN || (step->name && !step_flag(step, WORD_EXISTS, true))) {
        step->entity = step->name ? stage_find(reader->stage, step->name) : NONE;
    } else {
        step->entity = replay_read_entity(reader, value, "entity");
    }
}

static void check_pose(const Step *step, Diags *diags) {
    static const Word rivals[][2] = {
        {WORD_ROTATION, WORD_EULER},  {WORD_POSITION, WORD_POSITION_OF},
        {WORD_POSITION, WORD_MATRIX}, {WORD_ROTATION, WORD_MATRIX},
        {WORD_EULER, WORD_MATRIX},    {WORD_SCALE, WORD_MATRIX}};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        const Argument *second = step_get(step, rivals[i][1]);
        if (second && step_get(step, rivals[i][0])) {
            diag_add(diags, CODE_POSE_CONFLICT, value_key_place(second->value),
                     "\"%s\" and \"%s\" are both given", word_names[rivals[i][0]],
                     word_names[rivals[i][1]])
                ->hint = "keep one of them";
        }
    }
    const Argument *scale = step_get(step, WORD_SCALE);
    if (scale && step->verb != DO_WRITE_MATRIX &&
        (scale->vector.x != scale->vector.y || scale->vector.x != scale->vector.z)) {
        diag_add(diags, CODE_BAD_POSE, scale->value->place,
                 "a LocalTransform has one scale for all three axes")
            ->hint = "give one number";
    }
}

static void read_ticks(Step *step, Diags *diags) {
    const Argument *tick = step_get(step, WORD_TICK);
    const Argument *until = step_get(step, WORD_UNTIL);
    step->tick = tick ? tick->index : 0;
    step->until = until ? until->index : step->tick;
    if (tick && step->tick == 0 && step->verb != DO_EXPECT) {
        diag_add(diags, CODE_OUT_OF_RANGE, tick->value->place, "\"do\" steps start at tick 1")
            ->hint = "tick 0 is the state as loaded";
    }
    if (until && step->until < step->tick) {
        diag_add(diags, CODE_OUT_OF_RANGE, until->value->place, "\"until\" is before \"tick\"");
    }
}

bool replay_read_step(const ReplayReader *reader, const Value *object, Step *step) {
    Diags *diags = reader->diags;
    size_t faults = diags->list.count;
    Draft draft = {.reader = reader, .step = step};
    const Value *action = replay_peek(object, "do");
    const Value *claims = replay_peek(object, "expect");
    uint32_t verb = DO_EXPECT;
    if (!expect_object(object, "a step", diags) ||
        (action && !expect_keyword(action, "do", verb_names, &verb, diags))) {
        return false;
    }
    *step = (Step){(Verb)verb, object->place, .entity = NONE, .arguments = draft.arguments};
    if (action) {
        read_keys(&draft, object, arena_format(diags->arena, "a \"%s\" step", verb_names[verb]),
                  grammar[verb].needed | W(TICK), grammar[verb].optional | ANY_ACTION);
    } else if (claims) {
        read_keys(&draft, object, "an \"expect\" step", W(TICK), W(UNTIL) | W(EXPECT));
        read_keys(&draft, claims, "an expectation", grammar[verb].needed, grammar[verb].optional);
    } else {
        diag_add(diags, CODE_MISSING_KEY, object->place, "a step needs \"do\" or \"expect\"");
    }
    step->arguments =
        arena_copy(&reader->stage->arena, draft.arguments, step->argument_count * sizeof(Argument));
    read_ticks(step, diags);
    read_subject(reader, step);
    check_pose(step, diags);
    return diags->list.count == faults;
}
