// What the bakers made of one object. It names no other object by number, and never changes.
#ifndef BAKE_BAKERS_OUTPUT_H
#define BAKE_BAKERS_OUTPUT_H

#include "bakers/baker.h"
#include "baking/baking.h"

// An EntityHandle with this bit is an index into `references`. Else 0 is the object's own entity,
// and n is `additional[n - 1]`.
#define HANDLE_REFERENCE 0x80000000U

typedef struct ObjectOutput ObjectOutput;

typedef struct AdditionalEntity {
    Label label;
    uint32_t rank; // among the object's additional entities
    const ObjectOutput *baked;
} AdditionalEntity;

typedef struct BakerReference {
    const Value *text;
    uint64_t file; // from reference_file
    const Baker *baker;
    Usage usage;
} BakerReference;

// What a baker did that is looked at again once the world exists: a request, if the bake is traced,
// or the adding of a transform component.
typedef struct BakerAction {
    EntityHandle entity;
    const Baker *baker;
    Place place;
    Usage usage;
    const Type *added; // null for a request
} BakerAction;

// The parts of the output that few objects have.
typedef struct ObjectOutputExtra {
    const AdditionalEntity *additional;
    const BakerReference *references;
    const BakerAction *actions;
    const Str *const *files; // that the output depends on
    uint32_t additional_count, reference_count, action_count, file_count;
} ObjectOutputExtra;

struct ObjectOutput {
    const Archetype *archetype;
    const ObjectOutputExtra *extra; // never null if any value holds a reference
    Usage usage;
    void *values[]; // one for each of the archetype's types
};

// Allocates one thread's working memory.
bake_baker *baker_start(const Baking *baking, const Bakers *bakers, Heap *scratch);
// Runs the bakers of an object's components. The result is in the worker's arena.
const ObjectOutput *baker_run(bake_baker *baker, uint32_t object, Worker *worker);
// Runs the repeatable bakers of a node that is in no scene yet. `*is_whole` is false if baker_run
// could give more or other components. The result may lack references that baker_run would make.
const ObjectOutput *baker_run_trial(bake_baker *baker, const Node *node, Worker *worker,
                                    bool *is_whole);

// The output for every object, prefab entities' included.
typedef struct BakerOutput {
    Heap *scratch;
    ARRAY(const ObjectOutput *) of_object; // null for one with no components
    ARRAY(uint8_t) baking_only;            // the object or an ancestor is BakingOnly
    ARRAY(uint8_t) dropped;                // the target drops the object or an ancestor
    Indices with_extra;                    // the objects that have `extra`, in order
} BakerOutput;

// Runs the bakers, and lays out and bakes each prefab that is exported or that a reference names.
// False, after a diagnostic, past MAX_ENTITIES.
bool bakers_run(Baking *baking, const Bakers *bakers, BakerOutput *output);
// Whether a component, a field or a scene at this place may go unbaked with no finding.
bool unbaked_is_expected(const Baking *baking, Place place);
// Fills in BakeResult.unbaked.
void unbaked_count(Baking *baking, const Bakers *bakers, const BakerOutput *output);
// Numbers the entities and makes the world's tables. False, after a diagnostic, past MAX_ENTITIES.
bool entities_create(Baking *baking, const BakerOutput *output);
// Turns handles into entities, and adds the requests that references make.
void references_resolve(Baking *baking, const BakerOutput *output);

// The entity that a handle without HANDLE_REFERENCE stands for. `owner` is the object's own entity.
static inline uint32_t entity_of_handle(const World *world, uint32_t owner,
                                        const ObjectOutputExtra *extra, EntityHandle handle) {
    assert(handle <= extra->additional_count);
    return handle == 0 ? owner
                       : world->tree.ends[owner] - extra->additional_count +
                             extra->additional[handle - 1].rank;
}

// Calls bakers_run, entities_create and references_resolve. False, after a diagnostic, if the world
// would have more than MAX_ENTITIES, or an expression has met a limit.
bool bakers_make_world(Baking *baking, const Bakers *bakers);

#endif
