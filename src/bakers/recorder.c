#include "bakers/recorder.h"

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
        } else if (value->kind == VALUE_ENTITY) {
            words[2] = value->entity;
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

static uint32_t local_number(DependencyRecorder *recorder, uint32_t object) {
    bool added = false;
    MapValue *number =
        map_insert(&recorder->local_numbers, map_pair(recorder->round, object), &added);
    if (added) {
        number->index = recorder->known_objects.count;
        array_push(recorder->heap, &recorder->known_objects, object);
    }
    return (uint32_t)number->index;
}

// Returns the record, for its answer to be set. Null if nothing is being recorded.
static RecordedRead *record_question(DependencyRecorder *recorder, SceneQuestion question,
                                     uint32_t object, const Str *text) {
    recorder->used = true;
    if (!recorder->recording) {
        return NULL;
    }
    if (recorder->known_objects.count == 0) {
        recorder->round++;
        local_number(recorder, recorder->own);
    }
    uint32_t about = local_number(recorder, object);
    array_push(recorder->heap, &recorder->questions,
               (RecordedRead){.question = question, .about = about, .text = text});
    return &recorder->questions.items[recorder->questions.count - 1];
}

static bool lies_in_prefab(const Scene *scene, uint32_t object, const Str *prefab) {
    uint32_t root = prefab ? map_index(&scene->prefabs, prefab->id) : NONE;
    return root != NONE && object >= root && object < scene->tree.ends[root];
}

static uint32_t record_object(DependencyRecorder *recorder, RecordedRead *read, uint32_t found) {
    if (read) {
        read->answer = found == NONE ? NONE : local_number(recorder, found);
    }
    return found;
}

uint32_t recorder_find(DependencyRecorder *recorder, const Str *reference, uint64_t file) {
    uint32_t from = recorder->own;
    if (!recorder->finder.scene) {
        recorder->finder =
            finder_start(recorder->scene, recorder->worker->interner, recorder->heap);
    }
    // Which other prefabs are laid out so far must not show.
    const Str *prefab = reference_prefab(&recorder->finder, reference->text);
    uint32_t found =
        reference->text[0] == MARK_PREFAB && !lies_in_prefab(recorder->scene, from, prefab)
            ? NONE
            : finder_find_written(&recorder->finder, from, reference->text, file).object;
    RecordedRead *read = record_question(recorder, QUESTION_FIND, from, reference);
    if (read) {
        read->file = file;
    }
    return record_object(recorder, read, found);
}

static uint32_t find_relative(const Scene *scene, SceneQuestion question, uint32_t object) {
    uint32_t parent = scene->tree.parents[object];
    uint32_t end = scene->tree.ends[object];
    if (question == QUESTION_PARENT) {
        return parent;
    }
    if (question == QUESTION_FIRST_CHILD) {
        return object + 1 < end ? object + 1 : NONE;
    }
    return end < (parent == NONE ? scene->authored_count : scene->tree.ends[parent]) ? end : NONE;
}

uint32_t recorder_object(DependencyRecorder *recorder, SceneQuestion question, uint32_t object) {
    assert(question >= QUESTION_PARENT && question <= QUESTION_NEXT_SIBLING);
    uint32_t found = find_relative(recorder->scene, question, object);
    while (question != QUESTION_PARENT && found != NONE &&
           target_drops(recorder->target, recorder->scene->nodes[found])) {
        found = find_relative(recorder->scene, QUESTION_NEXT_SIBLING, found);
    }
    return record_object(recorder, record_question(recorder, question, object, NULL), found);
}

const Str *recorder_text(DependencyRecorder *recorder, SceneQuestion question, uint32_t object) {
    assert(question >= QUESTION_NAME && question <= QUESTION_ID);
    const Str *text = question == QUESTION_ID ? scene_id(recorder->scene, object)
                                              : recorder->scene->tree.labels[object].name;
    if (question == QUESTION_PATH) {
        recorder->scratch.length = 0;
        tree_add_path(&recorder->scene->tree, object, &recorder->scratch);
        text = intern(recorder->worker->interner, recorder->scratch.data, recorder->scratch.length);
    }
    RecordedRead *read = record_question(recorder, question, object, NULL);
    if (read) {
        read->answer = text ? text->id : NONE;
    }
    return text;
}

const Value *recorder_component(DependencyRecorder *recorder, uint32_t object, const Str *name) {
    const Node *node = recorder->scene->nodes[object];
    uint32_t index = 0;
    while (index < node->component_count && node->components[index].key != name) {
        index++;
    }
    bool has = index < node->component_count && node->components[index].kind != VALUE_NULL &&
               !target_ignores(recorder->target, name);
    RecordedRead *read = record_question(recorder, QUESTION_COMPONENT, object, name);
    if (read && has) {
        recorder->scratch.length = 0;
        values_add_digest(&node->components[index], 1, recorder->sources, &recorder->scratch);
        read->answer = hash_bytes(recorder->scratch.data, recorder->scratch.length, 0);
    }
    return has ? &node_components(node, recorder->worker->arena)[index] : NULL;
}

Affine recorder_pose(DependencyRecorder *recorder, uint32_t object, Quat *rotation) {
    const Scene *scene = recorder->scene;
    if (!recorder->walk) {
        recorder->walk = pose_walk_create(scene, &scene->tree, NULL, recorder->heap);
    }
    Affine world = pose_walk_to(recorder->walk, object)->world;
    *rotation = pose_walk_rotation(recorder->walk);
    RecordedRead *read = record_question(recorder, QUESTION_POSE, object, NULL);
    if (read) {
        read->answer = hash_bytes(&world, sizeof world, hash_bytes(rotation, sizeof *rotation, 0));
    }
    return world;
}

bool recorder_is_static(DependencyRecorder *recorder, uint32_t object) {
    bool is_static = recorder->scene->flags[object] & OBJECT_STATIC;
    RecordedRead *read = record_question(recorder, QUESTION_STATIC, object, NULL);
    if (read) {
        read->answer = is_static;
    }
    return is_static;
}

bool recorder_confirms(DependencyRecorder *recorder, const RecordedRead *questions, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const RecordedRead *question = &questions[i];
        if (question->about >= MAX(recorder->known_objects.count, 1)) {
            return false; // the baker made the object's number up
        }
        uint32_t object =
            question->about ? recorder->known_objects.items[question->about] : recorder->own;
        if (question->question == QUESTION_STATIC) {
            recorder_is_static(recorder, object);
        } else if (question->question == QUESTION_POSE) {
            recorder_pose(recorder, object, &(Quat){0});
        } else if (question->question == QUESTION_COMPONENT) {
            recorder_component(recorder, object, question->text);
        } else if (question->question >= QUESTION_NAME) {
            recorder_text(recorder, question->question, object);
        } else if (question->question == QUESTION_FIND) {
            recorder_find(recorder, question->text, question->file);
        } else {
            recorder_object(recorder, question->question, object);
        }
        if (recorder->questions.items[i].answer != question->answer) {
            return false;
        }
    }
    return true;
}
