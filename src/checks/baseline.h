// Findings that a team has accepted. They are known by scene, code and object, never by line.
#ifndef BAKE_CHECKS_BASELINE_H
#define BAKE_CHECKS_BASELINE_H

#include "threads/workers.h"

#define BASELINE_FORMAT "bake-baseline"
#define BASELINE_VERSION 1

typedef struct BaselineEntry {
    const char *file; // the scene, from baseline_file_key
    const char *code;
    const char *object;  // "#id" or a path; "" for the scene as a whole
    const char *message; // only tells apart entries that are otherwise alike
    Place place;
    bool matched;
} BaselineEntry;

// All zeros is an empty one.
typedef ARRAY(BaselineEntry) Baseline;

// The same for every way of naming one file from any folder. The file need not exist.
const char *baseline_file_key(Arena *arena, const char *path);

// Faults go to the worker's diagnostics. The result is sorted.
Baseline baseline_read(Source *source, Worker *worker);
// Appends the text of a baseline that is to be saved as `path`. This changes `baseline`: each
// `file` becomes relative to the folder of `path`, and the entries are sorted.
void baseline_write(Baseline *baseline, const char *path, Text *text);

// Pairs findings with a sorted baseline's entries, one to one, and sets `matched` on both. Threads
// may do this at once for different scenes.
void baseline_match(const Baseline *baseline, Baseline *findings, Heap *heap);

#endif
