// A simulation: a stage, the replay that drives it, and what has come of that so far. It all
// belongs to the stage's heap. sim.c has the order of a tick, and is the place to start reading.
#ifndef BAKE_SIM_SIM_H
#define BAKE_SIM_SIM_H

#include "sim/replay/replay.h"
#include "sim/rider.h"

typedef enum EventKind {
    EVENT_ATTACHED_CHANGED, // `value` is a bool
    EVENT_HANDOVER,         // `value` is the worker that had it
    EVENT_CONTAINER         // `value` is its new container, or NONE
} EventKind;

typedef struct Event {
    EventKind kind;
    uint32_t entity, process, value;
} Event;

// A diagnostic that the run raised.
typedef struct SimFinding {
    uint32_t tick;
    const Step *step; // or null
    size_t diag;      // in Sim.diags
} SimFinding;

// How a step has gone.
typedef struct SimVerdict {
    bool ran, failed;
    bool refused;
    bool raised;  // the code in its "error"
    bool pending; // a request that is still on its way
} SimVerdict;

// A readLocalToWorld, to be judged once the transform system has run.
typedef struct Read {
    const Step *step;
    bake_matrix seen;
} Read;

typedef enum Phase { PHASE_MESSAGES, PHASE_STEPS, PHASE_BODIES, PHASE_TRANSFORMS } Phase;

typedef struct SimOptions {
    Pool *pool;  // may be null
    bool strict; // warnings are errors
    Place scene; // for a finding that no step is to blame for
    // Called after each phase of a tick. Tests break the runtime from here.
    void (*after_phase)(Sim *sim, Phase phase, void *context);
    void *context;
} SimOptions;

struct Sim {
    Heap *heap;
    Stage *stage;
    const Replay *replay;
    Diags *diags;
    SimOptions options;

    uint32_t tick;
    size_t first_step, end_step; // those that start on this tick
    Indices standing;            // expectations that are in force
    SimVerdict *verdicts;        // in the order of the replay's steps
    ARRAY(SimFinding) findings;
    ARRAY(Event) events; // of this tick
    ARRAY(Read) reads;
    Map reparented; // on this tick
    Vec3 shift;     // the sum of every shiftOrigin

    Rider *riders;
    uint32_t rider_count;
    uint64_t visit; // a fresh value marks the riders that one walk has reached
    struct Containers *containers;
    struct Bodies *bodies;
    struct Network *network;
    struct Store *store;
    struct Ledger *ledger;
};

// Loads tick 0 and checks it. The stage and the replay must outlast it.
Sim *sim_start(Stage *stage, const Replay *replay, Diags *diags, SimOptions options);
// Runs the next tick and checks it.
void sim_tick(Sim *sim);
// Judges what is still open after the last tick.
void sim_finish(Sim *sim);

// Null if it cannot be in a container.
static inline Rider *sim_rider(const Sim *sim, uint32_t entity) {
    uint32_t index = entity == NONE ? NONE : sim->stage->entities[entity].rider;
    return index == NONE ? NULL : &sim->riders[index];
}

static inline SimVerdict *sim_verdict(const Sim *sim, const Step *step) {
    return &sim->verdicts[step - sim->replay->steps.items];
}

static inline void sim_event(Sim *sim, Event event) {
    array_push(sim->heap, &sim->events, event);
}

// ---- findings.c

typedef struct Fault {
    Code code;
    const Step *step; // or null
    uint32_t entity;  // or NONE
    const char *hint; // or null
} Fault;

// Reports it with the tick, unless a step said that it would be raised.
PRINTF_LIKE(3) void sim_raise(Sim *sim, Fault fault, const char *format, ...);
// Holds a finished step to its "result" and its "error".
void sim_judge(Sim *sim, const Step *step);
// For messages: `[1, 2.5, 3]`. It lasts as long as the stage.
const char *sim_numbers(Sim *sim, const double *numbers, size_t count);
const char *sim_vector(Sim *sim, Vec3 vector);

// ---- actions.c

// Why an action could not be done, or null if it was.
typedef const char *Refusal;

void action_run(Sim *sim, const Step *step);
// A request has reached the entity's authority.
void action_answer(Sim *sim, const Step *step);

// ---- contract.c: the actions on transforms

// False after raising not-movable.
bool contract_allows_moving(Sim *sim, const Step *step);
void contract_set_scale(Sim *sim, const Step *step);
Refusal do_set(Sim *sim, const Step *step);
Refusal do_motion(Sim *sim, const Step *step);
Refusal do_reparent(Sim *sim, const Step *step);
Refusal do_write_matrix(Sim *sim, const Step *step);
Refusal do_read_matrix(Sim *sim, const Step *step);
Refusal do_shift_origin(Sim *sim, const Step *step);
void contract_check_reads(Sim *sim);

// ---- lifecycle.c

Refusal do_spawn(Sim *sim, const Step *step);
Refusal do_despawn(Sim *sim, const Step *step);
Refusal do_enable_or_disable(Sim *sim, const Step *step);
// Brings back what a despawn of this entity removed.
void lifecycle_revive(Sim *sim, uint32_t entity);

// ---- store.c

Refusal do_save(Sim *sim, const Step *step);
Refusal do_restore(Sim *sim, const Step *step);
bool store_takes(const Sim *sim, uint32_t entity);
// `with` is the entity whose restoring brings this one back too, or NONE.
void store_save(Sim *sim, uint32_t entity, uint32_t with);

// ---- expectations.c and verify.c

void expectations_check(Sim *sim);
void verify_tick(Sim *sim);

#endif
