// The state of a bake that is under way, which bakers and systems change.
#ifndef BAKE_BAKING_BAKING_H
#define BAKE_BAKING_BAKING_H

#include "baking/result.h"
#include "input/input.h"

typedef struct Baking {
    const Workers *workers;
    Input *input;
    struct BakerCache *cache; // what earlier bakes of this scene made; may be null
    const Targets *targets;
    const struct Scripts *scripts;
    Assets *assets;     // as in BakeResult
    uint32_t *measured; // by entity: the AssetValue.number that its RenderBounds is from, or 0
    bool has_rules;     // which see bakingOnly types, so Strip leaves those in
    bool traced;        // keep BakeResult.requests and BakeResult.entity_changes

    Scene *scene;
    World world;
    BakeResult result; // a read-only view of `scene` and `world`, and what the systems found

    // What declared systems search in, kept from one to the next. Each may be null.
    Heap *scopes_heap;
    struct EntityScopes *scopes;

    Map declared_files;     // by the ids of their paths
    bool references_faulty; // resolving references gave a diagnostic
} Baking;

// Records a file that a baker or system has read by itself. Call it from one thread only.
void baking_depend(Baking *baking, const Str *path);
// Adds a request to the entity's usage, unless the target has dropped it. Call it from one thread
// only.
void baking_request(Baking *baking, Request request);
// Reports a baker or system that adds or removes a transform component on an entity that has no
// ManualOverride.
void report_transform_conflict(const Baking *baking, uint32_t entity, const char *who,
                               const Str *name, const Type *type, Place defined_at, Diags *diags);

#endif
