// Double-precision poses. Matrices are column-major and act on column vectors.
#ifndef BAKE_BASE_POSE_H
#define BAKE_BASE_POSE_H

#include <math.h>

#include "base/common.h"

typedef struct Vec3 {
    double x, y, z;
} Vec3;

typedef struct Quat {
    double x, y, z, w;
} Quat;

// `x`, `y` and `z` are the columns: where the matrix takes each unit axis.
typedef struct Mat3 {
    Vec3 x, y, z;
} Mat3;

typedef struct Affine {
    Mat3 basis;
    Vec3 origin;
} Affine;

#define DEGREES_PER_RADIAN (180 / M_PI)
// A scale counts as uniform if its axes differ by no more than this fraction of its size.
#define UNIFORM_WITHIN 1e-5

#define QUAT_IDENTITY ((Quat){0, 0, 0, 1})
#define MAT3_IDENTITY ((Mat3){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}})
#define AFFINE_IDENTITY ((Affine){MAT3_IDENTITY, {0, 0, 0}})

static inline Vec3 vec3_add(Vec3 a, Vec3 b) {
    return (Vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline Vec3 vec3_sub(Vec3 a, Vec3 b) {
    return (Vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline Vec3 vec3_scale(Vec3 v, double factor) {
    return (Vec3){v.x * factor, v.y * factor, v.z * factor};
}

static inline double vec3_dot(Vec3 a, Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vec3 vec3_cross(Vec3 a, Vec3 b) {
    return (Vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vec3_length(Vec3 v) {
    return sqrt(vec3_dot(v, v));
}

// The largest absolute value among the three coordinates.
static inline double vec3_reach(Vec3 v) {
    return MAX(MAX(fabs(v.x), fabs(v.y)), fabs(v.z));
}

static inline Vec3 mat3_apply(const Mat3 *m, Vec3 v) {
    return vec3_add(vec3_add(vec3_scale(m->x, v.x), vec3_scale(m->y, v.y)), vec3_scale(m->z, v.z));
}

static inline Mat3 mat3_mul(const Mat3 *a, const Mat3 *b) {
    return (Mat3){mat3_apply(a, b->x), mat3_apply(a, b->y), mat3_apply(a, b->z)};
}

static inline Mat3 mat3_transpose(const Mat3 *m) {
    return (Mat3){{m->x.x, m->y.x, m->z.x}, {m->x.y, m->y.y, m->z.y}, {m->x.z, m->y.z, m->z.z}};
}

static inline Mat3 mat3_diagonal(Vec3 v) {
    return (Mat3){{v.x, 0, 0}, {0, v.y, 0}, {0, 0, v.z}};
}

static inline Vec3 affine_apply(const Affine *m, Vec3 point) {
    return vec3_add(mat3_apply(&m->basis, point), m->origin);
}

static inline Affine affine_mul(const Affine *a, const Affine *b) {
    return (Affine){mat3_mul(&a->basis, &b->basis), affine_apply(a, b->origin)};
}

// The rotation that applies `b` first and then `a`.
static inline Quat quat_mul(Quat a, Quat b) {
    return (Quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                  a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                  a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                  a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

static inline Quat quat_conjugate(Quat q) {
    return (Quat){-q.x, -q.y, -q.z, q.w};
}

// The same rotation at unit length and with w >= 0. `q` must not be all zeros.
static inline Quat quat_normalize(Quat q) {
    double length = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    double factor = (q.w < 0 ? -1 : 1) / length;
    return (Quat){q.x * factor, q.y * factor, q.z * factor, q.w * factor};
}

// The rotation matrix of `q`, which need not have unit length. This form gives exact zeros at
// quarter turns, and the usual 1 - 2(yy + zz) does not.
static inline Mat3 quat_matrix(Quat q) {
    double xx = q.x * q.x;
    double yy = q.y * q.y;
    double zz = q.z * q.z;
    double ww = q.w * q.w;
    double inverse_norm = 1 / ((xx + yy) + (zz + ww));
    double twice_inverse_norm = 2 * inverse_norm;
    return (Mat3){
        {((ww + xx) - (yy + zz)) * inverse_norm, (q.x * q.y + q.w * q.z) * twice_inverse_norm,
         (q.x * q.z - q.w * q.y) * twice_inverse_norm},
        {(q.x * q.y - q.w * q.z) * twice_inverse_norm, ((ww + yy) - (xx + zz)) * inverse_norm,
         (q.y * q.z + q.w * q.x) * twice_inverse_norm},
        {(q.x * q.z + q.w * q.y) * twice_inverse_norm, (q.y * q.z - q.w * q.x) * twice_inverse_norm,
         ((ww + zz) - (xx + yy)) * inverse_norm}};
}

// Unlike libm's sin and cos, the results are exact at multiples of 90 and the same on every CPU.
void sin_cos_degrees(double degrees, double *sine, double *cosine);
// The rotation about Z, then about X, then about Y, which is Unity's order.
Quat quat_from_euler(Vec3 degrees);
// The rotation part of any matrix, found by Gram-Schmidt on x, y and z in that order. A mirror is
// taken to be a negative scale on x. An axis of zero length is rebuilt from the other axes.
Quat quat_from_basis(const Mat3 *basis);
// What `basis` holds besides `rotation`: scale on the diagonal, and shear off it.
Mat3 mat3_stretch(Quat rotation, const Mat3 *basis);
// Returns false, and leaves `inverse` alone, if the matrix is singular.
bool affine_invert(const Affine *matrix, Affine *inverse);

static inline Affine affine_from_floats(const float matrix[16]) {
    const float *m = matrix;
    return (Affine){{{m[0], m[1], m[2]}, {m[4], m[5], m[6]}, {m[8], m[9], m[10]}},
                    {m[12], m[13], m[14]}};
}

// Rounds each coordinate once, and turns -0 into 0, as quat_to_floats and affine_to_floats also do.
// Returns false if a coordinate is too large for a float.
static inline bool vec3_to_floats(Vec3 v, float floats[3]) {
    floats[0] = (float)v.x + 0.0F;
    floats[1] = (float)v.y + 0.0F;
    floats[2] = (float)v.z + 0.0F;
    return isfinite(floats[0]) && isfinite(floats[1]) && isfinite(floats[2]);
}

static inline void quat_to_floats(Quat q, float floats[4]) {
    vec3_to_floats((Vec3){q.x, q.y, q.z}, floats);
    floats[3] = (float)q.w + 0.0F;
}

static inline Vec3 vec3_of(const float v[3]) {
    return (Vec3){v[0], v[1], v[2]};
}

static inline Quat quat_of(const float q[4]) {
    return (Quat){q[0], q[1], q[2], q[3]};
}

static inline void affine_to_floats(const Affine *m, float matrix[16]) {
    const Vec3 *columns[] = {&m->basis.x, &m->basis.y, &m->basis.z, &m->origin};
    for (size_t i = 0; i < 4; i++) {
        matrix[4 * i] = (float)columns[i]->x + 0.0F;
        matrix[4 * i + 1] = (float)columns[i]->y + 0.0F;
        matrix[4 * i + 2] = (float)columns[i]->z + 0.0F;
        matrix[4 * i + 3] = i == 3 ? 1.0F : 0.0F;
    }
}

// The square of affine_distance, for comparisons that can do without the root.
static inline double affine_distance_squared(const Affine *a, const Affine *b) {
    Vec3 origin = vec3_sub(a->origin, b->origin);
    Vec3 x = vec3_add(origin, vec3_sub(a->basis.x, b->basis.x));
    Vec3 y = vec3_add(origin, vec3_sub(a->basis.y, b->basis.y));
    Vec3 z = vec3_add(origin, vec3_sub(a->basis.z, b->basis.z));
    double first = MAX(vec3_dot(origin, origin), vec3_dot(x, x));
    double second = MAX(vec3_dot(y, y), vec3_dot(z, z));
    return MAX(first, second);
}

// How far apart two poses are. Each pose is applied to the origin and to the tips of the three unit
// axes, and the largest of the four distances is returned.
static inline double affine_distance(const Affine *a, const Affine *b) {
    return sqrt(affine_distance_squared(a, b));
}

// How far a world pose may be off through rounding, `levels` deep in the tree. Each level is
// allowed four float ulps of the largest coordinate on the way down. The result is at least
// `floor`.
double pose_tolerance(double floor, double largest_coordinate, uint32_t levels);

#endif
