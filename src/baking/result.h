// What a bake has made, for the code that only reads it: the blob's writer, the report, the checks
// and the review commands.
#ifndef BAKE_BAKING_RESULT_H
#define BAKE_BAKING_RESULT_H

#include "assets/assets.h"
#include "project/targets.h"
#include "scene/scene.h"
#include "world/world.h"

#define DEFAULT_POSE_TOLERANCE 0.001

typedef enum RequestKind {
    REQUEST_OWN_USAGE,
    REQUEST_BAKER,
    REQUEST_REFERENCE, // a baker on the entity `from` wrote a reference to this one
    REQUEST_PREFAB_ROOT,
    REQUEST_LINKED_GROUP, // the entity is in the LinkedEntityGroup of `from`
} RequestKind;

// One contribution to an entity's usage flags.
typedef struct Request {
    uint32_t entity, from;
    RequestKind kind;
    Usage usage;
    const Str *baker; // null if none is involved
    Place place;
} Request;

// A pass changed an entity.
typedef struct EntityChange {
    uint32_t entity;
    uint32_t pass; // index into BakeResult.passes
} EntityChange;

typedef struct PassRun {
    const Str *name;
    const char *group;
    uint32_t changed; // how many entities
    double seconds;
} PassRun;

// Why an entity is in its section.
typedef enum SectionReason {
    SECTION_DEFAULT, // nothing gives it one, so it is in section 0
    SECTION_WRITTEN, // on it or above it
    SECTION_JOINED,  // it is in one group with `other`, whose section is written
    SECTION_CELL,    // its group's centre is in that cell
    // For each of the rest it is in section 0.
    SECTION_SPLIT, // its group has `other`, and an entity with another written section
    SECTION_PREFAB,
    SECTION_NO_POSITION,
    SECTION_TOO_WIDE,
    SECTION_OFF_GRID,
    SECTION_DIRECTIONAL_LIGHT, // `other` is one
    SECTION_REFERENCED,        // `other`, in another section, refers to its group
} SectionReason;

typedef struct SectionCause {
    SectionReason reason;
    uint32_t other; // an entity, or NONE
    uint32_t group; // the first entity of its group, or NONE if it is alone
} SectionCause;

// How many Unity components of one name no baker took.
typedef struct UnbakedCount {
    const Str *name;
    uint64_t count;
} UnbakedCount;

typedef struct BakeResult {
    const Scene *scene;
    const World *world;
    const Diags *diags;
    const Target *target; // may be null
    const Assets *assets; // null if no type has an asset field
    double cell_size;     // 0 without "streaming"
    Rules rules;
    bool has_outcomes, has_cells;          // ResolveUsage has run; AssignCells has
    double pose_tolerance, max_pose_error; // in metres
    ARRAY(PassRun) passes;                 // in the order they ran
    ARRAY(UnbakedCount) unbaked;           // by name

    // Why things came out as they did. These stay empty unless Baking.traced is set.
    ARRAY(Request) requests;
    ARRAY(EntityChange) entity_changes;
    SectionCause *section_causes; // by entity, with "streaming", for those with no written section
} BakeResult;

static inline const Edition *result_edition(const BakeResult *result) {
    return result->scene->library->edition;
}

// The entity's authored object. An additional entity has that of the object that it is under.
static inline const Node *result_node(const BakeResult *result, uint32_t entity) {
    return result->scene->nodes[result->world->objects[entity]];
}

static inline bool result_is_additional(const BakeResult *result, uint32_t entity) {
    return result->world->tree.labels[entity].mark == MARK_ADDITIONAL;
}

// As diag_add, for a diagnostic about an entity. It is placed at the entity's object.
__attribute__((returns_nonnull))
PRINTF_LIKE(5) Diag *result_report(const BakeResult *result, Diags *diags, Code code,
                                   uint32_t entity, const char *format, ...);
Subject result_subject(const BakeResult *result, uint32_t entity);
// The entity's path, cut short for a message.
const char *result_path(const BakeResult *result, uint32_t entity, Arena *arena);

// Reports that the world is past MAX_LIST_ELEMENTS, at the scene's objects or at a given place.
void report_too_many_elements(const BakeResult *result, Diags *diags);
void report_too_many_elements_at(Place place, Diags *diags);

#endif
