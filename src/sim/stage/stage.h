// The entities of a simulation: their transforms, hierarchy and names. Everything else about an
// entity is read from the blob, which must outlast the stage.
//
// Entities are numbered with those that move first, so that the transform system reads and writes
// memory in order. What a replay will spawn is numbered before the first tick.
#ifndef BAKE_SIM_STAGE_STAGE_H
#define BAKE_SIM_STAGE_STAGE_H

#include "base/arena.h"
#include "base/map.h"
#include "base/text.h"
#include "sim/rigid.h"
#include "sim/stage/transforms.h"

// The built-in components that the runtime knows. The first few, which are in order of name, can
// change during a run.
typedef enum Part {
    PART_DISABLED,
    PART_MATRIX,
    PART_LOCAL,
    PART_MOTION,
    PART_PARENT,
    PART_POST,
    PART_PREFAB,
    PART_FIRST_FIXED,
    PART_STATIC = PART_FIRST_FIXED,
    PART_CUSTOM,
    PART_PERSISTENT,
    PART_GROUP,
    PART_BODY,
    PART_BOX,
    PART_SPHERE,
    PART_CAPSULE,
    PART_CONTAINER,
    PART_ATTACHMENT,
    PART_COUNT
} Part;

#define HAS(part) (1U << (part))
#define EXISTS HAS(PART_COUNT)
#define TOUCHED HAS(PART_COUNT + 1) // a step has given it cause to move

typedef struct Entity {
    uint32_t flags;
    bake_entity source; // in the blob: itself, or what it is a copy of
    uint32_t instance;  // NONE unless it is spawned
    uint32_t parent, first_child, next_sibling, previous_sibling;
    uint32_t post, drive; // or NONE
    uint32_t rider;       // its index in Sim.riders, or NONE
} Entity;

// A Motion.
typedef struct Drive {
    uint32_t entity;
    Vec3 velocity, degrees;
} Drive;

// A copy of a prefab.
typedef struct Instance {
    const char *name;
    uint32_t prefab;
    uint32_t first, count; // its entities; the first is the root
    uint32_t spawned_at;   // the tick, the last time that it was
} Instance;

typedef struct Stage {
    Heap *heap;
    Arena arena;
    const bake_blob *blob;
    uint32_t types[PART_COUNT]; // in the blob, or BAKE_NONE
    uint32_t *by_source;

    uint32_t count, capacity;
    Entity *entities;
    bake_matrix *matrices;
    bake_local_transform *locals;
    // What each LocalTransform is rounded from, so that rounding does not add up over the ticks.
    // With no LocalTransform, the position of its LocalToWorld.
    Rigid *exact;
    ARRAY(bake_matrix) posts;
    ARRAY(Drive) drives;
    Indices movable; // those with a LocalTransform

    ARRAY(Instance) instances;
    Map copies;  // by instance and source
    Map spawned; // by the key of its path
    struct PathIndex *paths;

    TransformOrder order;
    bool order_is_stale;
    uint32_t scenery_revision; // changes when something immobile comes, goes or is shifted
} Stage;

extern const char *const part_names[PART_COUNT];

// ---- load.c

Stage *stage_load(const bake_blob *blob, Heap *heap);
// Numbers a copy of a prefab, which does not exist yet, and returns its root.
uint32_t stage_reserve(Stage *stage, uint32_t prefab, const char *name);
// Makes an instance exist, as the prefab was baked.
void stage_instantiate(Stage *stage, const Instance *instance);

// ---- parts.c

// BAKE_NONE unless the blob has the built-in type of that name.
uint32_t part_type(const bake_blob *blob, Part part);
// As it was baked. Null if it has none.
const void *stage_part(const Stage *stage, uint32_t entity, Part part);
const bake_section *stage_section(const Stage *stage, uint32_t entity);
// What a reference in one of `holder`'s components means. NONE for null.
uint32_t stage_resolve(const Stage *stage, uint32_t holder, bake_entity reference);
// Appends the entity, and then the rest of its LinkedEntityGroup, whether or not they exist.
void stage_group(const Stage *stage, uint32_t entity, Indices *group);

// ---- names.c

struct PathIndex *path_index_create(Heap *heap);
// By path, id or key. NONE if there is none.
uint32_t stage_find(const Stage *stage, const char *name);
void stage_add_name(const Stage *stage, uint32_t entity, Text *text);
// As a JSON string, or null for NONE.
void stage_add_json_name(const Stage *stage, uint32_t entity, Text *text);
// For messages: it lasts as long as the stage. "none" for NONE.
const char *stage_name(Stage *stage, uint32_t entity);
// Authored order, with what is spawned last.
uint32_t stage_rank(const Stage *stage, uint32_t entity);
bool stage_has_named(const Stage *stage, uint32_t entity, const char *component);

// ---- stage.c

static inline bool stage_has(const Stage *stage, uint32_t entity, Part part) {
    return stage->entities[entity].flags & HAS(part);
}

static inline bool stage_exists(const Stage *stage, uint32_t entity) {
    return stage->entities[entity].flags & EXISTS;
}

static inline bool stage_can_move(const Stage *stage, uint32_t entity) {
    return stage_has(stage, entity, PART_LOCAL) || stage_has(stage, entity, PART_CUSTOM);
}

// Whether it takes part in a tick.
static inline bool stage_is_active(const Stage *stage, uint32_t entity) {
    uint32_t flags = stage->entities[entity].flags;
    return (flags & (EXISTS | HAS(PART_DISABLED) | HAS(PART_PREFAB))) == EXISTS;
}

// Whether its LocalToWorld comes from its LocalTransform while it is active.
bool stage_is_derived(const Stage *stage, uint32_t entity);
// Where it is now, which LocalToWorld will not show until the transform system has run.
Affine stage_pose(const Stage *stage, uint32_t entity);
Rigid stage_rigid(const Stage *stage, uint32_t entity);
// These write LocalTransform, from a pose in the parent's space or in the world.
void stage_set_local(Stage *stage, uint32_t entity, Rigid pose);
void stage_set_rigid(Stage *stage, uint32_t entity, Rigid pose);
// Splits a matrix into LocalTransform and, if need be, PostTransformMatrix.
void stage_set_affine(Stage *stage, uint32_t entity, const Affine *local);
void stage_set_post(Stage *stage, uint32_t entity, const bake_matrix *post);
// `parent` may be NONE. LocalTransform stays as it is.
void stage_link(Stage *stage, uint32_t entity, uint32_t parent);
// Turns EXISTS or the Disabled tag on or off.
void stage_set_flag(Stage *stage, uint32_t entity, uint32_t flag, bool on);
// Adds one if it has none. The result lasts until the next call.
Drive *stage_drive(Stage *stage, uint32_t entity);
// The pose that a Motion leads to.
Rigid drive_advance(const Drive *drive, Rigid pose, double seconds);
void stage_shift(Stage *stage, Vec3 delta);
// Brings `order` up to date.
void stage_sort(Stage *stage);
// Writes every derived LocalToWorld.
void stage_run_transforms(Stage *stage, Pool *pool);

#endif
