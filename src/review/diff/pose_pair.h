// An object's old and new poses, and the words for how they differ.
#ifndef BAKE_REVIEW_DIFF_POSE_PAIR_H
#define BAKE_REVIEW_DIFF_POSE_PAIR_H

#include "base/pose.h"
#include "compare/compare.h"

// How far rounding can put a float in a blob off, as a fraction of its size.
#define FLOAT_ROUNDING 2.4e-7

// How far two poses may differ and still count as equal.
typedef struct PoseTolerance {
    double position, basis;
} PoseTolerance;

// A pose on each side, with its rotation.
typedef struct PosePair {
    Affine poses[2];
    Quat rotations[2];
} PosePair;

static inline double basis_max_abs(const Mat3 *m) {
    return MAX(MAX(vec3_reach(m->x), vec3_reach(m->y)), vec3_reach(m->z));
}

static inline double basis_difference(const Mat3 *a, const Mat3 *b) {
    return basis_max_abs(&(Mat3){vec3_sub(a->x, b->x), vec3_sub(a->y, b->y), vec3_sub(a->z, b->z)});
}

// Fills an empty phrase with the likes of " moved by (0, 1, 0), turned by 90 degrees about y". It
// leaves out a part that is within the tolerance.
void describe_move(Text *phrase, const PosePair *pair, PoseTolerance tolerance);
// Appends the three numbers between the two characters of `brackets`.
void put_vector(Text *text, Vec3 v, int decimals, const char *brackets);

#endif
