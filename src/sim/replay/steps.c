// Reading one step: which keys each kind of step takes, and which keys conflict.
#include "sim/replay/reader.h"
#include "json/expect.h"

// A bit for each StepKey.
typedef uint64_t KeySet;
_Static_assert(STEP_KEY_COUNT <= 64, "a KeySet has a bit for each key");

#define KEY(id) ((KeySet)1 << STEP_KEY_##id)
#define ANY_ACTION (KEY(TICK) | KEY(DO) | KEY(ON) | KEY(RESULT) | KEY(ERROR))
#define RIGID (KEY(POSITION) | KEY(ROTATION) | KEY(EULER))
#define POSE (RIGID | KEY(SCALE))
#define ATTACH (RIGID | KEY(CONTAINER) | KEY(TELEPORT))
#define CLAIMS                                                                                \
    (KEY(POSITION) | KEY(ROTATION) | KEY(FORWARD) | KEY(RIGHT) | KEY(UP) | KEY(EXISTS) |      \
     KEY(PARENT) | KEY(HAS) | KEY(LACKS) | KEY(ATTACHED) | KEY(CONTAINER) | KEY(AUTHORITY) |  \
     KEY(KINEMATIC) | KEY(DEPENETRATION_CAP) | KEY(VELOCITY) | KEY(MAX_SPEED) | KEY(EVENTS) | \
     KEY(SCALE) | KEY(IF))

const char *const verb_names[] = {
    [DO_SET] = "set",
    [DO_MOTION] = "motion",
    [DO_MOVE] = "move",
    [DO_REPARENT] = "reparent",
    [DO_SPAWN] = "spawn",
    [DO_DESPAWN] = "despawn",
    [DO_ENABLE] = "enable",
    [DO_DISABLE] = "disable",
    [DO_WRITE_MATRIX] = "writeLocalToWorld",
    [DO_READ_MATRIX] = "readLocalToWorld",
    [DO_ATTACH] = "attach",
    [DO_DETACH] = "detach",
    [DO_REQUEST_ATTACH] = "requestAttach",
    [DO_REQUEST_DETACH] = "requestDetach",
    [DO_PLACE] = "place",
    [DO_REDEAL] = "redeal",
    [DO_JOIN] = "join",
    [DO_SAVE] = "save",
    [DO_RESTORE] = "restore",
    [DO_SHIFT_ORIGIN] = "shiftOrigin",
    [DO_EXPECT] = NULL,
};

static const struct {
    KeySet needed, optional;
} grammar[] = {
    [DO_SET] = {KEY(ENTITY), POSE | KEY(POSITION_OF)},
    [DO_MOTION] = {KEY(ENTITY), KEY(VELOCITY) | KEY(ANGULAR_VELOCITY)},
    [DO_MOVE] = {KEY(ENTITY) | KEY(TICKS), POSE},
    [DO_REPARENT] = {KEY(ENTITY) | KEY(PARENT), KEY(KEEP_WORLD)},
    [DO_SPAWN] = {KEY(PREFAB) | KEY(NAME), POSE},
    [DO_DESPAWN] = {KEY(ENTITY), KEY(CARGO)},
    [DO_ENABLE] = {KEY(ENTITY), 0},
    [DO_DISABLE] = {KEY(ENTITY), 0},
    [DO_WRITE_MATRIX] = {KEY(ENTITY), POSE | KEY(MATRIX)},
    [DO_READ_MATRIX] = {KEY(ENTITY), KEY(ACCEPT_STALE)},
    [DO_ATTACH] = {KEY(ENTITY), ATTACH},
    [DO_DETACH] = {KEY(ENTITY), 0},
    [DO_REQUEST_ATTACH] = {KEY(ENTITY), ATTACH},
    [DO_REQUEST_DETACH] = {KEY(ENTITY), 0},
    [DO_PLACE] = {KEY(ENTITY), POSE | KEY(CONTAINER)},
    [DO_REDEAL] = {KEY(CONTAINER) | KEY(WORKER), 0},
    [DO_JOIN] = {KEY(CLIENT), 0},
    [DO_SAVE] = {0, KEY(ENTITY)},
    [DO_RESTORE] = {0, KEY(ENTITY)},
    [DO_SHIFT_ORIGIN] = {KEY(DELTA), 0},
    [DO_EXPECT] = {KEY(ENTITY), CLAIMS | KEY(ON) | KEY(TOLERANCE) | KEY(IN)},
};

// A step that is being read, with room for every argument.
typedef struct StepDraft {
    const ReplayReader *reader;
    ReplayStep *step;
    StepArgument arguments[STEP_KEY_COUNT];
} StepDraft;

const Value *replay_peek(const Value *object, const char *key) {
    for (uint32_t i = 0; value_is(object, VALUE_OBJECT) && i < object->count; i++) {
        const Value *member = &object->items[i];
        if (keyword_is(member->key->text, member->key->length, key) && !value_absent(member)) {
            return member;
        }
    }
    return NULL;
}

static void read_keys(StepDraft *draft, const Value *object, const char *what, KeySet needed,
                      KeySet optional) {
    const char *keys[STEP_KEY_COUNT + 1] = {0};
    const Value *found[STEP_KEY_COUNT];
    StepKey ids[STEP_KEY_COUNT];
    size_t count = 0;
    for (StepKey key = 0; key < STEP_KEY_COUNT; key++) {
        if ((needed | optional) >> key & 1) {
            keys[count] = step_key_names[key];
            ids[count++] = key;
        }
    }
    if (!expect_keys_or_null(object, what, keys, found, draft->reader->diags)) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        bool takes_null = ids[i] == STEP_KEY_PARENT ||
                          (ids[i] == STEP_KEY_CONTAINER && draft->step->verb != DO_REDEAL);
        StepArgument argument = {.key = ids[i], .value = found[i]};
        if (!found[i] || (value_absent(found[i]) && !takes_null)) {
            if (needed >> ids[i] & 1) {
                expect_present(NULL, object, what, keys[i], draft->reader->diags);
            }
            continue;
        }
        if (replay_read_argument(draft->reader, &argument)) {
            assert(draft->step->argument_count < STEP_KEY_COUNT);
            draft->arguments[draft->step->argument_count++] = argument;
        }
    }
}

