// Occupants: the entities that can be in a container, which are those with a FrameAttachment, a
// Rigidbody or a Container of their own.
//
// A space is where bodies are simulated together: the inside of a container of the kind `frame`, or
// the outer space. It is given as that container's Occupant, or as null for the outer space.
#ifndef BAKE_SIM_OCCUPANT_H
#define BAKE_SIM_OCCUPANT_H

#include "sim/replay/replay.h"
#include "world/components.h"

typedef struct Sim Sim;
typedef struct Occupant Occupant;

// The state that only an occupant's authority has. A handover carries it as bytes (state_record.h).
typedef struct OccupantState {
    Occupant *container; // or null
    Occupant *space;     // the frame that it is simulated in, or null for the outer space
    bool attached;       // to `container`
    bool rests_in_frame; // edition 1: it was detached in a frame, with no dynamic body or Motion
    Rigid attached_pose; // relative to `container`
    Rigid pose;          // in `space`
    Velocity velocity;   // in `space`
    uint32_t settled_at; // the tick on which its body's own depenetration cap applies again
} OccupantState;

#define OCCUPANT_STATE_EMPTY \
    ((OccupantState){.attached_pose = RIGID_IDENTITY, .pose = RIGID_IDENTITY})

// The box of an occupant that is itself a container. Its poses are in the world.
typedef struct ContainerBox {
    const Container *component;
    uint32_t worker;   // or NONE, if the container that it is in decides
    Affine now;        // as of the latest containers_measure
    Affine before;     // one tick before `now`
    Affine tick_start; // after the steps of that tick, and before its Motions and bodies
    Affine inverse;    // of `now`. Use only the basis. The origin is NaN if `now` has no inverse.
    double volume;
    uint32_t tree; // for container_index.c
    // The space and the worker of its contents. They hold while `resolved_at` is
    // Sim.nesting_revision.
    Occupant *inner_space;
    uint32_t owner;
    uint64_t resolved_at;
} ContainerBox;

// What an entity is attached to, and where.
typedef struct Attachment {
    uint32_t container; // an entity, or NONE if it is loose
    Rigid pose;         // relative to the container
} Attachment;

#define ATTACHMENT_NONE ((Attachment){NONE, RIGID_IDENTITY})

struct Occupant {
    uint32_t entity;
    uint32_t authority;                      // a worker
    const Rigidbody *body;                   // or null
    const FrameAttachment *frame_attachment; // or null
    ContainerBox *as_container;              // null unless it has a Container
    bool is_held; // its body is dynamic, but cannot be simulated, so it is taken as kinematic
    OccupantState state;
    // What the last attach or detach asked for. The invariants check `state` against it, since no
    // handover has carried it.
    Attachment expected_attachment;
    uint32_t first_container; // the entity that it was in when it was loaded or spawned, or NONE
    uint64_t walk_mark;       // equals Sim.walk_mark once the current walk has reached it
    bool is_following;        // the walk is at an occupant that its pose depends on
};

// NONE for null.
static inline uint32_t occupant_entity(const Occupant *occupant) {
    return occupant ? occupant->entity : NONE;
}

static inline bool occupant_is_frame(const Occupant *occupant) {
    return occupant->as_container && occupant->as_container->component->kind == CONTAINER_FRAME;
}

// ---- occupants.c

