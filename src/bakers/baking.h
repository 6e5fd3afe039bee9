// The state of one bake, which bakers and passes work on.
#ifndef BAKE_BAKERS_BAKING_H
#define BAKE_BAKERS_BAKING_H

#include "scene/scene.h"
#include "world/world.h"

#define DEFAULT_POSE_TOLERANCE 0.001

typedef enum RequestKind {
    REQUEST_OWN_USAGE,
    REQUEST_BAKER,
    REQUEST_REFERENCE, // that a baker wrote, on `from`
    REQUEST_PREFAB_ROOT,
    REQUEST_LINKED_GROUP, // of `from`
} RequestKind;

typedef struct Request {
    uint32_t entity, from;
    RequestKind kind;
    Usage usage;
    const Str *baker; // null if none is involved
    Place place;
} Request;

// A pass changed an entity.
typedef struct Touch {
    uint32_t entity;
    uint32_t pass; // index into Baking.passes
} Touch;

typedef struct PassRun {
    const Str *name;
    const char *group;
    uint32_t changed; // entities
    double seconds;
} PassRun;

typedef struct Baking {
    const Crew *crew;
    Sources *sources;
    struct Reuse *reuse; // the output of earlier passes; null unless the bake is live
    Scene *scene;
    World world;
    Rules rules;
    double pose_tolerance;

    Map dependencies; // by the ids of their paths
    bool references_faulty;
    double max_pose_error;
    ARRAY(PassRun) passes; // in the order they ran

    // Why things came out as they did, kept only if `traced` is set.
    bool traced;
    ARRAY(Request) requests;
    ARRAY(Touch) touches;
} Baking;

static inline const Node *baking_node(const Baking *baking, uint32_t entity) {
    return baking->scene->nodes[baking->world.objects[entity]];
}

static inline bool baking_is_additional(const Baking *baking, uint32_t entity) {
    return baking->world.tree.labels[entity].mark == MARK_ADDITIONAL;
}

// As diag_add, about an entity and at its object.
__attribute__((returns_nonnull))
PRINTF_LIKE(5) Diag *baking_report(const Baking *baking, Diags *diags, Code code, uint32_t entity,
                                   const char *format, ...);
Subject baking_subject(const Baking *baking, uint32_t entity);
// The entity's path, for a message.
const char *baking_path(const Baking *baking, uint32_t entity, Arena *arena);

// Adds a file that a baker or system read to the sources, once. Not for threads.
void baking_depend(Baking *baking, const Str *path);
// Adds a request to the entity's usage. Not for threads.
void baking_request(Baking *baking, Request request);
// Reports a baker or system that meddles with a transform component of an entity that is not
// manual.
void report_transform_conflict(const Baking *baking, uint32_t entity, const char *who,
                               const Str *name, const Type *type, Place defined_at, Diags *diags);

void report_too_many_elements(const Baking *baking, Diags *diags);

#endif
