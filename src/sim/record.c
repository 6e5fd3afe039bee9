#include "sim/record.h"

// The host is little-endian, as the blob requires.
static void put(Text *bytes, const void *value, size_t size) {
    text_add(bytes, value, size);
}

void record_take(Unread *bytes, void *value, size_t size) {
    bytes->failed |= (size_t)(bytes->end - bytes->at) < size;
    if (bytes->failed) {
        memset(value, 0, size);
    } else {
        memcpy(value, bytes->at, size);
        bytes->at += size;
    }
}

_Static_assert(sizeof(Rigid) == 7 * sizeof(double) && sizeof(Velocity) == 6 * sizeof(double),
               "these are written as they lie");

void record_put_rigid(Text *bytes, Rigid pose) {
    put(bytes, &pose, sizeof pose);
}

Rigid record_take_rigid(Unread *bytes) {
    Rigid pose;
    record_take(bytes, &pose, sizeof pose);
    return pose;
}

static uint8_t take_byte(Unread *bytes) {
    uint8_t byte = 0;
    record_take(bytes, &byte, 1);
    return byte;
}

static Rider *take_container(const Sim *sim, Unread *bytes) {
    uint32_t entity = 0;
    record_take(bytes, &entity, sizeof entity);
    Rider *rider = entity < sim->stage->count ? sim_rider(sim, entity) : NULL;
    bytes->failed |= entity != NONE && !(rider && rider->zone);
    return rider;
}

void record_put_hold(const Sim *sim, const Hold *hold, Text *bytes) {
    uint32_t places[] = {rider_entity(hold->container), rider_entity(hold->space)};
    uint32_t settling = hold->settled_at > sim->tick ? hold->settled_at - sim->tick : 0;
    text_char(bytes, RECORD_VERSION);
    text_char(bytes, (char)hold->attached);
    if (hold->attached) {
        record_put_rigid(bytes, hold->attachment);
    }
    put(bytes, places, sizeof places);
    text_char(bytes, (char)hold->rests);
    put(bytes, &settling, sizeof settling);
    record_put_rigid(bytes, hold->pose);
    put(bytes, &hold->velocity, sizeof hold->velocity);
}

bool record_take_hold(const Sim *sim, Unread *bytes, Hold *hold) {
    Hold read = {0};
    uint32_t settling = 0;
    bytes->failed |= take_byte(bytes) != RECORD_VERSION;
    read.attached = take_byte(bytes);
    read.attachment = read.attached ? record_take_rigid(bytes) : RIGID_IDENTITY;
    read.container = take_container(sim, bytes);
    read.space = take_container(sim, bytes);
    read.rests = take_byte(bytes);
    record_take(bytes, &settling, sizeof settling);
    read.settled_at = sim->tick + settling;
    read.pose = record_take_rigid(bytes);
    record_take(bytes, &read.velocity, sizeof read.velocity);
    if (bytes->failed || (read.attached && !read.container)) {
        return false;
    }
    *hold = read;
    return true;
}
