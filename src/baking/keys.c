#include "baking/keys.h"

#include "blob/format.h"

KeyWalk *key_walk_create(const BakeResult *result, Heap *heap) {
    KeyWalk *walk = heap_alloc(heap, sizeof *walk);
    walk->result = result;
    walk->starts_at_ids = result_edition(result)->keys_start_at_ids;
    walk->step = (Text){.heap = heap};
    walk->depth = 0;
    return walk;
}

uint64_t key_of_id(uint64_t instance, const char *id, Text *scratch) {
    scratch->length = 0;
    text_char(scratch, '#');
    path_add_name(scratch, id, strlen(id));
    return blob_key_step(instance, scratch->data, scratch->length);
}

static const Str *id_of(const BakeResult *result, uint32_t entity) {
    return result_is_additional(result, entity)
               ? NULL
               : scene_id(result->scene, result->world->objects[entity]);
}

// The root of the instance that the entity's id is local to, or NONE.
static uint32_t instance_of_id(const BakeResult *result, uint32_t entity) {
    const Scene *scene = result->scene;
    uint32_t root = scene->scopes.items[scene_id_scope(scene, result->world->objects[entity])].root;
    return root == NONE ? NONE : result->world->entities[root];
}

static uint64_t key_in_scope(KeyWalk *walk, uint32_t entity, const Str *id) {
    uint32_t root = instance_of_id(walk->result, entity);
    uint32_t depth = walk->depth;
    while (root != NONE && walk->levels[depth - 1].entity != root) {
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

uint64_t key_walk_to(KeyWalk *walk, uint32_t entity) {
    const Tree *tree = &walk->result->world->tree;
    uint32_t parent = tree->parents[entity];
    while (walk->depth > 0 && (parent == NONE || walk->levels[walk->depth - 1].entity > parent)) {
        walk->depth--;
    }
    if (parent != NONE && (walk->depth == 0 || walk->levels[walk->depth - 1].entity != parent)) {
        key_walk_to(walk, parent);
    }
    uint64_t by_label = key_of_label(walk, parent == NONE ? 0 : walk->levels[walk->depth - 1].below,
                                     tree->labels[entity]);
    const Str *id = id_of(walk->result, entity);
    uint64_t key = id ? key_in_scope(walk, entity, id) : by_label;
    assert(walk->depth < COUNT_OF(walk->levels));
    walk->levels[walk->depth++] = (KeyLevel){entity, key, walk->starts_at_ids ? key : by_label};
    return key;
}

uint32_t key_find_numbered_step(const BakeResult *result, ChildFinder *finder, uint32_t entity) {
    const Tree *tree = &result->world->tree;
    for (bool uses_id = true; entity != NONE;) {
        if (uses_id && id_of(result, entity)) {
            entity = instance_of_id(result, entity);
            continue;
        }
        Label label = tree->labels[entity];
        Label second = {label.name, 2, label.mark};
        if (label.ordinal > 1 ||
            tree_find_child(tree, finder, tree->parents[entity], second) != NONE) {
            return entity;
        }
        uses_id = result_edition(result)->keys_start_at_ids;
        entity = tree->parents[entity];
    }
    return NONE;
}
