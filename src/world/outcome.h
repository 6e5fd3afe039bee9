// The outcome table of bake-rules(7), as pure functions. ResolveUsage applies them to the scene as
// it is, and `bake explain` to the scene as an edit would leave it. They are inline because the
// pass calls them for every entity.
#ifndef BAKE_WORLD_OUTCOME_H
#define BAKE_WORLD_OUTCOME_H

#include "world/usage.h"

// All that the table needs to know about an entity.
typedef struct OutcomeFacts {
    Rules rules;
    unsigned usage;                 // the union of its requests
    bool is_static, is_baking_only; // by its own tag or an ancestor's
    bool is_carried;                // by the nearest ancestor for which usage_decides_carrying
    bool has_promoting_child;       // a child's decision has `promotes_parent`
} OutcomeFacts;

typedef struct OutcomeDecision {
    Outcome outcome;
    Reason reason;
    bool promotes_parent; // the parent gets a transform, even if nothing requests one for it
} OutcomeDecision;

// Under the unity rules, BakingOnly counts as a request for Dynamic.
static inline unsigned usage_in_effect(Rules rules, unsigned usage, bool is_baking_only) {
    return rules == RULES_UNITY && is_baking_only ? usage | USAGE_DYNAMIC : usage;
}

// Whether an entity's own flags settle if its children are carried. Otherwise they are carried if
// the entity is.
static inline bool usage_decides_carrying(unsigned usage) {
    return usage & (USAGE_MANUAL_OVERRIDE | USAGE_DYNAMIC | USAGE_WORLD_SPACE);
}

static inline bool usage_carries_children(Rules rules, unsigned usage) {
    assert(usage_decides_carrying(usage));
    return usage & USAGE_MANUAL_OVERRIDE ? rules == RULES_UNITY : (usage & USAGE_DYNAMIC) != 0;
}

// The rows of the table after the first, which is for BakingOnly.
static inline OutcomeDecision outcome_from_usage(OutcomeFacts facts) {
    bool unity = facts.rules == RULES_UNITY;
    unsigned usage = usage_in_effect(facts.rules, facts.usage, facts.is_baking_only);
    if (usage & USAGE_MANUAL_OVERRIDE) {
        return (OutcomeDecision){OUTCOME_MANUAL, REASON_MANUAL_OVERRIDE, unity && facts.is_carried};
    }
    if (usage & USAGE_PHYSICS_BODY) { // Unity gives a body its transform under ManualOverride
        return (OutcomeDecision){OUTCOME_ROOT,
                                 facts.is_carried ? REASON_WORLD_SPACE : REASON_DYNAMIC,
                                 unity && facts.is_carried};
    }
    if (!(usage & USAGE_FLAGS)) {
        if (!facts.has_promoting_child) {
            return usage ? (OutcomeDecision){OUTCOME_NO_TRANSFORM, REASON_NONE, false}
                         : (OutcomeDecision){OUTCOME_STRIPPED, REASON_UNREQUESTED, false};
        }
        return facts.is_static ? (OutcomeDecision){OUTCOME_IMMOBILE, REASON_PROMOTED, unity}
                               : (OutcomeDecision){OUTCOME_CHILD, REASON_PROMOTED, true};
    }
    bool follows_parent = facts.is_carried && !(usage & USAGE_WORLD_SPACE);
    if (facts.is_static) {
        return (OutcomeDecision){OUTCOME_IMMOBILE, REASON_STATIC, unity && follows_parent};
    }
    if (follows_parent) {
        return (OutcomeDecision){OUTCOME_CHILD, REASON_CARRIED, true};
    }
    if (usage & USAGE_DYNAMIC) {
        return (OutcomeDecision){OUTCOME_ROOT,
                                 facts.is_carried ? REASON_WORLD_SPACE : REASON_DYNAMIC, false};
    }
    return (OutcomeDecision){OUTCOME_IMMOBILE,
                             facts.is_carried ? REASON_WORLD_SPACE : REASON_NOT_CARRIED, false};
}

static inline OutcomeDecision outcome_decide(OutcomeFacts facts) {
    OutcomeDecision decision = outcome_from_usage(facts);
    if (facts.is_baking_only) {
        decision.outcome = OUTCOME_BAKING_ONLY;
        decision.reason = REASON_BAKING_ONLY;
        decision.promotes_parent &= facts.rules == RULES_UNITY;
    }
    return decision;
}

#endif
