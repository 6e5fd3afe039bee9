// The run-time transform, in single precision: what a game's first tick will compute. Any faster
// version must keep this order of operations, so as to give the same bits.
#ifndef BAKE_RUNTIME_TRANSFORM_H
#define BAKE_RUNTIME_TRANSFORM_H

#include "bake/runtime.h"

// The matrix of a local transform. Its rotation is assumed to have unit length.
static inline bake_matrix transform_local(const bake_local_transform *transform) {
    const float *q = transform->rotation;
    const float *p = transform->position;
    float s = transform->scale;
    float x2 = q[0] + q[0];
    float y2 = q[1] + q[1];
    float z2 = q[2] + q[2];
    bake_matrix matrix = {{(1 - (q[1] * y2 + q[2] * z2)) * s, (q[0] * y2 + q[3] * z2) * s,
                           (q[0] * z2 - q[3] * y2) * s, 0, //
                           (q[0] * y2 - q[3] * z2) * s, (1 - (q[0] * x2 + q[2] * z2)) * s,
                           (q[1] * z2 + q[3] * x2) * s, 0, //
                           (q[0] * z2 + q[3] * y2) * s, (q[1] * z2 - q[3] * x2) * s,
                           (1 - (q[0] * x2 + q[1] * y2)) * s, 0, //
                           p[0], p[1], p[2], 1}};
    return matrix;
}

// left * right. Both matrices must be affine: the last row of `right` is not read.
static inline bake_matrix transform_multiply(const bake_matrix *left, const bake_matrix *right) {
    const float *a = left->value;
    const float *b = right->value;
    bake_matrix product;
    for (size_t column = 0; column < 16; column += 4) {
        for (size_t row = 0; row < 4; row++) {
            product.value[column + row] =
                a[row] * b[column] + a[4 + row] * b[column + 1] + a[8 + row] * b[column + 2];
        }
    }
    for (size_t row = 0; row < 4; row++) {
        product.value[12 + row] += a[12 + row];
    }
    return product;
}

// parent * (transform * post). `parent` and `post` may be null.
static inline bake_matrix transform_to_world(const bake_matrix *parent,
                                             const bake_local_transform *transform,
                                             const bake_matrix *post) {
    bake_matrix local = transform_local(transform);
    local = post ? transform_multiply(&local, post) : local;
    return parent ? transform_multiply(parent, &local) : local;
}

// The plain version of bake_update_transforms.
static inline void transforms_portable(const bake_transform_node *nodes, size_t count,
                                       const bake_local_transform *locals, const bake_matrix *posts,
                                       bake_matrix *matrices) {
    for (size_t i = 0; i < count; i++) {
        bake_transform_node node = nodes[i];
        matrices[node.self] = transform_to_world(
            node.parent == BAKE_NONE ? NULL : &matrices[node.parent], &locals[node.self],
            node.post == BAKE_NONE ? NULL : &posts[node.post]);
    }
}

#endif
