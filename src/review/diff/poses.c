// Compares poses, and tells an object that was moved from one that only followed an ancestor.
#include "review/diff/builder.h"
#include "json/print.h"

// How far rounding can put a number off.
#define REPORT_ROUNDING 1e-4      // a position or a scale in a report
#define REPORT_AXIS_ROUNDING 8e-6 // a unit axis, through the rotation in a report
#define FLOAT_ROUNDING 2.4e-7     // a float in a blob, as a fraction of its size

// How far two poses may differ and still count as equal.
typedef struct PoseTolerance {
    double position, basis;
} PoseTolerance;

static double basis_max_abs(const Mat3 *m) {
    return MAX(MAX(vec3_reach(m->x), vec3_reach(m->y)), vec3_reach(m->z));
}

static double basis_difference(const Mat3 *a, const Mat3 *b) {
    return basis_max_abs(&(Mat3){vec3_sub(a->x, b->x), vec3_sub(a->y, b->y), vec3_sub(a->z, b->z)});
}

static bool is_within(const Affine *a, const Affine *b, PoseTolerance tolerance) {
    return vec3_length(vec3_sub(a->origin, b->origin)) <= tolerance.position &&
           basis_difference(&a->basis, &b->basis) <= tolerance.basis;
}

// Widens a tolerance by the rounding error of a pose that was read from a report or a blob.
static PoseTolerance with_rounding(PoseTolerance tolerance, const Affine *pose) {
    return (PoseTolerance){
        tolerance.position + REPORT_ROUNDING + FLOAT_ROUNDING * vec3_reach(pose->origin),
        tolerance.basis + REPORT_ROUNDING + REPORT_AXIS_ROUNDING * basis_max_abs(&pose->basis)};
}

// Gets the poses of a new item and its partner, by Side. Returns false unless both have one.
static bool get_poses(const DiffBuilder *builder, uint32_t new, Affine poses[2]) {
    const Matching *matching = &builder->diff.matching;
    const uint32_t pair[] = {matching->partners[NEW][new], new};
    for (Side side = OLD; side <= NEW; side++) {
        const Item *item = pair[side] == NONE ? NULL : matching_item(matching, side, pair[side]);
        if (!item || !item->listed ||
            (matching->sides[side]->is_blob &&
             !(item->transforms & CORE_BIT(CORE_LOCAL_TO_WORLD)))) {
            return false;
        }
        poses[side] = item_pose(item);
    }
    return true;
}

// Whether both sides are reports or both are blobs, so that their numbers are rounded alike.
static bool same_format(const DiffBuilder *builder) {
    return builder->diff.matching.sides[OLD]->is_blob == builder->diff.matching.sides[NEW]->is_blob;
}

static PoseTolerance tolerance_for(const DiffBuilder *builder, const Affine *pose) {
    // The tolerance is widened a little, so that two decimals that differ by exactly that much
    // pass.
    PoseTolerance tolerance = {builder->tolerance * (1 + 1e-9), builder->tolerance * (1 + 1e-6)};
    return same_format(builder) ? tolerance : with_rounding(tolerance, pose);
}

// The pose that an object at `was` would now have if it had only followed the anchor. This widens
// `*tolerance` by the error of the estimate.
static Affine carried_pose(const DiffBuilder *builder, uint32_t anchor, const Affine *was,
                           PoseTolerance *tolerance) {
    const Matching *matching = &builder->diff.matching;
    Affine from = item_pose(matching_item(matching, OLD, matching->partners[NEW][anchor]));
    Affine to = item_pose(matching_item(matching, NEW, anchor));
    Affine pose = {was->basis, vec3_add(was->origin, vec3_sub(to.origin, from.origin))};
    Affine inverse;
    *tolerance = with_rounding(with_rounding(with_rounding(*tolerance, &from), &to), was);
    if (basis_difference(&from.basis, &to.basis) > 0 && affine_invert(&from, &inverse)) {
        Affine motion = affine_mul(&to, &inverse);
        double growth = MAX(1, basis_max_abs(&motion.basis));
        double error = growth * (2 * REPORT_ROUNDING * basis_max_abs(&inverse.basis) +
                                 2 * REPORT_AXIS_ROUNDING);
        tolerance->position =
            tolerance->position * growth + error * vec3_length(vec3_sub(was->origin, from.origin));
        tolerance->basis = tolerance->basis * growth + error * basis_max_abs(&was->basis);
        pose = affine_mul(&motion, was);
    }
    return pose;
}

