#include "input/cache.h"

#include "input/disk.h"

// What RETAIN_IF_ROOM may take in all.
#define SPARE_ROOM ((size_t)64 << 20)

enum { FIRST_BUCKET_COUNT = 64 };

struct InputCache {
    CacheShared shared;
    Heap *heap, *strings_heap;
    uint32_t spare_strings;
    uint32_t first_round_strings; // 0 until a round has ended with the present set

    OsMutex lock; // for the fields below, and each entry's own
    OsCondition entry_filled;
    CacheEntry **buckets;
    size_t bucket_count, entry_count;
    size_t room_used;
};

typedef struct FillCall {
    EntryFiller *fill;
    void *context;
    CacheEntry *entry;
    bool shareable;
} FillCall;

static void destroy_lock(void *resource) {
    InputCache *cache = resource;
    os_condition_destroy(&cache->entry_filled);
    os_mutex_destroy(&cache->lock);
}

static void start_strings(InputCache *cache) {
    cache->strings_heap = heap_create(cache->heap);
    cache->shared.strings = string_set_create(cache->strings_heap);
    cache->first_round_strings = 0;
}

InputCache *input_cache_create(Heap *heap, InputCacheOptions options) {
    heap = heap_create(heap);
    InputCache *cache = HEAP_NEW(heap, InputCache, 1);
    cache->heap = heap;
    cache->shared.watching = options.watching;
    cache->shared.round = 1;
    cache->shared.round_start = os_file_time();
    cache->spare_strings = options.spare_strings;
    cache->bucket_count = FIRST_BUCKET_COUNT;
    cache->buckets = HEAP_NEW(heap, CacheEntry *, cache->bucket_count);
    os_mutex_create(&cache->lock);
    os_condition_create(&cache->entry_filled);
    heap_defer(heap, destroy_lock, cache);
    start_strings(cache);
    return cache;
}

CacheShared *cache_shared(InputCache *cache) {
    return &cache->shared;
}

// ---- The table. The caller holds the lock, so nothing here may unwind.

static CacheEntry **bucket_of(const InputCache *cache, uint64_t key) {
    return &cache->buckets[key & (cache->bucket_count - 1)];
}

static CacheEntry *find(const InputCache *cache, uint64_t key) {
    CacheEntry *entry = *bucket_of(cache, key);
    while (entry && (entry->key != key || entry->unshared || entry->out_of_date)) {
        entry = entry->next_in_bucket;
    }
    return entry;
}

static void link_entry(InputCache *cache, CacheEntry *entry) {
    CacheEntry **bucket = bucket_of(cache, entry->key);
    entry->next_in_bucket = *bucket;
    *bucket = entry;
}

// If memory is short, the buckets just get longer.
static void grow_table(InputCache *cache) {
    CacheEntry **old = cache->buckets;
    size_t old_count = cache->bucket_count;
    CacheEntry **larger = heap_try_zeroed(cache->heap, 4 * old_count * sizeof *larger);
    if (!larger) {
        return;
    }
    cache->buckets = larger;
    cache->bucket_count = 4 * old_count;
    for (size_t i = 0; i < old_count; i++) {
        for (CacheEntry *entry = old[i], *next; entry; entry = next) {
            next = entry->next_in_bucket;
            link_entry(cache, entry);
        }
    }
    heap_free(cache->heap, (void *)old);
}

static void add_entry(InputCache *cache, CacheEntry *entry) {
    if (++cache->entry_count > cache->bucket_count) {
        grow_table(cache);
    }
    link_entry(cache, entry);
}

static void remove_entry(InputCache *cache, const CacheEntry *entry) {
    CacheEntry **link = bucket_of(cache, entry->key);
    while (*link != entry) {
        link = &(*link)->next_in_bucket;
    }
    *link = entry->next_in_bucket;
    cache->entry_count--;
}

// The cache itself counts as one holder of an entry that it retains.
static void retain(InputCache *cache, CacheEntry *entry, Retention retention, size_t size) {
    bool has_room = retention == RETAIN_IF_ROOM && size <= SPARE_ROOM - cache->room_used;
    if (!entry->retained && (cache->shared.watching || retention == RETAIN_ALWAYS || has_room)) {
        entry->retained = true;
        entry->holders++;
        entry->room_taken = has_room ? size : 0;
        cache->room_used += entry->room_taken;
    }
}

