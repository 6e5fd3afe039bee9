// Where the name of an output really leads, and whether writing there would destroy something.
#ifndef BAKE_OUTPUT_TARGET_H
#define BAKE_OUTPUT_TARGET_H

#include "input/input.h"

typedef struct OutputTarget {
    const char *path;  // past any symbolic links
    FileStatus status; // of what is there now
    // A device, a pipe, or a file that a process has open, as in /dev/stderr. It is written to
    // as it stands, and never replaced.
    bool is_stream;
    OsFile inherited; // the open file, if it is one of this program's; else OS_NO_FILE
} OutputTarget;

// "-" is standard output.
OutputTarget output_target(Arena *arena, const char *path);
bool output_is_stream(Heap *heap, const char *path);

// Whether writing both paths would lose one of the two outputs, or mix them up.
bool outputs_collide(Heap *heap, const char *a, const char *b);
// Whether writing `path` would change a file that was read, looked for or named.
bool output_hits_input(const Input *input, const char *path);

#endif
