// Finds the cause of each change of outcome. The first choice is a cause on the object itself. Next
// is the nearest cause above it that changes which objects are carried. Last, if the change may be
// a promotion, is a cause on a descendant.
#include "review/diff/builder.h"
#include "review/diff/groups.h"

bool has_manual_transforms(const DiffBuilder *builder) {
    int manual = (current_item(builder, OLD)->outcome == OUTCOME_MANUAL) +
                 (current_item(builder, NEW)->outcome == OUTCOME_MANUAL);
    // A blob does not say which entities are manual.
    return in_both_blobs(builder) && manual && manual + count_sides(builder, SNAPSHOT_BLOB) == 2;
}

Consequence outcome_change(const DiffBuilder *builder) {
    const Item *was = current_item(builder, OLD);
    const Item *is = current_item(builder, NEW);
    bool in_neither = !outcome_in_blob(was->outcome) && !outcome_in_blob(is->outcome);
    Consequence change = {.kind = EFFECT_OUTCOME, .outcomes = {was->outcome, is->outcome}};
    if (was->outcome == is->outcome && was->transforms == is->transforms) {
        return change;
    }
    if (has_manual_transforms(builder) || (in_neither && count_sides(builder, SNAPSHOT_BLOB))) {
        change.outcomes[OLD] = change.outcomes[NEW];
    } else if (in_both_blobs(builder) && was->outcome != OUTCOME_MANUAL &&
               is->outcome != OUTCOME_MANUAL) {
        unsigned changed = (was->transforms ^ is->transforms) &
                           (both_have_types(builder) ? ~0U : ~CORE_BIT(CORE_POST_TRANSFORM_MATRIX));
        change.gained = (uint8_t)(changed & is->transforms);
        change.lost = (uint8_t)(changed & was->transforms);
    }
    return change;
}

static bool is_baked(Consequence change) {
    return outcome_in_blob(change.outcomes[OLD]) || outcome_in_blob(change.outcomes[NEW]);
}

static uint32_t add_own_cause(DiffBuilder *builder, Consequence change) {
    const uint8_t *outcomes = change.outcomes;
    if (outcomes[OLD] == OUTCOME_BAKING_ONLY || outcomes[NEW] == OUTCOME_BAKING_ONLY) {
        text_put(&builder->phrase, outcomes[NEW] == OUTCOME_BAKING_ONLY ? ": now BakingOnly"
                                                                        : ": no longer BakingOnly");
    } else if (outcomes[OLD] == outcomes[NEW]) {
        text_put(&builder->phrase, ": ");
        consequence_describe(change, false, &builder->phrase);
    } else {
        text_format(&builder->phrase, ": %s -> %s", outcome_names[outcomes[OLD]],
                    outcome_names[outcomes[NEW]]);
    }
    uint32_t cause = diff_add_cause(builder, CAUSE_OUTCOME, is_baked(change));
    for (Side side = OLD; side <= NEW; side++) {
        cause_at(builder, cause)->values[side] =
            diff_keep_json_string(builder, outcome_names[outcomes[side]]);
    }
    return cause;
}

// BakingOnly leaves no other trace, so the first object to show it is its cause.
static bool starts_baking_only(DiffBuilder *builder, Consequence change) {
    bool was = change.outcomes[OLD] == OUTCOME_BAKING_ONLY;
    bool is = change.outcomes[NEW] == OUTCOME_BAKING_ONLY;
    Side side = is ? NEW : OLD;
    uint32_t parent = current_item(builder, side)->parent;
    return was != is && outcome_differs(change) &&
           (parent == NONE ||
            matching_item(&builder->matching, side, parent)->outcome != OUTCOME_BAKING_ONLY);
}

// Only an object with no flags of its own can be promoted.
static bool may_be_promotion(const DiffBuilder *builder, Consequence change) {
    return MIN(change.outcomes[OLD], change.outcomes[NEW]) <= OUTCOME_NO_TRANSFORM &&
           !(current_item(builder, NEW)->usage & USAGE_FLAGS);
}

static void explain_outcome(DiffBuilder *builder, Consequence change, uint32_t rules) {
    CandidateCauses *candidates = current_candidates(builder);
    uint32_t cause = candidates->own != NONE ? candidates->own : candidates->carrying;
    // A scale that becomes uniform, or stops being so, changes this one component.
    if (cause == NONE && (change.gained | change.lost) == CORE_BIT(CORE_POST_TRANSFORM_MATRIX)) {
        cause = candidates->pose;
    }
    change.is_below = cause != NONE;
    if (cause == NONE) {
        cause = candidates->below != NONE && may_be_promotion(builder, change) ? candidates->below
                                                                               : rules;
    }
    if (cause == NONE) {
        candidates->carrying = add_own_cause(builder, change);
        return;
    }
    Cause *found = cause_at(builder, cause);
    found->baked |= is_baked(change);
    if (found->kind != CAUSE_OUTCOME || found->items[NEW] != builder->pair[NEW]) {
        diff_add_effect(builder, cause, change);
    }
}

void compare_outcomes(DiffBuilder *builder, uint32_t rules) {
    const Snapshot *new = builder->matching.sides[NEW];
    for (uint32_t i = (uint32_t) new->items.count; i-- > 0;) {
        CandidateCauses *candidates = &builder->candidates[i];
        if (select_pair(builder, i) && starts_baking_only(builder, outcome_change(builder))) {
            candidates->own = candidates->carrying =
                add_own_cause(builder, outcome_change(builder));
        }
        if (new->items.items[i].parent != NONE) {
            CandidateCauses *above = &builder->candidates[new->items.items[i].parent];
            above->below = MIN(above->below, MIN(candidates->own, candidates->below));
        }
    }
    for (uint32_t i = 0; i < new->items.count; i++) {
        uint32_t parent = new->items.items[i].parent;
        if (builder->candidates[i].carrying == NONE && parent != NONE) {
            builder->candidates[i].carrying = builder->candidates[parent].carrying;
        }
        if (select_pair(builder, i) && outcome_differs(outcome_change(builder))) {
            explain_outcome(builder, outcome_change(builder), rules);
        }
    }
}
