// The entities of a simulation: their transforms, hierarchy and names. Everything else about an
// entity is read from the blob, which must outlast the world.
//
// An entity is an index in the world's arrays, which differs from its number in the blob. Those
// that move come first, so that the transform system reads and writes memory in order. Those that
// are spawned come last. A replay's are reserved before the first tick, and a recording's as they
// come.
//
// An entity is present if it exists, or has been removed on this tick. A tick looks only at those,
// so that it costs nothing for what is gone or is yet to be spawned.
#ifndef BAKE_SIM_WORLD_WORLD_H
#define BAKE_SIM_WORLD_WORLD_H

#include "base/arena.h"
#include "base/map.h"
#include "base/text.h"
#include "diag/diag.h"
#include "sim/rigid.h"
#include "sim/world/index_set.h"
#include "sim/world/transforms.h"

// The built-in components that the simulator knows. Those before SIM_FIRST_CONSTANT can be added,
// removed or changed during a run, and must stay in order of name for results/dump.c.
typedef enum SimComponent {
    SIM_DISABLED,
    SIM_LOCAL_TO_WORLD,
    SIM_LOCAL_TRANSFORM,
    SIM_MOTION,
    SIM_PARENT,
    SIM_POST_TRANSFORM,
    SIM_PREFAB,
    SIM_FIRST_CONSTANT,
    SIM_STATIC = SIM_FIRST_CONSTANT,
    SIM_CUSTOM_LOCAL_TO_WORLD,
    SIM_PERSISTENT,
    SIM_LINKED_GROUP,
    SIM_RIGIDBODY,
    SIM_BOX_COLLIDER,
    SIM_SPHERE_COLLIDER,
    SIM_CAPSULE_COLLIDER,
    SIM_CONTAINER,
    SIM_FRAME_ATTACHMENT,
    SIM_FLAGGED_COUNT, // those before it have a bit in SimEntity.flags
    SIM_MESH_COLLIDER = SIM_FLAGGED_COUNT,
    SIM_RENDER_BOUNDS,
    SIM_COMPONENT_COUNT
} SimComponent;

// The bits of SimEntity.flags.
#define COMPONENT_BIT(component) (1U << (component))
#define ENTITY_EXISTS COMPONENT_BIT(SIM_FLAGGED_COUNT)
#define ENTITY_TOUCHED COMPONENT_BIT(SIM_FLAGGED_COUNT + 1) // a step has given it cause to move
#define ENTITY_IN_MOVE COMPONENT_BIT(SIM_FLAGGED_COUNT + 2) // a move step is under way

typedef struct SimEntity {
    uint32_t flags;
    bake_entity source; // its number in the blob or, if it is spawned, its original's
    uint32_t instance;  // an index in SimWorld.instances, or NONE if it is not spawned
    uint32_t parent, first_child, next_sibling, previous_sibling; // each may be NONE
    uint32_t post;     // an index in SimWorld.posts, or NONE
    uint32_t motion;   // an index in SimWorld.motions, or NONE
    uint32_t occupant; // an index in Sim.occupants, or NONE
} SimEntity;

// An entity's Motion component, in its parent's space.
typedef struct SimMotion {
    uint32_t entity;
    Vec3 velocity;
    Vec3 angular_degrees; // degrees a second
} SimMotion;

// A copy of a prefab, which spawn steps bring into being.
typedef struct SimInstance {
    const char *name;
    uint32_t prefab;       // the prefab's root entity
    uint32_t first, count; // the range of its entities; the first is the root
    uint32_t spawned_at;   // the tick of its latest spawn, or NONE
} SimInstance;

// Some of the entities, in the order in which they were added. The world keeps `present` up to
// date, so a list must stay at one address. All zeros is an empty list.
typedef struct EntityList {
    Indices entities;
    Indices positions; // by entity: its first in `entities`, or NONE
    IndexSet present;  // the positions of those that are present
} EntityList;

