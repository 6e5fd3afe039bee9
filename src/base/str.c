#include "base/str.h"

#include <stdatomic.h>

#include "base/arena.h"
#include "base/hash.h"
#include "os/os.h"

enum { SHARD_COUNT = 16, RECENT_COUNT = 2048, IDS_PER_CLAIM = 256 };

typedef struct StringSlot {
    uint64_t hash;
    const Str *string;
} StringSlot;

// One part of the set. Its lock is held so briefly that spinning costs less than a mutex would.
typedef struct Shard {
    atomic_bool locked;
    StringSlot *slots;
    size_t count, capacity;
    char padding[96]; // keeps two shards off one cache line
} Shard;

struct Interner {
    StringSet *set;
    Interner *next_idle;
    Arena arena;
    uint32_t next_id, end_id;
    Str *spare; // memory left over from a string that turned out to be in the set
    size_t spare_length;
    StringSlot recent[RECENT_COUNT]; // answers for repeated names without a lock
};

struct StringSet {
    Heap *heap;
    atomic_uint id_limit;
    Shard shards[SHARD_COUNT];
    // Copies that may be read without the lock, only to prefetch by.
    _Atomic(const StringSlot *) hinted_slots[SHARD_COUNT];
    atomic_size_t hinted_masks[SHARD_COUNT];
    OsMutex idle_lock;
    Interner *idle; // from jobs that have ended, so that their unused memory and ids are not lost
};

struct Strings {
    StringSet *set;
    unsigned thread_count;
    Interner *interners[];
};

static void destroy_idle_lock(void *set) {
    os_mutex_destroy(&((StringSet *)set)->idle_lock);
}

StringSet *string_set_create(Heap *heap) {
    StringSet *set = HEAP_NEW(heap, StringSet, 1);
    set->heap = heap;
    os_mutex_create(&set->idle_lock);
    heap_defer(heap, destroy_idle_lock, set);
    return set;
}

uint32_t string_set_id_limit(const StringSet *set) {
    return set->id_limit;
}

static void return_interners(void *resource) {
    const Strings *strings = resource;
    os_lock(&strings->set->idle_lock);
    for (unsigned i = 0; i < strings->thread_count; i++) {
        if (strings->interners[i]) {
            strings->interners[i]->next_idle = strings->set->idle;
            strings->set->idle = strings->interners[i];
        }
    }
    os_unlock(&strings->set->idle_lock);
}

Strings *strings_open(StringSet *set, Heap *heap, unsigned thread_count) {
    Strings *strings = heap_zeroed(heap, 1, sizeof *strings + thread_count * sizeof(Interner *));
    strings->set = set;
    strings->thread_count = thread_count;
    heap_defer(heap, return_interners, strings);
    return strings;
}

Strings *strings_create(Heap *heap, unsigned thread_count) {
    return strings_open(string_set_create(heap), heap, thread_count);
}

static Interner *take_interner(StringSet *set) {
    os_lock(&set->idle_lock);
    Interner *interner = set->idle;
    set->idle = interner ? interner->next_idle : NULL;
    os_unlock(&set->idle_lock);
    if (!interner) {
        interner = HEAP_NEW(set->heap, Interner, 1);
        interner->set = set;
        interner->arena.heap = set->heap;
    }
    return interner;
}

Interner *strings_interner(Strings *strings, unsigned thread) {
    assert(thread < strings->thread_count);
    if (!strings->interners[thread]) {
        strings->interners[thread] = take_interner(strings->set);
    }
    return strings->interners[thread];
}

uint32_t strings_id_limit(const Strings *strings) {
    return string_set_id_limit(strings->set);
}

static bool slot_holds(const StringSlot *slot, uint64_t hash, const char *text, size_t length) {
    return slot->hash == hash && slot->string && slot->string->length == length &&
           memcmp(slot->string->text, text, length) == 0;
}

static StringSlot *probe(const Shard *shard, uint64_t hash, const char *text, size_t length) {
    for (size_t at = hash;; at++) {
        StringSlot *slot = &shard->slots[at & (shard->capacity - 1)];
        if (!slot->string || slot_holds(slot, hash, text, length)) {
            return slot;
        }
    }
}

static bool make_room(StringSet *strings, Shard *shard) {
    Heap *heap = strings->heap;
    if (shard->count * 3 < shard->capacity * 2) {
        return true;
    }
    size_t capacity = MAX(shard->capacity * 2, 16);
    StringSlot *slots = heap_try_zeroed(heap, capacity * sizeof *slots);
    if (!slots) {
        return false;
    }
    for (size_t i = 0; i < shard->capacity; i++) {
        if (shard->slots[i].string) {
            size_t at = shard->slots[i].hash & (capacity - 1);
            while (slots[at].string) {
                at = (at + 1) & (capacity - 1);
            }
            slots[at] = shard->slots[i];
        }
    }
    heap_free(heap, shard->slots);
    shard->slots = slots;
    shard->capacity = capacity;
    strings->hinted_slots[shard - strings->shards] = slots;
    strings->hinted_masks[shard - strings->shards] = capacity - 1;
    return true;
}

