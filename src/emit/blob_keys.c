// Each entity's key, and each section's entities in order of key.
#include "emit/plan.h"

// The keys of the paths down to one entity. For one thread.
typedef struct KeyWalk {
    const Plan *plan;
    Text step;
    uint32_t depth;
    struct {
        uint32_t entity;
        uint64_t by_path, key;
    } levels[MAX_TREE_DEPTH + 1];
} KeyWalk;

static uint64_t key_of_id(KeyWalk *walk, uint32_t object, const Str *id) {
    const Scene *scene = walk->plan->baking->scene;
    uint32_t root = scene->scopes.items[scene_id_scope(scene, object)].root;
    uint32_t depth = walk->depth;
    while (root != NONE && walk->levels[depth - 1].entity != walk->plan->world->entities[root]) {
        depth--;
    }
    walk->step.length = 0;
    text_char(&walk->step, '#');
    path_add_name(&walk->step, id->text, id->length);
    return blob_key_step(root == NONE ? 0 : walk->levels[depth - 1].key, walk->step.data,
                         walk->step.length);
}

static uint64_t walk_to(KeyWalk *walk, uint32_t entity) {
    const World *world = walk->plan->world;
    const Scene *scene = walk->plan->baking->scene;
    uint32_t parent = world->tree.parents[entity];
    while (walk->depth > 0 && (parent == NONE || walk->levels[walk->depth - 1].entity > parent)) {
        walk->depth--;
    }
    if (parent != NONE && (walk->depth == 0 || walk->levels[walk->depth - 1].entity != parent)) {
        walk_to(walk, parent);
    }
    Label label = world->tree.labels[entity];
    walk->step.length = 0;
    path_add_label(&walk->step, label);
    uint64_t by_path = blob_key_step(parent == NONE ? 0 : walk->levels[walk->depth - 1].by_path,
                                     walk->step.data, walk->step.length);
    const Str *id = scene->ids.count && label.mark != MARK_ADDITIONAL
                        ? node_extra(baking_node(walk->plan->baking, entity))->id
                        : NULL;
    uint64_t key = id ? key_of_id(walk, world->objects[entity], id) : by_path;
    walk->levels[walk->depth].entity = entity;
    walk->levels[walk->depth].by_path = by_path;
    walk->levels[walk->depth++].key = key;
    return key;
}

static const SectionPlan *section_holding(const Plan *plan, bake_entity number) {
    size_t low = 0;
    for (size_t high = plan->sections.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(plan->sections.items[middle].header.first_entity <= number ? &low : &high) = middle;
    }
    return &plan->sections.items[low];
}

static void write_page_keys(void *context, size_t page, unsigned thread) {
    const Plan *plan = context;
    KeyWalk walk;
    (void)thread;
    walk.plan = plan;
    walk.step = (Text){.heap = plan->scratch};
    walk.depth = 0;
    for (uint32_t entity = page_first(page), end = page_end(plan->world, page); entity < end;
         entity++) {
        bake_entity number = plan->numbers[entity];
        if (number != NONE) {
            const SectionPlan *section = section_holding(plan, number);
            bake_entity_record *records =
                section_at(plan, section, section->header.entities.offset);
            records[number - section->header.first_entity].key = walk_to(&walk, entity);
        }
    }
    text_free(&walk.step);
}

void write_keys(const Plan *plan) {
    pool_run(plan->baking->crew->pool, plan->world->page_count, write_page_keys, (void *)plan);
}

static void report_collision(const Plan *plan, bake_entity first, bake_entity second,
                             Diags *diags) {
    baking_report(plan->baking, diags, CODE_KEY_COLLISION, plan->by_number[second],
                  "its key is the same as that of %s",
                  baking_path(plan->baking, plan->by_number[first], diags->arena))
        ->hint = "rename one, or give it an id";
}

// Keys are evenly spread, so dealing them out by their top bits leaves next to nothing to sort.
void write_key_order(const Plan *plan, const SectionPlan *section, Diags *diags) {
    uint32_t count = section->header.entity_count;
    bake_entity first = section->header.first_entity;
    const bake_entity_record *records = section_at(plan, section, section->header.entities.offset);
    bake_entity *order = section_at(plan, section, section->header.key_order.offset);
    unsigned shift = (unsigned)__builtin_clzll(count | 2) + 1;
    size_t bucket_count = (size_t)1 << (64 - shift);
    uint32_t *starts = HEAP_NEW(plan->scratch, uint32_t, bucket_count + 1);
    uint64_t *keys = heap_alloc(plan->scratch, count * sizeof *keys);
    for (uint32_t i = 0; i < count; i++) {
        starts[(records[i].key >> shift) + 1]++;
    }
    for (size_t i = 1; i < bucket_count; i++) {
        starts[i] += starts[i - 1];
    }
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = starts[records[i].key >> shift]++;
        keys[at] = records[i].key;
        order[at] = first + i;
    }
    for (uint32_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        bake_entity entity = order[i];
        uint32_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--) {
            keys[at] = keys[at - 1];
            order[at] = order[at - 1];
        }
        keys[at] = key;
        order[at] = entity;
        if (at > 0 && keys[at - 1] == key) {
            report_collision(plan, order[at - 1], entity, diags);
        }
    }
    heap_free(plan->scratch, starts);
    heap_free(plan->scratch, keys);
}
