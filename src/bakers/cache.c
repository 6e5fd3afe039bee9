#include "bakers/cache.h"

#include "base/hash.h"

// Beyond this many, the least used goes, and its objects are baked again.
enum { MOST_GENERATIONS = 32, RECENT_COUNT = 512 };

typedef struct Kept {
    uint64_t key;
    const Baked *baked;
    const RecordedRead *questions;
    uint32_t question_count;
    uint32_t generation;
    const struct Kept *next; // of its generation
} Kept;

typedef struct Generation {
    Heap *heap; // null if this one is free
    uint32_t pass;
    const Kept *kept;
} Generation;

// Output that has been renewed for this pass, and holds for any object with that content.
typedef struct Recent {
    uint64_t key;
    const Baked *baked;
    uint32_t generation;
} Recent;

// One thread's part in a pass.
typedef struct Share {
    Text key;
    ARRAY(const Type *) types;
    Kept *first, *last; // new output
    BakerCacheCounts counts;
    uint32_t uses[MOST_GENERATIONS];
    Recent *recent; // in the job's memory
} Share;

struct BakerCache {
    Heap *heap;
    unsigned thread_count;
    FileAge *file_age;
    const void *context;
    uint64_t definitions;
    Map by_key; // null for output that has been freed
    size_t kept_count;
    Generation generations[MOST_GENERATIONS];

    // During a pass.
    uint32_t current;
    Arena *arenas;
    Share *shares;
};

BakerCache *baker_cache_create(Heap *heap, unsigned thread_count, FileAge *file_age,
                               const void *context) {
    BakerCache *cache = HEAP_NEW(heap, BakerCache, 1);
    *cache = (BakerCache){heap, thread_count, file_age, context, .by_key.heap = heap};
    return cache;
}

static void free_generation(BakerCache *cache, Generation *generation) {
    for (const Kept *kept = generation->kept; kept; kept = kept->next) {
        MapValue *entry = map_find(&cache->by_key, kept->key);
        if (entry && entry->constant == kept) {
            entry->constant = NULL;
        }
        cache->kept_count--;
    }
    heap_destroy(generation->heap);
    *generation = (Generation){0};
}

void baker_cache_forget(BakerCache *cache) {
    map_clear(&cache->by_key);
    for (size_t i = 0; i < MOST_GENERATIONS; i++) {
        free_generation(cache, &cache->generations[i]);
    }
}

Workers baker_cache_begin(BakerCache *cache, uint32_t pass, uint64_t definitions,
                          const Workers *workers) {
    if (definitions != cache->definitions) {
        baker_cache_forget(cache);
        cache->definitions = definitions;
    }
    for (cache->current = 0; cache->generations[cache->current].heap;) {
        cache->current++; // baker_cache_end has left one free
    }
    Heap *heap = heap_create(cache->heap);
    cache->generations[cache->current] = (Generation){heap, pass, NULL};
    cache->shares = HEAP_NEW(heap, Share, cache->thread_count);
    for (unsigned i = 0; i < cache->thread_count; i++) {
        cache->shares[i].key.heap = heap;
    }
    Workers lasting = workers_create(heap, workers->pool, workers->strings, workers->diags);
    cache->arenas = lasting.arenas;
    return lasting;
}

// ---- During a pass

static uint64_t content_key(Share *share, const Node *node, const Sources *sources) {
    share->key.length = 0;
    values_add_digest(node->components, node->component_count, sources, &share->key);
    return hash_bytes(share->key.data, share->key.length, 0);
}

// Output that depends on where its object is goes by the object's path and files too.
static uint64_t placed_key(Share *share, const DependencyRecorder *recorder, uint32_t object) {
    uint64_t content = content_key(share, recorder->scene->nodes[object], recorder->sources);
    share->key.length = 0;
    tree_add_path(&recorder->scene->tree, object, &share->key);
    return hash_bytes(share->key.data, share->key.length, content);
}

static bool still_holds(const BakerCache *cache, const Kept *kept, DependencyRecorder *recorder) {
    const BakedMore *more = kept->baked->more;
    for (uint32_t i = 0; more && i < more->file_count; i++) {
        if (cache->file_age(cache->context, more->files[i]->text) >
            cache->generations[kept->generation].pass) {
            return false;
        }
    }
    return recorder_confirms(recorder, kept->questions, kept->question_count);
}

// The same output with this pass's archetypes. The definitions are equal, so types have the same
// indices.
static const Baked *renew(Share *share, const Baked *old, const World *world, Worker *worker) {
    uint32_t count = old->archetype->count;
    array_reserve(share->key.heap, &share->types, count);
    for (uint32_t i = 0; i < count; i++) {
        share->types.items[i] = world->schema->types.items[old->archetype->types[i]->index];
    }
    Baked *baked = arena_copy(worker->arena, old, sizeof *old + count * sizeof(void *));
    baked->archetype = archetype_of(world->archetypes, worker->thread, share->types.items, count);
    if (old->more && old->more->additional_count) {
        BakedMore *more = arena_copy(worker->arena, old->more, sizeof *more);
        Additional *additional = arena_copy(worker->arena, more->additional,
                                            more->additional_count * sizeof *additional);
        for (uint32_t i = 0; i < more->additional_count; i++) {
            additional[i].baked = renew(share, additional[i].baked, world, worker);
        }
        more->additional = additional;
        baked->more = more;
    }
    return baked;
}

