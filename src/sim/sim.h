// A simulation: a world of entities, the replay that drives it, and the results so far. All its
// memory belongs to the world's heap. sim.c has the order of a tick, and is the place to start
// reading.
#ifndef BAKE_SIM_SIM_H
#define BAKE_SIM_SIM_H

#include "pipeline/job.h"
#include "sim/groups.h"
#include "sim/occupant.h"
#include "sim/replay/replay.h"

typedef enum SimEventKind {
    EVENT_ATTACHED_CHANGED, // fired on `process`; `value` is whether the entity is attached
    EVENT_HANDOVER,         // from the worker `value` to the worker `process`
    EVENT_CONTAINER         // `value` is the entity's new container, or NONE
} SimEventKind;

// Something that happened to an entity, for the trace and the page's timeline.
typedef struct SimEvent {
    SimEventKind kind;
    uint32_t entity, process, value;
} SimEvent;

// A diagnostic that the run raised.
typedef struct SimFinding {
    uint32_t tick;
    uint32_t entity;        // or NONE
    const ReplayStep *step; // or null
    size_t diag;            // an index in Sim.diags
} SimFinding;

// What has become of one step of the replay.
typedef struct StepStatus {
    bool ran;     // the run has reached its tick
    bool skipped; // it was not run or judged, since a recording holds nothing that it asks for
    bool failed;  // an error was reported against it
    bool refused; // it was refused or raised an error, whether or not the replay expected that
    bool raised;  // it raised the code that its "error" key names
    bool pending; // it is a request that has not arrived yet
} StepStatus;

// What a readLocalToWorld step saw. It is checked once the transform system has run.
typedef struct MatrixRead {
    const ReplayStep *step;
    bake_matrix seen;
} MatrixRead;

// The entities that steps have changed since some point of a tick.
typedef struct ChangedEntities {
    bool is_listed; // if not, any may have changed
    Indices entities;
} ChangedEntities;

typedef enum TickPhase { PHASE_MESSAGES, PHASE_STEPS, PHASE_BODIES, PHASE_TRANSFORMS } TickPhase;

typedef struct SimOptions {
    Place scene;                 // the place of a finding that is about no step and no object
    bool full_severities;        // the edition lowers no finding
    bool until_rest;             // after the replay's last tick, go on until every body is at rest
    struct Recording *recording; // to verify in place of simulating; or null
    // If set, it is called after each phase of a tick. Tests inject faults through it.
    void (*after_phase)(Sim *sim, TickPhase phase, void *context);
    void *context;
} SimOptions;

struct Sim {
    Heap *heap;
    SimWorld *world;
    const Replay *replay;
    Job *job; // that baked the scene or opened the blob. It gets the diagnostics.
    Diags *diags;
    SimOptions options;
    struct Recording *recording; // that of the options

    uint32_t tick;
    size_t first_step, end_step; // the range of steps that start on this tick
    Map expecting_steps;         // by Code: the first of those whose "error" names it
    Indices active_expectations; // indices of the expect steps that are in force
    StepStatus *step_statuses;   // in the order of the replay's steps
    ARRAY(SimFinding) findings;
    ARRAY(SimEvent) events;   // of this tick
    ARRAY(MatrixRead) reads;  // of this tick
    Map reparented;           // the set of entities whose Parent changed on this tick
    Vec3 shift;               // the sum of every shiftOrigin
    uint32_t *baked_entities; // those of the job's result, by number in the blob; made when needed
    Map unknown_workers;      // the set of names that unknown-worker has been raised for
    uint32_t despawn_count;
    Map removed_by; // by entity: which despawn, counting from 1, last removed it

    Occupant *occupants;
    uint32_t occupant_count;
    EntityList occupant_list; // the entity of each
    uint64_t walk_mark;       // incremented to start a walk over the occupants
    // By occupant index: those in each container, and those whose pose was last taken from it.
    Groups contents, followers;
    ChangedEntities changed_since_follow, changed_since_spaces;
    uint64_t nesting_revision; // see container_note_nesting
    Indices nesting_path;      // scratch space for containers.c
    IndexSet stowed_cargo;     // scratch space for a despawn

