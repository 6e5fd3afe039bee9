// The texts that diagnostics point into, and places in them.
#ifndef BAKE_DIAG_SOURCE_H
#define BAKE_DIAG_SOURCE_H

#include <stdatomic.h>

#include "base/array.h"
#include "base/file.h"
#include "base/map.h"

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
    uint32_t number;  // from 1
    const char *path; // as the user would open it
    FileData file;    // `data` is null for a source that is only a name, such as a plugin
    struct CacheEntry *cache_entry; // that holds `file`, if it came from the input cache
    // UTF-8 with no byte-order mark, and FILE_PADDING readable bytes after it of which the first
    // is 0. Set by input_decode.
    const char *text;
    size_t size;
    LineColumn start;        // if `text` is only an excerpt of its file, where in that it starts
    LineColumn *checkpoints; // made when a line number is first wanted
} Source;

// The sources of one job, for one thread at a time. Start with `(Sources){.heap = heap}`.
typedef struct Sources {
    Heap *heap;
    // The last number given out. Jobs that share parsed files share this too, so that the places in
    // those files mean the same to all. If it is null, the sources count for themselves.
    atomic_uint *last_number;
    ARRAY(Source *) all; // in the order that they were added
    Map by_number;
} Sources;

// Adds a copy of `source`, which gets a number if it has none. If the sources have one with that
// number already, returns that one instead.
Source *sources_add(Sources *sources, const Source *source);
// Adds a copy of text that is not in a file.
Source *sources_add_text(Sources *sources, const char *name, const char *text, size_t size);

// Null for nowhere.
Source *sources_at(const Sources *sources, Place place);
LineColumn sources_locate(Sources *sources, Place place);

static inline Place source_place(const Source *source, size_t offset) {
    return (Place){source->number, (uint32_t)offset};
}

static inline Place source_whole(const Source *source) {
    return (Place){source->number, NONE};
}

#endif
