// What jobs have read and parsed, kept so that other jobs need not do it again.
//
// The cache lives through rounds: a pass of `bake watch`, or a batch of `bake check`. During a
// round, jobs on any threads use it through input.h. Call the input_cache_ functions below only
// between rounds, when no job that uses it is alive.
#ifndef BAKE_INPUT_CACHE_H
#define BAKE_INPUT_CACHE_H

#include <stdatomic.h>

#include "base/str.h"
#include "input/observation.h"

typedef struct InputCache InputCache;

typedef struct InputCacheOptions {
    // Files are expected to change: everything is kept, with the observations that it rests on.
    bool watching;
    // Interned strings only pile up. Once there are this many more than twice what the first round
    // needed, a round starts with none, and parses again whatever held them.
    uint32_t spare_strings;
} InputCacheOptions;

// It lasts as long as `heap`, and starts in its first round.
InputCache *input_cache_create(Heap *heap, InputCacheOptions options);

// True if the round starts with a new set of strings, so that every old Str is gone.
bool input_cache_begin_round(InputCache *cache);
// Drops what is out of date. If the round was `complete`, also drops what it did not use: a round
// that stopped early says nothing of which files are still wanted.
void input_cache_end_round(InputCache *cache, bool complete);

// Whether the files that the last round used are as they were, by rising degree.
typedef enum InputChange {
    INPUTS_UNTOUCHED,
    INPUTS_SAVED_AGAIN, // with the same bytes
    INPUTS_CHANGED,
} InputChange;

// For a watching cache: checks every observation, and marks what is out of date.
InputChange input_cache_refresh(InputCache *cache, const FileSystem *files);
typedef void ObservationVisitor(void *context, const Observation *observation);
void input_cache_visit(const InputCache *cache, ObservationVisitor *visit, void *context);

// ---- Entries, for input.c and parse.c. These may be called during a round.

// How long an entry stays when no job and no other entry holds it. A watching cache keeps all.
typedef enum Retention {
    RETAIN_NEVER,
    RETAIN_IF_ROOM, // no other job has asked for it yet, but one may
    RETAIN_ALWAYS,
} Retention;

typedef ARRAY(struct CacheEntry *) CacheEntries;

// A file's bytes, the result of a parse, or just an observation.
typedef struct CacheEntry {
    Heap *heap; // has the entry itself, and all that its value points to
    uint32_t round_made;

    // Set by the function that fills it.
    const void *value;
    size_t bytes_held;       // outside `heap`, which count towards RETAIN_IF_ROOM
    bool holds_strings;      // of the cache's set
    Observation observation; // `path` is null if it has none
    CacheEntries used;       // held for as long as this one is; it is out of date if one of them is

    // The cache's own.
    struct CacheEntry *next_in_bucket;
    uint64_t key;
    uint32_t holders, round_used;
    size_t room_taken; // of what RETAIN_IF_ROOM may take
    bool filled, unshared, retained, out_of_date;
} CacheEntry;

// Returns whether later callers may share the entry.
typedef bool EntryFiller(CacheEntry *entry, void *context);

// Adds the entry with this key to `held`, an array in `heap`, and returns it. If there is none that
// is up to date, `fill` makes it, while other threads that want it wait.
CacheEntry *cache_obtain(InputCache *cache, uint64_t key, Retention retention, EntryFiller *fill,
                         void *context, Heap *heap, CacheEntries *held);
// Adds an entry that is held already to another array.
void cache_hold(InputCache *cache, CacheEntry *entry, Heap *heap, CacheEntries *held);
// Lets go of each entry, and empties the array. It does not allocate.
void cache_release(InputCache *cache, CacheEntries *held);
// The round in which the entry with this key was made. NONE if there is none that is up to date.
uint32_t cache_round_made(InputCache *cache, uint64_t key);

// Whether the strings are past InputCacheOptions.spare_strings, so that the round had better end.
bool input_cache_has_many_strings(const InputCache *cache);

// What all the jobs of a round share besides entries.
typedef struct CacheShared {
    bool watching;
    uint32_t round;      // from 1
    int64_t round_start; // as os_file_time
    StringSet *strings;
    atomic_uint last_source_number;
} CacheShared;

CacheShared *cache_shared(InputCache *cache);

#endif
