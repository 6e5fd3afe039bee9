// The expanded scene: every object in depth-first order, as columns.
#ifndef BAKE_SCENE_SCENE_H
#define BAKE_SCENE_SCENE_H

#include "scene/library.h"

// The ids of the whole scene (scope 0) or of one prefab instance.
typedef struct IdScope {
    uint32_t root;      // the instance's; NONE for scope 0
    uint32_t outer;     // the scope in which the instance was written
    uint32_t enclosing; // the instance that it lies in, which differs for an appended child
} IdScope;

// What an object inherits. Most share their parent's.
typedef struct ObjectContext {
    const InstanceChain *instance_chain;
    uint32_t scope;   // of its children's ids, and of its own id unless it is the scope's root
    uint32_t nearest; // the innermost instance that it lies in
    uint32_t section;
    bool has_section; // "section" is written on it or above it
    bool in_prefab;   // it is part of a prefab entity, `@Name`
} ObjectContext;

// The bits of Scene.flags, beside the usage flags and USAGE_REQUESTED.
enum { OBJECT_STATIC = 32, OBJECT_INACTIVE = 64 };

typedef struct Scene {
    Heap *heap;
    const Library *library;
    Tree tree;
    uint32_t authored_count; // prefab entities come after these
    uint32_t capacity;
    const Node **nodes;
    uint32_t *context_of;
    const Str **id_of; // null while no object has an id
    uint8_t *flags;    // each object's own keys, kept here so that passes need not touch the nodes
    ARRAY(ObjectContext) contexts;
    ARRAY(IdScope) scopes;
    Indices top_ids; // by Str.id: the object in scope 0, plus one. A flat scene has a million
    Map ids;         // for the other scopes: from a scope and an id to an object
    Map prefabs;     // from a name to the root of its prefab entity
} Scene;

// Lays out the children of `top`, which has no instances left to expand and is within the limits.
Scene *scene_create(const Node *top, const Library *library, const Workers *workers);
// Appends a prefab entity, `@Name`. False, after a diagnostic, past MAX_ENTITIES.
bool scene_add_prefab(Scene *scene, const Prefab *prefab, const Workers *workers);

// Frees the scene file's nodes, which are a third of a large bake's memory, and sets `nodes` to
// null. The document and the library must not be walked again.
void scene_drop_nodes(Scene *scene);

static inline const ObjectContext *scene_context(const Scene *scene, uint32_t object) {
    assert(object < scene->tree.count);
    return &scene->contexts.items[scene->context_of[object]];
}

// The object's id. Null if it has none.
static inline const Str *scene_id(const Scene *scene, uint32_t object) {
    return scene->id_of ? scene->id_of[object] : NULL;
}

// The object with this id in this scope, or NONE.
uint32_t scene_find_id(const Scene *scene, uint32_t scope, const Str *id);

// The scope that the object's own id is in.
static inline uint32_t scene_id_scope(const Scene *scene, uint32_t object) {
    uint32_t scope = scene_context(scene, object)->scope;
    return scene->scopes.items[scope].root == object ? scene->scopes.items[scope].outer : scope;
}

// The object as the subject of a diagnostic. The result points into the scene.
Subject scene_subject(const Scene *scene, uint32_t object);

void report_too_many_entities(Place place, Diags *diags);

#endif
