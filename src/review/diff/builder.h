// The state and the steps of diff_snapshots, shared by the files that implement it.
#ifndef BAKE_REVIEW_DIFF_BUILDER_H
#define BAKE_REVIEW_DIFF_BUILDER_H

#include "review/diff/diff.h"

// What an object inherits from its ancestors. A change in one of these is one cause, on the topmost
// object that changed, with effects on the descendants.
typedef enum InheritedProperty {
    INHERITED_STATIC,
    INHERITED_DISABLED,
    INHERITED_PREFAB,
    INHERITED_SECTION,
    INHERITED_COUNT
} InheritedProperty;

static_assert(CORE_STATIC + INHERITED_DISABLED == CORE_DISABLED &&
                  CORE_STATIC + INHERITED_PREFAB == CORE_PREFAB,
              "the tags are in the order of Core");

// For one item of the new side, the causes that could explain a change in it or in its descendants.
// Each field may be NONE.
typedef struct CandidateCauses {
    // Not a cause but an item: the nearest one, at or above this, that has a pose on both sides.
    uint32_t anchor;
    uint32_t pose;     // the cause that moved the anchor
    uint32_t carrying; // the nearest cause, here or above, that changes which objects are carried
    uint32_t inherited[INHERITED_COUNT]; // the cause that changed each inherited property
    uint32_t own;                        // a cause on the item itself that can change its outcome
    uint32_t below; // a cause on a descendant, which can start or end the item's promotion
    uint32_t key;   // the cause that changed the item's key, unless that is a change of path
} CandidateCauses;

// The nearest descendants of an item that have a pose on both sides. A blob has no pose for a
// stripped object, so its movement is inferred from them. An item that has a pose stands for
// itself.
typedef struct PosedDescendants {
    uint32_t first, last; // items of the new side
    uint32_t count;       // how many of the item's children are such descendants, or lead to some
    bool any_still;       // at least one of the descendants has not moved
} PosedDescendants;

// A cause while the diff is being made.
typedef struct PendingCause {
    Cause cause;
    Effect *last_effect;
    // For a relative move, the cause that moved what it is relative to. Else NONE.
    uint32_t carried_by;
    bool only_if_baked; // else it is dropped, as mere spelling or as folded into a CAUSE_FIELD
} PendingCause;

enum { SELF_CONTAINED_DIGESTS = 1024 };

typedef struct DiffBuilder {
    Arena *result;
    Heap *heap; // for what the result does not keep
    DiffOptions options;
    Matching matching;
    ARRAY(PendingCause) causes;
    const ObjectPath **paths[2]; // for each item; made when it is first wanted
    Map quoted_paths;            // by ObjectPath: the text that diff_quote_path gave it
    Arena quoted_text;
    bool *leads_to_entity[2];            // for each item: it or a descendant is in the blob
    bool paths_keep_objects;             // every path that both sides have names the same object
    CandidateCauses *candidates;         // one for each new item
    PosedDescendants *posed_descendants; // one for each new item; null unless a side is a blob

    uint32_t pair[2]; // by Side: the current items, which are being compared
    Text phrase;      // of the next cause
    Text scratch;

    Heap *parse_heap; // holds what is parsed from reports, and is replaced now and then
    Arena parse_arena;
    Interner *interner;
    size_t parsed;        // how many pairs have had their components parsed
    uint64_t released_at; // the offset in a report when the reports' pages were last let go
    // Digests of components that hold no reference, and so cannot differ from the same text.
    uint64_t self_contained[SELF_CONTAINED_DIGESTS];
} DiffBuilder;

// ---- builder.c

static inline const Snapshot *side_snapshot(const DiffBuilder *builder, Side side) {
    return builder->matching.sides[side];
}

// How many of the two sides are of this kind.
static inline int count_sides(const DiffBuilder *builder, SnapshotKind kind) {
    return (side_snapshot(builder, OLD)->kind == kind) +
           (side_snapshot(builder, NEW)->kind == kind);
}

static inline bool both_have_blobs(const DiffBuilder *builder) {
    return snapshot_has_blob(side_snapshot(builder, OLD)) &&
           snapshot_has_blob(side_snapshot(builder, NEW));
}

static inline bool both_have_types(const DiffBuilder *builder) {
    return side_snapshot(builder, OLD)->has_types && side_snapshot(builder, NEW)->has_types;
}

static inline bool either_is_nameless(const DiffBuilder *builder) {
    return side_snapshot(builder, OLD)->nameless || side_snapshot(builder, NEW)->nameless;
}

static inline const Item *current_item(const DiffBuilder *builder, Side side) {
    return matching_item(&builder->matching, side, builder->pair[side]);
}

