// The words of bake-rules(7): usage flags, outcomes, and the reasons for them.
#ifndef BAKE_WORLD_USAGE_H
#define BAKE_WORLD_USAGE_H

#include "diag/diag.h"
#include "json/tree.h"
#include "json/value.h"

typedef uint8_t Usage;

enum {
    USAGE_NONE = 0,
    USAGE_RENDERABLE = 1,
    USAGE_DYNAMIC = 2,
    USAGE_WORLD_SPACE = 4,
    USAGE_NON_UNIFORM_SCALE = 8,
    USAGE_MANUAL_OVERRIDE = 16,
    USAGE_FLAGS = 31,
    // The next two come only from profiles, and no output shows them.
    USAGE_PHYSICS_BODY = 32, // a root that keeps its shear, even if it is static
    USAGE_FROM_PROFILE = 64, // the author did not ask for Dynamic, and so is not warned of it
    USAGE_REQUESTED = 128,   // set by any request, so that None differs from no request at all
};

typedef enum Rules { RULES_DOCUMENTED, RULES_UNITY } Rules;

// The order matters: code compares outcomes.
typedef enum Outcome {
    OUTCOME_BAKING_ONLY,
    OUTCOME_STRIPPED,
    OUTCOME_MANUAL, // from here on, the entity is in the blob
    OUTCOME_NO_TRANSFORM,
    OUTCOME_IMMOBILE, // from here on, it gets a LocalToWorld
    OUTCOME_ROOT,     // from here on, it gets a LocalTransform
    OUTCOME_CHILD,
} Outcome;

typedef enum Reason {
    REASON_BAKING_ONLY,
    REASON_MANUAL_OVERRIDE,
    REASON_PROMOTED,
    REASON_UNREQUESTED,
    REASON_NONE,
    REASON_STATIC,
    REASON_CARRIED,
    REASON_WORLD_SPACE, // it would have been carried
    REASON_DYNAMIC,
    REASON_NOT_CARRIED,
    REASON_DESTROYED, // by a system
    REASON_DROPPED,   // by the target
} Reason;

// Each list ends in null. usage_names has "None" and then the flags from the lowest bit up; the
// others go by their enum.
extern const char *const usage_names[];
extern const char *const rules_names[];
extern const char *const outcome_names[];
extern const char *const reason_names[];

static inline bool outcome_in_blob(Outcome outcome) {
    return outcome >= OUTCOME_MANUAL;
}

// Reads flags that are written as a list of names, as "A|B" or as an integer. It reports faults as
// the functions of json/expect.h do.
bool expect_usage(const Value *value, Usage *result, Diags *diags);
// Appends `Dynamic|WorldSpace`, or `None`.
void usage_add_text(Text *text, Usage usage);
// Appends `["Dynamic", "WorldSpace"]`, or `["None"]`.
void usage_add_json(Text *text, Usage usage);
// Adds the same array to a document of json/tree.h.
void json_add_usage(Heap *heap, cJSON *parent, const char *key, Usage usage);

#endif
