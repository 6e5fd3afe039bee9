// The model of workers and clients, together called processes. Each process has its own copy of
// every occupant, which changes only when a message reaches it. The authority's OccupantState goes
// to another worker only as the bytes of a handover.
#ifndef BAKE_SIM_NETWORK_H
#define BAKE_SIM_NETWORK_H

#include "sim/sim.h"

enum { BLEND_TICKS = 3 };
// More than FLAPPING_HANDOVERS handovers of one occupant in FLAPPING_TICKS ticks are a finding.
enum { FLAPPING_HANDOVERS = 4, FLAPPING_TICKS = 60 };

// The values of a series of AttachedChanged events, oldest first.
typedef ARRAY(bool) AttachedValues;

// What an occupant's authority sends to every other process at the end of a tick.
typedef struct OccupantUpdate {
    uint32_t tick;      // when it was sent
    uint32_t container; // an entity, or NONE
    uint32_t authority;
    uint32_t changes; // how many of UpdateChannel.changes had happened by then
    bool exists, attached;
    bool jumped; // an attach step moved the occupant on this tick
    bool snaps;  // that step had `teleport`
    Rigid jump;  // the pose before the attach, relative to the pose after it
    // `pose` is in the container's space. `world_pose` is for a process that lacks the container,
    // and is less Sim.shift, which every process applies at once.
    bool has_pose;
    Affine pose, world_pose;
    Attachment expected_attachment; // for the invariants alone
    Vec3 velocity;
} OccupantUpdate;

// What one process knows of one occupant.
typedef struct OccupantCopy {
    bool owns;             // this process is the authority
    OccupantUpdate update; // the latest that it has received or, as the authority, sent
    AttachedValues events; // every AttachedChanged that has fired on this process
    Rigid offset;          // from the received pose to the shown one, when a blend starts
    uint32_t blend_end;    // the first tick on which none of the offset is left
} OccupantCopy;

// The updates of one occupant, and every process's copy of it.
typedef struct UpdateChannel {
    OccupantCopy *copies;            // by process
    AttachedValues changes;          // every AttachedChanged that an authority has fired
    OccupantUpdate next;             // collects this tick's jump until the update is sent
    OccupantUpdate sent, delivered;  // the latest of each
    ARRAY(OccupantUpdate) in_flight; // by tick
    size_t first_in_flight;          // the updates before this index have been delivered
    uint32_t handover_ticks[FLAPPING_HANDOVERS]; // the latest, by `handover_count` modulo its size
    uint32_t handover_count;
    bool is_flapping; // that has been reported
} UpdateChannel;

// An occupant's state on its way from one worker to another. It arrives on the next tick.
typedef struct Handover {
    Occupant *occupant;
    uint32_t from, to;
    size_t start, size; // of its record (state_record.h) in Network.bytes
} Handover;

// A requestAttach or requestDetach step on its way to the entity's authority.
typedef struct PendingRequest {
    uint32_t due; // the tick on which it arrives
    const ReplayStep *step;
} PendingRequest;

typedef struct Network {
    UpdateChannel *channels;           // by occupant
    uint32_t joined_at[MAX_PROCESSES]; // by process: a tick, or NONE until it joins
    // The occupants whose channels a tick looks at. One that is gone is dropped once every process
    // has heard so.
    IndexSet open_channels;
    ARRAY(Handover) handovers;
    Text bytes;                     // the records of the handovers
    ARRAY(PendingRequest) requests; // by due tick
    size_t first_request;           // the requests before this index have arrived
} Network;

void network_create(Sim *sim);
// Call these when an occupant has come back, and when all that are gone may have news.
void network_open_channel(Sim *sim, const Occupant *occupant);
void network_open_all_channels(Sim *sim);
// Chooses the authority of an occupant that has just been loaded, spawned or restored.
void network_add_occupant(Sim *sim, Occupant *occupant);
// Fires AttachedChanged on the authority now, and on each other process when the update arrives.
void network_attached_changed(Sim *sim, Occupant *occupant, bool attached);
// Records that an attach has moved the occupant from the world pose `from`, so that copies can
// blend from there. With `teleport` they snap instead.
void network_note_jump(Sim *sim, Occupant *occupant, Rigid from, bool teleport);
Refusal do_request(Sim *sim, const ReplayStep *step);
Refusal do_join(Sim *sim, const ReplayStep *step);

// Runs at the start of a tick: delivers the handovers, then the updates, then the requests that are
// due.
void network_receive(Sim *sim);
// Runs after the last tick: delivers the requests that are still on their way, each on the tick
// that it was due, though nothing else moves on.
void network_drain_requests(Sim *sim);
// Runs at the end of a tick: sends the updates, and starts a handover of each occupant whose
// container belongs to another worker.
void network_send(Sim *sim);

static inline UpdateChannel *network_channel(const Sim *sim, const Occupant *occupant) {
    return &sim->network->channels[occupant_index(sim, occupant)];
}

// The worker that may change an entity. For one that is not an occupant, that is the first worker.
uint32_t network_authority(const Sim *sim, uint32_t entity);

// ---- process_view.c

// What is left of a copy's blend offset on a tick.
Rigid copy_blend_offset(const OccupantCopy *copy, uint32_t tick);
// Whether the entity exists as far as the process knows.
bool process_has(const Sim *sim, uint32_t process, uint32_t entity);
// The entity's LocalToWorld as the process shows it, once the tick's updates have been sent.
Affine process_matrix(const Sim *sim, uint32_t process, uint32_t entity);

#endif
