// One question that was put to a file system, and a digest of the answer. Asking again tells
// whether what was made from that answer is out of date.
#ifndef BAKE_INPUT_OBSERVATION_H
#define BAKE_INPUT_OBSERVATION_H

#include "input/file_system.h"

#define MAX_INPUT_BYTES ((uint64_t)2 << 30)
// How much of a file OBSERVE_START is about.
#define FILE_START_BYTES 4096

typedef enum ObservationKind {
    OBSERVE_CONTENT, // the file's bytes, or why they cannot be read
    OBSERVE_START,   // the same for its first FILE_START_BYTES
    OBSERVE_KIND,    // whether the path is a file, a folder or nothing
    OBSERVE_LISTING, // a folder's subfolders, and its files whose names end in `ending`
    OBSERVE_STATUS,  // for a file that other code reads: any write counts as a change
} ObservationKind;

typedef struct Observation {
    ObservationKind kind;
    const char *path;
    const char *ending; // a constant, for OBSERVE_LISTING
    FileStatus status;  // from before the question was asked
    // While the status stays the same, so does the answer. It is false for a file that was so new
    // that another write might leave the status as it was.
    bool status_suffices;
    uint64_t answer;
} Observation;

// Takes the path's status. Call it before asking the question, and then set `answer`.
Observation observation_start(const FileSystem *files, ObservationKind kind, const char *path);

// The answers that stand for bytes and for a listing. `error` is what the file system returned.
uint64_t answer_of_bytes(int error, const char *data, size_t size);
uint64_t answer_of_listing(int error, const FolderEntries *entries);

// Lists what OBSERVE_LISTING is about, in byte order. An empty `ending` takes every entry.
int list_folder(const FileSystem *files, const char *path, const char *ending, Arena *arena,
                FolderEntries *entries);

// Asks again, unless the status shows that there is no need, and brings `status` up to date. True
// if the answer is the same. Working memory comes from `heap`, and is given back.
bool observation_holds(Observation *observation, const FileSystem *files, Heap *heap);

#endif
