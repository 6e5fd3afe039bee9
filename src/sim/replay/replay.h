// A replay file, checked and with every name resolved. bake-replay(5) describes it.
#ifndef BAKE_SIM_REPLAY_REPLAY_H
#define BAKE_SIM_REPLAY_REPLAY_H

#include "script/script.h"
#include "sim/world/world.h"
#include "world/edition.h"
#include "json/value.h"

enum { MAX_TICKS = 10000000, MAX_PROCESSES = 64, MAX_LATENCY = 1000 };

// What a step does: the value of its "do" key, or DO_EXPECT if it has none.
typedef enum StepVerb {
    DO_SET,
    DO_MOTION,
    DO_MOVE,
    DO_REPARENT,
    DO_SPAWN,
    DO_DESPAWN,
    DO_ENABLE,
    DO_DISABLE,
    DO_WRITE_MATRIX,
    DO_READ_MATRIX,
    DO_ATTACH,
    DO_DETACH,
    DO_REQUEST_ATTACH,
    DO_REQUEST_DETACH,
    DO_PLACE,
    DO_REDEAL,
    DO_JOIN,
    DO_SAVE,
    DO_RESTORE,
    DO_SHIFT_ORIGIN,
    DO_EXPECT
} StepVerb;

// The choices of a despawn's "cargo" key.
enum { CARGO_SET_DOWN, CARGO_STOW };

// The keys of steps and of expectations.
typedef enum StepKey {
#define STEP_KEY(id, name, form) STEP_KEY_##id,
#include "sim/replay/step_keys.def"
#undef STEP_KEY
    STEP_KEY_COUNT
} StepKey;

// A key's value. Which member holds it depends on the key's form in step_keys.def.
typedef struct StepArgument {
    StepKey key;
    const Value *value; // as written
    union {
        bool flag;
        double number;
        uint32_t index; // an entity, a process, a tick, a Code or a choice; NONE for null
        Vec3 vector;
        Quat rotation;
        const Affine *matrix;
        const Expression *condition;
    };
} StepArgument;

typedef struct ReplayStep {
    StepVerb verb;
    Place place;
    uint32_t index;       // its position in the file
    uint32_t tick, until; // its first and last ticks
    uint32_t entity; // NONE if it names none, or expects that one which is not in the blob does not
                     // exist
    const char *name; // of the entity, as written; or null
    StepArgument *arguments;
    uint32_t argument_count;
} ReplayStep;

typedef struct Replay {
    uint32_t ticks, latency;
    double dt, hysteresis;
    Vec3 gravity;
    // Workers, then the clients that are there from the start, then those that join.
    const char *processes[MAX_PROCESSES + 1];
    bool names_workers; // it has the key "workers"
    uint32_t worker_count;
    uint32_t initial_process_count; // the workers, and the clients that are there from the start
    uint32_t process_count;
    ARRAY(ReplayStep) steps; // by tick, and then in file order
    // With a recording, which may spawn anything, an unknown name is no error. Its key goes in the
    // set `awaited`, and its entity is NONE for now.
    bool awaits_names;
    Map awaited;
    Map steps_by_name; // with a recording: by the key of an entity's name, the Indices of its steps
    Worker worker;     // on which its expressions are evaluated
} Replay;

extern const char *const verb_names[]; // by StepVerb, with null for DO_EXPECT
extern const char *const step_key_names[];

// What runs when there is no replay file.
Replay replay_default(const Edition *edition);
// Reads a replay over the defaults in `replay`, and reserves in the world the entities that it will
// spawn. False after errors, which leave the replay unfit to run.
bool replay_read(Replay *replay, Source *source, SimWorld *world, Scripts *scripts, Worker worker);

// Reads a "dt", which may be absent.
void replay_read_dt(const Value *value, double *dt, Diags *diags);
// Looks up again the entities that a step names, after a recording has spawned one of `awaited`.
void step_find_entities(ReplayStep *step, const SimWorld *world);

// Null if the step does not have the key.
static inline const StepArgument *step_get(const ReplayStep *step, StepKey key) {
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (step->arguments[i].key == key) {
            return &step->arguments[i];
        }
    }
    return NULL;
}

static inline bool step_flag(const ReplayStep *step, StepKey key, bool otherwise) {
    const StepArgument *argument = step_get(step, key);
    return argument ? argument->flag : otherwise;
}

// NONE if the step does not have the key, or its value is null.
static inline uint32_t step_index(const ReplayStep *step, StepKey key) {
    const StepArgument *argument = step_get(step, key);
    return argument ? argument->index : NONE;
}

// `pose`, with whatever position and rotation the step gives.
static inline Rigid step_pose(const ReplayStep *step, Rigid pose) {
    const StepArgument *position = step_get(step, STEP_KEY_POSITION);
    const StepArgument *rotation = step_get(step, STEP_KEY_ROTATION);
    rotation = rotation ? rotation : step_get(step, STEP_KEY_EULER);
    return (Rigid){position ? position->vector : pose.position,
                   rotation ? rotation->rotation : pose.rotation};
}

#endif
