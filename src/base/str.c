#include "base/str.h"

#include <sched.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/hash.h"

enum { SHARD_COUNT = 16, RECENT_COUNT = 2048, IDS_PER_CLAIM = 256 };

typedef struct Slot {
    uint64_t hash;
    const Str *string;
} Slot;

// Held for so short a time that sleeping on a mutex would cost more than waiting.
typedef struct Shard {
    atomic_bool locked;
    Slot *slots;
    size_t count, capacity;
    char apart[96]; // from the next one's cache line
} Shard;

struct Interner {
    Strings *strings;
    Arena arena;
    uint32_t next_id, end_id;
    Str *spare; // made, and then found to be known
    size_t spare_length;
    Slot recent[RECENT_COUNT]; // answers for repeated names without a lock
};

struct Strings {
    Heap *heap;
    Interner **interners;
    atomic_uint id_limit;
    Shard shards[SHARD_COUNT];
    // Copies that may be read without the lock, only to prefetch by.
    _Atomic(const Slot *) hinted_slots[SHARD_COUNT];
    atomic_size_t hinted_masks[SHARD_COUNT];
};

Strings *strings_create(Heap *heap, unsigned thread_count) {
    Strings *strings = HEAP_NEW(heap, Strings, 1);
    strings->heap = heap;
    strings->interners = HEAP_NEW(heap, Interner *, thread_count);
    return strings;
}

Interner *strings_interner(Strings *strings, unsigned thread) {
    if (!strings->interners[thread]) {
        Interner *interner = HEAP_NEW(strings->heap, Interner, 1);
        interner->strings = strings;
        interner->arena.heap = strings->heap;
        strings->interners[thread] = interner;
    }
    return strings->interners[thread];
}

uint32_t strings_id_limit(const Strings *strings) {
    return strings->id_limit;
}

static bool slot_holds(const Slot *slot, uint64_t hash, const char *text, size_t length) {
    return slot->hash == hash && slot->string && slot->string->length == length &&
           memcmp(slot->string->text, text, length) == 0;
}

static Slot *probe(const Shard *shard, uint64_t hash, const char *text, size_t length) {
    for (size_t at = hash;; at++) {
        Slot *slot = &shard->slots[at & (shard->capacity - 1)];
        if (!slot->string || slot_holds(slot, hash, text, length)) {
            return slot;
        }
    }
}

static bool make_room(Strings *strings, Shard *shard) {
    Heap *heap = strings->heap;
    if (shard->count * 3 < shard->capacity * 2) {
        return true;
    }
    size_t capacity = MAX(shard->capacity * 2, 16);
    Slot *slots = heap_try_zeroed(heap, capacity * sizeof *slots);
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
                sched_yield();
            }
        }
    }
}

// The string that the set holds, which is `candidate` if it held none.
static const Str *find_or_put(Strings *strings, uint64_t hash, const Str *candidate) {
    Shard *shard = &strings->shards[shard_of(hash)];
    lock(shard);
    Slot *slot =
        make_room(strings, shard) ? probe(shard, hash, candidate->text, candidate->length) : NULL;
    if (slot && !slot->string) {
        *slot = (Slot){hash, candidate};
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
        interner->next_id = atomic_fetch_add(&interner->strings->id_limit, IDS_PER_CLAIM);
        interner->end_id = interner->next_id + IDS_PER_CLAIM;
    }
    Str *made = interner->spare;
    made->id = interner->next_id;
    made->length = (uint32_t)length;
    made->plain = is_plain(text, length);
    memcpy(made->text, text, length);
    made->text[length] = '\0';
    const Str *string = find_or_put(interner->strings, hash, made);
    if (string == made) {
        interner->spare = NULL;
        interner->next_id++;
    }
    return string;
}

const Str *intern(Interner *interner, const char *text, size_t length) {
    text = length ? text : "";
    uint64_t hash = hash_bytes(text, length, 0);
    Slot *recent = &interner->recent[hash % RECENT_COUNT];
    if (!slot_holds(recent, hash, text, length)) {
        *recent = (Slot){hash, intern_slowly(interner, hash, text, length)};
    }
    return recent->string;
}

void intern_soon(const Interner *interner, const char *text, size_t length) {
    Strings *strings = interner->strings;
    uint64_t hash = hash_bytes(text, length, 0);
    size_t mask = strings->hinted_masks[shard_of(hash)];
    const Slot *slots = strings->hinted_slots[shard_of(hash)];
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

static int fold_case(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool keyword_is(const char *text, size_t length, const char *keyword) {
    for (size_t i = 0; i < length; i++) {
        if (!keyword[i] || fold_case(text[i]) != fold_case(keyword[i])) {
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
