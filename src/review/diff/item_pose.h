// An item's pose in the world. It is kept in the smallest form that loses nothing, and made into a
// matrix only when that is needed: most poses are the same on both sides, which the form shows.
#ifndef BAKE_REVIEW_DIFF_ITEM_POSE_H
#define BAKE_REVIEW_DIFF_ITEM_POSE_H

#include "review/diff/snapshot.h"

typedef struct WorldPose {
    Affine matrix;
    float rotation[4]; // a mirror leaves more than one way to take it from the matrix
} WorldPose;

// The members of an object's "world" in a report.
typedef struct ReportPose {
    double position[3], rotation[4], scale[3], shear[6];
} ReportPose;

#define REPORT_POSE_DEFAULTS ((ReportPose){.rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}})

// All zeros for an item that has none.
WorldPose item_pose(const Item *item);
// If true, the matrices are finite and equal. If false, they may still be equal.
bool item_poses_stored_alike(const Item *a, const Item *b);

void item_keep_pose(Item *item, const WorldPose *pose, Arena *arena);
void item_keep_report_pose(Item *item, const ReportPose *pose, Arena *arena);
// Keeps the value of a "world" at `text`, and returns its end. Returns null, having done nothing,
// unless it is spelled as bake spells it and its numbers are small enough for a POSE_ROUNDED form.
const char *item_keep_rounded_pose(Item *item, const char *text, Arena *arena);

#endif
