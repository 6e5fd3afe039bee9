// What an edit did to a scene, as causes and their consequences. render.h prints it.
#ifndef BAKE_REVIEW_DIFF_DIFF_H
#define BAKE_REVIEW_DIFF_DIFF_H

#include "review/diff/match.h"

// In a phrase, text that came from the user has been made printable, and lies between these marks.
#define QUOTE_OPEN "\x02"
#define QUOTE_CLOSE "\x03"

// The path of an object. Paths share their beginnings.
typedef struct ObjectPath {
    const struct ObjectPath *parent; // null at the top
    const char *label;
} ObjectPath;

typedef enum CauseKind {
    // These are about no one object.
    CAUSE_RULES,
    CAUSE_EDITION,
    CAUSE_TARGET, // its definition, in a comparison that is not for it
    CAUSE_TOLERANCE,
    CAUSE_TYPE,
    CAUSE_PART,  // of a blob: one of an unknown kind, or one whose change no object shows
    CAUSE_ASSET, // a file whose content is not compared
    CAUSE_FIELD, // a field that many components of one class have gained or lost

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
    CAUSE_COMPONENT, // this and CAUSE_VALUE may also be about the scene's settings
    CAUSE_VALUE,

    // Not changes, but findings that the old scene lacks. `field` has the code, and the new value
    // the
    // message.
    CAUSE_WARNING,
    CAUSE_ERROR,
} CauseKind;

typedef enum EffectKind {
    EFFECT_FOLLOWS, // moved with an ancestor
    EFFECT_ADDED,
    EFFECT_REMOVED,
    EFFECT_FIELD,   // gained or lost the field of a CAUSE_FIELD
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
    bool on_itself;       // the object is the cause's own
} Consequence;

static_assert(sizeof(Consequence) == 5 + 2 * sizeof(bool), "a Consequence has no padding");

typedef struct Effect {
    struct Effect *next; // of the same cause
    const ObjectPath *path;
    Consequence what;
} Effect;

typedef struct Cause {
    CauseKind kind;
    bool baked;        // the two blobs differ because of it
    uint32_t items[2]; // by Side, in the snapshots; each may be NONE. For CAUSE_FIELD, an example
    const ObjectPath *paths[2]; // of those items
    bool path_changed;
    const char *phrase;            // what follows the object's path: ": no longer Dynamic"
    const char *field;             // "Health.max", or null
    const char *values[2];         // by Side, as JSON; each may be null
    const ObjectPath *relative_to; // for a move that is not in world space
    uint32_t entities;             // for CAUSE_TYPE: how many have the type
    // If it is about a field that an editor's component has gained or lost: a phrase for that,
    // which names no object. Else null.
    const char *field_phrase;
    // For a move of a scene's object: a digest of its two poses in its parent. Unlike the phrase,
    // it is the same in every instance of a prefab.
    uint64_t local_move;
    Effect *effects;
} Cause;

typedef ARRAY(Cause) Causes;
typedef ARRAY(const char *) Phrases;

// It does not point into the snapshots, so it may outlast them.
typedef struct Diff {
    Causes causes;            // in the order of the new scene; empty if the two are the same
    Causes findings;          // only with DiffOptions.with_findings
    Phrases notes;            // what is worth showing, but is not a difference
    const char *not_compared; // a phrase for what an input could not show; null if it is nothing
    uint64_t entities[2], bytes[2];
} Diff;

typedef struct DiffOptions {
    double tolerance; // poses and fractional numbers that differ by no more count as equal
    bool baked_only;
    bool with_findings;
} DiffOptions;

// The result is in `arena`.
Diff diff_snapshots(const Snapshot *old, const Snapshot *new, DiffOptions options, Arena *arena);

// The causes, and after them the findings, as one list.
static inline const Cause *diff_cause_or_finding(const Diff *diff, size_t index) {
    return index < diff->causes.count ? &diff->causes.items[index]
                                      : &diff->findings.items[index - diff->causes.count];
}

// The side whose path names the cause's object in a sentence.
Side cause_side(const Cause *cause);
// Accepts null, and then appends nothing.
void object_path_add(const ObjectPath *path, Text *text);
// Appends text that came from the user to a phrase, between QUOTE_OPEN and QUOTE_CLOSE.
void phrase_quote(Text *phrase, const char *text);
void phrase_quote_path(Text *phrase, const ObjectPath *path);

#endif