// ---- During a round

static void release(InputCache *cache, CacheEntry *entry) {
    os_lock(&cache->lock);
    assert(entry->holders > 0);
    bool is_last = --entry->holders == 0;
    if (is_last) {
        remove_entry(cache, entry);
    }
    os_unlock(&cache->lock);
    if (is_last) {
        cache_release(cache, &entry->used);
        heap_destroy(entry->heap);
    }
}

void cache_release(InputCache *cache, CacheEntries *held) {
    while (held->count) {
        release(cache, held->items[--held->count]);
    }
}

void cache_hold(InputCache *cache, CacheEntry *entry, Heap *heap, CacheEntries *held) {
    array_push(heap, held, entry);
    os_lock(&cache->lock);
    entry->holders++;
    os_unlock(&cache->lock);
}

// Takes the entry with this key, once it is filled. If there is none it adds `fresh`, which may be
// null, and returns that.
static CacheEntry *take_or_add(InputCache *cache, uint64_t key, Retention retention,
                               CacheEntry *fresh) {
    os_lock(&cache->lock);
    CacheEntry *entry = find(cache, key);
    for (; entry && !entry->filled; entry = find(cache, key)) {
        os_condition_wait(&cache->entry_filled, &cache->lock);
    }
    if (entry) {
        retain(cache, entry, retention, SIZE_MAX);
    } else if (fresh) {
        add_entry(cache, entry = fresh);
    }
    if (entry) {
        entry->holders++;
        entry->round_used = cache->shared.round;
    }
    os_unlock(&cache->lock);
    return entry;
}

static void call_filler(void *context) {
    FillCall *call = context;
    call->shareable = call->fill(call->entry, call->context);
}

// The guard lets the threads that wait for the entry go on if memory runs out.
static void fill_entry(InputCache *cache, FillCall call, Retention retention) {
    CacheEntry *entry = call.entry;
    bool finished = heap_guard(call_filler, &call);
    size_t size = retention == RETAIN_IF_ROOM ? heap_size(entry->heap) + entry->bytes_held : 0;
    os_lock(&cache->lock);
    entry->filled = true;
    entry->unshared = !call.shareable;
    if (call.shareable) {
        retain(cache, entry, retention, size);
    }
    os_condition_wake_all(&cache->entry_filled);
    os_unlock(&cache->lock);
    if (!finished) {
        heap_exhausted();
    }
}

CacheEntry *cache_obtain(InputCache *cache, uint64_t key, Retention retention, EntryFiller *fill,
                         void *context, Heap *heap, CacheEntries *held) {
    array_reserve(heap, held, held->count + 1); // first, so that a held entry is always listed
    CacheEntry *fresh = NULL;
    CacheEntry *entry = take_or_add(cache, key, retention, NULL);
    if (!entry) {
        Heap *own = heap_create(cache->heap);
        fresh = HEAP_NEW(own, CacheEntry, 1);
        *fresh = (CacheEntry){.heap = own, .round_made = cache->shared.round, .key = key};
        entry = take_or_add(cache, key, retention, fresh);
    }
    held->items[held->count++] = entry;
    if (entry == fresh) {
        fill_entry(cache, (FillCall){.fill = fill, .context = context, .entry = entry}, retention);
    } else if (fresh) {
        heap_destroy(fresh->heap); // another thread came first
    }
    return entry;
}

uint32_t cache_round_made(InputCache *cache, uint64_t key) {
    os_lock(&cache->lock);
    const CacheEntry *entry = find(cache, key);
    uint32_t round = entry ? entry->round_made : NONE;
    os_unlock(&cache->lock);
    return round;
}

// ---- Between rounds

