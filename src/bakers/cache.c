#include "bakers/cache.h"

#include "base/hash.h"

// Beyond this many generations, the least used one goes, and its objects are baked again.
enum { MOST_GENERATIONS = 32, RECENT_COUNT = 512 };

typedef struct CachedOutput {
    uint64_t key;
    const ObjectOutput *baked;
    const RecordedRead *questions;
    uint32_t question_count;
    uint32_t generation;
    const struct CachedOutput *next; // of its generation
} CachedOutput;

typedef struct Generation {
    Heap *heap;     // null if this one is free
    uint32_t round; // of the input cache
    const CachedOutput *cached;
} Generation;

// Output that has this pass's archetypes already, and holds for any object with that content.
typedef struct RecentOutput {
    uint64_t key;
    const ObjectOutput *baked;
    uint32_t generation;
} RecentOutput;

// What one thread has done in the pass under way.
typedef struct ThreadState {
    Text key;
    ARRAY(const Type *) types;
    CachedOutput *first, *last; // new output
    BakerCacheCounts counts;
    uint32_t uses[MOST_GENERATIONS];
    RecentOutput *recent; // in the job's memory
} ThreadState;

struct BakerCache {
    Heap *heap;
    uint64_t definitions; // a digest of those that the output was made with
    Map by_key;           // null for output that has been freed
    size_t cached_count;
    Generation generations[MOST_GENERATIONS];

    // During a pass.
    const Input *input;
    unsigned thread_count;
    uint32_t current; // its generation
    Arena *arenas;
    ThreadState *states;
};

BakerCache *baker_cache_create(Heap *heap) {
    BakerCache *cache = HEAP_NEW(heap, BakerCache, 1);
    *cache = (BakerCache){.heap = heap, .by_key.heap = heap};
    return cache;
}

