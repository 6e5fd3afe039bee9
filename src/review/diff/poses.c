// Telling an object that was moved from one that only followed an ancestor.
#include "review/diff/differ.h"
#include "json/print.h"

// How far a report's rounding, and a blob's, can put a number off.
#define REPORT_STEP 1e-4
#define REPORT_TURN 8e-6
#define FLOAT_STEP 2.4e-7

typedef struct Slack {
    double position, basis;
} Slack;

static double basis_reach(const Mat3 *m) {
    return MAX(MAX(vec3_reach(m->x), vec3_reach(m->y)), vec3_reach(m->z));
}

static double basis_gap(const Mat3 *a, const Mat3 *b) {
    return basis_reach(&(Mat3){vec3_sub(a->x, b->x), vec3_sub(a->y, b->y), vec3_sub(a->z, b->z)});
}

static bool is_within(const Affine *a, const Affine *b, Slack slack) {
    return vec3_length(vec3_sub(a->origin, b->origin)) <= slack.position &&
           basis_gap(&a->basis, &b->basis) <= slack.basis;
}

static Slack with_rounding(Slack slack, const Affine *pose) {
    return (Slack){slack.position + REPORT_STEP + FLOAT_STEP * vec3_reach(pose->origin),
                   slack.basis + REPORT_STEP + REPORT_TURN * basis_reach(&pose->basis)};
}

