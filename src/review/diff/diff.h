// What an edit did to a scene, as causes and their consequences. render.h prints it.
#ifndef BAKE_REVIEW_DIFF_DIFF_H
#define BAKE_REVIEW_DIFF_DIFF_H

#include "review/diff/match.h"

// In a phrase, text that came from the user has been made printable, and lies between these marks.
#define QUOTE_OPEN "\x02"
#define QUOTE_CLOSE "\x03"

typedef enum CauseKind {
    CAUSE_RULES,
    CAUSE_ADDED,
    CAUSE_REMOVED,
    CAUSE_RENAMED,
    CAUSE_REPARENTED,
    CAUSE_RENUMBERED,
    CAUSE_ID,
    CAUSE_USAGE,
    CAUSE_OUTCOME, // a change of outcome that no other cause explains
    CAUSE_SECTION,
    CAUSE_MOVED,
    CAUSE_COMPONENT,
    CAUSE_VALUE,
} CauseKind;

typedef struct Cause {
    CauseKind kind;
    uint32_t items[2];     // by Side; either may be NONE, and for CAUSE_RULES both are
    const char *phrase;    // what follows the object's path: ": no longer Dynamic"
    const char *field;     // "Health.max", or null
    const char *values[2]; // by Side, as JSON; each may be null
} Cause;

typedef enum EffectKind {
    EFFECT_FOLLOWS, // moved with an ancestor
    EFFECT_ADDED,
    EFFECT_REMOVED,
    EFFECT_OUTCOME, // the outcome or the set of transform components changed
    EFFECT_TAG,
    EFFECT_SECTION,
} EffectKind;

// What a cause did to an object. It has no padding, so that equal consequences can be grouped by a
// hash of their bytes.
typedef struct Consequence {
    uint8_t kind;         // an EffectKind
    uint8_t outcomes[2];  // by Side
    uint8_t gained, lost; // CORE_BITs
    bool is_below;        // the object is a descendant of the cause's object
} Consequence;

static_assert(sizeof(Consequence) == 5 + sizeof(bool), "a Consequence has no padding");

// The side on which the affected object is to be found.
static inline Side effect_side(Consequence what) {
    return what.kind == EFFECT_REMOVED ? OLD : NEW;
}

typedef struct Effect {
    uint32_t cause;
    Consequence what;
    uint32_t item; // on the side that effect_side gives
} Effect;

typedef struct Diff {
    Matching matching;
    ARRAY(Cause) causes; // empty if the two snapshots are the same
    ARRAY(Effect) effects;
} Diff;

// Compares two snapshots. Poses and fractional numbers that differ by no more than `tolerance`
// count as equal.
Diff diff_snapshots(const Snapshot *old, const Snapshot *new, double tolerance, Heap *heap);

// Appends text that came from the user to a phrase, between QUOTE_OPEN and QUOTE_CLOSE.
void phrase_quote(Text *phrase, const char *text, size_t length);

#endif
