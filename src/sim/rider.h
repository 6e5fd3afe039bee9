// Riders: the entities that can be in a container. That is any with a FrameAttachment, a Rigidbody
// or a Container of its own.
#ifndef BAKE_SIM_RIDER_H
#define BAKE_SIM_RIDER_H

#include "bakers/components.h"
#include "sim/replay/replay.h"

typedef struct Sim Sim;
typedef struct Rider Rider;

// What only its authority knows. A handover carries it as bytes.
typedef struct Hold {
    Rider *container; // or null
    Rider *space;     // the frame that it is simulated in, or null for the outer space
    bool attached;
    bool rests;          // let go in a frame with no dynamic body, so it stays where it is there
    Rigid attachment;    // in the container's space
    Rigid pose;          // in `space`
    Velocity velocity;   // in `space`
    uint32_t settled_at; // the first tick on which its own depenetration cap is back
} Hold;

#define HOLD_EMPTY ((Hold){.attachment = RIGID_IDENTITY, .pose = RIGID_IDENTITY})

// A rider's own Container.
typedef struct Zone {
    const Container *shape;
    uint32_t worker; // NONE: that of its own container
    // Its pose as of the last tick's end, the end of the tick before, and the last tick's steps.
    Affine now, before, after_steps;
    Affine inverse; // of `now`: only its basis is kept up, and its origin is NaN if there is none
    double volume;
} Zone;

// What its last attach or detach asked for. Only the verifier reads it.
typedef struct Promise {
    uint32_t container; // NONE if it should be loose
    Rigid pose;
} Promise;

struct Rider {
    uint32_t entity;
    uint32_t authority;
    const Rigidbody *body;           // or null
    const FrameAttachment *fastener; // or null
    Zone *zone;                      // or null
    Hold hold;
    Promise promise;
    uint64_t visit;
};

static inline uint32_t rider_entity(const Rider *rider) {
    return rider ? rider->entity : NONE;
}

// ---- riders.c

// The nearest rider at or above an entity, which may be NONE.
Rider *rider_above(const Sim *sim, uint32_t entity);
// Finds the stage's riders, and resets those that exist.
void riders_load(Sim *sim);
// As it was baked, for one that has just come to exist. riders_arrive must follow.
void rider_reset(Sim *sim, Rider *rider);
// Puts riders that have just come to exist in their containers, and tells the processes.
void riders_arrive(Sim *sim, const uint32_t *entities, size_t count);
bool rider_is_dynamic(const Sim *sim, const Rider *rider);
double rider_depenetration_cap(const Sim *sim, const Rider *rider);
// Moves every rider that is attached, or in a frame's space, to where that now puts it.
void riders_follow(Sim *sim);
// The same, for just those that one entity's pose depends on.
void riders_catch_up(Sim *sim, uint32_t entity);
// Takes `hold.pose` from where the entity now is. Accepts null.
void rider_note_pose(Sim *sim, Rider *rider);
// Where a space is in the world. Null is the outer one.
Rigid space_pose(const Sim *sim, const Rider *space);
// The space of what is in this container, which may be null.
Rider *space_inside(const Sim *sim, Rider *container);
// Moves it to its container's space, keeping its world pose and world velocity.
void rider_update_space(Sim *sim, Rider *rider);
// Whether `load`'s pose depends on `entity`'s, through Parents and attachments and, if
// `even_loose`, by being inside it.
bool rider_carries(Sim *sim, uint32_t entity, uint32_t load, bool even_loose);

// ---- containers.c

// For a container that has come to exist or been put somewhere: it starts from rest.
void zone_reset(Sim *sim, Rider *rider);
// Notes where each container is once the steps have run, and again once everything has moved.
void containers_begin(Sim *sim);
void containers_measure(Sim *sim);
// Finds the container of each loose rider, or of one.
void containers_assign(Sim *sim);
void container_assign(Sim *sim, Rider *rider);
// For a container that has come, gone or been moved since containers_measure.
void containers_invalidate(Sim *sim);
// Why `rider` may not be in `container`, or null if it may.
const char *container_objection(Sim *sim, const Rider *rider, const Rider *container);
void container_enter(Sim *sim, Rider *rider, Rider *container);
// The worker that should be its authority.
uint32_t container_authority(const Rider *rider);
void containers_shift(Sim *sim, Vec3 delta);

// ---- attachments.c

const char *do_attach(Sim *sim, const Step *step);
const char *do_detach(Sim *sim, const Step *step);
const char *do_place(Sim *sim, const Step *step);
const char *do_redeal(Sim *sim, const Step *step);
// Fixes it at a pose in the container's space. Tells nobody.
void attachment_fix(Sim *sim, Rider *rider, Rider *container, Rigid pose);
// Lets go, if it is attached.
void attachment_release(Sim *sim, Rider *rider);

#endif
