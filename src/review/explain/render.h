// An explanation in words, as a page of text, or as JSON.
#ifndef BAKE_REVIEW_EXPLAIN_RENDER_H
#define BAKE_REVIEW_EXPLAIN_RENDER_H

#include "emit/blob.h"
#include "inspect/lookup.h"
#include "review/explain/explain.h"

// By Outcome: "follows its Parent".
extern const char *const outcome_meanings[];

// Each phrase_ function appends one phrase. Users' names in it are as they were written, so the
// caller must escape it.

// `before`, the entity's path, and `after`
void phrase_path_between(const BakeResult *result, const char *before, uint32_t entity,
                         const char *after, Text *text);
// "its ancestor Ship is Dynamic, and carries it"
void phrase_reason(const BakeResult *result, const Explanation *explanation, Text *text);
// "the baker SpinBaker"
void phrase_request(const BakeResult *result, const Request *request, Text *text);
// "request Dynamic for Ship", where `entity` is the one explained
void phrase_remedy(const BakeResult *result, uint32_t entity, const Remedy *remedy, Text *text);
// "it is wider than two cells"
void phrase_section(const BakeResult *result, uint32_t entity, Text *text);
// False for an entity that is not in the blob, or is in section 0 for want of any other.
bool section_is_worth_telling(const BakeResult *result, uint32_t entity);

// A bake that has made its blob.
typedef struct FinishedBake {
    const BakeResult *result;
    const Blob *blob;
    Sources *sources;
    const char *untargeted_outcome; // the entity's outcome with no target, if that is another
} FinishedBake;

// The entity's row in the blob. It has no columns if the entity is not in the blob.
BlobRow explained_row(const FinishedBake *bake, uint32_t entity);
// Appends a component's value, and returns its name.
const char *explained_component(const FinishedBake *bake, const BlobRow *row, uint32_t column,
                                Text *text);
// The name of the pass that made a change, given as an index into BakeResult.entity_changes.
const Str *change_pass_name(const BakeResult *result, uint32_t change);

// These append the whole answer, safe for a terminal.
void explanation_text(const FinishedBake *bake, const Explanation *explanation, Text *text);
void explanation_json(const FinishedBake *bake, const Explanation *explanation, Text *text);

#endif
