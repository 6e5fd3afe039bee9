// Poses with no scale, and how fast they change.
#ifndef BAKE_SIM_RIGID_H
#define BAKE_SIM_RIGID_H

#include "base/pose.h"

typedef struct Rigid {
    Vec3 position;
    Quat rotation;
} Rigid;

typedef struct Velocity {
    Vec3 linear;
    Vec3 angular; // radians a second
} Velocity;

#define RIGID_IDENTITY ((Rigid){{0, 0, 0}, QUAT_IDENTITY})

static inline Vec3 vec3_abs(Vec3 v) {
    return (Vec3){fabs(v.x), fabs(v.y), fabs(v.z)};
}

static inline Vec3 quat_apply(Quat q, Vec3 v) {
    Mat3 matrix = quat_matrix(q);
    return mat3_apply(&matrix, v);
}

static inline Vec3 rigid_apply(Rigid pose, Vec3 point) {
    return vec3_add(pose.position, quat_apply(pose.rotation, point));
}

static inline Rigid rigid_mul(Rigid a, Rigid b) {
    return (Rigid){rigid_apply(a, b.position), quat_normalize(quat_mul(a.rotation, b.rotation))};
}

// `pose` as seen from `frame`.
static inline Rigid rigid_relative(Rigid frame, Rigid pose) {
    Quat inverse = quat_conjugate(frame.rotation);
    return (Rigid){quat_apply(inverse, vec3_sub(pose.position, frame.position)),
                   quat_normalize(quat_mul(inverse, pose.rotation))};
}

static inline Affine affine_of_pose(Rigid pose, double scale) {
    Mat3 axes = quat_matrix(pose.rotation);
    return (Affine){
        {vec3_scale(axes.x, scale), vec3_scale(axes.y, scale), vec3_scale(axes.z, scale)},
        pose.position};
}

static inline Rigid rigid_from_affine(const Affine *matrix) {
    return (Rigid){matrix->origin, quat_from_basis(&matrix->basis)};
}

// Brings a pose out of `space`. The scale of the space applies to the position alone.
static inline Rigid rigid_out_of(const Affine *space, Rigid pose) {
    return (Rigid){affine_apply(space, pose.position),
                   quat_normalize(quat_mul(quat_from_basis(&space->basis), pose.rotation))};
}

// Brings a pose into `space`: the inverse of rigid_out_of. If the space has a scale of zero on some
// axis, its scale is ignored.
static inline Rigid rigid_into(const Affine *space, Rigid pose) {
    Rigid inside = rigid_relative(rigid_from_affine(space), pose);
    Affine inverse;
    if (affine_invert(space, &inverse)) {
        inside.position = mat3_apply(&inverse.basis, vec3_sub(pose.position, space->origin));
    }
    return inside;
}

// The velocity that leads from one pose to another. The angle is taken as 2 tan(angle / 2), because
// that is what the solver's first-order step integrates back into the true angle.
static inline Velocity rigid_velocity(Rigid from, Rigid to, double seconds) {
    Quat delta = quat_normalize(quat_mul(to.rotation, quat_conjugate(from.rotation)));
    return (Velocity){
        vec3_scale(vec3_sub(to.position, from.position), 1 / seconds),
        vec3_scale((Vec3){delta.x, delta.y, delta.z}, 2 / (MAX(delta.w, 0.5) * seconds))};
}

static inline Velocity velocity_rotated(Quat rotation, Velocity velocity) {
    return (Velocity){quat_apply(rotation, velocity.linear),
                      quat_apply(rotation, velocity.angular)};
}

// a + factor * b
static inline Velocity velocity_add(Velocity a, double factor, Velocity b) {
    return (Velocity){vec3_add(a.linear, vec3_scale(b.linear, factor)),
                      vec3_add(a.angular, vec3_scale(b.angular, factor))};
}

#endif
