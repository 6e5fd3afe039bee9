// A rider's state as bytes, for a handover and for the store. All of it is little-endian.
//
//   version (1 byte), attached (1 byte), then if attached the pose in the container (7 doubles);
//   container and space (4 bytes each), rests (1 byte), ticks of settling left (4 bytes),
//   pose in the space (7 doubles), velocity (6 doubles)
#ifndef BAKE_SIM_RECORD_H
#define BAKE_SIM_RECORD_H

#include "sim/sim.h"

enum { RECORD_VERSION = 1 };

// Bytes being read. A read past the end gives zeros, and sets `failed`.
typedef struct Unread {
    const char *at, *end;
    bool failed;
} Unread;

void record_put_rigid(Text *bytes, Rigid pose);
Rigid record_take_rigid(Unread *bytes);
void record_take(Unread *bytes, void *value, size_t size);

void record_put_hold(const Sim *sim, const Hold *hold, Text *bytes);
// False, and `hold` is untouched, if the bytes are cut short, are of another version or name a
// container that is not one.
bool record_take_hold(const Sim *sim, Unread *bytes, Hold *hold);

#endif
