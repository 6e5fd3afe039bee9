// Running the bakers of every object, and of each prefab that is exported or that a reference
// names.
#include "bakers/cache.h"

// Baking the objects that are new: first the scene's, then those of each set of prefab entities.
typedef struct BakerRound {
    const Baking *baking;
    BakerOutput *output;
    bake_baker **bakers; // one a thread
    uint32_t first, end;
    Indices *with_extra; // one for each batch
    bool *saw_baking_only;
} BakerRound;

typedef ARRAY(Prefab *) Prefabs;

static void bake_batch(void *context, size_t batch, Worker *worker) {
    const BakerRound *round = context;
    uint32_t first = round->first + page_first(batch);
    BakerCache *cache = round->baking->cache;
    bake_baker *baker = round->bakers[worker->thread];
    Indices with_extra = {0};
    unsigned core_bits = 0;
    for (uint32_t object = first; object < MIN(first + PAGE_ENTITIES, round->end); object++) {
        // The loop is bound by the wait for each node's components.
        __builtin_prefetch(
            &round->baking->scene->nodes[MIN(object + 8, round->end - 1)]->components);
        const ObjectOutput *baked =
            round->output->dropped.items[object] ? NULL
            : cache ? baker_cache_run(cache, &round->baking->world, baker, object, worker)
                    : baker_run(baker, object, worker);
        round->output->of_object.items[object] = baked;
        core_bits |= baked ? baked->archetype->core_bits : 0;
        if (baked && baked->extra) {
            array_push(round->output->scratch, &with_extra, object);
        }
    }
    round->with_extra[batch] = with_extra;
    round->saw_baking_only[batch] = core_bits & CORE_BIT(CORE_BAKING_ONLY);
}

static void mark_baking_only(const BakerRound *round, uint32_t first, uint32_t end) {
    const Tree *tree = &round->baking->scene->tree;
    uint8_t *marks = round->output->baking_only.items;
    for (uint32_t object = first; object < end; object++) {
        const ObjectOutput *baked = round->output->of_object.items[object];
        if (!marks[object] && baked && (baked->archetype->core_bits & CORE_BIT(CORE_BAKING_ONLY))) {
            memset(marks + object, 1, tree->ends[object] - object);
        }
    }
}

static void mark_dropped(const BakerRound *round) {
    const Scene *scene = round->baking->scene;
    const Target *target = round->baking->targets->chosen;
    uint8_t *marks = round->output->dropped.items;
    memset(marks + round->first, 0, round->end - round->first);
    for (uint32_t object = round->first; target && target->drop.count && object < round->end;
         object++) {
        if (!marks[object] && target_drops(target, scene->nodes[object])) {
            memset(marks + object, 1, scene->tree.ends[object] - object);
        }
    }
}

static void bake_new_objects(BakerRound *round) {
    BakerOutput *output = round->output;
    round->first = round->end;
    round->end = round->baking->scene->tree.count;
    size_t batches = (round->end - round->first + PAGE_ENTITIES - 1) / PAGE_ENTITIES;
    array_reserve(output->scratch, &output->of_object, round->end);
    array_reserve(output->scratch, &output->baking_only, round->end);
    array_reserve(output->scratch, &output->dropped, round->end);
    output->of_object.count = output->baking_only.count = output->dropped.count = round->end;
    mark_dropped(round);
    memset(output->baking_only.items + round->first, 0, round->end - round->first);
    round->with_extra = HEAP_NEW(output->scratch, Indices, batches);
    round->saw_baking_only = HEAP_NEW(output->scratch, bool, batches);
    workers_run(round->baking->workers, batches, bake_batch, round);
    for (size_t batch = 0; batch < batches; batch++) {
        uint32_t first = round->first + page_first(batch);
        if (round->saw_baking_only[batch]) {
            mark_baking_only(round, first, MIN(first + PAGE_ENTITIES, round->end));
        }
        for (size_t i = 0; i < round->with_extra[batch].count; i++) {
            array_push(output->scratch, &output->with_extra, round->with_extra[batch].items[i]);
        }
    }
}

static int by_name(const void *a, const void *b) {
    return str_compare((*(Prefab *const *)a)->definition.name,
                       (*(Prefab *const *)b)->definition.name);
}

// The prefabs that the objects from `with_extra[from]` on are the first to name.
static void find_named_prefabs(const BakerOutput *output, size_t from, Finder *finder, Map *seen,
                               Prefabs *named) {
    named->count = 0;
    for (size_t i = from; i < output->with_extra.count; i++) {
        uint32_t object = output->with_extra.items[i];
        const ObjectOutputExtra *extra = output->of_object.items[object]->extra;
        for (uint32_t j = 0; j < extra->reference_count; j++) {
            const Str *name = reference_prefab(finder, extra->references[j].text->string->text);
            Prefab *prefab = name ? library_prefab(finder->scene->library, name) : NULL;
            if (!prefab) {
                continue;
            }
            prefab->used = true;
            if (!output->baking_only.items[object] && !map_insert(seen, name->id, NULL)->index++) {
                array_push(output->scratch, named, prefab);
            }
        }
    }
    array_sort(named, by_name);
}

static Prefabs find_exported_prefabs(const Library *library, Map *seen) {
    Prefabs exported = {0};
    for (size_t i = 0; i < library->prefabs.count; i++) {
        Prefab *prefab = library->prefabs.items[i];
        if (prefab_is_exported(prefab)) {
            prefab->used = true;
            map_insert(seen, prefab->definition.name->id, NULL)->index++;
            array_push(seen->heap, &exported, prefab);
        }
    }
    array_sort(&exported, by_name);
    return exported;
}

bool bakers_run(Baking *baking, const Bakers *bakers, BakerOutput *output) {
    const Workers *workers = baking->workers;
    unsigned threads = pool_size(workers->pool);
    BakerRound round = {.baking = baking,
                        .output = output,
                        .bakers = HEAP_NEW(output->scratch, bake_baker *, threads)};
    for (unsigned i = 0; i < threads; i++) {
        round.bakers[i] = baker_start(baking, bakers, output->scratch);
    }
    Finder finder = finder_start(baking->scene, workers_main(workers).interner, output->scratch);
    Map seen = {.heap = output->scratch};
    Prefabs named = find_exported_prefabs(baking->scene->library, &seen);
    do {
        for (size_t i = 0; i < named.count; i++) {
            if (!scene_add_prefab(baking->scene, named.items[i], workers)) {
                return false;
            }
        }
        size_t known = output->with_extra.count;
        bake_new_objects(&round);
        find_named_prefabs(output, known, &finder, &seen, &named);
    } while (named.count);
    return true;
}

static void list_files(Baking *baking, const BakerOutput *output) {
    for (size_t i = 0; i < output->with_extra.count; i++) {
        const ObjectOutputExtra *extra =
            output->of_object.items[output->with_extra.items[i]]->extra;
        for (uint32_t j = 0; j < extra->file_count; j++) {
            baking_depend(baking, extra->files[j]);
        }
    }
}

bool bakers_make_world(Baking *baking, const Bakers *bakers) {
    BakerOutput output = {.scratch = heap_create(baking->workers->heap)};
    bool made = bakers_run(baking, bakers, &output) && !scripts_are_stopped(baking->scripts) &&
                entities_create(baking, &output);
    if (made) {
        list_files(baking, &output);
        unbaked_count(baking, bakers, &output);
        size_t faults_before = baking->workers->diags->list.count;
        references_resolve(baking, &output);
        baking->references_faulty = baking->workers->diags->list.count > faults_before;
    }
    heap_destroy(output.scratch);
    return made;
}
