// Siblings that are copies of one another in the same place. A quick digest of each object picks
// the few that may be, and only those are compared whole.
#include "bakers/recorder.h"
#include "baking/shapes.h"
#include "base/hash.h"
#include "checks/checks.h"

// Up to this many siblings are compared in pairs, which is quicker than with a map.
enum { FEW_CHILDREN = 12 };
// Many copies of one object are one mistake, or else are meant, so only the first few are reported.
enum { MOST_COPIES_REPORTED = 8 };

typedef struct DuplicateSearch {
    const BakeResult *result;
    Heap *heap;
    const Type *visible[5]; // the types that draw or collide; each may be null
    uint32_t *digests;      // by object: of its position, and of how many descendants it has
} DuplicateSearch;

// One thread's work on the children of one page's objects.
typedef struct SiblingCheck {
    const DuplicateSearch *search;
    Worker *worker;
    Finder finder;
    Text bytes;
} SiblingCheck;

static void digest_page(void *context, size_t page, Worker *worker) {
    const DuplicateSearch *search = context;
    const Scene *scene = search->result->scene;
    uint32_t end = MIN(page_first(page + 1), scene->tree.count);
    (void)worker;
    for (uint32_t object = page_first(page); object < end; object++) {
        __builtin_prefetch(scene->nodes[MIN(object + 16, end - 1)]);
        Vec3 at = vec3_add(scene->nodes[object]->position, (Vec3){0, 0, 0}); // -0 is 0
        search->digests[object] =
            (uint32_t)hash_bytes(&at, sizeof at, scene->tree.ends[object] - object);
    }
}

static bool draws_or_collides(const DuplicateSearch *search, uint32_t object) {
    const World *world = search->result->world;
    uint32_t first = world->entities[object];
    for (uint32_t entity = first; entity < world->tree.ends[first]; entity++) {
        bool is_active = !(world_core_bits(world, entity) & CORE_BIT(CORE_DISABLED));
        for (size_t i = 0; is_active && i < COUNT_OF(search->visible); i++) {
            if (world_get(world, entity, search->visible[i])) {
                return true;
            }
        }
    }
    return false;
}

// A copy has ids of its own, so an id inside it counts by where in the copy it leads.
static void add_value(SiblingCheck *check, const Value *value, uint32_t object, uint32_t root) {
    const Tree *tree = &check->finder.scene->tree;
    uint32_t target = value->kind == VALUE_STRING && value->string->text[0] == '#'
                          ? finder_find(&check->finder, object, value->string->text).object
                          : NONE;
    Value own = *value;
    if (target >= root && target < tree->ends[root]) {
        own = (Value){.key = value->key, .kind = VALUE_ENTITY, .entity = target - root};
    } else if (value_has_items(value)) {
        own = value_with_key(value->key, value_from_integer(value->count, value->place));
        own.negative = true; // which no count is, so that it differs from a number
    }
    values_add_digest(&own, 1, NULL, &check->bytes);
    for (uint32_t i = 0; value_has_items(value) && i < value->count; i++) {
        add_value(check, &value->items[i], object, root);
    }
}

// Of the object and its descendants, without their names.
static uint64_t digest_whole(SiblingCheck *check, uint32_t root) {
    const Scene *scene = check->finder.scene;
    uint64_t digest = 0;
    for (uint32_t object = root; object < scene->tree.ends[root]; object++) {
        const Node *node = scene->nodes[object];
        Affine matrix = node_matrix(node);
        float pose[16];
        affine_to_floats(&matrix, pose);
        uint64_t facts[] = {scene->tree.ends[object] - object, node->inactive,
                            node_extra(node)->unimported_digest,
                            scene_context(scene, object)->section};
        check->bytes.length = 0;
        text_add(&check->bytes, (const char *)pose, sizeof pose);
        text_add(&check->bytes, (const char *)facts, sizeof facts);
        for (uint32_t i = 0; i < node->component_count; i++) {
            add_value(check, &node->components[i], object, root);
        }
        digest = hash_bytes(check->bytes.data, check->bytes.length, digest);
    }
    return digest;
}

// The root of an instance is where the instance is written, and not in its prefab.
static Place place_among_siblings(const Scene *scene, uint32_t object) {
    uint32_t parent = scene->tree.parents[object];
    const InstanceChain *outer =
        parent == NONE ? NULL : scene_context(scene, parent)->instance_chain;
    Place place = scene->nodes[object]->place;
    for (const InstanceChain *chain = scene_context(scene, object)->instance_chain; chain;
         chain = chain->outer) {
        place = chain->outer == outer ? chain->place : place;
    }
    return place;
}

