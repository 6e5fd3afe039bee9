// From the bakers' output to the world: one entity for each object, and the additional ones.
#include "bakers/output.h"

typedef struct EntityBuilder {
    Baking *baking;
    const BakerOutput *output;
    const Archetype *empty;
    const ObjectOutput **additional; // by entity; null if entities and objects are numbered alike
    uint32_t next;
} EntityBuilder;

typedef struct PrefabRoot {
    const Str *name;
    uint32_t object;
} PrefabRoot;

typedef ARRAY(PrefabRoot) PrefabRoots;

static uint32_t add_entity(EntityBuilder *builder, uint32_t object, uint32_t parent, Label label) {
    World *world = &builder->baking->world;
    uint32_t entity = builder->next++;
    assert(entity < world->count);
    world->objects[entity] = object;
    world->tree.parents[entity] = parent;
    world->tree.labels[entity] = label;
    world->tree.ends[entity] = entity + 1;
    return entity;
}

static void number_subtree(EntityBuilder *builder, uint32_t object, uint32_t parent) {
    const Tree *objects = &builder->baking->scene->tree;
    World *world = &builder->baking->world;
    uint32_t entity = world->entities[object] =
        add_entity(builder, object, parent, objects->labels[object]);
    for (uint32_t child = object + 1; child < objects->ends[object]; child = objects->ends[child]) {
        number_subtree(builder, child, entity);
    }
    const ObjectOutput *baked = builder->output->of_object.items[object];
    uint32_t first = builder->next;
    for (uint32_t i = 0; baked && baked->extra && i < baked->extra->additional_count; i++) {
        const AdditionalEntity *additional = &baked->extra->additional[i];
        builder->next = first + additional->rank;
        builder->additional[add_entity(builder, object, entity, additional->label)] =
            additional->baked;
        builder->next = first + baked->extra->additional_count;
    }
    world->tree.ends[entity] = builder->next;
}

static int by_name(const void *a, const void *b) {
    return str_compare(((const PrefabRoot *)a)->name, ((const PrefabRoot *)b)->name);
}

// Lists the roots of the prefab entities by name. False if that is not the order in which they were
// laid out.
static bool list_prefab_roots(const Scene *scene, Heap *heap, PrefabRoots *roots) {
    const Tree *tree = &scene->tree;
    bool in_order = true;
    for (uint32_t object = scene->authored_count; object < tree->count;
         object = tree->ends[object]) {
        array_push(heap, roots, (PrefabRoot){tree->labels[object].name, object});
        in_order &= roots->count == 1 ||
                    by_name(&roots->items[roots->count - 2], &roots->items[roots->count - 1]) < 0;
    }
    array_sort(roots, by_name);
    return in_order;
}

static void number_entities(EntityBuilder *builder, const PrefabRoots *roots) {
    const Scene *scene = builder->baking->scene;
    World *world = &builder->baking->world;
    Heap *heap = scene->heap;
    world->tree =
        (Tree){world->count, HEAP_NEW(heap, uint32_t, world->count),
               HEAP_NEW(heap, uint32_t, world->count), HEAP_NEW(heap, Label, world->count)};
    world->entities = HEAP_NEW(heap, uint32_t, scene->tree.count);
    builder->additional = HEAP_NEW(builder->output->scratch, const ObjectOutput *, world->count);
    for (uint32_t object = 0; object < scene->authored_count; object = scene->tree.ends[object]) {
        number_subtree(builder, object, NONE);
    }
    for (size_t i = 0; i < roots->count; i++) {
        number_subtree(builder, roots->items[i].object, NONE);
    }
    assert(builder->next == world->count);
}

static void create_page(void *context, size_t page, Worker *worker) {
    const EntityBuilder *builder = context;
    const Scene *scene = builder->baking->scene;
    World *world = &builder->baking->world;
    InitialComponents initial[PAGE_ENTITIES];
    for (uint32_t entity = page_first(page); entity < page_end(world, page); entity++) {
        uint32_t object = world->objects[entity] =
            builder->additional ? world->objects[entity] : entity;
        if (world->sections) {
            world->sections[entity] = scene_context(scene, object)->section;
        }
        if (builder->output->dropped.items[object]) {
            world->tags[entity] = TAG_DROPPED;
            initial[entity % PAGE_ENTITIES] = (InitialComponents){0};
            continue;
        }
        const ObjectOutput *baked = builder->additional ? builder->additional[entity] : NULL;
        unsigned flags = baked ? 0 : scene->flags[object];
        baked = baked ? baked : builder->output->of_object.items[object];
        world->usage[entity] =
            (Usage)((flags & (USAGE_REQUESTED | USAGE_FLAGS)) | (baked ? baked->usage : 0));
        world->tags[entity] = (uint8_t)((flags & OBJECT_STATIC ? CORE_BIT(CORE_STATIC) : 0) |
                                        (flags & OBJECT_INACTIVE ? CORE_BIT(CORE_DISABLED) : 0));
        initial[entity % PAGE_ENTITIES] = (InitialComponents){
            baked ? baked->archetype : builder->empty, baked ? baked->values : NULL};
    }
    world_fill_page(world, page, initial, worker);
}

static void trace_own_usage(Baking *baking) {
    const Scene *scene = baking->scene;
    for (uint32_t object = 0; object < scene->tree.count; object++) {
        const Node *node = scene->nodes[object];
        if (node->given & GIVEN_USAGE) {
            baking_request(baking, (Request){.entity = baking->world.entities[object],
                                             .from = NONE,
                                             .kind = REQUEST_OWN_USAGE,
                                             .usage = node->usage,
                                             .place = node_extra(node)->usage_place});
        }
    }
}

static bool may_have_sections(const Baking *baking) {
    bool may = baking->result.cell_size > 0;
    for (size_t i = 0; !may && i < baking->scene->contexts.count; i++) {
        may = baking->scene->contexts.items[i].section != 0;
    }
    return may;
}

bool entities_create(Baking *baking, const BakerOutput *output) {
    const Scene *scene = baking->scene;
    World *world = &baking->world;
    uint64_t count = scene->tree.count;
    for (size_t i = 0; i < output->with_extra.count; i++) {
        count += output->of_object.items[output->with_extra.items[i]]->extra->additional_count;
        if (count > MAX_ENTITIES) {
            report_too_many_entities(scene->nodes[output->with_extra.items[i]]->place,
                                     baking->workers->diags);
            return false;
        }
    }
    world_start(world, scene->heap, (uint32_t)count);
    world->objects = heap_alloc(scene->heap, count * sizeof *world->objects);
    world->sections = may_have_sections(baking) ? HEAP_NEW(scene->heap, uint32_t, count) : NULL;
    EntityBuilder builder = {
        .baking = baking, .output = output, .empty = archetype_of(world->archetypes, 0, NULL, 0)};
    PrefabRoots roots = {0};
    if (list_prefab_roots(scene, output->scratch, &roots) && count == scene->tree.count) {
        world->tree = scene->tree;
        world->entities = world->objects;
    } else {
        number_entities(&builder, &roots);
    }
    workers_run(baking->workers, world->page_count, create_page, &builder);
    if (baking->traced) {
        trace_own_usage(baking);
    }
    for (size_t i = 0; i < roots.count; i++) {
        uint32_t root = world->entities[roots.items[i].object];
        world->tags[root] |= CORE_BIT(CORE_PREFAB);
        baking_request(baking, (Request){.entity = root,
                                         .from = NONE,
                                         .kind = REQUEST_PREFAB_ROOT,
                                         .usage = USAGE_DYNAMIC,
                                         .place = result_node(&baking->result, root)->place});
    }
    return true;
}
