// Reading a recording, line by line, into the changes that it lists. Names are not looked up here.
#ifndef BAKE_SIM_RECORDING_READER_H
#define BAKE_SIM_RECORDING_READER_H

#include "bake/blob.h"
#include "input/lines.h"
#include "threads/workers.h"

#define RECORDING_FORMAT "bake-recording"

// The components that a recording has news of. Disabled says only whether to check the entity.
typedef enum RecordedComponent {
    RECORDED_LOCAL_TRANSFORM,
    RECORDED_LOCAL_TO_WORLD,
    RECORDED_PARENT,
    RECORDED_POST_TRANSFORM,
    RECORDED_ATTACHMENT,
    RECORDED_DISABLED,
    RECORDED_COUNT
} RecordedComponent;

// An entity as a line names it.
typedef struct RecordedName {
    bool is_given;
    uint32_t offset; // in the line
    const Str *text; // null for JSON's null
} RecordedName;

// One item of a line's "entities". Whatever is null, or not given, is unchanged.
typedef struct EntityChanges {
    RecordedName path, prefab, parent, container;
    bool is_gone, is_back;
    uint8_t present, removed; // a bit for each RecordedComponent
    const float *position, *rotation, *scale, *matrix, *post;
    const float *attached_position, *attached_rotation;
} EntityChanges;

typedef struct TickChanges {
    const Line *line;
    uint32_t tick;
    const float *shift; // of the origin; or null
    const EntityChanges *entities;
    uint32_t entity_count;

    uint32_t tick_offset; // in the line
    Diags faults;         // whose places are offsets in the line
} TickChanges;

typedef struct RecordingReader {
    Heap *heap;
    Pool *pool;
    Diags *diags;
    LineReader *lines;
    double dt; // 0 if the first line does not say
    uint32_t last_tick;
    bool failed;

    // The lines that have been parsed together, and all their memory.
    Heap *batch_heap;
    TickChanges *batch;
    size_t batch_size, next;
} RecordingReader;

// Reads the first line. Null after a diagnostic.
RecordingReader *recording_reader_open(Input *input, const char *path, const Workers *workers,
                                       Heap *heap);
// The next tick that has a line. It lasts until the next call. Null at the end, and after a
// diagnostic, which sets `failed`.
const TickChanges *recording_reader_next(RecordingReader *reader);

// ---- line.c

// Each parses one line, and reports to the worker with places that are only offsets in the line.
double recording_parse_header(const Line *line, Worker *worker);
TickChanges recording_parse_tick(const Line *line, Worker *worker);

#endif
