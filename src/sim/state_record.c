#include "sim/state_record.h"

// The host is little-endian, as the blob requires.
static void put(Text *bytes, const void *value, size_t size) {
    text_add(bytes, value, size);
}

void record_take(RecordReader *bytes, void *value, size_t size) {
    bytes->failed |= (size_t)(bytes->end - bytes->at) < size;
    if (bytes->failed) {
        memset(value, 0, size);
    } else {
        memcpy(value, bytes->at, size);
        bytes->at += size;
    }
}

_Static_assert(sizeof(Rigid) == 7 * sizeof(double) && sizeof(Velocity) == 6 * sizeof(double),
               "a record holds a Rigid and a Velocity as their bytes in memory");

void record_put_rigid(Text *bytes, Rigid pose) {
    put(bytes, &pose, sizeof pose);
}

Rigid record_take_rigid(RecordReader *bytes) {
    Rigid pose;
    record_take(bytes, &pose, sizeof pose);
    return pose;
}

static uint8_t take_byte(RecordReader *bytes) {
    uint8_t byte = 0;
    record_take(bytes, &byte, 1);
    return byte;
}

static Occupant *take_container(const Sim *sim, RecordReader *bytes) {
    uint32_t entity = 0;
    record_take(bytes, &entity, sizeof entity);
    Occupant *occupant = entity < sim->world->count ? sim_occupant(sim, entity) : NULL;
    bytes->failed |= entity != NONE && !(occupant && occupant->as_container);
    return occupant;
}

void record_put_state(const Sim *sim, const OccupantState *state, Text *bytes) {
    assert(!state->attached || state->container);
    uint32_t containers[] = {occupant_entity(state->container), occupant_entity(state->space)};
    uint32_t settling = state->settled_at > sim->tick ? state->settled_at - sim->tick : 0;
    text_char(bytes, RECORD_VERSION);
    text_char(bytes, (char)state->attached);
    if (state->attached) {
        record_put_rigid(bytes, state->attached_pose);
    }
    put(bytes, containers, sizeof containers);
    text_char(bytes, (char)state->rests_in_frame);
    put(bytes, &settling, sizeof settling);
    record_put_rigid(bytes, state->pose);
    put(bytes, &state->velocity, sizeof state->velocity);
}

bool record_take_state(const Sim *sim, RecordReader *bytes, OccupantState *state) {
    OccupantState read = {0};
    uint32_t settling = 0;
    bytes->failed |= take_byte(bytes) != RECORD_VERSION;
    read.attached = take_byte(bytes);
    read.attached_pose = read.attached ? record_take_rigid(bytes) : RIGID_IDENTITY;
    read.container = take_container(sim, bytes);
    read.space = take_container(sim, bytes);
    read.rests_in_frame = take_byte(bytes);
    record_take(bytes, &settling, sizeof settling);
    read.settled_at = sim->tick + settling;
    read.pose = record_take_rigid(bytes);
    record_take(bytes, &read.velocity, sizeof read.velocity);
    if (bytes->failed || (read.attached && !read.container)) {
        return false;
    }
    *state = read;
    return true;
}
