// Putting each change of outcome down to a cause: the object's own, or else the nearest above it
// that bears on who is carried, or else, for a promotion, one below it.
#include "review/diff/differ.h"

// What both sides can tell. A report does not list transform components, so it is silent on a
// PostTransformMatrix and on those of a manual entity; a blob does not say which are manual.
static Consequence outcome_change(const Differ *differ) {
    const Item *was = differ_item(differ, OLD);
    const Item *is = differ_item(differ, NEW);
    int blobs =
        differ->diff.matching.sides[OLD]->is_blob + differ->diff.matching.sides[NEW]->is_blob;
    bool manual = was->outcome == OUTCOME_MANUAL || is->outcome == OUTCOME_MANUAL;
    bool in_both = outcome_in_blob(was->outcome) && outcome_in_blob(is->outcome);
    bool in_neither = !outcome_in_blob(was->outcome) && !outcome_in_blob(is->outcome);
    Consequence change = {.kind = EFFECT_OUTCOME, .outcomes = {was->outcome, is->outcome}};
    if (blobs == 1 && (in_neither || (manual && in_both))) {
        change.outcomes[OLD] = change.outcomes[NEW];
    } else if (in_both && !manual) {
        unsigned changed = (was->transforms ^ is->transforms) &
                           (blobs == 2 ? ~0U : ~CORE_BIT(CORE_POST_TRANSFORM_MATRIX));
        change.gained = (uint8_t)(changed & is->transforms);
        change.lost = (uint8_t)(changed & was->transforms);
    }
    return change;
}

static bool is_change(Consequence change) {
    return change.outcomes[OLD] != change.outcomes[NEW] || change.gained || change.lost;
}

static bool select_pair(Differ *differ, uint32_t new) {
    differ->pair[OLD] = differ->diff.matching.partners[NEW][new];
    differ->pair[NEW] = new;
    return differ->pair[OLD] != NONE;
}

static uint32_t add_own_cause(Differ *differ, Consequence change) {
    const uint8_t *outcomes = change.outcomes;
    if (outcomes[OLD] == OUTCOME_BAKING_ONLY || outcomes[NEW] == OUTCOME_BAKING_ONLY) {
        text_put(&differ->phrase, outcomes[NEW] == OUTCOME_BAKING_ONLY ? ": now BakingOnly"
                                                                       : ": no longer BakingOnly");
    } else if (outcomes[OLD] == outcomes[NEW]) {
        text_put(&differ->phrase,
                 change.gained ? ": PostTransformMatrix added" : ": PostTransformMatrix removed");
    } else {
        text_format(&differ->phrase, ": %s -> %s", outcome_names[outcomes[OLD]],
                    outcome_names[outcomes[NEW]]);
    }
    uint32_t cause = differ_add_cause(differ, CAUSE_OUTCOME);
    for (Side side = OLD; side <= NEW; side++) {
        differ->diff.causes.items[cause].values[side] =
            arena_format(&differ->arena, "\"%s\"", outcome_names[outcomes[side]]);
    }
    return cause;
}

// BakingOnly leaves no other trace, so the first object to show it is its cause.
static bool starts_baking_only(Differ *differ, Consequence change) {
    bool was = change.outcomes[OLD] == OUTCOME_BAKING_ONLY;
    bool is = change.outcomes[NEW] == OUTCOME_BAKING_ONLY;
    Side side = is ? NEW : OLD;
    uint32_t parent = differ_item(differ, side)->parent;
    return was != is && is_change(change) &&
           (parent == NONE ||
            matching_item(&differ->diff.matching, side, parent)->outcome != OUTCOME_BAKING_ONLY);
}

// Only an object with no flags of its own can be promoted.
static bool may_be_promotion(const Differ *differ, Consequence change) {
    return MIN(change.outcomes[OLD], change.outcomes[NEW]) <= OUTCOME_NO_TRANSFORM &&
           !(differ_item(differ, NEW)->usage & USAGE_FLAGS);
}

static void blame_outcome(Differ *differ, Consequence change, uint32_t rules) {
    Blame *blame = differ_blame(differ);
    uint32_t cause = blame->own != NONE ? blame->own : blame->carriage;
    change.is_below = cause != NONE;
    if (cause == NONE) {
        cause = blame->below != NONE && may_be_promotion(differ, change) ? blame->below : rules;
    }
    if (cause == NONE) {
        blame->carriage = add_own_cause(differ, change);
        return;
    }
    const Cause *found = &differ->diff.causes.items[cause];
    if (found->kind != CAUSE_OUTCOME || found->items[NEW] != differ->pair[NEW]) {
        differ_add_effect(differ, cause, change);
    }
}

void compare_outcomes(Differ *differ, uint32_t rules) {
    const Snapshot *new = differ->diff.matching.sides[NEW];
    for (uint32_t i = (uint32_t) new->items.count; i-- > 0;) {
        Blame *blame = &differ->blames[i];
        if (select_pair(differ, i) && starts_baking_only(differ, outcome_change(differ))) {
            blame->own = blame->carriage = add_own_cause(differ, outcome_change(differ));
        }
        if (new->items.items[i].parent != NONE) {
            Blame *above = &differ->blames[new->items.items[i].parent];
            above->below = MIN(above->below, MIN(blame->own, blame->below));
        }
    }
    for (uint32_t i = 0; i < new->items.count; i++) {
        uint32_t parent = new->items.items[i].parent;
        if (differ->blames[i].carriage == NONE && parent != NONE) {
            differ->blames[i].carriage = differ->blames[parent].carriage;
        }
        if (select_pair(differ, i) && is_change(outcome_change(differ))) {
            blame_outcome(differ, outcome_change(differ), rules);
        }
    }
}
