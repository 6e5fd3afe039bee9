// The files that were read, and places in them.
#ifndef BAKE_DIAG_SOURCE_H
#define BAKE_DIAG_SOURCE_H

#include "base/array.h"
#include "base/file.h"

#define MAX_INPUT_BYTES ((uint64_t)2 << 30)

// All zeros is nowhere.
typedef struct Place {
    uint32_t source; // Source.number
    uint32_t offset; // into Source.text, or NONE for the file as a whole
} Place;

// Both start at 1, and a column is a character. 0 when the place has none.
typedef struct LineColumn {
    uint32_t line, column;
} LineColumn;

typedef struct Source {
    uint32_t number;
    const char *path; // as the user would open it
    FileData file;    // `data` is null for a file that is only depended on
    bool on_disk;     // so it belongs in a depfile
    // UTF-8 with no byte-order mark, and FILE_PADDING readable bytes after it of which the first
    // is 0. Set by input_decode.
    const char *text;
    size_t size;
    LineColumn *checkpoints; // made when a line number is first wanted
} Source;

// For one thread at a time. Start with `(Sources){.heap = heap}`.
typedef struct Sources {
    Heap *heap;
    bool never_map;
    bool any_size;             // else MAX_INPUT_BYTES
    ARRAY(Source *) all;       // in the order of reading; a source's number is its index plus one
    ARRAY(const char *) named; // files that an input names, but that are not read
} Sources;

// Null, with an errno value in `*error`, if it cannot be read.
Source *sources_read(Sources *sources, const char *path, int *error);
// Copies text that is not in a file.
Source *sources_add_text(Sources *sources, const char *name, const char *text, size_t size);
// Records a file that was read by other means, for the depfile.
void sources_depend_on(Sources *sources, const char *path);
// Records a file that an input names, so that no output replaces it.
void sources_protect(Sources *sources, const char *path);
// Whether writing `path` would replace a file that was read or named.
bool sources_include(const Sources *sources, const char *path);

// Null for nowhere.
Source *sources_at(const Sources *sources, Place place);
LineColumn sources_locate(Sources *sources, Place place);

static inline Place source_place(const Source *source, size_t offset) {
    return (Place){source->number, (uint32_t)offset};
}

static inline Place source_whole(const Source *source) {
    return (Place){source->number, NONE};
}

typedef ARRAY(const char *) SourcePaths;

// The files on disk that the bake depends on, each once, in the order that they were met.
SourcePaths sources_inputs(const Sources *sources, Heap *heap);

#endif
