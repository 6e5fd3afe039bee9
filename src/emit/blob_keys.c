// Each entity's key: a hash of its id if it has one, or else of its path.
#include "emit/plan.h"

// The keys of the paths down to one entity. For one thread.
typedef struct KeyWalk {
    const BlobPlan *plan;
    Text step;
    uint32_t depth;
    struct {
        uint32_t entity;
        uint64_t by_path, key;
    } levels[MAX_TREE_DEPTH + 1];
} KeyWalk;

uint64_t key_of_id(uint64_t instance, const char *id, Text *scratch) {
    scratch->length = 0;
    text_char(scratch, '#');
    path_add_name(scratch, id, strlen(id));
    return blob_key_step(instance, scratch->data, scratch->length);
}

static uint64_t key_in_scope(KeyWalk *walk, uint32_t object, const Str *id) {
    const Scene *scene = walk->plan->result->scene;
    uint32_t root = scene->scopes.items[scene_id_scope(scene, object)].root;
    uint32_t depth = walk->depth;
    while (root != NONE && walk->levels[depth - 1].entity != walk->plan->world->entities[root]) {
        depth--;
        assert(depth > 0); // the instance is an ancestor
    }
    return key_of_id(root == NONE ? 0 : walk->levels[depth - 1].key, id->text, &walk->step);
}

static uint64_t key_of_label(KeyWalk *walk, uint64_t above, Label label) {
    if (label_is_plain(label)) {
        return blob_key_step(above, label.name->text, label.name->length);
    }
    walk->step.length = 0;
    path_add_label(&walk->step, label);
    return blob_key_step(above, walk->step.data, walk->step.length);
}

static uint64_t walk_to(KeyWalk *walk, uint32_t entity) {
    const World *world = walk->plan->world;
    const Scene *scene = walk->plan->result->scene;
    uint32_t parent = world->tree.parents[entity];
    while (walk->depth > 0 && (parent == NONE || walk->levels[walk->depth - 1].entity > parent)) {
        walk->depth--;
    }
    if (parent != NONE && (walk->depth == 0 || walk->levels[walk->depth - 1].entity != parent)) {
        walk_to(walk, parent);
    }
    Label label = world->tree.labels[entity];
    uint64_t by_path =
        key_of_label(walk, parent == NONE ? 0 : walk->levels[walk->depth - 1].by_path, label);
    const Str *id = label.mark == MARK_ADDITIONAL ? NULL : scene_id(scene, world->objects[entity]);
    uint64_t key = id ? key_in_scope(walk, world->objects[entity], id) : by_path;
    assert(walk->depth < COUNT_OF(walk->levels));
    walk->levels[walk->depth].entity = entity;
    walk->levels[walk->depth].by_path = by_path;
    walk->levels[walk->depth++].key = key;
    return key;
}

static const SectionPlan *section_holding(const BlobPlan *plan, bake_entity number) {
    size_t low = 0;
    for (size_t high = plan->sections.count; high - low > 1;) {
        size_t middle = (low + high) / 2;
        if (plan->sections.items[middle].header.first_entity <= number) {
            low = middle;
        } else {
            high = middle;
        }
    }
    return &plan->sections.items[low];
}

void write_page_keys(const BlobPlan *plan, size_t page) {
    KeyWalk walk;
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
