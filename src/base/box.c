#include "base/box.h"

#include <cglm/cglm.h>
#include <string.h>

// As glm_aabb_transform, but with no branches, which a random rotation would defeat. No two steps
// can be fused, so the bits are the same on every CPU.
void box_add_placed(Box *box, const Box *inner, const float matrix[16]) {
    mat4 columns;
    vec4 min;
    vec4 max;
    memcpy(columns, matrix, sizeof columns);
    glm_vec4_copy(columns[3], min);
    glm_vec4_copy(columns[3], max);
    for (size_t axis = 0; axis < 3; axis++) {
        vec4 ends[2];
        glm_vec4_scale(columns[axis], inner->min[axis], ends[0]);
        glm_vec4_scale(columns[axis], inner->max[axis], ends[1]);
        glm_vec4_minadd(ends[0], ends[1], min);
        glm_vec4_maxadd(ends[0], ends[1], max);
    }
    if (isfinite(glm_vec3_hadd(min) + glm_vec3_hadd(max))) {
        box_add(box, min, max);
    } else {
        box_add(box, BOX_EMPTY.max, BOX_EMPTY.min);
    }
}
