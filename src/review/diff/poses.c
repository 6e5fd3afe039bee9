// Compares poses, and tells an object that was moved from one that only followed an ancestor.
#include "base/hash.h"
#include "review/diff/builder.h"
#include "review/diff/item_pose.h"
#include "review/diff/pose_pair.h"

// How far rounding can put a number in a report off.
#define REPORT_ROUNDING 0.87e-4   // the length of the error in a position or scale
#define REPORT_AXIS_ROUNDING 8e-6 // a unit axis, through a rotation

static bool is_within(const PosePair *pair, PoseTolerance tolerance) {
    const Affine *poses = pair->poses;
    return vec3_length(vec3_sub(poses[OLD].origin, poses[NEW].origin)) <= tolerance.position &&
           basis_difference(&poses[OLD].basis, &poses[NEW].basis) <= tolerance.basis;
}

static PoseTolerance with_float_rounding(PoseTolerance tolerance, const Affine *pose) {
    return (PoseTolerance){tolerance.position + FLOAT_ROUNDING * vec3_reach(pose->origin),
                           tolerance.basis + FLOAT_ROUNDING * basis_max_abs(&pose->basis)};
}

static bool is_within_rounding(const PosePair *pair) {
    return is_within(pair, with_float_rounding((PoseTolerance){0}, &pair->poses[NEW]));
}

static PoseTolerance with_report_rounding(PoseTolerance tolerance, const Affine *pose) {
    tolerance.position += REPORT_ROUNDING;
    tolerance.basis += REPORT_ROUNDING + REPORT_AXIS_ROUNDING * basis_max_abs(&pose->basis);
    return with_float_rounding(tolerance, pose);
}

// Widens a tolerance by the rounding error of a pose from the coarser of the two sides.
static PoseTolerance with_rounding(const DiffBuilder *builder, PoseTolerance tolerance,
                                   const Affine *pose) {
    return both_have_blobs(builder) ? with_float_rounding(tolerance, pose)
                                    : with_report_rounding(tolerance, pose);
}

static bool both_are_scenes(const DiffBuilder *builder) {
    return count_sides(builder, SNAPSHOT_SCENE) == 2;
}

// Beside a blob, only a LocalToWorld that bake computed counts as a pose.
static bool has_pose(const DiffBuilder *builder, const Item *item) {
    return item->listed && (!count_sides(builder, SNAPSHOT_BLOB) ||
                            (item->outcome != OUTCOME_MANUAL &&
                             (item->transforms & CORE_BIT(CORE_LOCAL_TO_WORLD))));
}

// Gets the world poses of a new item and its partner. Returns false unless both have one.
static bool get_poses(const DiffBuilder *builder, uint32_t new, PosePair *pair) {
    const uint32_t items[] = {builder->matching.partners[NEW][new], new};
    for (Side side = OLD; side <= NEW; side++) {
        const Item *item =
            items[side] == NONE ? NULL : matching_item(&builder->matching, side, items[side]);
        if (!item || !has_pose(builder, item)) {
            return false;
        }
        WorldPose pose = item_pose(item);
        pair->poses[side] = pose.matrix;
        pair->rotations[side] = quat_of(pose.rotation);
        if (side_snapshot(builder, side)->kind != SNAPSHOT_BLOB &&
            count_sides(builder, SNAPSHOT_BLOB)) { // it becomes what a blob would have
            float matrix[16];
            affine_to_floats(&pose.matrix, matrix);
            pair->poses[side] = affine_from_floats(matrix);
            pair->rotations[side] = quat_from_basis(&pair->poses[side].basis);
        }
    }
    return true;
}

// A quick test that spares most pairs get_poses. If it fails, the pair may still not have moved.
static bool is_plainly_still(const DiffBuilder *builder, uint32_t new) {
    uint32_t old = builder->matching.partners[NEW][new];
    if (old == NONE) {
        return false;
    }
    const Item *was = matching_item(&builder->matching, OLD, old);
    const Item *is = matching_item(&builder->matching, NEW, new);
    return has_pose(builder, was) && has_pose(builder, is) && item_poses_stored_alike(was, is);
}

