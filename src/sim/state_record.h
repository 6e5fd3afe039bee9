// An occupant's state as bytes, for a handover and for the store. A record is little-endian, and
// laid out as:
//
//   version (1 byte), attached (1 byte), then if attached the pose in the container (7 doubles);
//   container and space (4 bytes each), rests (1 byte), ticks of settling left (4 bytes),
//   pose in the space (7 doubles), velocity (6 doubles)
#ifndef BAKE_SIM_STATE_RECORD_H
#define BAKE_SIM_STATE_RECORD_H

#include "sim/sim.h"

enum { RECORD_VERSION = 1 };

// A position in bytes that are being read. A read past the end gives zeros, and sets `failed`.
typedef struct RecordReader {
    const char *at, *end;
    bool failed;
} RecordReader;

void record_put_rigid(Text *bytes, Rigid pose);
Rigid record_take_rigid(RecordReader *bytes);
void record_take(RecordReader *bytes, void *value, size_t size);

void record_put_state(const Sim *sim, const OccupantState *state, Text *bytes);
// Returns false, and leaves `state` as it was, if the bytes are cut short, are of another version,
// or give as a container an entity that has no Container.
bool record_take_state(const Sim *sim, RecordReader *bytes, OccupantState *state);

#endif