static const Baked *bake_and_keep(BakerCache *cache, bake_baker *baker, uint32_t object,
                                  uint64_t key, const Worker *worker) {
    Share *share = &cache->shares[worker->thread];
    const DependencyRecorder *recorder = baker_recorder(baker);
    Worker lasting = *worker;
    lasting.arena = &cache->arenas[worker->thread];
    size_t faults_before = worker->diags->list.count;
    const Baked *baked = baker_run(baker, object, &lasting);
    share->counts.baked++;
    // Diagnostics are not kept: their bakers run again.
    if (worker->diags->list.count > faults_before) {
        return baked;
    }
    bool placed = recorder->used || (baked->more && baked->more->file_count);
    Kept *kept = NEW(lasting.arena, Kept);
    *kept = (Kept){placed ? placed_key(share, recorder, object) : key,
                   baked,
                   arena_copy(lasting.arena, recorder->questions.items,
                              recorder->questions.count * sizeof(RecordedRead)),
                   (uint32_t)recorder->questions.count,
                   cache->current,
                   share->first};
    share->last = share->last ? share->last : kept;
    share->first = kept;
    share->uses[cache->current]++;
    return baked;
}

const Baked *baker_cache_run(BakerCache *cache, const World *world, bake_baker *baker,
                             uint32_t object, Worker *worker) {
    Share *share = &cache->shares[worker->thread];
    DependencyRecorder *recorder = baker_recorder(baker);
    const Node *node = recorder->scene->nodes[object];
    __builtin_prefetch(
        recorder->scene->nodes[MIN(object + 4, recorder->scene->tree.count - 1)]->components);
    if (node->component_count == 0) {
        return NULL;
    }
    share->counts.objects++;
    recorder_start(recorder, object, worker);
    uint64_t key = content_key(share, node, NULL);
    share->recent = share->recent ? share->recent : NEW_ARRAY(worker->arena, Recent, RECENT_COUNT);
    Recent *recent = &share->recent[key % RECENT_COUNT];
    if (recent->baked && recent->key == key) {
        share->uses[recent->generation]++;
        return recent->baked;
    }
    const Kept *kept = map_pointer(&cache->by_key, key);
    if (!kept && cache->kept_count) {
        kept = map_pointer(&cache->by_key, placed_key(share, recorder, object));
    }
    if (!kept || !still_holds(cache, kept, recorder)) {
        recorder_start(recorder, object, worker);
        return bake_and_keep(cache, baker, object, key, worker);
    }
    share->uses[kept->generation]++;
    share->counts.shared_places |= kept->baked->more != NULL;
    const Baked *baked = renew(share, kept->baked, world, worker);
    if (kept->key == key) {
        *recent = (Recent){key, baked, kept->generation};
    }
    return baked;
}

BakerCacheCounts baker_cache_counts(const BakerCache *cache) {
    BakerCacheCounts all = {0};
    for (unsigned i = 0; cache->shares && i < cache->thread_count; i++) {
        all.objects += cache->shares[i].counts.objects;
        all.baked += cache->shares[i].counts.baked;
        all.shared_places |= cache->shares[i].counts.shared_places;
    }
    return all;
}

// ---- After a pass

static void index_generation(BakerCache *cache, const Generation *generation) {
    for (const Kept *kept = generation->kept; kept; kept = kept->next) {
        map_insert(&cache->by_key, kept->key, NULL)->constant = kept;
    }
}

// The map cannot forget a key, so it is made again once most of them are dead.
static void compact(BakerCache *cache) {
    if (cache->by_key.count <= 2 * cache->kept_count + 1024) {
        return;
    }
    Map old = cache->by_key;
    cache->by_key = (Map){.heap = cache->heap};
    for (size_t i = 0; i < MOST_GENERATIONS; i++) {
        for (const Kept *kept = cache->generations[i].kept; kept; kept = kept->next) {
            if (map_pointer(&old, kept->key) == kept) {
                map_insert(&cache->by_key, kept->key, NULL)->constant = kept;
            }
        }
    }
    map_clear(&old);
}

void baker_cache_end(BakerCache *cache) {
    if (!cache->shares) {
        return;
    }
    Generation *current = &cache->generations[cache->current];
    bool bakers_ran = baker_cache_counts(cache).objects > 0;
    uint64_t uses[MOST_GENERATIONS] = {0};
    for (Share *share = cache->shares; share < cache->shares + cache->thread_count; share++) {
        if (share->first) {
            share->last->next = current->kept;
            current->kept = share->first;
        }
        for (size_t i = 0; i < MOST_GENERATIONS; i++) {
            uses[i] += share->uses[i];
        }
    }
    cache->shares = NULL;
    cache->kept_count += uses[cache->current];
    index_generation(cache, current);
    size_t least_used = 0;
    for (size_t i = 0; i < MOST_GENERATIONS; i++) {
        if (uses[i] == 0 && (bakers_ran || i == cache->current)) {
            free_generation(cache, &cache->generations[i]);
        }
        bool is_free = !cache->generations[i].heap;
        if (is_free || (cache->generations[least_used].heap && uses[i] < uses[least_used])) {
            least_used = i;
        }
    }
    free_generation(cache, &cache->generations[least_used]);
    compact(cache);
}
