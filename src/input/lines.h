// Reading a text file some lines at a time, for a file that may be larger than memory. It is read
// from the disk or from standard input, whatever the job's FileSystem.
#ifndef BAKE_INPUT_LINES_H
#define BAKE_INPUT_LINES_H

#include "input/input.h"

typedef struct Line {
    // UTF-8, with no line end. Like a Source's text, it is followed by a NUL and then by padding.
    const char *text;
    uint32_t length;
    uint32_t number; // from 1
    bool is_cut;     // the file ends with it, and not with a line end
} Line;

typedef ARRAY(Line) Lines;
typedef struct LineReader LineReader;

// The file is closed with `heap`. Null after a diagnostic.
LineReader *lines_open(Input *input, const char *path, Heap *heap, Diags *diags);
// The next few megabytes of lines, without the blank ones. They last until the next call. There are
// none at the end of the file, and the result is null after a diagnostic.
const Lines *lines_read(LineReader *reader, Diags *diags);
// A place in a line, which lasts as long as the input's sources. It keeps a copy of the text
// nearby.
Place lines_place(const LineReader *reader, const Line *line, size_t offset);
// The file as a whole.
Place lines_file(const LineReader *reader);

#endif
