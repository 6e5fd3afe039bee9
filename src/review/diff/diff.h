// What an edit did, as causes and their consequences. render.h prints it.
#ifndef BAKE_REVIEW_DIFF_DIFF_H
#define BAKE_REVIEW_DIFF_DIFF_H

#include "review/diff/match.h"

// In a phrase, users' text has been made printable and lies between these two.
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
    CAUSE_OUTCOME, // that nothing else accounts for
    CAUSE_SECTION,
    CAUSE_MOVED,
    CAUSE_COMPONENT,
    CAUSE_VALUE,
} CauseKind;

typedef struct Cause {
    CauseKind kind;
    uint32_t items[2];     // by Side; either may be NONE, and for the rules both are
    const char *phrase;    // what follows the object's path: ": no longer Dynamic"
    const char *field;     // "Health.max", or null
    const char *values[2]; // by Side, as JSON; each may be null
} Cause;

typedef enum EffectKind {
    EFFECT_FOLLOWS,
    EFFECT_ADDED,
    EFFECT_REMOVED,
    EFFECT_OUTCOME, // or other transform components
    EFFECT_TAG,
    EFFECT_SECTION,
} EffectKind;

// What a cause did to some objects, alike. Equal ones have equal bytes.
typedef struct Consequence {
    uint8_t kind;
    uint8_t outcomes[2];  // by Side
    uint8_t gained, lost; // CORE_BITs
    bool is_below;        // the objects are descendants of the cause's
} Consequence;

// The side that has the object.
static inline Side effect_side(Consequence what) {
    return what.kind == EFFECT_REMOVED ? OLD : NEW;
}

typedef struct Effect {
    uint32_t cause;
    Consequence what;
    uint32_t item; // a new one, unless it was removed
} Effect;

typedef struct Diff {
    Matching matching;
    ARRAY(Cause) causes; // none if the two are the same
    ARRAY(Effect) effects;
} Diff;

// Poses and fractional numbers that differ by no more than `tolerance` are the same.
Diff diff_snapshots(const Snapshot *old, const Snapshot *new, double tolerance, Heap *heap);

// Appends users' text to a phrase.
void phrase_quote(Text *phrase, const char *text, size_t length);

#endif