static size_t shard_of(uint64_t hash) {
    return (hash >> 48) % SHARD_COUNT;
}

static void lock(Shard *shard) {
    for (unsigned tries = 1;
         atomic_exchange_explicit(&shard->locked, true, memory_order_acquire);) {
        while (atomic_load_explicit(&shard->locked, memory_order_relaxed)) {
            if (++tries % 1024 == 0) {
                os_thread_yield();
            }
        }
    }
}

// The string that the set holds, which is `candidate` if it held none.
static const Str *find_or_put(StringSet *strings, uint64_t hash, const Str *candidate) {
    Shard *shard = &strings->shards[shard_of(hash)];
    lock(shard);
    StringSlot *slot =
        make_room(strings, shard) ? probe(shard, hash, candidate->text, candidate->length) : NULL;
    if (slot && !slot->string) {
        *slot = (StringSlot){hash, candidate};
        shard->count++;
    }
    const Str *string = slot ? slot->string : NULL;
    atomic_store_explicit(&shard->locked, false, memory_order_release);
    if (!string) {
        heap_exhausted();
    }
    return string;
}

static bool is_plain(const char *text, size_t length) {
    bool plain = text[0] != '@' && text[0] != '+' && text[0] != '.';
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        plain &= (c >= ' ') & (c <= '~') & (c != '"') & (c != '\\') & (c != '/') & (c != '#');
    }
    return plain;
}

// Nothing may unwind under the lock, so the string is made first, in case it is new.
static const Str *intern_slowly(Interner *interner, uint64_t hash, const char *text,
                                size_t length) {
    if (!interner->spare || interner->spare_length < length) {
        interner->spare = arena_alloc(&interner->arena, sizeof(Str) + length);
        interner->spare_length = length;
    }
    if (interner->next_id == interner->end_id) {
        interner->next_id = atomic_fetch_add(&interner->set->id_limit, IDS_PER_CLAIM);
        interner->end_id = interner->next_id + IDS_PER_CLAIM;
    }
    Str *made = interner->spare;
    made->id = interner->next_id;
    made->length = (uint32_t)length;
    made->plain = is_plain(text, length);
    memcpy(made->text, text, length);
    made->text[length] = '\0';
    const Str *string = find_or_put(interner->set, hash, made);
    if (string == made) {
        interner->spare = NULL;
        interner->next_id++;
    }
    return string;
}

const Str *intern(Interner *interner, const char *text, size_t length) {
    text = length ? text : "";
    uint64_t hash = hash_bytes(text, length, 0);
    StringSlot *recent = &interner->recent[hash % RECENT_COUNT];
    if (!slot_holds(recent, hash, text, length)) {
        *recent = (StringSlot){hash, intern_slowly(interner, hash, text, length)};
    }
    return recent->string;
}

void intern_soon(const Interner *interner, const char *text, size_t length) {
    StringSet *strings = interner->set;
    uint64_t hash = hash_bytes(text, length, 0);
    size_t mask = strings->hinted_masks[shard_of(hash)];
    const StringSlot *slots = strings->hinted_slots[shard_of(hash)];
    __builtin_prefetch(&strings->shards[shard_of(hash)], 1);
    if (slots) {
        __builtin_prefetch(slots + (hash & mask), 1);
    }
}

const Str *intern_text(Interner *interner, const char *text) {
    return intern(interner, text, strlen(text));
}

bool str_is(const Str *string, const char *text) {
    return string && strcmp(string->text, text) == 0;
}

int str_compare(const Str *a, const Str *b) {
    return a == b ? 0 : strcmp(a->text, b->text);
}

char ascii_lower(char letter) {
    return (char)(letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter);
}

bool keyword_is(const char *text, size_t length, const char *keyword) {
    for (size_t i = 0; i < length; i++) {
        if (!keyword[i] || ascii_lower(text[i]) != ascii_lower(keyword[i])) {
            return false;
        }
    }
    return keyword[length] == '\0';
}

uint32_t keyword_find(const char *text, size_t length, const char *const *keywords) {
    for (uint32_t i = 0; keywords[i]; i++) {
        if (keyword_is(text, length, keywords[i])) {
            return i;
        }
    }
    return NONE;
}
