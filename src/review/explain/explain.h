// Why an entity came out as it did, as data. render.h turns it into text or JSON.
#ifndef BAKE_REVIEW_EXPLAIN_EXPLAIN_H
#define BAKE_REVIEW_EXPLAIN_EXPLAIN_H

#include "baking/result.h"

typedef enum RemedyEditKind {
    REMEDY_REQUEST,      // add a request for `usage`
    REMEDY_WITHDRAW,     // take `usage` out of the requests; if no flag is left, request Renderable
    REMEDY_CLEAR_STATIC, // set "static" to false
    REMEDY_REMOVE_BAKING_ONLY, // remove that component
} RemedyEditKind;

// A change that the author could make to one entity's object.
typedef struct RemedyEdit {
    RemedyEditKind kind;
    uint32_t entity;
    Usage usage;
    uint32_t ancestor_count; // how many ancestors set the same tag, and need the same edit
} RemedyEdit;

// Edits that together would give the entity another outcome.
typedef struct Remedy {
    RemedyEdit edits[2];
    uint32_t edit_count;
    Outcome outcome;
} Remedy;

// Indices into one of the bake's lists, in that list's order.
typedef struct Selection {
    const uint32_t *items;
    uint32_t count;
} Selection;

typedef struct Explanation {
    uint32_t entity;
    Outcome outcome;
    Reason reason;
    // By `reason`: the entity that is BakingOnly, static, destroyed or dropped, which may be this
    // one; the child that promoted it; or the ancestor that decides whether it is carried. NONE if
    // there is none.
    uint32_t decider;
    // For a promoted entity, the two ends of the chain of Parents that it is a link of: the
    // ancestor that carries, and the descendant with flags of its own that is carried. Else NONE.
    uint32_t carrier, carried;
    Selection requests;       // of BakeResult.requests
    Selection entity_changes; // of BakeResult.entity_changes
    Selection diagnostics;    // of BakeResult.diags, apart from those that are switched off
    Remedy remedies[3];       // the smallest first, and each to a different outcome
    uint32_t remedy_count;
} Explanation;

typedef struct Explainer Explainer;

// Indexes a finished, traced bake in linear time. It lasts as long as `heap` and the bake.
Explainer *explainer_create(const BakeResult *result, Heap *heap);
// Takes constant time and allocates nothing, so any thread may call it.
Explanation explain(const Explainer *explainer, uint32_t entity);

#endif
