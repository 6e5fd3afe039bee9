// A replay file, checked and with every name resolved. bake-replay(5) describes it.
#ifndef BAKE_SIM_REPLAY_REPLAY_H
#define BAKE_SIM_REPLAY_REPLAY_H

#include "diag/diag.h"
#include "sim/stage/stage.h"
#include "json/value.h"

enum { MAX_TICKS = 10000000, MAX_PROCESSES = 64, MAX_LATENCY = 1000 };

typedef enum Verb {
    DO_SET,
    DO_MOTION,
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
} Verb;

// The keys of steps and of expectations.
typedef enum Word {
#define WORD(id, name, form) WORD_##id,
#include "sim/replay/words.def"
#undef WORD
    WORD_COUNT
} Word;

// A key's value. Which member holds it depends on the key's form in words.def.
typedef struct Argument {
    Word word;
    const Value *value; // as written
    union {
        bool flag;
        double number;
        uint32_t index; // an entity, a process, a tick, a Code or a choice; NONE for null
        Vec3 vector;
        Quat rotation;
        const Affine *matrix;
    };
} Argument;

typedef struct Step {
    Verb verb;
    Place place;
    uint32_t index; // in the file
    uint32_t tick, until;
    uint32_t entity;  // NONE if it names none, or rightly names one that is not in the blob
    const char *name; // of the entity, as written; or null
    const Argument *arguments;
    uint32_t argument_count;
} Step;

typedef struct Replay {
    uint32_t ticks, latency;
    double dt;
    Vec3 gravity;
    // Workers, then the clients that are there from the start, then those that join.
    const char *processes[MAX_PROCESSES + 1];
    uint32_t worker_count, founder_count, process_count;
    ARRAY(Step) steps; // by tick, and then in file order
} Replay;

extern const char *const verb_names[]; // ends in null
extern const char *const word_names[];

// What runs when there is no replay file.
Replay replay_default(void);
// Reserves on the stage what it will spawn. False after errors, which leave it unfit to run.
bool replay_read(Replay *replay, Source *source, Stage *stage, Diags *diags);

// Null if it is not given.
static inline const Argument *step_get(const Step *step, Word word) {
    for (uint32_t i = 0; i < step->argument_count; i++) {
        if (step->arguments[i].word == word) {
            return &step->arguments[i];
        }
    }
    return NULL;
}

static inline bool step_flag(const Step *step, Word word, bool otherwise) {
    const Argument *argument = step_get(step, word);
    return argument ? argument->flag : otherwise;
}

// NONE if it is not given, or null.
static inline uint32_t step_index(const Step *step, Word word) {
    const Argument *argument = step_get(step, word);
    return argument ? argument->index : NONE;
}

// `pose`, with whatever position and rotation the step gives.
static inline Rigid step_pose(const Step *step, Rigid pose) {
    const Argument *position = step_get(step, WORD_POSITION);
    const Argument *rotation = step_get(step, WORD_ROTATION);
    rotation = rotation ? rotation : step_get(step, WORD_EULER);
    return (Rigid){position ? position->vector : pose.position,
                   rotation ? rotation->rotation : pose.rotation};
}

#endif
