// What a baker is, and all that it may do. Built-in and declared bakers use nothing else, and the
// calls of bake/plugin.h wrap these.
#ifndef BAKE_BAKERS_BAKER_H
#define BAKE_BAKERS_BAKER_H

#include "bakers/recorder.h"
#include "script/script.h"
#include "world/encode.h"
#include "world/schema.h"

// One baker at work on one authoring component. Bakers run on many threads at once.
typedef struct bake_baker bake_baker;

typedef struct Baker {
    const Str *name;
    const Str *authoring;
    const Str *script; // the GUID of the Unity script that it is for, in lower case; may be null
    Place place;
    void (*run)(bake_baker *baker, void *user);
    void *user;
    bool once;          // its component may not repeat on an object
    bool repeatable;    // it has no effect beyond its output, so baker_run_trial may run it too
    bool from_target;   // it comes from a file that only the target includes
    bool follows_unity; // it has a `script`, or is a profile's
    uint32_t order;     // in which it was added
    struct Baker *next; // of the same component; by name, after bakers_finish
} Baker;

// Start with `(Bakers){.by_name.heap = heap, .by_authoring.heap = heap}`.
typedef struct Bakers {
    Map by_name, by_authoring;
    ARRAY(Baker *) all;
} Bakers;

// Adds a baker, or reports that its name is taken.
void bakers_add(Bakers *bakers, Baker baker, Worker *worker);
// Adds a baker that is named after its type. Another baker may have the same name.
void bakers_add_unnamed(Bakers *bakers, Baker baker, Worker *worker);

// Puts the bakers of each component in the order in which they run.
void bakers_finish(Bakers *bakers);

typedef enum BakerOrigin { ORIGIN_SCENE, ORIGIN_TARGET, ORIGIN_PROFILE } BakerOrigin;

// Adds the bakers of a "bakers" list, which may be null.
void bakers_declare(Bakers *bakers, const Value *list, BakerOrigin origin, const Schema *schema,
                    Scripts *scripts, Worker *worker);

// Declares the types of the edition's built-in components.
void built_in_declare_types(Schema *schema, const Edition *edition, Sources *sources,
                            Worker *worker);
// Adds, last, the bakers of the built-in components that the scene has not replaced, and of the
// types that have a "usage".
void bakers_add_built_in(Bakers *bakers, const Schema *schema, Worker *worker);

// Warns of a name in the target's "without" that looks like a misspelling of a component.
void bakers_check_target(const Bakers *bakers, const Target *target, Diags *diags);

// An entity as a baker knows it, and as it writes it into an entity field: its own, one that it has
// created, or a reference. NONE is null.
typedef uint32_t EntityHandle;

// The authoring component: an object.
const Value *baker_data(const bake_baker *baker);
// A member of baker_data or of an object in it, which now counts as read. Null if there is none.
const Value *baker_read(bake_baker *baker, const Value *object, const Str *key);
// The log that baker_read writes to.
ReadLog *baker_read_log(bake_baker *baker);
// For memory that lasts as long as the baker's output, and for diagnostics, which get their object.
Worker *baker_worker(bake_baker *baker);
const Baker *baker_current(const bake_baker *baker);
// Whether an expression has met a limit, after which no output is of use.
bool baker_is_stopped(const bake_baker *baker);

// Requests the baker's own entity.
EntityHandle baker_request(bake_baker *baker, Usage usage);
// Requests the object's entity, even for a repeated component, whose own is an additional one.
void baker_request_object(bake_baker *baker, Usage usage);
// An additional entity, under the baker's object.
EntityHandle baker_create(bake_baker *baker, const Str *name, Usage usage);
// Requests what a reference, which is a string, names. Nothing can be added to the result.
EntityHandle baker_reference(bake_baker *baker, const Value *reference, Usage usage);
// The same for an object of the scene.
EntityHandle baker_reference_object(bake_baker *baker, uint32_t object, Usage usage);
// Adds a component with the fields of `fields`, an object or null, and returns it to be filled in.
void *baker_add(bake_baker *baker, EntityHandle entity, const Type *type, const Value *fields);
// Whether a handle is of the object's own entity, or of an additional one.
bool baker_may_add_to(const bake_baker *baker, EntityHandle entity);
// The components that the object's bakers have added so far.
size_t baker_added_count(const bake_baker *baker);
void *baker_added(const bake_baker *baker, size_t index, const Type **type);
// Records that the baker's output depends on a file.
void baker_depend(bake_baker *baker, const Str *path);

// The object that is being baked.
uint32_t baker_object(const bake_baker *baker);
// The object that a reference names, or NONE.
uint32_t baker_find(bake_baker *baker, const char *reference, Place written_at);
// Where an object was authored, in world space.
Affine baker_world_pose(bake_baker *baker, uint32_t object, Quat *rotation);
// For any other question about the scene's objects.
DependencyRecorder *baker_recorder(bake_baker *baker);

#endif