    // Each of these is the state of one file.
    struct Moves *moves;
    struct ContainerIndex *container_index;
    struct SimColliders *colliders;
    struct Bodies *bodies;
    struct Level *level;
    struct Network *network;
    struct Store *store;
    struct InvariantChecker *checker;
    struct SimScope *scope;
};

// Sets up tick 0 and checks it. The world and the replay must outlast the result, and the job must
// have its edition.
Sim *sim_start(Job *job, SimWorld *world, const Replay *replay, SimOptions options);
// Whether the run has had its last tick.
bool sim_is_over(const Sim *sim);
// Runs the next tick and checks it.
void sim_tick(Sim *sim);
// Judges the requests that are still on their way, and reports what was left unchecked. Those
// requests may change the world, so read the last tick's state first.
void sim_finish(Sim *sim);

// Null if the entity is NONE, or cannot be in a container.
static inline Occupant *sim_occupant(const Sim *sim, uint32_t entity) {
    assert(entity == NONE || entity < sim->world->count);
    uint32_t index = entity == NONE ? NONE : sim->world->entities[entity].occupant;
    return index == NONE ? NULL : &sim->occupants[index];
}

// NONE for null.
static inline uint32_t occupant_index(const Sim *sim, const Occupant *occupant) {
    assert(!occupant ||
           (occupant >= sim->occupants && occupant < sim->occupants + sim->occupant_count));
    return occupant ? (uint32_t)(occupant - sim->occupants) : NONE;
}

// The first occupant that is present, from this index on. Null if there is none.
static inline Occupant *occupant_present_from(const Sim *sim, uint32_t index) {
    index = index_set_next(&sim->occupant_list.present, index);
    return index == NONE ? NULL : &sim->occupants[index];
}

// For the head of a `for` loop, in which `occupant` is each one that is present.
// NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot go in parentheses
#define EACH_OCCUPANT(occupant, sim)                    \
    Occupant *occupant = occupant_present_from(sim, 0); \
    occupant;                                           \
    occupant = occupant_present_from(sim, occupant_index(sim, occupant) + 1)
// NOLINTEND(bugprone-macro-parentheses)

// What the entity is now attached to, if anything, and where.
Attachment entity_attachment(const Sim *sim, uint32_t entity);
// The same, as its FrameAttachment was baked.
Attachment entity_baked_attachment(const SimWorld *world, uint32_t entity);

static inline StepStatus *step_status(const Sim *sim, const ReplayStep *step) {
    size_t index = (size_t)(step - sim->replay->steps.items);
    assert(index < sim->replay->steps.count);
    return &sim->step_statuses[index];
}

static inline void sim_event(Sim *sim, SimEvent event) {
    array_push(sim->heap, &sim->events, event);
}

// ---- findings.c

// What a diagnostic is, and what it is about.
typedef struct SimFault {
    Code code;
    const ReplayStep *step; // or null
    uint32_t entity;        // or NONE
    const char *hint;       // or null
    bool is_only_note;      // whatever its code's severity
} SimFault;

// Reports a fault with the current tick, unless a step's "error" or "result" key expects it.
PRINTF_LIKE(3) void sim_raise(Sim *sim, SimFault fault, const char *format, ...);
// Fails a finished step that did not do what its "result" and "error" keys say.
void step_check_result(Sim *sim, const ReplayStep *step);
// The entity of the job's BakeResult that an entity is, or was spawned from. NONE if the job has
// baked nothing.
uint32_t sim_baked_entity(Sim *sim, uint32_t entity);
// These format numbers for a message, as `[1, 2.5, 3]`. The text lasts as long as the world.
const char *sim_numbers(Sim *sim, const double *numbers, size_t count);
const char *sim_vector(Sim *sim, Vec3 vector);

// ---- unchecked.c

// Reports the expectations that could not have failed, and whatever comes after the last tick.
void unchecked_report(Sim *sim);

// ---- actions.c

// Why an action could not be done. Null if it was done, or if it has raised an error of its own.
typedef const char *Refusal;

// Runs a "do" step, by calling its do_* function, and reports a refusal.
void action_run(Sim *sim, const ReplayStep *step);
// Runs a requestAttach or requestDetach step that has reached the entity's authority.
void action_run_request(Sim *sim, const ReplayStep *step);