// Free the array with heap_free.
static CacheEntries list_entries(const InputCache *cache) {
    CacheEntries all = {0};
    array_reserve(cache->heap, &all, cache->entry_count);
    for (size_t i = 0; i < cache->bucket_count; i++) {
        for (CacheEntry *entry = cache->buckets[i]; entry; entry = entry->next_in_bucket) {
            all.items[all.count++] = entry;
        }
    }
    assert(all.count == cache->entry_count);
    return all;
}

// Stops retaining the entries that `is_unwanted` picks. Those that others hold stay until they go.
static void drop_entries(InputCache *cache,
                         bool (*is_unwanted)(const CacheEntry *entry, uint32_t round)) {
    CacheEntries entries = list_entries(cache);
    size_t unwanted = 0;
    for (size_t i = 0; i < entries.count; i++) {
        CacheEntry *entry = entries.items[i];
        if (entry->retained && is_unwanted(entry, cache->shared.round)) {
            entry->retained = false;
            cache->room_used -= entry->room_taken;
            entries.items[unwanted++] = entry;
        }
    }
    entries.count = unwanted;
    cache_release(cache, &entries);
    heap_free(cache->heap, (void *)entries.items);
}

static bool holds_strings(const CacheEntry *entry, uint32_t round) {
    (void)round;
    return entry->holds_strings;
}

static bool is_unused(const CacheEntry *entry, uint32_t round) {
    return entry->round_used != round;
}

static bool is_unused_and_out_of_date(const CacheEntry *entry, uint32_t round) {
    return is_unused(entry, round) && entry->out_of_date;
}

bool input_cache_has_many_strings(const InputCache *cache) {
    return string_set_id_limit(cache->shared.strings) >
           2 * (uint64_t)cache->first_round_strings + cache->spare_strings;
}

bool input_cache_begin_round(InputCache *cache) {
    cache->shared.round++;
    cache->shared.round_start = os_file_time();
    if (cache->first_round_strings == 0) {
        cache->first_round_strings = string_set_id_limit(cache->shared.strings);
    }
    if (!input_cache_has_many_strings(cache)) {
        return false;
    }
    drop_entries(cache, holds_strings);
    heap_destroy(cache->strings_heap);
    start_strings(cache);
    return true;
}

void input_cache_end_round(InputCache *cache, bool complete) {
    drop_entries(cache, complete ? is_unused : is_unused_and_out_of_date);
}

// Entries use one another only a few levels deep: a document, a Unity prefab, its bytes.
static bool spread_out_of_date(CacheEntry *entry) {
    for (size_t i = 0; !entry->out_of_date && i < entry->used.count; i++) {
        entry->out_of_date = spread_out_of_date(entry->used.items[i]);
    }
    return entry->out_of_date;
}

InputChange input_cache_refresh(InputCache *cache, const FileSystem *files) {
    assert(cache->shared.watching);
    CacheEntries all = list_entries(cache);
    InputChange change = INPUTS_UNTOUCHED;
    for (size_t i = 0; i < all.count; i++) {
        CacheEntry *entry = all.items[i];
        Observation *observation = &entry->observation;
        if (!observation->path || entry->out_of_date) {
            continue;
        }
        FileStatus before = observation->status;
        entry->out_of_date = !observation_holds(observation, files, cache->heap);
        if (observation->kind == OBSERVE_CONTENT && !status_same(&before, &observation->status)) {
            change = INPUTS_SAVED_AGAIN;
        }
        if (observation->kind == OBSERVE_STATUS && entry->out_of_date) {
            // The next round has only the status to go by, so let that become reliable first.
            os_sleep(status_time_to_settle(&observation->status, os_file_time()));
        }
    }
    for (size_t i = 0; i < all.count; i++) {
        if (spread_out_of_date(all.items[i]) && all.items[i]->round_used == cache->shared.round) {
            change = INPUTS_CHANGED;
        }
    }
    heap_free(cache->heap, (void *)all.items);
    return change;
}

void input_cache_visit(const InputCache *cache, ObservationVisitor *visit, void *context) {
    for (size_t i = 0; i < cache->bucket_count; i++) {
        for (const CacheEntry *entry = cache->buckets[i]; entry; entry = entry->next_in_bucket) {
            if (entry->observation.path) {
                visit(context, &entry->observation);
            }
        }
    }
}
