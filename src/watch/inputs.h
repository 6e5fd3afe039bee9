// The files that a live bake depends on, and which of them have changed.
#ifndef BAKE_WATCH_INPUTS_H
#define BAKE_WATCH_INPUTS_H

#include "base/map.h"
#include "diag/source.h"

// What the file system says of a file. All zeros if there is none.
typedef struct Stamp {
    FileId id;
    int64_t size, modified, changed; // times in nanoseconds
} Stamp;

typedef struct Input {
    const char *path;
    Stamp stamp;
    bool was_read;     // by the bake itself, so that `content` is a digest of it
    bool stamp_proves; // else the file was so new that another write might get the same stamp
    uint64_t content;
    uint32_t changed_before; // the latest pass that must not reuse anything older
    uint32_t used_in;        // a pass
} Input;

// Start with `(Inputs){.heap = heap, .by_path.heap = heap}`.
typedef struct Inputs {
    Heap *heap;
    Map by_path;
    ARRAY(Input *) all;
    uint32_t pass; // from 1
    int64_t pass_start;
} Inputs;

void inputs_start_pass(Inputs *inputs);
// Records the content of a file that this pass has just read.
void inputs_note_read(Inputs *inputs, const Source *source);
// Records that this pass depends on a file.
void inputs_note_use(Inputs *inputs, const char *path);
// Looks at every file. True if one that the last pass used has changed since.
bool inputs_poll(Inputs *inputs);

// Null if no pass has used it.
const Input *inputs_find(const Inputs *inputs, const char *path);
// Its `changed_before`, as a FileAge.
uint32_t inputs_age(const void *inputs, const char *path);

#endif