// Sets the entity that the step acts on.
static void read_subject(const ReplayReader *reader, ReplayStep *step) {
    StepKey key = step->verb == DO_SPAWN ? STEP_KEY_NAME : STEP_KEY_ENTITY;
    const StepArgument *subject =
        step_get(step, step->verb == DO_REDEAL ? STEP_KEY_CONTAINER : key);
    if (!subject) {
        return;
    }
    const Value *value = subject->value;
    step->name = value->kind == VALUE_STRING ? value->string->text : NULL;
    // No error is due here for a spawn, whose name is already checked, or for "exists": false,
    // which may name an object that the bake stripped.
    if (step->verb == DO_SPAWN || (step->name && !step_flag(step, STEP_KEY_EXISTS, true))) {
        step->entity = step->name ? replay_find_entity(reader, step->name) : NONE;
    } else {
        step->entity = replay_read_entity(reader, value, "entity");
    }
}

static void check_pose(const ReplayStep *step, Diags *diags) {
    static const StepKey conflicts[][2] = {
        {STEP_KEY_ROTATION, STEP_KEY_EULER},  {STEP_KEY_POSITION, STEP_KEY_POSITION_OF},
        {STEP_KEY_POSITION, STEP_KEY_MATRIX}, {STEP_KEY_ROTATION, STEP_KEY_MATRIX},
        {STEP_KEY_EULER, STEP_KEY_MATRIX},    {STEP_KEY_SCALE, STEP_KEY_MATRIX}};
    for (size_t i = 0; i < COUNT_OF(conflicts); i++) {
        const StepArgument *second = step_get(step, conflicts[i][1]);
        if (second && step_get(step, conflicts[i][0])) {
            diag_add(diags, CODE_POSE_CONFLICT, value_key_place(second->value),
                     "\"%s\" and \"%s\" are both given", step_key_names[conflicts[i][0]],
                     step_key_names[conflicts[i][1]])
                ->hint = "keep one of them";
        }
    }
    const StepArgument *scale = step_get(step, STEP_KEY_SCALE);
    if (scale && step->verb != DO_WRITE_MATRIX && step->verb != DO_EXPECT &&
        (scale->vector.x != scale->vector.y || scale->vector.x != scale->vector.z)) {
        diag_add(diags, CODE_BAD_POSE, scale->value->place,
                 "a LocalTransform has one scale for all three axes")
            ->hint = "give one number";
    }
}

static void read_ticks(ReplayStep *step, Diags *diags) {
    const StepArgument *tick = step_get(step, STEP_KEY_TICK);
    const StepArgument *until = step_get(step, STEP_KEY_UNTIL);
    step->tick = tick ? tick->index : 0;
    step->until = until ? until->index : step->tick;
    if (tick && step->tick == 0 && step->verb != DO_EXPECT) {
        diag_add(diags, CODE_OUT_OF_RANGE, tick->value->place, "\"do\" steps start at tick 1")
            ->hint = "tick 0 is the state as loaded";
    }
    const StepArgument *ticks = step_get(step, STEP_KEY_TICKS);
    if (ticks && (ticks->index == 0 || step->tick + ticks->index - 1 > MAX_TICKS)) {
        diag_add(diags, CODE_OUT_OF_RANGE, ticks->value->place,
                 "a move takes at least one tick, and ends by tick %d", MAX_TICKS);
    } else if (ticks) {
        step->until = step->tick + ticks->index - 1;
    }
    if (until && step->until < step->tick) {
        diag_add(diags, CODE_OUT_OF_RANGE, until->value->place, "\"until\" is before \"tick\"");
    }
}

bool replay_read_step(const ReplayReader *reader, const Value *object, ReplayStep *step) {
    Diags *diags = reader->diags;
    size_t faults = diags->list.count;
    StepDraft draft = {.reader = reader, .step = step};
    const Value *action = replay_peek(object, "do");
    const Value *claims = replay_peek(object, "expect");
    uint32_t verb = DO_EXPECT;
    if (!expect_object(object, "a step", diags) ||
        (action && !expect_keyword(action, "do", verb_names, &verb, diags))) {
        return false;
    }
    *step = (ReplayStep){.verb = (StepVerb)verb,
                         .place = object->place,
                         .entity = NONE,
                         .arguments = draft.arguments};
    if (action) {
        read_keys(&draft, object, arena_format(diags->arena, "a \"%s\" step", verb_names[verb]),
                  grammar[verb].needed | KEY(TICK), grammar[verb].optional | ANY_ACTION);
    } else if (claims) {
        read_keys(&draft, object, "an \"expect\" step", KEY(TICK), KEY(UNTIL) | KEY(EXPECT));
        read_keys(&draft, claims, "an expectation", grammar[verb].needed, grammar[verb].optional);
    } else {
        diag_add(diags, CODE_MISSING_KEY, object->place, "a step needs \"do\" or \"expect\"");
    }
    step->arguments = arena_copy(&reader->world->arena, draft.arguments,
                                 step->argument_count * sizeof(StepArgument));
    read_ticks(step, diags);
    read_subject(reader, step);
    check_pose(step, diags);
    return diags->list.count == faults;
}