// The nearest occupant at or above an entity in the hierarchy. Null if there is none, or if
// `entity` is NONE.
Occupant *occupant_above(const Sim *sim, uint32_t entity);
// Fills Sim.occupants from the world, and resets those that exist.
void occupants_load(Sim *sim);
// Gives an occupant that has just been loaded or spawned its baked state. occupants_enter_world
// must follow.
void occupant_reset(Sim *sim, Occupant *occupant);
// Replaces the whole of `state`, with no event.
void occupant_set_state(Sim *sim, Occupant *occupant, const OccupantState *state);
// Gives newly reset occupants their baked attachment, their container and their authority.
void occupants_enter_world(Sim *sim, const uint32_t *entities, size_t count);
// Whether the physics solver moves it.
bool occupant_is_dynamic(const Sim *sim, const Occupant *occupant);
// Whether it keeps `state.pose` in its frame, though it is neither attached nor dynamic.
bool occupant_is_carried(const Sim *sim, const Occupant *occupant);
// The highest speed at which an overlap may push it out on this tick.
double occupant_depenetration_cap(const Sim *sim, const Occupant *occupant);
// Writes the LocalTransform of every occupant that is attached, carried or dynamic, from where its
// container or its space now is.
void occupants_follow(Sim *sim);
// Like occupants_follow, but only for the occupants that the pose of `entity` depends on.
void occupants_follow_above(Sim *sim, uint32_t entity);
// The same for the occupants with these indices, and for those that their poses depend on.
void occupants_follow_listed(Sim *sim, const Indices *occupants);
// Sets `state.pose` from where the entity now is. Accepts null.
void occupant_capture_pose(Sim *sim, Occupant *occupant);
// Where a space is in the world.
Rigid space_pose(const Sim *sim, const Occupant *space);
// Moves an occupant to its container's space, keeping its world pose and world velocity.
void occupant_update_space(Sim *sim, Occupant *occupant);
// Whether the pose of `carried` depends on that of `entity`, through Parents and attachments. With
// `even_loose`, lying loose in a container also counts as depending on it.
bool occupant_carries(Sim *sim, uint32_t entity, uint32_t carried, bool even_loose);
// Removes from a list of occupant indices those that `entity` carries, even loose.
void occupants_drop_carried(Sim *sim, uint32_t entity, Indices *occupants);

// ---- containers.c

// Forgets the past poses of a container that has just appeared or been placed, so that it has no
// velocity. Does nothing for null, or for an occupant that is not a container.
void container_reset(Sim *sim, Occupant *occupant);
// Sets each movable container's `tick_start` pose. Call it once the tick's steps have run.
void containers_capture_start(Sim *sim);
// Advances each movable container's `before` and `now` poses. Call it once everything has moved.
void containers_measure(Sim *sim);
// The distance in metres from a container's box to a point, which is in the container's space.
double container_distance(const ContainerBox *box, Vec3 point);
// Sets an occupant's container, which may be null, and adds an event if that is a change.
void container_enter(Sim *sim, Occupant *occupant, Occupant *container);
// Call this when an occupant's container or worker has changed, or whether it is active. Does
// nothing for null, or for an occupant that is not a container.
void container_note_nesting(Sim *sim, const Occupant *occupant);
// The space in which a container's contents are simulated. `container` may be null.
Occupant *space_of_contents(Sim *sim, Occupant *container);
// The worker that should be an occupant's authority, given the container that it is in.
uint32_t container_authority(Sim *sim, const Occupant *occupant);
// Applies a shiftOrigin to the world poses that containers and occupants keep.
void containers_shift(Sim *sim, Vec3 delta);

// ---- container_choice.c

// Puts every loose occupant in the container that it now lies in, and in that container's space.
void containers_assign(Sim *sim);
// Puts one occupant, if it is loose, in the container that it now lies in. Its space does not
// change.
void container_assign(Sim *sim, Occupant *occupant);
// Why `occupant` may not be in `container`, or null if it may.
const char *container_refusal(Sim *sim, const Occupant *occupant, const Occupant *container);

// ---- attachments.c

// Attaches an occupant at a pose relative to the container. It does not fire AttachedChanged.
void attachment_set(Sim *sim, Occupant *occupant, Occupant *container, Rigid pose);
// Raises attached-outside if the occupant's attached pose is outside its container's box. `step`
// may be null.
void attachment_check_inside(Sim *sim, const Occupant *occupant, const ReplayStep *step);
// Detaches an occupant and fires AttachedChanged. Does nothing if it is not attached.
void attachment_release(Sim *sim, Occupant *occupant);

#endif
