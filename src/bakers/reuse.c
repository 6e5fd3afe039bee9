#include "bakers/reuse.h"

#include "base/hash.h"

// Beyond this many, the least used goes, and its objects are baked again.
enum { MOST_GENERATIONS = 32, RECENT_COUNT = 512 };

typedef struct Kept {
    uint64_t key;
    const Baked *baked;
    const Question *questions;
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
    ReuseCounts counts;
    uint32_t uses[MOST_GENERATIONS];
    Recent *recent; // in the job's memory
} Share;

struct Reuse {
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

Reuse *reuse_create(Heap *heap, unsigned thread_count, FileAge *file_age, const void *context) {
    Reuse *reuse = HEAP_NEW(heap, Reuse, 1);
    *reuse = (Reuse){heap, thread_count, file_age, context, .by_key.heap = heap};
    return reuse;
}

static void free_generation(Reuse *reuse, Generation *generation) {
    for (const Kept *kept = generation->kept; kept; kept = kept->next) {
        MapValue *entry = map_find(&reuse->by_key, kept->key);
        if (entry && entry->constant == kept) {
            entry->constant = NULL;
        }
        reuse->kept_count--;
    }
    heap_destroy(generation->heap);
    *generation = (Generation){0};
}

void reuse_forget(Reuse *reuse) {
    map_clear(&reuse->by_key);
    for (size_t i = 0; i < MOST_GENERATIONS; i++) {
        free_generation(reuse, &reuse->generations[i]);
    }
}

Crew reuse_begin(Reuse *reuse, uint32_t pass, uint64_t definitions, const Crew *crew) {
    if (definitions != reuse->definitions) {
        reuse_forget(reuse);
        reuse->definitions = definitions;
    }
    for (reuse->current = 0; reuse->generations[reuse->current].heap;) {
        reuse->current++; // reuse_end has left one free
    }
    Heap *heap = heap_create(reuse->heap);
    reuse->generations[reuse->current] = (Generation){heap, pass, NULL};
    reuse->shares = HEAP_NEW(heap, Share, reuse->thread_count);
    for (unsigned i = 0; i < reuse->thread_count; i++) {
        reuse->shares[i].key.heap = heap;
    }
    Crew lasting = crew_create(heap, crew->pool, crew->strings, crew->diags);
    reuse->arenas = lasting.arenas;
    return lasting;
}

// ---- During a pass

static uint64_t content_key(Share *share, const Node *node, const Sources *sources) {
    share->key.length = 0;
    values_add_digest(node->components, node->component_count, sources, &share->key);
    return hash_bytes(share->key.data, share->key.length, 0);
}

// Output that depends on where its object is goes by the object's path and files too.
static uint64_t placed_key(Share *share, const Lookout *lookout, uint32_t object) {
    uint64_t content = content_key(share, lookout->scene->nodes[object], lookout->sources);
    share->key.length = 0;
    tree_add_path(&lookout->scene->tree, object, &share->key);
    return hash_bytes(share->key.data, share->key.length, content);
}

static bool still_holds(const Reuse *reuse, const Kept *kept, Lookout *lookout) {
    const BakedMore *more = kept->baked->more;
    for (uint32_t i = 0; more && i < more->file_count; i++) {
        if (reuse->file_age(reuse->context, more->files[i]->text) >
            reuse->generations[kept->generation].pass) {
            return false;
        }
    }
    return lookout_confirms(lookout, kept->questions, kept->question_count);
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

static const Baked *bake_and_keep(Reuse *reuse, bake_baker *baker, uint32_t object, uint64_t key,
                                  const Worker *worker) {
    Share *share = &reuse->shares[worker->thread];
    const Lookout *lookout = baker_lookout(baker);
    Worker lasting = *worker;
    lasting.arena = &reuse->arenas[worker->thread];
    size_t faults_before = worker->diags->list.count;
    const Baked *baked = baker_run(baker, object, &lasting);
    share->counts.baked++;
    // Diagnostics are not kept: their bakers run again.
    if (worker->diags->list.count > faults_before) {
        return baked;
    }
    bool placed = lookout->used || (baked->more && baked->more->file_count);
    Kept *kept = NEW(lasting.arena, Kept);
    *kept = (Kept){placed ? placed_key(share, lookout, object) : key,
                   baked,
                   arena_copy(lasting.arena, lookout->questions.items,
                              lookout->questions.count * sizeof(Question)),
                   (uint32_t)lookout->questions.count,
                   reuse->current,
                   share->first};
    share->last = share->last ? share->last : kept;
    share->first = kept;
    share->uses[reuse->current]++;
    return baked;
}

const Baked *reuse_run(Reuse *reuse, const World *world, bake_baker *baker, uint32_t object,
                       Worker *worker) {
    Share *share = &reuse->shares[worker->thread];
    Lookout *lookout = baker_lookout(baker);
    const Node *node = lookout->scene->nodes[object];
    __builtin_prefetch(
        lookout->scene->nodes[MIN(object + 4, lookout->scene->tree.count - 1)]->components);
    if (node->component_count == 0) {
        return NULL;
    }
    share->counts.objects++;
    lookout_start(lookout, object, worker);
    uint64_t key = content_key(share, node, NULL);
    share->recent = share->recent ? share->recent : NEW_ARRAY(worker->arena, Recent, RECENT_COUNT);
    Recent *recent = &share->recent[key % RECENT_COUNT];
    if (recent->baked && recent->key == key) {
        share->uses[recent->generation]++;
        return recent->baked;
    }
    const Kept *kept = map_pointer(&reuse->by_key, key);
    if (!kept && reuse->kept_count) {
        kept = map_pointer(&reuse->by_key, placed_key(share, lookout, object));
    }
    if (!kept || !still_holds(reuse, kept, lookout)) {
        lookout_start(lookout, object, worker);
        return bake_and_keep(reuse, baker, object, key, worker);
    }
    share->uses[kept->generation]++;
    share->counts.shared_places |= kept->baked->more != NULL;
    const Baked *baked = renew(share, kept->baked, world, worker);
    if (kept->key == key) {
        *recent = (Recent){key, baked, kept->generation};
    }
    return baked;
}

ReuseCounts reuse_counts(const Reuse *reuse) {
    ReuseCounts all = {0};
    for (unsigned i = 0; reuse->shares && i < reuse->thread_count; i++) {
        all.objects += reuse->shares[i].counts.objects;
        all.baked += reuse->shares[i].counts.baked;
        all.shared_places |= reuse->shares[i].counts.shared_places;
    }
    return all;
}

// ---- After a pass

static void index_generation(Reuse *reuse, const Generation *generation) {
    for (const Kept *kept = generation->kept; kept; kept = kept->next) {
        map_insert(&reuse->by_key, kept->key, NULL)->constant = kept;
    }
}

// The map cannot forget a key, so it is made again once most of them are dead.
static void compact(Reuse *reuse) {
    if (reuse->by_key.count <= 2 * reuse->kept_count + 1024) {
        return;
    }
    Map old = reuse->by_key;
    reuse->by_key = (Map){.heap = reuse->heap};
    for (size_t i = 0; i < MOST_GENERATIONS; i++) {
        for (const Kept *kept = reuse->generations[i].kept; kept; kept = kept->next) {
            if (map_pointer(&old, kept->key) == kept) {
                map_insert(&reuse->by_key, kept->key, NULL)->constant = kept;
            }
        }
    }
    map_clear(&old);
}

void reuse_end(Reuse *reuse) {
    if (!reuse->shares) {
        return;
    }
    Generation *current = &reuse->generations[reuse->current];
    bool bakers_ran = reuse_counts(reuse).objects > 0;
    uint64_t uses[MOST_GENERATIONS] = {0};
    for (Share *share = reuse->shares; share < reuse->shares + reuse->thread_count; share++) {
        if (share->first) {
            share->last->next = current->kept;
            current->kept = share->first;
        }
        for (size_t i = 0; i < MOST_GENERATIONS; i++) {
            uses[i] += share->uses[i];
        }
    }
    reuse->shares = NULL;
    reuse->kept_count += uses[reuse->current];
    index_generation(reuse, current);
    size_t least_used = 0;
    for (size_t i = 0; i < MOST_GENERATIONS; i++) {
        if (uses[i] == 0 && (bakers_ran || i == reuse->current)) {
            free_generation(reuse, &reuse->generations[i]);
        }
        bool is_free = !reuse->generations[i].heap;
        if (is_free || (reuse->generations[least_used].heap && uses[i] < uses[least_used])) {
            least_used = i;
        }
    }
    free_generation(reuse, &reuse->generations[least_used]);
    compact(reuse);
}
