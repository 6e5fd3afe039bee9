#include "bakers/lookout.h"

#include "base/hash.h"

void values_add_digest(const Value *values, size_t count, const Sources *sources, Text *bytes) {
    for (const Value *value = values; count--; value++) {
        bool nests = value_has_items(value);
        uint64_t words[] = {(uintptr_t)value->key, value->kind, 0};
        if (value->kind == VALUE_INTEGER || value->kind == VALUE_REAL) {
            words[1] |= (uint64_t)(value->kind == VALUE_INTEGER && value->negative) << 8;
            words[2] = value->magnitude;
        } else if (value->kind == VALUE_STRING) {
            words[2] = (uintptr_t)value->string;
        } else {
            words[2] = nests ? value->count : value->kind == VALUE_BOOL && value->boolean;
        }
        text_add(bytes, (const char *)words, sizeof words);
        const Source *source = sources ? sources_at(sources, value->place) : NULL;
        if (source) {
            text_add(bytes, source->path, strlen(source->path) + 1);
        }
        if (nests) {
            values_add_digest(value->items, value->count, sources, bytes);
        }
    }
}

static uint32_t meet(Lookout *lookout, uint32_t object) {
    bool added = false;
    MapValue *order = map_insert(&lookout->order_met, map_pair(lookout->round, object), &added);
    if (added) {
        order->index = lookout->met.count;
        array_push(lookout->heap, &lookout->met, object);
    }
    return (uint32_t)order->index;
}

// Returns where the answer goes, or null if nothing is being recorded.
static uint64_t *note(Lookout *lookout, Ask ask, uint32_t object, const Str *text) {
    lookout->used = true;
    if (!lookout->recording) {
        return NULL;
    }
    if (lookout->met.count == 0) {
        lookout->round++;
        meet(lookout, lookout->own);
    }
    uint32_t about = meet(lookout, object);
    array_push(lookout->heap, &lookout->questions, (Question){ask, about, text, 0});
    return &lookout->questions.items[lookout->questions.count - 1].answer;
}

static bool lies_in_prefab(const Scene *scene, uint32_t object, const Str *prefab) {
    uint32_t root = prefab ? map_index(&scene->prefabs, prefab->id) : NONE;
    return root != NONE && object >= root && object < scene->tree.ends[root];
}

static uint32_t find(Lookout *lookout, uint32_t from, const Str *reference) {
    if (!lookout->finder.scene) {
        lookout->finder = finder_start(lookout->scene, lookout->worker->interner, lookout->heap);
    }
    // Which other prefabs are laid out so far must not show.
    const Str *prefab = reference_prefab(&lookout->finder, reference->text);
    return reference->text[0] == MARK_PREFAB && !lies_in_prefab(lookout->scene, from, prefab)
               ? NONE
               : finder_find(&lookout->finder, from, reference->text).object;
}

static uint32_t relative(const Scene *scene, Ask ask, uint32_t object) {
    uint32_t parent = scene->tree.parents[object];
    uint32_t end = scene->tree.ends[object];
    if (ask == ASK_PARENT) {
        return parent;
    }
    if (ask == ASK_FIRST_CHILD) {
        return object + 1 < end ? object + 1 : NONE;
    }
    return end < (parent == NONE ? scene->authored_count : scene->tree.ends[parent]) ? end : NONE;
}

uint32_t lookout_object(Lookout *lookout, Ask ask, uint32_t object, const Str *reference) {
    uint32_t found =
        ask == ASK_FIND ? find(lookout, object, reference) : relative(lookout->scene, ask, object);
    uint64_t *answer = note(lookout, ask, object, reference);
    if (answer) {
        *answer = found == NONE ? NONE : meet(lookout, found);
    }
    return found;
}

const Str *lookout_text(Lookout *lookout, Ask ask, uint32_t object) {
    const Str *text = lookout->scene->tree.labels[object].name;
    if (ask == ASK_PATH) {
        lookout->scratch.length = 0;
        tree_add_path(&lookout->scene->tree, object, &lookout->scratch);
        text = intern(lookout->worker->interner, lookout->scratch.data, lookout->scratch.length);
    }
    uint64_t *answer = note(lookout, ask, object, NULL);
    if (answer) {
        *answer = text->id;
    }
    return text;
}

const Value *lookout_component(Lookout *lookout, uint32_t object, const Str *name) {
    const Node *node = lookout->scene->nodes[object];
    uint32_t index = 0;
    while (index < node->component_count && node->components[index].key != name) {
        index++;
    }
    bool has = index < node->component_count && node->components[index].kind != VALUE_NULL;
    uint64_t *answer = note(lookout, ASK_COMPONENT, object, name);
    if (answer && has) {
        lookout->scratch.length = 0;
        values_add_digest(&node->components[index], 1, lookout->sources, &lookout->scratch);
        *answer = hash_bytes(lookout->scratch.data, lookout->scratch.length, 0);
    }
    return has ? &node_components(node, lookout->worker->arena)[index] : NULL;
}

Affine lookout_pose(Lookout *lookout, uint32_t object, Quat *rotation) {
    const Scene *scene = lookout->scene;
    if (!lookout->walk) {
        lookout->walk = pose_walk_create(scene, &scene->tree, NULL, lookout->heap);
    }
    Affine world = pose_walk_to(lookout->walk, object)->world;
    *rotation = pose_walk_rotation(lookout->walk);
    uint64_t *answer = note(lookout, ASK_POSE, object, NULL);
    if (answer) {
        *answer = hash_bytes(&world, sizeof world, hash_bytes(rotation, sizeof *rotation, 0));
    }
    return world;
}

bool lookout_confirms(Lookout *lookout, const Question *questions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const Question *question = &questions[i];
        if (question->about >= MAX(lookout->met.count, 1)) {
            return false; // the baker made the object's number up
        }
        uint32_t object = question->about ? lookout->met.items[question->about] : lookout->own;
        if (question->ask == ASK_POSE) {
            lookout_pose(lookout, object, &(Quat){0});
        } else if (question->ask == ASK_COMPONENT) {
            lookout_component(lookout, object, question->text);
        } else if (question->ask >= ASK_NAME) {
            lookout_text(lookout, question->ask, object);
        } else {
            lookout_object(lookout, question->ask, object, question->text);
        }
        if (lookout->questions.items[i].answer != question->answer) {
            return false;
        }
    }
    return true;
}
