// A finding as a JSON object, for the report and for `check`, `explain` and `simulate`.
#ifndef BAKE_FINDINGS_JSON_H
#define BAKE_FINDINGS_JSON_H

#include "findings/finding.h"
#include "json/tree.h"

// The keys that an output has besides "code", "severity" and "message".
typedef struct FindingKeys {
    bool location; // "file", "line" and "column"
    bool path, scene, tick;
    bool hint, related; // always left out if the finding has none
    bool nulls;         // any other key without a value is null, rather than left out
} FindingKeys;

// Adds the finding's members to `object`. `heap` is for scratch space.
void json_add_finding(Heap *heap, cJSON *object, const Finding *finding, FindingKeys keys);
// Adds "file", "line" and "column" to `object`. `nulls` is as in FindingKeys.
void json_add_location(Heap *heap, cJSON *object, FileLocation location, bool nulls);

#endif
