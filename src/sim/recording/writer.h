// --record: bake's own run as a recording.
#ifndef BAKE_SIM_RECORDING_WRITER_H
#define BAKE_SIM_RECORDING_WRITER_H

#include "sim/sim.h"

typedef struct RecordingWriter RecordingWriter;

// Appends the first line. Call it on tick 0.
RecordingWriter *recording_writer_start(const Sim *sim, Text *text);
// Appends the line of the tick that has just run, if that has news or is the last.
void recording_write_tick(RecordingWriter *writer, Text *text);

#endif