static void put_vector(Text *text, Vec3 v, int decimals, const char *brackets) {
    const double parts[] = {v.x, v.y, v.z};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        text_add(text, i ? ", " : brackets, i ? 2 : 1);
        json_fixed(text, parts[i], decimals);
    }
    text_char(text, brackets[1]);
}

static Vec3 diagonal(const Mat3 *m) {
    return (Vec3){m->x.x, m->y.y, m->z.z};
}

static void put_rotation(Text *phrase, Quat rotation, double degrees) {
    static const char *const axes[] = {"x", "y", "z"};
    const double parts[] = {rotation.x, rotation.y, rotation.z};
    double length = vec3_length((Vec3){rotation.x, rotation.y, rotation.z});
    size_t axis = 0;
    while (axis < COUNT_OF(parts) && fabs(parts[axis]) < length * (1 - 1e-6)) {
        axis++;
    }
    json_fixed(phrase, axis < COUNT_OF(parts) && parts[axis] < 0 ? -degrees : degrees,
               degrees < 0.01 ? 5 : 2);
    text_format(phrase, " degrees%s%s", axis < COUNT_OF(parts) ? " about " : "",
                axis < COUNT_OF(parts) ? axes[axis] : "");
}

static void begin_part(Text *phrase, const char *words) {
    text_put(phrase, phrase->length ? ", " : " ");
    text_put(phrase, words);
}

static void describe_basis(Text *phrase, const Affine poses[2], const Quat rotations[2],
                           PoseTolerance tolerance) {
    size_t start = phrase->length;
    Quat rotation = quat_normalize(quat_mul(rotations[NEW], quat_conjugate(rotations[OLD])));
    double radians = 2 * atan2(vec3_length((Vec3){rotation.x, rotation.y, rotation.z}), rotation.w);
    Mat3 was = mat3_stretch(rotations[OLD], &poses[OLD].basis);
    Mat3 is = mat3_stretch(rotations[NEW], &poses[NEW].basis);
    if (radians * basis_max_abs(&is) >
        MAX(tolerance.basis / 2, FLOAT_ROUNDING * basis_max_abs(&is))) {
        begin_part(phrase, "turned by ");
        put_rotation(phrase, rotation, radians * DEGREES_PER_RADIAN);
    }
    if (vec3_reach(vec3_sub(diagonal(&was), diagonal(&is))) >
        MAX(tolerance.basis, REPORT_ROUNDING) / 2) {
        begin_part(phrase, "scaled from ");
        put_vector(phrase, diagonal(&was), 4, "()");
        text_put(phrase, " to ");
        put_vector(phrase, diagonal(&is), 4, "()");
    }
    if (phrase->length == start) {
        begin_part(phrase, basis_difference(&was, &is) > REPORT_ROUNDING / 2 ? "sheared"
                                                                             : "turned slightly");
    }
}

static void describe_move(DiffBuilder *builder, const Affine poses[2], bool as_written,
                          PoseTolerance tolerance) {
    Vec3 shift = vec3_sub(poses[NEW].origin, poses[OLD].origin);
    if (vec3_length(shift) > tolerance.position) {
        begin_part(&builder->phrase, "moved by ");
        put_vector(&builder->phrase, shift, vec3_reach(shift) < REPORT_ROUNDING / 2 ? 9 : 4, "()");
    }
    Quat rotations[2];
    for (Side side = OLD; side <= NEW; side++) {
        rotations[side] = as_written ? quat_of(current_item(builder, side)->rotation)
                                     : quat_from_basis(&poses[side].basis);
    }
    if (!(basis_difference(&poses[OLD].basis, &poses[NEW].basis) <= tolerance.basis)) {
        describe_basis(&builder->phrase, poses, rotations, tolerance);
    }
}