static void report_copy(const SiblingCheck *check, uint32_t copy, uint32_t original) {
    const BakeResult *result = check->search->result;
    Diags *diags = check->worker->diags;
    Diag *diag = result_report(result, diags, CODE_DUPLICATE_OBJECT, result->world->entities[copy],
                               "the object is a copy of a sibling, in the same place");
    diag->place = place_among_siblings(result->scene, copy);
    diag->related = place_among_siblings(result->scene, original);
    diag->is_new_finding = true;
    diag_hint(diags, "it repeats %s; delete or move one",
              result_path(result, result->world->entities[original], diags->arena));
}

static bool few_and_all_differ(const DuplicateSearch *search, uint32_t first, uint32_t end) {
    uint32_t seen[FEW_CHILDREN];
    size_t count = 0;
    for (uint32_t child = first; child < end; child = search->result->scene->tree.ends[child]) {
        bool is_seen = count == FEW_CHILDREN;
        for (size_t i = 0; i < count; i++) {
            is_seen |= seen[i] == search->digests[child];
        }
        if (is_seen) {
            return false;
        }
        seen[count++] = search->digests[child];
    }
    return true;
}

static void check_siblings(SiblingCheck *check, uint32_t first, uint32_t end) {
    const DuplicateSearch *search = check->search;
    const uint32_t *ends = search->result->scene->tree.ends;
    if (few_and_all_differ(search, first, end)) {
        return;
    }
    Map counts = {.heap = search->heap};    // by quick digest
    Map originals = {.heap = search->heap}; // by whole digest: the first object that has it
    Map copies = {.heap = search->heap};    // by original: how many so far
    for (uint32_t child = first; child < end; child = ends[child]) {
        map_insert(&counts, search->digests[child], NULL)->index++;
    }
    for (uint32_t child = first; child < end; child = ends[child]) {
        if (map_index(&counts, search->digests[child]) == 1 || !draws_or_collides(search, child)) {
            continue;
        }
        bool is_first = false;
        MapValue *original = map_insert(&originals, digest_whole(check, child), &is_first);
        if (is_first) {
            original->index = child;
        } else if (map_insert(&copies, original->index, NULL)->index++ < MOST_COPIES_REPORTED) {
            report_copy(check, child, (uint32_t)original->index);
        }
    }
    map_clear(&copies);
    map_clear(&counts);
    map_clear(&originals);
}

static void check_page(void *context, size_t page, Worker *worker) {
    const DuplicateSearch *search = context;
    const Scene *scene = search->result->scene;
    SiblingCheck check = {search,
                          worker,
                          finder_start(scene, worker->interner, search->heap),
                          {.heap = search->heap}};
    if (page == 0) {
        check_siblings(&check, 0, scene->authored_count);
    }
    for (uint32_t parent = page_first(page); parent < MIN(page_first(page + 1), scene->tree.count);
         parent++) {
        if (scene->tree.ends[parent] > parent + 2) {
            check_siblings(&check, parent + 1, scene->tree.ends[parent]);
        }
    }
    text_free(&check.bytes);
}

// A copy in a prefab is one mistake, however many instances there are.
static void keep_first_at_each_place(Diags *diags, size_t first, Heap *heap) {
    Map seen = {.heap = heap};
    size_t kept = first;
    for (size_t i = first; i < diags->list.count; i++) {
        Place place = diags->list.items[i].place;
        if (map_insert(&seen, map_pair(place.source, place.offset), NULL)->index++ == 0) {
            diags->list.items[kept++] = diags->list.items[i];
        }
    }
    diags->list.count = kept;
}

void duplicates_check(const BakeResult *result, const Workers *workers) {
    ShapeTypes shapes = shape_types_find(result);
    uint32_t count = result->scene->tree.count;
    DuplicateSearch search = {.result = result,
                              .heap = heap_create(workers->heap),
                              .visible = {schema_built_in(result->world->schema, "MeshRenderer"),
                                          shapes.box, shapes.sphere, shapes.capsule, shapes.mesh}};
    search.digests = heap_alloc(search.heap, count * sizeof *search.digests);
    size_t pages = (count + PAGE_ENTITIES - 1) / PAGE_ENTITIES;
    workers_run(workers, pages, digest_page, &search);
    size_t faults_before = workers->diags->list.count;
    workers_run(workers, pages, check_page, &search);
    keep_first_at_each_place(workers->diags, faults_before, search.heap);
    heap_destroy(search.heap);
}
