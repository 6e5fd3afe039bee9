// References to nodes, which the scene writes as paths: a skin's joints, and Blender's pointers.
#include "import/gltf/gltf.h"

// Of the nodes with one name that lie below some node, the one that is fewest steps down.
typedef struct NearestNode {
    uint32_t index; // NONE if several are equally near
    uint32_t steps;
} NearestNode;

const Str *gltf_path(Gltf *gltf, uint32_t index) {
    assert(gltf->facts[index].in_scene);
    if (!gltf->nodes.made[index]) {
        Text path = {.heap = gltf->scratch.heap};
        tree_add_path(gltf->tree, index, &path);
        // No scene with a longer path bakes, so those need not fill the memory.
        gltf->nodes.made[index] = path.length > MAX_PATH_BYTES
                                      ? gltf->tree->labels[index].name
                                      : intern(gltf->interner, path.data, path.length);
        text_free(&path);
    }
    return gltf->nodes.made[index];
}

const Value *gltf_pointer_name(const Value *value, const char *type) {
    const Value *name = value_get(value, "name");
    const Value *own_type = value_get(value, "type");
    bool is_pointer = value_is(name, VALUE_STRING) && value_is(own_type, VALUE_STRING) &&
                      value->count == 2 && str_is(own_type->string, type);
    return is_pointer ? name : NULL;
}

// Links the scene's nodes into one list for each name. A bone may share its name with an object,
// but is never what a pointer means.
static void list_by_name(Gltf *gltf) {
    for (uint32_t i = 0; i < gltf->nodes.count; i++) {
        if (gltf->facts[i].in_scene && !gltf->facts[i].is_joint) {
            uint32_t name = gltf->tree->labels[i].name->id;
            gltf->facts[i].next_of_name = map_index(&gltf->first_of_name, name);
            map_insert(&gltf->first_of_name, name, NULL)->index = i;
        }
    }
}

// Records the nearest node of this name below each of their ancestors, and below NONE, the top.
static void find_nearest(Gltf *gltf, const Str *name) {
    for (uint32_t node = map_index(&gltf->first_of_name, name->id); node != NONE;
         node = gltf->facts[node].next_of_name) {
        for (uint32_t above = node, steps = 0;; above = gltf->tree->parents[above], steps++) {
            MapValue *entry = map_insert(&gltf->nearest_of_name, map_pair(above, name->id), NULL);
            NearestNode *nearest = entry->pointer;
            if (!nearest || steps < nearest->steps) {
                entry->pointer =
                    arena_copy(&gltf->scratch, &(NearestNode){node, steps}, sizeof *nearest);
            } else if (steps == nearest->steps) {
                nearest->index = NONE;
            }
            if (above == NONE) {
                break;
            }
        }
    }
}

// A name is unique in Blender, but each instance of a collection exports its objects again. So the
// search goes outwards, and stays in the pointer's own instance if it can.
static uint32_t find_by_name(Gltf *gltf, uint32_t from, const Value *name) {
    if (!gltf->has_lists_by_name) {
        gltf->has_lists_by_name = true;
        list_by_name(gltf);
    }
    if (!map_find(&gltf->nearest_of_name, map_pair(NONE, name->string->id))) {
        find_nearest(gltf, name->string);
    }
    for (uint32_t above = from;; above = gltf->tree->parents[above]) {
        const NearestNode *nearest =
            map_pointer(&gltf->nearest_of_name, map_pair(above, name->string->id));
        if (nearest && nearest->index == NONE) {
            gltf_skip(gltf, name->place,
                      "a pointer to \"%s\", of which there are several; write the path of one",
                      BRIEF(name->string));
        }
        if (nearest || above == NONE) {
            return nearest ? nearest->index : NONE;
        }
    }
}

// A pointer that leads nowhere is no error yet, since an add-on may own it. It keeps its name, and
// is an unknown reference if a baker reads it.
Value gltf_follow_pointer(Gltf *gltf, uint32_t from, const Value *name) {
    uint32_t target = find_by_name(gltf, from, name);
    if (target != NONE) {
        return value_from_string(gltf_path(gltf, target), name->place);
    }
    Text step = {.heap = gltf->scratch.heap};
    path_add_name(&step, name->string->text, name->string->length);
    const Str *path = intern_text(gltf->interner, text_string(&step));
    text_free(&step);
    return value_from_string(path, name->place);
}