// The poses of the current pair of scenes' objects in their parents.
static PosePair get_local_poses(const DiffBuilder *builder) {
    PosePair pair = {{AFFINE_IDENTITY, AFFINE_IDENTITY}, {QUAT_IDENTITY, QUAT_IDENTITY}};
    for (Side side = OLD; side <= NEW; side++) {
        const BakeResult *result = &side_snapshot(builder, side)->job->result;
        if (!result_is_additional(result, builder->pair[side])) {
            const Node *node = result_node(result, builder->pair[side]);
            pair.poses[side] = node_matrix(node);
            pair.rotations[side] = quat_normalize(node->rotation);
        }
    }
    return pair;
}

static PoseTolerance tolerance_for(const DiffBuilder *builder, const Affine *pose) {
    // It is widened a little, so that two decimals that differ by exactly that much pass.
    double given = builder->options.tolerance;
    PoseTolerance tolerance = {given * (1 + 1e-9), given * (1 + 1e-6)};
    return count_sides(builder, SNAPSHOT_REPORT) == 1 ? with_report_rounding(tolerance, pose)
           : given > 0                                ? with_float_rounding(tolerance, pose)
                                                      : tolerance;
}

// How an anchor has moved, apart from its origin, and how far that may be off for each metre from
// it. If its scale is the same, its rotations tell more exactly than its matrices: a report has few
// digits of a small scale.
static Mat3 anchor_motion(const DiffBuilder *builder, const PosePair *anchor, double *error) {
    const Affine *from = &anchor->poses[OLD];
    const Affine *to = &anchor->poses[NEW];
    Mat3 was = mat3_stretch(anchor->rotations[OLD], &from->basis);
    Mat3 is = mat3_stretch(anchor->rotations[NEW], &to->basis);
    Affine inverse;
    *error = 0;
    if (basis_difference(&from->basis, &to->basis) == 0 || !affine_invert(from, &inverse)) {
        return MAT3_IDENTITY;
    }
    double allowed = with_rounding(builder, (PoseTolerance){0}, from).basis +
                     with_rounding(builder, (PoseTolerance){0}, to).basis;
    bool is_rigid = count_sides(builder, SNAPSHOT_REPORT) == 2
                        ? basis_difference(&was, &is) <= FLOAT_ROUNDING * basis_max_abs(&is)
                        : !both_have_blobs(builder) && basis_difference(&was, &is) <= allowed / 4;
    if (is_rigid) {
        *error = 2 * REPORT_AXIS_ROUNDING;
        return quat_matrix(
            quat_mul(anchor->rotations[NEW], quat_conjugate(anchor->rotations[OLD])));
    }
    Mat3 motion = mat3_mul(&to->basis, &inverse.basis);
    *error = 2 * MAX(1, basis_max_abs(&motion)) * allowed * basis_max_abs(&inverse.basis);
    return motion;
}

// Replaces the old pose with the one that the object would now have if it had only followed the
// anchor, and widens `*tolerance` by the error of that estimate.
static void carry_by_estimate(const DiffBuilder *builder, uint32_t anchor_item, PosePair *pair,
                              PoseTolerance *tolerance) {
    PosePair anchor;
    if (!get_poses(builder, anchor_item, &anchor)) {
        return;
    }
    Affine *was = &pair->poses[OLD];
    double error = 0;
    Mat3 motion = anchor_motion(builder, &anchor, &error);
    Vec3 offset = vec3_sub(was->origin, anchor.poses[OLD].origin);
    double growth = MAX(1, basis_max_abs(&motion));
    const Affine *rounded[] = {&anchor.poses[OLD], &anchor.poses[NEW], was, &pair->poses[NEW]};
    for (size_t i = 0; i < COUNT_OF(rounded); i++) {
        *tolerance = with_rounding(builder, *tolerance, rounded[i]);
    }
    tolerance->position = tolerance->position * growth + error * vec3_length(offset);
    tolerance->basis = tolerance->basis * growth + 2 * error * basis_max_abs(&was->basis);
    *was = (Affine){mat3_mul(&motion, &was->basis),
                    vec3_add(anchor.poses[NEW].origin, mat3_apply(&motion, offset))};
    for (Side side = OLD; side <= NEW; side++) {
        pair->rotations[side] = quat_from_basis(&pair->poses[side].basis);
    }
}