void find_posed_descendants(DiffBuilder *builder) {
    const Snapshot *new = builder->diff.matching.sides[NEW];
    builder->posed_descendants = HEAP_NEW(builder->arena.heap, PosedDescendants, new->items.count);
    for (uint32_t i = (uint32_t) new->items.count; i-- > 0;) {
        PosedDescendants *own = &builder->posed_descendants[i];
        Affine poses[2];
        if (get_poses(builder, i, poses)) {
            bool is_still =
                is_within(&poses[OLD], &poses[NEW], tolerance_for(builder, &poses[NEW]));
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
    Affine poses[2];
    if (!get_poses(builder, new, poses)) {
        return false;
    }
    PoseTolerance tolerance = tolerance_for(builder, &poses[NEW]);
    Affine carried = carried_pose(builder, anchor, &poses[OLD], &tolerance);
    return is_within(&carried, &poses[NEW], tolerance);
}

// Infers the movement of an object that has no pose, as a stripped group in a blob has none. The
// group has moved if all of its children have, and the first and the last have moved together. The
// point that it turned about cannot be known.
static void infer_move(DiffBuilder *builder, CandidateCauses *candidates) {
    const PosedDescendants *below =
        builder->posed_descendants ? &builder->posed_descendants[builder->pair[NEW]] : NULL;
    Affine poses[2];
    if (!below || below->count < 2 || below->any_still ||
        !follows(builder, below->last, below->first) ||
        (candidates->pose != NONE && follows(builder, below->first, candidates->anchor)) ||
        !get_poses(builder, below->first, poses)) {
        return;
    }
    PoseTolerance tolerance = tolerance_for(builder, &poses[NEW]);
    if (basis_difference(&poses[OLD].basis, &poses[NEW].basis) <= tolerance.basis) {
        describe_move(builder, poses, false, tolerance);
    } else {
        text_put(&builder->phrase, " turned or scaled");
    }
    candidates->pose = diff_add_cause(builder, CAUSE_MOVED);
    candidates->anchor = below->first;
}

static uint32_t add_move(DiffBuilder *builder) {
    uint32_t cause = diff_add_cause(builder, CAUSE_MOVED);
    for (Side side = OLD; side <= NEW; side++) {
        put_vector(&builder->scratch, current_item(builder, side)->position, 4, "[]");
        builder->diff.causes.items[cause].values[side] = diff_keep_text(builder, &builder->scratch);
    }
    return cause;
}

void compare_poses(DiffBuilder *builder, bool reparented) {
    CandidateCauses *candidates = current_candidates(builder);
    uint32_t anchor = candidates->anchor;
    uint32_t above = candidates->pose = reparented ? NONE : candidates->pose;
    Affine poses[2];
    if (!get_poses(builder, builder->pair[NEW], poses)) {
        infer_move(builder, candidates);
        return;
    }
    PoseTolerance tolerance = tolerance_for(builder, &poses[NEW]);
    candidates->anchor = builder->pair[NEW];
    candidates->pose = NONE;
    if (is_within(&poses[OLD], &poses[NEW], tolerance)) {
        return;
    }
    if (above != NONE) {
        poses[OLD] = carried_pose(builder, anchor, &poses[OLD], &tolerance);
    }
    if (above != NONE && is_within(&poses[OLD], &poses[NEW], tolerance)) {
        candidates->pose = above;
        diff_add_effect(builder, above, (Consequence){.kind = EFFECT_FOLLOWS, .is_below = true});
    } else {
        describe_move(builder, poses, same_format(builder) && above == NONE, tolerance);
        candidates->pose = add_move(builder);
    }
}