typedef struct SimWorld {
    Heap *heap;
    Arena arena;
    const bake_blob *blob;
    uint32_t types[SIM_COMPONENT_COUNT]; // each component's type in the blob, or BAKE_NONE
    uint32_t *by_source;                 // the entity for each number in the blob

    uint32_t count, capacity; // of `entities`, `matrices`, `locals` and `exact`
    SimEntity *entities;
    bake_matrix *matrices; // LocalToWorld
    bake_local_transform *locals;
    // Each LocalTransform in double precision, so that rounding does not add up over the ticks. For
    // an entity with no LocalTransform, it holds the position of its LocalToWorld.
    Rigid *exact;
    ARRAY(bake_matrix) posts; // PostTransformMatrix
    ARRAY(SimMotion) motions;
    EntityList with_motion; // the entity of each of `motions`
    EntityList movable;     // the entities that have a LocalTransform

    IndexSet present;
    Indices removed;           // on this tick; some may have come back
    ARRAY(EntityList *) lists; // all that are not empty

    ARRAY(SimInstance) instances;
    Map copies;  // spawned entities, by instance and source
    Map spawned; // spawned entities, by the key of their path
    struct PathIndex *paths;

    TransformOrder order;
    bool order_is_stale;
    uint32_t static_revision; // changes when an immobile entity comes, goes or is shifted
} SimWorld;

extern const char *const sim_component_names[SIM_COMPONENT_COUNT];

// ---- load.c

SimWorld *sim_world_load(const bake_blob *blob, Heap *heap);
// Reserves the entities of a new instance of a prefab, and returns its root. They do not exist
// until sim_world_instantiate.
uint32_t sim_world_reserve(SimWorld *world, uint32_t prefab, const char *name);
// Makes an instance exist, as the prefab was baked.
void sim_world_instantiate(SimWorld *world, const SimInstance *instance);

// ---- presence.c

// An entity may be added several times in a row, so that the list can match another array.
void entity_list_add(SimWorld *world, EntityList *list, uint32_t entity);
// Call this when the entity's ENTITY_EXISTS has been written.
void entity_note_existence(SimWorld *world, uint32_t entity);
// Starts a tick: the entities that the last one removed are no longer present.
void sim_world_drop_removed(SimWorld *world);

// ---- components.c

// The component's type in the blob. BAKE_NONE if the blob lacks it, or gives it another layout.
uint32_t sim_component_type(const bake_blob *blob, SimComponent component);
// The entity's component as it was baked. Null if it has none.
const void *entity_baked_component(const SimWorld *world, uint32_t entity, SimComponent component);
const bake_section *entity_section(const SimWorld *world, uint32_t entity);
// The entity that a reference in one of `holder`'s components points at, or NONE for null. In a
// spawned instance, a reference into the prefab points at the instance's own copy.
uint32_t entity_resolve_reference(const SimWorld *world, uint32_t holder, bake_entity reference);
// Appends the entity, and then the rest of its LinkedEntityGroup, whether or not they exist.
void entity_linked_group(const SimWorld *world, uint32_t entity, Indices *group);

// ---- names.c

struct PathIndex *path_index_create(Heap *heap);
// Finds an entity by its path, id or key. NONE if there is none.
uint32_t sim_world_find(const SimWorld *world, const char *name);
// The same for a prefab's root, whose name may lack the @. NONE if the name is anything else's.
uint32_t sim_world_find_prefab(const SimWorld *world, const char *name);
// Makes the paths of an instance's entities lead to them, or lead nowhere.
void instance_list_names(SimWorld *world, const SimInstance *instance, bool is_listed);
void entity_add_name(const SimWorld *world, uint32_t entity, Text *text);
// Gives the last diagnostic a hint with the nearest name, if any is near.
void suggest_entity(const SimWorld *world, const char *name, Diags *diags);
// Appends the name as a JSON string, or `null` for NONE.
void entity_add_json_name(const SimWorld *world, uint32_t entity, Text *text);
// The name for a message, or "none" for NONE. It lasts as long as the world.
const char *entity_name(SimWorld *world, uint32_t entity);
// A sort key for authored order, in which spawned entities come last.
uint32_t entity_rank(const SimWorld *world, uint32_t entity);
bool entity_has_named(const SimWorld *world, uint32_t entity, const char *component);

