// Documents that are kept from one pass of a live bake to the next, each in a heap of its own.
//
// A document's places hold the numbers of its sources, so it keeps those numbers in every pass, and
// a file that is read again gets new ones.
#ifndef BAKE_WATCH_SHELF_H
#define BAKE_WATCH_SHELF_H

#include "pipeline/job.h"
#include "watch/inputs.h"

// Start with `(Shelf){.heap = heap, .inputs = inputs, .by_path.heap = heap}`.
typedef struct Shelf {
    Heap *heap;
    Inputs *inputs;
    Map by_path;
    ARRAY(struct Shelved *) all;
    uint32_t job_count;
    uint32_t source_count;      // numbers given out
    uint32_t files, files_read; // in this pass
} Shelf;

// Before the job has any source.
void shelf_begin(Shelf *shelf, Job *job);
// As a Loader. It adds the document's sources and diagnostics to the job.
const Document *shelf_load(Shelf *shelf, Job *job, const char *path, Place named_at, bool is_main);
// Once the job is gone: frees the documents that it did not use.
void shelf_sweep(Shelf *shelf);

#endif
