#include "base/str.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/arena.h"
#include "base/hash.h"

enum { SHARD_COUNT = 64, RECENT_COUNT = 2048, IDS_PER_CLAIM = 256 };

typedef struct Slot {
    uint64_t hash;
    const Str *string;
} Slot;

typedef struct Shard {
    pthread_mutex_t lock;
    Slot *slots;
    size_t count, capacity;
} Shard;

struct Interner {
    Strings *strings;
    Arena arena;
    uint32_t next_id;
    Slot recent[RECENT_COUNT]; // answers for repeated names without a lock
};

struct Strings {
    Heap *heap;
    Interner **interners;
    atomic_uint id_limit;
    Shard shards[SHARD_COUNT];
};

Strings *strings_create(Heap *heap, unsigned thread_count) {
    Strings *strings = HEAP_NEW(heap, Strings, 1);
    strings->heap = heap;
    strings->interners = HEAP_NEW(heap, Interner *, thread_count);
    for (size_t i = 0; i < SHARD_COUNT; i++) {
        pthread_mutex_init(&strings->shards[i].lock, NULL);
    }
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

static bool make_room(Heap *heap, Shard *shard) {
    if (shard->count * 3 < shard->capacity * 2) {
        return true;
    }
    size_t capacity = MAX(shard->capacity * 4, 16);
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
    return true;
}

// The string that the set holds. If it holds none, `candidate` (which may be null) goes in.
static const Str *find_or_put(Strings *strings, uint64_t hash, const char *text, size_t length,
                              const Str *candidate) {
    Shard *shard = &strings->shards[(hash >> 48) % SHARD_COUNT];
    pthread_mutex_lock(&shard->lock);
    if (!make_room(strings->heap, shard)) {
        pthread_mutex_unlock(&shard->lock);
        heap_exhausted();
    }
    Slot *slot = probe(shard, hash, text, length);
    if (!slot->string && candidate) {
        *slot = (Slot){hash, candidate};
        shard->count++;
    }
    const Str *string = slot->string;
    pthread_mutex_unlock(&shard->lock);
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

static const Str *make_string(Interner *interner, const char *text, size_t length) {
    Str *string = arena_alloc(&interner->arena, sizeof *string + length);
    if (interner->next_id % IDS_PER_CLAIM == 0) {
        interner->next_id = atomic_fetch_add(&interner->strings->id_limit, IDS_PER_CLAIM);
    }
    string->id = interner->next_id++;
    string->length = (uint32_t)length;
    memcpy(string->text, text, length);
    string->text[length] = '\0';
    string->plain = is_plain(text, length);
    return string;
}

const Str *intern(Interner *interner, const char *text, size_t length) {
    text = length ? text : "";
    uint64_t hash = hash_bytes(text, length, 0);
    Slot *recent = &interner->recent[hash % RECENT_COUNT];
    if (slot_holds(recent, hash, text, length)) {
        return recent->string;
    }
    const Str *string = find_or_put(interner->strings, hash, text, length, NULL);
    if (!string) {
        string =
            find_or_put(interner->strings, hash, text, length, make_string(interner, text, length));
    }
    *recent = (Slot){hash, string};
    return string;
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
