// One thread's state while it bakes an object: object.c calls the bakers, baker.c records what they
// do, and finish.c packs that into their output.
#ifndef BAKE_BAKERS_STATE_H
#define BAKE_BAKERS_STATE_H

#include "bakers/output.h"

// An entity that bakers may still add to. Its handle is its index, and 0 is the object's own.
typedef struct PendingEntity {
    const Str *name;
    const Str *authoring;
    uint32_t handle;
    Usage usage;
    bool from_target; // as its Baker is
} PendingEntity;

typedef struct AddedComponent {
    EntityHandle entity;
    const Type *type;
    const Baker *baker;
    Place place;
    void *value;
} AddedComponent;

// The output for components that many objects share: a prefab's, or the same text in a file.
typedef struct SharedOutput {
    const Value *components;
    uint32_t count;
    uint32_t shift; // Node.components_shift, which matters only if the output holds places
    const ObjectOutput *baked;
} SharedOutput;

enum { SHARED_OUTPUT_BITS = 12 };

struct bake_baker {
    const Baking *baking;
    const Bakers *bakers;
    Heap *scratch;
    Worker *worker;
    ReadLog log;
    DependencyRecorder recorder;
    bool is_trial;         // in baker_run_trial, where there is no scene
    bool trial_is_partial; // the trial has skipped a baker, or left a question unanswered

    const Str *authoring;
    const Value *data;
    const Baker *current;
    EntityHandle own; // NONE for a repeated component, until its entity is wanted

    ARRAY(PendingEntity) entities;
    uint32_t
        ignored_count; // how many of `entities`, at the end, only hold a place among their names
    ARRAY(AddedComponent) added;
    ARRAY(BakerReference) references;
    ARRAY(BakerAction) actions;
    ARRAY(const Str *) files;
    ARRAY(const Type *) types;

    SharedOutput shared_outputs[1 << SHARED_OUTPUT_BITS];
};

// Packs what the bakers have done into the worker's arena, and reports their conflicts.
const ObjectOutput *baker_finish(bake_baker *baker);

#endif