// ---- transform_actions.c

// Marks the step's entity as having cause to move, and ends any move of it. If it has no
// LocalTransform, this raises not-movable instead and returns false.
bool step_require_movable(Sim *sim, const ReplayStep *step);
// Writes the step's "scale", if it has one, to its entity's LocalTransform.
void step_apply_scale(Sim *sim, const ReplayStep *step);
Refusal do_set(Sim *sim, const ReplayStep *step);
Refusal do_motion(Sim *sim, const ReplayStep *step);
Refusal do_reparent(Sim *sim, const ReplayStep *step);
Refusal do_write_matrix(Sim *sim, const ReplayStep *step);
Refusal do_read_matrix(Sim *sim, const ReplayStep *step);
Refusal do_shift_origin(Sim *sim, const ReplayStep *step);
// Raises stale-local-to-world for each of this tick's reads whose matrix has since changed.
void check_matrix_reads(Sim *sim);

// ---- motions.c

Refusal do_move(Sim *sim, const ReplayStep *step);
// Ends the entity's move step, if one is under way, and leaves the entity at rest.
void move_end(Sim *sim, uint32_t entity);
// Ends the moves that have had their last tick.
void moves_end_finished(Sim *sim);
// The frame in which a move step is taking the entity, and its pose there. Null if there is none.
Occupant *move_frame(const Sim *sim, uint32_t entity, Rigid *pose);
// Advances every Motion and every move step by a tick.
void motions_run(Sim *sim);
// Gives each container the pose that the Motions imply for the tick before the first, so that a
// detach on the first tick has a velocity to take.
void motions_seed_containers(Sim *sim);

// ---- attachments.c

Refusal do_attach(Sim *sim, const ReplayStep *step);
Refusal do_detach(Sim *sim, const ReplayStep *step);
Refusal do_place(Sim *sim, const ReplayStep *step);
Refusal do_redeal(Sim *sim, const ReplayStep *step);

// ---- lifecycle.c

Refusal do_spawn(Sim *sim, const ReplayStep *step);
Refusal do_despawn(Sim *sim, const ReplayStep *step);
Refusal do_enable_or_disable(Sim *sim, const ReplayStep *step);
// Makes a despawned entity exist again, along with those of its LinkedEntityGroup and its children
// that the same despawn removed.
void revive_entity(Sim *sim, uint32_t entity);

// ---- step_changes.c

// A step that changes an entity's pose, flags, Parent or OccupantState must call one of these.
void changes_note(Sim *sim, uint32_t entity);
void changes_note_all(Sim *sim);
// Has the effect of occupants_follow.
void changes_follow(Sim *sim);
// Has the effect of occupant_update_space on each occupant that exists, and whose entity is not in
// the set `leaving`.
void changes_update_spaces(Sim *sim, const Map *leaving);

// ---- store.c

Refusal do_save(Sim *sim, const ReplayStep *step);
Refusal do_restore(Sim *sim, const ReplayStep *step);
// Whether the entity can be saved: it exists, is Persistent, and is not a prefab.
bool store_accepts(const Sim *sim, uint32_t entity);
// Restoring the entity `stowed_with`, unless that is NONE, will restore this one too. That entity
// must have been saved. One that is stowed need not be Persistent.
void store_save(Sim *sim, uint32_t entity, uint32_t stowed_with);

// ---- expectations.c

// Counts the step as unjudged, if it asks for anything that a recording does not hold, and marks it
// as skipped if that is all that it asks for.
void step_note_unrecorded(Sim *sim, const ReplayStep *step);
// Checks the expect steps that are in force on this tick.
void expectations_check(Sim *sim);

// ---- entity_scope.c

typedef struct SimScope SimScope;

// A scope in which the entity is `self`, for this tick.
ScriptScope sim_script_scope(Sim *sim, uint32_t entity, Worker *worker);

// ---- invariants/

// Checks the invariants that bake-replay(5) lists.
void verify_tick(Sim *sim);
// Checks an entity from now on as if it were new. A recording has spawned it, or has added or
// removed its LocalTransform or LocalToWorld.
void verify_restart_entity(Sim *sim, uint32_t entity);

#endif
