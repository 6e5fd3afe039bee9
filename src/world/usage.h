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
    USAGE_REQUESTED = 128, // set by any request, so that None differs from no request at all
};

typedef enum Rules { RULES_DOCUMENTED, RULES_UNITY } Rules;

typedef enum Outcome {
    OUTCOME_BAKING_ONLY,
    OUTCOME_STRIPPED,
    OUTCOME_MANUAL, // this and those after it are in the blob
    OUTCOME_NO_TRANSFORM,
    OUTCOME_IMMOBILE, // this and those after it get a LocalToWorld
    OUTCOME_ROOT,     // and these a LocalTransform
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
} Reason;

// These end in null. The first flag name is None, and then they go by bit.
extern const char *const usage_names[];
extern const char *const rules_names[];
extern const char *const outcome_names[];
extern const char *const reason_names[];

static inline bool outcome_in_blob(Outcome outcome) {
    return outcome >= OUTCOME_MANUAL;
}

// A list of names, "A|B" or the integer, in the manner of json/expect.h.
bool expect_usage(const Value *value, Usage *result, Diags *diags);
// Appends `Dynamic|WorldSpace`, or `None`.
void usage_add_text(Text *text, Usage usage);
// Appends `["Dynamic", "WorldSpace"]`, or `["None"]`.
void usage_add_json(Text *text, Usage usage);
// Adds the same array to a document of json/tree.h.
void json_add_usage(Heap *heap, cJSON *parent, const char *key, Usage usage);

#endif