// ---- world.c

static inline bool entity_has(const SimWorld *world, uint32_t entity, SimComponent component) {
    assert(entity < world->count && component < SIM_FLAGGED_COUNT);
    return world->entities[entity].flags & COMPONENT_BIT(component);
}

static inline bool entity_exists(const SimWorld *world, uint32_t entity) {
    assert(entity < world->count);
    return world->entities[entity].flags & ENTITY_EXISTS;
}

static inline bool entity_can_move(const SimWorld *world, uint32_t entity) {
    return entity_has(world, entity, SIM_LOCAL_TRANSFORM) ||
           entity_has(world, entity, SIM_CUSTOM_LOCAL_TO_WORLD);
}

// Whether the entity takes part in a tick: it exists, and is neither Disabled nor a Prefab.
static inline bool entity_is_active(const SimWorld *world, uint32_t entity) {
    assert(entity < world->count);
    uint32_t flags = world->entities[entity].flags;
    return (flags & (ENTITY_EXISTS | COMPONENT_BIT(SIM_DISABLED) | COMPONENT_BIT(SIM_PREFAB))) ==
           ENTITY_EXISTS;
}

static inline bool entity_is_in_move(const SimWorld *world, uint32_t entity) {
    return world->entities[entity].flags & ENTITY_IN_MOVE;
}

// The entity's LocalToWorld.
static inline Affine entity_matrix(const SimWorld *world, uint32_t entity) {
    return affine_from_floats(world->matrices[entity].value);
}

// The entity's PostTransformMatrix, or the identity if it has none.
static inline Affine entity_post_matrix(const SimWorld *world, uint32_t entity) {
    return entity_has(world, entity, SIM_POST_TRANSFORM)
               ? affine_from_floats(world->posts.items[world->entities[entity].post].value)
               : AFFINE_IDENTITY;
}

// Whether the transform system writes the entity's LocalToWorld while it is active.
bool entity_matrix_is_derived(const SimWorld *world, uint32_t entity);
// The entity's current world pose, which LocalToWorld will not show until the transform system has
// run.
Affine entity_pose(const SimWorld *world, uint32_t entity);
// Like entity_pose, without scale.
Rigid entity_rigid_pose(const SimWorld *world, uint32_t entity);
// These write LocalTransform, from a pose in the parent's space or in the world.
void entity_set_local_pose(SimWorld *world, uint32_t entity, Rigid pose);
void entity_set_world_pose(SimWorld *world, uint32_t entity, Rigid pose);
// Splits a matrix into LocalTransform and, if need be, PostTransformMatrix.
void entity_set_local_matrix(SimWorld *world, uint32_t entity, const Affine *local);
void entity_set_post_transform(SimWorld *world, uint32_t entity, const bake_matrix *post);
// `parent` may be NONE. LocalTransform stays as it is, so the world pose changes.
void entity_set_parent(SimWorld *world, uint32_t entity, uint32_t parent);
// Turns ENTITY_EXISTS or the bit of SIM_DISABLED on or off.
void entity_set_flag(SimWorld *world, uint32_t entity, uint32_t flag, bool on);
// The entity's Motion, which is added if it has none. The pointer is valid until the next call.
SimMotion *entity_ensure_motion(SimWorld *world, uint32_t entity);
// The pose that a Motion leads to from `pose`. `seconds` may be negative.
Rigid motion_advance(const SimMotion *motion, Rigid pose, double seconds);
// Adds `delta` to the world position of every entity but the prefabs.
void sim_world_shift(SimWorld *world, Vec3 delta);
// Brings `order` up to date.
void sim_world_sort(SimWorld *world);
// Writes every derived LocalToWorld.
void sim_world_run_transforms(SimWorld *world, Pool *pool);

#endif
