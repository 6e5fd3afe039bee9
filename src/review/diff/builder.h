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
} CandidateCauses;

// The nearest descendants of an item that have a pose on both sides. A blob has no pose for a
// stripped object, so its movement is inferred from them. An item that has a pose stands for
// itself.
typedef struct PosedDescendants {
    uint32_t first, last; // items of the new side
    uint32_t count;       // how many of the item's children are such descendants, or lead to some
    bool any_still;       // at least one of the descendants has not moved
} PosedDescendants;

typedef struct DiffBuilder {
    Diff diff;
    Arena arena;
    double tolerance;
    CandidateCauses *candidates;         // one for each new item
    PosedDescendants *posed_descendants; // one for each new item; null unless a side is a blob
    uint32_t pair[2];                    // by Side: the current items, which are being compared
    Text phrase;                         // of the next cause
    Text field; // the path to the value that is being compared, such as "Health.max"
    Text scratch;

    Heap *values_heap; // holds parsed components, and is replaced now and then to bound its size
    Arena values_arena;
    Interner *interner;
    size_t parsed; // how many pairs have had their components parsed
} DiffBuilder;

static inline const Item *current_item(const DiffBuilder *builder, Side side) {
    return matching_item(&builder->diff.matching, side, builder->pair[side]);
}

static inline CandidateCauses *current_candidates(const DiffBuilder *builder) {
    assert(builder->pair[NEW] < builder->diff.matching.sides[NEW]->items.count);
    return &builder->candidates[builder->pair[NEW]];
}

// Adds a cause about the current pair, and returns its index. It takes and empties `phrase`.
uint32_t diff_add_cause(DiffBuilder *builder, CauseKind kind);
// Records that `cause` had this consequence for the current pair.
void diff_add_effect(DiffBuilder *builder, uint32_t cause, Consequence what);
// Returns a copy of the text that lasts as long as the diff, and empties the text.
const char *diff_keep_text(DiffBuilder *builder, Text *text);

// Fills in `posed_descendants`.
void find_posed_descendants(DiffBuilder *builder);
// Adds a cause if the current pair has moved, or an effect if it has only followed an ancestor.
void compare_poses(DiffBuilder *builder, bool reparented);
// Adds a cause for each component or field of the current pair that differs. Inherited tags are
// compared only if the object is an entity on both sides, which `in_both_blobs` says.
void compare_components(DiffBuilder *builder, bool in_both_blobs);
// Explains the changes of outcome of all pairs. Call it last, when the other causes are known.
// `rules` is the cause for a change of rules, or NONE.
void compare_outcomes(DiffBuilder *builder, uint32_t rules);

#endif
