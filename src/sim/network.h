// Workers and clients. Each has its own copy of every rider, which changes only when a message
// reaches it. The authority's Hold goes to another worker only as the bytes of a handover.
#ifndef BAKE_SIM_NETWORK_H
#define BAKE_SIM_NETWORK_H

#include "sim/sim.h"

typedef ARRAY(bool) Flags;

// What an authority tells everyone of a rider at the end of a tick.
typedef struct News {
    uint32_t tick;
    uint32_t container, authority;
    uint32_t changes; // how many of the rider's AttachedChanged values have been sent, ever
    bool exists, attached;
    bool jumped, snaps; // it was attached on this tick; with `teleport`
    Rigid jump;         // where it was before that, as seen from where it is
    Affine pose;        // less the origin's shift, which every process makes at once
    Vec3 velocity;
} News;

// One process's knowledge of one rider.
typedef struct Copy {
    bool owns;
    News news; // the latest
    Flags events;
    Rigid offset;       // that it is blending away
    uint32_t blend_end; // the tick on which none is left
} Copy;

// One rider's messages.
typedef struct Channel {
    Copy *copies;  // by process
    Flags changes; // every AttachedChanged value that has been announced
    News next;     // what is known so far of this tick's
    News sent, delivered;
    ARRAY(News) under_way;
    size_t first_under_way;
} Channel;

typedef struct Handover {
    Rider *rider;
    uint32_t from, to;
    size_t start, size; // in Network.bytes
} Handover;

typedef struct Request {
    uint32_t due;
    const Step *step;
} Request;

typedef struct Network {
    Channel *channels; // by rider
    // By process. NONE until it joins.
    uint32_t joined_at[MAX_PROCESSES];
    ARRAY(Handover) handovers;
    Text bytes;
    ARRAY(Request) requests;
    size_t first_request;
} Network;

void network_create(Sim *sim);
// Gives a rider that has come to exist its first authority.
void network_admit(Sim *sim, Rider *rider);
// Fires AttachedChanged on the authority, and sends word of it.
void network_announce(Sim *sim, Rider *rider, bool attached);
// Sends word that an attach has moved it from this world pose.
void network_note_jump(Sim *sim, Rider *rider, Rigid from, bool teleport);
Refusal do_request(Sim *sim, const Step *step);
Refusal do_join(Sim *sim, const Step *step);

// The start of a tick: handovers arrive, then news, then requests.
void network_receive(Sim *sim);
// The end of one: news is sent, and handovers are decided.
void network_send(Sim *sim);

static inline Channel *network_channel(const Sim *sim, const Rider *rider) {
    return &sim->network->channels[rider - sim->riders];
}

// Of any entity.
uint32_t network_authority(const Sim *sim, uint32_t entity);
// Where a process that is not its authority shows a rider.
Affine network_shown(const Sim *sim, const Copy *copy);

#endif
