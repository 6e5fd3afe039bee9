#include "script/entity_index.h"

#include "base/box_tree.h"
#include "os/os.h"

// The key of each part in EntityIndex.parts, above the id of a type's name.
typedef enum IndexPart { PART_TYPE, PART_POSITIONS, PART_COLLIDERS, PART_KEYS } IndexPart;

struct EntityIndex {
    Heap *heap;
    uint32_t count;
    atomic_uint builds;
    OsMutex lock; // for `parts`
    Map parts;
};

typedef struct Positions {
    BoxTree tree;
    Vec3 *of_entity;
} Positions;

typedef struct PartRequest {
    const ScriptScope *scope;
    IndexPart part;
    const Str *type;
    const void *result;
} PartRequest;

static void destroy_lock(void *lock) {
    os_mutex_destroy(lock);
}

EntityIndex *entity_index_create(Heap *heap, uint32_t entity_count) {
    EntityIndex *index = HEAP_NEW(heap, EntityIndex, 1);
    index->heap = index->parts.heap = heap;
    index->count = entity_count;
    os_mutex_create(&index->lock);
    heap_defer(heap, destroy_lock, &index->lock);
    return index;
}

uint32_t entity_index_count(const EntityIndex *index) {
    return index->count;
}

unsigned entity_index_builds(const EntityIndex *index) {
    return index->builds;
}

void entity_index_forget_type(EntityIndex *index, const Str *type) {
    MapValue *part = map_find(&index->parts, map_pair(PART_TYPE, type->id));
    Indices *entities = part ? part->pointer : NULL;
    if (entities) {
        heap_free(index->heap, entities->items);
        heap_free(index->heap, entities);
        part->pointer = NULL;
    }
}

static Aabb around(Vec3 point, double radius) {
    return aabb_around(point, &MAT3_IDENTITY, (Vec3){0, 0, 0}, radius);
}

static const Indices *build_type_list(const ScriptScope *scope, const Str *type) {
    Indices *entities = HEAP_NEW(scope->index->heap, Indices, 1);
    for (uint32_t entity = 0; entity < scope->index->count; entity++) {
        if (scope->access->has(scope, entity, type)) {
            array_push(scope->index->heap, entities, entity);
        }
    }
    return entities;
}

static const Positions *build_positions(const ScriptScope *scope) {
    Heap *heap = scope->index->heap;
    Positions *positions = HEAP_NEW(heap, Positions, 1);
    *positions = (Positions){{.heap = heap}, HEAP_NEW(heap, Vec3, scope->index->count)};
    for (uint32_t entity = 0; entity < scope->index->count; entity++) {
        if (scope->access->is_placed(scope, entity)) {
            positions->of_entity[entity] = scope->access->pose(scope, entity, NULL).origin;
            box_tree_add(&positions->tree, around(positions->of_entity[entity], 0), entity);
        }
    }
    box_tree_build(&positions->tree);
    return positions;
}

static const BoxTree *build_colliders(const ScriptScope *scope) {
    BoxTree *tree = HEAP_NEW(scope->index->heap, BoxTree, 1);
    tree->heap = scope->index->heap;
    for (uint32_t entity = 0; entity < scope->index->count; entity++) {
        Colliders colliders = scope->access->colliders(scope, entity);
        Box box = BOX_EMPTY;
        colliders_add_bounds(&colliders, &box);
        if (!box_is_empty(&box) && scope->access->is_placed(scope, entity)) {
            box_tree_add(
                tree,
                (Aabb){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}},
                entity);
        }
    }
    box_tree_build(tree);
    return tree;
}

static const Map *build_keys(const ScriptScope *scope) {
    Map *keys = HEAP_NEW(scope->index->heap, Map, 1);
    keys->heap = scope->index->heap;
    map_reserve(keys, scope->index->count);
    for (uint32_t entity = 0; entity < scope->index->count; entity++) {
        map_insert(keys, scope->access->key(scope, entity), NULL)->index = entity;
    }
    return keys;
}

static void find_or_build(void *context) {
    PartRequest *request = context;
    const ScriptScope *scope = request->scope;
    uint64_t key = map_pair(request->part, request->type ? request->type->id : 0);
    request->result = map_pointer(&scope->index->parts, key);
    if (request->result) {
        return;
    }
    switch (request->part) {
    case PART_TYPE:
        request->result = build_type_list(scope, request->type);
        break;
    case PART_POSITIONS:
        request->result = build_positions(scope);
        break;
    case PART_COLLIDERS:
        request->result = build_colliders(scope);
        break;
    default:
        request->result = build_keys(scope);
    }
    map_insert(&scope->index->parts, key, NULL)->constant = request->result;
    scope->index->builds++;
}

// The guard sees that the lock is released if memory runs out.
static const void *get_part(const ScriptScope *scope, IndexPart part, const Str *type) {
    PartRequest request = {scope, part, type, NULL};
    os_lock(&scope->index->lock);
    bool finished = heap_guard(find_or_build, &request);
    os_unlock(&scope->index->lock);
    if (!finished) {
        heap_exhausted();
    }
    return request.result;
}

const Indices *entities_with_type(const ScriptScope *scope, const Str *type) {
    return get_part(scope, PART_TYPE, type);
}

size_t entities_near(const ScriptScope *scope, Vec3 point, double radius, Heap *heap,
                     Indices *found) {
    const Positions *positions = get_part(scope, PART_POSITIONS, NULL);
    Aabb bounds = around(point, radius);
    found->count = 0;
    box_tree_query(&positions->tree, &bounds, heap, found);
    size_t candidates = found->count;
    found->count = 0;
    for (size_t i = 0; i < candidates; i++) {
        if (vec3_length(vec3_sub(positions->of_entity[found->items[i]], point)) <= radius) {
            found->items[found->count++] = found->items[i];
        }
    }
    array_sort(found, compare_indices);
    return candidates;
}

size_t entities_holding(const ScriptScope *scope, Vec3 point, Heap *heap, Indices *found) {
    Aabb bounds = around(point, 0);
    found->count = 0;
    box_tree_query(get_part(scope, PART_COLLIDERS, NULL), &bounds, heap, found);
    size_t candidates = found->count;
    found->count = 0;
    for (size_t i = 0; i < candidates; i++) {
        Colliders colliders = scope->access->colliders(scope, found->items[i]);
        if (colliders_hold(&colliders, point)) {
            found->items[found->count++] = found->items[i];
        }
    }
    array_sort(found, compare_indices);
    return candidates;
}

uint32_t entity_with_key(const ScriptScope *scope, uint64_t key) {
    return map_index(get_part(scope, PART_KEYS, NULL), key);
}