// The same for two scenes, which know each object's pose in its parent.
static void carry_exactly(const DiffBuilder *builder, PosePair *pair) {
    WorldPose parent =
        item_pose(matching_item(&builder->matching, NEW, current_item(builder, NEW)->parent));
    PosePair local = get_local_poses(builder);
    local.poses[OLD] = is_within_rounding(&local) ? local.poses[NEW] : local.poses[OLD];
    for (Side side = OLD; side <= NEW; side++) {
        pair->poses[side] = affine_mul(&parent.matrix, &local.poses[side]);
        pair->rotations[side] = quat_mul(quat_of(parent.rotation), local.rotations[side]);
    }
}

// Turns both poses so that they are along an item's axes. Lengths stay in metres.
static void turn_into_frame(const Item *frame, PosePair *pair) {
    WorldPose pose = item_pose(frame);
    Quat back = quat_conjugate(quat_of(pose.rotation));
    Affine turn = {quat_matrix(back), {0, 0, 0}};
    for (Side side = OLD; side <= NEW; side++) {
        pair->poses[side] = affine_mul(&turn, &pair->poses[side]);
        pair->rotations[side] = quat_mul(back, pair->rotations[side]);
    }
}

void find_posed_descendants(DiffBuilder *builder) {
    const Snapshot *new = side_snapshot(builder, NEW);
    builder->posed_descendants = HEAP_NEW(builder->heap, PosedDescendants, new->items.count);
    for (uint32_t i = (uint32_t) new->items.count; i-- > 0;) {
        PosedDescendants *own = &builder->posed_descendants[i];
        PosePair pair;
        bool is_still = is_plainly_still(builder, i);
        if (is_still || get_poses(builder, i, &pair)) {
            is_still = is_still || is_within(&pair, tolerance_for(builder, &pair.poses[NEW]));
            *own = (PosedDescendants){.first = i, .last = i, .count = 1, .any_still = is_still};
        }
        if (own->count && new->items.items[i].parent != NONE) {
            PosedDescendants *above = &builder->posed_descendants[new->items.items[i].parent];
            *above = (PosedDescendants){.first = own->first,
                                        .last = above->count ? above->last : own->last,
                                        .count = above->count + 1,
                                        .any_still = above->any_still || own->any_still};
        }
    }
}

static bool follows(const DiffBuilder *builder, uint32_t new, uint32_t anchor) {
    PosePair pair;
    if (!get_poses(builder, new, &pair)) {
        return false;
    }
    PoseTolerance tolerance = tolerance_for(builder, &pair.poses[NEW]);
    carry_by_estimate(builder, anchor, &pair, &tolerance);
    return is_within(&pair, tolerance);
}

// Infers the movement of an object that has no pose, as a stripped group in a blob has none. The
// group has moved if all of its children have, and the first and the last have moved together. The
// point that it turned about cannot be known.
static void infer_move(DiffBuilder *builder, CandidateCauses *candidates) {
    const PosedDescendants *below =
        builder->posed_descendants ? &builder->posed_descendants[builder->pair[NEW]] : NULL;
    PosePair pair;
    if (!below || below->count < 2 || below->any_still ||
        !follows(builder, below->last, below->first) ||
        (candidates->pose != NONE && follows(builder, below->first, candidates->anchor)) ||
        !get_poses(builder, below->first, &pair)) {
        return;
    }
    PoseTolerance tolerance = tolerance_for(builder, &pair.poses[NEW]);
    if (basis_difference(&pair.poses[OLD].basis, &pair.poses[NEW].basis) <= tolerance.basis) {
        describe_move(&builder->phrase, &pair, tolerance);
    } else {
        text_put(&builder->phrase, " turned or scaled");
    }
    candidates->pose = diff_add_cause(builder, CAUSE_MOVED, true);
    candidates->anchor = below->first;
}

// Whether a move of the current pair is certain to be baked. Of two scenes, components.c finds out
// from the transform components, since a move may be too small for a float.
static bool move_is_baked(const DiffBuilder *builder) {
    int placed = (current_item(builder, OLD)->outcome >= OUTCOME_IMMOBILE) +
                 (current_item(builder, NEW)->outcome >= OUTCOME_IMMOBILE);
    return both_are_scenes(builder) ? placed == 1 : placed > 0;
}

