// Boxes whose sides are along the axes, in single precision.
#ifndef BAKE_BASE_BOX_H
#define BAKE_BASE_BOX_H

#include <float.h>

#include "base/common.h"

typedef struct Box {
    float min[3], max[3];
} Box;

// It holds nothing, so adding to it gives just what is added.
#define BOX_EMPTY ((Box){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}})

static inline bool box_is_empty(const Box *box) {
    return box->min[0] > box->max[0];
}

static inline void box_add(Box *box, const float min[3], const float max[3]) {
    for (size_t axis = 0; axis < 3; axis++) {
        box->min[axis] = MIN(box->min[axis], min[axis]);
        box->max[axis] = MAX(box->max[axis], max[axis]);
    }
}

// Grows `box` to hold `inner` as a column-major matrix places it. What is too far out for a float
// makes it as large as it can be.
void box_add_placed(Box *box, const Box *inner, const float matrix[16]);

#endif