// A new item's poses, by Side. False unless both sides have one.
static bool get_poses(const Differ *differ, uint32_t new, Affine poses[2]) {
    const Matching *matching = &differ->diff.matching;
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

static bool are_alike(const Differ *differ) {
    return differ->diff.matching.sides[OLD]->is_blob == differ->diff.matching.sides[NEW]->is_blob;
}

static Slack slack_for(const Differ *differ, const Affine *pose) {
    // A little more, for a difference of decimals that is the tolerance exactly.
    Slack slack = {differ->tolerance * (1 + 1e-9), differ->tolerance * (1 + 1e-6)};
    return are_alike(differ) ? slack : with_rounding(slack, pose);
}

// Where it would be if it had only followed the anchor, and how sure that is.
static Affine carried_pose(const Differ *differ, uint32_t anchor, const Affine *was, Slack *slack) {
    const Matching *matching = &differ->diff.matching;
    Affine from = item_pose(matching_item(matching, OLD, matching->partners[NEW][anchor]));
    Affine to = item_pose(matching_item(matching, NEW, anchor));
    Affine pose = {was->basis, vec3_add(was->origin, vec3_sub(to.origin, from.origin))};
    Affine inverse;
    *slack = with_rounding(with_rounding(with_rounding(*slack, &from), &to), was);
    if (basis_gap(&from.basis, &to.basis) > 0 && affine_invert(&from, &inverse)) {
        Affine motion = affine_mul(&to, &inverse);
        double growth = MAX(1, basis_reach(&motion.basis));
        double error = growth * (2 * REPORT_STEP * basis_reach(&inverse.basis) + 2 * REPORT_TURN);
        slack->position =
            slack->position * growth + error * vec3_length(vec3_sub(was->origin, from.origin));
        slack->basis = slack->basis * growth + error * basis_reach(&was->basis);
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

static void put_turn(Text *phrase, Quat turn, double degrees) {
    static const char *const axes[] = {"x", "y", "z"};
    const double parts[] = {turn.x, turn.y, turn.z};
    double length = vec3_length((Vec3){turn.x, turn.y, turn.z});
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
                           Slack slack) {
    size_t start = phrase->length;
    Quat turn = quat_normalize(quat_mul(rotations[NEW], quat_conjugate(rotations[OLD])));
    double radians = 2 * atan2(vec3_length((Vec3){turn.x, turn.y, turn.z}), turn.w);
    Mat3 was = mat3_stretch(rotations[OLD], &poses[OLD].basis);
    Mat3 is = mat3_stretch(rotations[NEW], &poses[NEW].basis);
    if (radians * basis_reach(&is) > MAX(slack.basis / 2, FLOAT_STEP * basis_reach(&is))) {
        begin_part(phrase, "turned by ");
        put_turn(phrase, turn, radians * DEGREES_PER_RADIAN);
    }
    if (vec3_reach(vec3_sub(diagonal(&was), diagonal(&is))) > MAX(slack.basis, REPORT_STEP) / 2) {
        begin_part(phrase, "scaled from ");
        put_vector(phrase, diagonal(&was), 4, "()");
        text_put(phrase, " to ");
        put_vector(phrase, diagonal(&is), 4, "()");
    }
    if (phrase->length == start) {
        begin_part(phrase, basis_gap(&was, &is) > REPORT_STEP / 2 ? "sheared" : "turned slightly");
    }
}

static void describe_move(Differ *differ, const Affine poses[2], bool as_written, Slack slack) {
    Vec3 shift = vec3_sub(poses[NEW].origin, poses[OLD].origin);
    if (vec3_length(shift) > slack.position) {
        begin_part(&differ->phrase, "moved by ");
        put_vector(&differ->phrase, shift, vec3_reach(shift) < REPORT_STEP / 2 ? 9 : 4, "()");
    }
    Quat rotations[2];
    for (Side side = OLD; side <= NEW; side++) {
        rotations[side] = as_written ? quat_of(differ_item(differ, side)->rotation)
                                     : quat_from_basis(&poses[side].basis);
    }
    if (!(basis_gap(&poses[OLD].basis, &poses[NEW].basis) <= slack.basis)) {
        describe_basis(&differ->phrase, poses, rotations, slack);
    }
}

void find_witnesses(Differ *differ) {
    const Snapshot *new = differ->diff.matching.sides[NEW];
    differ->witnesses = HEAP_NEW(differ->arena.heap, Witnesses, new->items.count);
    for (uint32_t i = (uint32_t) new->items.count; i-- > 0;) {
        Witnesses *own = &differ->witnesses[i];
        Affine poses[2];
        if (get_poses(differ, i, poses)) {
            *own = (Witnesses){i, i, 1,
                               is_within(&poses[OLD], &poses[NEW], slack_for(differ, &poses[NEW]))};
        }
        if (own->count && new->items.items[i].parent != NONE) {
            Witnesses *above = &differ->witnesses[new->items.items[i].parent];
            *above = (Witnesses){own->first, above->count ? above->last : own->last,
                                 above->count + 1, above->any_still || own->any_still};
        }
    }
}

static bool follows(const Differ *differ, uint32_t new, uint32_t anchor) {
    Affine poses[2];
    if (!get_poses(differ, new, poses)) {
        return false;
    }
    Slack slack = slack_for(differ, &poses[NEW]);
    Affine carried = carried_pose(differ, anchor, &poses[OLD], &slack);
    return is_within(&carried, &poses[NEW], slack);
}

// A blob has no pose for a stripped group, but if all its children moved, and the first and the
// last as one, the group has. What it turned about cannot be known.
static void infer_move(Differ *differ, Blame *blame) {
    const Witnesses *witnesses = differ->witnesses ? &differ->witnesses[differ->pair[NEW]] : NULL;
    Affine poses[2];
    if (!witnesses || witnesses->count < 2 || witnesses->any_still ||
        !follows(differ, witnesses->last, witnesses->first) ||
        (blame->pose != NONE && follows(differ, witnesses->first, blame->anchor)) ||
        !get_poses(differ, witnesses->first, poses)) {
        return;
    }
    Slack slack = slack_for(differ, &poses[NEW]);
    if (basis_gap(&poses[OLD].basis, &poses[NEW].basis) <= slack.basis) {
        describe_move(differ, poses, false, slack);
    } else {
        text_put(&differ->phrase, " turned or scaled");
    }
    blame->pose = differ_add_cause(differ, CAUSE_MOVED);
    blame->anchor = witnesses->first;
}

static uint32_t add_move(Differ *differ) {
    uint32_t cause = differ_add_cause(differ, CAUSE_MOVED);
    for (Side side = OLD; side <= NEW; side++) {
        put_vector(&differ->scratch, differ_item(differ, side)->position, 4, "[]");
        differ->diff.causes.items[cause].values[side] = differ_keep(differ, &differ->scratch);
    }
    return cause;
}

void compare_poses(Differ *differ, bool reparented) {
    Blame *blame = differ_blame(differ);
    uint32_t anchor = blame->anchor;
    uint32_t above = blame->pose = reparented ? NONE : blame->pose;
    Affine poses[2];
    if (!get_poses(differ, differ->pair[NEW], poses)) {
        infer_move(differ, blame);
        return;
    }
    Slack slack = slack_for(differ, &poses[NEW]);
    blame->anchor = differ->pair[NEW];
    blame->pose = NONE;
    if (is_within(&poses[OLD], &poses[NEW], slack)) {
        return;
    }
    if (above != NONE) {
        poses[OLD] = carried_pose(differ, anchor, &poses[OLD], &slack);
    }
    if (above != NONE && is_within(&poses[OLD], &poses[NEW], slack)) {
        blame->pose = above;
        differ_add_effect(differ, above, (Consequence){.kind = EFFECT_FOLLOWS, .is_below = true});
    } else {
        describe_move(differ, poses, are_alike(differ) && above == NONE, slack);
        blame->pose = add_move(differ);
    }
}