static void free_generation(BakerCache *cache, Generation *generation) {
    for (const CachedOutput *cached = generation->cached; cached; cached = cached->next) {
        MapValue *entry = map_find(&cache->by_key, cached->key);
        if (entry && entry->constant == cached) {
            entry->constant = NULL;
        }
        cache->cached_count--;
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

static uint64_t digest_definitions(const Library *library, const Input *input,
                                   const char *const *plugins, size_t plugin_count, Heap *heap) {
    Text bytes = {.heap = heap};
    for (size_t i = 0; i < library->documents.count; i++) {
        const Document *document = library->documents.items[i];
        if (document->is_script) {
            text_format(&bytes, "script %zu ", document->source->size);
            text_add(&bytes, document->source->text, document->source->size);
        }
        if (document->targets) {
            values_add_digest(document->targets, 1, NULL, &bytes);
        }
        if (document->profiles) {
            values_add_digest(document->profiles, 1, NULL, &bytes);
        }
        if (document->types || document->bakers) {
            const Value none = {0};
            values_add_digest(document->types ? document->types : &none, 1, NULL, &bytes);
            values_add_digest(document->bakers ? document->bakers : &none, 1, NULL, &bytes);
        }
    }
    text_format(&bytes, "edition %u ", library->edition->number);
    for (size_t i = 0; i < plugin_count; i++) {
        text_format(&bytes, "%u ", input_unchanged_since(input, plugins[i]));
    }
    const char *all = text_string(&bytes);
    return hash_bytes(all, bytes.length, 0);
}

Workers baker_cache_begin(BakerCache *cache, const Library *library, const Input *input,
                          const char *const *plugins, size_t plugin_count, const Workers *workers) {
    assert(!cache->states); // the last pass has ended
    cache->input = input;
    cache->thread_count = pool_size(workers->pool);
    uint64_t definitions = digest_definitions(library, input, plugins, plugin_count, workers->heap);
    if (definitions != cache->definitions) {
        baker_cache_forget(cache);
        cache->definitions = definitions;
    }
    for (cache->current = 0; cache->generations[cache->current].heap;) {
        cache->current++; // baker_cache_end has left one free
        assert(cache->current < MOST_GENERATIONS);
    }
    Heap *heap = heap_create(cache->heap);
    cache->generations[cache->current] =
        (Generation){.heap = heap, .round = cache_shared(input->cache)->round};
    cache->states = HEAP_NEW(heap, ThreadState, cache->thread_count);
    for (unsigned i = 0; i < cache->thread_count; i++) {
        cache->states[i].key.heap = heap;
    }
    Workers lasting = workers_create(heap, workers->pool, workers->strings, workers->diags);
    cache->arenas = lasting.arenas;
    return lasting;
}

// ---- During a pass

static uint64_t content_key(ThreadState *state, const Node *node, const Sources *sources) {
    state->key.length = 0;
    values_add_digest(node->components, node->component_count, sources, &state->key);
    return hash_bytes(state->key.data, state->key.length, 0);
}

// Output that depends on where its object is goes by the object's path and files too.
static uint64_t placed_key(ThreadState *state, const DependencyRecorder *recorder,
                           uint32_t object) {
    uint64_t content = content_key(state, recorder->scene->nodes[object], recorder->sources);
    state->key.length = 0;
    tree_add_path(&recorder->scene->tree, object, &state->key);
    return hash_bytes(state->key.data, state->key.length, content);
}

static bool still_holds(const BakerCache *cache, const CachedOutput *cached,
                        DependencyRecorder *recorder) {
    const ObjectOutputExtra *extra = cached->baked->extra;
    for (uint32_t i = 0; extra && i < extra->file_count; i++) {
        if (input_unchanged_since(cache->input, extra->files[i]->text) >
            cache->generations[cached->generation].round) {
            return false;
        }
    }
    return recorder_confirms(recorder, cached->questions, cached->question_count);
}

// The same output with this pass's archetypes. The definitions are equal, so types have the same
// indices.
static const ObjectOutput *with_new_archetypes(ThreadState *state, const ObjectOutput *old,
                                               const World *world, Worker *worker) {
    uint32_t count = old->archetype->count;
    array_reserve(state->key.heap, &state->types, count);
    for (uint32_t i = 0; i < count; i++) {
        state->types.items[i] = world->schema->types.items[old->archetype->types[i]->index];
    }
    ObjectOutput *baked = arena_copy(worker->arena, old, sizeof *old + count * sizeof(void *));
    baked->archetype = archetype_of(world->archetypes, worker->thread, state->types.items, count);
    if (old->extra && old->extra->additional_count) {
        ObjectOutputExtra *extra = arena_copy(worker->arena, old->extra, sizeof *extra);
        AdditionalEntity *additional = arena_copy(worker->arena, extra->additional,
                                                  extra->additional_count * sizeof *additional);
        for (uint32_t i = 0; i < extra->additional_count; i++) {
            additional[i].baked = with_new_archetypes(state, additional[i].baked, world, worker);
        }
        extra->additional = additional;
        baked->extra = extra;
    }
    return baked;
}

// Whether the output has a name of a file or a path, which mean what they do where they are
// written.
static bool depends_on_its_file(const ObjectOutput *baked) {
    const ObjectOutputExtra *extra = baked->extra;
    bool depends = extra && extra->file_count;
    for (uint32_t i = 0; extra && i < extra->reference_count; i++) {
        depends |= extra->references[i].file != 0;
    }
    return depends;
}

static const ObjectOutput *bake_and_cache(BakerCache *cache, bake_baker *baker, uint32_t object,
                                          uint64_t key, const Worker *worker) {
    ThreadState *state = &cache->states[worker->thread];
    const DependencyRecorder *recorder = baker_recorder(baker);
    Worker lasting = *worker;
    lasting.arena = &cache->arenas[worker->thread];
    size_t faults_before = worker->diags->list.count;
    const ObjectOutput *baked = baker_run(baker, object, &lasting);
    state->counts.baked++;
    // Diagnostics are not cached: their bakers run again. So do those that a limit has cut short.
    if (worker->diags->list.count > faults_before || baker_is_stopped(baker)) {
        return baked;
    }
    bool placed = recorder->used || depends_on_its_file(baked);
    CachedOutput *cached = NEW(lasting.arena, CachedOutput);
    *cached = (CachedOutput){placed ? placed_key(state, recorder, object) : key,
                             baked,
                             arena_copy(lasting.arena, recorder->questions.items,
                                        recorder->questions.count * sizeof(RecordedRead)),
                             (uint32_t)recorder->questions.count,
                             cache->current,
                             state->first};
    state->last = state->last ? state->last : cached;
    state->first = cached;
    state->uses[cache->current]++;
    return baked;
}

const ObjectOutput *baker_cache_run(BakerCache *cache, const World *world, bake_baker *baker,
                                    uint32_t object, Worker *worker) {
    ThreadState *state = &cache->states[worker->thread];
    DependencyRecorder *recorder = baker_recorder(baker);
    const Node *node = recorder->scene->nodes[object];
    __builtin_prefetch(
        recorder->scene->nodes[MIN(object + 4, recorder->scene->tree.count - 1)]->components);
    if (node->component_count == 0) {
        return NULL;
    }
    state->counts.objects++;
    recorder_start(recorder, object, worker);
    uint64_t key = content_key(state, node, NULL);
    state->recent =
        state->recent ? state->recent : NEW_ARRAY(worker->arena, RecentOutput, RECENT_COUNT);
    RecentOutput *recent = &state->recent[key % RECENT_COUNT];
    if (recent->baked && recent->key == key) {
        state->uses[recent->generation]++;
        return recent->baked;
    }
    const CachedOutput *cached = map_pointer(&cache->by_key, key);
    if (!cached && cache->cached_count) {
        cached = map_pointer(&cache->by_key, placed_key(state, recorder, object));
    }
    if (!cached || !still_holds(cache, cached, recorder)) {
        recorder_start(recorder, object, worker);
        return bake_and_cache(cache, baker, object, key, worker);
    }
    state->uses[cached->generation]++;
    state->counts.shared_places |= cached->baked->extra != NULL;
    const ObjectOutput *baked = with_new_archetypes(state, cached->baked, world, worker);
    if (cached->key == key) {
        *recent = (RecentOutput){key, baked, cached->generation};
    }
    return baked;
}

BakerCacheCounts baker_cache_counts(const BakerCache *cache) {
    BakerCacheCounts all = {0};
    for (unsigned i = 0; cache->states && i < cache->thread_count; i++) {
        all.objects += cache->states[i].counts.objects;
        all.baked += cache->states[i].counts.baked;
        all.shared_places |= cache->states[i].counts.shared_places;
    }
    return all;
}

// ---- After a pass

static void index_generation(BakerCache *cache, const Generation *generation) {
    for (const CachedOutput *cached = generation->cached; cached; cached = cached->next) {
        map_insert(&cache->by_key, cached->key, NULL)->constant = cached;
    }
}

// The map cannot forget a key, so it is made again once most of them are dead.
static void compact(BakerCache *cache) {
    if (cache->by_key.count <= 2 * cache->cached_count + 1024) {
        return;
    }
    Map old = cache->by_key;
    cache->by_key = (Map){.heap = cache->heap};
    for (size_t i = 0; i < MOST_GENERATIONS; i++) {
        for (const CachedOutput *cached = cache->generations[i].cached; cached;
             cached = cached->next) {
            if (map_pointer(&old, cached->key) == cached) {
                map_insert(&cache->by_key, cached->key, NULL)->constant = cached;
            }
        }
    }
    map_clear(&old);
}

void baker_cache_end(BakerCache *cache) {
    if (!cache->states) {
        return;
    }
    Generation *current = &cache->generations[cache->current];
    bool bakers_ran = baker_cache_counts(cache).objects > 0;
    uint64_t uses[MOST_GENERATIONS] = {0};
    for (ThreadState *state = cache->states; state < cache->states + cache->thread_count; state++) {
        if (state->first) {
            state->last->next = current->cached;
            current->cached = state->first;
        }
        for (size_t i = 0; i < MOST_GENERATIONS; i++) {
            uses[i] += state->uses[i];
        }
    }
    cache->states = NULL;
    cache->cached_count += uses[cache->current];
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