static inline bool in_both_blobs(const DiffBuilder *builder) {
    return outcome_in_blob(current_item(builder, OLD)->outcome) &&
           outcome_in_blob(current_item(builder, NEW)->outcome);
}

static inline CandidateCauses *current_candidates(const DiffBuilder *builder) {
    assert(builder->pair[NEW] < side_snapshot(builder, NEW)->items.count);
    return &builder->candidates[builder->pair[NEW]];
}

// It lasts until the next cause is added.
static inline Cause *cause_at(const DiffBuilder *builder, uint32_t index) {
    assert(index < builder->causes.count);
    return &builder->causes.items[index].cause;
}

// Makes a new item and its partner the current pair. Returns false if it has no partner.
bool select_pair(DiffBuilder *builder, uint32_t new);
// Null for NONE.
const ObjectPath *item_path(DiffBuilder *builder, Side side, uint32_t item);
// As phrase_quote_path on `phrase`, but quick for a path whose parent has been quoted.
void diff_quote_path(DiffBuilder *builder, const ObjectPath *path);
// Adds a cause about the current pair, and returns its index. It takes and empties `phrase`.
uint32_t diff_add_cause(DiffBuilder *builder, CauseKind kind, bool baked);
// Records that a move shows in the blob, and so do those that carried its object.
void diff_mark_move_baked(DiffBuilder *builder, uint32_t cause);
// Records that `cause` had this consequence for the current pair.
void diff_add_effect(DiffBuilder *builder, uint32_t cause, Consequence what);
// Returns a copy of the text that lasts as long as the diff, and empties the text.
const char *diff_keep_text(DiffBuilder *builder, Text *text);
// `text` as a JSON string that lasts as long as the diff. Null if `text` is null.
const char *diff_keep_json_string(DiffBuilder *builder, const char *text);
// The causes that are to be told, in order.
Causes diff_finish_causes(DiffBuilder *builder);

// ---- The steps, in the order that they run

// Compares the rules, edition, targets, pose tolerance, types and any unknown parts. Returns the
// cause for a change of rules, or NONE.
uint32_t compare_whole(DiffBuilder *builder);
// Fills in `posed_descendants`.
void find_posed_descendants(DiffBuilder *builder);
// Adds a cause if the current pair has moved, or an effect if it has only followed an ancestor.
void compare_poses(DiffBuilder *builder, bool reparented);
// Adds a cause for each component or field of the current pair that differs, unless a move, a new
// parent or a change of outcome accounts for it.
void compare_components(DiffBuilder *builder, bool reparented, bool usage_changed);
// Explains the changes of outcome of all pairs, once their other causes are known.
void compare_outcomes(DiffBuilder *builder, uint32_t rules);
// If no cause so far reaches the blob, adds one for a change in its assets or its sections' bounds.
void compare_derived_parts(DiffBuilder *builder);
// For two scenes: adds a cause for each authored change that no earlier cause tells.
void compare_authored(DiffBuilder *builder);
// Fills in the diff's `notes` and `not_compared`.
void add_notes(DiffBuilder *builder, Diff *diff);
// The warnings and errors of the new side, which is a scene, that the old side lacks.
Causes find_new_findings(DiffBuilder *builder);

// ---- Shared by those steps

// For fold.c: a cause about a field that only one side of an editor's component has.
typedef struct OneSidedField {
    uint32_t cause;
    uint64_t component; // a hash of the component's name
    const char *name;   // such as "Light.m_Shadows.m_Bias", with no indices
} OneSidedField;

// Replaces the causes about one field on many objects with one. `component_counts` has, for each
// `component`, how many both sides have.
void fold_one_sided_fields(DiffBuilder *builder, const OneSidedField *fields, size_t count,
                           const Map *component_counts);

// Whether the current pair's transform components were given by its bakers, and do not follow from
// its pose and outcome.
bool has_manual_transforms(const DiffBuilder *builder);
// The current pair's change of outcome, as far as both sides can show it.
Consequence outcome_change(const DiffBuilder *builder);

static inline bool outcome_differs(Consequence change) {
    return change.outcomes[OLD] != change.outcomes[NEW] || change.gained || change.lost;
}

// Whether a scene has authored data that its blob and its report do not show.
bool has_unbaked_data(const Snapshot *scene);

// Adds a cause for two values that differ, or for a component that only one side has. Their texts
// and references are printed with `put_text`, whose context is a DatumOwner.
uint32_t diff_add_pair_cause(DiffBuilder *builder, const DatumPair *pair, bool baked,
                             DatumTextPrinter *put_text);

typedef struct DatumOwner {
    const DiffBuilder *builder;
    Side side;
} DatumOwner;

#endif