// `frame` is the new item that the move is relative to, or NONE.
static uint32_t add_move(DiffBuilder *builder, const PosePair *pair, PoseTolerance tolerance,
                         uint32_t frame) {
    describe_move(&builder->phrase, pair, tolerance);
    const ObjectPath *relative_to = item_path(builder, NEW, frame);
    text_put(&builder->phrase, relative_to ? " relative to " : "");
    diff_quote_path(builder, relative_to);
    uint32_t index = diff_add_cause(builder, CAUSE_MOVED, move_is_baked(builder));
    cause_at(builder, index)->relative_to = relative_to;
    for (Side side = OLD; side <= NEW; side++) {
        put_vector(&builder->scratch, item_pose(current_item(builder, side)).matrix.origin, 4,
                   "[]");
        cause_at(builder, index)->values[side] = diff_keep_text(builder, &builder->scratch);
    }
    if (both_are_scenes(builder)) {
        PosePair local = get_local_poses(builder);
        cause_at(builder, index)->local_move = hash_bytes(local.poses, sizeof local.poses, 0);
        builder->causes.items[index].only_if_baked =
            is_within_rounding(&local) && is_within_rounding(pair);
    }
    return index;
}

// A parent with a scale of zero hides a move from the world. Returns its cause, or NONE.
static uint32_t find_hidden_move(DiffBuilder *builder, bool reparented) {
    uint32_t parent = current_item(builder, NEW)->parent;
    if (!both_are_scenes(builder) || reparented || parent == NONE ||
        builder->options.tolerance > 0) {
        return NONE;
    }
    PosePair local = get_local_poses(builder);
    return is_within_rounding(&local) ? NONE
                                      : add_move(builder, &local, (PoseTolerance){0}, parent);
}

// For an object under one that `above` has moved. Returns the cause that now accounts for its pose.
static uint32_t compare_carried(DiffBuilder *builder, PosePair *pair, uint32_t anchor,
                                uint32_t above) {
    PoseTolerance tolerance = tolerance_for(builder, &pair->poses[NEW]);
    bool has_moved = !is_within(pair, tolerance);
    if (both_are_scenes(builder)) {
        carry_exactly(builder, pair);
    } else {
        carry_by_estimate(builder, anchor, pair, &tolerance);
    }
    if (!is_within(pair, tolerance)) {
        // An anchor that stands in for a group with no pose has nothing to say of the group's axes.
        uint32_t moved = cause_at(builder, above)->items[NEW];
        bool is_inferred = builder->candidates[moved].anchor != moved;
        if (!is_inferred) {
            turn_into_frame(matching_item(&builder->matching, NEW, anchor), pair);
        }
        uint32_t own = add_move(builder, pair, tolerance, is_inferred ? moved : anchor);
        builder->causes.items[own].carried_by = has_moved ? above : NONE;
        if (move_is_baked(builder)) {
            diff_mark_move_baked(builder, own);
        }
        return own;
    }
    uint32_t hidden = find_hidden_move(builder, false);
    if (hidden == NONE && has_moved) {
        if (move_is_baked(builder)) {
            diff_mark_move_baked(builder, above);
        }
        diff_add_effect(builder, above, (Consequence){.kind = EFFECT_FOLLOWS, .is_below = true});
    }
    return hidden != NONE ? hidden : has_moved ? above : NONE;
}

void compare_poses(DiffBuilder *builder, bool reparented) {
    CandidateCauses *candidates = current_candidates(builder);
    uint32_t anchor = candidates->anchor;
    uint32_t above = candidates->pose = reparented ? NONE : candidates->pose;
    if (above == NONE && is_plainly_still(builder, builder->pair[NEW])) {
        candidates->pose = find_hidden_move(builder, reparented);
        candidates->anchor = builder->pair[NEW];
        return;
    }
    PosePair pair;
    if (!get_poses(builder, builder->pair[NEW], &pair)) {
        infer_move(builder, candidates);
        return;
    }
    PoseTolerance tolerance = tolerance_for(builder, &pair.poses[NEW]);
    // An editor keeps a reparented object where it is, but for the rounding of its new local pose.
    tolerance = reparented ? with_report_rounding(tolerance, &pair.poses[NEW]) : tolerance;
    candidates->pose = above != NONE ? compare_carried(builder, &pair, anchor, above)
                       : is_within(&pair, tolerance) ? find_hidden_move(builder, reparented)
                                                     : add_move(builder, &pair, tolerance, NONE);
    candidates->anchor = builder->pair[NEW];
}
