// What an expression can see. A baker, the systems and rules, and a simulation each answer these
// questions from their own data.
#ifndef BAKE_SCRIPT_SCOPE_H
#define BAKE_SCRIPT_SCOPE_H

#include "world/colliders.h"
#include "world/read_log.h"
#include "world/schema.h"

typedef struct ScriptScope ScriptScope;

typedef enum ObjectText { OBJECT_NAME, OBJECT_PATH, OBJECT_ID } ObjectText;

// What is known of an entity beside its components.
typedef struct EntityFacts {
    const char *outcome; // null until it is known
    uint32_t section;    // NONE until it is known
    Box bounds;          // empty if it has none
} EntityFacts;

// Objects, which outside a baker are entities, are numbered in authored order. NONE is no object.
typedef struct SceneAccess {
    // Null if the object has none.
    const Str *(*text)(const ScriptScope *scope, uint32_t object, ObjectText which);
    uint32_t (*parent)(const ScriptScope *scope, uint32_t object);
    void (*add_children)(const ScriptScope *scope, uint32_t object, Heap *heap, Indices *children);
    // In world space. `rotation` may be null.
    Affine (*pose)(const ScriptScope *scope, uint32_t object, Quat *rotation);
    // Null if the object lacks it. `arena` lasts until the evaluation ends.
    const Value *(*component)(const ScriptScope *scope, uint32_t object, const Str *name,
                              Arena *arena);
    uint32_t (*find)(const ScriptScope *scope, const Value *reference);
    // What an entity field stores for the object. If this is null, it stores the object's number.
    uint32_t (*refer_to)(const ScriptScope *scope, uint32_t object, Usage usage);
    // For a diagnostic. If this is null, the caller sets the subject.
    Subject (*subject)(const ScriptScope *scope, uint32_t object);

    // The rest are null in a baker.
    EntityFacts (*facts)(const ScriptScope *scope, uint32_t entity);
    bool (*has)(const ScriptScope *scope, uint32_t entity, const Str *type);
    // Whether it is somewhere in the level, as a prefab entity is not.
    bool (*is_placed)(const ScriptScope *scope, uint32_t entity);
    // All zeros for an entity that is disabled.
    Colliders (*colliders)(const ScriptScope *scope, uint32_t entity);
    uint64_t (*key)(const ScriptScope *scope, uint32_t entity); // only with a schema
} SceneAccess;

// For one evaluation, on the worker's thread.
struct ScriptScope {
    const SceneAccess *access;
    void *context;
    Worker *worker;
    const Schema *schema; // null in a simulation, which has only the blob
    uint32_t self;        // may be NONE outside a baker
    // Where the evaluation comes in the order of one thread's work. After a limit, those with a
    // lower number still run, so that the limit which is reported does not depend on threads.
    uint32_t order;

    // In a baker: the log of its component, which is `data`, and the type of that name if any.
    ReadLog *log;
    const Type *data_type;
    bool has_infinity; // the text "Infinity" is read as a number, and a result may be infinite

    struct EntityIndex *index; // outside a baker
};

#endif
