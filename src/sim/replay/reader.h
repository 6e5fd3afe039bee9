// What the files that read a replay share.
#ifndef BAKE_SIM_REPLAY_READER_H
#define BAKE_SIM_REPLAY_READER_H

#include "sim/replay/replay.h"

typedef struct ReplayReader {
    Replay *replay;
    SimWorld *world;
    Scripts *scripts;
    Diags *diags;
} ReplayReader;

// Fills in an argument from its `key` and `value`. False after an error.
bool replay_read_argument(const ReplayReader *reader, StepArgument *argument);
// The entity of this name, or NONE. It reports nothing.
uint32_t replay_find_entity(const ReplayReader *reader, const char *name);
// Fills Replay.steps_by_name, once the steps are in order.
void replay_list_steps_by_name(const ReplayReader *reader);
// The entity that a string names. NONE after an error.
uint32_t replay_read_entity(const ReplayReader *reader, const Value *value, const char *what);
// The index of a worker or client. NONE if the replay has none of that name.
uint32_t replay_find_process(const Replay *replay, const char *name);
// Reads one item of "steps". False after an error.
bool replay_read_step(const ReplayReader *reader, const Value *object, ReplayStep *step);
// The value of an object's key, which may be in any letter case. Null if it is absent or null.
const Value *replay_peek(const Value *object, const char *key);

#endif
