// What the files that read a replay share.
#ifndef BAKE_SIM_REPLAY_READER_H
#define BAKE_SIM_REPLAY_READER_H

#include "sim/replay/replay.h"

typedef struct ReplayReader {
    Replay *replay;
    Stage *stage;
    Diags *diags;
} ReplayReader;

// Fills in an argument from its `word` and `value`. False after an error.
bool replay_read_argument(const ReplayReader *reader, Argument *argument);
// NONE after an error.
uint32_t replay_read_entity(const ReplayReader *reader, const Value *value, const char *what);
// NONE if the replay has none of that name.
uint32_t replay_find_process(const Replay *replay, const char *name);
// False after an error.
bool replay_read_step(const ReplayReader *reader, const Value *object, Step *step);
// A step's key, in any letter case. Null if it is absent.
const Value *replay_peek(const Value *object, const char *key);

#endif
